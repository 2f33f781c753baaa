"""Playing fights and counting what happens. Counts are whole numbers, so they add up alike in any order."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter
from random import Random
from typing import Any, TypeVar

from rulewright.engine import Act, Action, Character, Question
from rulewright.engine.drivers.sampling import SameLuck, Stalled
from rulewright.engine.rpg.expert import Remembering
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rpg.search import twin_of
from rulewright.engine.rules.play import Throw
from rulewright.lab.matchups import Matchup
from rulewright.lab.running_on import bring_on, leave_the_field, take_a_rest
from rulewright.text import loosely

T = TypeVar("T")

SHARES = 840
"""Harm is counted in these parts, so that up to eight attackers share it exactly."""

Tally = Counter[tuple[Any, ...]]
"""Keys begin with what is counted, and go on with whose it is. A key ending in 2 holds squares."""


def generator(seed: int, number: int, *, paired: bool = False) -> Random:
    """Each fight has its own, so that it plays alike wherever and whenever it is run."""
    return (SameLuck if paired else Random)(seed % 2**64 << 40 | number)


def _harm_of(who: Character) -> tuple[Callable[[Character], Any], int]:
    """How to read the first gauge, with whatever takes harm before it; and which way harm moves it."""
    if not (gauges := who.gauges()):
        return attrgetter("is_down"), 1
    if not gauges[0].field:
        return attrgetter("harm"), 1
    return attrgetter(gauges[0].field, *who.buffers), 1 if gauges[0].rises else -1


class Bout(SampledFight):
    """One fight of a matchup, which notes what is used and who harms whom."""

    def __init__(self, fight: Matchup, rng: Random, seating: int = 0) -> None:
        world = twin_of(fight.seatings[seating % len(fight.seatings)])
        super().__init__(world, rng, tactics=fight.tactic_by_side)
        self.cast = [world.character(who.id) for who in fight.fighters]
        self.used: list[tuple[Any, ...]] = []
        self.dealt: list[int] = []
        self.taken: list[int] = []
        """For each of the cast, and then for the foes of later fights."""
        self.rounds = self.won = 0
        """In all; and how many fights in a row the first side has won."""
        self._fight = fight
        self._read, self._sign = _harm_of(self.cast[0])
        self._watched: list[Character] = []
        self._sides: dict[str, str] = {}
        self._pairs: list[Throw] = []
        self._watch(self.cast)

    def _watch(self, fighters: Sequence[Character]) -> None:
        self._watched += fighters
        self.dealt += [0] * len(fighters)
        self.taken += [0] * len(fighters)
        self._sides |= {who.id: who.side for who in fighters}
        self._harms = list(map(self._read, self._watched))

    def _throw(self, throw: Throw) -> Any:
        self._pairs.append(throw)
        return super()._throw(throw)

    def ask(self, question: Question[T]) -> T:
        answer = self.decide(question)
        if question.who and (usage := question.usage(answer)):
            self.used.append(("used", question.who.side, usage))
        return answer

    def run(self, action: Action) -> None:
        if isinstance(action, Act):
            self.used.append(("used", self._sides.get(action.actor), action.usage()))
        super().run(action)
        harms = list(map(self._read, self._watched))
        if harms != self._harms:
            for index, (was, now) in enumerate(zip(self._harms, harms, strict=True)):
                if now != was:
                    change = sum(now) - sum(was) if isinstance(now, tuple) else now - was
                    if change * self._sign > 0:
                        self._blame(action, index, abs(change) * SHARES)
            self._harms = harms
        self._pairs.clear()

    def _blame(self, action: Action, index: int, harm: int) -> None:
        """Harm is dealt by the foes that its victim rolled with just now, or else by those who acted."""
        victim, cast = self._watched[index], self._watched
        self.taken[index] += harm
        others = [
            throw.against if throw.who is victim else throw.who
            for throw in self._pairs
            if throw.who is victim or throw.against is victim
        ]
        if not any(others):
            rollers = [throw.who for throw in self._pairs]
            others = [self.world.character(action.actor)] if isinstance(action, Act) else rollers
        foes = [number for number, each in enumerate(cast) if each.side != victim.side and each in others]
        for number in foes:
            self.dealt[number] += harm // len(foes)

    def _play_one(self) -> tuple[str | None, bool]:
        start = self.world.fight.round if self.world.fight else 0
        try:
            over = self.fight_out(self._fight.rounds)
        except Stalled:
            over = False
        assert self.world.fight
        self.rounds += min(self.world.fight.round - max(0, start - 1), self._fight.rounds)
        return next(iter(self.world.fight.standing_sides), None) if over else None, over

    def play(self) -> tuple[str | None, bool]:
        """The winning side, if any, and whether it ended. Of several fights, the first side must win all."""
        fight, (winner, over) = self._fight, self._play_one()
        self.won = int(winner == fight.sides[0])
        for number, later in enumerate(fight.later):
            if winner != fight.sides[0]:
                break
            if self.world.fight:
                leave_the_field(self, winner)
            if later is None:
                take_a_rest(self)
            else:
                self._watch(bring_on(self.world, later, number, fight.sides[1]))
                winner, over = self._play_one()
                self.won += winner == fight.sides[0]
        return winner, over


class SearchedBout(Bout, Remembering):
    """For a tactic that searches."""


def bout_of(fight: Matchup, seed: int, number: int, *, paired: bool = False) -> Bout:
    """`paired` is for one that is to be set beside another with the same seed and number."""
    kind = SearchedBout if fight.is_searched else Bout
    return kind(fight, generator(seed, number, paired=paired), number)


def _is_lost(who: Character, winner: str | None) -> bool:
    """Dead, or left dying with nobody of their side to help."""
    is_abandoned = winner != who.side and any(loosely(name).startswith("dying") for name in who.conditions())
    return who.is_dead or is_abandoned


def _count(tally: Tally, bout: Bout, number: int, winner: str | None, over: bool) -> None:
    tally.update([("fights",), ("wins", winner) if over else ("unfinished",), *bout.used])
    tally["seated", number % 2, winner] += 1
    tally["won in a row", bout.won] += 1
    tally["rounds",] += bout.rounds
    tally["rounds", 2] += bout.rounds**2
    listed = len(bout.cast)
    for who, dealt, taken in zip(bout.cast, bout.dealt[:listed], bout.taken[:listed], strict=True):
        if who.is_down:
            tally["falls", who.id] += 1
            tally["dies", who.id] += _is_lost(who, winner)
        for name, harm in ("dealt", dealt), ("taken", taken):
            if harm:
                tally[name, who.id] += harm
                tally[name, who.id, 2] += harm * harm


def matching_sides(first: Matchup, other: Matchup) -> tuple[str, ...]:
    """The other's sides, in the order that matches the first's: by name if they share them, else by place."""
    return first.sides if set(first.sides) == set(other.sides) else other.sides


def play_batch(fights: Sequence[Matchup], seed: int, numbers: range) -> list[Tally]:
    """A tally for each matchup, on the same dice. Later ones also count how they differ from the first."""
    tallies = [Tally() for _ in fights]
    for number in numbers:
        first = None
        for fight, tally in zip(fights, tallies, strict=True):
            bout = bout_of(fight, seed, number, paired=len(fights) > 1)
            winner, over = bout.play()
            _count(tally, bout, number, winner, over)
            won = None if winner is None else matching_sides(fights[0], fight).index(winner)
            if tally is tallies[0]:
                first = won
            elif won != first:
                tally.update([("gained", won), ("lost", first)])
    return tallies
