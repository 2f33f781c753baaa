"""Where fighters stand, on a map or without one: distance, falloff, cover and the tactical situation."""

from collections.abc import Sequence

from rulewright.engine import Modifiers, Square
from rulewright.engine.grid import (
    DIFFICULT,
    OPEN,
    WALL,
    Route,
    Terrain,
    distance,
    put,
    route_towards,
    routes_along_the_line,
    spot,
)
from rulewright.games.sirpas.fighter import Cover, Fighter, holders
from rulewright.games.sirpas.skillset import Skillset

COVERS: tuple[Cover, ...] = ("none", "precarious", "partial", "full")
"""By a terrain's `cover`."""

TERRAINS = (
    OPEN,
    WALL,
    DIFFICULT,
    Terrain("b", "Bush (precarious cover)", cover=1),
    Terrain("w", "Low wall (partial cover)", cost=2, cover=2),
    Terrain("m", "Loophole (full cover)", cost=None, cover=3),
    Terrain("^", "Higher ground", height=1),
)

STROLL = 4
"""How many moves a token may make at once outside a fight."""


def feet_between(one: Fighter, other: Fighter) -> int:
    return distance(one, other) * one.constants.square


def is_close(one: Fighter, other: Fighter) -> bool:
    """In close quarters. Neighbouring squares always are."""
    return feet_between(one, other) <= max(one.constants.reach, one.constants.square)


def in_sight(who: Fighter, target: Fighter) -> bool:
    return not ((ground := who.world.map) and who.at and target.at) or ground.in_sight(who.at, target.at)


def falloff(book: Skillset, feet: int, reach: int) -> int:
    steps = book.ranged.falloff
    return steps[min(len(steps) - 1, max(0, feet) * len(steps) // max(1, reach))]


def melee_against_fire(book: Skillset, feet: int) -> int:
    """−1 for each double of close quarters that is begun, once beyond them."""
    reach = book.constants.reach
    return -feet // (2 * reach) if feet > reach else 0


def cover(shooter: Fighter, target: Fighter) -> Cover:
    if (ground := target.world.map) and shooter.at and target.at:
        return COVERS[max(COVERS.index(target.cover), ground.cover(shooter.at, target.at))]
    return target.cover


def is_lying(who: Fighter) -> bool:
    return who.prone or who.is_("grounded")


def cover_bonus(shooter: Fighter, target: Fighter) -> int:
    """Only the best counts."""
    table, behind = target.book.ranged.cover, cover(shooter, target)
    return max(0 if behind == "none" else table[behind], table["prone"] * is_lying(target))


def tactical(who: Fighter, target: Fighter) -> Modifiers:
    ground = who.world.map
    higher = (
        ground and who.at and target.at and ground.terrain(who.at).height > ground.terrain(target.at).height
    )
    if not (higher or who.situations):
        return ()
    return tuple(
        (name, each.attack)
        for name, each in who.book.situations.items()
        if name in who.situations or (higher and each.height)
    )


def nearest_foe(who: Fighter) -> Fighter | None:
    """Whoever they hold, are held by or aim at; otherwise the nearest."""
    standing = who.foes()
    tied = [each for each in standing if each.id in (who.holding, who.aiming) or each.holding == who.id]
    return min(tied or standing, key=lambda each: distance(who, each), default=None)


def cannot_move(who: Fighter) -> str | None:
    if holders(who):
        return f"{who.name} is held."
    return f"{who.name} is grounded." if who.is_("grounded") else None


def squares(who: Fighter) -> int:
    """How far one move goes: half as far out of a melee, and never less than a square."""
    if not who.combat:
        return max(1, who.movement() // who.constants.square) * STROLL
    engaged = any(is_close(who, each) for each in who.foes())
    return max(1, who.movement(halved=engaged) // who.constants.square)


def routes(who: Fighter) -> dict[Square, Route]:
    return ground.routes(who, squares(who)) if (ground := who.world.map) and who.at else {}


def path_by(who: Fighter, other: Fighter, *, away: bool, most: int = 999) -> Sequence[Square]:
    """As far as one move allows, towards someone or away from them."""
    found = routes(who) if who.at else routes_along_the_line(who, min(most, squares(who)))
    near_enough = {to: way for to, way in found.items() if way.cost <= most}
    return route_towards(who, other, near_enough, away=away).squares


def go(who: Fighter, to: Square) -> None:
    if to != spot(who):
        put(who, to)
        who.cover_nearby = who.cover if who.cover != "none" and not who.at else who.cover_nearby
        who.cover, who.prone = "none", False


def shelter(who: Fighter, shooter: Fighter) -> Square | None:
    """The best cover within a move. With no map, the GM says whether there is any."""
    if cannot_move(who):
        return None
    if not ((ground := who.world.map) and who.at and (start := shooter.at)):
        return spot(who) if who.cover_nearby != "none" else None
    covered = {to: way for to, way in routes(who).items() if ground.cover(start, to)}
    return min(covered, key=lambda to: (-ground.cover(start, to), covered[to].cost), default=None)
