"""What a side's options are called, and tactics that insist on one or do without it."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from random import Random
from typing import Any, TypeVar

from rulewright.engine import Action, Character, Fight, Question, Tactic
from rulewright.engine.rpg.expert import actions_to_weigh, going_on, is_worth_a_try, weigh_actions
from rulewright.engine.rpg.movement import Going
from rulewright.engine.rpg.offers import candidates, decision, is_legal
from rulewright.engine.rpg.search import answers_to_weigh, weigh
from rulewright.engine.rpg.tactics import GIVING_UP

T = TypeVar("T")
NO_OPTIONS = *GIVING_UP, "End turn", "Pass", ""
"""Nobody asks what these are worth."""
MOST_PLAIN_ANSWERS = 8
MOST_SEARCHED = 12
"""Decisions for each fighter. A fight that drags on beyond them is left to the tactic."""
MOST_IN_A_ROUND = 6
"""So that insisting on something free does not hold the fight up for ever."""


def name_of(question: Question[T], answer: T) -> str:
    """Empty for an answer that means nothing outside this one question, such as a square or a foe."""
    if usage := question.usage(answer):
        return usage
    if isinstance(answer, bool):
        return f"{question.why}={'yes' if answer else 'no'}"
    is_plain = isinstance(answer, str | int) and not (question.who and str(answer) in question.who.world)
    return f"{question.why}={answer}" if is_plain else ""


def actions_called(who: Character, names: Sequence[str]) -> list[Action]:
    """The legal ones, in the order of the names."""
    found = (
        action
        for action in candidates(who)
        if action.usage() in names and is_legal(action, who.world) and is_worth_a_try(action, who.world)
    )
    return sorted(found, key=lambda action: names.index(action.usage()))


class Noting(Tactic):
    """Plays as another does, and notes each option that it had."""

    weighs_abilities = True

    def __init__(self, tactic: Tactic, seen: dict[str, None]) -> None:
        self._tactic, self._seen = tactic, seen

    def act(self, character: Character) -> Action:
        usual = decision(self._tactic, character)
        self._seen |= {action.usage(): None for action in actions_to_weigh(character, usual)}
        return usual

    def answer(self, question: Question[T]) -> T:
        options = question.options()
        if options[1:] and (question.usage(options[0]) or len(options) <= MOST_PLAIN_ANSWERS):
            self._seen |= {name_of(question, option): None for option in options}
        return self._tactic.answer(question)


class Insisting(Tactic):
    """Takes one option at every chance, or only at each fighter's first. Otherwise it plays as another."""

    weighs_abilities = True

    def __init__(self, tactic: Tactic, option: str, *, once: bool = False) -> None:
        self._tactic, self._option, self._once = tactic, option, once
        self.name, self.draws = f"{'first' if once else 'always'} {option}", True
        self._taken = Counter[tuple[str, int]]()

    def for_fight(self, rng: Random) -> Tactic:
        return Insisting(self._tactic.for_fight(rng), self._option, once=self._once)

    def _chosen(self, who: Character, usual: T, wanted: Sequence[T]) -> T:
        when = who.id, 0 if self._once or not who.world.fight else who.world.fight.round
        if not wanted or self._taken[when] >= (1 if self._once else MOST_IN_A_ROUND):
            return usual
        self._taken[when] += 1
        aim = getattr(usual, "target", None)
        return next((option for option in wanted if getattr(option, "target", None) == aim), wanted[0])

    def act(self, character: Character) -> Action:
        usual = decision(self._tactic, character)
        if "=" in self._option:
            return usual
        is_it = usual.usage() == self._option
        return self._chosen(character, usual, [usual] if is_it else actions_called(character, [self._option]))

    def answer(self, question: Question[T]) -> T:
        usual = self._tactic.answer(question)
        if not (question.who and (question.usage(usual) or self._option.startswith(f"{question.why}="))):
            return usual
        options = [usual] if name_of(question, usual) == self._option else question.options()
        wanted = [option for option in options if name_of(question, option) == self._option]
        return self._chosen(question.who, usual, wanted)


