"""Attacking, grappling, disarming and climbing: each is a contest, with something to win."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import Modifiers, Name, Options, Play, Ref, Verdict, World, by_name
from rulewright.games.shimmer.character import Creature, creature
from rulewright.games.shimmer.content import Ability, Weapon
from rulewright.games.shimmer.deeds import Deed, one_of
from rulewright.games.shimmer.efforts import (
    USUAL,
    Circumstances,
    Initiator,
    Reactor,
    muster,
    try_against,
    verdict,
)
from rulewright.games.shimmer.statuses import afflict, hurt

HIT, MISS = Verdict("hit", "good"), Verdict("miss", "bad")


def foothold(who: Creature, target: Creature) -> Modifiers:
    return (("climbing", int(who.riding == target.id)),)


def bulk(who: Creature, target: Creature) -> Modifiers:
    """A dominance for each size larger, or a threat for each smaller."""
    return (("size", who.size - target.size),)


def attack(
    play: Play,
    who: Creature,
    target: Creature,
    weapon: Weapon,
    given: Circumstances = USUAL,
    theirs: Circumstances = USUAL,
) -> Verdict:
    """Agility against Evade, for the weapon's dice plus Strength. A spell uses Intuition and Erudition."""
    accuracy: Ability = "intuition" if weapon.spell else "agility"
    potency: Ability = "erudition" if weapon.spell else "strength"
    action = muster(play, who, weapon.name, accuracy, given, kind="attack", edges=foothold(who, target))
    if not try_against(play, who, action, target, muster(play, target, "Evade", given=theirs)):
        return MISS
    hurt(play, target, weapon.damage, who, ((potency.capitalize(), who.scores[potency]),))
    return HIT


class Assault(Deed):
    """A deed that someone within reach reacts to."""

    group = "Manoeuvres"

    target: Ref
    given: Initiator = USUAL
    theirs: Reactor = USUAL

    def victim(self, world: World) -> Creature:
        return creature(world, self.target)

    def label(self, world: World) -> str:
        return f"{self.title} {self.victim(world).name}"

    def reach(self, who: Creature) -> int:
        return who.book.constants.feet_per_square

    def options(self, world: World) -> Options:
        return {"target": by_name(self.who(world).company())}

    def forbidden(self, who: Creature) -> str | None:
        target, ground = self.victim(who.world), who.world.map
        if target.is_down:
            return f"{target.name} is already down."
        if (feet := who.feet_to(target)) > self.reach(who):
            return f"{target.name} is {feet} ft away."
        if ground and who.at and target.at and not ground.in_sight(who.at, target.at):
            return f"A wall is in the way of {target.name}."
        return None


class Attack(Assault, tag="attack", kw_only=True):
    group, main = "Attacks", True

    weapon: Name

    def label(self, world: World) -> str:
        return f"Attack {self.victim(world).name} with {self.weapon}"

    def options(self, world: World) -> Options:
        return {**super().options(world), "weapon": one_of(each.name for each in self.who(world).ready)}

    def cost(self, who: Creature) -> int:
        return who.weapon(self.weapon).stamina

    def reach(self, who: Creature) -> int:
        weapon = who.weapon(self.weapon)
        return max(weapon.reach, weapon.range)

    def perform(self, play: Play, who: Creature) -> Verdict:
        return attack(play, who, self.victim(play.world), who.weapon(self.weapon), self.given, self.theirs)


class Grapple(Assault, tag="grapple"):
    """Wrestle against Resist Restraint. It leaves the target restrained, and the grappler prone."""

    title = "Grapple"

    def perform(self, play: Play, who: Creature) -> Verdict:
        target = self.victim(play.world)
        action = muster(play, who, "Wrestle", given=self.given, edges=bulk(who, target))
        reaction = muster(play, target, "Resist Restraint", given=self.theirs)
        if won := try_against(play, who, action, target, reaction):
            afflict(play, target, "restrained", source=who.id)
            afflict(play, who, "prone")
        return verdict(won)


class Disarm(Assault, tag="disarm", kw_only=True):
    """A weapon on Strength against Evade. Size counts as in a grapple, and a two-handed grip is a threat."""

    title = "Disarm"

    weapon: Name
    item: Annotated[Name, Meta(title="What they drop")]

    def options(self, world: World) -> Options:
        return {
            **super().options(world),
            "weapon": one_of(each.name for each in self.who(world).ready if not each.range),
            "item": one_of(each.name for each in self.victim(world).held),
        }

    def reach(self, who: Creature) -> int:
        return who.weapon(self.weapon).reach

    def perform(self, play: Play, who: Creature) -> Verdict:
        target = self.victim(play.world)
        grip = "two-handed grip", -(target.weapon(self.item).hands == 2)
        edges = *bulk(who, target), grip, *foothold(who, target)
        action = muster(play, who, self.weapon, "strength", self.given, kind="attack", edges=edges)
        if won := try_against(play, who, action, target, muster(play, target, "Evade", given=self.theirs)):
            target.put(self.item, "dropped")
            play.say(target, "{who} drops the {}.", self.item)
        return verdict(won)


class Climb(Assault, tag="climb"):
    """Wrestle against Wrestle, to move with a larger creature and have dominance in attacking it."""

    title = "Climb onto"

    def forbidden(self, who: Creature) -> str | None:
        target = self.victim(who.world)
        if target.size <= who.size:
            return f"{target.name} is no larger than {who.name}."
        if any(each.speed == "none" for each in who.effects()):
            return f"{who.name} cannot move."
        return super().forbidden(who)

    def perform(self, play: Play, who: Creature) -> Verdict:
        target = self.victim(play.world)
        action = muster(play, who, "Wrestle", given=self.given)
        if won := try_against(play, who, action, target, muster(play, target, "Wrestle", given=self.theirs)):
            who.riding = target.id
            play.say(who, "{who} clings to {}.", target)
        return verdict(won)
