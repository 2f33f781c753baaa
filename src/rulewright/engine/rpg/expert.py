"""A tactic for any game, which searches its legal actions and answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from rulewright.engine.drivers.sampling import SameLuck
from rulewright.engine.grid.positions import distance
from rulewright.engine.rpg.abilities import UseAbility
from rulewright.engine.rpg.deeds import Deed, is_misaimed
from rulewright.engine.rpg.equilibrium import best_mix
from rulewright.engine.rpg.movement import Going
from rulewright.engine.rpg.offers import decision, legal_actions
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rpg.search import Weighed, as_known_to, never_late, played_out, twin_of, weigh
from rulewright.engine.rpg.turns import EndTurn
from rulewright.engine.rules.actions import Action
from rulewright.engine.rules.play import Throw
from rulewright.engine.rules.questions import Question
from rulewright.engine.rules.tactics import Tactic
from rulewright.engine.state.world import Character, World

T = TypeVar("T")
EFFORT = 3000
"""Actions played out for one decision."""
MOST_OPTIONS = 24
MOST_MIXED = 3
"""Of each side's options, in a sealed choice."""


def _few(options: Iterable[T], kind: Callable[[T], object]) -> list[T]:
    """As many kinds as there is room for, and then more of each."""
    seen: dict[object, int] = {}
    ranked: list[tuple[int, int, T]] = []
    for option in options:
        seen[kind(option)] = rank = seen.get(kind(option), -1) + 1
        ranked.append((rank, len(ranked), option))
    return [option for _, _, option in sorted(ranked)[:MOST_OPTIONS]]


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
    return _few(dict.fromkeys([usual, *others, *legal]), lambda action: action.usage())


def answers_to_weigh(question: Question[T], usual: T) -> list[T]:
    others = (option for option in question.options() if option != usual)
    return _few([usual, *others], lambda option: question.usage(option) or question.group(option))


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


class _Replay(SampledFight):
    """Runs an action again as far as a question, and from there on with new dice."""

    past: list[Any]
    """Dice as they were read, and answers, the last first. `_UNSEEN` stands for another's sealed one."""

    def _throw(self, throw: Throw) -> Any:
        return self.past.pop() if self.past else super()._throw(throw)

    def ask(self, question: Question[T]) -> T:
        answer: T = self.past.pop() if self.past else _UNSEEN
        return super().ask(question) if answer is _UNSEEN else answer


_UNSEEN: Any = object()


@dataclass(frozen=True)
class _Sealed:
    """Begins a rollout from a sealed answer, and from a foe's if that is given too."""

    foe: Question[Any]
    begin: Callable[[Any, Random, Any], SampledFight]

    def __call__(self, option: Any, dice: Random, theirs: Any = _UNSEEN) -> SampledFight:
        return self.begin(option, dice, theirs)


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
        foes = [
            (distance(who, other.who), place)
            for place, other in enumerate(self._sealed)
            if other.who and other.who.side != who.side
        ]
        if not foes:
            return lambda option, dice: self._again(who.side, option, dice, {})
        _, place = min(foes)
        return _Sealed(
            self._sealed[place],
            lambda option, dice, theirs: self._again(who.side, option, dice, {place: theirs}),
        )

    def _again(self, side: str, option: Any, dice: Random, supposed: Mapping[int, Any]) -> SampledFight:
        """`supposed` are others' answers, by their place among the sealed ones."""
        assert self._start
        sealed = len(self._past) if self._sealed_from is None else self._sealed_from
        past = [
            _UNSEEN if place >= sealed and whose != side else value
            for place, (whose, value) in enumerate(self._past)
        ]
        past.append(option)
        for place, answer in supposed.items():
            past += [_UNSEEN] * (sealed + place + 1 - len(past))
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

    def for_fight(self, rng: Random) -> Tactic:
        """Its own dice follow from one draw of the fight's, and so tell nothing of the rest."""
        return Expert(self._effort, Random(rng.getrandbits(64)))

    def act(self, character: Character) -> Action:
        options = actions_to_weigh(character, decision(character.world.game.tactic(), character))
        return (
            weigh_actions(character, options, self._rng, self._effort)[0].option
            if options[1:]
            else options[0]
        )

    def answer(self, question: Question[T]) -> T:
        usual: T = question.who.world.game.tactic().answer(question) if question.who else question.usual()
        return usual

    def answer_knowing(self, question: Question[T], begin: Callable[[T, Random], Any]) -> T:
        options = answers_to_weigh(question, self.answer(question))
        if not (question.who and options[1:]):
            return options[0]
        effort = self._effort if question.usage(options[0]) else self._effort // 3
        if isinstance(begin, _Sealed):
            return self._mixed(options, begin, question.who.side, effort)
        return weigh(options, begin, question.who.side, self._rng, effort)[0].option

    def _mixed(self, options: Sequence[T], sealed: _Sealed, side: str, effort: int) -> T:
        """Its best few options meet the foe's usual one and best replies, and it draws from the best mix."""
        foe, rng = sealed.foe, self._rng
        assert foe.who
        ours = [weighed.option for weighed in weigh(options, sealed, side, rng, effort // 2)[:MOST_MIXED]]
        theirs = answers_to_weigh(foe, usual := self.answer(foe))
        if not theirs[1:]:
            return ours[0]
        replies = weigh(
            theirs, lambda reply, dice: sealed(ours[0], dice, reply), foe.who.side, rng, effort // 6
        )
        theirs = [usual, *(reply.option for reply in replies if reply.option != usual)][:MOST_MIXED]
        payoffs, spent = [[0.0] * len(theirs) for _ in ours], 0
        while spent <= effort // 2:
            seed = rng.getrandbits(48)
            for option, row in zip(ours, payoffs, strict=True):
                for column, reply in enumerate(theirs):
                    row[column] += played_out(rollout := sealed(option, SameLuck(seed), reply), side)[0]
                    spent += rollout.actions + 3
        return rng.choices(ours, best_mix(payoffs)[0])[0]
