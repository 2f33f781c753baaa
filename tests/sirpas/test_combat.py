"""The three combat systems."""

from random import Random

import pytest

from rulewright.engine import Approach, EndTurn, Move
from rulewright.engine.rpg.fights import EndFight
from rulewright.engine.rpg.sampled_fights import fight_out
from rulewright.engine.rpg.tactics import AtRandom
from rulewright.games.sirpas import GAME
from rulewright.games.sirpas.actions.attacks import Attack, Defend, Prepare
from rulewright.games.sirpas.actions.checks import Check
from rulewright.games.sirpas.actions.circumstances import Situate
from rulewright.games.sirpas.actions.combat import OpenCombat
from rulewright.games.sirpas.actions.gear import SwitchWeapon
from rulewright.games.sirpas.actions.hazards import Afflict, Harm
from rulewright.games.sirpas.actions.holds import BreakFree, GangUp
from rulewright.games.sirpas.actions.movement import GetDown
from rulewright.games.sirpas.content import GENERIC
from rulewright.games.sirpas.rules.combat import SKIRMISH
from rulewright.games.sirpas.rules.defence import defences
from rulewright.games.sirpas.rules.position import falloff, melee_against_fire
from tests.sirpas.cast import amended, calm, d, do, fight, hurts, item, next_turn, npc, pc, why_not

mark = pytest.mark
A, B = ("A",), ("B",)
BRAWL, SHOT = Attack("A", "B", "Brawl"), Attack("A", "B", "Archery")


def basic(*cast, **setting):
    return fight(*cast, **{"system": "basic", "deadly_wounds": "off"} | setting)


def started(*cast, naturals, system="basic", **answers):
    world = calm(*cast)
    do(world, OpenCombat(tuple(each.id for each in cast), system), *d(*naturals), upkeep=True, **answers)
    return world


@mark.rule("sirpas.basic.order", "sirpas.cs.initiative", "sirpas.basic.action", "sirpas.combat.system")
def test_each_turn_has_a_new_order_and_its_own_actions():
    world = started(pc("A", "Sword", W=14, Swordfight=12), npc("B", D=12), naturals=(10, 11))
    assert (world.fight.turn, why_not(world, Check("B", "Body"))) == (
        "A",
        "B’s place in the order has not come.",
    )
    assert "must be one of" in why_not(world, Attack("A", "B", "Swordfight/Slash"))
    do(world, SwitchWeapon("A", ""), upkeep=True)
    assert (world.fight.turn, why_not(world, BRAWL)) == ("B", "A has no action left.")
    do(world, Check("B", "Body"), *d(10, 10, 13), upkeep=True)
    assert (world.fight.round, world.fight.turn) == (2, "B")


@mark.rule("sirpas.basic.wait", "sirpas.dis.nervous")
def test_someone_who_waits_may_interrupt_and_is_no_longer_first():
    def attack(*before):
        world = started(
            pc("A", has={"Nervous": 2}), npc("B", Dodge=9), npc("C"), npc("D"), naturals=(12, 10, 8, 6)
        )
        for action, dice in before:
            do(world, action, *dice, upkeep=True)
        return do(world, BRAWL, *d(10, 10)).rolls[0]

    waits = EndTurn("A"), ()
    assert [attack(), attack(waits), attack(waits, (Check("B", "Body"), d(10)))] == [8, 8, 10]


@mark.rule("sirpas.basic.react", "sirpas.basic.instinctive", "sirpas.cs.instinctive-defense")
@mark.rule("sirpas.adv.survival-instinct", "sirpas.dis.situational-unawareness", "sirpas.dis.fainting")
def test_defending_with_a_skill_spends_the_action_and_then_instinct_is_left():
    world = basic(pc("A"), npc("B", "Sword", Swordfight=5, Dodge=3, has={"Survival Instinct": 2}), pc("C"))
    assert do(world, BRAWL, *d(10, 10)).rolls == (10, 19)
    assert why_not(world, Attack("B", "A", "Swordfight")) == "B has no action left."
    assert do(world, Attack("C", "B", "Brawl"), *d(10, 10)).rolls == (10, 15)
    world = basic(pc("A"), npc("B", Dodge=9, has={"Situational Unawareness": 2}))
    do(world, Afflict(B, "fainted"))
    assert do(world, BRAWL, *d(10, 10)).rolls == (10, 14)


