"""Making characters, resting, mastery and levels."""

from contextlib import closing

import pytest

from rulewright.engine.content.problems import Problems
from rulewright.engine.rules.actions import invalid
from rulewright.games.malleus import GAME
from rulewright.games.malleus.actions.advancement import Describe, Gain, Grant, LevelUp, Promote
from rulewright.games.malleus.actions.checks import Check
from rulewright.games.malleus.actions.rests import LongRest, ShortRest
from rulewright.games.malleus.rules.advancement import gainable, promotable
from rulewright.games.malleus.scenes import DEMO
from rulewright.table.refusals import Refusal
from rulewright.testing import scripted
from rulewright.testing.random_play import scene_table
from tests.malleus.cast import calm, do, pc, stock
from tests.table.sitting import Sitting


def shown(who):
    blocks = [block for panel in GAME.sheet(who) for block in panel.blocks]
    return {each.name: each.value for block in blocks for each in getattr(block, "figures", ())}


@pytest.mark.rule("malleus.char.archetype", "malleus.char.sheet", "malleus.data.creation")
def test_building_a_red_mage_with_dice():
    picks = {"archetype": "Red Mage", "Red Mage: Spells": 1}
    with scripted(calm(), 8, 8, 6, 7, 3, 3, 7, 7, 2, 2, 4, 1, 3, 6, 1) as play:
        picks |= GAME.plan(picks).stages[2].roll(play)
    plan = GAME.plan(picks)
    mage, figures = plan.character, shown(plan.character)
    assert [mage.rank(name) for name in ("Strength", "Endurance", "Agility", "Speed", "Perception")] == [
        2,
        1,
        -1,
        -1,
        3,
    ]
    assert (mage.stamina, mage.health, mage.move, mage.silver, mage.level) == (3 + 4 + 1, 4 + 1 + 2, 5, 23, 1)
    assert ([each.difficulty for each in mage.aspects], plan.problems) == ([15, 10], [])
    assert [mage.rank(name) for name in ("Aegis", "Incendo", "Ignis", "True Sight")] == [1, 1, None, 1]
    assert [figures[name] for name in ("Armour", "Dodge", "Parry", "Magic")] == [
        "-3",
        "+2",
        "+2",
        "5 / 5, refresh 3",
    ]


def test_a_background_goes_on_the_sheet():
    do(calm(mage := stock("Mophissius", "A")), Describe("A", "Expelled twice."))
    assert "Expelled twice." in [getattr(each, "text", "") for each in GAME.sheet(mage)[0].blocks]


@pytest.mark.rule("malleus.char.pools", "malleus.char.archetype")
@pytest.mark.parametrize(
    ("archetype", "pools", "weapon", "armour"),
    [
        ("Fyrdzwerg", [(4, 2), (2, 1), (2, 1)], "Battle axe", "+1"),
        ("Halfling Rover", [(2, 1), (2, 1), (4, 1)], "Broad sword", "-3"),
        ("Outrider", [(2, 1), (2, 1), (3, 1)], "Long sword", "-2"),
        ("Red Mage", [(2, 1), (5, 3), (2, 1)], "Staff", "-3"),
    ],
)
def test_each_archetype_starts_with_full_pools_and_its_kit(archetype, pools, weapon, armour):
    made = GAME.plan({"archetype": archetype}).character
    assert [(each.dice, each.refresh) for each in made.pools()] == pools
    assert (made.wielded.name, made.weapons[-1].name) == (weapon, "Dagger")
    defences = GAME.sheet(made)[2].blocks[0].figures
    assert (defences[0].name, defences[0].value) == ("Armour", armour)


def test_a_sheet_names_what_it_gets_wrong():
    with pytest.raises(Problems, match=r"Did you mean 'Sword Strike'(.|\n)*as 'Prone'"):
        pc("A", can={"Sword Strik": 1}, tags=["prone"])


@pytest.mark.rule("malleus.rest.short")
def test_a_short_rest_restores_stamina_and_one_pool_twice_a_day():
    world = calm(hero := stock("Mophissius", "A", stamina=0, health=3, mettle=0, magic=0))
    do(world, ShortRest(("A",)), refresh="magic")
    assert (hero.stamina, hero.health, hero.mettle, hero.magic) == (6, 3, 0, 3)
    do(world, ShortRest(("A",)), refresh="magic")
    assert (hero.magic, "every short rest" in ShortRest(("A",)).barred(world)) == (5, True)
    assert ShortRest(("A",)).barred(calm(pc("A", short_rests=2), short_rests="unlimited")) is None


