"""Whom an action is aimed at: who may be chosen, who is by default, and whether they are in range."""

from functools import partial
from itertools import product, starmap
from typing import Literal, TypeVar

from rulewright.engine.grid import distance, map_of
from rulewright.engine.grid.maps import squares_of
from rulewright.engine.state.world import Character, World

C = TypeVar("C", bound=Character)

Aim = Literal["self", "friend", "foe", "anyone", "square", "nothing"]
"""What an action is aimed at. A character is named by its `target` field, and a square by `to`."""
AT_SOMEONE: tuple[Aim, ...] = "self", "friend", "foe", "anyone"


def suits(aim: Aim, who: Character, target: Character) -> bool:
    """Whether such a target is what the action is meant for."""
    if aim == "foe":
        return target.side != who.side
    if aim == "friend":
        return target.side == who.side
    return target is who if aim == "self" else target is not who


def targets(who: C, aim: Aim) -> list[C]:
    """All who may be chosen, the likeliest first. One may mean to hit a friend, or to heal a foe."""
    if aim == "self":
        return [who]
    others = sorted(who.company(), key=lambda other: (not suits(aim, who, other), other.is_down))
    return [who, *others] if aim == "friend" else others


def default_target(who: C, aim: Aim, focus: C | None = None) -> C | None:
    """The one in focus if they suit, or else the nearest who does. Harm never falls on a friend."""
    if focus is not None and suits(aim, who, focus) and (focus is who or focus in who.company()):
        return focus
    if aim in ("self", "friend"):
        return who
    likely = who.foes() or (who.company() if aim == "anyone" else [])
    return min(likely, key=lambda other: distance(who, other), default=None)


def can_see(who: Character, other: Character) -> bool:
    """Whether no wall stands between them."""
    ground = map_of(who)
    if not (ground and who.at and other.at):
        return True
    if who.on_map != other.on_map:
        return False
    if who.token_size == 1 == other.token_size:
        return ground.in_sight(who.at, other.at)
    return any(starmap(ground.in_sight, product(squares_of(who), squares_of(other))))


def in_units(world: World, squares: int) -> str:
    """A distance in the game's own words: "3 steps", "15 ft"."""
    length, unit = squares * world.game.mechanics.square_size(world), world.game.unit
    is_abbreviated = len(unit) <= 2
    return f"{length} {unit}" if length == 1 or is_abbreviated else f"{length} {unit}s"


def out_of_range(who: Character, target: Character, squares: int) -> str | None:
    """Why the target is too far away, or behind a wall."""
    if target is who:
        return None
    if (away := distance(who, target)) > squares:
        units = partial(in_units, who.world)
        return f"{target.name} is {units(away)} away, and the range is {units(squares)}."
    return None if can_see(who, target) else f"A wall hides {target.name}."
