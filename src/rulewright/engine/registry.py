"""Finding the installed games."""

from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from rulewright.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.engine.game import Game


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {each.name: each for each in entry_points(group="rulewright.games")}


def game_ids() -> list[str]:
    return sorted(_entry_points())


def default_game_id() -> str:
    """The first by name of the games that ship with Rulewright, whatever else is installed."""
    return min(id for id, entry in _entry_points().items() if entry.dist and entry.dist.name == "rulewright")


@lru_cache(maxsize=64)
def load_game(id: str, packs: tuple[str, ...] = ()) -> "Game":
    if id not in _entry_points():
        raise RulewrightError(f"No game {id!r} is installed. Choose from: {', '.join(game_ids())}.")
    game: Game = _entry_points()[id].load()
    return game.with_packs(packs)
