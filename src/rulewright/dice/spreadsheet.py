"""Odds as CSV."""

import csv
import io
from collections.abc import Mapping

from rulewright.dice.distribution import Distribution


def as_csv(named: Mapping[str, Distribution]) -> str:
    """A row for each total of each roll. The exact chance is two columns, since `1/6` would become a date."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["expression", "total", "chance", "at_least", "numerator", "denominator"])
    for name, distribution in named.items():
        # A spreadsheet would run a cell that begins with one of these as a formula.
        cell = "'" + name if name.lstrip()[:1] in "=+-@＝＋－＠" else name
        weights = distribution._weights
        remaining = weights.mass
        for total, chance in distribution.outcomes.items():
            at_least, remaining = remaining / weights.whole, remaining - weights.ways[total]
            writer.writerow([cell, total, float(chance), at_least, chance.numerator, chance.denominator])
    return text.getvalue()
