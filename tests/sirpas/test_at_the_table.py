"""The guide's round in each system, die by die through the table, and how many questions play takes."""

from random import Random

import pytest

from rulewright.engine import Scene
from rulewright.engine.fight import StartFight, next_step, ready_to_fight
from rulewright.engine.odds import Odds
from rulewright.engine.sampling import Sample
from rulewright.games.sirpas import GAME
from rulewright.games.sirpas.scenes import DEMO, DUEL
from rulewright.table.forecasts import Snapshot
from rulewright.testing.random_play import scene_table
from tests.sirpas.cast import hurts
from tests.table.sitting import Sitting


def sit(tmp_path, system, *cast):
    at = Sitting(scene_table(GAME, tmp_path, Scene("An example", cast)))
    at.act(at.gm, type="end-fight")
    for seat in at.table.seats:
        at.send(seat, type="prefer", own_dice=True)
    fighters = [each.id for each in at.table.world.cast]
    at.act(at.gm, type="open-combat", fighters=fighters, system=system)
    return at


def last(at, kind):
    return tuple(each.total for each in [each for each in at.log(at.gm) if each.kind == kind][-1].tallies)


def strike(at, actor, target, way, *dice):
    at.act(at.table.runner(actor), type="attack", actor=actor, target=target, way=way)
    at.supply(*dice)
    return last(at, "attack")


@pytest.mark.rule("sirpas.simple.round", "sirpas.simple.injury")
def test_the_simplified_round(tmp_path):
    brawlers = [
        ("Brawler", {"name": f"B{n}", "side": "Brawlers", "pc": True, "trained": {"Brawl": n - 1}})
        for n in (8, 6, 4)
    ]
    guards = [("Guard", {"name": f"G{n}", "trained": {"Swordfight": 4}}) for n in (1, 2)]
    at = sit(tmp_path, "simplified", *brawlers, *guards)
    at.supply(*(f"Brawl\nLevel {n}, Dominance 0" for n in (8, 6, 4)))
    at.supply((5, 5, 4), (3, 3, 2), (1, 1, 1), (6, 5, 4), (3, 3, 3))
    assert "Brawlers 0, Foes 2" in at.told(at.gm)
    assert [each.tallies[0].total for each in at.log(at.gm) if each.kind == "damage"] == [2, 4]
    assert [hurts(each) for each in at.table.world.cast] == [["light"], ["serious"], ["heavy"], [], []]


@pytest.mark.rule("sirpas.basic.damage", "sirpas.basic.instinctive")
def test_the_basic_turn(tmp_path):
    at = sit(tmp_path, "basic", ("Mara", {}), ("Thug", {}))
    at.supply((2, 3, 3), (5, 5, 4))
    assert (last(at, "ranking"), at.table.world.fight.turn) == ((24, 22), "thug")
    assert strike(at, "thug", "mara", "Knife Fight", (6, 5, 4), (4, 4, 5)) == (24, 19)
    assert (last(at, "damage"), hurts(at["mara"]), at["mara"].penalty()) == ((8, 5), ["serious"], 0)
    assert strike(at, "mara", "thug", "Swordfight", (1, 2, 2, 3), (6, 6, 5)) == (21, 19)
    assert (last(at, "damage"), hurts(at["thug"]), at["thug"].penalty()) == ((8, 7), ["heavy"], -2)
    assert "Initiative" in at.view(at.gm).questions[0].text


@pytest.mark.rule("sirpas.advanced.maneuver", "sirpas.advanced.pool")
def test_the_advanced_turn(tmp_path):
    at = sit(tmp_path, "advanced", ("Mara", {}), ("Guard", {}))
    at.supply((1, 2, 3), (4, 4, 4))
    assert last(at, "ranking") == (22, 20)
    assert strike(at, "guard", "mara", "Swordfight/Slash", (3, 4, 4), (1, 2, 2, 3)) == (23, 25)
    at.act(at.gm, type="end-turn", actor="guard")
    assert strike(at, "mara", "guard", "Swordfight/Cleave", (2, 4, 4, 5), (4, 5, 5)) == (28, 26)
    assert (last(at, "damage"), hurts(at["guard"]), at["guard"].afflictions) == ((12, 6), ["serious"], ())
    assert at["mara"].left("Stamina") == 9
    at.act(at.gm, type="end-fight")
    assert "Mara needs 10 minutes" in at.told(at.gm)


