"""A world as bytes, which can be a cache's key or go to another process."""

from typing import NamedTuple

from msgspec import json

from rulewright.engine import Game, Player, World
from rulewright.engine.registry import load_game


class Snapshot(NamedTuple):
    game: str
    packs: tuple[str, ...]
    switches: tuple[tuple[str, str], ...]
    players: tuple[Player, ...]
    entities: bytes

    @classmethod
    def of(cls, world: World) -> "Snapshot":
        entities = json.encode(sorted(world, key=lambda each: each.id))
        return cls(world.game.id, world.game.packs, tuple(world.switches.items()), world.players, entities)

    def world(self, game: Game | None = None) -> World:
        game = game or load_game(self.game, self.packs)
        entities = json.decode(self.entities, type=list[game.any_entity])  # type: ignore[name-defined]
        return World(game, entities, dict(self.switches), self.players)
