"""A small fight with one side playing its best. Its choices are tried where they matter most, and then on."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count
from math import exp
from typing import Any

from rulewright.engine import Action, Deed, Fight, World
from rulewright.engine.drivers.odds import Outcome
from rulewright.engine.rpg.effects import all_conditions
from rulewright.engine.rpg.expert import is_worth_a_try
from rulewright.engine.rpg.fights import StartFight, ready_to_fight
from rulewright.engine.rpg.movement import Going
from rulewright.engine.rpg.offers import decision, legal_actions, next_action
from rulewright.engine.rules.play import OverBudget
from rulewright.engine.rules.tactics import Tactics
from rulewright.lab.branching import Asked, Branching
from rulewright.lab.chains import MOST_BRANCHES, SETTLED, State, with_its_round_watched
from rulewright.lab.decisions import Moment, Node, last_first, prefer_the_tactic, settle, visits
from rulewright.lab.matchups import Matchup
from rulewright.lab.setups import USUAL_ROUNDS

MOST_BRANCHES_A_STATE = 50_000
A_STATE = 6
"""What looking into a state costs, in branches."""
LOOKS = 12
"""How often the search stops to see what is best so far."""
ROUGHLY = 1e-5
TRYING = 1e-4
"""A choice's consequences are followed until they are this much less likely than the next choice to try."""
SECOND_BEST, BEHIND_BY, HOPELESS = 0.1, 0.03, 1e-3
"""A choice that is not the best gets this share of attention, less by e for each so much, down to that."""

_Ways = Mapping[Outcome, Any]


class _Timed(Exception):
    """A rule goes differently in later rounds."""


def _moment(world: World, who: str) -> Moment:
    cast = sorted(world.cast, key=lambda each: each.id)
    return Moment(
        who,
        {(each.name, gauge.name): gauge.value for each in cast for gauge in each.gauges()},
        tuple((each.name, condition) for each in cast for condition in all_conditions(each)),
    )


def _attention(node: Node) -> Iterator[tuple[Node, float]]:
    """What comes after it, each with its share."""
    yield from node.chances
    for number, (after, _) in enumerate(node.choices):
        share = max(HOPELESS, SECOND_BEST * exp(-max(0, node.value - after.value) / BEHIND_BY))
        yield after, 1 if number == node.best else share


