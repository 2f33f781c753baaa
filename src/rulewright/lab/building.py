"""The strongest character that a game's builder allows against given foes, by breeding and racing them."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from rulewright.engine import Choice, Value
from rulewright.errors import RulewrightError
from rulewright.files import formats
from rulewright.files.documents import Document, Member
from rulewright.lab import statistics
from rulewright.lab.breeding import NAME, Alteration, Breeder, label_of
from rulewright.lab.matchups import Matchup, as_matchup, matchup
from rulewright.lab.running import Job, Progress, Runner
from rulewright.lab.simulating import AnyFight, chosen_seed
from rulewright.lab.statistics import Interval

USUAL_FIGHTS = 200
USUAL_GENERATIONS = 10
BROOD, PARENTS = 16, 4
TRIES = 4
"""For each child, since some break the builder's rules."""


class Step(Value):
    """One change to the winner, whether or not the budget allows it."""

    name: str
    change: str
    cost: str
    gain: float
    interval: Interval
    real: bool


class Build(Value):
    """Every figure is from dice that had no part in the search. Those of `steps` hold at 95% together."""

    win_rate: float
    interval: Interval
    typical: float
    """The win rate of the random characters that the search began with."""
    picks: dict[str, Any]
    described: dict[str, str]
    budgets: list[str]
    steps: list[Step]
    no_effect: list[str]
    tried: int
    fights: int
    seed: int
    interrupted: bool
    file: str
    """The character, as TOML."""


