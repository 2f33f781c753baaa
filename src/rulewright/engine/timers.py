"""Effects that wear off. They count down, so that equal positions look equal to the odds."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine.entities import Value


class Timed(Value, kw_only=True):
    rounds: Annotated[int, Meta(title="Rounds left", description="0 until it is removed.", ge=0, le=9999)] = 0


T = TypeVar("T", bound=Timed)


def ticked(effects: Iterable[T]) -> tuple[T, ...]:
    """Those that are left a round later."""
    return tuple(
        [
            replace(each, rounds=each.rounds - 1) if each.rounds else each
            for each in effects
            if each.rounds != 1
        ]
    )
