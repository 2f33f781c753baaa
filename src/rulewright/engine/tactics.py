"""Tactics decide for a character when no person does."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, TypeVar

from rulewright.engine.actions import Action
from rulewright.engine.play import RuleFault
from rulewright.engine.questions import Question
from rulewright.engine.world import Character

if TYPE_CHECKING:
    from rulewright.engine.fight import Fight

T = TypeVar("T")


class Tactic:
    """Build the action directly rather than list every offer: a simulation calls this millions of times."""

    name = ""
    summary = ""

    draws = False
    """It chooses by chance, so it can be simulated but not solved."""

    def for_fight(self, rng: Random) -> "Tactic":
        """For one simulated fight. A tactic that draws returns a copy of itself that uses `rng`."""
        return self

    def act(self, character: Character) -> Action:
        """What to do on this character's turn. It must not be barred."""
        raise NotImplementedError

    def answer(self, question: Question[T]) -> T:
        return question.usual()


class Tactics:
    """Who decides for each side."""

    def __init__(self, default: Tactic, by_side: Mapping[str, Tactic]) -> None:
        self._default, self._by_side = default, by_side

    def of(self, who: Character | None) -> Tactic:
        return self._by_side.get(who.side, self._default) if who else self._default

    def next_action(self, fight: "Fight") -> Action:
        """The fight's own step, or else the decision that it is waiting for."""
        if (step := fight.upkeep()) is not None:
            return step
        if not (acting := fight.acting()):
            raise RuleFault("The fight has no step to take, and nobody is acting. See `upkeep` and `acting`.")
        return self.of(acting[0]).act(acting[0])
