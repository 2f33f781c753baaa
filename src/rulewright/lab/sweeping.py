"""The first side's chance to win, as one or two things vary."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from rulewright.engine import Value
from rulewright.errors import RulewrightError
from rulewright.lab import statistics
from rulewright.lab.changes import changed, chart_called
from rulewright.lab.matchups import Matchup, as_matchup
from rulewright.lab.running import Job, Progress, Runner
from rulewright.lab.sides import listed
from rulewright.lab.simulating import AnyFight, chosen_seed
from rulewright.lab.statistics import Interval
from rulewright.text import loosely, singulars

USUAL_FIGHTS = 500
MOST_POINTS = 1000
MOST_FOES = 64


class Axis(Value):
    name: str
    values: list[str]

    @property
    def title(self) -> str:
        return re.sub(r"\.count$", "’s count", re.sub(r"^(\d+)\.", r"side \1’s ", self.name))

    @property
    def is_numeric(self) -> bool:
        return all(re.fullmatch(r"[-+−]?\d+(\.\d+)?", each) for each in self.values)


class Point(Value):
    values: list[str]
    """One for each axis."""
    fights: int
    win_rate: float
    interval: Interval
    draw_rate: float
    rounds: float


class Sweep(Value):
    """One fight's results over a range of values."""

    side: str
    """Whose win rate it is."""
    axes: list[Axis]
    """A first axis of names is ranked, the best first."""
    points: list[Point]
    seed: int
    interrupted: bool
    nearest: Point | None = None
    """From `balance`: the point nearest to the win rate wanted, played again with fresh dice."""
    wanted: float | None = None


def _values(fight: Matchup, name: str, given: str | Sequence[object]) -> list[str]:
    """ "1..5", "a, b" or "a, b; c"; or "all" of a list of gear."""
    if not isinstance(given, str):
        return list(dict.fromkeys(map(str, given[: MOST_POINTS + 1])))
    if span := re.fullmatch(r"\s*(-?\d{1,9}) *\.\. *(-?\d{1,9})\s*", given.replace("−", "-")):
        low, high = sorted(map(int, span.groups()))
        return _values(fight, name, range(low, high + 1))
    if given.strip() == "all" and (chart := chart_called(fight, name.partition(".")[2])):
        return list(fight.rules.game.content.charts[chart])
    return _values(
        fight, name, [each.strip() for each in given.split(";" if ";" in given else ",") if each.strip()]
    )


def _point(values: Sequence[str], job: Job, side: str) -> Point:
    tally, sides = job.tallies[0], job.fights[0].sides
    wins, draws = tally["wins", side], job.done - sum(tally["wins", each] for each in sides)
    interval = statistics.of_a_share(wins, job.done)
    return Point(
        list(values), job.done, wins / job.done, interval, draws / job.done, tally["rounds",] / job.done
    )


def sweep(
    fight: AnyFight,
    vary: Mapping[str, str | Sequence[object]],
    *,
    fights: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    from_files: bool = True,
) -> Sweep:
    """Play `fights` for each value of one name, or each pair of two. Names are as for `Matchup.changing`."""
    base = as_matchup(fight)
    axes = [Axis(name, _values(base, name, given)) for name, given in vary.items()]
    if not (1 <= len(axes) <= 2 and 1 <= prod(len(each.values) for each in axes) <= MOST_POINTS):
        raise RulewrightError(
            f"Vary one or two things, as in 2.count=1..6, for up to {MOST_POINTS:,} points in all."
        )
    jobs = {}
    for values in product(*(each.values for each in axes)):
        varied = base
        for axis, value in sorted(
            zip(axes, values, strict=True), key=lambda each: not each[0].name.endswith(".cast")
        ):
            varied = changed(varied, f"{axis.name}={value}", from_files=from_files)
        jobs[values] = Job(varied.checked())
    with Runner(chosen_seed(seed), workers, scheduler, progress) as runner:
        runner.run(list(jobs.values()), USUAL_FIGHTS if fights is None else fights)
    points = [_point(values, job, base.sides[0]) for values, job in jobs.items() if job.done]
    if not axes[0].is_numeric:
        axes[0].values.sort(
            key=lambda value: -sum(each.win_rate for each in points if each.values[0] == value)
        )
        points.sort(key=lambda each: axes[0].values.index(each.values[0]))
    return Sweep(base.sides[0], axes, points, runner.seed, runner.interrupted)


def _varying(fight: Matchup, kind: str) -> tuple[str, Callable[[int], Matchup]]:
    """Those who are there already keep their places. A kind that is not in the fight joins the last side."""
    foes = [troop for troop in fight.troops if troop.side != fight.sides[0]]
    kinds = Counter(troop.kind for troop in foes if troop.side == fight.sides[-1] for _ in range(troop.count))
    name = kind or kinds.most_common(1)[0][0]
    alike = [troop for troop in foes if loosely(troop.kind) in map(loosely, singulars(name))]
    model = alike[0] if alike else next(listed(fight.rules, name, fight.sides[-1], from_files=False))

    def with_so_many(count: int) -> Matchup:
        troops = []
        for troop in fight.troops:
            if troop in alike:
                troop, count = replace(troop, count=min(troop.count, count)), max(0, count - troop.count)
            troops.append(troop)
        return replace(fight, troops=[*troops, replace(model, name=model.kind, count=count)])

    return model.kind, with_so_many


def balance(
    fight: AnyFight,
    win_rate: float,
    *,
    kind: str = "",
    fights: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Vary the number of one `kind` of foe, or of the most numerous, to bring the first side near a rate."""
    base = as_matchup(fight)
    if not 0 < win_rate < 1:
        raise RulewrightError(f"The win rate wanted is between 0 and 1, such as 0.7, not {win_rate}.")
    if base.under_way:
        raise RulewrightError("The number of foes cannot be varied in a fight under way.")
    kind, with_so_many = _varying(base, kind)
    has_others = len(with_so_many(0).sides) > 1
    points: dict[int, Point] = {}
    too_few, too_many, a_point = -has_others, MOST_FOES + 1, USUAL_FIGHTS if fights is None else fights
    with Runner(chosen_seed(seed), workers, scheduler, progress) as runner:
        while too_many - too_few > 1 and not runner.interrupted:
            count = min(max(1, 2 * too_few), MOST_FOES) if too_many > MOST_FOES else (too_few + too_many) // 2
            runner.run([job := Job(with_so_many(count).checked())], a_point)
            if job.done:
                points[count] = _point([str(count)], job, base.sides[0])
                too_few, too_many = (
                    (count, too_many) if points[count].win_rate > win_rate else (too_few, count)
                )
        # The nearest of several noisy figures looks nearer than it is.
        count = min(points, key=lambda count: abs(points[count].win_rate - win_rate))
        runner.run([job := Job(with_so_many(count), begun=a_point)], 3 * a_point)
        if job.done:
            points[count] = _point([str(count)], job, base.sides[0])
    ordered = [points[count] for count in sorted(points)]
    axis = Axis(f"{kind}.count", [each.values[0] for each in ordered])
    return Sweep(base.sides[0], [axis], ordered, runner.seed, runner.interrupted, points[count], win_rate)
