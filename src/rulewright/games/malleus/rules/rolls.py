"""The standard check: 2d12 and a bonus against a DC, where doubles are special."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Event,
    Modifiers,
    Reading,
    Tally,
    Verdict,
    negated,
    replaceable,
    tally,
    total,
)
from rulewright.games.malleus.character import Character, Play, pool_title
from rulewright.games.malleus.rules.modifiers import Kinds, modifiers_for, spend_favours
from rulewright.games.malleus.rules.wording import in_words

D12 = 12

Edge = Literal["plain", "advantage", "disadvantage"]


def edge_of(*sources: Edge) -> int:
    """1 for advantage and −1 for disadvantage. Sources do not stack, and the two kinds cancel."""
    return ("advantage" in sources) - ("disadvantage" in sources)


def kept_faces(faces: Sequence[int], edge: int) -> list[int]:
    return sorted(faces)[-2:] if edge > 0 else sorted(faces)[:2]


class Pair(NamedTuple):
    total: int
    double: int
    """The face that both dice show, or 0."""


PAIRS: dict[tuple[int, ...], Pair] = {
    (one, other): Pair(one + other, one if one == other else 0)
    for one in range(1, D12 + 1)
    for other in range(1, D12 + 1)
}
"""By the two faces."""


@dataclass(frozen=True)
class Keep(Reading[Pair]):
    edge: int

    def read(self, faces: Sequence[int]) -> Pair:
        return PAIRS[tuple(kept_faces(faces, self.edge) if self.edge else faces)]


PAIR_KEPT = {edge: Keep(edge) for edge in (-1, 0, 1)}


class Roll(NamedTuple):
    success: bool
    boon: bool = False
    bane: bool = False
    critical: bool = False
    total: int = 0

    @property
    def bare(self) -> "Roll":
        """Without the total, so that odds can merge rolls that end alike."""
        return _without_total(*self[:4])

    @property
    def verdict(self) -> Verdict:
        return SUCCESS if self.success else FAILURE

    @property
    def twist(self) -> str:
        side = "boon" if self.boon else "bane" if self.bane else ""
        if not side:
            return ""
        return f", with a major {side}" if self.critical else f", with a {side}"

    def __str__(self) -> str:
        words = f"{self.verdict.name}{self.twist}"
        return f"critical {words}" if self.critical else words


_without_total = lru_cache(maxsize=16)(Roll)


@lru_cache(maxsize=8192)
def judged(pair: Pair, bonus: int, target: int) -> Roll:
    dice, double = pair
    if not double:
        return Roll(dice + bonus >= target, total=dice + bonus)
    success = double == D12 or (double != 1 and dice + bonus >= target)
    return Roll(success, double % 2 == 0, double % 2 == 1, double in (1, D12), dice + bonus)


class Trial(Struct, frozen=True):
    """A standard check, before the dice."""

    who: Character | None
    why: str
    bonus: Modifiers
    dc: int
    modifiers: Modifiers = ()
    edge: int = 0
    against: Character | None = None
    ability: str = ""
    kinds: Kinds = frozenset()
    is_a_blow: bool = False
    is_two_edged: bool = False
    """The roller may be hoping to fail."""
    set_by: Character | None = None
    """Whose figures make the DC, if it is not rolled against them."""

    @property
    def matter(self) -> str:
        return f"{self.why} against {self.against.name}" if self.against else self.why

    @property
    def target(self) -> int:
        return self.dc - total(self.modifiers)


def bonus_of(who: Character, ability: str) -> Modifiers:
    """A generic check, and an Inaccurate ability, add nothing."""
    if not ability or "Inaccurate" in who.book.kinds(ability):
        return ()
    return who.armour_parts() if ability == "Armour" else ((ability, who.rank(ability) or 0),)


def as_dc(who: Character, bonus: int) -> int:
    return who.constants.pivot + bonus


def trial_of(
    play: Play,
    who: Character,
    ability: str,
    dc: int,
    *purposes: str,
    why: str = "",
    against: Character | None = None,
    also: Modifiers = (),
    edge: int = 0,
) -> Trial:
    kinds = who.book.kinds_of(ability, *purposes)
    weapon = who.wielded if "Initiative" in purposes else None
    modifiers = *modifiers_for(who, kinds, against, weapon=weapon), *also, *play.given_to(who)
    return Trial(
        who,
        why or ability or "a check",
        bonus_of(who, ability),
        dc,
        modifiers,
        edge=edge,
        against=against,
        ability=ability,
        kinds=kinds,
    )


class Rolled(Event):
    kind = "check"

    trial: Trial
    pair: Pair
    roll: Roll
    again: bool = False

    def text(self) -> str:
        if not (self.who or self.trial.against):  # In the builder, there is nobody yet.
            return f"The roll for {self.trial.why}: {self.roll}."
        name, against = self.who.name if self.who else "The GM", self.trial.against
        versus = f" against {against.name}" if against else ""
        edge = ("", ", with advantage", ", with disadvantage")[self.trial.edge]
        rolls = "rerolls" if self.again else "rolls"
        return f"{name} {rolls} {in_words(self.trial.why)}{versus}{edge}: {self.roll}."

    def tallies(self) -> Sequence[Tally]:
        trial = self.trial
        owner = trial.set_by or trial.against or self.who
        return (
            tally(self.who, "Roll", (("2d12", self.pair.total), *trial.bonus)),
            tally(owner, "Target", (("DC", trial.dc), *negated(trial.modifiers))),
        )


class Struck(Rolled):
    kind = "attack"


@replaceable
def throw_pair(play: Play, trial: Trial) -> Pair:
    """The two dice that count."""
    dice, read = 2 + abs(trial.edge), PAIR_KEPT[trial.edge]
    return play.roll(trial.who, dice, D12, why=trial.why, against=trial.against, read=read)


def roll_standard(play: Play, trial: Trial, *, again: bool = False) -> Roll:
    """The dice alone: nothing is changed."""
    pair = throw_pair(play, trial)
    roll = judged(pair, total(trial.bonus), trial.target)
    play.tell((Struck if trial.is_a_blow else Rolled)(trial.who, trial, pair, roll, again))
    return roll


def mark_success(play: Play, who: Character, ability: str) -> None:
    """Three master a rank. A secret check leaves no mark, which would give it away."""
    if who.pc and not play.secret and ability in who.ranks and not who.has_mastered(ability):
        marks = who.marks_towards_mastery
        who.successes = tuple(sorted({**marks, ability: marks.get(ability, 0) + 1}.items()))
        if who.has_mastered(ability):
            play.say(who, "{who} has mastered this rank of {}.", ability)


def conclude(play: Play, trial: Trial, roll: Roll) -> Roll:
    """What any finished check leaves behind."""
    if (who := trial.who) is None or play.secret:
        return roll
    spend_favours(who, trial.kinds)
    if roll.success:
        mark_success(play, who, trial.ability)
    for ability in who.book.refillers if roll.critical and roll.boon else ():
        if (rank := who.rank(ability.name)) is not None:
            pool, before = ability.critical_refills, who.pools()
            who.add_dice(pool, rank + 1)
            if who.pools() != before:
                play.say(who, "{} restores some of {who}’s {}.", ability.name, pool_title(pool))
    return roll