class DoingWithout(Tactic):
    """Plays as another, but in place of one option takes the first attack or answer of `ranked`."""

    weighs_abilities = draws = True

    def __init__(self, tactic: Tactic, option: str, ranked: Sequence[str]) -> None:
        self._tactic, self.option = tactic, option
        self._ranked = [name for name in ranked if name != option]
        self._taken = Counter[tuple[str, int]]()

    def for_fight(self, rng: Random) -> Tactic:
        return DoingWithout(self._tactic.for_fight(rng), self.option, self._ranked)

    def act(self, character: Character) -> Action:
        if (usual := decision(self._tactic, character)).usage() != self.option:
            return usual
        fight = character.world.get(Fight, "fight")
        self._taken[when := (character.id, fight.round)] += 1
        others = actions_called(character, self._ranked) if self._taken[when] <= MOST_IN_A_ROUND else ()
        foes = [foe.id for foe in character.foes()]
        attacks = (
            deed for deed in others if getattr(deed, "target", None) in foes and not isinstance(deed, Going)
        )
        return next(attacks, None) or fight.idle(character)

    def answer(self, question: Question[T]) -> T:
        if name_of(question, usual := self._tactic.answer(question)) != self.option:
            return usual
        named = {name_of(question, option): option for option in reversed(question.options())}
        del named[self.option]
        best = (named[name] for name in self._ranked if name in named)
        return next(best, next(reversed(named.values()), usual))


class PlayingWell(Tactic):
    """The expert's search, from a given tactic, without any option that that is `DoingWithout`.

    It notes its choices in `made`, by name. It repeats those of `opening` with no search.
    """

    name = "expert"
    weighs_abilities = draws = searches = True

    def __init__(
        self,
        tactic: Tactic,
        effort: int,
        fighters: int,
        made: list[tuple[str, Any]],
        opening: Sequence[Any] = (),
    ) -> None:
        self._tactic, self._effort, self._made, self._opening = tactic, effort, made, opening
        self._barred = tactic.option if isinstance(tactic, DoingWithout) else None
        self._seed, self._most = 0, MOST_SEARCHED * fighters

    def for_fight(self, rng: Random) -> Tactic:
        fresh = copy(self)
        fresh._seed, fresh._tactic = rng.getrandbits(48), self._tactic.for_fight(rng)
        return fresh

    def _choose(
        self, options: Sequence[T], name: Callable[[T], str], best: Callable[[Sequence[T], Random], T]
    ) -> T:
        number = len(self._made)
        if number < len(self._opening):
            chosen: T = self._opening[number]
        else:
            allowed = [option for option in options if name(option) != self._barred] or options[:1]
            is_open = allowed[1:] and number < self._most
            chosen = best(allowed, Random(self._seed + number)) if is_open else allowed[0]
        self._made.append((name(chosen), chosen))
        return chosen

    def act(self, character: Character) -> Action:
        def best(options: Sequence[Action], dice: Random) -> Action:
            return weigh_actions(character, options, dice, self._effort, tactic=self._tactic)[0].option

        usual = decision(self._tactic, character)
        options = actions_to_weigh(character, usual) if len(self._made) < self._most else [usual]
        return self._choose(options, lambda action: action.usage(), best)

    def answer(self, question: Question[T]) -> T:
        return self._tactic.answer(question)

    def answer_knowing(self, question: Question[T], begin: Callable[[T, Random], Any]) -> T:
        who = question.who
        assert who

        def best(options: Sequence[T], dice: Random) -> T:
            return weigh(options, going_on(begin, who.side, self._tactic), who.side, dice, self._effort)[
                0
            ].option

        options = answers_to_weigh(question, self.answer(question))
        if not any(name_of(question, option) for option in options):
            return options[0]
        return self._choose(options, lambda option: name_of(question, option), best)
