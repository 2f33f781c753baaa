"""A second chance at a check that went badly: one reroll, or a bonus from an aspect."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.engine import FAILURE, Play, Question, YesOrNo
from rulewright.games.malleus import effects
from rulewright.games.malleus.aspects import SelfCompel, compellable
from rulewright.games.malleus.charts import Ability
from rulewright.games.malleus.creature import Creature, creature
from rulewright.games.malleus.economy import cannot_pay, pay
from rulewright.games.malleus.pools import (
    OVERCHARGE,
    Share,
    Wager,
    choose_dice,
    exhaust,
    pool_modifiers,
    roll_pool,
)
from rulewright.games.malleus.rolls import conclude, mark_success, roll_standard, trial_of

Way = tuple[str, str, str]
"""What is used, its name, and whose it is."""

STAND: Way = "stand", "", ""
FREE = "Free Reroll"
FAILS, HAS_A_BANE, HAS_MADE = "fails", "has a bane on", "has made"


class Chance(NamedTuple):
    reroll: bool = False
    bonus: int = 0


class SecondChance(Question[Way]):
    why = "second chance"
    may_stand = True

    who: Creature
    matter: str
    ways: Sequence[Way]
    outcome: str

    def about(self) -> str:
        return self.matter

    def text(self) -> str:
        return f"{self.who.name} {self.outcome} the roll: {self.matter}."

    def options(self) -> Sequence[Way]:
        return STAND, *self.ways

    def group(self, option: Way) -> str:
        return "Call on an aspect" if option[0] == "aspect" else ""

    def label(self, option: Way) -> str:
        kind, name, owner = option
        if kind == "ability" and owner != self.who.id:
            friend = self.who.world.character(owner).name
            return f"Call on {friend}’s {name}\nA reroll, if their check succeeds."
        if kind == "ability":
            ability = self.who.book.ability(name)
            check = "A check" if ability.pool == "none" else f"A {ability.pool.title()} check"
            return f"Try {name}\n{check} against {ability.dc} earns a second roll, which stands."
        return {
            "stand": "Let it stand",
            "free": "Take the free reroll",
            "aspect": f"Compel “{name}”\nIf it binds, the GM may give a bonus.",
        }[kind]


class Helps(YesOrNo):
    why = "lead"

    who: Creature
    friend: Creature
    ability: str

    def text(self) -> str:
        return f"{self.friend.name} falters. Does {self.who.name} try {self.ability}?"


def _is_hopeful(play: Play, who: Creature) -> bool:
    """Anyone can try Reroll untrained, but an NPC needs a reason to be asked."""
    if play.secret or who.rerolls == "never":
        return False
    if who.pc or who.luck or who.rerolls == "always" or FREE in who.tags:
        return True
    return any(each.rerolls == "own checks" and who.learned(each.name) for each in who.book.rerollers)


def _can_use(who: Creature, ability: Ability) -> bool:
    has_dice = ability.pool == "none" or who.dice_in(ability.pool) > 0
    return has_dice and who.rank(ability.name) is not None and not cannot_pay(who, ability.type)


def _rerolls(who: Creature, *, morale: bool) -> list[Way]:
    ways: list[Way] = [("free", FREE, who.id)] if FREE in who.tags else []
    for ability in who.book.rerollers:
        if ability.rerolls == "own checks":
            users = [who]
        else:
            users = who.friends() if morale and ability.name not in who.had else []
        ways += [("ability", ability.name, each.id) for each in users if _can_use(each, ability)]
    return ways


def wager_of(play: Play, who: Creature, ability: Ability, why: str = "", dc: int = 0) -> Wager:
    dc = dc or ability.dc
    over = ability.overcharge + (who.rank(ability.name) or 0) + dc * ability.overcharge_is_relative
    modifiers = pool_modifiers(play, who, ability.pool, ability.name)
    return Wager(why or ability.name, dc, modifiers, over if ability.overcharge else None, ability.name)


def _earns(play: Play, user: Creature, ability: Ability, why: str) -> bool:
    """The check that earns a reroll has no second chance of its own."""
    pay(play, user, ability.type)
    if ability.pool == "none":
        trial = trial_of(play, user, ability.name, ability.dc, why=why)
        return conclude(play, trial, roll_standard(play, trial)).success
    wager = wager_of(play, user, ability, why)
    shares = choose_dice(play, user, wager, [Share(user.id, ability.pool, user.constants.exhaust)])
    cast = roll_pool(play, user, wager, shares)
    exhaust(play, shares, cast)
    if cast.verdict is OVERCHARGE:
        effects.overcharge(play, user, user, ability)
    if cast.verdict is not FAILURE:
        mark_success(play, user, ability.name)
    return cast.verdict is not FAILURE


def ask_second_chance(
    play: Play, who: Creature, matter: str, ability: str, outcome: str, *, morale: bool = False, aspects: bool
) -> Way:
    """To keep a fight moving, an aspect alone is not worth a question there, but for morale."""
    if not _is_hopeful(play, who):
        return STAND
    ways = _rerolls(who, morale=morale) if who.book.ability(ability).rerollable else []
    if aspects and outcome == FAILS and (ways or morale or who.rerolls == "always" or not who.combat):
        ways += [("aspect", name, who.id) for name in compellable(who)]
    return play.ask(SecondChance(who, matter, ways, outcome)) if ways else STAND


def take_second_chance(play: Play, who: Creature, matter: str, way: Way) -> Chance:
    kind, name, owner = way
    if kind == "aspect":
        return Chance(bonus=SelfCompel(who, compellable(who)[name], matter).attempt(play))
    if kind == "ability":
        user = creature(play.world, owner)
        if user is not who:
            if not play.ask(Helps(user, who, name)):
                return Chance()
            who.had = tuple(sorted((*who.had, name))) if who.combat else who.had
        return Chance(_earns(play, user, who.book.ability(name), f"{name}, for {who.name}’s {matter}"))
    if kind == "free":
        who.lose(FREE)
    return Chance(kind == "free")
