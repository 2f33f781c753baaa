"""A small fight with no sampling: probability is pushed forward through its states, which merge."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from rulewright.engine import Value, World
from rulewright.engine.rules.play import OverBudget
from rulewright.errors import RulewrightError
from rulewright.lab import statistics
from rulewright.lab.best_play import BestPlay
from rulewright.lab.chains import FIRST_ROUNDS_SHARE, MOST_BRANCHES, MOST_STATES, SETTLED, TOLERABLE, Chain
from rulewright.lab.decisions import End, visits
from rulewright.lab.matchups import Matchup, as_matchup
from rulewright.lab.policies import Advice, Case, cases_of, exceptions, rules_of_thumb
from rulewright.lab.running import Job, Progress, Runner
from rulewright.lab.simulating import AnyFight, Estimate, chosen_seed, open_actions

USUAL_EFFORT = 250_000
MOST_EFFORT = 20_000_000
MOST_STEPS_IN_A_ROUND = 2000
TOO_MANY = (
    f"That fight has too many states to solve. The limit is {MOST_STATES:,} states, or {MOST_BRANCHES:,} "
    "branches. Try a duel. Or use `simulate` (on the page, “Is this fight fair?”), which takes any fight."
)
NEGLIGIBLE = 1e-12
"""The chance below which a state is not followed."""


class SolvedSide(Value):
    name: str
    win_rate: float
    tactic: str


class Best(Value):
    side: str
    win_rate: float
    usual: float
    """By its own tactic."""
    tactic: str
    """What that does."""
    proven: bool
    """Every choice was tried, wherever any could lead. If not, a better way to play may be left."""
    tried: float
    """The share of its moments of choice, in this play, at which every other choice was tried."""
    rules: list[Advice]
    """The policy in brief. The first that fits is the one to follow."""
    policy: list[Advice]
    """Wherever it parts from that tactic, the weightiest first."""
    unsearched: list[str]
    """Questions that the tactic still answers, since they are asked inside a rule that repeats."""
    expert: Estimate | None = None
    """The tactic's exact win rate, and what the expert gained on it with the same luck."""
    seed: int | None = None


class Solution(Value, omit_defaults=True):
    """The rates and `unresolved` add up to 1."""

    sides: list[SolvedSide]
    draw_rate: float
    unresolved: float
    """The chance of the lines of play that were not followed to their end."""
    unfinished: float
    """The part of the draws that was still going at the round limit."""
    round_limit: int
    states: int
    best: Best | None = None


