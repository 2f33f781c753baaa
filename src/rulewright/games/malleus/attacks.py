"""The actions that attack: closing in and striking, shooting, charging, and attacks of opportunity."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import (
    FAILURE,
    Option,
    Options,
    Play,
    Ref,
    Result,
    Verdict,
    World,
    by_name,
    end_turn,
    step,
    total,
)
from rulewright.engine.grid import apart, distance, heading, spot
from rulewright.games.malleus import travel
from rulewright.games.malleus.abilities import cannot_use, use
from rulewright.games.malleus.amounts import rolled
from rulewright.games.malleus.blows import ASK, MISS, damage_bonus, damage_dice, defences_of, strike
from rulewright.games.malleus.charts import Cost, Weapon
from rulewright.games.malleus.creature import Creature, Rerolls, creature
from rulewright.games.malleus.deeds import Choosing, Deed, must_withdraw, named
from rulewright.games.malleus.initiative import is_forestalled
from rulewright.games.malleus.morale import check_morale
from rulewright.games.malleus.movement import RUN
from rulewright.games.malleus.position import in_full_cover, is_sheltered, range_modifier, reach_of
from rulewright.games.malleus.rolls import Edge, bonus_of

TOO_SLOW, FALLS_SHORT = Verdict("too slow", "bad"), Verdict("falls short", "bad")


def wield(play: Play, who: Creature, weapon: Weapon) -> None:
    if weapon in who.weapons[1:]:
        others = list(who.weapons)
        others.remove(weapon)
        who.weapons = weapon, *others
        play.say(who, "{who} readies the {}.", weapon.name.lower())


def damage_words(who: Creature, weapon: Weapon) -> str:
    dice, bonus = damage_dice(who, weapon), total(damage_bonus(who, weapon))
    return str(max(0, int(dice) + bonus)) if dice.isdecimal() else f"{dice}{bonus:+}" if bonus else dice


def is_frenzied(who: Creature) -> bool:
    return who.has("Frenzied") and who.is_bloodied and "minor" in who.slots


class Assault(Deed):
    group, needs_a_fight = "Attacks", True

    target: Ref
    weapon: str

    def victim(self, world: World) -> Creature:
        return creature(world, self.target)

    def arm(self, who: Creature) -> Weapon:
        return who.arm(self.weapon)

    def drawing(self, who: Creature) -> tuple[Cost, ...]:
        return ("minor",) if self.arm(who) in who.weapons[1:] and self.arm(who) != who.wielded else ()

    def options(self, world: World) -> Options:
        who = self.who(world)
        others = sorted(who.company(), key=lambda each: (each.is_down, each.side == who.side))
        return {"target": by_name(others), "weapon": named(who.arms())}

    def detail(self, who: Creature) -> str:
        weapon = self.arm(who)
        return f"{total(bonus_of(who, weapon.ability)):+}, damage {damage_words(who, weapon)}"

    def forbidden(self, who: Creature) -> str | None:
        target, weapon = self.victim(who.world), self.arm(who)
        if target.is_down:
            return f"{target.name} is out of the fight."
        if who.rank(weapon.ability) is None:
            return f"{weapon.ability} must be learned."
        if "Full Cover" in target.tags:
            return f"{target.name} is in full cover."
        if not weapon.range and "reach" not in weapon.tags and is_sheltered(who):
            return "The back row needs a weapon with reach."
        return None

    def rule(self, play: Play) -> Result:
        who = self.who(play.world)
        return TOO_SLOW if is_forestalled(play, who, self.victim(play.world)) else super().rule(play)

    def land(self, play: Play, who: Creature, edge: Edge = "plain") -> Verdict:
        """Once any moving is over."""
        target, weapon = self.victim(play.world), self.arm(who)
        if who.is_down:
            return MISS
        if not weapon.range and distance(who, target) > reach_of(who, weapon):
            play.say(who, "{who} falls short of {}.", target)
            return FALLS_SHORT
        return strike(play, who, target, weapon, edge)


class Attack(Assault, tag="attack"):
    """A melee attack includes closing in, for the move action; drawing the weapon is a minor one."""

    edge: Annotated[Edge, Meta(title="Roll")] = "plain"
    ends_turn: Annotated[bool, Meta(title="Then end the turn")] = False

    def is_main(self, world: World) -> bool:
        who = self.who(world)
        weapon = self.arm(who)
        return weapon == who.wielded or (weapon.range > 0 and self.is_far(who))

    def label(self, world: World) -> str:
        target, weapon = self.victim(world).name, self.arm(self.who(world))
        if "unarmed" in weapon.tags:
            return f"{weapon.name} {target}"
        return f"{'Shoot' if weapon.range else 'Attack'} {target} with {weapon.name.lower()}"

    def is_far(self, who: Creature) -> bool:
        return distance(who, self.victim(who.world)) > reach_of(who, self.arm(who))

    def closes(self, who: Creature) -> bool:
        return not self.arm(who).range and self.is_far(who)

    def closing(self, who: Creature) -> travel.Path:
        if not self.closes(who):
            return ()
        return travel.towards(who, self.victim(who.world), who.move, reach_of(who, self.arm(who)))

    def route(self, world: World) -> travel.Path:
        return self.closing(who) if (who := self.who(world)).at else ()

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        blow: Cost = "minor" if is_frenzied(who) and "standard" not in who.slots else "standard"
        return (blow, "move", *self.drawing(who)) if self.closes(who) else (blow, *self.drawing(who))

    def detail(self, who: Creature) -> str:
        threats = ", ".join(each.name for each in travel.provoked(who, self.closing(who)))
        return (
            super().detail(who) + (threats and f" · provokes {threats}") + " · ends the turn" * self.ends_turn
        )

    def forbidden(self, who: Creature) -> str | None:
        target, weapon = self.victim(who.world), self.arm(who)
        if reason := super().forbidden(who):
            return reason
        if weapon.name in who.unready:
            return f"The {weapon.name.lower()} must be reloaded."
        if weapon.range and range_modifier(who, target, weapon.range) is None:
            return f"{target.name} is beyond twice its range."
        if not self.closes(who):
            return f"{target.name} is in full cover." if in_full_cover(who, target) else None
        if must_withdraw(who):
            return f"{who.name} is Broken, and will not close in."
        far, reach = f"{target.name} is {distance(who, target)} squares away.", reach_of(who, weapon)
        if distance(who, target) > who.move + reach or not (path := self.closing(who)):
            return far
        return far if apart(path[-1], spot(target)) > reach else None

    def perform(self, play: Play, who: Creature) -> Verdict:
        wield(play, who, self.arm(who))
        who.lose("Fleeing")
        if self.closes(who) and not _close_in(play, who, self):
            return FAILURE
        if self.ends_turn:
            end_turn(who)
        return self.land(play, who, self.edge)


@step
def _close_in(play: Play, who: Creature, attack: Attack) -> bool:
    if dares := travel.dares_pursue(play, who, attack.victim(play.world)):
        travel.travel(play, who, attack.closing(who), travel.slowed(play, who, who.move))
    return dares


@step
def _rush(play: Play, who: Creature, target: Creature, weapon: Weapon) -> None:
    squares = travel.slowed(play, who, who.move + rolled(play, who, who.constants.charge, "the charge"))
    travel.travel(play, who, travel.towards(who, target, squares, reach_of(who, weapon)), squares)


class Charge(Assault, tag="charge"):
    def is_main(self, world: World) -> bool:
        return True

    def label(self, world: World) -> str:
        return f"Charge {self.victim(world).name}"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return *RUN, *self.drawing(who)

    def options(self, world: World) -> Options:
        melee = [Option(name, name) for name, each in self.who(world).arms().items() if not each.range]
        return {**super().options(world), "weapon": melee}

    def forbidden(self, who: Creature) -> str | None:
        if distance(who, target := self.victim(who.world)) <= who.move:
            return f"{target.name} is too near for a charge."
        if must_withdraw(who):
            return f"{who.name} is Broken, and must move away."
        return super().forbidden(who) or cannot_use(who, "Charge", who)

    def perform(self, play: Play, who: Creature) -> Verdict:
        target, weapon, start = self.victim(play.world), self.arm(who), spot(who)
        wield(play, who, weapon)
        if who.has("Checked") and not check_morale(play, who, "morale, to charge"):
            return FAILURE
        if use(play, who, "Charge", who) is FAILURE:
            return FAILURE
        _rush(play, who, target, weapon)
        verdict = self.land(play, who)
        if who.has("Ungainly") and not who.is_down:
            play.say(who, "{who} is carried on by the charge.")
            path = travel.onward(who, heading(start, spot(who)), who.move)
            travel.travel(play, who, path, who.move, provokes=False)
        return verdict


class Opportunity(Assault, tag="opportunity"):
    """With no map, the GM says when there is one."""

    for_gm = True

    def label(self, world: World) -> str:
        return f"Attack of opportunity on {self.victim(world).name}"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return ("reaction",)

    def options(self, world: World) -> Options:
        ready = named(travel.melee_weapons(self.who(world)))
        return {**super().options(world), "weapon": ready}

    def perform(self, play: Play, who: Creature) -> Verdict:
        play.say(who, "{who} takes an attack of opportunity on {}.", self.victim(play.world))
        return strike(play, who, self.victim(play.world), self.arm(who))


class Draw(Deed, tag="draw"):
    group = "Gear"

    weapon: str

    def label(self, world: World) -> str:
        return f"Ready the {self.weapon.lower()}"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return ("minor",)

    def options(self, world: World) -> Options:
        return {"weapon": [Option(each.name, each.name) for each in self.who(world).weapons[1:]]}

    def perform(self, play: Play, who: Creature) -> None:
        wield(play, who, who.arm(self.weapon))


class Habits(Choosing, tag="habits"):
    """Choose beforehand, so that nobody need be asked when the blow comes."""

    group = "Turn"

    defence: Annotated[str, Meta(title="Meet attacks with")] = ASK
    rerolls: Annotated[Rerolls, Meta(title="Ask when a check goes badly")] = "usually"

    def label(self, world: World) -> str:
        return "Change defence and rerolls"

    def options(self, world: World) -> Options:
        return {
            "defence": named([ASK, *defences_of(self.who(world))]),
            "rerolls": [
                Option("usually", "In a fight, only for morale or a reroll"),
                Option("always", "Even if only an aspect could help"),
                Option("never", "Never"),
            ],
        }

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.defence, who.rerolls = self.defence, self.rerolls
        play.say(who, "{who}’s defence: {}.", self.defence.lower())
