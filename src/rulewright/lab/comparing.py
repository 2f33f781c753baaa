"""The same fight two ways, on the same dice."""

from msgspec.structs import replace

from rulewright.engine import Value
from rulewright.errors import RulewrightError
from rulewright.lab import statistics
from rulewright.lab.matchups import Matchup, as_matchup
from rulewright.lab.running import Job, Progress, Runner
from rulewright.lab.simulating import AnyFight, Simulation, chosen_seed, open_actions, play_enough, summed_up
from rulewright.lab.statistics import Interval
from rulewright.lab.tallying import matching_sides


class Difference(Value):
    """In one side's win rate: after, less before."""

    name: str
    before: float
    after: float
    difference: float
    interval: Interval
    real: bool
    """The interval leaves out 0."""


class Comparison(Value):
    """Two fights, played with the same dice."""

    fights: int
    sides: list[Difference]
    before: Simulation
    after: Simulation


def compare(
    before: AnyFight,
    after: AnyFight,
    *,
    fights: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Sides are matched by name, or else in order. `precision` is that of the difference."""
    pair: tuple[Matchup, Matchup] = as_matchup(before), as_matchup(after)
    if len(pair[0].sides) != len(pair[1].sides):
        raise RulewrightError("The two fights must have as many sides as each other.")
    job, seed = Job(*pair), chosen_seed(seed)
    open = [open_actions(each, seed) for each in pair]

    def intervals() -> list[Interval]:
        tally = job.tallies[1]
        return [
            statistics.of_a_paired_difference(tally["gained", side], tally["lost", side], job.done)
            for side in range(len(pair[0].sides))
        ]

    with Runner(seed, workers, scheduler, progress) as runner:
        play_enough(runner, job, fights, precision, intervals)
    first, second = (summed_up(*each, runner) for each in zip(pair, job.tallies, open, strict=True))
    matched = sorted(second.sides, key=lambda each: matching_sides(*pair).index(each.name))
    second = replace(second, sides=matched)
    sides = [
        Difference(
            was.name,
            was.win_rate,
            now.win_rate,
            (now.wins - was.wins) / job.done,
            (low, high),
            not low <= 0 <= high,
        )
        for was, now, (low, high) in zip(first.sides, matched, intervals(), strict=True)
    ]
    return Comparison(job.done, sides, first, second)
