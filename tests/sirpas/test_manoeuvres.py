"""All 53 manoeuvres. The fighter's modifiers differ: mS +1, mD +2, mW +3, mI −1."""

import pytest

from rulewright.engine import Approach
from rulewright.games.sirpas.actions.attacks import Attack, Prepare
from rulewright.games.sirpas.actions.checks import Check
from rulewright.games.sirpas.actions.holds import BreakFree
from rulewright.games.sirpas.content import GENERIC
from rulewright.games.sirpas.rules.defence import defences
from tests.sirpas.cast import d, do, fight, hurts, item, next_turn, npc, pc, why_not

mark, case = pytest.mark, pytest.param

# Each style's gear, Dominance, pool and damage type.
STYLES = {
    "Archery": (["Bow"], 4, "Focus", "piercing"),
    "Brawl": ([], 0, "Stamina", "blunt"),
    "Concentration": ([], 1, "Focus", "maddening"),
    "Firearms": (["Revolver"], 5, "Focus", "piercing"),
    "Full Contact": ([], 3, "Stamina", "blunt"),
    "Knife Fight": (["Knife"], 3, "Stamina", "cut"),
    "Swordfight": (["Sword", "Shield"], 4, "Stamina", "cut"),
}


def master(style, level=10, *gear, name="A", make=pc, **fields):
    levels = {"Brawl": 4} if style == "Full Contact" else {}
    stats = {"S": 12, "D": 14, "W": 16, "I": 8} | fields
    return make(name, *(gear or STYLES[style][0]), at_level=levels | {style: level}, **stats)


def dummy(*gear, dodge=0, **fields):
    """Who defends only by instinct."""
    return npc("B", *gear, Dodge=dodge, Willpower_Defense=dodge, acted=9, **fields)


def bout(key, dodge=0, *gear, level=10, target=None, fields=(), **switches):
    who, other = master(key.partition("/")[0], level, *gear, **dict(fields)), target or dummy(dodge=dodge)
    return fight(who, other, **{"deadly_wounds": "off"} | switches), who, other


# Level, cost, modifier, and what is added to SM (None if it does no damage).
ATTACKS = [
    case("Archery/Localized Shot", 5, 3, -2, 1, marks=mark.rule("sirpas.archery.localized-shot")),
    case("Archery/Shoot", 1, 0, 2, 4, marks=mark.rule("sirpas.archery.shoot", "sirpas.cs.archery")),
    case("Brawl/Grapple", 8, 3, 0, None, marks=mark.rule("sirpas.brawl.grapple")),
    case("Brawl/Kick", 1, 1, 2, 2, marks=mark.rule("sirpas.brawl.kick")),
    case("Brawl/Punch", 1, 0, 1, 1, marks=mark.rule("sirpas.brawl.punch", "sirpas.cs.brawl")),
    case("Brawl/Smash", 6, 3, 1, -2, marks=mark.rule("sirpas.brawl.smash")),
    case(
        "Concentration/Alien Thoughts", 1, 0, -1, -1, marks=mark.rule("sirpas.concentration.alien-thoughts")
    ),
    case("Concentration/Dig into you", 1, 2, 3, 3, marks=mark.rule("sirpas.concentration.dig-into-you")),
    case("Concentration/Mind Grasp", 6, 3, -1, None, marks=mark.rule("sirpas.concentration.mind-grasp")),
    case("Concentration/Sensations", 4, 2, -1, 3, marks=mark.rule("sirpas.concentration.sensations")),
    case("Firearms/Aimed Shot", 6, 4, -3, 9, marks=mark.rule("sirpas.firearms.aimed-shot")),
    case("Firearms/Localized Shot", 4, 1, -2, 4, marks=mark.rule("sirpas.firearms.localized-shot")),
    case("Firearms/Point Blank", 6, 3, 2, 10, marks=mark.rule("sirpas.firearms.point-blank")),
    case("Firearms/Shoot", 1, 0, 0, 7, marks=mark.rule("sirpas.firearms.shoot", "sirpas.cs.firearms")),
    case("Full Contact/Elbow Blow", 1, 2, 1, 2, marks=mark.rule("sirpas.full-contact.elbow-blow")),
    case("Full Contact/Knee Blow", 1, 1, 2, 3, marks=mark.rule("sirpas.full-contact.knee-blow")),
    case("Knife Fight/Backstab", 6, 2, 0, 6, marks=mark.rule("sirpas.knife-fight.backstab")),
    case("Knife Fight/Belly Opener", 3, 4, -1, 5, marks=mark.rule("sirpas.knife-fight.belly-opener")),
    case("Knife Fight/Change Hands", 2, 1, 2, None, marks=mark.rule("sirpas.knife-fight.change-hands")),
    case("Knife Fight/Downstab", 2, 3, 2, 4, marks=mark.rule("sirpas.knife-fight.downstab")),
    case("Knife Fight/Feint", 3, 1, 3, None, marks=mark.rule("sirpas.knife-fight.feint")),
    case("Knife Fight/Spring Up", 6, 4, -3, 8, marks=mark.rule("sirpas.knife-fight.spring-up")),
    case(
        "Knife Fight/Throw", 1, 1, 2 - 1, 1, marks=mark.rule("sirpas.knife-fight.throw")
    ),  # Falloff at 6 of 15 ft.
    case(
        "Knife Fight/Thrust",
        1,
        1,
        2,
        4,
        marks=mark.rule("sirpas.knife-fight.thrust", "sirpas.cs.knife-fight"),
    ),
    case("Knife Fight/Wrap and Stab", 4, 3, -1, 6, marks=mark.rule("sirpas.knife-fight.wrap-and-stab")),
    case("Swordfight/Cleave", 1, 3, 1, 6, marks=mark.rule("sirpas.swordfight.cleave")),
    case("Swordfight/Feint", 6, 2, -3, None, marks=mark.rule("sirpas.swordfight.feint")),
    case("Swordfight/Shield Bash", 4, 1, -2, -2, marks=mark.rule("sirpas.swordfight.shield-bash")),
    case("Swordfight/Slash", 1, 0, 1, 6, marks=mark.rule("sirpas.swordfight.slash", "sirpas.cs.swordfight")),
    case("Swordfight/Thrust", 2, 1, 2, 6, marks=mark.rule("sirpas.swordfight.thrust")),
]
OWN_TYPES = {"Dig into you": "despair", "Sensations": "confusion", "Shield Bash": "blunt"}


