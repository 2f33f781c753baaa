"""The kit that every game passes, and helpers for a game's own tests."""

from rulewright.testing.kit import check_game
from rulewright.testing.scripts import scripted

__all__ = ["check_game", "scripted"]