def test_a_chosen_defence_stands_until_it_is_changed():
    world = fight(npc("A", Brawl=16), who := pc("B", "Sword", "Shield", Swordfight=17, Dodge=18))
    punch = Attack("A", "B", "Brawl/Punch")
    assert "Shield Parry" in do(world, punch, *d(10, 10)).text
    do(world, punch, *d(10, 10), defence="Swordfight/Deviate")
    assert "Deviate" in do(world, punch, *d(10, 10)).text
    do(world, Defend("B", "Instinctive Defense"))
    assert ("Instinctive" in do(world, punch, *d(10, 10)).text, who.acted) == (True, 3)


@mark.rule("sirpas.basic.action", "sirpas.advanced.pool")
def test_one_skill_a_turn_and_only_free_manoeuvres_with_an_empty_pool():
    world = fight(
        who := pc("A", "Sword", Swordfight=12, Brawl=9, spent=(("Stamina", 7),)), npc("B", Dodge=30)
    )
    do(world, Attack("A", "B", "Swordfight/Cleave"), *d(10, 10))
    assert why_not(world, Attack("A", "B", "Brawl/Punch")) == "A is using Swordfight this turn."
    assert why_not(world, Attack("A", "B", "Swordfight/Thrust")) == "It costs 1 Stamina, and 0 is left."
    do(world, Attack("A", "B", "Swordfight/Slash"), *d(10, 10))
    assert "A needs 10 minutes" in do(world, EndFight()).text
    assert (who.acted, who.left("Stamina")) == (0, 0)


@mark.rule("sirpas.basic.action")
def test_a_style_with_three_actions_attacks_three_times_in_basic_combat():
    world, blow = basic(pc("A", "Sword", Swordfight=12), npc("B", Dodge=30)), Attack("A", "B", "Swordfight")
    for _ in range(3):
        do(world, blow, *d(10, 10))
    assert why_not(world, blow) == "A has no action left."


@mark.rule("sirpas.basic.action")
@mark.parametrize(
    ("style", "gear", "steps"),
    [
        ("Archery", "Bow", [10, 17]),
        ("Concentration", "Bow", [8, 14]),
        ("Brawl", "Bow", [6, 11, 16]),
        ("Firearms", "Rifle", [6, 11, 16]),
        ("Knife Fight", "Knife", [6, 11, 16]),
        ("Swordfight", "Mace", [7, 12, 17]),
    ],
)
def test_styles_give_more_actions_as_the_switch_says(style, gear, steps):
    def actions(level, **setting):
        fight(who := pc("A", gear, at_level={style: level}), **setting)
        return who.allowance(style)

    assert [level for level in range(2, 19) if actions(level) > actions(level - 1)] == steps
    settings = {"system": "basic", "actions": "advanced"}, {"system": "basic"}, {"actions": "one"}
    assert [actions(18, **each) for each in settings] == [1, 1 + len(steps), 1]


@mark.rule("sirpas.basic.attack", "sirpas.basic.damage", "sirpas.basic.critical", "sirpas.combat.dominance")
def test_damage_is_the_margin_the_modifier_and_both_dominances():
    def blow(*naturals, game=GAME):
        world = basic(
            pc("A", item("War Hammer", damage=2, side_effect="It burns."), S=14, Swordfight=5),
            npc("B", Dodge=10),
            game=game,
        )
        return do(world, Attack("A", "B", "Swordfight"), *d(*naturals))

    assert (blow(10, 10).verdict, "damage" in blow(10, 10).text) == ("draw", False)
    extras = 2 + 4 + 1 + 3 + 2
    assert [blow(natural, 6).damage[0] - extras for natural in (7, 13, 14)] == [1, 7, 16]
    assert "It burns." in blow(7, 6).text
    flat = amended(stats={"Swordfight": {"combat": {"attack": {"damage": "2"}}}})
    assert [blow(natural, 6, game=flat).damage[0] - extras for natural in (13, 14)] == [0, 4]


