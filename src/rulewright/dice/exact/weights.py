"""Chances as whole numbers over one denominator."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from rulewright.dice.exact.budget import adding, multiplying, spend
from rulewright.dice.tree import Faces, Passes, Value

Ways = dict[Any, int]
"""From a value (an int or a Fraction) to its weight, which is never 0."""

FRACTION_COST = 3000
"""Of arithmetic on one value that is a Fraction, with hashing."""


class Weights:
    """Each value has the chance `ways[value] / whole`. Never changed once made.

    The chances need not sum to 1: this may be one case of several, or an explosion that was cut off.
    """

    __slots__ = ("ways", "whole")

    def __init__(self, ways: Ways, whole: int) -> None:
        self.ways = ways
        self.whole = whole

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and self.whole == other.whole and self.ways == other.ways

    def __hash__(self) -> int:
        return hash((self.whole, sum(self.ways)))

    def __reduce__(self) -> tuple[type["Weights"], tuple[Ways, int]]:
        return Weights, (self.ways, self.whole)

    @property
    def bits(self) -> int:
        return self.whole.bit_length()

    @property
    def mass(self) -> int:
        return sum(self.ways.values())

    @property
    def chance(self) -> Fraction:
        """Of any of its values."""
        return Fraction(self.mass, self.whole)

    @property
    def is_integral(self) -> bool:
        return Fraction not in set(map(type, self.ways))

    @property
    def is_even(self) -> bool:
        """Whether all its values are equally likely."""
        return len(set(self.ways.values())) == 1

    def map(self, function: Callable[[Any], Value]) -> "Weights":
        spend(len(self.ways) * (adding(self.bits) + (150 if self.is_integral else FRACTION_COST)))
        ways: Ways = {}
        for value, weight in zip(map(function, self.ways), self.ways.values(), strict=True):
            ways[value] = ways.get(value, 0) + weight
        return Weights(ways, self.whole)

    def split(self, passes: Passes) -> tuple["Weights", "Weights"]:
        """The cases that pass a test, and those that fail it."""
        spend(1000 + len(self.ways) * 200)
        passing: Ways = {}
        failing: Ways = {}
        for value, weight in self.ways.items():
            (passing if passes(value) else failing)[value] = weight
        return Weights(passing, self.whole), Weights(failing, self.whole)

    def times(self, numerator: int, denominator: int) -> "Weights":
        """The same values, each less likely by a fraction."""
        if numerator == 1:
            return Weights(self.ways, self.whole * denominator)
        spend(len(self.ways) * multiplying(self.bits, numerator.bit_length()))
        ways = {value: weight * numerator for value, weight in self.ways.items()} if numerator else {}
        return Weights(ways, self.whole * denominator)

    def given(self) -> "Weights":
        """The chances once one of these values is known to have come up."""
        return Weights(self.ways, self.mass or 1).reduced()

    def reduced(self) -> "Weights":
        spend(1000 + len(self.ways) * multiplying(self.bits, self.bits))
        common = gcd(self.whole, *self.ways.values())
        if common == 1:
            return self
        return Weights({value: weight // common for value, weight in self.ways.items()}, self.whole // common)


def certain(value: Value) -> Weights:
    return Weights({value: 1}, 1)


def fair(faces: Faces) -> Weights:
    """One throw of a die."""
    # Charged as much for the memory as for the time.
    spend(len(faces) * 1000)
    if isinstance(faces, range):
        return Weights(dict.fromkeys(faces, 1), len(faces))
    return Weights({face: faces.count(face) for face in dict.fromkeys(faces)}, len(faces))


def either(cases: Iterable[Weights]) -> Weights:
    """Cases that exclude each other, taken together."""
    cases = [case for case in cases if case.ways]
    if len(cases) == 1:
        return cases[0]
    whole = 1
    for case in cases:
        spend(500 + 3 * multiplying(whole.bit_length(), case.bits))
        whole = lcm(whole, case.whole)
    ways: Ways = {}
    for case in cases:
        factor = whole // case.whole
        each = adding(whole.bit_length()) + multiplying(case.bits, factor.bit_length())
        spend(len(case.ways) * (each if case.is_integral else FRACTION_COST + each))
        for value, weight in case.ways.items():
            ways[value] = ways.get(value, 0) + weight * factor
    return Weights(ways, whole)
