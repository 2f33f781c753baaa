import pytest

from rulewright.engine.registry import game_ids, load_game
from rulewright.testing import check_game


@pytest.mark.parametrize("game", game_ids())
def test_every_registered_game_passes_the_kit(game, tmp_path):
    check_game(load_game(game), tmp_path)