@mark.rule("sirpas.basic.attack")
def test_one_attack_roll_meets_each_targets_defence():
    sweep = Attack("A", "B", "Brawl", others=("C",))
    assert why_not(basic(pc("A"), npc("B"), npc("C")), sweep) == "Brawl strikes only one at a time."
    game = amended(stats={"Brawl": {"combat": {"attack": {"targets": 2}}}})
    done = do(basic(pc("A"), npc("B"), npc("C"), game=game), sweep, *d(10, 8, 12))
    assert [(id, each.name) for id, each in done.result] == [("B", "hit"), ("C", "miss")]


@mark.rule(
    "sirpas.basic.mixed", "sirpas.basic.critical", "sirpas.combat.range", "sirpas.cs.willpower-defense"
)
def test_mixing_ranges():
    done = do(basic(pc("A", Brawl=16), npc("B", "Bow", Archery=5)), BRAWL, 1, 1, 1, 2, 2, 2)
    assert (done.rolls, done.verdict) == ((19, 13), "miss")
    assert [melee_against_fire(GENERIC, feet) for feet in (6, 9, 12, 13, 60)] == [0, -1, -1, -2, -5]
    for defence, roll in ("Swordfight", 14), ("Instinctive Defense", 13):
        world = basic(pc("A", "Long Bow"), npc("B", "Sword", Swordfight=5, Dodge=3, line=10))
        assert do(world, SHOT, *d(4, 10), defence=defence).rolls[1] == roll
    world = basic(
        pc("A", Concentration=1), npc("B", "Sword", Swordfight=9, Dodge=9, Willpower_Defense=2, line=999)
    )
    assert why_not(world, BRAWL) == "B is 5994 ft away, and the range is 6 ft."
    assert do(world, Attack("A", "B", "Concentration"), *d(10, 10)).rolls == (12, 12)
    world = basic(pc("A"), npc("B", Concentration=9, Willpower_Defense=9))
    assert do(world, BRAWL, *d(10, 10)).rolls == (10, 10)


@mark.rule("sirpas.basic.falloff", "sirpas.adv.keen-eye")
def test_falloff():
    def penalty(squares, **fields):
        world = basic(pc("A", "Long Bow", **fields), npc("B", Dodge=30, line=squares))
        return None if why_not(world, SHOT) else do(world, SHOT, *d(10, 10)).rolls[0] - 15

    assert [falloff(GENERIC, feet, 60) for feet in (14, 15, 29, 30, 44, 45, 60)] == [
        0,
        -1,
        -1,
        -2,
        -2,
        -4,
        -4,
    ]
    assert [penalty(each) for each in (2, 3, 5, 10, 11)] == [0, -1, -2, -4, None]
    assert [penalty(each, has={"Keen Eye": 3}) for each in (5, 6, 10, 11)] == [0, -1, -2, None]


@mark.rule("sirpas.basic.cover")
def test_cover():
    def defence(attack=SHOT, **fields):
        world = basic(pc("A", "Bow"), npc("B", acted=1, **fields))
        return why_not(world, attack) or do(world, attack, *d(4, 10)).rolls[1] - 10

    assert [defence(cover=each, exposed=True) for each in ("precarious", "partial", "full")] == [1, 2, 4]
    assert [defence(prone=True), defence(prone=True, cover="partial"), defence(BRAWL, cover="partial")] == [
        2,
        2,
        0,
    ]
    world = basic(pc("A", "Bow", at=(0, 0)), npc("B", "Rifle", at=(4, 0)), rows=["...m."])
    assert why_not(world, SHOT) == "B has not shown from full cover."
    do(world, Attack("B", "A", "Firearms"), *d(3, 10), defence="Instinctive Defense")
    assert do(world, SHOT, *d(4, 10)).rolls[1] == 14
    world = basic(pc("A", "Bow"), npc("B", "Rifle", prone=True))
    do(world, GetDown("A", prone=True))
    next_turn(world)
    assert [why_not(world, each) for each in (SHOT, Attack("B", "A", "Firearms"))] == [
        "Archery cannot be used lying down.",
        None,
    ]


