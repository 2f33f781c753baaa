"""Asking for odds: on a snapshot of what a seat may see, so that they can be worked out anywhere."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import json

from rulewright.engine import Game, Player, World
from rulewright.engine.actions import invalid
from rulewright.engine.forecast import Forecast, forecast
from rulewright.engine.modifiers import Extra
from rulewright.engine.registry import load_game
from rulewright.engine.tape import Tape
from rulewright.table.running import stored_action

logger = logging.getLogger(__name__)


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


class OddsRequest(NamedTuple):
    """Hashable, so that it is its own cache key."""

    snapshot: Snapshot
    action: str
    extras: tuple[Extra, ...] = ()
    given: bytes = b"[]"


@lru_cache(maxsize=16)
def _world(snapshot: Snapshot) -> World:
    return snapshot.world()


def work_out(request: OddsRequest, game: Game | None = None) -> Forecast | None:
    world = request.snapshot.world(game) if game else _world(request.snapshot)
    action = stored_action(world.game, request.action)
    if invalid(action, world):
        return None
    return forecast(world, action, request.extras, json.decode(request.given, type=Tape))


def work_out_all(requests: Sequence[OddsRequest]) -> list[Forecast | None]:
    """For a worker process. A rule that raises costs one button its odds, and no more."""
    found: list[Forecast | None] = []
    for request in requests:
        try:
            found.append(work_out(request))
        except Exception:
            logger.exception("The odds of %s failed", request.action)
            _world.cache_clear()
            found.append(None)
    return found
