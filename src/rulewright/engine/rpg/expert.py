"""A tactic for any game, which searches its legal actions and answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from rulewright.engine.rpg.abilities import UseAbility
from rulewright.engine.rpg.deeds import Deed, is_misaimed
from rulewright.engine.rpg.movement import Going
from rulewright.engine.rpg.offers import decision, legal_actions
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rpg.sealed import UNSEEN, Sealed, mix, nearest_foes_place
from rulewright.engine.rpg.search import (
    Weighed,
    a_few,
    answers_to_weigh,
    as_known_to,
    never_late,
    twin_of,
    weigh,
)
from rulewright.engine.rpg.turns import EndTurn
from rulewright.engine.rules.actions import Action
from rulewright.engine.rules.play import Throw
from rulewright.engine.rules.questions import Question
from rulewright.engine.rules.tactics import Tactic, Tactics
from rulewright.engine.state.world import Character, World

T = TypeVar("T")
EFFORT = 3000
"""Actions played out for one decision."""


def is_worth_a_try(action: Action, world: World) -> bool:
    """Not a check for the GM to make something of, nor a step that goes nowhere."""
    if not isinstance(action, Deed | EndTurn) or is_misaimed(action, world):
        return False
    if isinstance(action, Going):
        return bool(action.planned(action.who(world)).squares)
    return not action.has_form or isinstance(action, UseAbility)


def actions_to_weigh(who: Character, usual: Action) -> list[Action]:
    """The usual one, what the game's other tactics would do, and the legal ones that bear on a fight."""
    others = [decision(tactic, who) for tactic in who.world.game.tactics]
    legal = [action for action in legal_actions(who) if is_worth_a_try(action, who.world)]
    return a_few(dict.fromkeys([usual, *others, *legal]), lambda action: action.usage())


def weigh_actions(
    who: Character,
    options: Sequence[Action],
    rng: Random,
    effort: int,
    is_late: Callable[[float], bool] = never_late,
    tactic: Tactic | None = None,
) -> list[Weighed[Action]]:
    """`tactic` plays their side from then on."""
    known = as_known_to(who)

    def begin(action: Action, dice: Random) -> SampledFight:
        play = SampledFight(twin_of(known), dice, tactics={who.side: tactic} if tactic else {})
        play.run(action)
        return play

    return weigh(options, begin, who.side, rng, effort, is_late)


def going_on(begin: Callable[..., SampledFight], side: str, tactic: Tactic) -> Callable[..., SampledFight]:
    """Begins the same rollouts, in which that tactic plays the side once the present action is over."""

    def begun(option: Any, dice: Random, *more: Any) -> SampledFight:
        play = begin(option, dice, *more)
        play.tactics = Tactics(play.world.game.tactic(), {side: tactic.for_fight(dice)})
        return play

    return begun


class _Replay(SampledFight):
    """Runs an action again as far as a question, and from there on with new dice."""

    past: list[Any]
    """Dice as they were read, and answers, the last first. `UNSEEN` stands for another's sealed one."""

    def _throw(self, throw: Throw) -> Any:
        return self.past.pop() if self.past else super()._throw(throw)

    def ask(self, question: Question[T]) -> T:
        answer: T = self.past.pop() if self.past else UNSEEN
        return super().ask(question) if answer is UNSEEN else answer