@pytest.mark.rule("sirpas.combat.system")
def test_the_gm_changes_the_system_in_the_middle_of_a_fight(tmp_path):
    at = sit(tmp_path, "simplified", ("Mara", {}), ("Guard", {}))
    at.act(at.gm, type="change-system", system="basic")
    at.supply((6, 6, 5), (1, 2, 3))
    assert at.view(at.gm).fight.turn == "mara"
    at.act(at.gm, type="change-system", system="simplified", best_of=1)
    assert "What does Mara fight" in at.view(at.table.runner("mara")).questions[0].text


def test_a_form_drops_a_further_target_who_becomes_the_first(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, DEMO))
    form = {"type": "attack", "actor": "mara", "target": "thug", "way": "Block", "others": ["thug", "tam"]}
    assert at.viewer(at.gm).drafted(form).others == ("tam",)


@pytest.mark.parametrize("with_map", [False, True])
def test_a_round_of_the_demo_asks_less_than_one_question_an_attack(tmp_path, with_map):
    at, questions = Sitting(scene_table(GAME, tmp_path, DEMO, with_map=with_map)), 0
    while (fight := at.table.world.fight) and fight.round == 1:
        questions += bool(at.table.waits(at.gm))
        at.send(at.gm, type="auto", anyone=True)
    attacks = sum(each.kind == "attack" for each in at.log(at.gm))
    assert (attacks >= 3, questions) == (True, 0)


def test_every_attack_in_the_demo_shows_exact_odds_and_few_are_unfolded(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, DEMO))
    while "mara" in at.table.world.fight.queue:
        at.act(at.gm, type="end-turn", actor=at.table.world.fight.turn)
    viewer = at.viewer(at.table.runner("mara"), odds=True)
    attacks = [each for each in viewer.actions(at["mara"]) if type(each).__name__ == "Attack"]
    assert [each.way for each in attacks if each.is_main(viewer.world)] == [
        f"Swordfight/{each}" for each in ("Thrust", "Slash", "Cleave")
    ]
    assert [viewer.odds(each).exact for each in attacks] == [True] * 11


def test_the_sample_duel_is_a_small_chain():
    world = GAME.stage(DUEL)
    Sample(world, Random(0)).run(StartFight(ready_to_fight(world)))
    seen, frontier = set(), [world]
    while frontier:
        world = frontier.pop()
        action = next_step(world) or GAME.tactic().act(world.fight.acting()[0])
        for outcome in Odds(world).outcomes(action.rule):
            after = world.copy()
            after.apply(outcome.changes)
            after.fight.round = 1
            if not after.fight.is_over and (key := Snapshot.of(after)) not in seen:
                seen.add(key)
                frontier.append(after)
        assert len(seen) < 3000


@pytest.mark.rule("sirpas.adv.nimble-crowder")
def test_a_nimble_crowder_sees_both_parties_totals(tmp_path):
    crowder = {"vantages": {"Nimble Crowder/Running": 1}}
    at = sit(tmp_path, "basic", ("Mara", crowder), ("Guard", {"side": "Heroes"}), ("Thug", {}))
    at.supply((1, 2, 3), (6, 6, 5), (3, 3, 3))
    at.act(at.gm, type="multi-contest", who=["mara", "guard", "thug"], stat="Running")
    at.supply((4, 4, 4), (3, 3, 3), (5, 5, 5))
    assert "Heroes: 26, 19. Foes: 25." in at.view(at.table.runner("mara")).questions[0].text
