"""Training tokens, each of which can be exchanged for two of the tier below, and never back."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from msgspec import Meta
from msgspec.structs import astuple, replace

from rulewright.engine import Value

Tier = Literal["primary", "secondary", "hard", "normal", "easy"]
TIERS: tuple[Tier, ...] = get_args(Tier)
RATE = 2

Heap = Annotated[int, Meta(ge=-99_999, le=99_999)]


class Tokens(Value):
    primary: Heap = 0
    secondary: Heap = 0
    hard: Heap = 0
    normal: Heap = 0
    easy: Heap = 0

    def after(self, costs: Mapping[Tier, int]) -> "Tokens":
        """What is left, having exchanged no more than was needed. A negative cost is a payout.

        A shortfall shows as a debt of Primary tokens.
        """
        left = [have - costs.get(tier, 0) for tier, have in zip(TIERS, astuple(self), strict=True)]
        for lower in range(len(TIERS) - 1, 0, -1):
            if left[lower] < 0:
                left[lower - 1] += left[lower] // RATE
                left[lower] %= RATE
        return Tokens(*left)

    def afford(self, tier: Tier, cost: int) -> bool:
        return cost <= 0 or self.after({tier: cost}).primary >= 0

    def paying(self, tier: Tier, cost: int) -> "Tokens":
        """What the GM allows beyond the purse is a gift, not a debt."""
        left = self.after({tier: cost})
        return left if left.primary >= 0 else self

    def plus(self, tier: Tier, count: int) -> "Tokens":
        return replace(self, **{tier: min(99_999, getattr(self, tier) + count)})

    def __str__(self) -> str:
        return ", ".join(f"{n} {tier.title()}" for tier in TIERS if (n := getattr(self, tier))) or "none"