class Remembering(SampledFight):
    """Keeps the present action so far, so that an `Expert` can weigh an answer in the middle of it."""

    _start: tuple[World, Action] | None = None
    _sealed_from: int | None = None
    _sealed: Sequence[Question[Any]] = ()

    def run(self, action: Action) -> None:
        self._start, self._past, self._sealed_from = (
            (twin_of(self.world), action),
            list[tuple[str, Any]](),
            None,
        )
        super().run(action)

    def _throw(self, throw: Throw) -> Any:
        self._past.append(("", read := super()._throw(throw)))
        return read

    def ask_all(self, questions: Iterable[Question[T]]) -> list[T]:
        questions = list(questions)
        self._sealed_from, self._sealed = len(self._past), questions
        answers = super().ask_all(questions)
        self._sealed_from, self._sealed = None, ()
        return answers

    def decide(self, question: Question[T]) -> T:
        tactic = self.tactics.of(who := question.who)
        if not (who and tactic.searches) or as_known_to(who) is not who.world:
            answer = tactic.answer(question)
        else:
            answer = tactic.answer_knowing(question, self._beginning(who))
        self._past.append((who.side if who else "", answer))
        return answer

    def _beginning(self, who: Character) -> Callable[[Any, Random], SampledFight]:
        """A sealed choice is mixed against that of the nearest foe who makes one."""
        if (place := nearest_foes_place(who, self._sealed)) is None:
            return lambda option, dice: self._again(who.side, option, dice, {})
        return Sealed(
            self._sealed[place],
            lambda option, dice, theirs: self._again(who.side, option, dice, {place: theirs}),
        )

    def _again(self, side: str, option: Any, dice: Random, supposed: Mapping[int, Any]) -> SampledFight:
        """`supposed` are others' answers, by their place among the sealed ones."""
        assert self._start
        sealed = len(self._past) if self._sealed_from is None else self._sealed_from
        past = [
            UNSEEN if place >= sealed and whose != side else value
            for place, (whose, value) in enumerate(self._past)
        ]
        past.append(option)
        for place, answer in supposed.items():
            past += [UNSEEN] * (sealed + place + 1 - len(past))
            past[sealed + place] = answer
        play = _Replay(twin_of(self._start[0]), dice)
        play.past = past[::-1]
        play.run(self._start[1])
        return play


class Expert(Tactic):
    name = "expert"
    summary = (
        "Tries each thing that it could do, plays the fight out many times, and takes what wins most. "
        "It sees nobody hidden, and no dice to come. Slow."
    )
    draws = weighs_abilities = searches = True

    def __init__(self, effort: int = EFFORT, rng: Random | None = None) -> None:
        self._effort, self._rng = effort, rng or Random(0)
        self._habits: dict[str, Tactic] = {}
        """By side, whichever of the game's tactics did best when it first had to decide."""

    def for_fight(self, rng: Random) -> Tactic:
        """Its own dice follow from one draw of the fight's, and so tell nothing of the rest."""
        return Expert(self._effort, Random(rng.getrandbits(64)))

    def _habit(self, who: Character, begin: Callable[[Tactic, Random], SampledFight]) -> Tactic:
        if who.side not in self._habits:
            tactics = [tactic for tactic in who.world.game.tactics if not tactic.searches]
            best = weigh(tactics, begin, who.side, self._rng, self._effort)[0].option if tactics[1:] else None
            self._habits[who.side] = best or who.world.game.tactic()
        return self._habits[who.side]

    def act(self, character: Character) -> Action:
        known, side = as_known_to(character), character.side
        habit = self._habit(
            character, lambda own, dice: SampledFight(twin_of(known), dice, tactics={side: own})
        )
        options = actions_to_weigh(character, decision(habit, character))
        if not options[1:]:
            return options[0]
        return weigh_actions(character, options, self._rng, self._effort, tactic=habit)[0].option

    def answer(self, question: Question[T]) -> T:
        if not (who := question.who):
            return question.usual()
        return self._habits.get(who.side, who.world.game.tactic()).answer(question)

    def answer_knowing(self, question: Question[T], begin: Callable[[T, Random], Any]) -> T:
        if not ((who := question.who) and question.options()[1:]):
            return self.answer(question)
        side = who.side
        habit = self._habit(who, lambda own, dice: going_on(begin, side, own)(own.answer(question), dice))
        options = answers_to_weigh(question, habit.answer(question))
        effort = self._effort if question.usage(options[0]) else self._effort // 3
        if not isinstance(begin, Sealed):
            return weigh(options, going_on(begin, side, habit), side, self._rng, effort)[0].option
        few, shares = mix(options, Sealed(begin.foe, going_on(begin, side, habit)), side, self._rng, effort)
        return self._rng.choices(few, shares)[0].option