def solve(
    fight: AnyFight,
    *,
    best: str | int | None = None,
    effort: int = USUAL_EFFORT,
    expert: int = 0,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Given a game or its id, its sample duel. Raises for a fight with too many states.

    The side `best` plays its best against the others' tactics, and the expert plays it for `expert` fights.
    Its choices are tried, the likeliest first, until about `effort` branches have been counted.
    """
    if (expert or effort != USUAL_EFFORT) and best is None:
        raise RulewrightError("--expert and --effort are about best play. Name a side with --best.")
    if not 1 <= effort <= MOST_EFFORT:
        raise RulewrightError(f"The effort is from 1 to {MOST_EFFORT:,}, not {effort}.")
    fight = as_matchup(fight, scene=2)
    if any(each.draws for each in fight.tactic_by_side.values()):
        raise RulewrightError("A tactic that chooses at random cannot be solved. Use `simulate`.")
    open_actions(fight, seed=0)  # Names an author's mistake, which would otherwise be counted as odds.
    if fight.then:
        raise RulewrightError("Several fights in a row cannot be solved. Use `simulate`.")
    orders = {tuple(who.id for who in world.cast): world for world in reversed(fight.seatings)}
    worlds = list(fight.seatings if fight.map else orders.values())
    if best is None:
        return _averaged(fight, [_solved(fight, world) for world in worlds])
    side = fight.side(best)
    _solved(dataclasses.replace(fight, rounds=1), worlds[0])  # Refuses at once what is far too large.
    solution, played = _at_its_best(fight, worlds, side, effort, progress)
    if expert:
        with Runner(seed := chosen_seed(seed), workers, scheduler, progress) as runner:
            runner.run([job := Job(fight, fight.with_tactics({side: "expert"}))], expert)
        gained, lost = (job.tallies[1][change, fight.sides.index(side)] for change in ("gained", "lost"))
        low, high = statistics.of_a_paired_difference(gained, lost, job.done)
        estimate = Estimate(
            played.usual + (gained - lost) / job.done, (played.usual + low, played.usual + high)
        )
        played = replace(played, expert=estimate, seed=seed)
    return replace(solution, best=played)


def _at_its_best(
    fight: Matchup,
    worlds: Sequence[World],
    side: str,
    effort: int,
    progress: Progress | None,
) -> tuple[Solution, Best]:
    """The mean over the seatings, which share the effort."""
    ends, cases, unsearched = defaultdict[End, float](float), list[Case](), set[str]()
    share, states, is_proven = effort // len(worlds), 0, True
    usual = tried = untried = unresolved = 0.0
    for number, world in enumerate(worlds):

        def note(spent: int, before: int = number * share) -> None:
            if progress:
                progress(before + spent, effort)

        try:
            search = BestPlay.of(fight, world, side, share, note)
        except OverBudget:
            raise RulewrightError(TOO_MANY) from None
        usual += search.usual / len(worlds)
        met = visits(search.start)
        for node, times in met.items():
            if node.end:
                ends[node.end] += times / len(worlds)
            tried += times * bool(node.choices)
            untried += times * node.untried
            unresolved += times * node.is_unknown / len(worlds)
        cases += cases_of(met, 1 / len(worlds))
        unsearched |= search.odds.left_to_the_tactic
        states, is_proven = max(states, len(search.states)), is_proven and search.is_proven
    sides = [
        SolvedSide(name, ends[name, True], "best" if name == side else tactic.name)
        for name, tactic in fight.tactic_by_side.items()
    ]
    endless = max(0.0, 1 - sum(ends.values()) - unresolved)
    endless, unresolved = (endless, unresolved) if endless > SETTLED else (0, unresolved + endless)
    unfinished = ends[None, False] + endless
    draws = ends[None, True] + unfinished
    return Solution(sides, draws, unresolved, unfinished, fight.rounds, states), Best(
        side,
        ends[side, True],
        usual,
        fight.tactic_by_side[side].summary,
        is_proven,
        tried / (tried + untried) if untried else 1,
        rules_of_thumb(cases),
        exceptions(cases),
        sorted(unsearched),
    )


def _averaged(fight: Matchup, found: Sequence[Solution]) -> Solution:
    def mean(figure: Callable[[Solution], float]) -> float:
        return sum(map(figure, found)) / len(found)

    rates = [
        sum(solution.sides[place].win_rate for solution in found) / len(found)
        for place in range(len(fight.sides))
    ]
    sides = [
        SolvedSide(side.name, rate, side.tactic) for side, rate in zip(found[0].sides, rates, strict=True)
    ]
    draws, unresolved, unfinished = (
        mean(attrgetter(name)) for name in ("draw_rate", "unresolved", "unfinished")
    )
    return Solution(
        sides, draws, unresolved, unfinished, fight.rounds, max(solution.states for solution in found)
    )


def _solved(fight: Matchup, start: World) -> Solution:
    chain = Chain(fight, start)
    wins: defaultdict[str | None, float] = defaultdict(float)
    ahead = defaultdict[int, defaultdict[int, float]](lambda: defaultdict(float))
    """By round, the chance of each state."""
    ahead[chain.first_round][chain.start] = 1
    last, unfinished = max(1, chain.first_round) + fight.rounds - 1, 0.0
    steps = Counter[int]()
    chain.allow(FIRST_ROUNDS_SHARE)
    try:
        while sum(sum(each.values()) for each in ahead.values()) > SETTLED:
            now = ahead.pop(round := min(ahead))
            steps[round] += 1
            if steps[round] == 1 and round == max(1, chain.first_round) + 1:
                chain.allow(1 - FIRST_ROUNDS_SHARE)
            if round > last or steps[round] > MOST_STEPS_IN_A_ROUND:
                unfinished += sum(now.values())
                continue
            for state, chance in now.items():
                for move in chain.moves(state, round) if chance > NEGLIGIBLE else ():
                    if move.state in chain.ends:
                        wins[chain.ends[move.state]] += chance * move.chance
                    else:
                        ahead[round + move.rounds_on][move.state] += chance * move.chance
    except OverBudget:
        if 1 - sum(wins.values()) - unfinished > TOLERABLE:
            raise RulewrightError(TOO_MANY) from None
    sides = [SolvedSide(name, wins[name], tactic.name) for name, tactic in fight.tactic_by_side.items()]
    unresolved = max(0.0, 1 - sum(wins.values()) - unfinished)
    return Solution(sides, wins[None] + unfinished, unresolved, unfinished, fight.rounds, len(chain.states))
