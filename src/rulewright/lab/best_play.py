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
from rulewright.lab.chains import MOST_BRANCHES, SETTLED, TOLERABLE, State, with_its_round_watched
from rulewright.lab.decisions import Moment, Node, last_first, prefer_the_tactic, settle, visits
from rulewright.lab.matchups import Matchup
from rulewright.lab.setups import USUAL_ROUNDS

MOST_BRANCHES_AN_ACTION = 50_000
AN_ACTION = 6
"""What looking into one costs besides, in branches."""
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
        self.spent, self.usual = 0, 0.0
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
        self._follow_to_the_end(MOST_BRANCHES)
        self.usual, self.spent = self.start.value, 0  # The tactic's own play costs no effort.
        for look in range(1, LOOKS + 1):
            if self._look(effort * look**2 // LOOKS**2, effort, note):
                break
            settle(self.start, ROUGHLY)
        self._follow_to_the_end(effort + MOST_BRANCHES)
        return self

    def _follow_to_the_end(self, most: int) -> None:
        """Until the best play so far leads to nothing unknown."""
        while True:
            settle(self.start, SETTLED / 100)
            prefer_the_tactic(self.start)
            unknown = [(node, times) for node, times in visits(self.start).items() if node.is_unknown]
            if (left := sum(times for _, times in unknown)) < SETTLED or self.spent > most:
                break
            for node, chance in unknown:
                if node.is_unknown and self.spent <= most and chance > left * SETTLED:
                    self._expand(node, tries=False)
                    unknown += [(after, chance * share) for after, share in node.chances]
        if left > TOLERABLE:
            raise OverBudget

    def _look(self, until: int, most: int, note: Callable[[int], None]) -> bool:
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
                note(min(self.spent, most))
            seen.add(node)
            if node.untried and not is_a_try and node not in self._too_large:
                heappush(ahead, (weight * TRYING, next(order), node, True))
            for after, share in _attention(node):
                share = 1 / TRYING if is_a_try else share
                heappush(ahead, (weight * share, next(order), after, False))
        return True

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

    def _ways(self, action: Action) -> _Ways:
        self.odds.budget = MOST_BRANCHES_AN_ACTION
        try:
            return self.odds.ways(action)
        finally:
            self.spent += MOST_BRANCHES_AN_ACTION - self.odds.budget + AN_ACTION

    def _leads_to(self, ways: _Ways) -> list[object]:
        mark, reached = self._world.mark(), list[object]()
        for outcome, chance in ways.items():
            self._world.apply(outcome.changes)
            reached.append((self._state(outcome.queued), chance))
            self._world.rollback(mark)
        return reached

    def _all_ways(self, state: State, round: int, *, tries: bool) -> dict[Action, _Ways]:
        """Whatever reads the round must go the same in the next that should be alike, and in the last."""
        self._go_to(state, round)
        self.odds.tries, self.odds.has_a_choice = tries, False
        actions = self._actions(state, tries=tries)
        found, timed, is_timed = dict[Action, _Ways](), dict[Action, object](), bool(self._readings)
        is_one_of_many = self._period and round > self._first
        for action in actions:
            self._readings.clear()
            found[action] = self._ways(action)
            if self._readings and is_one_of_many:
                timed[action] = self._leads_to(found[action])
        if is_one_of_many and (is_timed or timed):
            for later in round + self._period, self._last - (self._last - round) % self._period:
                self._go_to(state, later)
                if is_timed and self._actions(state, tries=tries) != actions:
                    raise _Timed
                if any(self._leads_to(self._ways(action)) != now for action, now in timed.items()):
                    raise _Timed
            self._go_to(state, round)
        return found

    def _expand(self, node: Node, *, tries: bool) -> None:
        """By the tactic's choice; or if it `tries`, by every one."""
        world, (state, round) = self._world, node.state
        try:
            found = self._all_ways(state, round, tries=tries)
        except OverBudget:
            if not tries:
                raise
            self._too_large.add(node)
            return
        node.untried = self.odds.has_a_choice and not tries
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
