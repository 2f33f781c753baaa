"""The actions that move a character: Move, Run, Flee, standing up, and forming rows."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import FAILURE, Option, Options, Play, Reach, Ref, Square, Verdict, World, by_name
from rulewright.engine.grid import distance, spot
from rulewright.games.malleus import travel
from rulewright.games.malleus.amounts import rolled
from rulewright.games.malleus.charts import Cost
from rulewright.games.malleus.checks import check
from rulewright.games.malleus.creature import Creature, Row, creature
from rulewright.games.malleus.deeds import Choosing, Deed, must_withdraw
from rulewright.games.malleus.economy import cannot_pay
from rulewright.games.malleus.rolls import trial_of
from rulewright.games.malleus.travel import Path

RUN: tuple[Cost, ...] = "standard", "move"


def in_squares(count: int) -> str:
    return "1 square" if count == 1 else f"{count} squares"


def against_nerve(who: Creature, path: Path) -> str | None:
    """The Broken must move away, and the Enraged will not."""
    if not (path and who.combat and (must_withdraw(who) or who.has("Enraged"))):
        return None
    further = travel.gap_at(who, path[-1]) > travel.gap_at(who, spot(who))
    if who.has("Enraged"):
        return f"{who.name} is Enraged, and will not retreat." if further else None
    return None if further else f"{who.name} is Broken, and must move away."


class Moving(Deed):
    group = "Moving"

    def runs(self, who: Creature) -> bool:
        raise NotImplementedError

    def path(self, who: Creature, squares: int) -> Path:
        raise NotImplementedError

    def squares(self, who: Creature) -> int:
        return travel.run_of(who) if self.runs(who) else who.move

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return RUN if self.runs(who) else ("move",)

    def route(self, world: World) -> Path:
        who = self.who(world)
        return self.path(who, self.squares(who)) if who.at else ()

    def detail(self, who: Creature) -> str:
        path = self.path(who, self.squares(who))
        threats = ", ".join(each.name for each in travel.provoked(who, path))
        return in_squares(len(path)) + (threats and f" · provokes {threats}")

    def forbidden(self, who: Creature) -> str | None:
        path = self.path(who, self.squares(who))
        return against_nerve(who, path) if path else "There is no way to go."

    def perform(self, play: Play, who: Creature) -> Verdict | None:
        path = self.path(who, self.squares(who))
        travel.travel(play, who, path, travel.slowed(play, who, self.squares(who)))
        return None


class Move(Moving, tag="move"):
    to: Square
    run: bool = False

    def label(self, world: World) -> str:
        return "Run" if self.run else "Move"

    def options(self, world: World) -> Options:
        return {"run": [Option(self.run, "")]}

    def runs(self, who: Creature) -> bool:
        return self.run

    def path(self, who: Creature, squares: int) -> Path:
        return route.squares if (route := travel.routes(who, squares).get(self.to)) else ()

    def impossible(self, world: World) -> str | None:
        who = self.who(world)
        return None if self.path(who, self.squares(who)) else f"{who.name} cannot get there in one move."


def reach(who: Creature) -> Mapping[Square, Reach]:
    if not who.at or cannot_pay(who, "move"):
        return {}
    found = {}
    for run in (False,) if cannot_pay(who, *RUN) else (True, False):
        for to, route in travel.routes(who, travel.run_of(who) if run else who.move).items():
            if not against_nerve(who, route.squares):
                threats = tuple(each.id for each in travel.provoked(who, route.squares))
                found[to] = Reach(Move(who.id, to, run), route.cost, threats)
    return found


class Approach(Moving, tag="approach"):
    """As far as one move allows towards someone, or away from the enemy, with a map or without."""

    target: Ref
    way: Literal["towards", "away"] = "towards"
    run: Annotated[bool, Meta(description="Twice as far, for the standard action too.")] = False

    def is_main(self, world: World) -> bool:
        who = self.who(world)
        if self.way == "away":
            return must_withdraw(who)
        return self.run and distance(who, world.character(self.target)) > who.move + 1

    def usage(self) -> str:
        return "Run" if self.run else "Move"

    def label(self, world: World) -> str:
        where = "away" if self.way == "away" else f"towards {world.character(self.target).name}"
        return f"{self.usage()} {where}"

    def options(self, world: World) -> Options:
        return {"target": by_name(self.who(world).company())}

    def runs(self, who: Creature) -> bool:
        return self.run

    def path(self, who: Creature, squares: int) -> Path:
        if self.way == "away":
            return travel.away(who, squares)
        return travel.towards(who, creature(who.world, self.target), squares)

    def perform(self, play: Play, who: Creature) -> Verdict | None:
        if self.way == "towards" and not travel.dares_pursue(play, who, creature(play.world, self.target)):
            return FAILURE
        return super().perform(play, who)


class Flee(Deed, tag="flee"):
    group, needs_a_fight = "Moving", True

    def is_main(self, world: World) -> bool:
        return self.who(world).has("Routed") or self.who(world).has("Fleeing")

    def label(self, world: World) -> str:
        return "Flee"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return (who.book.ability("Flee").type,)

    def forbidden(self, who: Creature) -> str | None:
        return f"{who.name} is Enraged, and will not flee." if who.has("Enraged") else None

    def perform(self, play: Play, who: Creature) -> Verdict:
        roll = check(play, trial_of(play, who, "Flee", who.book.ability("Flee").dc))
        if not roll.success:
            return FAILURE
        if who.at:
            extra = rolled(play, who, who.constants.flight, "the distance fled")
            squares = travel.slowed(play, who, 2 * who.move + extra)
            travel.travel(play, who, travel.away(who, squares), squares, provokes=False)
        gone = not who.at or travel.is_at_the_edge(who)
        who.lose("Fleeing", "Withdrawn")
        who.gain("Fled" if gone else "Fleeing")
        play.say(who, "{who} gets away." if gone else "{who} is fleeing.")
        return roll.verdict


class Yield(Deed, tag="yield"):
    group, needs_a_fight = "Turn", True

    def is_main(self, world: World) -> bool:
        return self.who(world).has("Routed")

    def label(self, world: World) -> str:
        return "Yield"

    def perform(self, play: Play, who: Creature) -> None:
        who.gain("Yielded")
        play.say(who, "{who} yields.")


class StandUp(Deed, tag="stand-up"):
    group, main = "Moving", True

    def label(self, world: World) -> str:
        return "Stand up"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return ("move",)

    def forbidden(self, who: Creature) -> str | None:
        if held := next((each for each in who.endings if each.name == "Prone" and each.save), None):
            return f"Only a save of {held.save} ends this."
        return None if who.has("Prone") else f"{who.name} is not Prone."

    def perform(self, play: Play, who: Creature) -> None:
        who.lose("Prone")
        play.say(who, "{who} stands up.")


class FormUp(Deed, tag="form-up"):
    group, has_form = "Moving", True

    row: Row = "front"

    def label(self, world: World) -> str:
        return "Take a place in a row"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return ("move",)

    def perform(self, play: Play, who: Creature) -> None:
        who.row = self.row
        play.say(who, "{who} leaves the rows." if self.row == "none" else "{who} joins the {} row.", self.row)


class Place(Choosing, tag="place"):
    """With no map, the GM says how things stand."""

    group, for_gm = "Moving", True

    line: Annotated[int, Meta(title="Squares from the melee", ge=-travel.LINE_END, le=travel.LINE_END)] = 0
    cover: Literal["none", "Light Cover", "Hard Cover", "Full Cover"] = "none"
    flanked: bool = False

    def label(self, world: World) -> str:
        return "Set range, cover and flanking"

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.line = self.line
        who.lose("Light Cover", "Hard Cover", "Full Cover", "Flanked")
        for tag in [self.cover] * (self.cover != "none") + ["Flanked"] * self.flanked:
            who.gain(tag)
        play.say(who, "The GM places {who}.")
