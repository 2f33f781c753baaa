"""The odds on a button: an action's verdict and the expected change in gauges."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any, TypeVar

from rulewright.engine.actions import Action, actor_of
from rulewright.engine.entities import Value
from rulewright.engine.live import plain
from rulewright.engine.modifiers import Extra
from rulewright.engine.odds import MOST_BRANCHES, Odds, Outcome, OverBudget
from rulewright.engine.play import Verdict
from rulewright.engine.questions import Question
from rulewright.engine.readings import Reading
from rulewright.engine.sampling import Sample
from rulewright.engine.tape import Answered, Tape, Thrown, question_key, roll_key
from rulewright.engine.world import Character, Player, World

T = TypeVar("T")

SAMPLES = 2000


class Chance(Value):
    who: str | None
    """Whose verdict it is, when an action has several."""
    verdict: Verdict
    chance: Fraction


class Shift(Value):
    who: str
    gauge: str
    mean: Fraction
    certain: bool


class Forecast(Value):
    exact: bool
    verdicts: tuple[Chance, ...]
    shifts: tuple[Shift, ...]
    falls: tuple[tuple[str, Fraction], ...]
    """By character, the chance of going down."""
    assumed: tuple[tuple[str, str], ...]
    involved: tuple[str, ...]


class _Onward(Sample):
    """Samples the rest of an action, given what has happened so far."""

    def __init__(self, world: World, extras: Sequence[Extra], given: Tape) -> None:
        super().__init__(world, Random(0), extras)
        self._given = {entry.key: entry for entry in given}

    def _throw(
        self,
        who: Character | Player | None,
        count: int,
        sides: int,
        why: str,
        against: Character | None,
        repeat: int,
        read: Reading[Any],
    ) -> Any:
        key = roll_key(who, why, against, (*self._attempts, repeat))
        if isinstance(thrown := self._given.get(key), Thrown):
            return read.read(thrown.shown)
        return super()._throw(who, count, sides, why, against, repeat, read)

    def ask(self, question: Question[T]) -> T:
        if isinstance(answered := self._given.get(question_key(question, self._attempts)), Answered):
            return next(each for each in question.options() if plain(each) == answered.answer)
        return super().ask(question)


def sampled(
    world: World, action: Action, extras: Sequence[Extra] = (), given: Tape = (), samples: int = SAMPLES
) -> dict[Outcome, Fraction]:
    play, mark = _Onward(world, extras, given), world.mark()
    seen: Counter[Outcome] = Counter()
    for _ in range(samples):
        play.queued, play._throws = [], 0
        seen[Outcome(action.rule(play), world.changes(mark), tuple(play.queued))] += 1
        world.rollback(mark)
    return {outcome: Fraction(count, samples) for outcome, count in seen.items()}


def forecast(
    world: World, action: Action, extras: Sequence[Extra] = (), given: Tape = (), budget: int = MOST_BRANCHES
) -> Forecast:
    """Exact within the budget; past it, an estimate from a fixed seed."""
    odds = Odds(world, extras, given=given, budget=budget)
    try:
        exact, outcomes = True, odds.outcomes(action.rule)
    except OverBudget:
        exact, outcomes = False, sampled(world, action, extras, given)

    verdicts: dict[tuple[str | None, Verdict], Fraction] = {}
    moves: dict[tuple[str, str], dict[int, Fraction]] = {}
    falls: dict[str, Fraction] = {}
    involved = dict(odds.involved)
    for (result, changes, _), chance in outcomes.items():
        for whose in [(None, result)] if isinstance(result, Verdict) else result or ():
            verdicts[whose] = verdicts.get(whose, 0) + chance
        ids = dict.fromkeys(change.id for change in changes if change.field)
        touched = [found for id in ids if (found := world.find(Character, id))]
        before = [({gauge.name: gauge.value for gauge in each.gauges()}, each.is_down) for each in touched]
        mark = world.mark()
        world.apply(changes)
        for character, (values, was_down) in zip(touched, before, strict=True):
            involved[character.id] = None
            for gauge in character.gauges():
                if shift := gauge.value - values.get(gauge.name, gauge.value):
                    seen = moves.setdefault((character.id, gauge.name), {})
                    seen[shift] = seen.get(shift, 0) + chance
            if character.is_down and not was_down:
                falls[character.id] = falls.get(character.id, 0) + chance
        world.rollback(mark)

    tones = ["good", "even", "bad"]
    ranked = sorted(verdicts.items(), key=lambda each: tones.index(each[0][1].tone))
    return Forecast(
        exact,
        tuple(Chance(who, verdict, chance) for (who, verdict), chance in ranked),
        tuple(
            Shift(who, gauge, sum((by * p for by, p in seen.items()), Fraction()), list(seen.values()) == [1])
            for (who, gauge), seen in moves.items()
        ),
        tuple(falls.items()),
        tuple(each for each in odds.assumed.items() if each[0] != actor_of(action)),
        tuple(involved),
    )
