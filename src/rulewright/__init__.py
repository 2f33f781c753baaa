"""Rulewright: tabletop role-playing games, played by the book with the odds in view."""

from rulewright.dice import DiceError, Distribution, Roll, odds, roll
from rulewright.errors import RulewrightError

__all__ = ["DiceError", "Distribution", "Roll", "RulewrightError", "odds", "roll"]
