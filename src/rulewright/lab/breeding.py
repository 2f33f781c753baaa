"""Legal characters from a game's builder: at random, like a parent, or one step from a given one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from rulewright.engine import Choice, Option, Picks, Plan
from rulewright.engine.display.builder import random_picks
from rulewright.errors import RulewrightError
from rulewright.files.documents import Member
from rulewright.lab.matchups import Matchup
from rulewright.lab.setups import Troop

NAME = "Best build"


class Alteration(NamedTuple):
    choice: Choice
    words: str
    cost: str
    fight: Matchup


class Breeder:
    """A game's builder, less what is not a player's to choose."""

    def __init__(self, fight: Matchup, rng: Random, fixed: Picks) -> None:
        self._fight, self._rng, self._rules = fight, rng, fight.rules
        first = random_picks(self._rules.game, rng, self._rules.switches)
        chosen = {
            choice.key
            for stage in self.plan(first).stages
            for choice in stage.choices
            if not (stage.roll and type(choice.value) is int)
        }
        rolled = {choice.key for stage in self.plan(first).stages if stage.roll for choice in stage.choices}
        unseen = {key for key in first if not isinstance(first[key], str | int)}
        self._fixed = dict(fixed)
        self._held = {
            key: first[key] for key in first if key in rolled - chosen or key in unseen
        } | self._fixed
        self.blank = self.plan(self._fixed)
        self.idle: set[str] = set()
        """The keys of ladders that have been seen to do nothing. A child spends on them last."""

    def plan(self, picks: Picks) -> Plan:
        return self._rules.game.plan(picks, self._rules.switches)

    def against_the_foes(self, picks: Picks) -> Matchup:
        fight, character = self._fight, self.plan(picks).character
        troop = Troop(Member.of(self._rules.game, character).sheet, NAME, fight.sides[0])
        return replace(
            fight, troops=[troop, *(foe for foe in fight.troops if foe.side != troop.side)]
        ).checked()

    def _open(self, plan: Plan) -> list[Choice]:
        """Figures that the book rolls stay as they fell."""
        return [
            choice
            for stage in plan.stages
            for choice in stage.choices
            if choice.key not in self._held and not (stage.roll and type(choice.value) is int)
        ]

    def others(self, choice: Choice) -> list[Option]:
        """A figure that no random character takes is the GM's to set, as hit points may be."""
        return [
            option
            for place, option in enumerate(choice.options)
            if option.value != choice.value
            and not option.barred
            and (type(option.value) is not int or not choice.weights or choice.weights[place])
        ]

    def _spent(self, picks: dict[str, Any]) -> dict[str, Any] | None:
        """With ladders climbed until no more can be afforded. None if it is not legal."""
        while not (plan := self.plan(picks)).problems:
            rungs = [
                (choice, rung)
                for choice in self._open(plan)
                if choice.style == "ladder" and (rung := choice.rung(1)) and rung in self.others(choice)
            ]
            favours = [choice.favour and choice.favour + 2 * (choice.key in picks) for choice, _ in rungs]
            if not any(favours):
                return picks
            useful = [
                favour * (choice.key not in self.idle)
                for favour, (choice, _) in zip(favours, rungs, strict=True)
            ]
            [(choice, rung)] = self._rng.choices(rungs, useful if any(useful) else favours)
            picks = {**picks, choice.key: rung.value}
        return None

    def stranger(self) -> dict[str, Any] | None:
        picks = random_picks(self._rules.game, self._rng, self._rules.switches) | self._held
        return self._spent(picks) or self._spent(dict(self._held))

    def child(self, parent: dict[str, Any]) -> dict[str, Any] | None:
        picks = self._less_the_idle(parent)
        for _ in range(self._rng.randint(1, 4)):
            moves = [
                [(choice.key, option.value) for option in options]
                for choice in self._open(self.plan(picks))
                if (options := self._ways_back(choice, picks))
            ]
            if moves:
                picks = picks | dict([self._rng.choice(self._rng.choice(moves))])
        return self._spent(picks)

    def _less_the_idle(self, picks: dict[str, Any]) -> dict[str, Any]:
        while self.idle and (
            lower := {
                choice.key: below.value
                for choice in self._open(self.plan(picks))
                if choice.key in self.idle
                for below in self._ways_back(choice, picks)
            }
        ):
            picks = picks | lower
        return picks

    def _ways_back(self, choice: Choice, picks: Picks) -> list[Option]:
        if choice.style != "ladder":
            return self.others(choice)
        below = choice.rung(-1)
        return [below] if below and choice.key in picks and below in self.others(choice) else []

    def steps(self, picks: dict[str, Any]) -> Iterator[Alteration]:
        """A rung up each ladder, or down from its top; and each other option of a list."""
        plan = self.plan(picks)
        for choice in self._open(plan):
            rung = choice.rung(1) or choice.rung(-1)
            for option in filter(None, [rung] if choice.style == "ladder" else self.others(choice)):
                changed = {**picks, choice.key: option.value}
                costs = (
                    f"{now.spent - was.spent:+} {was.name}"
                    for was, now in zip(plan.budgets, self.plan(changed).budgets, strict=False)
                    if now.spent != was.spent
                )
                with suppress(RulewrightError):
                    words = f"{label_of(choice)} → {option.label}"
                    yield Alteration(choice, words, ", ".join(costs), self.against_the_foes(changed))


def label_of(choice: Choice) -> str:
    return next((option.label for option in choice.options if option.value == choice.value), "")
