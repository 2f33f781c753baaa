"""Operators and functions on independent values."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from operator import neg

from rulewright.dice.arithmetic import (
    COMPARISONS,
    FUNCTIONS_OF_MANY,
    FUNCTIONS_OF_ONE,
    OPERATORS,
    bounded,
    refusal,
)
from rulewright.dice.errors import Place
from rulewright.dice.exact.budget import multiplying, spend
from rulewright.dice.exact.ranks import extreme
from rulewright.dice.exact.sums import add, pairwise
from rulewright.dice.exact.weights import FRACTION_COST, Weights


def operate(a: Weights, sign: str, b: Weights, place: Place) -> Weights:
    """Refused if any pair of values would be."""
    if sign in COMPARISONS:
        return _compare(a, sign, b)
    if sign in ("+", "-"):
        return within_limits(add(a, b if sign == "+" else b.map(neg)), place)
    try:
        return within_limits(
            pairwise(a, b, OPERATORS[sign], FRACTION_COST if sign in ("/", "^") else 0), place
        )
    except ArithmeticError as error:
        raise refusal(error, place) from None


def within_limits(weights: Weights, place: Place) -> Weights:
    if weights.ways:
        for value in (min(weights.ways), max(weights.ways)) if weights.is_integral else weights.ways:
            bounded(value, place)
    return weights


def call(function: str, arguments: list[Weights]) -> Weights:
    if function in FUNCTIONS_OF_MANY:
        return extreme([(argument, 1) for argument in arguments], highest=function == "max")
    return arguments[0].map(FUNCTIONS_OF_ONE[function])


def _compare(a: Weights, sign: str, b: Weights) -> Weights:
    each = 400 if a.is_integral and b.is_integral else 5 * FRACTION_COST
    spend((len(a.ways) + len(b.ways)) * (each + 2 * multiplying(a.bits, b.bits)))
    if len(a.ways) > len(b.ways):
        greater, equal, less = _orderings(b, a)
    else:
        less, equal, greater = _orderings(a, b)
    holds = COMPARISONS[sign]
    true = less * holds(0, 1) + equal * holds(0, 0) + greater * holds(1, 0)
    ways = {0: less + equal + greater - true, 1: true}
    return Weights({value: int(weight) for value, weight in ways.items() if weight}, a.whole * b.whole)


def _orderings(a: Weights, b: Weights) -> tuple[int, int, int]:
    """The ways that `a` is less than, equal to and greater than `b`."""
    values = sorted(b.ways)
    under = [0, *accumulate(map(b.ways.__getitem__, values))]
    greater = sum([weight * under[bisect_left(values, value)] for value, weight in a.ways.items()])
    not_less = sum([weight * under[bisect_right(values, value)] for value, weight in a.ways.items()])
    return a.mass * under[-1] - not_less, not_less - greater, greater
