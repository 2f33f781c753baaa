"""What every action by a character has in common: its cost, and whether they are fit to take it."""

from collections.abc import Iterable
from typing import ClassVar

from rulewright import engine
from rulewright.engine import (
    Act,
    Befalls,
    Option,
    Options,
    Play,
    Result,
    Verdict,
    World,
    by_name,
)
from rulewright.games.malleus.charts import Cost
from rulewright.games.malleus.checks import saves
from rulewright.games.malleus.creature import Creature, creature, everyone
from rulewright.games.malleus.economy import PAID_BY, cannot_pay, pay, worded

WASTED = Verdict("too ill", "bad")


def named(names: Iterable[str]) -> list[Option]:
    return [Option(name, name) for name in names]


def must_flee(who: Creature) -> bool:
    return who.has("Routed") and not who.has("Enraged") and not who.hurried and not who.is_down


def must_withdraw(who: Creature) -> bool:
    return who.has("Broken") and not who.has("Enraged")


def overcomes_poison(play: Play, who: Creature) -> bool:
    if not who.has("Poisoned") or saves(
        play, who, "Mettle", who.constants.mettle_dc, "Mettle against poison"
    ):
        return True
    play.say(who, "{who} is too ill, and the action is wasted.")
    return False


class Deed(engine.Deed[Creature]):
    """The Down can still pay for a minor action, so the cost says who is fit for it."""

    needs_a_fight: ClassVar[bool] = False

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return ()

    def detail(self, who: Creature) -> str:
        return ""

    def note(self, world: World) -> str:
        who = self.who(world)
        return " · ".join(filter(None, (worded(self.cost(who)) if who.combat else "", self.detail(who))))

    def barred(self, world: World) -> str | None:
        who = self.who(world)
        if self.needs_a_fight and not who.combat:
            return f"{who.name} is not in a fight."
        cost = self.cost(who)
        if reason := cannot_pay(who, *cost):
            return reason
        if who.combat and must_flee(who) and any(each in PAID_BY for each in cost):
            return f"{who.name} is Routed, and must try to flee."
        return self.forbidden(who)

    def rule(self, play: Play) -> Result:
        who = self.who(play.world)
        cost = self.cost(who)
        pay(play, who, *cost)
        if any(each != "none" for each in cost) and not overcomes_poison(play, who):
            return WASTED
        return self.perform(play, who)

    def perform(self, play: Play, who: Creature) -> Result:
        raise NotImplementedError


class Choosing(Act):
    """A player's choice about a character, which the character need not be fit for."""

    has_form = True

    def who(self, world: World) -> Creature:
        return creature(world, self.actor)


class Decree(Befalls[Creature]):
    """The dead are past it."""

    def options(self, world: World) -> Options:
        return {"who": by_name(each for each in everyone(world) if not each.dead)}