def known_from(key, kind):
    return next(level for level in range(-2, 19) if key in master(key.partition("/")[0], level).ways(kind))


@mark.rule("sirpas.advanced.maneuver")
@mark.parametrize(("key", "level", "cost", "modifier", "damage"), ATTACKS)
def test_an_attack_has_its_level_cost_modifier_and_damage(key, level, cost, modifier, damage):
    style, _, name = key.partition("/")
    _, dominance, pool, kind = STYLES[style]
    attack, evading = 10 + 10 + modifier + dominance, 2 * (name == "Smash")
    world, who, _ = bout(key, attack - 13 - evading)
    done = do(world, Attack("A", "B", key, "arm" if "Localized" in key else "body"), *d(10, 10))
    assert done.rolls == (attack, attack - 3)
    assert dict(who.spent) == ({pool: cost} if cost else {})
    assert known_from(key, "attack") == level
    if damage is None:
        assert "damage" not in done.text
    else:
        assert done.damage[0] == 3 + damage + dominance
        assert f"takes {OWN_TYPES.get(name, kind)} damage" in done.text


# Level, cost, modifier, the counter-blow's addition to SM, and the attack that it meets.
PUNCH, ARROW, THOUGHT = "Brawl/Punch", "Archery/Shoot", "Concentration/Alien Thoughts"
DEFENCES = [
    case("Brawl/Block", 1, 1, 1, None, PUNCH, marks=mark.rule("sirpas.brawl.block")),
    case("Brawl/Evade", 1, 0, 2, None, PUNCH, marks=mark.rule("sirpas.brawl.evade")),
    case("Concentration/Block", 1, 0, 3, None, THOUGHT, marks=mark.rule("sirpas.concentration.block")),
    case("Concentration/Divert", 1, 1, -1, None, THOUGHT, marks=mark.rule("sirpas.concentration.divert")),
    case(
        "Concentration/Yes, but you",
        6,
        2,
        -1,
        -2,
        THOUGHT,
        marks=mark.rule("sirpas.concentration.yes-but-you"),
    ),
    case("Firearms/Duck", 2, 0, 2, None, ARROW, marks=mark.rule("sirpas.firearms.duck")),
    case("Firearms/Take Cover", 3, 2, 3, None, ARROW, marks=mark.rule("sirpas.firearms.take-cover")),
    case(
        "Full Contact/Counter Punch",
        3,
        2,
        -1,
        -1,
        PUNCH,
        marks=mark.rule("sirpas.full-contact.counter-punch"),
    ),
    case(
        "Full Contact/Counter Kick", 3, 2, 0, -1, PUNCH, marks=mark.rule("sirpas.full-contact.counter-kick")
    ),
    case("Knife Fight/Backstep", 1, 0, 2, None, PUNCH, marks=mark.rule("sirpas.knife-fight.backstep")),
    case("Knife Fight/Evade", 1, 3, 2, None, PUNCH, marks=mark.rule("sirpas.knife-fight.evade")),
    case("Knife Fight/Hand Cutting", 4, 3, 0, -2, PUNCH, marks=mark.rule("sirpas.knife-fight.hand-cutting")),
    case("Swordfight/Deviate", 1, 1, 2, None, PUNCH, marks=mark.rule("sirpas.swordfight.deviate")),
    case("Swordfight/Parry", 1, 0, 1, None, PUNCH, marks=mark.rule("sirpas.swordfight.parry")),
    case(
        "Swordfight/Parry Projectiles",
        6,
        0,
        2,
        None,
        ARROW,
        marks=mark.rule("sirpas.swordfight.parry-projectiles"),
    ),
    case("Swordfight/Shield Parry", 2, 1, 4, None, PUNCH, marks=mark.rule("sirpas.swordfight.shield-parry")),
]


