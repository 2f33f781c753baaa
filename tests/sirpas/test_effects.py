"""Effects, abilities, items and dollars, by SIRPAS's own dice."""

import pytest

from rulewright.engine import ActiveEffect, Approach, Effect, GiveEffect, HandOver, Modifier, UseAbility
from rulewright.engine.content.problems import Problems
from rulewright.engine.content.sheets import read_character
from rulewright.engine.rpg.gifts import GiveMoney, Pay
from rulewright.games.sirpas import GAME
from rulewright.games.sirpas.actions.attacks import Attack
from rulewright.games.sirpas.actions.checks import Check
from rulewright.games.sirpas.actions.circumstances import Alter
from rulewright.games.sirpas.actions.gear import GiveItem, UseItem
from rulewright.games.sirpas.actions.hazards import Afflict
from rulewright.games.sirpas.actions.recovery import PassTime
from rulewright.games.sirpas.offers import offers
from rulewright.games.sirpas.rules.combat import SKIRMISH
from rulewright.games.sirpas.rules.defence import defences
from rulewright.games.sirpas.rules.gear import KIT
from tests.sirpas.cast import amended, calm, d, do, fight, hurts, item, next_turn, npc, pc, why_not, wounds

PACK = amended(
    conditions={"Keen": {"modifiers": [{"checks": "attack", "by": 2}], "figures": {"Damage": 3}}},
    abilities={
        "Scorch": {
            "target": "foe",
            "range": 12,
            "cost": {"Focus": 3},
            "check": "Will",
            "dc": 20,
            "effects": [{"damage": "1d6", "damage_type": "heat"}],
        },
        "Mend": {"target": "friend", "effects": [{"heals": "3"}]},
    },
    goods={"Salve": {"use": "Mend", "uses": 1}},
)


def give(world, who, **effect):
    do(world, GiveEffect((who,), effect=Effect(name=f"Hex on {who}", **effect)))


def brawl():
    """Brawl is 0 for both, so the dice and the effects are all that count."""
    return fight(pc("A"), npc("B", line=1), system="basic")


def punch(world, *naturals):
    return do(world, Attack("A", "B", "Brawl"), *d(*naturals), defence="Instinctive Defense")


def test_an_effect_changes_checks_attacks_and_defences():
    world = brawl()
    give(world, "A", modifiers=(Modifier("All", -4),))
    give(world, "B", modifiers=(Modifier("defence", 1),), against=(Modifier("melee", 2),))
    assert punch(world, 10, 10).rolls == (10 - 4 + 2, 10 + 1)
    next_turn(world)
    assert do(world, Check("A", "Body"), *d(10)).check == (10 + 10 - 4, 21)


def test_effects_change_damage_armour_and_movement():
    world = brawl()
    give(world, "A", figures=(("Damage", 3), ("Move", -6)))
    give(world, "B", figures=(("Armour", 1),))
    assert punch(world, 12, 10).damage == (2 + 3, 2 + 3 - 1)
    next_turn(world)
    do(world, Approach("A", "B", "away"), hinder="")
    assert world.character("A").line == -1  # Half of 28 ft is two squares, less one.


def test_a_weapon_grants_its_effect_only_in_hand():
    calm(who := pc("A", "Knife", item("Sword", grants=("Keen",))), game=PACK)
    assert who.effects_in_force == ()
    who.wielding = "Sword"
    assert [borne.effect.name for borne in who.effects_in_force] == ["Keen"]


def test_with_no_reactions_only_instinct_defends_and_nobody_hinders():
    world = brawl()
    who, other = world.cast
    assert "provokes B" in Approach("A", "B", "away").note(world)
    give(world, "B", bars=("reactions",))
    assert "provokes" not in Approach("A", "B", "away").note(world)
    assert [way.key for way in defences(other, who, who.ways("attack")["Brawl"])] == ["Instinctive Defense"]


def test_an_ability_takes_an_action_and_its_pool_and_deals_damage_points():
    world = fight(who := pc("A", known_abilities=("Scorch",)), other := npc("B", line=3), game=PACK)
    scorch = UseAbility("A", "Scorch", "B")
    assert why_not(world, scorch) == "B is 18 ft away, and the range is 12 ft."
    other.line = 2
    assert do(world, scorch, *d(10), 5).check == (20, 20)
    assert (hurts(other), who.left("Focus")) == (["serious"], 7)
    assert why_not(world, scorch) == "A has no action left."


