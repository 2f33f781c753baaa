"""The engine's effects, abilities, items and movement, by Saga's own rounds, dice and wounds."""

import json
from fractions import Fraction

import pytest

from rulewright.engine import (
    ActiveEffect,
    Approach,
    Effect,
    GiveEffect,
    GiveItem,
    HandOver,
    Move,
    UseAbility,
    add_effect,
    chances,
)
from rulewright.engine.rules.actions import invalid
from rulewright.games.saga import GAME
from rulewright.games.saga.actions.calendar import PassTime, Schedule, Unmark
from rulewright.games.saga.actions.checks import Check
from rulewright.games.saga.actions.discussion import PlayOut
from rulewright.games.saga.offers import table_offers
from rulewright.games.saga.rules.bouts import in_reach
from rulewright.games.saga.rules.calendar import calendar_of
from rulewright.games.saga.rules.moves import legal_moves
from tests.saga.cast import blows, bout, calm, checks, defences, do, lose, rating, someone, step, win

PACK = {
    "conditions": {
        "Keen": {"modifiers": [{"checks": "attack", "by": 2}]},
        "Stoneskin": {"figures": {"Armour": 3}},
        "Burning": {"each_round": [{"damage": "5", "direct": True}]},
        "Dazed": {"modifiers": [{"checks": "All", "by": -1}]},
        "Cursed": {"lasts": "source"},
    },
    "abilities": {
        "Dart": {"target": "foe", "range": 5, "check": "Shoot/Aim", "dc": 2, "effects": [{"damage": "1d6"}]},
        "Daze": {
            "target": "foe",
            "range": 2,
            "cost": {"Weakening": 1},
            "effects": [{"gives": "Dazed", "rounds": 1}],
        },
        "Mend": {"target": "friend", "effects": [{"heals": "1d6"}]},
    },
    "goods": {"Salve": {"use": "Mend", "uses": 1}},
    "weapons": {"Keen Sword": {"grants": ["Keen"]}},
}
WITH_THE_PACK = GAME.with_packs([json.dumps(PACK)])


def packed(world):
    world.play_by(WITH_THE_PACK, world.switches)
    return world, *world.cast


def duel(a=None, b=None, **setting):
    return packed(bout(someone("A", **a or {}), someone("B", **b or {}), **setting))


def use(ability, target, item=""):
    return "Use", target, "", ability, item


def choices(who):
    return {move.ability or move.action for move in legal_moves(who)}


@pytest.mark.parametrize(
    ("tag", "quick", "bash", "dodge", "parry"),
    [
        ("All", -1, -1, -1, -3),
        ("attack", -1, 3, 3, 1),
        ("set-up", 3, -1, 3, 1),
        ("defence", 3, 3, -1, -3),
        ("Speed", -1, 3, -1, 1),
        ("Sword", -1, 3, 3, -3),
        ("Social", 3, 3, 3, 1),
    ],
)
def test_an_effect_falls_on_the_rolls_that_carry_its_tag(tag, quick, bash, dodge, parry):
    world, _, _ = duel()
    do(world, GiveEffect(("A",), checks=tag, by=-4))
    assert (rating(world, "Quick Attack"), rating(world, "Bash")) == (quick, bash)
    assert defences(world, "Bash", actor="B", victim="A") == {"dodge": dodge, "parry": parry}


def test_an_effect_counts_once_in_a_check_a_blow_and_the_footwork():
    world, _, _ = duel()
    do(world, GiveEffect(("A",), by=-4))
    assert checks(do(world, Check("A", "notice", 3), *lose(-2, 3))) == [(-2, 3)]
    assert checks(blows(world, "Bash", dice=lose(-1, 3))) == [(-1, 3)]
    assert checks(step(world, *lose(-1, 3))) == [(-1, 3)]


def test_bars_narrow_the_choices():
    world, a, b = duel()
    do(world, GiveEffect(("A",), name="Rooted", by=0, bars=("moving",)))
    assert defences(world, "Bash", actor="B", victim="A") == {"parry": 1}
    do(world, GiveEffect(("B",), name="Stunned", by=0, bars=("actions", "reactions")))
    assert (choices(b), defences(world, "Bash")) == ({"Pass", "Surrender"}, {"none": 0})
    assert {tactic.choose(b).action for tactic in GAME.tactics} == {"Pass"}
    assert "Hold" not in choices(a), "who cannot move cannot close to Dagger distance"


def test_an_effect_for_one_round_lasts_through_the_whole_of_the_next():
    world, a, b = duel()
    a.known_abilities = ("Daze",)
    assert checks(blows(world, use("Daze", "B"), "Bash", dice=lose(3, 3))) == [(3, 3)]
    assert a.weakening == 1
    b.line, a.penalties = a.line + 2, ()
    assert checks(step(world, *lose(3, 2), step=[(2, 0)])) == [(3, 2)]
    assert [active.name for active in b.active_effects] == ["Dazed"]
    blows(world)
    assert b.active_effects == ()


