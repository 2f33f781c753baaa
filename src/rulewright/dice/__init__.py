"""The dice language: notation, rolling and exact odds."""

from rulewright.dice.errors import DiceError
from rulewright.dice.expression import Expression, parse, roll
from rulewright.dice.result import Roll

__all__ = ["DiceError", "Expression", "Roll", "parse", "roll"]
