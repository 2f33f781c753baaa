"""Handling gear."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import Befalls, Count, Option, Options, Play, Ref, Words, World, by_name
from rulewright.games.sirpas.deeds import Effort
from rulewright.games.sirpas.fighter import Fighter, fighter
from rulewright.games.sirpas.gear import Item
from rulewright.games.sirpas.ways import allowance

MOST_ITEMS = 100


class SwitchWeapon(Effort, tag="switch-weapon"):
    group = "Gear"

    weapon: Words = ""

    def label(self, world: World) -> str:
        if not self.weapon:
            return "Free the hands"
        return f"{'Draw' if self.is_carried(self.who(world)) else 'Pick up'} the {self.weapon}"

    def is_carried(self, who: Fighter) -> bool:
        return any(each.name == self.weapon for each in who.abilities.carried)

    def is_main(self, world: World) -> bool:
        return bool((who := self.who(world)).combat and self.weapon and not who.abilities.weapon)

    def options(self, world: World) -> Options:
        who = self.who(world)
        names = dict.fromkeys(each.name for each in who.gear if not each.part)
        return {"weapon": [*(Option(name, name) for name in names), Option("", "Nothing")]}

    def perform(self, play: Play, who: Fighter) -> None:
        if self.weapon and not self.is_carried(who):
            who.dropped = tuple(each for each in who.dropped if each != self.weapon)
        who.wielding = self.weapon
        play.say(who, "{who} now holds {}.", f"the {self.weapon}" if self.weapon else "nothing")


class WithAnItem(Effort):
    group = "Gear"

    item: Words

    def thing(self, who: Fighter) -> Item:
        return next(each for each in who.abilities.carried if each.label == self.item)

    def options(self, world: World) -> Options:
        labels = dict.fromkeys(each.label for each in self.who(world).abilities.carried)
        return {"item": [Option(each, each) for each in labels]}


class UseItem(WithAnItem, tag="use-item"):
    """Spends a charge, if it has them. What comes of it is for the GM."""

    has_form = True

    def label(self, world: World) -> str:
        return "Use an item"

    def forbidden(self, who: Fighter) -> str | None:
        return f"The {self.item} is used up." if self.thing(who).is_empty else None

    def perform(self, play: Play, who: Fighter) -> None:
        item = self.thing(who)
        who.use_up(item)
        play.say(who, "{who} uses the {}. {}", item.name, item.side_effect)


class Reload(WithAnItem, tag="reload"):
    """It takes the rest of the turn."""

    def label(self, world: World) -> str:
        return f"Refill the {self.item}"

    def is_main(self, world: World) -> bool:
        return any(each.label == self.item and each.is_empty for each in self.who(world).abilities.carried)

    def note(self, world: World) -> str:
        return "the rest of the turn" if self.who(world).combat else ""

    def forbidden(self, who: Fighter) -> str | None:
        item = self.thing(who)
        if not item.refills:
            return f"The {item.name} cannot be refilled."
        return None if item.charges < item.capacity else f"The {item.name} needs no refilling."

    def perform(self, play: Play, who: Fighter) -> None:
        item = self.thing(who)
        who.swap(item, replace(item, charges=item.capacity))
        if who.combat:
            who.acted = max(who.acted, allowance(who))
        play.say(who, "{who} refills the {}.", item.name)


def no_room(who: Fighter, item: Item) -> str | None:
    if item.part and (worn := next((each for each in who.gear if each.part == item.part), None)):
        return f"{who.name} already wears {worn.name} on the {item.part}."
    return f"{who.name} has {MOST_ITEMS} items already." if len(who.gear) >= MOST_ITEMS else None


def receive(who: Fighter, item: Item) -> None:
    who.gear += (item,)
    if not who.abilities.weapon and item in who.abilities.weapons:
        who.wielding = item.name


class PartWith(WithAnItem, tag="part-with"):
    has_form = True

    to: Annotated[Ref | None, Meta(title="Give it to")] = None

    def label(self, world: World) -> str:
        return "Give or discard"

    def options(self, world: World) -> Options:
        who = self.who(world)
        item = next((each for each in who.abilities.carried if each.label == self.item), None)
        takers = [each for each in who.company() if not (item and no_room(each, item))]
        return {**super().options(world), "to": [Option(None, "Nobody: discard it"), *by_name(takers)]}

    def perform(self, play: Play, who: Fighter) -> None:
        who.swap(item := self.thing(who), None)
        if not who.abilities.weapon:
            who.wielding = ""
        if self.to:
            receive(taker := fighter(play.world, self.to), item)
            play.say(who, "{who} gives the {} to {}.", item.label, taker)
        else:
            play.say(who, "{who} discards the {}.", item.label)


class GiveItem(Befalls[Fighter], tag="give-item"):
    group = "Rewards"

    item: Words = ""
    name: Annotated[str, Meta(title="Called", description="If not the usual.", max_length=60)] = ""
    part: Literal["body", "arm", "leg", "head"] = "body"
    charges: Annotated[Count, Meta(description="0 if it never runs out.")] = 0

    def label(self, world: World) -> str:
        return "Give an item"

    def options(self, world: World) -> Options:
        listed = [Option(name, name) for name in world.content.items]
        parts = ("body", "arm", "leg", "head") if self.item in world.content.armour else ("body",)
        return {
            **super().options(world),
            "item": [Option("", "Something else"), *listed],
            "part": [Option(each, each.title()) for each in parts],
        }

    def made(self, world: World) -> Item:
        item: Item = world.content.items.get(self.item) or Item(name="Keepsake")
        if self.charges:
            item = replace(item, charges=self.charges, capacity=self.charges)
        return replace(item, name=self.name.strip() or item.name, part=item.part and self.part)

    def impossible(self, world: World) -> str | None:
        full = (no_room(each, self.made(world)) for each in self.those(world))
        return super().impossible(world) or next(filter(None, full), None)

    def befall(self, play: Play, who: Fighter) -> None:
        receive(who, item := self.made(play.world))
        play.say(who, "{who} gets: {}.", item.label)
