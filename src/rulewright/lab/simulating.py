"""Playing a fight many times."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from os import PathLike

from msgspec.structs import replace

from rulewright.engine import Character, Game, Value
from rulewright.engine.rpg.tactics import WithAnswers
from rulewright.engine.rules.play import no_other_chance
from rulewright.errors import RulewrightError
from rulewright.lab import statistics
from rulewright.lab.matchups import Matchup, as_matchup
from rulewright.lab.running import MOST_FIGHTS, Job, Progress, Runner
from rulewright.lab.statistics import Interval
from rulewright.lab.tallying import SHARES, Tally, generator
from rulewright.lab.watching import Narrator, Watcher

USUAL_FIGHTS = 2000
FIRST_LOOK = 200
FIGHTS_WATCHED = 3
FIGHTS_FOR_AN_ANSWER = 100
"""A standing answer that fits no question in so many is refused."""
MOST_IN_A_VARIATION = 200

AnyFight = Matchup | str | PathLike[str] | Game


class Estimate(Value):
    mean: float
    interval: Interval


class Side(Value):
    name: str
    wins: int
    win_rate: float
    interval: Interval
    tactic: str
    used: dict[str, int]
    never_used: list[str]
    """Attacks and abilities that were open to it in the first few fights."""
    range: Interval = (0, 1)
    """Its lowest and highest win rate over the tactics tried."""


class Fighter(Value):
    name: str
    side: str
    falls: Estimate
    dealt: Estimate
    taken: Estimate
    dies: Estimate
    """Dead at the end, or left dying on the losing side."""


class Variation(Value):
    """The same fight, with one side playing otherwise."""

    side: str
    tactic: str
    fights: int
    win_rates: dict[str, float]


class Stage(Value):
    """One of several fights in a row."""

    name: str
    reached: float
    won: float
    """Of all tries, and not only of those that reached it."""


class Simulation(Value):
    """Intervals are at 95%."""

    fights: int
    sides: list[Side]
    draws: int
    draw_interval: Interval
    unfinished: int
    """Those of the draws that were still going at the round limit."""
    round_limit: int
    rounds: Estimate
    characters: list[Fighter]
    gauge: str
    """What damage is measured in."""
    seed: int
    interrupted: bool
    variations: list[Variation] = []
    stages: list[Stage] = []
    by_seating: tuple[float, float] | None = None
    """The first side's win rate when it is listed first, and last, if those clearly differ."""


def chosen_seed(seed: int | None) -> int:
    return secrets.randbelow(10**6) if seed is None else seed


def open_actions(fight: Matchup, seed: int, fights: int | None = None) -> list[tuple[str, str]]:
    """By side. Raises if a tactic breaks the rules."""
    found: dict[tuple[str, str], None] = {}
    tactics = [tactic for tactic in fight.tactic_by_side.values() if isinstance(tactic, WithAnswers)]
    answers = {why: answer for tactic in tactics for why, answer in tactic.answers.items()}
    unmatched: dict[str, dict[str, None]] = {why: {} for why in answers}
    plain = {
        side: tactic.name.replace("expert", "")
        for side, tactic in fight.tactic_by_side.items()
        if tactic.searches
    }
    quick = fight.with_tactics(plain) if plain else fight
    for number in range(FIGHTS_FOR_AN_ANSWER):
        if number >= min(FIGHTS_WATCHED, fights or FIGHTS_WATCHED) and not unmatched:
            break
        watcher = Watcher(quick, generator(seed, number), found)
        with no_other_chance():
            watcher.play()
        for why, seen in watcher.standing.items():
            if seen is None:
                unmatched.pop(why, None)
            elif why in unmatched:
                unmatched[why] |= seen
    for why, seen in unmatched.items():
        if not seen:
            raise RulewrightError(
                f"That side is never asked about {why!r} in this fight. Leave the answer out."
            )
        raise RulewrightError(f"{answers[why]!r} is no answer to {why!r}. Choose from: {', '.join(seen)}.")
    return list(found)


def _harm_in_words(fighters: Sequence[Character]) -> str:
    names = (
        gauge.name
        for who in fighters
        for place, gauge in enumerate(who.gauges())
        if not place or gauge.field in who.buffers
    )
    return " and ".join(dict.fromkeys(names)) or "falls"


def _stages(fight: Matchup, tally: Tally) -> list[Stage]:
    names = [fight.sides[1], *(later.troops[0].side for later in fight.then if later)]
    at_least = [
        sum(tally["won in a row", won] for won in range(number, len(names) + 1)) / tally["fights",]
        for number in range(len(names) + 1)
    ]
    return (
        [Stage(name, at_least[number], at_least[number + 1]) for number, name in enumerate(names)]
        if names[1:]
        else []
    )


