"""The tactics. Nobody has a turn, so they only answer questions."""

from typing import Any, TypeVar

from rulewright.engine import Question, Tactic
from rulewright.games.saga.character import Character
from rulewright.games.saga.rules.choosing import WhatToDo, plain_attack, usual_move
from rulewright.games.saga.rules.moves import Move

T = TypeVar("T")


class Canny(Tactic):
    name = "canny"
    summary = "Tries for a deciding wound when it has a fair chance, and otherwise wears the defence down."

    def answer(self, question: Question[T]) -> T:
        answer: Any = self.choose(question.who) if isinstance(question, WhatToDo) else question.usual()
        return answer  # type: ignore[no-any-return]

    def choose(self, who: Character) -> Move:
        return usual_move(who)


class Bold(Canny):
    name = "bold"
    summary = "Tries for a deciding wound whenever it has a fair chance, and otherwise makes Quick Attacks."

    def choose(self, who: Character) -> Move:
        return usual_move(who, otherwise=plain_attack)


class Wily(Canny):
    name = "wily"
    summary = "Wears down a defence with its best Set-up Action, and attacks only with the odds on its side."

    def choose(self, who: Character) -> Move:
        return usual_move(who, {"a Major where you choose": 0, "a random wound": 2})
