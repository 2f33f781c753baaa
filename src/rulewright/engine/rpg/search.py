"""Weighing options by playing the rest of the fight many times, with the game's own tactics."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from random import Random
from typing import Generic, NamedTuple, TypeVar

from rulewright.engine.drivers.sampling import SameLuck, Stalled
from rulewright.engine.rpg.sampled_fights import SampledFight
from rulewright.engine.rules.play import Play
from rulewright.engine.rules.questions import Question
from rulewright.engine.state.kept import share_figures
from rulewright.engine.state.world import Character, World

T = TypeVar("T")
MOST_ROUNDS = 30
MOST_OPTIONS = 24
FIRST_LOOK = 2
"""Rollouts of each option before any is dropped."""
LAST_LOOK = 40
"""Rollouts that the best other option may have while it is ahead, whatever the effort."""
ALIKE = 6
"""Rollouts that go just as the usual option's do, after which an option is taken to make no difference."""
MARGIN = 0.3
"""What health left is worth, beside a win, so that a fight that is all but decided is still played well."""
CHOOSING = 0.7
"""The share of the effort that finds the best other option. The rest tries that against the usual one."""
DOUBT = 12
"""How many times their variance an option's gains must add up to. Most options are worse than the usual."""
SURE_ENOUGH = 1.5
"""And how many standard errors, since the best of many is also the luckiest."""


class Weighed(NamedTuple, Generic[T]):
    option: T
    worths: list[float]
    wins: list[bool]

    @property
    def win_rate(self) -> float:
        return sum(self.wins) / len(self.wins)


def a_few(options: Iterable[T], kind: Callable[[T], object]) -> list[T]:
    """As many kinds as there is room for, and then more of each."""
    seen: dict[object, int] = {}
    ranked: list[tuple[int, int, T]] = []
    for option in options:
        seen[kind(option)] = rank = seen.get(kind(option), -1) + 1
        ranked.append((rank, len(ranked), option))
    return [option for _, _, option in sorted(ranked)[:MOST_OPTIONS]]


def answers_to_weigh(question: Question[T], usual: T) -> list[T]:
    others = (option for option in question.options() if option != usual)
    return a_few([usual, *others], lambda option: question.usage(option) or question.group(option))


def twin_of(world: World) -> World:
    """To be played in, and thrown away."""
    twin = world.copy()
    twin.trail = None
    for original, copied in zip(world, twin, strict=True):
        share_figures(original, copied)
    return twin


def as_known_to(who: Character) -> World:
    """Without the hidden fighters of other sides."""
    world = who.world
    if not (world.fight and any(other.hidden and other.side != who.side for other in world.fight.cast)):
        return world
    known = twin_of(world)
    assert known.fight
    for other in known.fight.cast:
        if other.hidden and other.side != who.side:
            known.fight.release(Play(known), other)
    return known


def vigour(who: Character) -> float:
    """From 0 when down to 2 when whole."""
    if who.is_down:
        return 0
    if not (gauge := next(iter(who.gauges()), None)):
        return 2 - who.is_hurt / 2
    share = gauge.value / (gauge.maximum or abs(gauge.value) + 5)
    return 2 - share if gauge.rises else 1 + share


def played_out(play: SampledFight, side: str) -> tuple[float, bool]:
    """What the end of the fight is worth to a side, and whether it won. If all fall, it is worth half."""
    fight = play.world.fight
    try:
        is_over = bool(fight and play.fight_out(MOST_ROUNDS))
    except Stalled:
        is_over = False
    if not fight:
        return 0, False
    won = is_over and fight.standing_sides == [side]
    ours, theirs = (
        [vigour(who) for who in fight.cast if (who.side == side) == is_ours] for is_ours in (True, False)
    )
    lead = sum(ours) / max(1, len(ours)) - sum(theirs) / max(1, len(theirs))
    return (won if fight.standing_sides else 0.5) + MARGIN / 2 * lead, won


def _evidence(option: Weighed[T], usual: Weighed[T]) -> float:
    """Above 0 if it is ahead of the usual one, and above 1 if it is likely to be better in truth."""
    gains = [ours - theirs for ours, theirs in zip(option.worths, usual.worths, strict=True)]
    mean = sum(gains) / len(gains)
    variance = (1 + sum((gain - mean) ** 2 for gain in gains)) / len(gains)
    return sum(gains) / max(DOUBT * variance, SURE_ENOUGH * sqrt(variance * len(gains)))


def never_late(_share: float) -> bool:
    return False


def weigh(
    options: Sequence[T],
    begin: Callable[[T, Random], SampledFight],
    side: str,
    rng: Random,
    effort: int,
    is_late: Callable[[float], bool] = never_late,
) -> list[Weighed[T]]:
    """The best first. The first option is the usual one, and stands unless another clearly does better.

    `begin` takes an option in a world of its own. All have the same luck, and the worse half is dropped
    again and again, until `effort` actions have been played, or it `is_late` for that share of the work.
    """
    usual, *left = everything = [Weighed(option, [], []) for option in options]
    spent = 0

    def look() -> None:
        nonlocal spent
        seed = rng.getrandbits(48)
        for weighed in usual, *left:
            worth, won = played_out(rollout := begin(weighed.option, SameLuck(seed)), side)
            weighed.worths.append(worth)
            weighed.wins.append(won)
            spent += rollout.actions + 3

    for _ in range(FIRST_LOOK):
        look()
    halvings = max(1, (len(left) - 1).bit_length())
    for stage in range(1, halvings + 1):
        share, least = CHOOSING * stage / halvings, FIRST_LOOK + stage - 1
        while left and (spent < effort * share or len(usual.worths) < least) and not is_late(share):
            look()
            if len(usual.worths) == ALIKE:
                left = [weighed for weighed in left if weighed.worths != usual.worths]
        kept = 2 ** (halvings - stage)
        left = sorted(left, key=lambda weighed: (weighed.worths == usual.worths, -sum(weighed.worths)))[:kept]
    while left and 0 < _evidence(left[0], usual) < 2 and not is_late(1):
        if spent >= effort and len(usual.worths) >= LAST_LOOK:
            break
        look()
    best = left[0] if left and _evidence(left[0], usual) > 1 else usual
    others = [weighed for weighed in everything if weighed is not best]
    return [best, *sorted(others, key=lambda weighed: (-len(weighed.worths), -sum(weighed.worths)))]
