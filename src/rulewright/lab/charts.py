"""The lab's charts: bars with their intervals, lines, and a heat map."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.dice.drawing import CHARACTER, COLOURS, LINE, WIDTH, fitted, picture, stroke, text
from rulewright.lab.statistics import Interval
from rulewright.lab.sweeping import Sweep

MOST_LINES = 4
RIGHT = WIDTH - 8


class Bar(NamedTuple):
    name: str
    share: float
    interval: Interval | None = None
    colour: int = 0


def bars(title: str, shown: Sequence[Bar]) -> str:
    left = 16 + CHARACTER * min(18, max(len(each.name) for each in shown))
    span = RIGHT - 52 - left

    def parts() -> Iterator[str]:
        yield text(4, 13, fitted(title, 54))
        for index, bar in enumerate(shown):
            y, colour = 24 + 22 * index, COLOURS[bar.colour % len(COLOURS)]
            yield text(left - 6, y + 12, fitted(bar.name, 18), "end")
            yield f'<path d="M{left} {y}h{span}v16h-{span}z" fill-opacity="0.08"/>'
            yield f'<path d="M{left} {y}h{span * bar.share:.1f}v16H{left}z" fill="{colour}"/>'
            if bar.interval:
                low, high = (left + span * each for each in bar.interval)
                whisker = f"M{low:.1f} {y + 4}v8m0 -4H{high:.1f}m0 -4v8"
                yield f'<path d="{whisker}" fill="none" stroke="currentColor"/>'
            yield text(RIGHT, y + 12, f"{bar.share:.1%}", "end")

    described = "; ".join(f"{fitted(each.name, 60)} {each.share:.0%}" for each in shown)
    return picture(26 + 22 * len(shown), f"{fitted(title, 120)}. {described}", parts())


def differences(title: str, shown: Sequence[Bar]) -> str:
    """Either side of 0, in points."""
    left = 16 + CHARACTER * min(18, max((len(bar.name) for bar in shown), default=0))
    ends = [0, 0.01, *(end for bar in shown for end in (bar.share, *(bar.interval or ())))]

    def x(share: float) -> float:
        return left + (RIGHT - 44 - left) * (share - min(ends)) / (max(ends) - min(ends))

    def parts() -> Iterator[str]:
        yield text(4, 13, fitted(title, 54))
        yield f'<path d="M{x(0):.1f} 21v{22 * len(shown)}" stroke="currentColor" stroke-opacity="0.4"/>'
        for index, bar in enumerate(shown):
            y, (low, high) = 24 + 22 * index, map(x, bar.interval or (bar.share, bar.share))
            yield text(left - 6, y + 12, fitted(bar.name, 18), "end")
            colour = COLOURS[bar.share < 0]
            yield f'<path d="M{x(0):.1f} {y}H{x(bar.share):.1f}v16H{x(0):.1f}z" fill="{colour}"/>'
            yield f'<path d="M{low:.1f} {y + 4}v8m0 -4H{high:.1f}m0 -4v8" fill="none" stroke="currentColor"/>'
            yield text(RIGHT, y + 12, f"{bar.share * 100:+.1f}", "end")

    described = "; ".join(f"{fitted(bar.name, 60)} {bar.share * 100:+.0f}" for bar in shown)
    return picture(26 + 22 * len(shown), f"{fitted(title, 120)}. {described}", parts())


def _lines(title: str, sweep: Sweep) -> str:
    across, left, top, bottom = sweep.axes[0], 44, 26, 186
    numbers = {each: float(each.replace("−", "-")) for each in across.values}
    least, spread = min(numbers.values()), max(numbers.values()) - min(numbers.values()) or 1
    x = {
        each: left + 10 + (RIGHT - left - 20) * (number - least) / spread for each, number in numbers.items()
    }
    series = sweep.axes[1].values if len(sweep.axes) > 1 else [""]

    def y(share: float) -> float:
        return bottom - (bottom - top) * share

    def parts() -> Iterator[str]:
        yield text(4, 13, fitted(title, 54))
        for quarter in range(5):
            yield f'<path d="M{left} {y(quarter / 4)}H{RIGHT}" stroke="currentColor" stroke-opacity="0.18"/>'
            yield text(left - 4, y(quarter / 4) + 4, f"{25 * quarter}%", "end")
        taken = 0.0
        for value in sorted(x, key=x.__getitem__):
            if x[value] - CHARACTER * len(value) / 2 > taken:
                taken = x[value] + CHARACTER * len(value) / 2 + 6
                yield text(x[value], bottom + 16, fitted(value, 10), "middle")
        yield text((left + RIGHT) / 2, bottom + 32, fitted(across.title, 44), "middle")
        for index, name in enumerate(series):
            points = [each for each in sweep.points if each.values[1:] in ([], [name])]
            points.sort(key=lambda each: x[each.values[0]])
            line = " ".join(f"{x[each.values[0]]:.1f},{y(each.win_rate):.1f}" for each in points)
            yield f'<polyline points="{line}" {stroke(index)}/>'
            for each in points:
                at, (low, high) = x[each.values[0]], each.interval
                yield f'<path d="M{at:.1f} {y(low):.1f}V{y(high):.1f}" stroke="{COLOURS[index]}"/>'
                yield f'<circle cx="{at:.1f}" cy="{y(each.win_rate):.1f}" r="2.5" fill="{COLOURS[index]}"/>'
            if name:
                key = bottom + 50 + LINE * index
                yield f'<path d="M4 {key - 4}h20" {stroke(index)}/>'
                yield text(30, key, fitted(f"{sweep.axes[1].title}: {name}", 46))

    return picture(bottom + 40 + LINE * len(series) * any(series), fitted(title, 120), parts())


def _heat_map(title: str, sweep: Sweep) -> str:
    down, across = sweep.axes
    left = 8 + CHARACTER * min(16, max(map(len, down.values)))
    width = (RIGHT - left) / len(across.values)
    room = max(2, int(width // CHARACTER))

    def parts() -> Iterator[str]:
        yield text(4, 13, fitted(title, 54))
        yield text(4, 30, fitted(f"{down.title} ↓   {across.title} →", 54))
        for column in range(0, len(across.values), int(18 // width) + 1):
            yield text(left + width * (column + 0.5), 47, fitted(across.values[column], room), "middle")
        for row, value in enumerate(down.values):
            yield text(left - 6, 66 + 20 * row, fitted(value, 16), "end")
        for point in sweep.points:
            x, y = (
                left + width * across.values.index(point.values[1]),
                52 + 20 * down.values.index(point.values[0]),
            )
            shade = (
                f'fill="{COLOURS[point.win_rate < 0.5]}" fill-opacity="{1.4 * abs(point.win_rate - 0.5):.2f}"'
            )
            yield f'<path d="M{x:.1f} {y}h{width - 1:.1f}v19H{x:.1f}z" {shade}/>'
            if width > 22:
                yield text(x + width / 2, y + 14, f"{point.win_rate * 100:.0f}{'%' * (width > 36)}", "middle")

    return picture(56 + 20 * len(down.values), fitted(title, 120), parts())


def of_a_sweep(sweep: Sweep) -> str:
    title = f"Win rate of {sweep.side}"
    if sweep.axes[0].is_numeric and all(len(each.values) <= MOST_LINES for each in sweep.axes[1:]):
        return _lines(title, sweep)
    if len(sweep.axes) == 1:
        return bars(title, [Bar(each.values[0], each.win_rate, each.interval) for each in sweep.points])
    return _heat_map(title, sweep)
