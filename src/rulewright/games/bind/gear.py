"""Weapons, armour and other things, and the kit that holds them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import Count, Item, Rating, Value, Words

Place = Literal["hand", "belt", "worn", "pack", "ground", "flung"]
CARRIED: tuple[Place, ...] = "hand", "belt", "pack", "worn"
HANDS = 2


class Thing(Item, tag="thing", kw_only=True):
    place: Place = "pack"
    count: Count = 1
    weight: Count = 0
    per: Annotated[int, Meta(title="How many make that Weight", ge=1, le=999)] = 1
    remark: Words = ""
    loosed: Annotated[Count, Meta(title="Shot in this fight")] = 0
    rounds: Annotated[Count, Meta(title="Rounds spent on it")] = 0
    price: Words = ""

    in_play = "count", "place", "loosed", "rounds", "loaded"

    @property
    def heft(self) -> int:
        """The Weight of one, rounded down."""
        return self.weight // self.per

    @property
    def summary(self) -> str:
        return f"Weight {self.weight}"

    @property
    def source(self) -> str:
        """Where the glossary says that its figures are from."""
        return "BIND’s shared tables (config)"

    @property
    def is_carried(self) -> bool:
        return self.place not in ("ground", "flung")


class Weapon(Thing, tag="weapon", kw_only=True):
    attack: Rating = 0
    damage: Rating = 0
    shield: bool = False
    strapped: bool = False
    throwable: bool = False
    strength: Annotated[Rating, Meta(title="Strength to throw")] = -99

    @property
    def cost(self) -> int:
        return self.weight // self.per or 1

    @property
    def summary(self) -> str:
        return f"Attack {self.attack:+}, Damage {self.damage:+}, {self.cost} AP, Weight {self.weight}"


class Armour(Thing, tag="armour", kw_only=True):
    dr: Annotated[Count, Meta(title="DR")] = 0
    covering: Count = 0
    plate: bool = False

    @property
    def summary(self) -> str:
        return f"DR {self.dr}, Covering {self.covering}, Weight {self.weight}"


class Bow(Thing, tag="bow", kw_only=True):
    attack: Rating = 0
    damage: Rating = 0
    cost: Annotated[int, Meta(title="AP", ge=1, le=99)] = 1
    strength: Annotated[Rating, Meta(title="Strength needed")] = -99
    crossbow: bool = False
    loaded: bool = False

    @property
    def missiles(self) -> str:
        return "Bolts" if self.crossbow else "Arrows"


Gear = Thing | Weapon | Armour | Bow


class Kit(Value, dict=True):
    """A character's gear. It is a value, so what follows from it is worked out once."""

    items: Annotated[tuple[Gear, ...], Meta(max_length=200)] = ()

    @classmethod
    def gathered(cls, items: Iterable[Gear]) -> "Kit":
        return kit_of(items)

    @cached_property
    def weight(self) -> int:
        """Small items round up kind by kind."""
        counts: dict[tuple[str, int, int], int] = {}
        for item in self.items:
            kind = item.name, item.weight, item.per
            counts[kind] = counts.get(kind, 0) + item.count * item.is_carried
        return sum(-(-count * weight // per) for (_, weight, per), count in counts.items())

    @cached_property
    def held(self) -> tuple[Gear, ...]:
        return tuple(item for item in self.items if item.place == "hand" and item.count)

    @cached_property
    def weapons(self) -> dict[str, Weapon]:
        """Those in hand, shields last."""
        ready = [item for item in self.held if isinstance(item, Weapon)]
        return {weapon.name: weapon for weapon in sorted(ready, key=lambda weapon: weapon.shield)}

    @cached_property
    def first_weapon(self) -> str:
        """Its name, or nothing."""
        return next(iter(self.weapons), "")

    @cached_property
    def has_a_boon(self) -> bool:
        return any(item.name.endswith(" boon") for item in self.items)

    @cached_property
    def bow(self) -> Bow | None:
        return next((item for item in self.held if isinstance(item, Bow)), None)

    @cached_property
    def hands_used(self) -> int:
        return sum(item.count for item in self.held if not (isinstance(item, Weapon) and item.strapped))

    @cached_property
    def shield_bonus(self) -> int:
        return max((weapon.attack for weapon in self.weapons.values() if weapon.shield), default=0)

    @cached_property
    def in_use(self) -> tuple[Gear, ...]:
        """Armour must be worn, and a weapon held. Either will do for anything else."""
        worn = [item for item in self.items if item.place == "worn" and not isinstance(item, Weapon | Bow)]
        return *(item for item in self.held if not isinstance(item, Armour)), *worn

    @cached_property
    def armour(self) -> Armour | None:
        """Worn suits do not layer: the best counts."""
        worn = [item for item in self.items if isinstance(item, Armour) and item.place == "worn"]
        return max(worn, key=lambda suit: (suit.dr, suit.covering), default=None)

    def at(self, *places: Place) -> dict[str, Gear]:
        """By name. An earlier place comes first, and hides a namesake in a later one."""
        found: dict[str, Gear] = {}
        for place in places:
            for item in self.items:
                if item.place == place and item.count:
                    found.setdefault(item.name, item)
        return found

    def adding(self, new: Gear) -> "Kit":
        for item in self.items:
            if replace(item, count=new.count) == new and item.count + new.count <= 999:
                return self.changing(item, count=item.count + new.count)
        return Kit((*self.items, new))

    def changing(self, item: Gear, **fields: Any) -> "Kit":
        index, changed = self.items.index(item), replace(item, **fields)
        kept = (changed,) if changed.count or changed.loosed else ()
        return Kit((*self.items[:index], *kept, *self.items[index + 1 :]))

    def moving(self, item: Gear, place: Place) -> "Kit":
        """Weapons and armour move one at a time; a bundle of other things moves whole."""
        count = item.count if type(item) is Thing else 1
        rest = self.changing(item, count=item.count - count, loosed=0, rounds=0)
        return rest.adding(replace(item, place=place, count=count, rounds=0))

    def moving_all(self, source: Place, place: Place) -> "Kit":
        return Kit(tuple(replace(item, place=place) if item.place == source else item for item in self.items))

    def receiving(self, item: Gear) -> "Kit":
        """A first weapon goes in the hand, with a shield beside it; a first suit is put on."""
        place = item.place if item.is_carried else "pack"
        if isinstance(item, Armour):
            place = "pack" if self.armour else "worn"
        elif isinstance(item, Weapon | Bow):
            is_shield = isinstance(item, Weapon) and item.shield
            others = [
                piece for piece in self.held if (isinstance(piece, Weapon) and piece.shield) == is_shield
            ]
            place = "belt" if others or self.bow or self.hands_used >= HANDS else "hand"
        if place == "hand" and item.count > 1:
            return self.adding(replace(item, place=place, count=1)).adding(
                replace(item, place="belt", count=item.count - 1)
            )
        return self.adding(replace(item, place=place))


def kit_of(items: Iterable[Gear]) -> Kit:
    kit = Kit()
    for item in items:
        kit = kit.receiving(item)
    return kit