class BestPlay:
    """Where the side has not tried its other choices, it follows its tactic, so every value is exact.

    After the first, each round is taken to be like the one a `period` earlier; with 0, like no other.
    """

    def __init__(self, fight: Matchup, start: World, side: str, period: int) -> None:
        self._world, self._readings = with_its_round_watched(start)
        world = self._world
        self.odds = Branching(world, side, fight.tactic_by_side)
        self._side, self._tactics = side, Tactics(world.game.tactic(), fight.tactic_by_side)
        self._first = max(1, world.fight.round if world.fight else 0)
        self._last, self._period = self._first + fight.rounds - 1, period
        self.states: dict[tuple[State, int], Node] = {}
        self.spent = 0
        self._too_large: set[Node] = set()
        self.start = self._here(() if world.fight else (StartFight(ready_to_fight(world)),))

    @classmethod
    def of(
        cls, fight: Matchup, start: World, side: str, effort: int, note: Callable[[int], None]
    ) -> "BestPlay":
        """`note` is told the effort spent. Raises `OverBudget` if not even the tactic can be followed."""
        for period in (1, 2) if fight.rounds >= USUAL_ROUNDS else ():
            with suppress(_Timed):
                return cls(fight, start, side, period)._searched(effort, note)
        return cls(fight, start, side, 0)._searched(effort, note)

    @property
    def is_proven(self) -> bool:
        """Whether every choice has been tried, wherever any could lead."""
        return not any(node.untried or node.is_unknown for node in last_first(self.start))

    def _searched(self, effort: int, note: Callable[[int], None]) -> "BestPlay":
        self._look(0, MOST_BRANCHES)
        self.spent = 0  # The tactic's own play costs no effort.
        for look in range(1, LOOKS + 1):
            is_done = self._look(effort * look**2 // LOOKS**2, effort)
            note(min(self.spent, effort))
            if is_done:
                break
            settle(self.start, ROUGHLY)
        while True:
            settle(self.start, SETTLED / 100)
            prefer_the_tactic(self.start)
            unknown = {node: times for node, times in visits(self.start).items() if node.is_unknown}
            if sum(unknown.values()) < SETTLED or self.spent > effort + MOST_BRANCHES:
                return self
            self._follow(unknown, SETTLED / 10_000, effort + MOST_BRANCHES)

    def _look(self, until: int, most: int) -> bool:
        """Go over the graph, the likeliest first, and add to it. Returns whether nothing is left to add."""
        order, seen = count(), set[Node]()
        ahead = [(-1.0, next(order), self.start, False)]
        while ahead:
            weight, _, node, is_a_try = heappop(ahead)
            if not is_a_try and node in seen:
                continue
            if is_a_try or node.is_unknown:
                if self.spent >= (until if is_a_try else most):
                    return False
                self._expand(node, tries=is_a_try)
            seen.add(node)
            if node.untried and not is_a_try and node not in self._too_large:
                heappush(ahead, (weight * TRYING, next(order), node, True))
            for after, share in _attention(node):
                share = 1 / TRYING if is_a_try else share
                heappush(ahead, (weight * share, next(order), after, False))
        return True

    def _follow(self, chances: dict[Node, float], least: float, most: int) -> None:
        """By the tactic alone, into all that is unknown from these nodes on."""
        waiting = list(chances.items())
        for node, chance in waiting:
            if node.is_unknown and self.spent <= most:
                self._expand(node, tries=False)
                waiting += [
                    (after, chance * share) for after, share in node.chances if chance * share > least
                ]

    def _state(self, queued: tuple[Action, ...]) -> tuple[State, int]:
        round = 0
        if fight := self._world.fight:
            round, fight.round = fight.round, 0
        if self._period and round > self._first:
            round = self._first + 1 + (round - self._first - 1) % self._period
        return State(self._world.changes(), queued), round

    def _here(self, queued: tuple[Action, ...]) -> Node:
        key = self._state(queued)
        if not (node := self.states.get(key)):
            node = self.states[key] = Node(state=key)
            if (fight := self._world.fight) and fight.is_over and not queued:
                node.end = next(iter(fight.standing_sides), None), True
                node.value = float(node.end[0] == self._side)
            elif key[1] > self._last:
                node.end = None, False
        return node

    def _go_to(self, state: State, round: int) -> None:
        self._world.rollback()
        self._world.apply(state.changes)
        if self._world.fight:
            self._world.fight.round = round
        self._readings.clear()

    def _actions(self, state: State, *, tries: bool) -> list[Action]:
        """Moves are only those that a tactic would make, since there is no end to where one can walk."""
        if state.queued:
            return [state.queued[0]]
        world = self._world
        fight = world.get(Fight, "fight")
        usual = next_action(fight, self._tactics)
        if fight.upkeep() or (who := fight.acting()[0]).side != self._side:
            return [usual]
        self.odds.has_a_choice = True
        if not tries:
            return [usual]
        legal = (
            action
            for action in legal_actions(who)
            if is_worth_a_try(action, world) and not isinstance(action, Going)
            if not isinstance(action, Deed) or not action.route(world)
        )
        return list(dict.fromkeys([usual, *(decision(own, who) for own in world.game.tactics), *legal]))

    def _ways(self, state: State, round: int, *, tries: bool) -> dict[Action, _Ways]:
        self._go_to(state, round)
        self.odds.budget, self.odds.tries, self.odds.has_a_choice = MOST_BRANCHES_A_STATE, tries, False
        try:
            return {action: self.odds.ways(action) for action in self._actions(state, tries=tries)}
        finally:
            self.spent += MOST_BRANCHES_A_STATE - self.odds.budget + A_STATE * (1 + 5 * tries)

    def _leads_to(self, found: Mapping[Action, _Ways]) -> list[object]:
        mark, reached = self._world.mark(), list[object]()
        for ways in found.values():
            for outcome, chance in ways.items():
                self._world.apply(outcome.changes)
                reached.append((self._state(outcome.queued), chance))
                self._world.rollback(mark)
        return reached

    def _check_later_rounds(self, state: State, round: int, now: list[object], *, tries: bool) -> None:
        """The next that should be alike, and the last."""
        for later in round + self._period, self._last - (self._last - round) % self._period:
            if self._leads_to(self._ways(state, later, tries=tries)) != now:
                raise _Timed
        self._go_to(state, round)

    def _expand(self, node: Node, *, tries: bool) -> None:
        """By the tactic's choice; or if it `tries`, by every one."""
        world, (state, round) = self._world, node.state
        try:
            found = self._ways(state, round, tries=tries)
        except OverBudget:
            if not tries:
                raise
            self._too_large.add(node)
            return
        node.untried = self.odds.has_a_choice and not tries
        if self._readings and self._period and round > self._first:
            self._check_later_rounds(state, round, self._leads_to(found), tries=tries)
        mark, is_a_choice = world.mark(), len(found) > 1
        node.chances = []
        moment = _moment(world, "") if tries else None
        if moment and is_a_choice:
            node.moment = moment._replace(who=world.get(Fight, "fight").acting()[0].name)
        for action, ways in found.items():
            after = Node() if is_a_choice else node
            if is_a_choice:
                node.choices.append((after, action.label(world)))
            forks: dict[tuple[int, ...], Node] = {}
            for outcome, chance in ways.items():
                world.apply(outcome.changes)
                reached = self._here(state.queued[1:] + outcome.queued)
                _answered(after, outcome.result, forks, moment).chances.append((reached, float(chance)))
                world.rollback(mark)
            _share_out(after)


def _answered(
    node: Node, answers: tuple[Asked, ...], forks: dict[tuple[int, ...], Node], moment: Moment | None
) -> Node:
    """The node that these answers lead to, made as it is needed."""
    for asked in answers:
        if not (fork := forks.get(asked.after)):
            assert moment
            fork = Node(moment=moment._replace(who=asked.who, why=asked.why, question=asked.text))
            forks[asked.after] = fork
            node.chances.append((fork, -1))
        if asked.answer == len(fork.choices):
            fork.choices.append((Node(), asked.label))
        node = fork.choices[asked.answer][0]
    return node


def _share_out(node: Node) -> float:
    """Chances are counted from the top of the action: make them from here. Returns that of being here."""
    shares = [
        (after, max(_share_out(answer) for answer, _ in after.choices) if chance < 0 else chance)
        for after, chance in node.chances
    ]
    whole = sum(chance for _, chance in shares)
    node.chances = [(after, chance / whole) for after, chance in shares]
    return whole
