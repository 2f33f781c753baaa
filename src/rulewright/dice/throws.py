"""Where faces come from: a random generator, or a list of dice already thrown."""

import random
from collections.abc import Callable, Iterable, Sequence
from math import floor

from rulewright.dice.errors import DiceError
from rulewright.dice.tree import Faces

Throw = Callable[[int, Faces], Sequence[int]]
"""Given a number of dice and their faces, gives the face that each shows."""

Choose = Callable[[Sequence[int], Faces], Sequence[bool]]
"""Given what each die that may be rerolled shows, and their faces, gives whether each is."""

# Scaling one random float is quick, and fair to 1 part in 2^33 up to this many sides.
_MOST_SIDES_BY_FLOAT = 2**20


def at_random(generator: random.Random | None = None) -> Throw:
    """Throws from a generator; by default, from that of the `random` module."""
    fraction = generator.random if generator else random.random
    choice = generator.choice if generator else random.choice

    def throw(count: int, faces: Faces) -> Sequence[int]:
        sides = len(faces)
        if sides > _MOST_SIDES_BY_FLOAT:
            return [choice(faces) for _ in range(count)]
        if count == 1:
            return [faces[floor(fraction() * sides)]]
        return [faces[floor(fraction() * sides)] for _ in range(count)]

    return throw


def checked(throw: Throw) -> Throw:
    """The same throws, refused unless they are the dice asked for."""

    def check(count: int, faces: Faces) -> Sequence[int]:
        thrown = tuple(throw(count, faces))
        if len(thrown) != count:
            raise DiceError(f"Give one face for each die: {count} here, not {len(thrown)}.")
        for face in thrown:
            if not isinstance(face, int) or face not in faces:
                raise DiceError(f"{face!r} is not a face of this die. Give {_described(faces)}.")
        return thrown

    return check


def _described(faces: Faces) -> str:
    if isinstance(faces, range):
        return f"a number from {faces[0]} to {faces[-1]}"
    return "one of " + ", ".join(map(str, dict.fromkeys(faces)))


class GivenDice:
    """Throws that read faces off a list. Call `finish` afterwards, to refuse any left over."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = list(faces)
        self._used = 0

    def __call__(self, count: int, faces: Faces) -> Sequence[int]:
        start, self._used = self._used, self._used + count
        if self._used > len(self._faces):
            raise DiceError(
                f"Too few dice: {len(self._faces)} given, but the roll needs at least {self._used}. "
                f"Next, give {_described(faces)}."
            )
        return self._faces[start : self._used]

    def finish(self) -> None:
        if self._used < len(self._faces):
            raise DiceError(
                f"Too many dice: {len(self._faces)} given, but the roll uses {self._used}. "
                f"Leave out the last {len(self._faces) - self._used}."
            )
