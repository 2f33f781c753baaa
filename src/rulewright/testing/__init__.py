"""The kit that every game passes, and `scripted` for a game's own tests."""

from rulewright.testing.scripts import scripted

__all__ = ["scripted"]