def assailant(key, bonus=10, **fields):
    """Whose attack adds `bonus` to the dice."""
    style = key.partition("/")[0]
    return npc("B", *STYLES[style][0], at_level={style: bonus - STYLES[style][1]}, **fields)


@mark.parametrize(("key", "level", "cost", "modifier", "damage", "attack"), DEFENCES)
def test_a_defence_has_its_level_cost_modifier_and_counter_blow(key, level, cost, modifier, damage, attack):
    style = key.partition("/")[0]
    _, dominance, pool, _ = STYLES[style]
    bonus = 10 + modifier + dominance
    world, who, _ = bout(key, target=assailant(attack, bonus - 4), fields={"cover_nearby": "partial"})
    done = do(world, Attack("B", "A", attack), *d(10, 10), defence=key)
    assert done.rolls == (6 + bonus, 10 + bonus)
    assert (dict(who.spent), who.acted) == ({pool: cost} if cost else {}, 1)
    assert known_from(key, "defence") == level
    assert "damage" not in done.text if damage is None else done.damage[0] == 4 + damage + dominance


@mark.parametrize(
    ("key", "level", "spent"),
    [
        case("Archery/Aim", 3, {"Focus": 1}, marks=mark.rule("sirpas.archery.aim")),
        case("Archery/Overextend", 6, {"Stamina": 3}, marks=mark.rule("sirpas.archery.overextend")),
        case("Archery/Overload", 9, {}, marks=mark.rule("sirpas.archery.overload")),
        case("Firearms/Aim", 3, {"Focus": 1}, marks=mark.rule("sirpas.firearms.aim")),
        case("Firearms/Fast Reload", 4, {"Focus": 1}, marks=mark.rule("sirpas.firearms.fast-reload")),
        case("Full Contact/Crouch", 3, {"Stamina": 1}, marks=mark.rule("sirpas.full-contact.crouch")),
    ],
)
def test_an_action_has_its_level_and_cost(key, level, spent):
    world, who, _ = bout(key)
    do(world, Prepare("A", "B", key), *d(10) * key.endswith(("Overextend", "Crouch")), allow=True)
    assert (dict(who.spent), who.acted, known_from(key, "action")) == (spent, 1, level)


def test_there_are_seven_styles_and_53_manoeuvres():
    counts = {name: len(each.manoeuvres) for name, each in GENERIC.styles.items() if each.manoeuvres}
    assert counts == dict(zip(STYLES, (5, 6, 7, 9, 5, 12, 9), strict=True))


@mark.parametrize(
    "key",
    [
        "Brawl/Kick",
        "Brawl/Punch",
        "Concentration/Dig into you",
        "Concentration/Sensations",
        "Full Contact/Elbow Blow",
        "Swordfight/Cleave",
    ],
)
def test_a_critical_stuns_for_two_turns_after_this_one(key):
    world, _, other = bout(key, 14, target=dummy(dodge=12, H=18, E=18))
    do(world, Attack("A", "B", key), *d(12, 10))
    assert not other.is_under("stunned")
    do(world, Attack("A", "B", key), *d(18, 17))
    for _ in range(3):
        other.wounds = ()
        assert do(world, Check("B", "Body"), *d(10), allow=True).check == (18, 21)
        next_turn(world)
    assert not other.is_under("stunned")


