"""Moving, on a map or along a line."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import Options, Play, Reach, Ref, Square, World, by_name
from rulewright.engine.grid import Route, apart, put, route_towards, routes_along_the_line, spot
from rulewright.games.shimmer.character import MODES, Creature, Mode, creature
from rulewright.games.shimmer.content import Feet
from rulewright.games.shimmer.deeds import Deed, one_of
from rulewright.games.shimmer.opportunities import opportunity, provoked
from rulewright.games.shimmer.statuses import cure, let_go


def speed(who: Creature, mode: Mode) -> int:
    """However many statuses halve it, it is halved once."""
    slowed = [each.speed for each in who.effects()]
    return 0 if "none" in slowed else who.speeds[mode] // (2 if "half" in slowed else 1)


def feet_left(who: Creature, mode: Mode) -> int:
    """Each mode goes up to its own speed, and all together to the fastest used. A Dash adds as much."""
    fastest = max(speed(who, each) for each in MODES if each == mode or who.moved[each])
    own = speed(who, mode) * (1 + who.dashes) - who.moved[mode]
    overall = fastest * (1 + who.dashes) - sum(who.moved[each] for each in MODES)
    return max(0, min(own, overall))


def spend(who: Creature, mode: Mode, feet: int) -> None:
    if who.is_fighting:
        who.moved = replace(who.moved, **{mode: min(999, who.moved[mode] + feet)})


def feet_a_square(who: Creature) -> int:
    constants = who.book.constants
    return constants.feet_per_square * (constants.crawling if who.has("prone") else 1)


def routes(who: Creature, mode: Mode) -> dict[Square, Route]:
    """To wherever they can still go. The frightened take no step towards what they fear."""
    allowance, ground = feet_left(who, mode) // feet_a_square(who), who.world.map
    if ground and who.at:
        found = ground.routes(who, allowance, aloft=mode == "fly", past_foe=who.book.constants.hostile_space)
    else:
        found = routes_along_the_line(who, allowance)
    for each in who.statuses:
        status, source = who.book.statuses.get(each.name), who.world.find(Creature, each.source)
        if status and status.shuns_source and source:
            found = {to: route for to, route in found.items() if not approaches(who, route, spot(source))}
    return found


def approaches(who: Creature, route: Route, place: Square) -> bool:
    return any(apart(to, place) < apart(at, place) for at, to in pairwise((spot(who), *route.squares)))


class Going(Deed, kw_only=True):
    group = "Moving"

    mode: Mode = "walk"

    def way(self, who: Creature) -> Route:
        raise NotImplementedError

    def options(self, world: World) -> Options:
        speeds = self.who(world).speeds
        return {"mode": one_of(each for each in MODES if speeds[each])}

    def route(self, world: World) -> Sequence[Square]:
        who = self.who(world)
        return self.way(who).squares if who.at else ()

    def note(self, world: World) -> str:
        who = self.who(world)
        way = self.way(who)
        names = ", ".join(foe.name for foe in provoked(who, way))
        cost = f"{way.cost * feet_a_square(who)} of {feet_left(who, self.mode)} ft"
        return f"{cost} · provokes {names}" if names else cost

    def perform(self, play: Play, who: Creature) -> None:
        way, ground = self.way(who), play.world.map
        spend(who, self.mode, way.cost * feet_a_square(who))
        who.riding = None
        for foe, (at, to) in provoked(who, way).items():
            if not (ground and who.at) or ground.is_free(at):
                put(who, at)
            opportunity(play, foe, who, at, to)
            if who.is_down:
                return
        if way.squares:
            put(who, way.squares[-1])
            let_go(play, who)
        play.say(who, "{who} moves {} ft.", len(way.squares) * who.book.constants.feet_per_square)
        for rider in who.riders():
            rider.line, rider.at = who.line, None
            if ground and who.at:
                ground.place(rider, near=who.at)


class Move(Going, tag="move"):
    """To a square of the map."""

    title = "Move"

    to: Square

    def way(self, who: Creature) -> Route:
        return routes(who, self.mode)[self.to]

    def impossible(self, world: World) -> str | None:
        who = self.who(world)
        return None if self.to in routes(who, self.mode) else f"{who.name} cannot get to that square."


class Approach(Going, tag="approach"):
    """Towards someone or away from them, with a map or without."""

    target: Ref
    heading: Literal["towards", "away"] = "towards"
    most: Annotated[Feet, Meta(title="Feet at most")] = 500

    def label(self, world: World) -> str:
        name = world.character(self.target).name
        return f"Close on {name}" if self.heading == "towards" else f"Back away from {name}"

    def is_main(self, world: World) -> bool:
        return self.heading == "towards"

    def options(self, world: World) -> Options:
        return {**super().options(world), "target": by_name(self.who(world).company())}

    def way(self, who: Creature) -> Route:
        most = self.most // feet_a_square(who)
        ways = {to: way for to, way in routes(who, self.mode).items() if way.cost <= most}
        return route_towards(who, creature(who.world, self.target), ways, away=self.heading == "away")

    def forbidden(self, who: Creature) -> str | None:
        return None if self.way(who).squares else f"{who.name} can go no further that way."


class Stand(Deed, tag="stand"):
    title, group, main = "Stand up", "Moving", True

    def feet(self, who: Creature) -> int:
        return speed(who, "walk") // 2

    def note(self, world: World) -> str:
        return f"{self.feet(self.who(world))} ft"

    def forbidden(self, who: Creature) -> str | None:
        if not who.has("prone"):
            return f"{who.name} is not prone."
        if feet_left(who, "walk") < max(1, self.feet(who)):
            return f"{who.name} cannot move that much."
        return None

    def perform(self, play: Play, who: Creature) -> None:
        spend(who, "walk", self.feet(who))
        cure(play, who, lambda each: each.name == "prone")
        let_go(play, who)


def usual_mode(who: Creature) -> Mode:
    return "fly" if who.speeds.fly else next((each for each in MODES if who.speeds[each]), "walk")


def reach(who: Creature) -> Mapping[Square, Reach]:
    """The squares that the map offers."""
    mode = usual_mode(who)
    if not who.at or Move(who.id, who.at, mode=mode).barred(who.world):
        return {}
    return {
        to: Reach(Move(who.id, to, mode=mode), way.cost, tuple(foe.id for foe in provoked(who, way)))
        for to, way in routes(who, mode).items()
    }