@mark.rule("sirpas.basic.tactics", "sirpas.adv.elemental-resistance")
def test_the_tactical_situation():
    def bonus(*situations, turns=0):
        world = basic(pc("A"), npc("B", Dodge=30))
        do(world, Situate(A, situations))
        for _ in range(turns):
            next_turn(world)
        return do(world, BRAWL, *d(10, 10)).rolls[0] - 10

    names = (
        "Surprise",
        "Higher Ground",
        "High Morale",
        "Desperate",
        "Tiredness",
        "Demoralized",
        "Bad Visibility",
    )
    assert [bonus(each) for each in names] == [2, 1, 1, 1, -2, -1, -1]
    assert [bonus(*names[:3], turns=each) for each in (0, 1)] == [4, 2]
    target = npc("B", Dodge=9, at=(1, 0), has={"Elemental Resistance/heat": 2})
    world = basic(pc("A", item("Sword", damage_type="heat"), at=(0, 0)), target, rows=["^."])
    assert do(world, Attack("A", "B", "Swordfight"), *d(10, 10)).rolls == (15, 21)


@mark.rule("sirpas.basic.automatic")
def test_an_attack_that_meets_no_defence_is_a_check():
    levels = []
    for state in "sleeping", "distracted", "unaware", "suspicious", "aware", "in guard":
        world = basic(pc("A", "Sword", Swordfight=9), other := npc("B", unready=state))
        levels.append(do(world, Attack("A", "B", "Swordfight"), *d(10)).check)
    assert (levels, other.unready) == ([(19, each) for each in (15, 18, 21, 24, 27, 29)], "")


@mark.rule("sirpas.basic.automatic")
def test_a_hidden_sniper_needs_no_fight():
    sniper, sentry, alert = pc("A", "Rifle", Firearms=9), npc("B", unready="unaware", line=2), npc("C")
    world, shot = calm(sniper, sentry, alert), Attack("A", "B", "Firearms/Aimed Shot")
    offered = [each for each in GAME.offers(sniper, None) if isinstance(each, Attack)]
    assert (shot in offered, {each.target for each in offered}) == (True, {"B"})
    assert "C would defend" in why_not(world, Attack("A", "C", "Firearms/Shoot"))
    done = do(world, shot, *d(16))
    assert (done.check, done.damage, sentry.dead) == ((16 + 9 - 3, 21), (1 + 9 + 5 + 2,) * 2, True)
    assert (sniper.left("Focus"), sniper.acted, sniper.skill) == (6, 0, "")
    alert.unready, sniper.spent = "sleeping", (("Focus", 7),)
    assert "costs 4 Focus" in why_not(world, Attack("A", "C", "Firearms/Aimed Shot"))


def test_outside_a_fight_the_campaigns_own_system_holds():
    calm(who := pc("A", "Sword", Swordfight=12), game=amended(constants={"system": "basic"}))
    assert (who.allowance(), [key for key in who.ways("attack") if "Swordfight" in key]) == (
        3,
        ["Swordfight"],
    )


@mark.parametrize(
    ("gear", "way", "note"),
    [
        ("Sword", "Swordfight/Cleave", "3 Stamina · SM+10 cut, critical: stun 2"),
        ("War Hammer", "Swordfight/Slash", "SM+14 blunt"),
        ("Gauntlet", "Brawl/Smash", "3 Stamina · SM blunt, grounds"),
        ("Sword", "Brawl/Punch", "SM−1 blunt, critical: stun 2"),
    ],
)
def test_a_button_says_what_an_attack_deals_with_dominance_and_the_weapon(gear, way, note):
    world = fight(pc("A", gear, S=8, Swordfight=6, Brawl=6), npc("B"))
    assert Attack("A", "B", way).note(world) == note


