"""Blocking together, breaking free and letting go."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Deed,
    Option,
    Options,
    Play,
    Ref,
    Verdict,
    World,
    by_name,
)
from rulewright.games.sirpas.abilities import Key
from rulewright.games.sirpas.blows import out_of_range, seize
from rulewright.games.sirpas.deeds import Effort
from rulewright.games.sirpas.defence import choose_defence, circumstances
from rulewright.games.sirpas.fighter import Fighter, fighter, holders, let_go
from rulewright.games.sirpas.rankings import ranking
from rulewright.games.sirpas.rolls import roller
from rulewright.games.sirpas.ways import Way, pay, rolling, unaffordable, ways


class GangUp(Effort, tag="gang-up"):
    """Several block one target: all who rank above the target take hold."""

    group, has_form, needs_a_fight = "Other attacks", True, True

    target: Ref
    helpers: Annotated[tuple[Ref, ...], Meta(title="Together with", max_length=20)] = ()

    def label(self, world: World) -> str:
        return f"Block {world.character(self.target).name} together"

    def options(self, world: World) -> Options:
        who = self.who(world)
        able = [each for each in who.friends() if each.book.roles.block in ways(each, "attack")]
        return {
            "target": by_name(each for each in who.company() if each.side != who.side),
            "helpers": by_name(able),
        }

    def impossible(self, world: World) -> str | None:
        who = self.who(world)
        return super().impossible(world) or (None if self.block(who) else "This skillset has no blocking.")

    def block(self, who: Fighter) -> Way | None:
        return ways(who, "attack").get(who.book.roles.block)

    def blockers(self, who: Fighter) -> list[tuple[Fighter, Way]]:
        team = (fighter(who.world, id) for id in (self.actor, *self.helpers))
        return [(each, way) for each in team if (way := self.block(each))]

    def forbidden(self, who: Fighter) -> str | None:
        target = fighter(who.world, self.target)
        for each, way in self.blockers(who):
            if reason := unaffordable(each, way) or out_of_range(each, way, target):
                return reason
        return None

    def pay(self, who: Fighter) -> None:
        for each, way in self.blockers(who):
            pay(each, way)
            let_go(each)

    def perform(self, play: Play, who: Fighter) -> Verdict:
        target, team = fighter(play.world, self.target), self.blockers(who)
        holding = [each for each, _ in team]
        if guard := choose_defence(play, target, who, team[0][1])[0]:
            pay(target, guard)
            entrants = {each.id: rolling(play, each, way) for each, way in team}
            entrants[target.id] = rolling(play, target, guard, circumstances(target, guard, who, team[0][1]))
            order = ranking(play, entrants, "the block")
            holding = order[: order.index(target)]
        for each, way in team:
            if each in holding and not target.is_down:
                seize(each, way, target)
                play.say(each, "{who} holds {}.", target)
        if not holding:
            play.say(target, "{who} keeps clear.")
        return SUCCESS if holding else FAILURE


class BreakFree(Effort, tag="break-free"):
    """Top a ranking against every holder, with Break Free or a melee style."""

    group, main, needs_a_fight, while_held = "Holds", True, True, True

    skill: Key

    def label(self, world: World) -> str:
        return (
            "Break free" if self.skill == world.content.roles.break_free else f"Break free with {self.skill}"
        )

    def options(self, world: World) -> Options:
        return {"skill": [Option(each, each) for each in escapes(self.who(world))]}

    def impossible(self, world: World) -> str | None:
        return None if holders(who := self.who(world)) else f"Nobody is holding {who.name}."

    def forbidden(self, who: Fighter) -> str | None:
        if subduer := next((each for each in holders(who) if each.subduing), None):
            return f"{subduer.name}’s hold allows no escape."
        return "Not until the next turn." if all(each.grip == "new" for each in holders(who)) else None

    def perform(self, play: Play, who: Fighter) -> Verdict:
        way = ways(who, "defence").get(self.skill)
        entrants = {who.id: rolling(play, who, way) if way else roller(play, who, self.skill)}
        for each in holders(who):
            hold = ways(each, "attack").get(each.hold)
            entrants[each.id] = rolling(play, each, hold) if hold else roller(play, each, each.hold)
        if ranking(play, entrants, "the hold")[0] is not who:
            play.say(who, "{who} is still held.")
            return FAILURE
        for each in holders(who):
            let_go(each)
        play.say(who, "{who} breaks free.")
        return SUCCESS


def escapes(who: Fighter) -> list[str]:
    """Best first. A style serves only against holds of its own kind, bodily or mental."""
    mental = any(
        (way := ways(each, "attack").get(each.hold)) and way.range == "transcendental"
        for each in holders(who)
    )
    worth = {
        each.skill: each.bonus
        for each in ways(who, "defence").values()
        if each.plain and each.style.manoeuvres and each.range == ("transcendental" if mental else "melee")
    }
    if skill := who.book.roles.break_free:
        worth[skill] = who.abilities.value(skill)
    return sorted(worth, key=lambda each: -worth[each])


class LetGo(Deed[Fighter], tag="let-go"):
    group, main = "Holds", True

    def label(self, world: World) -> str:
        return "Let go"

    def impossible(self, world: World) -> str | None:
        return None if (who := self.who(world)).holding else f"{who.name} is holding nobody."

    def rule(self, play: Play) -> None:
        let_go(who := self.who(play.world))
        play.say(who, "{who} lets go.")
