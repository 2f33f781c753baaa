"""The sampling driver: a seeded generator and tactics, with no tape and no wording."""

from collections.abc import Mapping, Sequence
from hashlib import shake_128
from random import Random
from struct import unpack
from typing import Any, TypeVar

from rulewright.engine.rules.actions import Action
from rulewright.engine.rules.modifiers import Extra
from rulewright.engine.rules.play import ENDLESS, MOST_THROWS, Play, RuleFault, Throw
from rulewright.engine.rules.questions import Question
from rulewright.engine.rules.readings import TOTAL
from rulewright.engine.rules.tactics import Tactic, Tactics
from rulewright.engine.state.world import Character, World

T = TypeVar("T")

MOST_CONSEQUENCES = 2000


class Stalled(RuleFault):
    """A round that never ends."""


class SameLuck(Random):
    """Gives each character's first, second, … roll of each kind the same dice, whatever comes between.

    Two plays that part ways then differ by their choices, and not by who gets whose dice.
    """

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._seed, self._thrown = seed, dict[str, int]()

    def faces(self, throw: Throw) -> list[int]:
        kind = f"{throw.who and throw.who.id} {throw.why}"
        number = self._thrown[kind] = self._thrown.get(kind, 0) + 1
        drawn = shake_128(f"{self._seed} {number} {kind}".encode()).digest(4 * throw.count)
        return [(each * throw.sides >> 32) + 1 for each in unpack(f"<{throw.count}I", drawn)]


class Sample(Play):
    """`tactics` are by side; any other side uses the game's default."""

    def __init__(
        self, world: World, rng: Random, extras: Sequence[Extra] = (), tactics: Mapping[str, Tactic] = {}
    ) -> None:
        super().__init__(world, extras)
        self._random, self._throws = rng.random, 0
        self._luck = rng if isinstance(rng, SameLuck) else None
        self.tactics = Tactics(
            world.game.tactic(), {side: each.for_fight(rng) for side, each in tactics.items()}
        )

    def _throw(self, throw: Throw) -> Any:
        random, sides = self._random, throw.sides
        self._throws += 1
        if self._throws > MOST_THROWS:
            raise RuleFault(ENDLESS)
        if self._luck:
            faces = self._luck.faces(throw)
        else:
            faces = []
            for _ in range(throw.count):  # Quicker than a comprehension, for so few.
                faces.append(int(random() * sides) + 1)
        return sum(faces) if throw.read is TOTAL else throw.read.read(faces)

    def ask(self, question: Question[T]) -> T:
        return self.decide(question)

    def decide(self, question: Question[T]) -> T:
        return self.tactics.of(question.who).answer(question)

    def say(self, who: Character | None, sentence: str, *details: object) -> None:
        pass

    def run(self, action: Action) -> None:
        """Run an action and its consequences."""
        self._throws = 0
        action.rule(self)
        if not self.queued:
            return
        for _ in range(MOST_CONSEQUENCES):
            if not self.queued:
                return
            self.queued.pop(0).rule(self)
        raise Stalled(
            "The consequences queued with `then` never end. Queue one only if it will change something."
        )
