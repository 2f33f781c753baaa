"""What the GM does to characters and to the scene: harm, healing, falls, conditions, tags and gear."""

from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import Action, Count, Name, Option, Options, Play, World
from rulewright.games.malleus.amounts import NONE, Amount, rolled
from rulewright.games.malleus.charts import POOLS, Dice, Tags, templated
from rulewright.games.malleus.checks import saves
from rulewright.games.malleus.creature import Creature, Store, scene_tags, tag_scene
from rulewright.games.malleus.damage import PHYSICAL, Harm, fall_down, heal, hurt
from rulewright.games.malleus.deeds import Choosing, Decree
from rulewright.games.malleus.effects import afflict

SURROUNDINGS = "Darkness", "Total Darkness", "Difficult Terrain", "Rain", "Standing in Water", "Swimming"


def _named(names: "Tags | list[str]") -> list[Option]:
    return [Option(name, name) for name in names]


class Damage(Decree, tag="damage"):
    group = "Hazards"

    amount: Amount = "d6"
    kind: Annotated[Name, Meta(title="Type")] = PHYSICAL
    direct: Annotated[bool, Meta(title="Straight to Health")] = False

    def label(self, world: World) -> str:
        return "Deal damage"

    def befall(self, play: Play, who: Creature) -> None:
        amount = rolled(play, None, self.amount, "damage", who)
        hurt(play, who, Harm((("Damage", amount),), (self.kind.casefold(),)), direct=self.direct)


class Mend(Decree, tag="mend"):
    group = "Hazards"

    amount: Annotated[Amount, Meta(title="Health")] = "d6"

    def label(self, world: World) -> str:
        return "Heal"

    def befall(self, play: Play, who: Creature) -> None:
        heal(play, who, rolled(play, None, self.amount, "healing", who))


class Fall(Decree, tag="fall"):
    group = "Hazards"

    metres: Count = 6
    luck: Annotated[Count, Meta(title="DC of a Luck check", description="0 allows none.")] = 0
    agility: Annotated[Count, Meta(title="DC of an Agility check", description="0 allows none.")] = 0

    def label(self, world: World) -> str:
        return "Fall"

    def befall(self, play: Play, who: Creature) -> None:
        table = who.book.falling
        tier = next((number for number, row in enumerate(table) if self.metres <= row.metres), len(table))
        play.say(who, "{who} falls {} m.", self.metres)
        for ability, dc in ("Luck", self.luck), ("Agility", self.agility):
            if dc and tier:
                tier -= saves(play, who, ability, dc, f"{ability}, to break the fall")
        if tier == len(table):
            fall_down(who, dies=True)
            play.say(who, "{who} dies.")
            return
        row = table[tier]
        amount = (
            who.health + who.temporary if row.down else (who.full.stamina + who.full.health) * row.thirds // 3
        )
        cushions = {
            each.name: each.cushions for each, _ in who.in_force() if each.cushions != NONE and amount
        }
        less = [(name, -rolled(play, who, dice, name)) for name, dice in cushions.items()]
        hurt(play, who, Harm((("The fall", amount), *less), ("falling",)), direct=True)


class Afflict(Decree, tag="afflict"):
    group = "Conditions"

    condition: str = "Prone"
    subject: Annotated[
        Annotated[str, Meta(max_length=60, pattern=r"^[^\[\]]*$")],
        Meta(title="Type or tag", description="Such as fire, for Immune; or the wording of a plain tag."),
    ] = ""
    rounds: Annotated[Count, Meta(description="0 until it is removed.")] = 0
    save: Annotated[str, Meta(title="A save ends it")] = ""
    dc: Annotated[Count, Meta(title="The save's DC")] = 12

    def label(self, world: World) -> str:
        return "Give a condition or tag"

    def note(self, world: World) -> str:
        return found.summary if (found := world.content.conditions.get(self.condition)) else ""

    def options(self, world: World) -> Options:
        book = world.content
        able = [name for name, each in book.abilities.items() if each.pool == "none" and not each.is_passive]
        return {
            **super().options(world),
            "condition": [*_named(sorted(book.conditions)), Option("", "A plain tag")],
            "save": [Option("", "As usual for it"), *_named([*(pool.title() for pool in POOLS), *able])],
        }

    def barred(self, world: World) -> str | None:
        found = world.content.conditions.get(self.condition)
        return (
            "Give the type or tag." if (not found or found.templated) and not self.subject.strip() else None
        )

    def befall(self, play: Play, who: Creature) -> None:
        known = {name.casefold(): name for name in who.book.conditions}
        plain = self.subject.strip() or "tagged"
        if not self.condition:
            tag = known.get(plain.casefold(), plain)
        else:
            condition = who.book.conditions[self.condition]
            tag = templated(self.condition, self.subject * (condition.templated or condition.ranked))
        afflict(play, who, tag, "it", rounds=self.rounds, save=self.save, dc=self.dc)