def test_a_salve_heals_whole_wounds_and_is_used_up():
    world = calm(who := pc("A", wounds=wounds("light", "light", "serious", "heavy")), game=PACK)
    do(world, GiveItem(("A",), "Salve"))
    do(world, UseAbility("A", "Mend", "A", "Salve"))
    assert (hurts(who), who.belongings) == (["heavy", "light"], ())


def test_namesakes_are_told_apart_by_id():
    full, low = (item("Revolver", charges=charges, capacity=6) for charges in (6, 2))
    world = calm(who := pc("A", full, low))
    id = next(id for id, held in KIT.by_id(who).items() if held == low)
    who.gear = (item("Knife"), *who.gear)
    do(world, UseItem("A", id))
    assert [held.charges for held in who.gear[1:]] == [6, 1]


def test_gear_and_dollars_change_hands():
    world = calm(who := pc("A", "Sword", "Kevlar"), other := pc("B", "Leather"))
    do(world, HandOver("A", "Sword", "B"))
    assert (who.wielding, other.wielding) == ("", "Sword")
    assert why_not(world, HandOver("A", "Kevlar", "B")) == "B already wears Leather on the body."
    do(world, GiveMoney(("A",), "$1,200"))
    assert do(world, Pay("A", "450", "B")).text == "A pays B $450."
    assert (who.dollars, other.dollars) == (750, 450)


@pytest.mark.parametrize(("queue", "turns"), [(("B",), 1), ((), 2)])
def test_one_turn_of_a_condition_is_one_that_its_bearer_has(queue, turns):
    world = brawl()
    world.fight.queue = queue
    do(world, Afflict(("B",), "stunned", 1))
    for _ in range(turns):
        assert world.character("B").is_under("stunned")
        next_turn(world)
    assert not world.character("B").is_under("stunned")


def test_simplified_combat_counts_effects_down():
    world = fight(who := pc("A"), npc("B"), system="simplified", simplified_injury="off")
    give(world, "A", modifiers=(Modifier("All", -4),), rounds=1)
    assert "a draw" in do(world, SKIRMISH, *d(14, 10), skill="Brawl").text
    assert "Heroes win" in do(world, SKIRMISH, *d(14, 10), skill="Brawl").text
    assert who.active_effects == ()


def test_time_and_a_long_rest_end_effects():
    world = calm(who := pc("A", active_effects=(ActiveEffect(name="exhausted"),)))
    give(world, "A", minutes=15)
    for unit, length, left in ("minutes", 10, 2), ("minutes", 5, 1), ("hours", 8, 0):
        do(world, PassTime(("A",), length, unit))
        assert len(who.active_effects) == left


def test_a_hold_ends_when_its_holder_falls_as_a_boost_runs_out():
    world = fight(who := pc("A", holding="B", hold="Block"), npc("B"))
    do(world, Alter(("A",), "Battleproof", turns=1))
    who.wounds = wounds(*["heavy"] * 5, "light")  # 21 IP, against a limit of 24 and then 20.
    assert not who.is_down
    next_turn(world)
    assert (who.is_down, who.holding) == (True, None)


def test_a_friend_in_focus_is_not_attacked():
    fight(who := pc("A"), friend := pc("F"), npc("B"))
    assert {offer.target for offer in offers(who, friend) if isinstance(offer, Attack)} == {"B"}


def test_a_file_may_list_afflictions():
    who = read_character(GAME, {"afflictions": [{"name": "Stunned", "rounds": 2}]})
    assert who.active_effects == (ActiveEffect(name="stunned", rounds=2),)
    with pytest.raises(Problems, match="Did you mean 'stunned'"):
        read_character(GAME, {"afflictions": [{"name": "stuned"}]})


def test_a_push_out_of_reach_breaks_a_hold():
    game = amended(abilities={"Gust": {"target": "foe", "effects": [{"push": 2}]}})
    holder = npc("B", holding="F", hold="Block", line=1)
    world = fight(pc("A", known_abilities=("Gust",)), pc("F"), holder, game=game)
    do(world, UseAbility("A", "Gust", "B"))
    assert (holder.line, holder.holding) == (3, None)
