"""The character sheet."""

from rulewright.engine import Action, Figure, Figures, Offers, Panel, Row, Rows, Text, derived, total
from rulewright.games.saga.checks import Check
from rulewright.games.saga.defences import DODGE, NAMES, PARRY, SHIELD, unaimed_rating
from rulewright.games.saga.discussion import Grow, PlayOut
from rulewright.games.saga.hands import grip
from rulewright.games.saga.melee import ChooseBases, equip
from rulewright.games.saga.moves import bare_rating
from rulewright.games.saga.person import PARTS, Part, Person, spoken
from rulewright.games.saga.ratings import GROUPS, PAIRS, TITLES, both_names
from rulewright.games.saga.wounds import RollHealing


def _skill(who: Person, skill: str) -> Figure:
    name = (
        f"Survive (+{who.constants.terrain_bonus} in {who.terrain})"
        if skill == "survive" and who.terrain
        else TITLES[skill]
    )
    now = total(who.rating(skill))
    value = now if now == who.skills[skill] else f"{now} of {who.skills[skill]}"
    return Figure(name, value, action=Check(who.id, skill, who.constants.difficulty))


def _effect(who: Person, part: Part) -> str:
    wound = who.wounds[part]
    if not wound.major:
        return "Lowers Hand-to-Hand" if part == "head" and wound else ""
    if who.is_vital(part):
        return "Helpless"
    return (
        "Useless" if part.endswith("arm") else "Prone; short, slow walks only" if part.endswith("leg") else ""
    )


def _wounds(who: Person) -> Panel:
    def row(part: Part) -> Row:
        wound = who.wounds[part]
        healing = f"{wound.successes} of {who.constants.successes_to_heal}" if wound else ""
        return Row((spoken(part).capitalize(), str(wound) if wound else "", _effect(who, part), healing))

    table = Rows(("Part", "Wounds", "Effect", "Healing"), list(map(row, PARTS)))
    return Panel("Wounds", [table, Offers([RollHealing(who.id)])])


def _hand_to_hand(who: Person) -> Panel:
    hands = grip(who)
    defences = [DODGE, *[PARRY] * (hands.weapon.parries != "nothing"), *[SHIELD] * hands.shield]
    arms = [
        f"{hands.weapon.name}: {hands.weapon.summary}.",
        *(["A shield."] if who.shield else []),
        *([f"{who.armour.name}: {who.armour.defence:+} against attacks."] if who.armour else []),
    ]
    figures = [
        derived("Footwork", who.rating(who.base("footwork"))),
        *(derived(name, bare_rating(who, each, hands)) for name, each in who.book.actions.items()),
        *(derived(NAMES[each], unaimed_rating(who, each, hands)) for each in defences),
    ]
    return Panel(
        "Fighting",
        [Text(" ".join(arms)), Figures(figures), Offers([equip(who), ChooseBases(who.id, who.bases)])],
    )


def _drives(who: Person) -> Panel:
    def row(number: int) -> Row:
        drive = who.drives[number]
        actions: list[Action] = [PlayOut(who.id, number), Grow(who.id, number)]
        return Row((drive.name, drive.motivation.title(), drive.rating), actions)

    table = Rows(("Topic", "Motivation", "Talker’s skill"), list(map(row, range(len(who.drives)))))
    return Panel("Driving Motivations", [Text("Each governs conduct on its own topic only."), table])


def _motivations(who: Person) -> Panel:
    pairs = [Row([f"{both_names(each)} {who.motivations[each]}" for each in pair]) for pair in PAIRS]
    hint = Text("When unsure, play the higher side.")
    return Panel("Motivations", [Rows(("One side", "The other"), pairs), hint])


def sheet(who: Person) -> list[Panel]:
    story = {
        "Home": who.home,
        "Station": who.station,
        "Ties": who.ties,
        "Backstory": who.backstory,
        "Goals": who.goals,
    }
    told = [Text(f"{name}: {words}") for name, words in story.items() if words]
    return [
        *([Panel("Story", told)] if told else []),
        *([_drives(who)] if who.drives else []),
        _motivations(who),
        _wounds(who),
        *(
            Panel(group, [Figures([_skill(who, each) for each in skills])])
            for group, skills in GROUPS.items()
        ),
        _hand_to_hand(who),
    ]
