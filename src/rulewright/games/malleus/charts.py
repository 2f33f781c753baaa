"""The kinds of entry that a pack can add to: gear, conditions, abilities, spells and archetypes."""

from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import Count, Listed, Name, Rating, Value, Words
from rulewright.games.malleus.amounts import NONE, Amount

Tag = Annotated[str, Meta(min_length=1, max_length=130)]
Tags = Annotated[tuple[Tag, ...], Meta(max_length=200)]
Ranks = Annotated[tuple[tuple[Tag, Rating], ...], Meta(max_length=500)]
Dice = Annotated[int, Meta(ge=0, le=30)]
Face = Annotated[int, Meta(ge=0, le=6)]
Copper = Annotated[int, Meta(ge=0, le=10**9)]
Slot = Literal["standard", "move", "minor"]
Cost = Literal["standard", "move", "minor", "free", "immediate", "reaction", "non-combat", "tag", "none"]

POOLS = "mettle", "magic", "luck"
PRIMARIES = "Strength", "Endurance", "Agility", "Speed", "Perception"
FAMILIES = "Primary", "Martial", "Lore", "Magic"
"""An ability in none of these is General."""


def untemplated(tag: str) -> tuple[str, str]:
    """ "History[Westreich]" is History, on the subject of Westreich."""
    name, _, subject = tag.partition("[")
    return name, subject[:-1]


def templated(name: str, subject: str) -> str:
    return f"{name}[{subject.strip()}]" if subject.strip() else name


class Weapon(Listed):
    ability: Name = "Punch"
    damage: Annotated[Count, Meta(description="0 if it is always rolled.")] = 0
    rolled: Amount = NONE
    tags: Tags = ()
    range: Annotated[Count, Meta(title="Range in metres", description="0 for melee.")] = 0
    parry: Annotated[Words, Meta(title="Ability that parries with it")] = ""
    grounds: Annotated[Face, Meta(title="Highest Magic die that it grounds")] = 0
    price: Words = ""


class Suit(Listed):
    bonus: Rating = 0
    load: Count = 0
    metal: bool = False
    price: Words = ""


class Shield(Listed):
    bonus: Rating = 0
    load: Count = 0
    flanking: Annotated[Count, Meta(title="Flanking that it takes off Armour checks")] = 0
    price: Words = ""


class Shift(Value):
    """A modifier to checks of any of these kinds: an ability, one of its tags, a pool, or All."""

    checks: Tags
    by: Rating


Shifts = Annotated[tuple[Shift, ...], Meta(max_length=20)]


class Quality(Value):
    """What a weapon's tag does for whoever wields it."""

    modifiers: Shifts = ()
    beats: Tags = ()
    """The defences that it is better against."""


class Condition(Listed):
    """A tag with rules. On the scene, it applies to everyone."""

    summary: Words = ""
    modifiers: Shifts = ()
    against: Shifts = ()
    """What others take against the bearer."""
    group: Words = ""
    """Only the worst of a group counts."""
    ranked: bool = False
    """It bears the rank of the ability that gave it, which adds to its modifiers."""
    templated: bool = False
    save: Words = ""
    save_dc: Count = 0
    lasts: Literal["until removed", "turn", "fight", "rest"] = "until removed"
    innate: bool = False
    """It cannot be seen at a glance."""
    derived: bool = False
    """It follows from hit points, and is never written down."""
    adds: Amount = NONE
    adds_type: Name = "physical"
    adds_to: Literal["weapons", "unarmed"] = "weapons"
    cushions: Amount = NONE
    """Taken off falling damage."""
    exhausts: Face = 0
    """Raises the highest face that exhausts a Magic die."""


