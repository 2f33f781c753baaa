"""Modifiers keep their names, so that any total can be explained."""

from rulewright.engine.entities import Ref, Value
from rulewright.engine.world import Rating, Words

Modifiers = tuple[tuple[str, int], ...]
"""Named parts of a sum, written as one literal: `(("Agility", hero.agility), ("Wounded", -1))`."""


def total(modifiers: Modifiers) -> int:
    found = 0
    for _, value in modifiers:  # Twice as quick as `sum`, and rules call nothing more often.
        found += value
    return found


def negated(modifiers: Modifiers) -> Modifiers:
    return tuple((name, -value) for name, value in modifiers)


class Extra(Value):
    """A free-form modifier that the table adds to one character's roll in one action."""

    who: Ref
    value: Rating
    name: Words = ""
