"""The error that refuses an expression, and shows where."""

import unicodedata

from rulewright.errors import RulewrightError

Place = tuple[str, int, int]
"""An expression as typed, and the start and end of a stretch of it."""

_CONTEXT = 30


class DiceError(RulewrightError):
    """An expression, or the dice given for it, cannot be used.

    `message` names the cause and the cure. `text[start:end]` is the part at fault; `text` is empty
    when no one part is. `str(error)` adds the expression, underlined, for a fixed-width font.
    """

    def __init__(self, message: str, place: Place = ("", 0, 0)) -> None:
        super().__init__(message, place)
        self.message = message
        self.text, self.start, self.end = place

    def __str__(self) -> str:
        if not self.text:
            return self.message
        first, end = max(0, self.start - _CONTEXT), min(self.end, self.start + _CONTEXT)
        before = ("..." if first else "") + self.text[first : self.start]
        fault = self.text[self.start : end]
        after = self.text[end : end + _CONTEXT] + ("..." if len(self.text) > end + _CONTEXT else "")
        underline = " " * _columns(before) + "^" * max(1, _columns(fault))
        return f"{self.message}\n  {before}{fault}{after}\n  {underline}"


def written(place: Place) -> str:
    """The text at a place, shortened to fit in a message."""
    text, start, end = place
    return text[start:end] if end - start <= 2 * _CONTEXT else text[start : start + _CONTEXT] + "..."


def _columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
