"""The basic roll: 2D6 and a Bonus against a Tie Number."""

from collections.abc import Sequence

from msgspec import Struct

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    TIE,
    Event,
    Modifiers,
    Tally,
    Verdict,
    YesOrNo,
    replaceable,
    tally,
    total,
)
from rulewright.games.bind.character import Character, Play
from rulewright.games.bind.rules.knacks import knack_bonus
from rulewright.games.bind.traits import Attribute, Skill

PLATE_PENALTY = -4


def verdict(margin: int) -> Verdict:
    return SUCCESS if margin > 0 else FAILURE if margin < 0 else TIE


@replaceable
def natural_roll(play: Play, who: Character | None, why: str, against: Character | None = None) -> int:
    return play.roll(who, 2, 6, why=why, against=against)


def margin_of(natural: int, bonus: Modifiers, tn: int) -> int:
    return natural + total(bonus) - tn


def trait_bonus(who: Character, attribute: Attribute, skill: Skill | None) -> Modifiers:
    parts = who.traits.parts
    bonus = (parts[attribute], parts[skill]) if skill else (parts[attribute],)
    if attribute == "speed":
        return (*bonus, ("Prone", -who.prone))
    if attribute == "wits" and skill == "vigilance" and who.in_plate:
        return (*bonus, ("Plate", PLATE_PENALTY))
    return bonus


def with_effects(
    play: Play, who: Character, bonus: Modifiers, tags: Sequence[str], against: Character | None = None
) -> Modifiers:
    """Besides its `tags`, a roll carries the names in its Bonus: its Traits, and any weapon."""
    if who.knacks:
        bonus += knack_bonus(who, (*tags, *dict(bonus)), against)
    if not (
        play.extras
        or who.effects_in_force
        or play.world.surroundings
        or (against and against.effects_in_force)
    ):
        return bonus
    return bonus + play.extra(who, *tags, *dict(bonus), against=against)


def penalties(who: Character, cost: int = 0) -> Modifiers:
    """What weighs on every action. `cost` is the AP for it that are still to be paid."""
    ap = who.ap - cost if who.world.switches["ap_timing"] == "after" and who.is_fighting else who.ap
    return ("Negative AP", ap if ap < 0 else 0), ("Load", who.load_penalty)


def bonus_for(play: Play, who: Character, attribute: Attribute, skill: Skill, cost: int = 0) -> Modifiers:
    """All that counts towards a plain check."""
    return with_effects(play, who, trait_bonus(who, attribute, skill), ["check"]) + penalties(who, cost)


def pay(play: Play, who: Character, cost: int, *, running: bool = False) -> None:
    """Spend AP, however few are left. Outside a fight nobody counts them."""
    if not (cost and (fight := play.world.fight) and who.id in fight.fighters):
        return
    if who.run_up and not running:
        who.run_up = 0
    if who.effort != "other":
        who.effort = "running" if running else "other"
    lose_ap(play, who, cost)


def lose_ap(play: Play, who: Character, ap: int) -> None:
    who.ap -= ap
    if who.holding_breath and who.ap < 0:
        who.holding_breath = False
        play.say(who, "{who} gasps for breath.")


class Checked(Event):
    kind = "check"

    who: Character
    what: str
    natural: int
    bonus: Modifiers
    tn: int
    dice: str = "2D6"
    set_by: Character | None = None
    """Someone else whose figures make the TN."""
    helped_by: Character | None = None
    """An NPC whose figures are part of the Bonus."""

    def text(self) -> str:
        outcome = verdict(margin_of(self.natural, self.bonus, self.tn)).name
        return f"{self.who.name} rolls for {self.what}: {outcome}."

    def tallies(self) -> Sequence[Tally]:
        rolled = tally(self.helped_by or self.who, "Roll", ((self.dice, self.natural), *self.bonus))
        return rolled, tally(self.set_by or self.who, "TN", (("TN", self.tn),))


class Roll(Struct, frozen=True):
    natural: int
    margin: int


def check(
    play: Play,
    who: Character,
    attribute: Attribute,
    skill: Skill | None,
    tn: int,
    *,
    why: str,
    cost: int = 0,
    against: Character | None = None,
    also: Modifiers = (),
    tags: Sequence[str] = (),
    set_by: Character | None = None,
) -> Roll:
    """An unresisted roll. `cost` is the AP that the caller will pay for it afterwards."""
    bonus = trait_bonus(who, attribute, skill) + also
    bonus = with_effects(play, who, bonus, ["check", *tags], against) + penalties(who, cost)
    natural = natural_roll(play, who, why, against)
    play.tell(Checked(who, why, natural, bonus, tn, set_by=set_by))
    return Roll(natural, margin_of(natural, bonus, tn))


class TieFails(YesOrNo):
    why = "unruled tie"
    labels = "It fails, with no more harm", "It succeeds"

    roller: Character
    what: str

    def text(self) -> str:
        return f"{self.roller.name} ties the roll for {self.what}. What comes of it?"


def succeeds(play: Play, who: Character, margin: int, what: str) -> bool:
    """Where the book gives a tie no meaning, the GM does."""
    return margin > 0 or (margin == 0 and not play.ask(TieFails(None, who, what)))