@mark.rule("sirpas.combat.generic")
@mark.parametrize(
    ("skill", "gear", "kind", "base", "unaware", "stuns"),
    [
        pytest.param("Slash", ["Sword"], "cut", 1, 18, True, marks=mark.rule("sirpas.cs.slash")),
        ("Slash", ["Rifle"], "blunt", 1, 18, True),
        ("Slash", [], "blunt", 1, 18, True),
        pytest.param("Thrust", [], "cut", 2, 18, False, marks=mark.rule("sirpas.cs.thrust")),
        pytest.param("Throw", ["Mace"], "blunt", 2, 21, True, marks=mark.rule("sirpas.cs.throw")),
        ("Throw", ["Sword"], "cut", 2, 21, True),
        pytest.param("Shoot", ["Crossbow"], "piercing", 2, 21, False, marks=mark.rule("sirpas.cs.shoot")),
    ],
)
def test_generic_combat_skills(skill, gear, kind, base, unaware, stuns):
    who, other = pc("A", *gear, S=12, D=14, at_level={skill: 18}), npc("B", unready="unaware")
    world = fight(who, other, deadly_wounds="off")
    done = do(world, Attack("A", "B", skill), *d(12))
    margin = 30 - (skill == "Throw") - unaware
    assert (done.check[1], done.damage[0], f"{kind} damage" in done.text) == (
        unaware,
        2 * margin + base,
        True,
    )
    assert why_not(world, Attack("A", "B", skill)) == "A has no action left."
    next_turn(world)
    assert other.is_under("stunned") is stuns
    next_turn(world)
    assert (other.is_under("stunned"), bool(who.dropped)) == (False, skill == "Throw")


@mark.rule("sirpas.gear.weapons", "sirpas.gear.category", "sirpas.cs.shoot", "sirpas.cs.throw")
@mark.parametrize(
    ("weapon", "skill", "dominance", "feet", "pounds", "price"),
    [
        ("Knife", "Knife Fight", 3, 10, 1, 20),
        ("Sword", "Swordfight", 4, 0, 3, 400),
        ("Mace", "Swordfight", 4, 0, 6, 100),
        ("Iron Fist", "Brawl", 1, 0, 1, 20),
        ("Gauntlet", "Brawl", 2, 0, 4, 200),
        ("Throwing Knife", "Throw", 1, 18, 0.2, 5),
        ("War Hammer", "Swordfight", 5, 0, 12, 300),
        ("Two Handed Sword", "Swordfight", 4, 0, 8, 600),
        ("Revolver", "Firearms", 5, 60, 1, 600),
        ("Semi-automatic Pistol", "Firearms", 6, 60, 1, 800),
        ("Rifle", "Firearms", 7, 90, 4, 1200),
        ("Sniper's Rifle", "Firearms", 6, 200, 6, 1800),
        ("Short Bow", "Archery", 4, 30, 1, 40),
        ("Bow", "Archery", 4, 45, 1, 80),
        ("Long Bow", "Archery", 5, 60, 2, 120),
        ("Crossbow", "Archery", 4, 40, 2, 150),
        ("Heavy Crossbow", "Archery", 5, 60, 4, 200),
    ],
)
def test_weapons(weapon, skill, dominance, feet, pounds, price):
    basic(who := pc("A", weapon), bare := npc("B"))
    found = who.ways("attack")
    assert (found[skill].dominance, found[skill].feet, who.profile.pounds, who.gear[0].price) == (
        dominance,
        feet,
        pounds,
        price,
    )
    assert ("Shoot" in found) is (weapon.endswith(("Revolver", "Pistol", "rossbow")) or weapon == "Rifle")
    assert found["Throw"].is_makeshift is not (2 <= pounds <= 8 or "Knife" in weapon)
    assert list(bare.ways("attack")) == ["Block", "Slash", "Throw", "Thrust", "Brawl"]


