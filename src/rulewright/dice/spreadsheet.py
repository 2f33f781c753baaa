"""Odds as CSV."""

import csv
import io
import re
from collections.abc import Mapping

from rulewright.dice.distribution import Distribution

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def guarded(text: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_csv(named: Mapping[str, Distribution]) -> str:
    """A row for each total of each roll. The exact chance is two columns, since `1/6` would become a date."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["expression", "total", "chance", "at_least", "numerator", "denominator"])
    for name, distribution in named.items():
        cell, weights = guarded(name), distribution._weights
        remaining = weights.mass
        for total, chance in distribution.outcomes.items():
            at_least, remaining = remaining / weights.whole, remaining - weights.ways[total]
            writer.writerow([cell, total, float(chance), at_least, chance.numerator, chance.denominator])
    return text.getvalue()