@mark.parametrize(
    ("key", "target", "bonus"),
    [
        ("Brawl/Kick", {"size": 49}, 2),
        ("Brawl/Kick", {"size": 50}, 0),
        ("Brawl/Kick", {"size": 10, "prone": True}, 2),
        ("Full Contact/Knee Blow", {"prone": True}, 2),
        ("Brawl/Punch", {"size": 101}, -2),
        ("Brawl/Smash", {"size": 99}, 2),
        ("Brawl/Smash", {"size": 101}, -2),
    ],
)
def test_size_and_lying_down_change_some_attacks(key, target, bonus):
    usual, now = (
        do(bout(key, target=dummy(dodge=40, **each))[0], Attack("A", "B", key), *d(10, 10), allow=True).rolls[
            0
        ]
        for each in ({}, target)
    )
    assert now - usual == bonus


@mark.rule("sirpas.full-contact.counter-punch", "sirpas.full-contact.counter-kick")
@mark.parametrize(("key", "roll"), [("Full Contact/Counter Punch", 28), ("Full Contact/Counter Kick", 33)])
def test_counters_reckon_with_size_and_stun_on_a_critical(key, roll):
    world, _, other = bout(key, target=assailant(PUNCH, 20, size=80))
    assert do(world, Attack("B", "A", PUNCH), *d(10, 18), defence=key).rolls[1] == roll
    assert other.is_under("stunned")


def open_to(style, attack, *gear, line=0, **fields):
    _, who, other = bout(style, 0, *gear, target=assailant(attack, line=line, **fields))
    return [each.name for each in defences(who, other, other.ways("attack")[attack]) if each.skill == style]


@mark.rule("sirpas.brawl.block", "sirpas.firearms.duck", "sirpas.swordfight.parry-projectiles")
def test_defences_are_open_only_against_what_they_can_meet():
    sword = "Swordfight/Slash"
    assert open_to("Brawl", sword) == ["Evade"]
    assert open_to("Brawl", sword, item("Thin Plate", part="arm")) == ["Block", "Evade"]
    assert open_to("Firearms", ARROW) == ["Duck"]
    assert open_to("Firearms", sword) == ["Firearms"]
    assert open_to("Knife Fight", ARROW) == ["Evade", "Knife Fight"]
    assert "Counter Kick" in open_to("Full Contact", sword)
    assert open_to("Full Contact", ARROW) == ["Evade"]
    assert open_to("Full Contact", PUNCH, animal=True) == ["Block", "Evade"]
    assert "Parry Projectiles" in open_to("Swordfight", ARROW, line=5)
    assert "Parry Projectiles" not in open_to("Swordfight", ARROW, line=6) + open_to("Swordfight", sword)
    assert open_to("Swordfight", ARROW, "Sword") == ["Deviate", "Parry"]


@mark.rule("sirpas.swordfight.thrust", "sirpas.archery.overextend", "sirpas.cs.two-handed-weapons")
def test_gear_opens_and_closes_manoeuvres():
    def names(style, *gear, kind="attack"):
        return [each.name for each in master(style, 10, *gear).ways(kind).values() if each.skill == style]

    assert names("Swordfight", "Mace") == ["Cleave", "Feint", "Slash"]
    assert names("Swordfight", "Two Handed Sword", "Shield") == ["Cleave", "Feint", "Slash"]
    assert names("Archery", "Crossbow", kind="action") == ["Aim", "Overload"]
    assert "Rapid Fire" not in names("Firearms", "Rifle")
    world, *_ = bout("Swordfight", 15, "War Hammer")
    assert do(world, Attack("A", "B", "Swordfight/Slash"), *d(10, 10)).damage[0] == 1 + 6 + 4 + 1 + 3