@mark.rule("sirpas.cs.active-mitigation", "sirpas.stat.cascade", "sirpas.gear.weapons")
def test_active_mitigation():
    key = "Active Mitigation/Swordfight"
    world = basic(
        who := pc("A", "Sword", "Leather", at_level={key: 6, f"{key}/2": 12}, has=[f"Expertise/{key}"]),
        npc("B"),
    )
    done = do(world, Harm(A, "cut", points=8), 6, 5, 5, 1)
    assert (done.check, done.damage, hurts(who)) == ((22, 21), (8, 4), ["serious"])
    assert do(world, Harm(A, "cut", points=3), mitigate=False).damage == (3, 0)
    assert do(world, Harm(A, "cut", points=22), 6, 6, 6, 1).damage == (22, 22 - 3 - 2 * 8)
    assert do(world, Harm(A, "cut", points=3)).damage == (3, 0)
    next_turn(world)
    assert do(world, Harm(A, "cut", points=3), 1, 2, 3, 1).damage == (3, 0)

    def check(*gear, style="Swordfight", extra=(), switch="on", **fields):
        who = pc("A", *gear, at_level={f"Active Mitigation/{style}": 6}, **fields)
        return do(basic(who, npc("B"), shield_mitigation=switch), Harm(A), *d(10), *extra).check

    assert [check("Sword", "Shield"), check("Sword", "Shield", switch="off")] == [(17, 18), (17, 21)]
    assert [check("Sword", "Large Shield", extra=[1]), check("Sword", item("Shield", eases=1))] == [
        (16, 18),
        (17, 15),
    ]
    assert [check("Bow", style="Archery", cover="partial"), check("Sword", cover="partial")] == [
        (16, 18),
        (16, 21),
    ]


@mark.rule("sirpas.basic.move", "sirpas.cs.disengage")
def test_moving_out_of_a_melee():
    def flight(*naturals, game=GAME, acted=0, **answers):
        world = basic(
            who := pc("A", D=14, Dodge=9),
            other := npc("B", "Sword", Swordfight=8, line=1, acted=acted),
            game=game,
            actions="one",
        )
        done = do(world, Approach("A", "B", "away"), *d(*naturals), **answers)
        return (
            naturals and done.totals("ranking" if answers else "attack"),
            who.line,
            who.is_hurt,
            who.acted + other.acted,
        )

    assert flight(12, 10) == ((24, 24), -3, False, 2)
    assert flight(13, 10) == ((25, 24), 0, True, 2)
    assert [flight(acted=1), flight(hinder="")] == [((), -3, False, 2), ((), -3, False, 1)]
    assert flight(9, 17, hinder="Block") == ((23, 22), -3, False, 2)
    assert flight(7, 17, hinder="Block") == ((22, 21), 0, False, 2)
    assert flight(4, 12, game=amended(stats={"Disengage": False}, roles={"disengage": ""}))[0] == (16, 17)


@mark.rule("sirpas.basic.move", "sirpas.cs.disengage")
def test_someone_aiming_may_shoot_a_mover_and_disengaging_is_also_a_defence():
    world = fight(who := pc("A", at=(9, 0)), npc("B", "Short Bow", Archery=10, at=(0, 0)), rows=["." * 15])
    assert "cannot get" in why_not(world, Move("A", (4, 0)))
    assert "provokes" not in Move("A", (5, 0)).note(world)
    do(world, Prepare("B", "A", "Archery/Aim"))
    assert [Move("A", (x, 0)).note(world) for x in (6, 5)] == ["18 ft", "24 ft · provokes B"]
    assert do(world, Move("A", (5, 0)), *d(4, 10)).verdict == "gets there"
    assert who.at == (5, 0)
    world = basic(pc("A"), other := npc("B", line=1))
    assert do(world, BRAWL, *d(10, 10), defence="Disengage").rolls == (10, 20)
    assert (other.line, other.acted) == (3, 1)


