"""A character: what is stored, and what follows from it. Every field holds an immutable value."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self, TypeVar, get_args

from msgspec import Meta
from msgspec.structs import replace

from rulewright import engine
from rulewright.engine import (
    ActiveEffect,
    ActiveEffects,
    Count,
    Gauge,
    Item,
    Name,
    Rating,
    Ref,
    Value,
    Words,
    has_effect,
    kept,
)
from rulewright.engine.grid import distance
from rulewright.games.shimmer.content import Ability, Aptitude, Armor, Book, Feet, Status, Weapon

Mode = Literal["walk", "climb", "swim", "fly"]
MODES: tuple[Mode, ...] = get_args(Mode)

T = TypeVar("T")
MOST_CARRIED = 200
Several = Annotated[tuple[T, ...], Meta(max_length=MOST_CARRIED)]


class Scores(Value):
    strength: Rating = 0
    agility: Rating = 0
    vitality: Rating = 0
    erudition: Rating = 0
    intuition: Rating = 0
    presence: Rating = 0

    def __getitem__(self, ability: Ability) -> int:
        score: int = getattr(self, ability)
        return score


class ByMode(Value):
    """Feet, for each way of moving."""

    walk: Count = 0
    climb: Count = 0
    swim: Count = 0
    fly: Count = 0

    def __getitem__(self, mode: Mode) -> int:
        feet: int = getattr(self, mode)
        return feet


class Aid(Value):
    task: Name
    helper: Annotated[Words, Meta(title="Id of the helper")]


class Character(engine.Character, tag="creature", kw_only=True):
    overt = "size", "armor", "riding", "dodging", "disengaging"

    scores: Annotated[Scores, Meta(title="Ability scores")] = Scores()
    aptitudes: Several[tuple[Name, Aptitude]] = ()
    languages: Several[Name] = ()
    weapons: Several[Weapon] = ()
    armor: Armor = "No armor"
    other_sense: Annotated[bool, Meta(title="Has a sense that serves for sight")] = False
    wider_triumph: Annotated[Count, Meta(title="Extra faces that are a triumph")] = 0
    wider_disaster: Annotated[Count, Meta(title="Extra faces that are a disaster")] = 0

    # The book has no figures for these, so the group types them in.
    max_hp: Annotated[int, Meta(title="Most hit points", ge=1, le=999)] = 10
    speeds: Annotated[ByMode, Meta(title="Speeds in feet")] = ByMode(walk=30)
    size: Annotated[int, Meta(title="Size (0: a person)", ge=-9, le=9)] = 0
    mana: Count = 0

    # What changes in play
    hp: Annotated[Count, Meta(title="Hit points")] = 10
    stamina: Count = 5
    active_effects: Annotated[ActiveEffects, Meta(title="Statuses")] = ()
    aid: Several[Aid] = ()
    riding: Ref | None = None
    surprised: bool = False
    dodging: bool = False
    disengaging: bool = False
    dashes: Annotated[Count, Meta(title="Dashes this turn")] = 0
    moved: Annotated[ByMode, Meta(title="Feet moved this turn")] = ByMode()

    def __post_init__(self) -> None:
        """Their order means nothing, and a spreadsheet would not keep it."""
        self.aptitudes = tuple(sorted(self.aptitudes))

    @property
    def book(self) -> Book:
        book: Book = self.world.content
        return book

    @kept("scores")
    def max_stamina(self) -> int:
        constants = self.book.constants
        return max(constants.least_stamina, constants.stamina + self.scores.vitality)

    @kept("speeds")
    def modes(self) -> tuple[Mode, ...]:
        """Their ways of moving, with flight first."""
        return tuple(sorted((mode for mode in MODES if self.speeds[mode]), key=lambda mode: mode != "fly"))

    @kept("weapons")
    def ready(self) -> tuple[Weapon, ...]:
        return tuple(weapon for weapon in self.weapons if weapon.place == "ready")

    @property
    def held(self) -> list[Weapon]:
        return [weapon for weapon in self.ready if weapon.hands]

    def weapon(self, name: str) -> Weapon:
        """A plain one if there is none of that name, as while a form is half filled in."""
        for weapon in self.weapons:
            if weapon.name == name:
                return weapon
        return Weapon(name=name)

    def put(self, name: str, place: Literal["ready", "stowed", "dropped"]) -> None:
        self.weapons = tuple(
            replace(weapon, place=place) if weapon.name == name else weapon for weapon in self.weapons
        )

    @kept("aptitudes")
    def aptitude_by_name(self) -> Mapping[str, Aptitude]:
        return dict(self.aptitudes)

    def aptitude(self, subject: str) -> Aptitude:
        return self.aptitude_by_name.get(subject, "none")

    def aptitude_with(self, weapon: str) -> Aptitude:
        """A file may list one aptitude for both a skill and a weapon of its name."""
        return self.aptitude_by_name.get(self.book.apart(weapon)) or self.aptitude(weapon)

    def levels(self, bouts: tuple[ActiveEffect, ...] | None = None) -> dict[str, int]:
        """Of each status that they have, or would with these bouts, and of any that its last level adds."""
        levels: dict[str, int] = {}
        for bout in self.active_effects if bouts is None else bouts:
            if status := self.book.statuses.get(bout.name):
                levels[bout.name] = min(status.levels, levels.get(bout.name, 0) + 1)
                if status.last_level_adds and levels[bout.name] == status.levels:
                    levels.setdefault(status.last_level_adds, 1)
        return levels

    @kept("effects_in_force", "other_sense")
    def statuses(self) -> dict[Status, int]:
        """The level of each that nothing negates."""
        granted = {
            effect.name: level for effect, _, level in self.effects_in_force if isinstance(effect, Status)
        }
        every = {self.book.statuses[name]: level for name, level in (granted | self.levels()).items()}
        return {
            status: level
            for status, level in every.items()
            if not (status.unless_other_sense and self.other_sense)
        }

    def gear_in_use(self) -> list[Item]:
        return [*self.ready, *self.belongings]

    def has(self, status: str) -> bool:
        return bool(self.active_effects) and status in self.levels()

    @kept("statuses")
    def is_helpless(self) -> bool:
        return any(status.helpless for status in self.statuses)

    def feet_to(self, other: engine.Character) -> Feet:
        return distance(self, other) * self.book.constants.feet_per_square

    def riders(self) -> list["Character"]:
        return [other for other in self.company() if other.riding == self.id]

    # What the table asks of every game's characters

    @kept("hp")
    def is_down(self) -> bool:
        return self.hp <= 0

    @property
    def is_hurt(self) -> bool:
        return self.hp != self.max_hp

    def gauges(self) -> list[Gauge]:
        return [
            Gauge("HP", self.hp, self.max_hp, "hp"),
            Gauge("Stamina", self.stamina, self.max_stamina, "stamina"),
        ]

    def conditions(self) -> list[str]:
        mount = self.world.find(Character, self.riding)
        return [
            *(name for name in self.levels() if not has_effect(self, name)),
            *(flag for flag in ("surprised", "dodging", "disengaging") if getattr(self, flag)),
            *(f"helped with {aid.task}" for aid in self.aid),
            *([f"climbing {mount.name}"] if mount else []),
        ]

    def problems(self) -> Iterator[str]:
        for bout in self.active_effects:
            if not (bout.own or bout.title in self.book.effects_by_name):
                yield f"There is no status {bout.name!r}. Choose from: {', '.join(self.book.statuses)}."
        if len({weapon.name for weapon in self.weapons}) < len(self.weapons):
            yield "Two weapons have the same name. Rename one."
        if len(dict(self.aptitudes)) < len(self.aptitudes):
            yield "An aptitude is given twice."
        if self.hp > self.max_hp:
            yield f"HP is {self.hp}, above its maximum of {self.max_hp}."

    def reconcile(self) -> None:
        """Stamina is refilled every turn, so it simply follows Vitality down."""
        self.stamina = min(self.stamina, self.max_stamina)

    def outline(self) -> Self:
        """Anyone can see what is in their hands, but not what it does."""
        outline = super().outline()
        outline.weapons = tuple(Weapon(name=weapon.name, hands=weapon.hands) for weapon in self.held)
        return outline


World = engine.World[Character, Book]
Play = engine.Play[World]