@mark.rule("sirpas.archery.aim", "sirpas.firearms.aim")
def test_aims_stack_and_serve_only_their_shots():
    world, *_ = bout("Archery", 40, level=17)
    for _ in range(2):
        do(world, Prepare("A", "B", "Archery/Aim"))
    assert (
        do(world, Attack("A", "B", "Archery/Localized Shot", "leg"), *d(10, 10)).rolls[0] == 10 + 17 + 4 - 3
    )
    next_turn(world)
    assert [do(world, Attack("A", "B", ARROW), *d(10, 10)).rolls[0] for _ in range(2)] == [35, 33]

    def after_aiming(turns, *between):
        world, _, _ = bout("Firearms", 40, level=16)
        for _ in range(2):
            do(world, Prepare("A", "B", "Firearms/Aim"))
        for action in between:
            do(world, action, *d(10))
        for _ in range(turns):
            next_turn(world)
        return do(world, Attack("A", "B", "Firearms/Aimed Shot"), *d(10, 10)).rolls[0] - 28

    assert [after_aiming(0), after_aiming(1), after_aiming(2), after_aiming(0, Check("A", "Body"))] == [
        2,
        2,
        0,
        0,
    ]


@mark.rule("sirpas.archery.overextend", "sirpas.full-contact.crouch")
def test_a_check_banks_its_margin_as_damage():
    world, *_ = bout("Archery", 15)
    assert do(world, Prepare("A", "B", "Archery/Overextend"), *d(14)).check == (23, 21)
    assert do(world, Attack("A", "B", ARROW), *d(10, 10)).damage[0] == 1 + 4 + 4 + 2

    world, who, _ = bout("Full Contact", 13, level=16)
    do(world, Prepare("A", "B", "Full Contact/Crouch"), *d(4))
    assert not who.banked
    do(world, Prepare("A", "B", "Full Contact/Crouch"), *d(8))
    assert do(world, Attack("A", "B", "Full Contact/Punch"), *d(4, 10)).damage[0] == 1 + 1 + 3 + 3
    do(world, Prepare("A", "B", "Full Contact/Crouch"), *d(8))
    next_turn(world)
    do(world, Check("A", "Body"), *d(10))
    assert not who.banked


@mark.rule("sirpas.archery.overload")
def test_overload_gives_an_extra_attack_until_the_end_of_the_next_turn():
    world, who, _ = bout("Archery", 40, level=9)
    do(world, Prepare("A", "B", "Archery/Overload"))
    next_turn(world)
    assert [do(world, Attack("A", "B", ARROW), *d(10, 10)).rolls[0] for _ in range(2)] == [22, 25]
    assert why_not(world, Attack("A", "B", ARROW)) == "A has no action left."
    next_turn(world)
    do(world, Prepare("A", "B", "Archery/Overload"))
    assert (why_not(world, Check("A", "Body")), why_not(world, Attack("A", "B", ARROW))) == (
        "A has no action left.",
        None,
    )
    next_turn(world), next_turn(world)
    assert not any(each.extra_attack for each in who.banked)


@mark.rule("sirpas.knife-fight.feint", "sirpas.swordfight.feint", "sirpas.knife-fight.change-hands")
@mark.parametrize(
    ("first", "then", "dodge", "roll", "damage"),
    [
        ("Knife Fight/Feint", "Knife Fight/Downstab", 14, 25, 1 + 4 + 3 + 2),
        ("Knife Fight/Change Hands", "Knife Fight/Downstab", 14, 29, 5 + 4 + 3),
        ("Swordfight/Feint", "Swordfight/Slash", 8, 25, 7 + 6 + 4 + 3),
    ],
)
def test_a_ruse_that_hits_helps_the_next_attack(first, then, dodge, roll, damage):
    world, who, _ = bout(first, dodge)
    do(world, Attack("A", "B", first), *d(10, 10))
    done = do(world, Attack("A", "B", then), *d(10, 10))
    assert (done.rolls[0], done.damage[0], who.banked) == (roll, damage, ())


@mark.rule("sirpas.archery.localized-shot", "sirpas.firearms.localized-shot")
@mark.parametrize("style", ["Archery", "Firearms"])
def test_a_localized_shot(style):
    def shot(part, natural, *gear):
        world, _, other = bout(
            style, target=dummy(*gear, dodge=40 if natural == 18 else 0), deadly_wounds="on"
        )
        other.vantages = (("Hard Skin", 1),)
        return do(world, Attack("A", "B", f"{style}/Localized Shot", part), *d(natural, 10)), other

    dominance = STYLES[style][1]
    arm = item(
        "Kevlar", part="arm", mitigates=(("piercing", 2 + dominance + (4 if style == "Firearms" else 1) - 2),)
    )
    done, other = shot("arm", 18, arm)
    assert (done.rolls[0], done.damage[1], hurts(other)) == (26 + dominance, 2, ["heavy arm"])
    assert hurts(shot("arm", 18, item("Kevlar", part="arm", mitigates=(("piercing", 30),)))[1]) == []
    assert shot("leg", 18)[0].rolls[0] == 25 + dominance
    done, other = shot("head", 18, item("Kevlar", part="head"))
    assert (done.rolls[0], other.dead) == (24 + dominance, True)


