"""What conditions, weapons and the GM's favours add to a check, and how they stack."""

from collections.abc import Iterable

from rulewright.engine import Modifiers
from rulewright.games.malleus.charts import Condition, Weapon
from rulewright.games.malleus.creature import Creature

Kinds = frozenset[str]
"""All that a check counts as: its ability, that ability's tags, its pool, and its purpose."""


def kinds_of(who: Creature, ability: str, *purposes: str) -> Kinds:
    return who.book.kinds(ability).union(purposes, ("All", ability))


def modifiers_for(
    who: Creature,
    kinds: Kinds,
    against: Creature | None = None,
    *,
    weapon: Weapon | None = None,
    cover: Iterable[Condition] = (),
) -> Modifiers:
    """Different sources add, but only the worst of a group counts."""
    sources = [(each, each.modifiers, subject) for each, subject in who.in_force()]
    if against:
        sources += [(each, each.against, subject) for each, subject in against.in_force()]
        sources += [(each, each.against, "") for each in cover]
    worst: dict[str, tuple[str, int]] = {}
    for condition, shifts, subject in sources:
        if applying := [shift.by for shift in shifts if not kinds.isdisjoint(shift.checks)]:
            by = sum(applying) + (int(subject) if condition.ranked and subject.isdecimal() else 0)
            group = condition.group or condition.name
            if group not in worst or by < worst[group][1]:
                worst[group] = condition.name, by
    found = list(worst.values())
    for tag in weapon.tags if weapon else ():
        if quality := who.book.qualities.get(tag):
            name = f"{tag.capitalize()} weapon"
            found += [(name, shift.by) for shift in quality.modifiers if not kinds.isdisjoint(shift.checks)]
    return (*found, *[(each.name, each.by) for each in who.favours if each.check in kinds])


def spend_favours(who: Creature, kinds: Kinds) -> None:
    if who.favours:
        who.favours = tuple(each for each in who.favours if each.check not in kinds)