@pytest.mark.parametrize(
    ("armour", "damage", "wound"),
    [(None, 4, "1 Minor"), (None, 5, "1 Major"), ("Metal armour", 6, "1 Minor"), ("Plate", 4, "unhurt")],
)
def test_an_abilitys_damage_less_armour_is_one_wound(armour, damage, wound):
    world, a, b = duel(b={"armour": armour} if armour else {}, gap=5)
    a.known_abilities = ("Dart", "Daze")
    assert choices(a) == {"Dart", "Pass", "Flee", "Surrender"}
    assert GAME.tactic().choose(a).ability == "Dart"
    blows(world, use("Dart", "B"), dice=(*win(2, 2), damage, *([] if wound == "unhurt" else [2])))
    assert str(b.wounds.body) == wound


def test_the_odds_of_felling_with_an_ability():
    """Half the checks, a third of the damage, and one part in six."""
    world, _, b = duel()
    dart = UseAbility("A", "Dart", "B")
    assert chances(world, lambda play: dart.rule(play) and b.is_down)[True] == Fraction(1, 36)


def test_a_fighter_uses_an_item_only_as_the_rounds_action():
    world, a, _ = duel({"wounds": {"head": {"minor": 2}, "left_leg": {"major": 1}}})
    do(world, GiveItem("A", "Salve", count=2))
    assert "secret action" in UseAbility("A", "Mend", "A", "Salve").barred(world)
    assert "must wait" in HandOver("A", "Salve", "B").barred(world)
    blows(world, use("Mend", "A", "Salve"), dice=(5,))
    assert (a.wounds.hurt, a.is_lame) == (("head",), False)
    blows(world, use("Mend", "A", "Salve"), dice=(4,))
    assert (a.wounds.head.minor, a.belongings, "Mend" in choices(a)) == (1, (), False)


def test_gear_is_handed_over_and_grants_its_effect_while_wielded():
    world, a, b = packed(calm(someone("A", None), someone("B", None)))
    do(world, GiveItem("B", "Keen Sword"))
    do(world, HandOver("B", "Keen Sword", "A"))
    assert (a.weapon.name, b.weapon) == ("Keen Sword", None)
    assert [borne.effect.name for borne in a.effects_in_force] == ["Keen"]
    a.dropped = ("weapon",)
    assert a.effects_in_force == ()


def test_armour_from_an_effect_counts_against_attacks_alone():
    world, _, _ = duel()
    do(world, GiveEffect(("B",), "Stoneskin"))
    assert (defences(world, "Quick Attack")["dodge"], defences(world, "Bash")["dodge"]) == (6, 3)


def test_whoever_an_effect_fells_as_the_round_begins_lets_go_of_everything():
    world, a, b, _ = packed(bout(someone("A"), someone("B"), someone("C", line=-9), gap=1))
    a.held_by, world.fight.phase = ("B",), "footwork"
    do(world, GiveEffect(("B",), "Burning"))
    do(world, GiveEffect(("A",), "Cursed", source="B"))
    step(world, 1)
    assert (b.is_dying, a.held_by, a.active_effects) == (True, (), ())


def test_minutes_end_timed_effects_and_a_day_is_a_rest():
    world = calm(a := someone("A"))
    for effect in (
        Effect(name="Winded", minutes=10),
        Effect(name="Weary", lasts="rest"),
    ):
        add_effect(a, ActiveEffect(name=effect.name, own=effect))
    left = []
    for time in PassTime(0, 9), PassTime(0, 1), PassTime(1):
        do(world, time)
        left.append(len(a.active_effects))
    assert left == [2, 1, 0]


def test_people_walk_about_but_fighters_move_by_footwork():
    rows = ["." * 20]
    world = calm(a := someone("A", at=(0, 0)), someone("B", at=(19, 0)), rows=rows)
    do(world, Approach("A", "B"))
    assert a.at == (12, 0)

    world = bout(someone("A", at=(0, 0)), someone("B", at=(2, 0)), rows=rows)
    bystander = world.add(someone("C", at=(10, 0)))
    assert sorted(GAME.reach(bystander)) == [(x, 0) for x in (7, 8, 9, 11, 12, 13)]
    assert Move("A", (1, 0)).barred(world) == "In a fight, A moves only by Footwork."
    assert GAME.reach(world.character("A")) == {}


def test_nobody_strikes_through_a_wall_and_the_unengaged_come_round_it():
    world = bout(a := someone("A", at=(0, 0)), someone("B", at=(2, 0)), rows=[".#.", "...", "..."])
    assert choices(a) == {"Pass", "Flee", "Surrender"}
    world.fight.phase = "footwork"
    step(world)
    assert [foe.id for foe in in_reach(a)] == ["B"]


def test_a_form_still_means_the_same_drive_or_mark_once_the_list_has_changed():
    drives = [{"topic": topic, "motivation": "proud"} for topic in ("War", "Tax", "Land")]
    world = calm(a := someone("A", drives=drives))
    tax = PlayOut("A", PlayOut("A", "War").options(world)["drive"][1].value)
    do(world, PlayOut("A", "War"))
    do(world, tax)
    assert ([drive.topic for drive in a.drives], invalid(tax, world) is None) == (["Land"], False)

    do(world, Schedule("Feast", days=5))
    [strike_out] = [offer for offer in table_offers(world) if isinstance(offer, Unmark)]
    do(world, Schedule("Council", days=1))
    do(world, strike_out)
    assert [mark.title for mark in calendar_of(world).marks] == ["Council"]
