"""A choice that a foe makes at the same time, in secret: the best is a mix, so that it cannot be guessed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from rulewright.engine.drivers.sampling import SameLuck
from rulewright.engine.grid.positions import distance
from rulewright.engine.rpg.equilibrium import best_mix
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rpg.search import Weighed, answers_to_weigh, never_late, played_out, weigh
from rulewright.engine.rules.questions import Question
from rulewright.engine.state.world import Character

T = TypeVar("T")
MOST_MIXED = 3
"""Of each side's options."""
OURS, THEIRS = 0.5, 0.15
"""The shares of the work that find those few. The rest plays them against each other."""
USUAL = 0.3
"""The foe is taken to make their usual choice at least this often."""
UNSEEN: Any = object()
"""In place of another's sealed answer: their tactic gives it."""


@dataclass(frozen=True)
class Sealed:
    """Begins a rollout from a sealed answer, and from a foe's if that is given too."""

    foe: Question[Any]
    begin: Callable[[Any, Random, Any], SampledFight]

    def __call__(self, option: Any, dice: Random, theirs: Any = UNSEEN) -> SampledFight:
        return self.begin(option, dice, theirs)


def nearest_foes_place(who: Character, questions: Sequence[Question[Any]]) -> int | None:
    """Among those who are asked at once."""
    foes = [
        (distance(who, other.who), place)
        for place, other in enumerate(questions)
        if other.who and other.who.side != who.side
    ]
    return min(foes)[1] if foes else None


def mix(
    options: Sequence[T],
    sealed: Sealed,
    side: str,
    rng: Random,
    effort: int,
    is_late: Callable[[float], bool] = never_late,
) -> tuple[list[Weighed[T]], list[float]]:
    """Its best few options, and how often to take each against the foe's usual one and best replies."""
    foe = sealed.foe
    assert foe.who
    ours = weigh(options, sealed, side, rng, int(effort * OURS), lambda share: is_late(share * OURS))
    ours, usual = ours[:MOST_MIXED], foe.who.world.game.tactic().answer(foe)
    if not (theirs := answers_to_weigh(foe, usual))[1:]:
        return ours, [1, *[0] * len(ours[1:])]
    replies = weigh(
        theirs,
        lambda reply, dice: sealed(ours[0].option, dice, reply),
        foe.who.side,
        rng,
        int(effort * THEIRS),
        lambda share: is_late(OURS + share * THEIRS),
    )
    theirs = [usual, *(reply.option for reply in replies if reply.option != usual)][:MOST_MIXED]
    payoffs, spent = [[0.0] * len(theirs) for _ in ours], 0
    while not spent or (spent <= effort * (1 - OURS) and not is_late(1)):
        seed = rng.getrandbits(48)
        for weighed, row in zip(ours, payoffs, strict=True):
            for column, reply in enumerate(theirs):
                row[column] += played_out(rollout := sealed(weighed.option, SameLuck(seed), reply), side)[0]
                spent += rollout.actions + 3
    return ours, best_mix([[USUAL * row[0] + (1 - USUAL) * cell for cell in row] for row in payoffs])[0]