@pytest.mark.rule("malleus.rest.long")
def test_a_long_rest():
    do(calm(hero := stock("Dourli", "A", stamina=0, health=3, mettle=0)), LongRest(("A",)), 4)
    assert (hero.mettle, hero.health, hero.stamina) == (4, 7, 10)
    for taken, luck in (0, 4), (1, 3), (2, 2):
        do(calm(hero := pc("A", full={"luck": 9}, luck=0, short_rests=taken)), LongRest(("A",)))
        assert (hero.luck, hero.short_rests) == (luck, 0)


@pytest.mark.rule("malleus.char.level", "malleus.char.levelup")
def test_the_gm_grants_a_level():
    world = calm(dwarf := stock("Dourli", "A"), mage := stock("Mophissius", "C"))
    do(world, LevelUp(("A",)))
    do(world, LevelUp(("C",), 2, 1, ("Magic",), ("Martial <= 3",)))
    assert (dwarf.level, dwarf.full.stamina, dwarf.health, dwarf.luck, LevelUp.for_gm) == (2, 11, 10, 3, True)
    do(world, Gain("C", "Magic", "Stone Skin"))
    do(world, Promote("C", "Martial <= 3", "Archery"))
    assert (mage.stamina, mage.rank("Stone Skin"), mage.rank("Archery"), mage.gains + mage.promotions) == (
        8,
        1,
        1,
        (),
    )


@pytest.mark.rule("malleus.ability.tags", "malleus.ability.magic")
def test_a_gain_buys_only_what_has_its_tag_and_can_be_learned():
    rover = stock("Roslyn")
    assert dict(gainable(rover, "Axe or Hammer")) == {"Axe Strike": 1, "Hammer Strike": 1}
    assert (list(gainable(rover, "Magic")), len(list(gainable(stock("Mophissius"), "Magic")))) == ([], 5)


@pytest.mark.parametrize(
    ("ability", "needs", "rank"),
    [
        ("Mist", "Elemental Lore", 1),
        ("Heal", "Theurgic Lore", 2),
        ("Incendo", "Ignis", 1),
        ("Stealth", "Wilderness Lore", 2),
        ("Alchemy", "Lesser Alchemy", 2),
    ],
)
def test_an_ability_is_learned_after_its_prerequisite(ability, needs, rank):
    learners = pc("A"), pc("A", can={needs: rank}, successes={needs: 3})
    assert [ability in dict(gainable(who, "Any")) for who in learners] == [False, True]


@pytest.mark.rule("malleus.ability.mastery")
def test_three_successes_master_a_rank():
    world = calm(hero := pc("A", can={"Sword Strike": 1}, promotions=["Sword", "Sword"]))
    for dice in (9, 10), (1, 2), (9, 10), (9, 10):
        assert not dict(promotable(hero, "Sword"))
        do(world, Check("A", "Sword Strike"), *dice)
    assert dict(promotable(hero, "Sword")) == {"Sword Strike": 2, "Sword Parry": 1}
    do(world, Promote("A", "Sword", "Sword Strike"))
    assert (hero.rank("Sword Strike"), dict(promotable(hero, "Sword"))) == (2, {"Sword Parry": 1})


@pytest.mark.rule("malleus.ability.promotion")
def test_a_promotion_has_a_ceiling_and_a_grant_waives_prerequisites():
    ranks = {"Dodge": 3, "Axe Strike": 2, "Sword Strike": 3, "Climb": 1}
    world = calm(hero := pc("A", can=ranks, successes=dict.fromkeys(ranks, 3)))

    def raised(award):
        return {name: rank for name, rank in promotable(hero, award) if name in ranks}

    assert (raised("Martial ≤ 3"), raised("Martial ≤ 6")) == (
        {"Axe Strike": 3},
        {"Dodge": 4, "Axe Strike": 3},
    )
    assert "Staff Parry" not in dict(gainable(hero, "Staff"))
    do(world, Grant(("A",), "Staff Parry", rank=2))
    assert (hero.rank("Staff Parry"), hero.has_mastered("Staff Parry")) == (2, False)


