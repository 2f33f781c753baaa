"""The figures in `figures.toml`, as types."""

import tomllib
from functools import cached_property
from importlib.resources import files
from typing import Any

import msgspec
from msgspec.structs import replace

from rulewright.engine import Value
from rulewright.games.bind.gear import Armour, Bow, Item, Thing, Weapon
from rulewright.games.bind.traits import Attribute, Feature


class Constants(Value):
    tn: int
    damage: int
    hp: int
    ap: int
    steps: int
    flying_steps: int
    leg_steps: int
    body_weight: int
    xp_per_fp: int
    npc_fp: int
    natural_covering: int
    undead_dr: int
    steps_per_tn: int
    flanking: int
    most_attackers: int
    prone: int
    escape_gap: int
    starting_xp: int


class Prices(Value):
    """XP for levels 1, 2 and 3. Each is paid in turn."""

    attribute: tuple[int, ...]
    attribute_up_to_zero: int
    combat_skill: tuple[int, ...]
    skill: tuple[int, ...]


class Race(Value):
    ways: int
    adjusts: dict[Attribute, int]
    features: tuple[Feature, ...] = ()


class Creation(Value):
    items: tuple[str, ...]


class Statblock(Value):
    sheet: dict[str, Any]
    gear: tuple[str, ...] = ()


class Content(Value, dict=True):
    constants: Constants
    xp: Prices
    weapons: dict[str, Weapon]
    armour: dict[str, Armour]
    bows: dict[str, Bow]
    things: dict[str, Thing]
    races: dict[str, Race]
    creation: Creation
    stock: dict[str, Statblock]

    @cached_property
    def items(self) -> dict[str, Item]:
        charts = self.weapons, self.armour, self.bows, self.things
        return {name: replace(item, name=name) for chart in charts for name, item in chart.items()}


BOOK = msgspec.convert(tomllib.loads((files(__package__) / "figures.toml").read_text("utf-8")), Content)