def _by_seating(fight: Matchup, tally: Tally) -> tuple[float, float] | None:
    tries = [(tally["fights",] + 1 - seating) // 2 for seating in (0, 1)]
    wins = [tally["seated", seating, fight.sides[0]] for seating in (0, 1)]
    (low, high), (other_low, other_high) = map(statistics.of_a_share, wins, tries)
    return (wins[0] / tries[0], wins[1] / tries[1]) if low > other_high or other_low > high else None


def summed_up(fight: Matchup, tally: Tally, open: Sequence[tuple[str, str]], runner: Runner) -> Simulation:
    fights = tally["fights",]

    def mean(*key: str, scale: int = 1) -> Estimate:
        total, squares = tally[key] / scale, tally[(*key, 2)] / scale**2
        return Estimate(total / fights, statistics.of_a_mean(total, squares, fights))

    def share(*key: str) -> Estimate:
        return Estimate(tally[key] / fights, statistics.of_a_share(tally[key], fights))

    def side(name: str) -> Side:
        wins = tally["wins", name]
        counts = [(key[2], count) for key, count in tally.items() if key[:2] == ("used", name)]
        used = dict(sorted(counts, key=lambda each: (-each[1], each[0])))
        never = [usage for whose, usage in open if whose == name and usage not in used]
        tactic = fight.tactic_by_side[name]
        interval = statistics.of_a_share(wins, fights)
        return Side(
            name,
            wins,
            wins / fights,
            interval,
            tactic.name or type(tactic).__name__,
            used,
            never,
            (wins / fights,) * 2,
        )

    characters = [
        Fighter(
            who.name,
            who.side,
            share("falls", who.id),
            mean("dealt", who.id, scale=SHARES),
            mean("taken", who.id, scale=SHARES),
            share("dies", who.id),
        )
        for who in fight.fighters
    ]
    draws = fights - sum(tally["wins", each] for each in fight.sides)
    return Simulation(
        fights,
        list(map(side, fight.sides)),
        draws,
        statistics.of_a_share(draws, fights),
        tally["unfinished",],
        fight.rounds,
        mean("rounds"),
        characters,
        _harm_in_words(fight.fighters),
        runner.seed,
        runner.interrupted,
        stages=_stages(fight, tally),
        by_seating=_by_seating(fight, tally),
    )


def play_enough(
    runner: Runner,
    job: Job,
    fights: int | None,
    precision: float | None,
    intervals: Callable[[], list[Interval]],
) -> None:
    """Each stage's size follows from the counts so far, so the workers make no difference to the result."""
    if precision is None:
        runner.run([job], USUAL_FIGHTS if fights is None else fights)
        return
    if not 0.0001 <= precision <= 0.5:
        raise RulewrightError(
            f"The precision is from 0.0001 to 0.5, such as 0.01 for ± 1 point, not {precision}."
        )
    most = MOST_FIGHTS if fights is None else fights
    runner.run([job], min(FIRST_LOOK, most))
    while not runner.interrupted and job.done < (
        wanted := min(most, statistics.tries_for(precision, intervals(), job.done))
    ):
        runner.run([job], wanted)


def _variations(fight: Matchup, runner: Runner, tried: Mapping[tuple[str, str], int]) -> list[Variation]:
    """So many fights with each side and tactic."""
    found = []
    for (side, tactic), count in tried.items():
        if count and tactic != fight.tactic_by_side[side].name and not runner.interrupted:
            runner.run([job := Job(fight.with_tactics({side: tactic}))], count)
            if job.done:
                rates = {name: job.tallies[0]["wins", name] / job.done for name in fight.sides}
                found.append(Variation(side, tactic, job.done, rates))
    return found


def _by_the_expert(fight: Matchup, runner: Runner, usual: Simulation, fights: int) -> list[Variation]:
    """Its fights are few, so each is set beside one by the usual tactic, and only the difference counts."""
    side = fight.sides[0]
    if not fights or runner.interrupted or fight.tactic_by_side[side].name == "expert":
        return []
    runner.run([job := Job(fight, fight.with_tactics({side: "expert"}))], fights)
    plain, expert = job.tallies
    gains = {each.name: expert["wins", each.name] - plain["wins", each.name] for each in usual.sides}
    rates = {
        each.name: min(1, max(0, each.win_rate + gains[each.name] / max(1, job.done))) for each in usual.sides
    }
    return [Variation(side, "expert", job.done, rates)] if job.done else []


def _quick_tactics(fight: Matchup, fights: int) -> dict[tuple[str, str], int]:
    """The first side careless, and each of two sides by each of the game's tactics."""
    (first, second, *_), own = fight.sides, [tactic.name for tactic in fight.rules.game.tactics]
    few = min(MOST_IN_A_VARIATION, max(fights // 4, min(fights, 50)))
    return dict.fromkeys([(first, "careless"), *product((first, second), own)], few)


def _with_ranges(result: Simulation, variations: list[Variation]) -> Simulation:
    sides = []
    for side in result.sides:
        rates = [side.win_rate, *(variation.win_rates[side.name] for variation in variations)]
        sides.append(replace(side, range=(min(rates), max(rates))))
    return replace(result, sides=sides, variations=variations)


def simulate(
    fight: AnyFight,
    *,
    fights: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    expert: int = 0,
    so_far: Callable[[Simulation], None] | None = None,
) -> Simulation:
    """Play so many `fights`, or until each win rate is known to ± `precision`. Ctrl-C ends it early.

    A few more are played with other tactics, for each side's `range`: of those, `expert` fights by search.
    These are slow and come last, so `so_far` is given the answer without them.
    """
    job, seed = Job(fight := as_matchup(fight)), chosen_seed(seed)
    open = open_actions(fight, seed, fights)

    def intervals() -> list[Interval]:
        return [statistics.of_a_share(job.tallies[0]["wins", each], job.done) for each in fight.sides]

    with Runner(seed, workers, scheduler, progress) as runner:
        play_enough(runner, job, fights, precision, intervals)
        variations = _variations(fight, runner, _quick_tactics(fight, job.done))
        usual = _with_ranges(summed_up(fight, job.tallies[0], open, runner), variations)
        if expert and so_far:
            so_far(usual)
        variations = variations + _by_the_expert(fight, runner, usual, expert)
    return _with_ranges(summed_up(fight, job.tallies[0], open, runner), variations)


def narrate(fight: AnyFight, number: int, *, seed: int) -> list[str]:
    """The log of one fight of a simulation with that seed, counting from 1."""
    if not 1 <= number <= MOST_FIGHTS:
        raise RulewrightError(f"Fights are numbered from 1, so there is no fight {number}.")
    return Narrator(as_matchup(fight), generator(seed, number - 1), number - 1).story()
