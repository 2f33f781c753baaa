"""Polynomials packed into one integer, so that Python multiplies them in C.

The coefficient of x^k sits in the k-th slot of `width` bytes. No coefficient of a result may overflow
its slot; the sum of them all is a safe bound.
"""

from collections.abc import Iterable
from math import gcd
from struct import unpack

from rulewright.dice.exact.weights import Ways

_WORD = 8


def slot_width(most: int) -> int:
    """Bytes enough for any weight up to `most`."""
    return max(_WORD, (most.bit_length() + 7) // 8)


def spacing(values: Iterable[int], lowest: int) -> int:
    """The longest step from `lowest` that lands on every value."""
    return gcd(*[value - lowest for value in values]) or 1


def coefficients(ways: Ways, lowest: int, step: int) -> list[int]:
    """The weights of `lowest`, `lowest + step` and so on, with 0 for a gap."""
    return [ways.get(value, 0) for value in range(lowest, max(ways) + 1, step)]


def ways_of(weights: Iterable[int], lowest: int, step: int = 1) -> Ways:
    """The reverse of `coefficients`."""
    return {lowest + step * index: weight for index, weight in enumerate(weights) if weight}


def pack(weights: Iterable[int], width: int) -> int:
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in weights]), "little")


def unpacked(packed: int, width: int) -> Iterable[int]:
    slots = -(-packed.bit_length() // (8 * width))
    data = packed.to_bytes(slots * width, "little")
    if width == _WORD:
        return unpack(f"<{slots}Q", data)
    read = int.from_bytes
    return [read(data[start : start + width], "little") for start in range(0, len(data), width)]
