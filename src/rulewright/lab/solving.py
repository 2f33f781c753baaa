"""A small fight with no sampling: probability is pushed forward through its states, which merge."""

from collections import defaultdict
from typing import NamedTuple

from rulewright.engine import Action, Value
from rulewright.engine.entities import Change
from rulewright.engine.fight import StartFight, ready_to_fight
from rulewright.engine.odds import Odds, OverBudget
from rulewright.engine.tactics import Tactics
from rulewright.errors import RulewrightError
from rulewright.lab.matchups import Matchup
from rulewright.lab.mustering import as_matchup
from rulewright.lab.simulating import AnyFight

MOST_AT_ONCE = 4000
"""States that are alive together. Large fights pass this within a round, so they are refused quickly."""
MOST_BRANCHES = 1_500_000
MOST_STEPS_IN_A_ROUND = 2000
NEGLIGIBLE = 1e-12
"""The chance below which a state is not followed."""
SETTLED = 1e-9
"""The chance left in play at which it stops."""
TOLERABLE = 1e-3
"""The most that may be unresolved when the budget runs out."""


class SolvedSide(Value):
    name: str
    win_rate: float
    tactic: str


class Solution(Value):
    """The rates and `unresolved` add up to 1."""

    sides: list[SolvedSide]
    draw_rate: float
    unresolved: float
    """The chance of the lines of play that were not followed to their end."""
    unfinished: float
    """The part of the draws that was still going at the round limit."""
    round_limit: int
    states: int


class _State(NamedTuple):
    """Every field that differs from the start, so none that a rule reads is ever left out."""

    changes: tuple[Change, ...]
    queued: tuple[Action, ...]


class _Chain:
    """States are numbered, as their hashes are dear."""

    def __init__(self, fight: Matchup) -> None:
        self.world = world = fight._world.copy()
        self._odds = Odds(world, budget=MOST_BRANCHES, tactics=fight._tactic_by_side)
        self._tactics = Tactics(world.game.tactic(), fight._tactic_by_side)
        self._numbers: dict[_State, int] = {}
        self._states: list[_State] = []
        self._moves: dict[int, list[tuple[int, float]]] = {}
        self.rounds: list[int] = []
        self.ends: dict[int, str | None] = {}
        """For a state in which the fight is over, the winner."""
        self.start = self._number(() if world.fight else (StartFight(ready_to_fight(world)),))

    def _number(self, queued: tuple[Action, ...]) -> int:
        state = _State(self.world.changes(), queued)
        number = self._numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            fight = self.world.fight
            self._states.append(state)
            self.rounds.append(fight.round if fight else 0)
            if fight and not queued and fight.is_over:
                self.ends[number] = next(iter(fight.standing_sides), None)
        return number

    def moves(self, number: int) -> list[tuple[int, float]]:
        """Raises `OverBudget`."""
        if number not in self._moves:
            world, (changes, queued) = self.world, self._states[number]
            world.rollback()
            world.apply(changes)
            action = queued[0] if queued else self._tactics.next_action(world.get(world.game.fight, "fight"))
            mark, moves = world.mark(), []
            for outcome, chance in self._odds.outcomes(lambda play: action.rule(play) and None).items():
                world.apply(outcome.changes)
                moves.append((self._number(queued[1:] + outcome.queued), float(chance)))
                world.rollback(mark)
            self._moves[number] = moves
        return self._moves[number]


def solve(fight: AnyFight) -> Solution:
    """Given a game or its id, its sample duel. Raises for a fight with too many states."""
    fight = as_matchup(fight, scene=2)
    if any(each.draws for each in fight._tactic_by_side.values()):
        raise RulewrightError("A tactic that chooses at random cannot be solved. Use `simulate`.")
    chain = _Chain(fight)
    wins: defaultdict[str | None, float] = defaultdict(float)
    now, later = {chain.start: 1.0}, defaultdict[int, float](float)
    round = max(1, chain.rounds[chain.start])
    last, steps, unfinished = round + fight._rounds - 1, 0, 0.0
    try:
        while sum(now.values()) + sum(later.values()) > SETTLED:
            if not now:
                round, steps, now, later = round + 1, 0, later, defaultdict(float)
            if round > last or (steps := steps + 1) > MOST_STEPS_IN_A_ROUND:
                unfinished, now = unfinished + sum(now.values()), {}
                continue
            following = defaultdict[int, float](float)
            for state, chance in now.items():
                for next_state, step in chain.moves(state) if chance > NEGLIGIBLE else ():
                    if next_state in chain.ends:
                        wins[chain.ends[next_state]] += chance * step
                    else:
                        (later if chain.rounds[next_state] > round else following)[next_state] += (
                            chance * step
                        )
                if len(following) + len(later) > MOST_AT_ONCE:
                    raise OverBudget
            now = following
    except OverBudget:
        if 1 - sum(wins.values()) - unfinished > TOLERABLE:
            raise RulewrightError(
                "That fight has too many states to solve. Use `simulate`, which takes a fight of any size."
            ) from None
    sides = [SolvedSide(name, wins[name], tactic.name) for name, tactic in fight._tactic_by_side.items()]
    unresolved = max(0.0, 1 - sum(wins.values()) - unfinished)
    return Solution(sides, wins[None] + unfinished, unresolved, unfinished, fight._rounds, len(chain.rounds))
