"""Moving, being hindered on the way, and taking cover."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import (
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
from rulewright.engine.grid import apart, heading, spot
from rulewright.games.sirpas.blows import HIT, declare, out_of_range, seize, strike, unfit
from rulewright.games.sirpas.deeds import Effort
from rulewright.games.sirpas.defence import disengaging
from rulewright.games.sirpas.fighter import Cover, Fighter, fighter, holders
from rulewright.games.sirpas.position import COVERS, cannot_move, feet_between, go, is_close, path_by, routes
from rulewright.games.sirpas.rankings import ranking
from rulewright.games.sirpas.ways import Way, best_attacks, rolling, unaffordable

ARRIVES, STOPPED = Verdict("gets there", "good"), Verdict("stopped", "bad")
LET_PASS = ""


def hindrances(foe: Fighter, mover: Fighter, path: Sequence[Square]) -> list[Way]:
    """What a foe in close quarters, or aiming, could do about a move that comes within range."""
    if not (is_close(foe, mover) or foe.aiming == mover.id) or foe.unready or holders(foe):
        return []
    nearest = min(
        [feet_between(foe, mover), *(apart(spot(foe), each) * foe.constants.square for each in path)]
    )
    return [
        way
        for way in best_attacks(foe)
        if (way.move.damage or way.move.holds)
        and not (way.is_makeshift or way.move.parts or "behind" in way.move.only)
        and not unaffordable(foe, way, attacking=True)
        and not unfit(foe, way, mover)
        and not out_of_range(foe, way, mover, nearest, moving=True)
    ]


def provoked(mover: Fighter, path: Sequence[Square]) -> list[Fighter]:
    return [each for each in mover.foes() if hindrances(each, mover, path)] if mover.combat else []


class Hinder(Question[str]):
    why, may_stand = "hinder", True

    who: Fighter
    mover: Fighter
    choices: dict[str, Way]

    def text(self) -> str:
        return f"{self.mover.name} is moving. Does {self.who.name} spend an action to stop them?"

    def options(self) -> Sequence[str]:
        return *self.choices, LET_PASS

    def label(self, option: str) -> str:
        if not (way := self.choices.get(option)):
            return "Let them go"
        return f"{way.name}\n{way.terms}"

    def group(self, option: str) -> str:
        way, best = self.choices.get(option), next(iter(self.choices.values()))
        return "Other skills" if way and way.skill != best.skill else ""


@step
def _grabbed(play: Play, mover: Fighter, grabs: Sequence[tuple[Fighter, Way]]) -> bool:
    """The mover must top a ranking. Whoever ranks above them takes hold."""
    for foe, way in grabs:
        declare(foe, way, mover)
    entrants = {foe.id: rolling(play, foe, way) for foe, way in grabs}
    above = [foe for foe, _ in grabs]
    if guard := disengaging(mover, *grabs[0]):
        order = ranking(play, {mover.id: rolling(play, mover, guard), **entrants}, "disengaging")
        above = order[: order.index(mover)]
    for foe, way in grabs:
        if foe in above:
            seize(foe, way, mover)
            play.say(foe, "{who} holds {}.", mover)
    return bool(above)


@step
def _struck(play: Play, mover: Fighter, foe: Fighter, way: Way) -> bool:
    return strike(play, declare(foe, way, mover), [mover], moving=True) == [HIT]


def gets_away(play: Play, mover: Fighter, path: Sequence[Square]) -> bool:
    questions = [
        Hinder(foe, mover, {way.key: way for way in hindrances(foe, mover, path)})
        for foe in provoked(mover, path)
    ]
    answers = zip(questions, play.each(questions, play.ask), strict=True)
    tries = [(asked.who, asked.choices[key]) for asked, key in answers if key != LET_PASS]
    if any(_struck(play, mover, foe, way) for foe, way in tries if not way.move.holds):
        return False
    grabs = [(foe, way) for foe, way in tries if way.move.holds]
    return not (grabs and _grabbed(play, mover, grabs))


class Moving(Effort):
    group = "Moving"

    def path(self, who: Fighter) -> Sequence[Square]:
        raise NotImplementedError

    def forbidden(self, who: Fighter) -> str | None:
        return cannot_move(who)

    def route(self, world: World) -> Sequence[Square]:
        return self.path(who) if (who := self.who(world)).at else ()

    def note(self, world: World) -> str:
        path = self.path(who := self.who(world))
        threats = ", ".join(each.name for each in provoked(who, path))
        return f"{len(path) * who.constants.square} ft" + (threats and f" · provokes {threats}")

    def perform(self, play: Play, who: Fighter) -> Verdict | None:
        if not (path := self.path(who)):
            return None
        threatened = provoked(who, path)
        if threatened and not gets_away(play, who, path):
            play.say(who, "{who} is stopped.")
            return STOPPED
        if who.at:
            who.facing = heading([who.at, *path][-2], path[-1])
        go(who, path[-1])
        play.say(who, "{who} moves {} ft.", len(path) * who.constants.square)
        return ARRIVES if threatened else None


class Move(Moving, tag="move"):
    to: Square

    def label(self, world: World) -> str:
        return "Move"

    def path(self, who: Fighter) -> Sequence[Square]:
        return route.squares if (route := routes(who).get(self.to)) else ()

    def impossible(self, world: World) -> str | None:
        who = self.who(world)
        return None if self.path(who) else f"{who.name} cannot get to that square in one move."


def reach(who: Fighter) -> Mapping[Square, Reach]:
    found = routes(who)
    if not found or Move(who.id, next(iter(found))).barred(who.world):
        return {}
    return {
        to: Reach(Move(who.id, to), route.cost, tuple(each.id for each in provoked(who, route.squares)))
        for to, route in found.items()
    }


class Approach(Moving, tag="approach"):
    """As far as one move allows towards someone, or away from them, with or without a map."""

    target: Ref
    way: Literal["towards", "away"] = "towards"
    most: Annotated[int, Meta(title="Feet at most", ge=1, le=9999)] = 999

    def is_main(self, world: World) -> bool:
        return self.way == "towards"

    def label(self, world: World) -> str:
        name = world.character(self.target).name
        return f"Close on {name}" if self.way == "towards" else f"Back away from {name}"

    def options(self, world: World) -> Options:
        return {"target": by_name(self.who(world).company())}

    def path(self, who: Fighter) -> Sequence[Square]:
        most = max(1, self.most // who.constants.square)
        return path_by(who, fighter(who.world, self.target), away=self.way == "away", most=most)

    def forbidden(self, who: Fighter) -> str | None:
        target = fighter(who.world, self.target)
        if self.way == "towards" and is_close(who, target):
            return f"{target.name} is already within reach."
        return cannot_move(who) or (None if self.path(who) else "There is no way to go.")


class GetDown(Effort, tag="get-down"):
    """Lie down, stand up, or go behind the cover that the GM has said is near."""

    group, has_form, needs_a_fight = "Moving", True, True

    prone: Annotated[bool, Meta(title="Lying down")] = False
    cover: Cover = "none"

    def label(self, world: World) -> str:
        return "Get up" if self.who(world).prone and not self.prone else "Lie down or take cover"

    def options(self, world: World) -> Options:
        who = self.who(world)
        covers = [each for each in COVERS if each in ("none", who.cover, who.cover_nearby)]
        return {"cover": [Option(each, each.title()) for each in covers]}

    def forbidden(self, who: Fighter) -> str | None:
        return cannot_move(who)

    def perform(self, play: Play, who: Fighter) -> None:
        who.prone, who.cover, who.exposed = self.prone, self.cover, False
        behind = "" if self.cover == "none" else f" in {self.cover} cover"
        play.say(who, "{who} {}{}.", "lies" if self.prone else "stands", behind)
