"""Tactics decide for a character when no person does."""

from random import Random
from typing import TypeVar

from rulewright.engine.actions import Action
from rulewright.engine.questions import Question
from rulewright.engine.world import Character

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
