"""Draws distributions as SVG that is safe inside a page, and follows its light or dark theme."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import cycle

from rulewright.dice.bins import Bins, even_bins, round_step, short, summary
from rulewright.dice.distribution import Distribution
from rulewright.dice.errors import DiceError

MOST_SERIES = 12

# One unit is one pixel on a phone 360 wide.
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 360, 44, 352, 26, 186
_FONT, _LINE, _CHARACTER = 12, 18, 7
_DIGIT = 8
_MOST_BINS, _MOST_BARS = 104, 48
# Each stands out at least 3 to 1 on both white and near-black; the dashes tell lines apart without colour.
_COLOURS = ("#2f7fd1", "#d9640d", "#1a9473", "#c45a9d", "#8a72e0", "#9a8418")
_DASHES = ("none", "6 3", "2 3", "9 3 2 3", "4 5")


def svg(named: Mapping[str, Distribution], at_least: bool = False) -> str:
    """A chart of the chance of each total, or with `at_least` of that total or more.

    One distribution is drawn as bars. Several are bars side by side while there is room, and then lines.
    """
    if not 1 <= len(named) <= MOST_SERIES:
        raise DiceError(f"A chart shows from 1 to {MOST_SERIES} rolls, not {len(named)}.")
    binned = even_bins(list(named.values()), _MOST_BINS)
    series = [
        [
            float(chance)
            for chance in (map(each.at_least, binned.starts) if at_least else binned.chances(each))
        ]
        for each in named.values()
    ]
    # The vertical axis is marked in hundredths of a percent.
    peak = max(1, round(10_000 * max(map(max, series)) + 0.499))
    step = round_step(peak, 5)
    ceiling = -(-peak // step) * step
    heights = [[(_BOTTOM - _TOP) * chance * 10_000 / ceiling for chance in chances] for chances in series]
    as_bars = len(series) == 1 or len(series) * len(binned.starts) <= _MOST_BARS
    title = _title(binned, at_least)
    height = _BOTTOM + 26 + _LINE * len(named)
    described = "; ".join(f"{_fitted(name, 80)}: {summary(each)}" for name, each in named.items())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH * 3 // 2}" '
        f'role="img" aria-label="{title}. {described}" font-family="system-ui, sans-serif" '
        f'font-size="{_FONT}" fill="currentColor">',
        _text(4, 13, title),
        *_chance_axis(ceiling, step),
        *(_bars(heights) if as_bars else _lines(heights)),
        *_total_axis(binned),
        *_legend(named, as_bars),
        "</svg>",
    ]
    return "".join(parts)


def _title(binned: Bins, at_least: bool) -> str:
    if at_least:
        return "Chance of at least each total"
    return (
        "Chance of each total" if binned.width == 1 else f"Chance of each run of {short(binned.width)} totals"
    )


def _fitted(name: str, room: int) -> str:
    """A user's text, shortened and escaped, without the characters that XML forbids."""
    name = name if len(name) <= room else name[: room - 1] + "…"
    return escape("".join(character if character.isprintable() else " " for character in name))


def _text(x: float, y: float, markup: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{markup}</text>'


def _chance_axis(ceiling: int, step: int) -> Iterator[str]:
    for mark in range(0, ceiling + 1, step):
        y = _BOTTOM - (_BOTTOM - _TOP) * mark / ceiling
        yield f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="currentColor" stroke-opacity="0.18"/>'
        yield _text(_LEFT - 4, y + 4, f"{mark / 100:g}%", "end")


def _total_axis(binned: Bins) -> Iterator[str]:
    starts, width = binned.starts, binned.width
    span = len(starts) * width
    longest = max(len(_total(starts[0])), len(_total(starts[-1] + width - 1)))
    step = round_step(span, max(2, (_RIGHT - _LEFT) // (_DIGIT * longest + 8)))
    yield f'<path d="M{_LEFT} {_BOTTOM}H{_RIGHT}" stroke="currentColor"/>'
    taken = 0.0
    for total in range(starts[0] + -starts[0] % step, starts[0] + span, step):
        x = _LEFT + (_RIGHT - _LEFT) * (total - starts[0] + 0.5) / span
        label = _total(total)
        half = _DIGIT * len(label) / 2
        middle = min(max(x, half), _WIDTH - half)
        if middle - half >= taken:
            taken = middle + half + 2
            yield f'<path d="M{x:.1f} {_BOTTOM}v4" stroke="currentColor"/>'
            yield _text(middle, _BOTTOM + 16, label, "middle")


def _total(total: int) -> str:
    return str(total) if abs(total) < 10**13 else f"{total:.4g}"


def _bars(heights: Sequence[Sequence[float]]) -> Iterator[str]:
    slot = (_RIGHT - _LEFT) / len(heights[0])
    width = min(0.84 * slot / len(heights), 48)
    for index, (bars, colour) in enumerate(zip(heights, cycle(_COLOURS))):
        left = _LEFT + (slot - width * len(heights)) / 2 + width * index
        path = "".join(
            f"M{left + slot * spot:.1f} {_BOTTOM}v-{height:.1f}h{width:.1f}V{_BOTTOM}z"
            for spot, height in enumerate(bars)
            if height
        )
        yield f'<path d="{path}" fill="{colour}"/>'


def _lines(heights: Sequence[Sequence[float]]) -> Iterator[str]:
    slot = (_RIGHT - _LEFT) / len(heights[0])
    for index, line in enumerate(heights):
        points = " ".join(
            f"{_LEFT + slot * (spot + 0.5):.1f},{_BOTTOM - y:.1f}" for spot, y in enumerate(line)
        )
        yield f'<polyline points="{points}" {_stroke(index)}/>'


def _stroke(index: int) -> str:
    colour, dashes = _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]
    return (
        f'fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round" stroke-dasharray="{dashes}"'
    )


def _legend(named: Mapping[str, Distribution], as_bars: bool) -> Iterator[str]:
    for index, (name, distribution) in enumerate(named.items()):
        y, figures = _BOTTOM + 38 + _LINE * index, summary(distribution)
        if as_bars:
            yield f'<path d="M4 {y - 9}h20v10h-20z" fill="{_COLOURS[index % len(_COLOURS)]}"/>'
        else:
            yield f'<path d="M4 {y - 4}h20" {_stroke(index)}/>'
        yield _text(30, y, _fitted(name, max(8, (_RIGHT - 30) // _CHARACTER - len(figures))))
        yield _text(_RIGHT, y, figures, "end")