@mark.rule("sirpas.cs.block", "sirpas.cs.break-free")
def test_blocking_and_breaking_free():
    block, escape = Attack("A", "B", "Block"), BreakFree("B", "Break Free")
    assert do(basic(pc("A"), npc("B", unready="unaware")), block, *d(13)).check == (18, 18)
    world = basic(who := pc("A"), npc("B", "Bow", Archery=9))
    assert do(world, block, *d(10, 10), defence="Instinctive Defense").rolls == (15, 10)
    assert [why_not(world, each) for each in (escape, Attack("B", "A", "Archery"))] == [
        "Not until the next turn.",
        "B is held.",
    ]
    for natural, holding in (9, "B"), (11, None):
        next_turn(world)
        do(world, escape, *d(natural, 10))
        assert who.holding == holding
    do(world, block, *d(13, 10))
    next_turn(world)
    assert why_not(world, escape) == "A’s hold allows no escape."

    world = basic(*(team := [pc(name) for name in "ACD"]), npc("B", Dodge=5))
    do(world, GangUp("A", "B", ("C", "D")), *d(12, 9, 14, 10))
    assert [(each.holding, each.acted) for each in team] == [("B", 1), (None, 1), ("B", 1)]
    next_turn(world)
    assert do(world, escape, *d(12, 10, 13)).verdict == "failure"


def skirmish(*cast, best_of=3, **switches):
    world = calm(*cast, **switches)
    do(world, OpenCombat(tuple(each.id for each in cast), "simplified", best_of))
    return world


@mark.rule("sirpas.simple.round", "sirpas.simple.continue", "sirpas.combat.system")
def test_simplified_combat_is_the_best_of_some_rounds_and_may_go_on():
    world = skirmish(who := pc("A", "Sword", Brawl=3), other := npc("B"))
    assert "Simplified" in why_not(world, Check("A", "Body"))
    assert do(world, SKIRMISH, *d(7, 11)).totals("ranking") == (11, 11)
    assert (world.fight.wins, who.is_hurt, other.is_hurt) == ((), False, False)
    assert do(world, SKIRMISH, *d(7, 11), skill=["Brawl", "Brawl"]).totals("ranking") == (11, 10)
    do(world, SKIRMISH, *d(8, 11))
    assert (world.fight.headline(), world.fight.is_over) == ("Best of 3: Foes 1, Heroes 1", False)
    assert "Victory: Heroes" in do(world, SKIRMISH, *d(8, 11), upkeep=True).text

    world = skirmish(pc("A"), npc("B"), best_of=1)
    do(world, SKIRMISH, *d(12, 11), end=False)
    do(world, SKIRMISH, *d(12, 11))
    assert "Victory: Foes" in do(world, SKIRMISH, skill=["flee", "Brawl"], upkeep=True).text


@mark.rule("sirpas.simple.injury")
def test_simplified_injury():
    def after(margin, *gear, **switches):
        world = skirmish(pc("A", "Sword"), other := npc("B", *gear), **switches)
        do(world, SKIRMISH, *d(5 + margin, 9))
        return hurts(other)

    assert [after(7), after(7, "Leather"), after(8, "Heavy Plate")] == [["heavy"], ["serious"], ["heavy"]]
    assert after(8, simplified_injury="off") == []


@mark.parametrize("tactic", GAME.tactics, ids=lambda each: each.name)
def test_a_tactic_beats_acting_at_random(tactic):
    rng, world = Random(0), GAME.stage(GAME.scenes[1])
    wins = sum(
        fight_out(world, rng, {"Heroes": tactic, "Foes": AtRandom(rng)}) == "Heroes" for _ in range(100)
    )
    assert wins > 80


@mark.rule("sirpas.cs.slash", "sirpas.cs.thrust")
@mark.parametrize(
    ("gear", "switches", "open_to_them"),
    [
        (["Sword"], {}, {"Slash", "Thrust"}),
        ([], {}, set()),
        (["Sword"], {"generic_defence": "trained"}, set()),
    ],
)
def test_a_generic_skill_defends_with_no_training(gear, switches, open_to_them):
    fight(who := pc("A", *gear), foe := npc("B"), **switches)
    found = defences(who, foe, foe.ways("attack")["Brawl"])
    assert {each.key for each in found} & {"Slash", "Thrust"} == open_to_them
