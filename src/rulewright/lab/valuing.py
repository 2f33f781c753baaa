"""What each manoeuvre, spell, answer, knack and item is worth: the win rate that is lost without it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

from rulewright.engine import Tactic, Value
from rulewright.engine.content.sheets import unfolded
from rulewright.errors import RulewrightError
from rulewright.lab import statistics
from rulewright.lab.choices import NO_OPTIONS, DoingWithout, Insisting, Noting, PlayingWell
from rulewright.lab.matchups import Matchup, as_matchup
from rulewright.lab.running import Job, Progress, Runner
from rulewright.lab.simulating import AnyFight, chosen_seed, open_actions
from rulewright.lab.statistics import Interval
from rulewright.lab.tallying import Tally, bout_of
from rulewright.text import loosely

USUAL_FIGHTS = 100
USUAL_EFFORT = 300
FIGHTS_WATCHED = 6
QUICK_FIGHTS = 2
"""With no search, for each fight with it."""
SLIGHT = 0.1
"""A difference in win rate that a verdict overlooks."""

Verdict = Literal["always right", "matters", "never worth taking", "better without", ""]


class Worth(Value):
    name: str
    worth: float
    """The first side's win rate with it, less that without."""
    interval: Interval
    verdict: Verdict
    used: float | None
    """The share of fights in which good play took it. None for something that is held, and not chosen."""
    always: float | None
    """The win rate of the side's tactic, if it takes this at every chance."""


class Valuation(Value):
    """Intervals hold at 95% all together."""

    side: str
    options: list[Worth]
    win_rate: float
    """Playing well, with every option."""
    usual: float
    """By the side's own tactic, on the same dice."""
    fights: int
    seed: int
    interrupted: bool


class _Plan(NamedTuple):
    tactic: Tactic
    effort: int
    ranked: list[str]
    held: list[str]


def _less(part: Any, names: set[str]) -> Iterator[tuple[str, Any]]:
    """Each of those names that a list in part of a sheet holds, and that part without it."""

    def name(entry: Any) -> str:
        return str(entry.get("name") if isinstance(entry, Mapping) else entry)

    if isinstance(part, Mapping):
        for key, inner in part.items():
            yield from ((gone, {**part, key: rest}) for gone, rest in _less(inner, names))
    elif isinstance(part, list | tuple):
        for gone in dict.fromkeys(map(name, part)):
            if loosely(gone) in names:
                yield gone, [entry for entry in part if name(entry) != gone]


def _without_each_thing(fight: Matchup) -> dict[str, Matchup]:
    """By each entry of the game's lists that the first side holds, and can be played without."""
    content, troops = fight.rules.game.content, dict[str, list[Any]]()
    names = {loosely(name) for chart in content.charts.values() for name in chart}
    for place, troop in enumerate(fight.troops):
        for field, part in unfolded(content, troop.sheet).items() if troop.side == fight.sides[0] else ():
            for name, rest in _less(part, names):
                lesser = troops.setdefault(name, list(fight.troops))
                lesser[place] = replace(troop, sheet={**lesser[place].sheet, field: rest})
    found = {}
    for name, lesser in troops.items():
        with suppress(RulewrightError):
            found[name] = replace(fight, troops=lesser).checked()
    return found


def _play_well(plan: _Plan, fights: Sequence[Matchup], seed: int, numbers: range) -> list[Tally]:
    """A fight is played again only without what it used, and searched only from where it first did."""
    tally, side = Tally(), fights[0].sides[0]
    fighters = sum(who.side == side for who in fights[0].fighters)

    def play(fight: Matchup, number: int, tactic: Tactic, opening: Sequence[Any] = ()) -> tuple[bool, Any]:
        made: list[tuple[str, Any]] = []
        played = fight.with_tactics({side: PlayingWell(tactic, plan.effort, fighters, made, opening)})
        return bout_of(played, seed, number, paired=True).play()[0] == side, made

    for number in numbers:
        won, made = play(fights[0], number, plan.tactic)
        names, choices = [name for name, _ in made], [choice for _, choice in made]
        others = {
            name: play(fight, number, plan.tactic)[0]
            for name, fight in zip(plan.held, fights[1:], strict=True)
        }
        for name in filter(names.__contains__, plan.ranked):
            without = DoingWithout(plan.tactic, name, plan.ranked)
            others[name] = play(fights[0], number, without, choices[: names.index(name)])[0]
        tally["by the tactic",] += bout_of(fights[0], seed, number, paired=True).play()[0] == side
        tally.update([("fights",), ("won", won), *(("used", name) for name in others)])
        tally.update(("gained" if won else "lost", name) for name, other in others.items() if other != won)
    return [tally, *(Tally() for _ in fights[1:])]


