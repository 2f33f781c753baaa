"""The states of a small fight, and the chance of each step from one to another."""

from copy import copy
from dataclasses import replace
from types import new_class
from typing import Any, NamedTuple

from msgspec.structs import asdict

from rulewright.engine import Action, Fight, World
from rulewright.engine.drivers.odds import Odds
from rulewright.engine.rpg.fights import StartFight, ready_to_fight
from rulewright.engine.rpg.offers import next_action
from rulewright.engine.rules.play import OverBudget
from rulewright.engine.rules.tactics import Tactics
from rulewright.engine.state.entities import Change
from rulewright.lab.matchups import Matchup

MOST_STATES = 25_000
MOST_BRANCHES = 600_000
FIRST_ROUNDS_SHARE = 0.1
"""Of each budget. A fight that needs more would run out later, so it is refused at once."""
SETTLED = 1e-9
"""The chance left in play at which it stops."""
TOLERABLE = 1e-3
"""The most that may be unresolved when the budget runs out."""


class State(NamedTuple):
    """Every field that differs from the start, so that none that a rule reads is left out, but the round."""

    changes: tuple[Change, ...]
    queued: tuple[Action, ...]


class _Move(NamedTuple):
    state: int
    rounds_on: int
    chance: float


def with_its_round_watched(start: World) -> tuple[World, list[None]]:
    """A copy, and a list that grows each time that its fight's round is read."""
    kind, readings = start.game.fight, list[None]()
    slot: Any = kind.round

    def read(fight: Fight) -> Any:
        readings.append(None)
        return slot.__get__(fight)

    watched: Any = new_class(kind.__name__, (kind,))
    watched.round = property(read, slot.__set__)
    pieces = [watched(**asdict(each)) if isinstance(each, Fight) else copy(each) for each in start]
    return World(replace(start.game, fight=watched), pieces, start.switches), readings


class Chain:
    """States are numbered, as their hashes are dear. Moves that never read the round serve every round."""

    def __init__(self, fight: Matchup, start: World) -> None:
        self._world, self._readings = with_its_round_watched(start)
        world = self._world
        self._odds = Odds(world, budget=0, tactics=fight.tactic_by_side)
        self._most_states = 0
        self._tactics = Tactics(world.game.tactic(), fight.tactic_by_side)
        self._numbers: dict[State, int] = {}
        self.states: list[State] = []
        self._moves: dict[tuple[int, int | Action | None], list[_Move]] = {}
        self.ends: dict[int, str | None] = {}
        """For a state in which the fight is over, the winner."""
        self.start, self.first_round = self._here(() if world.fight else (StartFight(ready_to_fight(world)),))

    def allow(self, share: float) -> None:
        self._most_states += int(share * MOST_STATES)
        self._odds.budget += int(share * MOST_BRANCHES)

    def _here(self, queued: tuple[Action, ...]) -> tuple[int, int]:
        """The world's state, and its round."""
        round, over = 0, False
        if fight := self._world.fight:
            round, over, fight.round = fight.round, fight.is_over, 0
        state = State(self._world.changes(), queued)
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            if fight and over and not queued:
                self.ends[number] = next(iter(fight.standing_sides), None)
        return number, round

    def moves(self, number: int, round: int) -> list[_Move]:
        """Raises `OverBudget`."""
        if known := self._moves.get((number, None)) or self._moves.get((number, round)):
            return known
        if len(self.states) > self._most_states:
            raise OverBudget
        world, (changes, queued) = self._world, self.states[number]
        world.rollback()
        world.apply(changes)
        if world.fight:
            world.fight.round = round
        self._readings.clear()
        action = queued[0] if queued else next_action(world.get(Fight, "fight"), self._tactics)
        key = round if self._readings else None
        if not (moves := self._moves.get((number, action), [])):
            self._readings.clear()
            outcomes = self._odds.outcomes(lambda play: action.rule(play) and None)
            if self._readings:
                key = round
            else:
                self._moves[number, action] = moves
            mark = world.mark()
            for outcome, chance in outcomes.items():
                world.apply(outcome.changes)
                state, then = self._here(queued[1:] + outcome.queued)
                moves.append(_Move(state, then - round, float(chance)))
                world.rollback(mark)
        self._moves[number, key] = moves
        return moves
