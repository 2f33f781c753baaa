"""The secret choice of an action, and the tactics that make it."""

from typing import Any, TypeVar

from rulewright.engine import Action, Question, Tactic, total
from rulewright.engine.grid import spot
from rulewright.games.saga.blows import Blow, Trial
from rulewright.games.saga.bouts import foes, in_reach
from rulewright.games.saga.content import Technique
from rulewright.games.saga.moves import (
    BREAKS,
    KILL,
    PASS,
    SURRENDER,
    Move,
    can_use,
    escapes,
    grip_for,
    legal_moves,
)
from rulewright.games.saga.person import Person, person
from rulewright.games.saga.stepping import distances

T = TypeVar("T")

CHANGES = {"let go": "Letting go", "shield": "Dropping the shield", "weapon": "Dropping the weapon"}


def worded(who: Person, move: Move) -> str:
    target = person(who.world, move.target).name if move.target else ""
    words = f"{move.action} {target}" if move.action == KILL else move.action
    words += f" against {target}" if target and move.action != KILL else ""
    return f"{words}, {CHANGES[move.change].lower()}" if move.change else words


class WhatToDo(Question[Move]):
    why = "action"

    who: Person

    def text(self) -> str:
        where = distances(self.who, spot(self.who))
        return f"What does {self.who.name} do?" + (f" {where}." if where else "")

    def options(self) -> list[Move]:
        return legal_moves(self.who)

    def label(self, option: Move) -> str:
        if not (technique := self.who.book.actions.get(option.action)):
            return worded(self.who, option)
        victim = person(self.who.world, option.target or "")
        rating = total(Blow(self.who, option, victim).rating())
        against = f" against {victim.name}" if len(foes(self.who)) > 1 else ""
        change = f", {CHANGES[option.change].lower()}" if option.change else ""
        effects = f"Strong: {technique.strong.summary}. Weak: {technique.weak.summary}."
        return f"{option.action} {rating}{against}{change}\n{effects}"

    def group(self, option: Move) -> str:
        enemies = in_reach(self.who)
        if option.change:
            return CHANGES[option.change]
        if not (technique := self.who.book.actions.get(option.action)):
            return "Other" if enemies and option.action in (PASS, SURRENDER, KILL) else ""
        if len(enemies) > 1:
            return f"Against {person(self.who.world, option.target or '').name}"
        return "" if technique.attack else "Set-up Actions"

    def outlook(self, option: Move) -> Action | None:
        rolled = option.action in self.who.book.actions or option.action in BREAKS
        return Trial(self.who.id, option) if rolled else None

    def usage(self, option: Move) -> str:
        return option.action

    def usual(self) -> Move:
        return BOLD.choose(self.who)


def edge(who: Person, technique: Technique, victim: Person) -> int | None:
    """By how much an action outrates the defence that it will meet; None if it cannot be taken."""
    move = Move(technique.name, victim.id)
    if not can_use(who, technique, victim, grip_for(who, move)):
        return None
    blow = Blow(who, move, victim)
    return total(blow.rating()) - total(blow.against(blow.best_of(blow.defences())))


class Bold(Tactic):
    name = "bold"
    summary = "Tries for a deciding wound whenever it has a fair chance, and otherwise makes Quick Attacks."

    least_edge = {"a Major where you choose": -1, "a random wound": 1}

    def answer(self, question: Question[T]) -> T:
        answer: Any = self.choose(question.who) if isinstance(question, WhatToDo) else question.usual()
        return answer  # type: ignore[no-any-return]

    def choose(self, who: Person) -> Move:
        victim = max(in_reach(who), key=lambda each: len(each.wounds.hurt), default=None)
        for wound, least in self.least_edge.items() if victim else ():
            for technique in who.book.actions.values():
                if victim and technique.strong.wound == wound:
                    found = edge(who, technique, victim)
                    if found is not None and found >= least:
                        return Move(technique.name, victim.id)
        return next(escapes(who), None) or (victim and self.otherwise(who, victim)) or self.stuck(who)

    def otherwise(self, who: Person, victim: Person) -> Move | None:
        quick = (
            each
            for each in who.book.actions.values()
            if each.weak.wound and edge(who, each, victim) is not None
        )
        return next((Move(each.name, victim.id) for each in quick), None)

    def stuck(self, who: Person) -> Move:
        """Two who can neither move nor reach each other would wait for ever."""
        hopeless = who.is_lame and foes(who) and all(each.is_lame for each in foes(who))
        return Move(SURRENDER if hopeless else PASS)


class Wily(Bold):
    name = "wily"
    summary = "Wears down a defence with its best Set-up Action, and attacks only with the odds on its side."

    least_edge = {"a Major where you choose": 0, "a random wound": 2}

    def otherwise(self, who: Person, victim: Person) -> Move | None:
        """The set-up most likely to be strong, of those that lower the skill behind the victim's defence."""
        attack = next((each for each in who.book.actions.values() if each.attack), None)
        if attack is None or who.weakening >= 3:
            return super().otherwise(who, victim)
        blow = Blow(who, Move(attack.name, victim.id), victim)
        skill = "speed" if blow.best_of(blow.defences()) == "dodge" else victim.base("parry")
        edges = {
            each.name: found
            for each in who.book.actions.values()
            if (skill in each.strong.skills or (each.grapples and skill == "speed"))
            and (found := edge(who, each, victim)) is not None
        }
        return Move(max(edges, key=edges.__getitem__), victim.id) if edges else super().otherwise(who, victim)


BOLD = Bold()