def _verdict(worth: float, interval: Interval, insisted: Interval | None, is_enough: bool) -> Verdict:
    """`insisted` is what taking it at every chance does. An option with a twin is neither needed nor bad."""
    if interval[0] > 0:
        return "always right" if is_enough else "matters"
    if insisted is None:
        return "better without" if interval[1] < 0 else ""
    return "never worth taking" if insisted[1] < 0 and worth <= 0 and interval[1] < SLIGHT else ""


def options(
    fight: AnyFight,
    *,
    fights: int | None = None,
    effort: int = USUAL_EFFORT,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Valuation:
    """For the first side, playing by search. Given a game or its id, in its sample duel."""
    fight, seed = as_matchup(fight, scene=2), chosen_seed(seed)
    fights, side = USUAL_FIGHTS if fights is None else fights, fight.sides[0]
    usual = fight.tactic_by_side[side]
    if usual.searches or usual.draws:
        raise RulewrightError(f"{side} will play by search. Start it from one of the game's own tactics.")
    if not 1 <= effort <= 10**6:
        raise RulewrightError(f"The effort is from 1 to 1,000,000, not {effort}.")
    open_actions(fight, seed, 1)
    seen: dict[str, None] = {}
    for number in range(FIGHTS_WATCHED):
        bout_of(fight.with_tactics({side: Noting(usual, seen)}), seed, number).play()
    chosen = [name for name in seen if name not in NO_OPTIONS]
    held = {name: lesser for name, lesser in _without_each_thing(fight).items() if name not in seen}
    z = statistics.z_for(2 * len(chosen) + len(held))
    quick = Job(fight, *(fight.with_tactics({side: Insisting(usual, name)}) for name in chosen), begun=fights)
    with Runner(seed, workers, scheduler, progress) as runner:
        runner.run([quick], fights and fights + QUICK_FIGHTS * fights)
        counts = dict(zip(chosen, quick.tallies[1:], strict=True))
        always = {name: tally["wins", side] / quick.done for name, tally in counts.items()}
        insisted = {
            name: statistics.of_a_paired_difference(tally["gained", 0], tally["lost", 0], quick.done, z)
            for name, tally in counts.items()
        }
        ranked = sorted(chosen, key=lambda name: -always[name])
        start = Insisting(usual, ranked[0]) if ranked and insisted[ranked[0]][0] > 0 else usual
        job = Job(fight, *held.values(), player=partial(_play_well, _Plan(start, effort, ranked, [*held])))
        runner.run([job], fights)
    tally, played = job.tallies[0], max(1, job.done)
    rate = tally["won", True] / played

    def worth(name: str) -> Worth:
        gained, lost = tally["gained", name], tally["lost", name]
        interval = statistics.of_a_paired_difference(gained, lost, job.done, z)
        is_enough = name in counts and insisted[name][1] >= 0 and always[name] >= rate - SLIGHT
        verdict = _verdict(gained - lost, interval, insisted.get(name), is_enough)
        used = tally["used", name] / played if name in counts else None
        return Worth(name, (gained - lost) / played, interval, verdict, used, always.get(name))

    found = sorted(map(worth, [*ranked, *held]), key=lambda option: -option.worth)
    by_tactic = tally["by the tactic",] / played
    return Valuation(side, found, rate, by_tactic, job.done, seed, runner.interrupted)
