from random import Random

import pytest
from msgspec.structs import replace

from rulewright.engine.rpg.sampled_fights import fight_out
from rulewright.engine.rpg.tactics import AtRandom
from rulewright.games.shimmer import GAME
from rulewright.games.shimmer.builder import roll_scores
from rulewright.games.shimmer.scenes import DEMO, DUEL
from rulewright.table.refusals import Refusal
from rulewright.testing import scripted
from rulewright.testing.random_play import reopened, scene_table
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


@pytest.mark.rule("shimmer.up.stamina")
@pytest.mark.parametrize(("values", "stamina"), [({"stamina": 9}, 5), ({"scores.vitality": -2}, 3)])
def test_a_decree_leaves_no_more_stamina_than_vitality_gives(tmp_path, values, stamina):
    at = Sitting(scene_table(GAME, tmp_path, DUEL))
    at.send(at.gm, type="set", character="duellist", values=values)
    assert at["duellist"].stamina == stamina


@pytest.mark.rule("shimmer.abilities")
@pytest.mark.parametrize("values", [{"hp": 7}, {"max_hp": 5}])
def test_no_decree_puts_hit_points_above_its_maximum(tmp_path, values):
    at = Sitting(scene_table(GAME, tmp_path, DUEL))
    with pytest.raises(Refusal, match="above its maximum"):
        at.send(at.gm, type="set", character="duellist", values=values)


@pytest.mark.rule("shimmer.abilities")
def test_a_campaign_that_holds_too_many_hit_points_opens_and_plays(tmp_path):
    table = scene_table(GAME, tmp_path, DUEL)
    with table.store.transaction():
        table.store.put("entities", "duellist", replace(table.world.character("duellist"), hp=9))
    at = Sitting(reopened(table))
    at.act(at.gm, type="harm", who=["duellist"], damage="1")
    assert at["duellist"].hp == 8


@pytest.mark.rule("shimmer.up.attack", "shimmer.fate.hopeless")
def test_a_concealed_creatures_figures_are_not_in_the_log(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, DEMO))
    at.send(at.gm, type="configure", conceal=True)
    at.send(at.gm, type="prefer", own_dice=True)
    at.act(at.gm, type="attack", actor="bandit", target="ogre", weapon="Sword", options={"allow": True})
    at.supply((15,), (3, 4), (7,))
    at.act(at.gm, type="check", actor="ogre", skill="Force", fate=24)
    hurt, hopeless = at.log(at.table.runner("kestrel"))[-2:]
    assert (hurt.text, hurt.tallies, hurt.dice) == ("Ogre takes wounding damage.", (), ())
    assert hopeless.text == "Ogre’s Force against fate: failure."
    assert at.log(at.gm)[-2].tallies[0].total == 7


def test_each_fighters_initiative_die_is_on_their_own_line(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, DEMO))
    rolls = [entry for entry in at.log(at.gm) if entry.text.endswith("rolls for initiative.")]
    assert [len(entry.dice) for entry in rolls] == [1] * len(DEMO.cast)
    at.table.close()


def test_a_real_die_that_explodes_is_asked_for_again(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, DEMO))
    at.send(at.gm, type="prefer", own_dice=True)
    at.send(at.gm, type="say", text="/r 1d6!")
    assert "again" not in at.view(at.gm).questions[0].text
    at.supply((6,))
    assert "1d6 again" in at.view(at.gm).questions[0].text
    at.table.close()