class Effect(Value):
    """One thing that an ability does. Several fields may be given; they apply in this order."""

    on: Literal["target", "user"] = "target"
    plus_rank: bool = False
    damage: Amount = NONE
    damage_type: Name = "physical"
    direct: bool = False
    heals: Amount = NONE
    restores: Amount = NONE
    """Health first, then Stamina."""
    pool: Words = ""
    dice: Rating = 0
    ends: Tags = ()
    gives: Words = ""
    rounds: Count = 0
    save: Words = ""
    save_dc: Count = 0
    scene: Words = ""
    """A tag for the scene."""

    @property
    def healing(self) -> str:
        return self.restores if self.heals == NONE else self.heals


Effects = Annotated[tuple[Effect, ...], Meta(max_length=20)]


class Ability(Listed):
    summary: Words = ""
    tags: Tags = ()
    type: Cost = "non-combat"
    turns: Annotated[int, Meta(ge=0, le=99)] = 0
    """Above 0, it is a multi-turn action."""
    untrained: Rating | None = None
    """None if it must be learned."""
    most: Rating = 5
    needs: Ranks = ()
    dc: Count = 12
    """The DDC. 0 is passive."""
    opposed_by: Words = ""
    pool: Literal["none", "mettle", "magic", "luck"] = "none"
    overcharge: Count = 0
    """Plus the rank. 0 for none."""
    overcharge_is_relative: bool = False
    """It counts from the DC."""
    rerollable: bool = True
    once_a_fight: bool = False
    target: Literal["self", "friend", "foe"] = "self"
    only_if: Tags = ()
    """The target must have one of these conditions."""
    range: Count = 0
    """In metres. 0 is touch."""
    range_from_rank: Rating = -99
    resist_dc: Count = 0
    """A target escapes by a Magic check against this."""
    effects: Effects = ()
    overcharged: Effects = ()
    boons: Effects = ()
    """On a success with a boon."""
    damage_from: Tags = ()
    """Primaries, the best of which adds to damage; or Rank."""
    defence: Words = ""
    """The way in which it meets an attack."""
    gives: Words = ""
    """The condition that a passive ability stands for."""
    avoids: Words = ""
    """A condition that it can be rolled against, as it comes."""
    rerolls: Literal["nothing", "own checks", "morale"] = "nothing"
    critical_refills: Words = ""
    """The pool that regains rank + 1 dice on each critical success."""

    @property
    def heals(self) -> bool:
        return any(each.healing != NONE for each in self.effects)

    @property
    def is_passive(self) -> bool:
        return self.dc == 0


class Spell(Ability):
    type: Cost = "standard"
    most: Rating = 3
    pool: Literal["none", "mettle", "magic", "luck"] = "magic"


class Full(Value):
    """Hit points and pools when fresh."""

    stamina: Count = 0
    health: Count = 0
    mettle: Dice = 0
    magic: Dice = 0
    luck: Dice = 0


class Refresh(Value):
    mettle: Dice = 1
    magic: Dice = 1
    luck: Dice = 1


class Package(Value):
    abilities: Ranks = ()
    weapons: Tags = ()
    shield: Words = ""

    @property
    def names(self) -> list[str]:
        return [
            *(f"{name} {rank}" for name, rank in self.abilities),
            *self.weapons,
            *filter(None, [self.shield]),
        ]


class Level(Value):
    adds: Full = Full()
    gains: Tags = ()
    promotions: Tags = ()


PrimarySet = tuple[Rating, Rating, Rating, Rating, Rating]


class Archetype(Listed, kw_only=True):
    summary: Words = ""
    tags: Tags = ()
    primaries: Annotated[tuple[PrimarySet, ...], Meta(min_length=1, max_length=10)]
    stamina: Amount
    health: Amount
    heal_rate: Amount
    pools: Full
    refresh: Refresh = Refresh()
    move: Count = 6
    cash: Amount = "0"
    coin: Literal["gold", "silver", "copper"] = "silver"
    learns: Tags = ("Primary", "General", "Martial", "Lore")
    abilities: Ranks = ()
    weapons: Tags = ()
    armour: Words = ""
    choices: dict[Name, Annotated[tuple[Package, ...], Meta(min_length=1, max_length=20)]] = {}
    levels: dict[int, Level] = {}
