"""The character sheet, in the few blocks that the page knows how to draw."""

from rulewright.engine import Figure, Figures, Offers, Panel, Row, Rows, Text
from rulewright.games.shimmer.character import MODES, Creature
from rulewright.games.shimmer.checks import Check
from rulewright.games.shimmer.content import ABILITIES, MARKS, Ability, Weapon
from rulewright.games.shimmer.gear import Arm, Discard, Learn, Wear
from rulewright.games.shimmer.movement import speed
from rulewright.games.shimmer.storyteller import Cure


def sheet(who: Creature) -> list[Panel]:
    figures = [
        Figure("Hit points", f"{who.hp} / {who.max_hp}"),
        Figure(
            "Stamina",
            who.max_stamina,
            (("Base", who.book.constants.stamina), ("Vitality", who.scores.vitality)),
        ),
        *(Figure(mode.capitalize(), f"{speed(who, mode)} ft") for mode in MODES if who.speeds[mode]),
        *([Figure("Size", f"{who.size:+}")] if who.size else []),
        *([Figure("Mana", who.mana)] if who.mana else []),
    ]
    statuses = [
        Row((each.name.capitalize(), each.rounds or "until ended"), [Cure((who.id,), each.name)])
        for each in who.statuses
    ]
    weapons = Rows(
        ("Weapon", "Damage", "Stamina", "Feet", "Where"), [_weapon(who, each) for each in who.weapons]
    )
    listed = *who.book.skills, *(each.name for each in who.weapons)
    others = [Figure(name, MARKS[level]) for name, level in who.aptitudes if name not in listed]
    others += [Figure(name, MARKS["aptitude"]) for name in who.languages]
    legend = Text(
        ", ".join(f"{mark} {level}" for level, mark in MARKS.items()) + ". * marks a reactive skill."
    )
    return [
        Panel("Figures", [Figures(figures)]),
        *([Panel("Statuses", [Rows(("Status", "Rounds left"), statuses)])] if statuses else []),
        Panel("Gear", [weapons, Text(f"{who.armor}."), Offers([Arm(who.id), Wear(who.id, who.armor)])]),
        *(_ability(who, ability) for ability in ABILITIES),
        Panel("Aptitudes", [legend, Figures(others), Offers([Learn(who.id)])]),
    ]


def _weapon(who: Creature, weapon: Weapon) -> Row:
    name, aptitude = weapon.name, who.aptitude(weapon.name)
    cells = (
        f"{name} {MARKS[aptitude]}",
        weapon.damage,
        weapon.stamina,
        weapon.range or weapon.reach,
        weapon.place,
    )
    return Row(cells, [Arm(who.id, weapon, aptitude), Discard(who.id, name)])


def _ability(who: Creature, ability: Ability) -> Panel:
    """A tap on a skill begins a roll of it."""
    skills = [
        Figure(name + "*" * skill.reactive, MARKS[who.aptitude(name)], action=Check(who.id, name))
        for name, skill in who.book.skills.items()
        if skill.ability == ability
    ]
    return Panel(f"{ability.capitalize()} {who.scores[ability]:+}", [Figures(skills)])
