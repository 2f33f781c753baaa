"""Tactics decide for a character when no person does."""

from typing import TypeVar

from rulewright.engine.actions import Action
from rulewright.engine.questions import Question
from rulewright.engine.world import Character

T = TypeVar("T")


class Tactic:
    """Build the action directly rather than list every offer: a simulation calls this millions of times."""

    name = ""
    summary = ""

    def act(self, character: Character) -> Action:
        """What to do on this character's turn. It must not be barred."""
        raise NotImplementedError

    def answer(self, question: Question[T]) -> T:
        return question.usual()
