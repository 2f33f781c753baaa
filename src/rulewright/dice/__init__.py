"""The dice language: notation, rolling and exact odds."""

from rulewright.dice.distribution import Distribution
from rulewright.dice.errors import DiceError
from rulewright.dice.expression import Expression, odds, parse, roll
from rulewright.dice.result import Roll

__all__ = ["DiceError", "Distribution", "Expression", "Roll", "odds", "parse", "roll"]
