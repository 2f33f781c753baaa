"""The sampling driver: a seeded generator and tactics, with no tape and no wording."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from rulewright.engine.actions import Action
from rulewright.engine.fight import StartFight, ready_to_fight
from rulewright.engine.modifiers import Extra
from rulewright.engine.play import ENDLESS, MOST_THROWS, Play, RuleFault
from rulewright.engine.questions import Question
from rulewright.engine.readings import Reading
from rulewright.engine.tactics import Tactic, Tactics
from rulewright.engine.world import Character, Player, World

T = TypeVar("T")

MOST_ACTIONS_A_FIGHTER = 300
"""In one round."""
MOST_CONSEQUENCES = 2000


class Stalled(RuleFault):
    """A round that never ends."""


class Sample(Play):
    """`tactics` are by side; any other side uses the game's default."""

    def __init__(
        self, world: World, rng: Random, extras: Sequence[Extra] = (), tactics: Mapping[str, Tactic] = {}
    ) -> None:
        super().__init__(world, extras)
        self._random, self._throws = rng.random, 0
        self.tactics = Tactics(
            world.game.tactic(), {side: each.for_fight(rng) for side, each in tactics.items()}
        )

    def _throw(
        self,
        who: Character | Player | None,
        count: int,
        sides: int,
        why: str,
        against: Character | None,
        repeat: int,
        read: Reading[Any],
    ) -> Any:
        random, self._throws = self._random, self._throws + 1
        if self._throws > MOST_THROWS:
            raise RuleFault(ENDLESS)
        return read.read([int(random() * sides) + 1 for _ in range(count)])

    def ask(self, question: Question[T]) -> T:
        return self.tactics.of(question.who).answer(question)

    def say(self, who: Character | None, sentence: str, *details: object) -> None:
        pass

    def run(self, action: Action) -> None:
        """Run an action and its consequences."""
        self._throws = 0
        action.rule(self)
        for _ in range(MOST_CONSEQUENCES):
            if not self.queued:
                return
            self.queued.pop(0).rule(self)
        raise Stalled(
            "The consequences queued with `then` never end. Queue one only if it will change something."
        )

    def fight_out(self, rounds: int) -> bool:
        """Play the world's fight, or a new one. Returns whether it was over within so many rounds."""
        if self.world.fight is None:
            self.run(StartFight(ready_to_fight(self.world)))
        fight, next_action, run = self.world.fight, self.tactics.next_action, self.run
        assert fight is not None
        round, actions, most = fight.round, 0, MOST_ACTIONS_A_FIGHTER * len(fight.fighters)
        last = round + rounds - bool(round)
        while not fight.is_over:
            if fight.round != round:
                round, actions = fight.round, 0
                if round > last:
                    return False
            if (actions := actions + 1) > most:
                raise Stalled(
                    f"Round {round} never ends. Have each action use something up or end the turn, and each "
                    "upkeep step move the fight on."
                )
            run(next_action(fight))
        return True


def fight_out(world: World, rng: Random, tactics: Mapping[str, Tactic] = {}, rounds: int = 100) -> str | None:
    """Play a copy of the world's fight, or of a new one, to its end: the winning side, or None."""
    world = world.copy()
    world.trail = None
    over = Sample(world, rng, tactics=tactics).fight_out(rounds)
    return next(iter(world.fight.standing_sides), None) if over and world.fight else None