@mark.rule("sirpas.firearms.aimed-shot", "sirpas.knife-fight.wrap-and-stab")
@mark.parametrize(("key", "points"), [("Firearms/Aimed Shot", 15), ("Knife Fight/Wrap and Stab", 10)])
def test_some_wounds_are_one_grade_worse(key, points):
    found = []
    for effective in 1, 2, 4, 7:
        armour = item("Kevlar", mitigates=(("cut", points - effective), ("piercing", points - effective)))
        world, _, other = bout(key, target=dummy(armour, dodge=11), deadly_wounds="on")
        do(world, Attack("A", "B", key), *d(10, 10))
        found.append("dead" if other.dead else hurts(other))
    assert found == [[], ["serious"], ["heavy"], "dead"]


@mark.rule("sirpas.firearms.point-blank", "sirpas.knife-fight.backstab")
@mark.parametrize("key", ["Firearms/Point Blank", "Knife Fight/Backstab"])
def test_a_critical_is_deadly_through_any_armour(key):
    world, _, other = bout(key, target=dummy(item("Kevlar", lets_through=0)), deadly_wounds="on")
    other.line = 2
    assert why_not(world, Attack("A", "B", key)) == "B is 12 ft away, and the range is 6 ft."
    other.line = 1
    do(world, Attack("A", "B", key), *d(18, 10))
    assert other.dead


@mark.rule("sirpas.knife-fight.backstab")
def test_the_gm_or_the_map_says_who_is_behind():
    stab = Attack("A", "B", "Knife Fight/Backstab")
    world, who, _ = bout(stab.way)
    do(world, stab, behind=False)
    assert (who.acted, who.spent) == (0, ())
    world, _, other = bout(
        stab.way, target=dummy(at=(1, 0), facing=(-1, 0)), fields={"at": (0, 0)}, rows=["..."]
    )
    assert why_not(world, stab) == "A is not behind B."
    other.facing = (1, 0)
    assert do(world, stab, *d(10, 10)).verdict == "hit"


@mark.rule("sirpas.firearms.rapid-fire", "sirpas.firearms.fast-reload", "sirpas.gear.charges")
def test_rapid_fire_is_two_contests_and_two_charges_for_one_action():
    world, who, other = bout("Firearms", 10, item("Revolver", charges=2, capacity=6), level=11)
    fire = Attack("A", "B", "Firearms/Rapid Fire")
    other.line = 3
    assert "is 18 ft away" in why_not(world, fire)
    other.line = 1
    done = do(world, fire, *d(9, 10, 4, 12))
    assert (done.rolls, done.damage[0], done.totals("attack", 1)[0]) == ((21, 20), 1 + 3 + 5, 16)
    assert (who.acted, dict(who.spent), known_from(fire.way, "attack")) == (1, {"Focus": 2}, 9)
    assert why_not(world, fire) == "The Revolver is empty."
    do(world, Prepare("A", "B", "Firearms/Fast Reload"))
    assert (who.gear[0].charges, why_not(world, fire)) == (6, None)


@mark.rule("sirpas.firearms.take-cover")
def test_taking_cover_goes_there():
    key = "Firearms/Take Cover"
    world, who, _ = bout(key, target=assailant(ARROW, 5), fields={"cover_nearby": "partial"})
    do(world, Attack("B", "A", ARROW), *d(10, 10), defence=key)
    assert who.cover == "partial"
    world, who, _ = bout(key, target=assailant(ARROW, 5, at=(6, 0)), fields={"at": (3, 0)}, rows=[".w....."])
    do(world, Attack("B", "A", ARROW), *d(10, 10), defence=key)
    assert who.at == (1, 0)


