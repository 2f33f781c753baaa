"""A stand-in for a packed polynomial, where values are fractions or too far apart to pack."""

from rulewright.dice.exact.budget import spend
from rulewright.dice.exact.sums import add
from rulewright.dice.exact.weights import Weights, either


class Scattered:
    """Adds and multiplies as a packed polynomial does. A plain integer is that weight of the value 0."""

    __slots__ = ("weights",)

    def __init__(self, weights: Weights) -> None:
        spend(2000)
        self.weights = weights

    def __add__(self, other: "Scattered | int") -> "Scattered":
        weights = other.weights if isinstance(other, Scattered) else Weights({0: other} if other else {}, 1)
        return Scattered(either([self.weights, weights]))

    def __mul__(self, other: "Scattered | int") -> "Scattered":
        if isinstance(other, Scattered):
            return Scattered(add(self.weights, other.weights))
        return Scattered(self.weights.times(other, 1))

    __radd__, __rmul__ = __add__, __mul__

    def bit_length(self) -> int:
        """Nothing for a caller to budget for: each operation here pays its own way."""
        return 0
