"""Moving, on a map or along the line, and being intercepted on the way."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import (
    SUCCESS,
    Option,
    Options,
    Play,
    Question,
    Reach,
    Ref,
    Square,
    Verdict,
    World,
    by_name,
    step,
)
from rulewright.engine.grid import Route, apart, distance, heading
from rulewright.games.bind import efforts
from rulewright.games.bind.darkness import sense
from rulewright.games.bind.defence import assail
from rulewright.games.bind.fighter import Fighter, fighter
from rulewright.games.bind.gear import Kit
from rulewright.games.bind.initiative import has_ap
from rulewright.games.bind.position import adjacent, engage, in_steps
from rulewright.games.bind.rolls import pay
from rulewright.games.bind.turns import Manoeuvre

Spot = Square | int
"""A square of the map, or a point on the line."""

STROLL = 4
"""How many moves a token may make at once outside a fight."""

ARRIVES, STOPPED = Verdict("gets there", "good"), Verdict("stopped", "bad")
GRAB, LET_PASS = "Grab", "Let them pass"


def may_intercept(foe: Fighter) -> bool:
    return (has_ap(foe) or bool(foe.post)) and not foe.unaware and foe.nerve == "fights"


def passing(
    mover: Fighter, path: Sequence[Spot], spared: Fighter | None = None
) -> Iterator[tuple[Spot, list[Fighter]]]:
    """Each spot on the way, with the foes who first come within a step there."""
    watching = (
        [each for each in mover.foes() if may_intercept(each) and each is not spared] if mover.combat else []
    )
    for spot in path:
        if isinstance(spot, int):
            near = [each for each in watching if abs(each.line - spot) <= 1 < abs(each.line - mover.line)]
        else:
            near = [each for each in watching if each.at and apart(each.at, spot) <= 1]
        watching = [each for each in watching if each not in near]
        yield spot, near


def provoked(mover: Fighter, path: Sequence[Spot]) -> list[Fighter]:
    return [foe for _, near in passing(mover, path) for foe in near]


def shift(who: Fighter, spot: Spot) -> None:
    """Put them there, with anyone they carry. A square that a friend holds is only passed through."""
    if isinstance(spot, int):
        who.line = spot
    elif (ground := who.world.map) and who.at and ground.is_free(spot):
        who.at = spot
    else:
        return
    who.cover, who.high_ground, who.behind = 0, False, False
    if who.combat and who.kit.at("ground"):
        who.kit = Kit(
            tuple(replace(each, place="flung") if each.place == "ground" else each for each in who.kit.items)
        )
    for each in who.company():
        if each.carrying == who.id:
            each.carrying = None
    if who.carrying:
        burden = fighter(who.world, who.carrying)
        burden.line, burden.at = who.line, who.at


class Intercept(Question[str]):
    why = "intercept"
    may_stand = True

    who: Fighter
    mover: Fighter

    def text(self) -> str:
        return (
            f"{self.mover.name} comes within a step of {self.who.name}, who has {self.who.ap} AP. Intercept?"
        )

    def options(self) -> Sequence[str]:
        can_grab = not (self.who.swarm or self.mover.swarm)
        return [*efforts.usable_weapons(self.who), efforts.BRAWL, *[GRAB] * can_grab, LET_PASS]


@step
def intercept(play: Play, foe: Fighter, mover: Fighter) -> bool:
    """Whether the mover is stopped: felled, grabbed, floored, or beaten by someone guarding the place."""
    way = play.ask(Intercept(foe, mover))
    if way == LET_PASS:
        return False
    play.say(foe, "{who} intercepts {}.", mover)
    prone = mover.prone
    attack = efforts.grab(foe) if way == GRAB else efforts.blow(foe, way)
    if foe.darkness and sense(play, foe, mover).margin <= 0:
        attack.spend(play, -1)
        return False
    attack.bonus += engage(play, foe, mover)
    beaten = assail(play, attack, mover) is SUCCESS
    return mover.is_down or bool(mover.holds) or mover.prone > prone or (beaten and bool(foe.post))


def travel(play: Play, mover: Fighter, path: Sequence[Spot], spared: Fighter | None = None) -> bool:
    """Go along a path whose AP are already paid. False if the mover is stopped short."""
    mover.post = ""
    for spot, near in list(passing(mover, path, spared)):
        if mover.at and not isinstance(spot, int):
            mover.facing = heading(mover.at, spot)
        shift(mover, spot)
        if any(intercept(play, foe, mover) for foe in near if not foe.is_down):
            play.say(mover, "{who} is stopped.")
            return False
    if mover.ward and not adjacent(mover, fighter(play.world, mover.ward)):
        mover.ward = None
    return True


def cannot_move(who: Fighter) -> str | None:
    if who.holds:
        return "Nobody can move in a grapple."
    return f"{who.name} is caught in a web." if who.web else None


class Running(Manoeuvre):
    group = "Moving"
    needs_a_fight = False

    def path(self, who: Fighter) -> Sequence[Spot]:
        raise NotImplementedError

    def is_free(self, who: Fighter) -> bool:
        return who.free_move

    def forbidden(self, who: Fighter) -> str | None:
        return cannot_move(who)

    def note(self, world: World) -> str:
        who = self.who(world)
        path = self.path(who)
        threats = ", ".join(each.name for each in provoked(who, path))
        parts = (
            super().note(world),
            in_steps(len(path)),
            threats and f"provokes {threats}",
        )
        return " · ".join(filter(None, parts))

    def perform(self, play: Play, who: Fighter) -> Verdict | None:
        path = self.path(who)
        threatened = provoked(who, path)
        pay(play, who, 0 if who.free_move else 1, running=True)
        who.free_move = False
        play.say(who, "{who} moves {}.", in_steps(len(path)))
        arrived = travel(play, who, path)
        return (ARRIVES if arrived else STOPPED) if threatened else None


def routes(who: Fighter) -> dict[Square, Route]:
    """To each square in reach, by a way that provokes nobody if there is one."""
    if not (ground := who.world.map) or not who.at:
        return {}
    steps, aloft = who.steps if who.combat else who.steps * STROLL, who.flying != "no"
    threats = [each.at for each in who.foes() if each.at and may_intercept(each)] if who.combat else []
    zones = {(x + across, y + down) for x, y in threats for across in (-1, 0, 1) for down in (-1, 0, 1)}
    direct = ground.routes(who, steps, aloft=aloft)
    return direct | ground.routes(who, steps, avoid=zones, aloft=aloft) if zones else direct


class Move(Running, tag="move"):
    to: Square

    def label(self, world: World) -> str:
        return "Move"

    def path(self, who: Fighter) -> Sequence[Square]:
        return routes(who)[self.to].squares

    def route(self, world: World) -> Sequence[Square]:
        return self.path(self.who(world))

    def impossible(self, world: World) -> str | None:
        who = self.who(world)
        return None if self.to in routes(who) else f"{who.name} cannot get to that square in one move."


def reach(who: Fighter) -> Mapping[Square, Reach]:
    found = routes(who)
    if not found or Move(who.id, next(iter(found))).barred(who.world):
        return {}
    return {
        to: Reach(Move(who.id, to), route.cost, tuple(each.id for each in provoked(who, route.squares)))
        for to, route in found.items()
    }


def along_the_line(who: Fighter, target: Fighter, steps: int, *, away: bool) -> range:
    towards = (target.line > who.line) - (target.line < who.line)
    direction = (-towards or (-1 if who.pc else 1)) if away else towards or 1
    steps = steps if away else min(steps, abs(target.line - who.line))
    return range(who.line + direction, who.line + direction * (steps + 1), direction)


class Approach(Running, tag="approach"):
    """As far as one move allows towards someone, or away from them, with or without a map."""

    target: Ref
    way: Literal["towards", "away"] = "towards"
    most: Annotated[int, Meta(title="Steps at most", ge=1, le=99)] = 99

    def is_main(self, world: World) -> bool:
        return self.way == "towards" and not self.barred(world)

    def label(self, world: World) -> str:
        name = world.character(self.target).name
        return f"Close on {name}" if self.way == "towards" else f"Back away from {name}"

    def options(self, world: World) -> Options:
        return {"target": by_name(self.who(world).company())}

    def path(self, who: Fighter) -> Sequence[Spot]:
        target, ground = fighter(who.world, self.target), who.world.map
        if not (ground and who.at and target.at):
            return along_the_line(who, target, min(self.most, who.steps), away=self.way == "away")
        costs, sign = ground.costs_to([target.at]), 1 if self.way == "towards" else -1
        ways = {who.at: Route(0, ())} | {to: way for to, way in routes(who).items() if way.cost <= self.most}
        best = min(ways, key=lambda to: (sign * costs.get(to, 9999), ways[to].cost))
        return ways[best].squares

    def route(self, world: World) -> Sequence[Square]:
        return [spot for spot in self.path(self.who(world)) if not isinstance(spot, int)]

    def forbidden(self, who: Fighter) -> str | None:
        target = fighter(who.world, self.target)
        if self.way == "towards" and distance(who, target) <= 1:
            return f"{target.name} is already within reach."
        return cannot_move(who) or (None if self.path(who) else "There is no way to go.")


class GetUp(Manoeuvre, tag="get-up"):
    group, main, needs_a_fight = "Moving", True, False

    def label(self, world: World) -> str:
        return "Get up"

    def forbidden(self, who: Fighter) -> str | None:
        if who.web:
            return "A web must be pulled free of."
        return None if who.prone else f"{who.name} is not prone."

    def perform(self, play: Play, who: Fighter) -> None:
        pay(play, who, 1)
        who.prone = who.web = 0
        play.say(who, "{who} gets up.")


class Carry(Manoeuvre, tag="carry"):
    group, needs_a_fight = "Moving", False

    burden: Annotated[Ref | None, Meta(title="Whom")] = None

    def label(self, world: World) -> str:
        return f"Carry {world.character(self.burden).name}" if self.burden else "Put down the burden"

    def is_free(self, who: Fighter) -> bool:
        return self.burden is None

    def options(self, world: World) -> Options:
        who = self.who(world)
        bodies = [each for each in who.company() if each.is_down or each.id == who.ward]
        return {"burden": [*by_name(bodies), Option(None, "Nobody")]}

    def forbidden(self, who: Fighter) -> str | None:
        if self.burden and who.combat and not adjacent(who, body := fighter(who.world, self.burden)):
            return f"{body.name} is out of reach."
        return None

    def perform(self, play: Play, who: Fighter) -> None:
        who.carrying = self.burden
        if self.burden:
            pay(play, who, 1)
            play.say(who, "{who} picks up {}.", play.world.character(self.burden))
        else:
            play.say(who, "{who} puts down the burden.")
