from random import Random

import pytest

from rulewright.engine.sampling import fight_out
from rulewright.engine.stock_tactics import AtRandom
from rulewright.games.shimmer import GAME
from rulewright.games.shimmer.creation import roll_scores
from rulewright.games.shimmer.scenes import DEMO, DUEL
from rulewright.table.refusals import Refusal
from rulewright.testing import scripted
from rulewright.testing.random_play import scene_table
from tests.shimmer.cast import calm
from tests.table.sitting import Sitting


def scores(plan):
    return [getattr(plan.character.scores, each) for each in plan.character.scores.__struct_fields__]


@pytest.mark.rule("shimmer.up.scores")
def test_the_array_is_assigned_freely_but_each_score_once():
    assert scores(GAME.plan({})) == [2, 2, 1, 1, 0, -1]
    swapped = GAME.plan({"strength": -1, "presence": 2})
    assert (scores(swapped), swapped.problems) == ([-1, 2, 1, 1, 0, 2], [])
    assert "Still to place: -1" in GAME.plan({"presence": 2}).problems[0]


@pytest.mark.rule("shimmer.up.scores")
def test_six_rolled_scores():
    with scripted(calm(), *(1, 4, 1), *(1, 1, 4), *(2, 3, 3), *(2, 2, 1), *(4, 4, 2), *(3, 1, 4)) as play:
        picks = roll_scores(play)
    plan = GAME.plan({**picks, "strength": -3, "agility": 3})
    assert (scores(plan), plan.problems) == ([-3, 3, 0, 1, 2, -1], [])
    assert GAME.plan({**picks, "rolled": [9] * 6}).problems


def test_a_weapons_reroll_is_asked_of_its_player(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, DUEL))
    player = at.table.runner("duellist")
    at.send(at.gm, type="set", character="duellist", values={"weapons.0.damage": "1d8🔄🔄🩸"})
    with pytest.raises(Refusal, match="cannot be read"):
        at.send(at.gm, type="set", character="duellist", values={"weapons.0.damage": "1d8+"})
    for seat in at.table.seats:
        at.send(seat, type="prefer", own_dice=True)
    at.act(at.gm, type="attack", actor="duellist", target="bandit", weapon="Sword", options={"allow": True})
    at.supply((15,), (3,), (2,))
    [question] = at.view(player, odds=True).questions
    # With Strength +1, against 6 hit points: 2 + 1 if it is kept, or (2 + 3 + 4 + 5 + 4 * 6) / 8 if not.
    assert [each.odds.changes[0].mean for each in question.options] == ["-19/4", "-3"]
    at.supply("Reroll it", (1,))
    assert at["bandit"].hp == 4


def test_a_round_of_the_demo_takes_at_most_one_question_an_attack(tmp_path):
    questions = attacks = 0
    for seed in range(5):
        at = Sitting(scene_table(GAME, tmp_path / str(seed), DEMO, seed=seed))
        while (under_way := at.table.world.fight) and under_way.round == 1:
            questions += bool(at.table.waits(at.gm))
            at.send(at.gm, type="auto", anyone=True)
        attacks += sum("’s Evade" in each.text for each in at.log(at.gm))
    assert questions <= attacks
    assert attacks >= 20


@pytest.mark.parametrize("tactic", GAME.tactics, ids=lambda each: each.name)
def test_each_tactic_beats_acting_at_random(tactic):
    world, rng, tactics = GAME.stage(DUEL), Random(1), {"Foes": tactic, "Heroes": AtRandom()}
    assert sum(fight_out(world, rng, tactics) == "Foes" for _ in range(100)) > 70
