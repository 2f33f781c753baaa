"""The sampling driver: a seeded generator and tactics, with no tape and no wording."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from rulewright.engine.actions import Action
from rulewright.engine.fight import StartFight, ready_to_fight
from rulewright.engine.modifiers import Extra
from rulewright.engine.play import Play, RuleFault
from rulewright.engine.questions import Question
from rulewright.engine.readings import Reading
from rulewright.engine.tactics import Tactic
from rulewright.engine.world import Character, Player, World

T = TypeVar("T")

MOST_ACTIONS_IN_A_ROUND = 10_000


class Sample(Play):
    """`tactics` are by side; any other side uses the game's default."""

    def __init__(
        self, world: World, rng: Random, extras: Sequence[Extra] = (), tactics: Mapping[str, Tactic] = {}
    ) -> None:
        super().__init__(world, extras)
        self._random = rng.random
        self._tactics = tactics
        self._default = world.game.tactic()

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
        random = self._random
        return read.read([int(random() * sides) + 1 for _ in range(count)])

    def tactic(self, who: Character | None) -> Tactic:
        return self._tactics.get(who.side, self._default) if who else self._default

    def ask(self, question: Question[T]) -> T:
        return self.tactic(question.who).answer(question)

    def say(self, who: Character | None, sentence: str, *details: object) -> None:
        pass

    def run(self, action: Action) -> None:
        """Run an action and its consequences."""
        action.rule(self)
        while self.queued:
            self.queued.pop(0).rule(self)


def fight_out(world: World, rng: Random, tactics: Mapping[str, Tactic] = {}, rounds: int = 100) -> str | None:
    """Play a copy of the world's fight, or of a new one, to its end: the winning side, or None."""
    world = world.copy()
    world.trail = None
    play = Sample(world, rng, tactics=tactics)
    if world.fight is None:
        play.run(StartFight(ready_to_fight(world)))
    fight = world.fight
    assert fight is not None
    round, actions = fight.round, 0
    while not fight.is_over:
        if fight.round != round:
            round, actions = fight.round, 0
        if round > rounds:
            return None
        if (actions := actions + 1) > MOST_ACTIONS_IN_A_ROUND:
            raise RuleFault(f"Round {round} never ends: a tactic or an upkeep step makes no progress.")
        if (action := fight.upkeep()) is None:
            character = fight.acting()[0]
            action = play.tactic(character).act(character)
        play.run(action)
    return next(iter(fight.standing_sides), None)
