"""Asking for odds: on a snapshot of what a seat may see, so that they can be worked out anywhere."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import json

from rulewright.engine import Game, World
from rulewright.engine.actions import invalid
from rulewright.engine.forecast import Forecast, forecast
from rulewright.engine.modifiers import Extra
from rulewright.engine.tape import Tape
from rulewright.table.running import stored_action
from rulewright.table.snapshots import Snapshot

logger = logging.getLogger(__name__)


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
