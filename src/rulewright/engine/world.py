"""What a rule can see: the characters, the fight, the map, the book's figures and the switches."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from msgspec import Meta

from rulewright.engine.entities import Entities, Entity, Value

if TYPE_CHECKING:
    from rulewright.engine.fight import Fight
    from rulewright.engine.game import Game
    from rulewright.engine.grid import Map

Square = tuple[int, int]
Name = Annotated[str, Meta(min_length=1, max_length=60)]
Words = Annotated[str, Meta(max_length=200)]
DiceText = Annotated[str, Meta(max_length=100, extra={"dice": True})]
"""An expression of the dice language. Files, forms and decrees are refused unless it can be read."""
Rating = Annotated[int, Meta(ge=-99, le=99)]
Count = Annotated[int, Meta(ge=0, le=999)]


class Gauge(Value):
    """A figure that goes up and down in play, such as hit points."""

    name: str
    value: int
    maximum: int | None
    field: str = ""
    """The character's field that holds the value, if the GM can simply set it."""
    rises: bool = False
    """It counts harm, such as wounds, so that less is better."""


class Player(Value):
    """A person at the table, for a game whose rules speak of players as well as characters."""

    id: str
    name: str


class Piece(Entity):
    """An entity of a game, as opposed to the table's own records."""

    if TYPE_CHECKING:

        @property
        def world(self) -> "World": ...


class Character(Piece, kw_only=True):
    """Anyone who can act. A game adds its own fields, each with a default."""

    overt: ClassVar[tuple[str, ...]] = ()
    """The game's fields that anyone can see at a glance, even when figures are concealed."""

    name: Name = "Nameless"
    side: Name = "Foes"
    pc: Annotated[bool, Meta(title="Player character")] = False
    stock: Annotated[Words, Meta(title="Kind of creature")] = ""
    place: Annotated[Count, Meta(title="Place round the table")] = 0
    retired: bool = False
    concealed: bool = False
    """True only of an outline, whose figures mean nothing."""
    marks: Annotated[tuple[Name, ...], Meta(title="Other conditions", max_length=20)] = ()
    at: Square | None = None
    facing: Square = (0, 1)
    line: Annotated[int, Meta(title="Position with no map", ge=-9999, le=9999)] = 0

    @property
    def is_down(self) -> bool:
        """Out of the fight."""
        raise NotImplementedError

    @property
    def is_hurt(self) -> bool:
        """By default, by the first gauge."""
        return any(
            each.value != (0 if each.rises else each.maximum or each.value) for each in self.gauges()[:1]
        )

    @property
    def is_fighting(self) -> bool:
        return bool((fight := self.world.fight) and self.id in fight.fighters)

    def company(self) -> list[Self]:
        """The others in their fight, or outside one, everybody else in view."""
        if (fight := self.world.fight) and self.id in fight.fighters:
            return [each for each in fight.cast if each is not self]  # type: ignore[misc]
        return [each for each in self.world.cast if each is not self and not each.hidden]  # type: ignore[misc]

    def foes(self) -> list[Self]:
        """Those of the company who are standing, on another side."""
        return [each for each in self.company() if each.side != self.side and not each.is_down]

    def friends(self) -> list[Self]:
        return [each for each in self.company() if each.side == self.side and not each.is_down]

    def gauges(self) -> Sequence[Gauge]:
        """The first is the one that measures health."""
        return ()

    def conditions(self) -> Sequence[str]:
        return ()

    def problems(self) -> Iterable[str]:
        """What is wrong with these values that types cannot say. Files and decrees must have none."""
        return ()

    def freshen(self) -> None:
        """Make a new character ready to play: by default, with full gauges."""
        for gauge in self.gauges():
            if gauge.field and gauge.maximum is not None and not gauge.rises:
                setattr(self, gauge.field, gauge.maximum)

    def reconcile(self) -> None:
        """The GM has set some values by hand. End whatever they now rule out."""

    def outline(self) -> Self:
        """A stand-in made of what is overt, and as hurt or down. Override it if a gauge cannot say so."""
        shown = (*Character.__struct_fields__, *self.overt)
        fields: dict[str, Any] = {field: getattr(self, field) for field in shown}
        outline = type(self)(**{**fields, "concealed": True})
        if type(self).outline is Character.outline:
            self._match_health(World(self.world.game, switches=self.world.switches).add(outline))
        return copy(outline)

    def _match_health(self, outline: Self) -> None:
        for gauge in outline.gauges()[:1]:
            if gauge.field and gauge.maximum is not None:
                whole, spent = (0, gauge.maximum) if gauge.rises else (gauge.maximum, 0)
                hurt = whole + (1 if gauge.rises else -1)
                setattr(outline, gauge.field, spent if self.is_down else hurt if self.is_hurt else whole)


def id_of(who: Character | Player | None) -> str | None:
    return who.id if who else None


@lru_cache(maxsize=4096)
def _numbers_in_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(6), name)


def _in_table_order(character: Character) -> tuple[object, ...]:
    return not character.pc, character.place, _numbers_in_order(character.name), character.id


class World(Entities):
    """One game's state."""

    def __init__(
        self,
        game: "Game",
        entities: Iterable[Entity] = (),
        switches: Mapping[str, str] = {},
        players: tuple[Player, ...] = (),
    ) -> None:
        super().__init__(entities)
        self.fight: Fight | None = self._by_id.get("fight")  # type: ignore[assignment]
        self.map: Map | None = self._by_id.get("map")  # type: ignore[assignment]
        self.game = game
        self.players = players
        self.settled_cast: list[Character] | None = None
        """Set for a world that is only read, which need not sort its cast again and again."""
        self.switches = game.settle_switches(switches)
        self.content: Any = game.content

    def _enter(self, id: str, entity: Entity | None) -> None:
        super()._enter(id, entity)
        if id in ("fight", "map"):
            setattr(self, id, entity)

    @property
    def cast(self) -> list[Character]:
        """Everyone not retired: players' characters in seat order, then the rest."""
        if self.settled_cast is not None:
            return [*self.settled_cast]
        present = (each for each in self if isinstance(each, Character) and not each.retired)
        return sorted(present, key=_in_table_order)

    def character(self, id: str) -> Character:
        return self.get(Character, id)

    def copy(self) -> "World":
        return World(self.game, map(copy, self), self.switches, self.players)