@pytest.mark.rule("malleus.ability.passive")
def test_a_passive_ability_is_always_on_and_never_rolled_or_promoted():
    world = calm(hero := pc("A", can={"Natural Sprinter": 1, "Lucky": 1}, successes={"Lucky": 3}))
    assert (hero.has("Natural Sprinter"), "Lucky" in dict(promotable(hero, "General"))) == (True, False)
    assert invalid(Check("A", "Natural Sprinter"), world)


@pytest.mark.rule("malleus.ability.template")
def test_a_templated_ability_has_a_subject():
    world = calm(hero := pc("A", can={"Book Learning": 2}, gains=["Lore"]))
    do(world, Grant(("A",), "History", "Westreich", 2))
    do(world, Gain("A", "Lore", "History", "Izenholme"))
    assert [
        do(world, Check("A", f"History[{each}]"), 4, 6).rolls[0][0] for each in ("Westreich", "Izenholme")
    ] == [12, 11]
    assert hero.rank("History[Elsewhere]") is None


@pytest.mark.rule("malleus.char.sheet", "malleus.char.pools")
@pytest.mark.parametrize(("field", "most"), [("health", 15), ("stamina", 7), ("mettle", 3), ("luck", 0)])
def test_no_decree_puts_a_gauge_above_its_maximum(tmp_path, field, most):
    words = f"{field.title()} is {most + 1}, above its maximum of {most}"
    with closing(scene_table(GAME, tmp_path, DEMO)) as table, pytest.raises(Refusal, match=words):
        Sitting(table).send(table.host, type="set", character="thug-1", values={field: most + 1})


def test_a_sheet_may_have_no_stamina_at_all():
    assert pc("A", full={"stamina": 0}).stamina == 0


@pytest.mark.rule("malleus.more.archetypes")
def test_a_background_is_rolled_table_by_table():
    picks = {"archetype": "Fyrdzwerg"}
    homeland, story, events, fortune, misfortune, journey, training = 3, 12, 3, 4, 9, 8, 7
    with scripted(calm(), homeland, story, events, fortune, misfortune, journey, training) as play:
        picks |= GAME.plan(picks).stages[2].roll(play)
    dwarf = GAME.plan(picks).character
    ranks = [dwarf.rank(name) for name in ("Miner", "Adversary[Greenskins]", "Rune Lore", "Axe Cleave")]
    assert (ranks, dwarf.magic, dwarf.mettle, dwarf.silver) == ([3, 2, 1, 1], 2 + 1, 4 + 1, 22 + 1000 - 4)
    assert "Straw hat" in dwarf.items


@pytest.mark.rule("malleus.more.archetypes")
def test_two_of_a_list_and_a_rank_that_is_given_twice():
    scion = GAME.plan({"archetype": "Elven Scion", "Elven Scion: Skills, choice 1": 2}).character
    assert ([scion.learned(name) for name in ("Jump", "Listen", "Climb")], scion.gold) == ([None, 2, 2], 45)
    noble = GAME.plan({"archetype": "Second Son", "Second Son: Noble schooling": 4}).character
    assert (noble.rank("Sword Strike"), noble.rank("Horse-Riding")) == (3, 2)


@pytest.mark.parametrize("archetype", GAME.content.archetypes)
def test_every_option_of_an_archetype_makes_a_sound_character(archetype):
    picks = {"archetype": archetype}
    for choice in [choice for stage in GAME.plan(picks).stages[1:-2] for choice in stage.choices]:
        for option in choice.options:
            plan = GAME.plan(picks | {choice.key: option.value})
            assert [*plan.problems, *plan.character.problems()] == []


def test_the_level_form_says_what_the_archetype_adds():
    note = LevelUp(("A", "B")).note(calm(stock("Dourli", "A"), pc("B")))
    assert ("+1 Stamina" in note, "+1 Luck" in note, note.endswith("B: nothing.")) == (True, True, True)


def test_a_long_rests_dice_are_each_on_their_rollers_line(tmp_path):
    at = Sitting(scene_table(GAME, tmp_path, GAME.scenes[0]))
    at.act(at.gm, type="end-fight")
    heroes = [who.id for who in at.table.world.cast if who.pc]
    for id in heroes:
        at.send(at.gm, type="set", character=id, values={"health": 1})
    after = len(at.log(at.gm))
    at.act(at.gm, type="long-rest", who=heroes)
    assert [entry.actor for entry in at.log(at.gm)[after:] if entry.dice] == heroes
    at.table.close()
