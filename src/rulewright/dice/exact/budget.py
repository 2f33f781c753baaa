"""Bounds the work of one calculation.

Each step says what it will cost before it runs, in nanoseconds on an ordinary machine. The estimates
also choose between methods. They make a refusal the same everywhere; the clock is only a backstop.
"""

from contextvars import ContextVar
from time import monotonic

from rulewright.dice.errors import DiceError

_NANOSECONDS = 2e9
_MOST_SECONDS = 3.2
_BITS_PER_DIGIT = 30
_KARATSUBA_DIGITS = 70


class Budget:
    """The allowance for all that is done inside a `with` block."""

    __slots__ = ("deadline", "left", "token")

    def __enter__(self) -> None:
        self.left = _NANOSECONDS
        self.deadline = monotonic() + _MOST_SECONDS
        self.token = _current.set(self)

    def __exit__(self, *_: object) -> None:
        _current.reset(self.token)


_current: ContextVar[Budget] = ContextVar("budget")


def spend(nanoseconds: float) -> None:
    """Take a step's cost from the budget, or refuse the whole calculation."""
    budget = _current.get()
    if nanoseconds > budget.left or monotonic() + nanoseconds * 1.5e-9 > budget.deadline:
        raise DiceError(
            "The exact odds of this are too large to work out. Use fewer or smaller dice, or fewer modifiers."
        )
    budget.left -= nanoseconds


def adding(bits: int) -> int:
    """The cost of adding, shifting or storing one integer of this size, in a Python loop."""
    return 90 + bits // 12


def multiplying(bits: int, other_bits: int) -> int:
    """The cost of multiplying two integers of these sizes, in a Python loop."""
    if bits > other_bits:
        bits, other_bits = other_bits, bits
    short, long = bits // _BITS_PER_DIGIT + 1, other_bits // _BITS_PER_DIGIT + 1
    if short <= _KARATSUBA_DIGITS:
        return 50 + short * long * 3 // 2
    return long * int(10 * min(short, 10**12) ** 0.585)