@mark.rule("sirpas.knife-fight.throw", "sirpas.knife-fight.thrust")
@mark.parametrize(("name", "holds"), [("Throw", ""), ("Thrust", "Knife")])
def test_a_critical_with_a_knife_cripples_a_limb(name, holds):
    world, who, other = bout("Knife Fight", target=dummy("Leather", dodge=30))
    do(world, Attack("A", "B", f"Knife Fight/{name}"), *d(18, 10), limb="leg")
    assert (hurts(other), other.movement(), who.wielding) == (["heavy leg"], 7, holds)


@mark.rule("sirpas.knife-fight.hand-cutting", "sirpas.concentration.yes-but-you")
def test_counter_blows():
    for natural, holds in (12, "Sword"), (13, ""):
        world, _, other = bout("Knife Fight", target=assailant("Swordfight", 13))
        do(world, Attack("B", "A", "Swordfight/Slash"), *d(10, natural), defence="Knife Fight/Hand Cutting")
        assert other.wielding == holds
    world, *_ = bout("Concentration", target=assailant(THOUGHT, 9))
    done = do(world, Attack("B", "A", THOUGHT), *d(10, 10), defence="Concentration/Yes, but you")
    assert (done.damage[0], "despair" in done.text) == (1 + 1, True)


@mark.rule("sirpas.brawl.smash", "sirpas.swordfight.shield-bash")
@mark.parametrize(("key", "turns"), [("Brawl/Smash", 2), ("Swordfight/Shield Bash", 1)])
def test_some_hits_ground_the_target(key, turns):
    world, _, other = bout(key, 8)
    do(world, Attack("A", "B", key), *d(10, 10))
    assert why_not(world, Attack("A", "B", key)) == ("B is already on the ground." if turns == 2 else None)
    for _ in range(turns):
        other.acted = 0
        assert why_not(world, Approach("B", "A", "away")) == "B cannot move: grounded."
        next_turn(world)
    assert not other.is_under("grounded")


@mark.rule("sirpas.brawl.grapple", "sirpas.concentration.mind-grasp")
@mark.parametrize(("key", "roll"), [("Brawl/Grapple", 20), ("Concentration/Mind Grasp", 20)])
def test_a_hold_must_be_renewed_each_turn(key, roll):
    def held():
        world, who, other = bout(key, 5)
        do(world, Attack("A", "B", key), *d(10, 10))
        next_turn(world)
        assert why_not(world, Check("B", "Body")) == "B is held."
        other.acted = 9
        return world, who

    world, who = held()
    assert do(world, Attack("A", "B", key), *d(10, 10)).rolls[0] == roll + 3
    next_turn(world)
    assert (who.holding, dict(who.spent).popitem()[1], why_not(world, BreakFree("B", "Break Free"))) == (
        "B",
        6,
        None,
    )
    next_turn(world)
    assert who.holding is None
    for ending, dice in (Attack("A", "B", key), d(4, 17)), (Check("A", "Body"), d(10)):
        world, who = held()
        do(world, ending, *dice)
        assert who.holding is None


@mark.rule("sirpas.brawl.grapple")
def test_nobody_grapples_twice_their_strength_or_size():
    for target, reason in ({"S": 24}, True), ({"size": 200}, True), ({"S": 23, "size": 199}, False):
        assert (
            bool(why_not(bout("Brawl", target=dummy(**target))[0], Attack("A", "B", "Brawl/Grapple")))
            is reason
        )


@mark.rule("sirpas.cs.full-contact", "sirpas.cs.concentration")
def test_full_contact_extends_brawl_and_mind_powers_must_be_learnt():
    boxer = pc("A", Brawl=9, Full_Contact=5)
    punch, elbow = (boxer.ways("attack")[f"Full Contact/{name}"] for name in ("Punch", "Elbow Blow"))
    assert (punch.level, punch.dominance, elbow.level) == (9, 3, 5)
    assert not any("Full" in key for key in pc("A", Brawl=3, Full_Contact=5).ways("attack"))
    assert not any("Concentration" in key for key in pc("A", W=18).ways("attack"))


@mark.rule("sirpas.cs.full-contact")
def test_brawl_4_is_all_that_full_contact_needs():
    def elbow(brawl, **switches):
        fight(who := pc("A", Brawl=brawl), **switches)
        way = who.ways("attack").get("Full Contact/Elbow Blow")
        return way and (way.level, way.dominance)

    assert [elbow(3), elbow(4), elbow(4, full_contact="trained")] == [None, (2, 3), None]
