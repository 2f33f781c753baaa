"""What a game declares to the table, the command line and the test kit."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Any

import msgspec

from rulewright.engine.actions import Action
from rulewright.engine.builder import Builder
from rulewright.engine.entities import Entity, Value
from rulewright.engine.fight import FIGHT_ACTIONS, Fight
from rulewright.engine.grid import DIFFICULT, OPEN, WALL, Map, Terrain
from rulewright.engine.panels import Panel
from rulewright.engine.quick import QuickCheck
from rulewright.engine.tactics import Tactic
from rulewright.engine.world import Character, Square, World
from rulewright.errors import RulewrightError


class Switch(Value):
    """A ruling that groups may reasonably want either way. The first value is the default."""

    name: str
    title: str
    values: Mapping[str, str]
    """What each value means."""


class Scene(Value):
    """A ready fight: names from the game's stock, each with the fields that differ."""

    name: str
    cast: Sequence[tuple[str, Mapping[str, Any]]]
    rows: tuple[str, ...] = ()
    """Its map, if it has one."""


class Reach(Value):
    """A square that a character can get to: how, at what cost, and whom it provokes."""

    action: Action
    cost: int
    provokes: tuple[str, ...] = ()


def _nothing(*_: Any) -> Any:
    return ()


@dataclass(frozen=True, kw_only=True)
class Game:
    """Register one under the `rulewright.games` entry points. A variant is `replace(GAME, ...)`."""

    id: str
    name: str
    summary: str
    credit: str
    data_version: int = 1
    has_gm: bool = True

    content: Any = None
    """The book's figures, which rules read as `world.content`."""
    switches: Sequence[Switch] = ()

    character: type[Character]
    fight: type[Fight]
    entities: Sequence[type[Entity]] = ()
    actions: Sequence[type[Action]]
    """What a seat may ask for."""
    steps: Sequence[type[Action]] = ()
    """What only the rules start: upkeep and consequences."""

    offers: Callable[[Any, Any], Sequence[Action]]
    """From a character and the target in focus (or None): each action once, barred or not."""
    table_offers: Callable[[World], Sequence[Action]] = _nothing
    """What the GM does, or any seat in a game without one."""
    reach: Callable[[Any], Mapping[Square, Reach]] = lambda _: {}
    sheet: Callable[[Any], Sequence[Panel]] = _nothing
    panels: Callable[[World], Sequence[Panel]] = _nothing
    builder: Builder

    tactics: Sequence[Tactic]
    """The first is the default."""
    stock: Mapping[str, Character]
    scenes: Sequence[Scene]
    """The first is the demo. Between them, the test kit must be able to reach every action."""
    quick_checks: Sequence[type[QuickCheck]] = ()

    unit: str = "square"
    terrains: Sequence[Terrain] = field(default=(OPEN, WALL, DIFFICULT))

    @cached_property
    def terrain_by_code(self) -> dict[str, Terrain]:
        return {terrain.code: terrain for terrain in self.terrains}

    @cached_property
    def commands(self) -> tuple[type[Action], ...]:
        return *self.actions, *FIGHT_ACTIONS

    @cached_property
    def any_entity(self) -> Any:
        return reduce(or_, (self.character, self.fight, Map, *self.entities))

    @cached_property
    def _action_by_tag(self) -> dict[object, type[Action]]:
        return {kind.__struct_config__.tag: kind for kind in (*self.commands, *self.steps)}

    def read_action(self, plain: Mapping[str, Any]) -> Action:
        """Raises `msgspec.ValidationError`."""
        if not isinstance(tag := plain.get("type"), str) or tag not in self._action_by_tag:
            known = ", ".join(sorted(str(kind.__struct_config__.tag) for kind in self.commands))
            raise msgspec.ValidationError(f"{self.name} has no action {tag!r}. It has: {known}")
        return msgspec.convert(plain, self._action_by_tag[tag])

    def settle_switches(self, chosen: Mapping[str, str]) -> dict[str, str]:
        """Every switch's value, with defaults for those not chosen."""
        allowed = {switch.name: list(switch.values) for switch in self.switches}
        for name, value in chosen.items():
            if name not in allowed:
                raise RulewrightError(f"{self.name} has no switch {name!r}. It has: {', '.join(allowed)}.")
            if value not in allowed[name]:
                raise RulewrightError(f"The switch {name} is {' or '.join(allowed[name])}, not {value!r}.")
        return {name: chosen.get(name, values[0]) for name, values in allowed.items()}

    def tactic(self, name: str = "") -> Tactic:
        for tactic in self.tactics:
            if name in ("", tactic.name):
                return tactic
        known = ", ".join(tactic.name for tactic in self.tactics)
        raise RulewrightError(f"{self.name} has no tactic {name!r}. It has: {known}.")

    def from_stock(self, stock: str, /, **fields: Any) -> Character:
        for name, character in self.stock.items():
            if name.casefold() == stock.casefold():
                return msgspec.structs.replace(copy(character), **{"stock": name, **fields})
        raise RulewrightError(f"{self.name} has no {stock!r} in stock. It has: {', '.join(self.stock)}.")

    def stage(self, scene: Scene, *, with_map: bool = False, switches: Mapping[str, str] = {}) -> World:
        """A scene's cast, ready for its fight to start. Ids follow from names: "goblin-1"."""
        world = World(self, switches=switches)
        for place, (stock, fields) in enumerate(scene.cast):
            id = fields.get("name", stock).lower().replace(" ", "-")
            square = {} if with_map else {"at": None}
            world.add(self.from_stock(stock, **{"id": id, "place": place, **fields, **square}))
        if with_map:
            world.add(Map(id="map", rows=scene.rows or (OPEN.code * 10,) * 8))
        world.commit()
        return world
