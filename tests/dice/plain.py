"""The slow, obvious odds: roll once for every possible throw."""

from collections import Counter
from fractions import Fraction
from itertools import product

from rulewright.dice import parse


class TooManyThrows(Exception):
    pass


class _NeedsDice(Exception):
    pass


def enumerated(text, dialect=None, rarest=Fraction(0), most=4000):
    """The chance of each total, and that of the throws given up on for being rarer than `rarest`."""
    expression, outcomes, unfinished = parse(text, dialect), Counter(), Fraction(0)
    waiting, tried = [((), 1)], 0
    while waiting:
        batches, one_in = waiting.pop()
        tape = iter(batches)

        def throw(count, faces, tape=tape):
            for batch in tape:
                return batch
            raise _NeedsDice(count, faces)

        try:
            total = expression.roll(throw).total
        except _NeedsDice as needed:
            count, faces = needed.args
            ways = len(faces) ** count
            if Fraction(1, one_in * ways) < rarest:
                unfinished += Fraction(1, one_in)
                continue
            if (tried := tried + ways) > most:
                raise TooManyThrows from None
            waiting += [((*batches, batch), one_in * ways) for batch in product(faces, repeat=count)]
        else:
            outcomes[total] += Fraction(1, one_in)
    return dict(outcomes), unfinished


def chances(die):
    """An icepool die as a plain dict."""
    return {int(total): Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


def distance(a, b):
    """The sum of the differences between two sets of chances."""
    return sum(abs(a.get(total, 0) - b.get(total, 0)) for total in {*a, *b})
