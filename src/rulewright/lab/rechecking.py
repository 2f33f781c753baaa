"""Did an edit break anything? A saved set of match-ups, under the rules before it and after."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from rulewright.engine import Game, Value
from rulewright.engine.registry import load_game
from rulewright.errors import RulewrightError
from rulewright.files import formats
from rulewright.lab import statistics
from rulewright.lab.matchups import Matchup, loaded, matchup
from rulewright.lab.running import Job, Progress, Runner
from rulewright.lab.simulating import chosen_seed, open_actions
from rulewright.lab.statistics import Interval

USUAL_FIGHTS = 1000
Source = str | PathLike[str] | Game


class Shift(Value):
    """In the first side's win rate."""

    name: str
    side: str
    before: float
    after: float
    difference: float
    interval: Interval
    real: bool
    rounds: tuple[float, float]
    fights: int


class Recheck(Value):
    """Intervals hold at 95% all together."""

    matchups: list[Shift]
    before: list[str]
    after: list[str]
    seed: int
    interrupted: bool


def _saved(sources: Sequence[Source], rules: Sequence[str]) -> list[tuple[str, Matchup]]:
    """Each of a game's scenes, and each fight in a file."""
    found = []
    for source in sources:
        if isinstance(source, Game) or not formats.is_a_file(str(source)):
            game = source if isinstance(source, Game) else load_game(str(source).lower())
            found += [
                (scene.name, matchup(source, rules=rules, scene=number))
                for number, scene in enumerate(game.scenes, 1)
            ]
            continue
        encounters = loaded(Path(source), [rule for rule in rules if formats.is_a_rule_file(rule)]).encounters
        if not any(encounter.fight for encounter in encounters):
            raise RulewrightError(f"{source} holds no fight. Give files of encounters, or a game's id.")
        found += [
            (encounter.name, matchup(source, rules=rules, encounter=number))
            for number, encounter in enumerate(encounters, 1)
            if encounter.fight
        ]
    return found


def rechecked(
    pairs: Mapping[str, tuple[Matchup, Matchup]],
    before: Sequence[str],
    after: Sequence[str],
    *,
    fights: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Recheck:
    seed, z = chosen_seed(seed), statistics.z_for(len(pairs))
    jobs = {name: Job(*pair) for name, pair in pairs.items()}
    for pair in pairs.values():
        for fight in pair:
            open_actions(fight, seed, 1)
    with Runner(seed, workers, scheduler, progress) as runner:
        runner.run(list(jobs.values()), USUAL_FIGHTS if fights is None else fights)

    def shift(name: str, job: Job) -> Shift:
        (old, new), side, done = job.tallies, job.fights[0].sides[0], job.done
        gained, lost = new["gained", 0], new["lost", 0]
        low, high = statistics.of_a_paired_difference(gained, lost, done, z)
        rates = old["wins", side] / done, (old["wins", side] + gained - lost) / done
        rounds = old["rounds",] / done, new["rounds",] / done
        return Shift(
            name, side, *rates, (gained - lost) / done, (low, high), not low <= 0 <= high, rounds, done
        )

    shifts = [shift(name, job) for name, job in jobs.items() if job.done]
    shifts.sort(key=lambda shift: (not shift.real, -abs(shift.difference)))
    return Recheck(shifts, list(before), list(after), seed, runner.interrupted)


def numbered_apart(pairs: Sequence[tuple[str, Matchup, Matchup]]) -> dict[str, tuple[Matchup, Matchup]]:
    found: dict[str, tuple[Matchup, Matchup]] = {}
    for number, (name, old, new) in enumerate(pairs, 1):
        found[f"{name} ({number})" if name in found else name] = old, new
    return found


def recheck(
    sources: Sequence[Source],
    *,
    after: Sequence[str],
    before: Sequence[str] = (),
    fights: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Recheck:
    """`sources` are files of encounters, or games for their scenes. The rules are as for `matchup`."""
    if any(isinstance(given, str) for given in (sources, before, after)) or not sources:
        raise RulewrightError('`sources`, `before` and `after` are lists, as in ["fights.toml"].')
    before, after = [str(rule) for rule in before], [str(rule) for rule in after]
    later = _saved(sources, after)
    try:
        both = zip(_saved(sources, before), later, strict=True)
    except RulewrightError as error:
        raise RulewrightError(
            f"Under the rules before the edit: {error} What is new has no before: weigh it with `options`."
        ) from None
    return rechecked(
        numbered_apart([(name, old, new) for (name, old), (_, new) in both]),
        [Path(rule).name if formats.is_a_rule_file(rule) else rule for rule in before],
        [Path(rule).name if formats.is_a_rule_file(rule) else rule for rule in after],
        fights=fights,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        progress=progress,
    )
