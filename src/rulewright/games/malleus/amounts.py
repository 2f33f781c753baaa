"""Amounts as the charts write them: "4", "d6", "2d4" or "d4+4"."""

import re
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from rulewright.engine import Character, Play

_DICE = r"([1-9]\d?)?d([1-9]\d?)(?:\+(\d{1,3}))?"

Amount = Annotated[str, Meta(pattern=rf"^(?:|\d{{1,3}}|{_DICE})$", description="Such as 4, d6 or 2d4+1.")]


@lru_cache(maxsize=512)
def terms(amount: str) -> tuple[int, int, int]:
    """How many dice, of how many sides, plus what."""
    if dice := re.fullmatch(_DICE, amount.strip()):
        return int(dice[1] or 1), int(dice[2]), int(dice[3] or 0)
    return 0, 1, int(amount.strip() or 0)


def span(amount: str) -> range:
    count, sides, plus = terms(amount)
    return range(count + plus, count * sides + plus + 1)


def rolled(
    play: Play,
    who: Character | None,
    amount: str,
    why: str,
    against: Character | None = None,
    repeat: int = 0,
) -> int:
    count, sides, plus = terms(amount)
    return plus + (play.roll(who, count, sides, why=why, against=against, repeat=repeat) if count else 0)
