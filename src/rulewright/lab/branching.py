"""Every way that one action can go, by the dice and by one side's answers in the middle of it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from rulewright.engine import Action, Question, Tactic, World
from rulewright.engine.drivers.odds import Odds, Outcome, _Fork

T = TypeVar("T")
U = TypeVar("U")


class Asked(NamedTuple):
    """One answer to a question, at one point in an action."""

    after: tuple[int, ...]
    """The dice and answers that led to the question."""
    who: str
    why: str
    text: str
    answer: int
    """0 is the tactic's own."""
    label: str


class _Reopened(Exception):
    """A step that was being merged turns out to ask the side something."""


class Branching(Odds):
    """An outcome's result is the side's answers on the way to it. Its chance is given those answers."""

    def __init__(self, world: World, side: str, tactics: Mapping[str, Tactic]) -> None:
        super().__init__(world, budget=0, tactics=tactics)
        self.left_to_the_tactic: set[str] = set()
        """Questions inside a rule that repeats, or is remembered, and so cannot be opened."""
        self.tries = False
        """Whether to follow every answer, and not only the tactic's."""
        self.has_a_choice = False
        """Set when the side could have answered otherwise."""
        self._side = side
        self._opened: set[object] = set()
        self._within: list[object] = []
        self._asked: list[Asked] = []

    def ways(self, action: Action) -> Mapping[Outcome, Any]:
        def rule(_: object) -> tuple[Asked, ...]:
            self._asked = []
            action.rule(self)
            return tuple(self._asked)

        while True:
            try:
                return self.outcomes(rule)
            except _Reopened:
                self.queued.clear()

    def _inside(self, key: object, merged: Callable[[], T]) -> T:
        self._within.append(key)
        try:
            return merged()
        finally:
            self._within.pop()

    def _apart(self, rule: Callable[..., Any], run: Callable[[], T]) -> T:
        key = getattr(rule, "__code__", type(rule))
        return run() if key in self._opened else self._inside(key, partial(self._merged, run))

    def _step(self, rule: Callable[..., T], *args: Any, **named: Any) -> T:
        return self._apart(rule, partial(rule, self, *args, **named))

    def each(self, items: Iterable[U], rule: Callable[[U], T]) -> list[T]:
        return [self._apart(rule, partial(rule, item)) for item in items]

    def _pure(self, rule: Callable[..., T], *args: Any, **named: Any) -> T:
        return self._inside(None, partial(super()._pure, rule, *args, **named))

    def until(self, attempt: Callable[[], T | None]) -> T:
        return self._inside(None, partial(super().until, attempt))

    def ask(self, question: Question[T]) -> T:
        usual, who = super().ask(question), question.who
        if not (who and who.side == self._side):
            return usual
        if not (others := [option for option in question.options() if option != usual]):
            return usual
        self.has_a_choice = True
        if not self.tries:
            return usual
        if None in self._within:
            self.left_to_the_tactic.add(question.why)
            return usual
        if self._within:
            self._opened.update(self._within)
            raise _Reopened
        after = tuple(fork.taken for fork in self._forks[: self._depth])
        number = self._branch(lambda: _Fork([(number, 1) for number in range(len(others) + 1)], 1))
        answer: T = [usual, *others][number]
        label = question.label(answer).partition("\n")[0]
        self._asked.append(Asked(after, who.name, question.why, question.text(), number, label))
        return answer