class Relieve(Choosing, tag="relieve"):
    group, for_gm, has_form = "Conditions", True, False

    condition: str

    def label(self, world: World) -> str:
        return f"Remove {self.condition}"

    def options(self, world: World) -> Options:
        return {"condition": _named(self.who(world).tags)}

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        overt = self.condition in who.outline().tags
        who.lose(self.condition)
        play.say(who, "{who} is no longer {}." if overt else "{who} loses a tag.", self.condition)


class SetScene(Action, tag="set-scene"):
    group, has_form, for_gm = "Conditions", True, True

    surroundings: tuple[str, ...] = ()
    tags: Annotated[Tags, Meta(title="Other tags")] = ()

    @classmethod
    def as_it_is(cls, world: World) -> "SetScene":
        tags = scene_tags(world)
        return cls(
            tuple(t for t in tags if t in SURROUNDINGS), tuple(t for t in tags if t not in SURROUNDINGS)
        )

    def label(self, world: World) -> str:
        return "Tag the scene"

    def options(self, world: World) -> Options:
        return {"surroundings": _named(SURROUNDINGS)}

    def rule(self, play: Play) -> None:
        tag_scene(play.world, (*self.surroundings, *self.tags)[:200])
        play.say(None, "The scene is tagged: {}.", ", ".join(scene_tags(play.world)) or "nothing")


class Equip(Decree, tag="equip"):
    group = "Rewards"

    item: str = ""
    way: Literal["give", "take away"] = "give"

    def label(self, world: World) -> str:
        return "Give or take gear"

    def options(self, world: World) -> Options:
        book = world.content
        gear = [*book.weapons.values(), *book.armour.values(), *book.shields.values()]
        priced = [Option(each.name, f"{each.name}{each.price and f', {each.price}'}") for each in gear]
        return {**super().options(world), "item": [*priced, *_named(["Wand", "Holy symbol"])]}

    def befall(self, play: Play, who: Creature) -> None:
        book, name, gives = who.book, self.item, self.way == "give"
        if name in book.armour:
            who.armour = (
                book.armour[name] if gives else None if who.armour and who.armour.name == name else who.armour
            )
        elif name in book.shields:
            who.shield = (
                book.shields[name]
                if gives
                else None
                if who.shield and who.shield.name == name
                else who.shield
            )
        elif name in book.weapons:
            others = [each for each in who.weapons if each.name != name]
            who.weapons = (*others[:19], book.weapons[name]) if gives else tuple(others)
        else:
            who.items = (*[each for each in who.items if each != name][:199], *[name] * gives)
        play.say(who, "{who} {}: {}.", "gains" if gives else "gives up", name)


class GivePool(Decree, tag="give-pool"):
    """A magic item's or a monster's own pool."""

    group = "Rewards"

    name: Name = "Amulet"
    size: Annotated[Dice, Meta(title="Dice", description="0 takes it away.")] = 3
    refresh: Annotated[Dice, Meta(description="0 if lost dice never return.")] = 0

    def label(self, world: World) -> str:
        return "Give a dice pool"

    def impossible(self, world: World) -> str | None:
        return "Give it a name of its own." if self.name.casefold() in POOLS else super().impossible(world)

    def befall(self, play: Play, who: Creature) -> None:
        others = [each for each in who.stores if each.name != self.name][:19]
        who.stores = *others, *[Store(self.name, self.size, self.size, self.refresh)] * bool(self.size)
        play.say(who, "{who} {} the pool: {}.", "gains" if self.size else "loses", self.name)