class _Race:
    """Each heat has dice of its own, which all who run in it share."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._used = runner, 0

    def heat(self, groups: Sequence[Sequence[Matchup]], fights: int) -> list[Job]:
        jobs = [Job(*group, begun=self._used) for group in groups]
        self._used += fights
        self._runner.run(jobs, self._used)
        return jobs

    def best(self, field: Sequence[tuple[dict[str, Any], Matchup]], fights: int) -> list[int]:
        """Places in the field, the best first."""
        jobs = self.heat([[fight] for _, fight in field], fights)
        return sorted(range(len(field)), key=lambda place: -_score(jobs[place]))


def _win_rate(job: Job) -> float:
    return job.tallies[0]["wins", job.fights[0].sides[0]] / max(1, job.done)


def _score(job: Job) -> float:
    """The share of the harm tells two apart that always win, or never do."""
    tally, who = job.tallies[0], job.fights[0].fighters[0].id
    return _win_rate(job) + 0.2 * tally["dealt", who] / max(1, tally["dealt", who] + tally["taken", who])


def _sorted_out(
    builder: Breeder, race: _Race, picks: dict[str, Any], fights: int
) -> tuple[list[Alteration], list[Choice]]:
    """The single changes that alter something in a few fights, and the choices that have none that does."""
    changes = list(builder.steps(picks))
    fought = [builder.against_the_foes(picks), *(change.fight for change in changes)]
    [look] = race.heat([fought], max(1, fights // 10))
    telling = [
        change for change, tally in zip(changes, look.tallies[1:], strict=True) if tally != look.tallies[0]
    ]
    keys = {change.choice.key for change in telling}
    return telling, [change.choice for change in changes if change.choice.key not in keys]


def _steps(builder: Breeder, race: _Race, picks: dict[str, Any], fights: int) -> tuple[list[Step], list[str]]:
    """Those that change nothing are only named."""
    telling, idle = _sorted_out(builder, race, picks, fights)
    [job] = race.heat([[builder.against_the_foes(picks), *(change.fight for change in telling)]], fights)
    if not job.done:
        return [], []
    steps, z = [], statistics.z_for(len(telling))
    for (choice, words, cost, _), tally in zip(telling, job.tallies[1:], strict=True):
        gained, lost = tally["gained", 0], tally["lost", 0]
        low, high = statistics.of_a_paired_difference(gained, lost, job.done, z)
        steps.append(
            Step(choice.label, words, cost, (gained - lost) / job.done, (low, high), not low <= 0 <= high)
        )
    return sorted(steps, key=lambda step: -step.gain), list(dict.fromkeys(choice.label for choice in idle))


def builds(
    fight: AnyFight,
    against: str = "",
    *,
    picks: Mapping[str, Any] = {},
    generations: int = USUAL_GENERATIONS,
    fights: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Build:
    """Given a game, `against` lists the foes. Given a `Matchup`, the build takes the first side's place.

    `picks` are held as given, by the builder's keys.
    """
    if isinstance(fight, Matchup) == bool(against):
        raise RulewrightError('Give a game and its foes, as in builds("bind", "ogre"), or a Matchup alone.')
    fight = as_matchup(fight) if isinstance(fight, Matchup) else matchup(fight, [against, against])
    seed, fights = chosen_seed(seed), USUAL_FIGHTS if fights is None else fights
    if fight.under_way:
        raise RulewrightError("A build cannot join a fight under way. Choose another.")
    if not (1 <= generations <= 1000 and 1 <= fights <= 10**6):
        raise RulewrightError("Give from 1 to 1,000 generations, and from 1 to 1,000,000 fights.")
    builder = Breeder(fight, rng := Random(seed), picks)
    known: list[Any] = []

    def brood(parents: Sequence[dict[str, Any]]) -> list[tuple[dict[str, Any], Matchup]]:
        found: list[tuple[dict[str, Any], Matchup]] = []
        for _ in range(TRIES * BROOD):
            if len(found) == BROOD - len(parents):
                break
            made = builder.child(rng.choice(parents)) if parents else builder.stranger()
            if made is not None and (played := builder.against_the_foes(made)).troops[0].sheet not in known:
                known.append(played.troops[0].sheet)
                found.append((made, played))
        return found

    if not (field := brood([])):
        problems = " ".join(builder.blank.problems)
        raise RulewrightError(f"The builder makes no legal character with those picks. {problems}".strip())
    strangers = [played for _, played in field]
    with Runner(seed, workers, scheduler, progress) as runner:
        race = _Race(runner)
        for generation in range(generations):
            if generation == generations // 3 + 1:
                _, idle_choices = _sorted_out(builder, race, field[0][0], fights)
                builder.idle = {choice.key for choice in idle_choices if choice.style == "ladder"}
            field += brood([made for made, _ in field]) if generation else []
            for heat, kept in (max(1, fights // 8), 2 * PARENTS), (max(1, fights // 3), PARENTS):
                places = race.best(field, heat)
                field = [field[place] for place in (range(len(field)) if runner.interrupted else places)][
                    :kept
                ]
            if runner.interrupted:
                break
        # Stopping ends the search, and what it found is still confirmed.
        was_stopped, runner.interrupted = runner.interrupted, False
        best, winner = field[0 if was_stopped else race.best(field, fights)[0]]
        [final] = race.heat([[winner]], fights if was_stopped else 5 * fights)
        typical = race.heat([[stranger] for stranger in strangers], max(1, fights // 8))
        steps, idle = ([], []) if was_stopped else _steps(builder, race, best, fights)
    plan = builder.plan(best)
    plan.character.name = NAME
    blank = {choice.key: choice.value for choice in builder.blank.choices}
    file = formats.write(Document(fight.rules, [Member.of(fight.rules.game, plan.character)]), "toml")
    return Build(
        _win_rate(final),
        statistics.of_a_share(final.tallies[0]["wins", fight.sides[0]], final.done),
        sum(map(_win_rate, typical)) / len(typical),
        best,
        {
            choice.label: label_of(choice)
            for choice in plan.choices
            if (choice.style == "list" and choice.value) or choice.value != blank.get(choice.key)
        },
        [f"{budget.spent} of {budget.total} {budget.name}" for budget in plan.budgets],
        steps,
        idle,
        len(known),
        final.done,
        seed,
        was_stopped or runner.interrupted,
        file.decode(),
    )
