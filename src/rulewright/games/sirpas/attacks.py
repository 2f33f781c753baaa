"""Attacks, the manoeuvres that prepare for them, and holds."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Option,
    Options,
    Play,
    Ref,
    Result,
    Verdict,
    World,
    YesOrNo,
    by_name,
)
from rulewright.games.sirpas.abilities import Key
from rulewright.games.sirpas.blows import bank, declare, out_of_range, seize, strike, unfit
from rulewright.games.sirpas.deeds import Deed, Effort
from rulewright.games.sirpas.defence import choose_defence, circumstances
from rulewright.games.sirpas.fighter import Fighter, company, fighter, holders, let_go
from rulewright.games.sirpas.gear import Part
from rulewright.games.sirpas.rankings import ranking
from rulewright.games.sirpas.rolls import check, roller
from rulewright.games.sirpas.ways import Way, best_attacks, pay, rolling, unaffordable, ways

MAIN_ATTACKS = 3


def objection(who: Fighter, way: Way, target: Fighter) -> str | None:
    return out_of_range(who, way, target) or unfit(who, way, target)


class IsBehind(YesOrNo):
    why, may_stand = "behind", False

    attacker: Fighter
    target: Fighter

    def text(self) -> str:
        return f"Is {self.attacker.name} behind {self.target.name}?"


class UsesAWay(Effort):
    needs_a_fight = True

    target: Ref
    way: Annotated[Key, Meta(title="With")]

    @property
    def group(self) -> str:  # type: ignore[override]
        return self.way.partition("/")[0] if "/" in self.way else "Other attacks"

    def known(self, who: Fighter) -> dict[str, Way]:
        raise NotImplementedError

    def chosen(self, who: Fighter) -> Way:
        return self.known(who)[self.way]

    def usage(self) -> str:
        return self.way.replace("/", ": ")

    def note(self, world: World) -> str:
        way = self.chosen(self.who(world))
        return " · ".join(filter(None, (way.cost and way.price, way.effects)))  # type: ignore[arg-type]

    def options(self, world: World) -> Options:
        who = self.who(world)
        return {
            "target": by_name(sorted(company(who), key=lambda each: (each.is_down, each.side == who.side))),
            "way": [Option(key, key.replace("/", ": ")) for key in self.known(who)],
        }


class Attack(UsesAWay, tag="attack"):
    part: Annotated[Part, Meta(title="Aimed at")] = "body"
    others: Annotated[tuple[Ref, ...], Meta(title="With the same roll, also against", max_length=20)] = ()

    def known(self, who: Fighter) -> dict[str, Way]:
        return ways(who, "attack")

    def label(self, world: World) -> str:
        way, name = self.known(self.who(world)).get(self.way), world.character(self.target).name
        if not way or way.plain:
            return f"Attack {name} with {self.way}"
        return f"{way.name} at {name}" + ("" if self.part == "body" else f"’s {self.part}")

    def is_main(self, world: World) -> bool:
        """The likeliest few of their best skill, and whatever keeps up a hold."""
        who, target = self.who(world), world.find(Fighter, self.target)
        if not target:
            return False
        open_to = [
            each
            for each in best_attacks(who)
            if each.move.damage
            and not each.is_makeshift
            and not unaffordable(who, each, attacking=True)
            and not objection(who, each, target)
        ]
        best = [each.key for each in open_to if each.skill == open_to[0].skill][:MAIN_ATTACKS]
        return self.way in (*best, who.hold)

    def options(self, world: World) -> Options:
        who = self.who(world)
        way = self.known(who).get(self.way)
        parts = [Option(part, f"The {part} ({by:+})") for part, by in way.move.parts.items()] if way else []
        return {
            **super().options(world),
            "part": parts or [Option("body", "The body")],
            "others": by_name(each for each in company(who) if each.id != self.target),
        }

    def unpaid(self, who: Fighter) -> str | None:
        return unaffordable(who, self.chosen(who), attacking=True)

    def forbidden(self, who: Fighter) -> str | None:
        way = self.chosen(who)
        for target in (fighter(who.world, id) for id in (self.target, *self.others)):
            if reason := f"{target.name} is dead." if target.dead else objection(who, way, target):
                return reason
        if len(self.others) >= way.move.targets:
            return (
                f"{way.name} strikes {'only one' if way.move.targets == 1 else way.move.targets} at a time."
            )
        return None

    def rule(self, play: Play) -> Result:
        who, target = self.who(play.world), fighter(play.world, self.target)
        unseen = "behind" in self.chosen(who).move.only and not (who.at and target.at)
        if unseen and not play.ask(IsBehind(None, who, target)):
            play.say(who, "{who} is not behind {}, and must choose again.", target)
            return None
        return super().rule(play)

    def pay(self, who: Fighter) -> None:
        """Declaring it pays."""

    def perform(self, play: Play, who: Fighter) -> Result:
        targets = [fighter(play.world, id) for id in (self.target, *self.others)]
        verdicts = strike(play, declare(who, self.chosen(who), targets[0], self.part), targets)
        return tuple(zip((self.target, *self.others), verdicts, strict=True)) if self.others else verdicts[0]


def attack(who: Fighter, way: Way, target: Fighter) -> Attack:
    return Attack(who.id, target.id, way.key, next(iter(way.move.parts), "body"))


class Prepare(UsesAWay, tag="prepare"):
    """A manoeuvre that is neither an attack nor a defence."""

    def known(self, who: Fighter) -> dict[str, Way]:
        return ways(who, "action")

    def label(self, world: World) -> str:
        way = self.chosen(self.who(world))
        aims = way.move.bank and way.move.bank.aims
        return f"{way.name} at {world.character(self.target).name}" if aims else way.name

    def unpaid(self, who: Fighter) -> str | None:
        return unaffordable(who, self.chosen(who))

    def forbidden(self, who: Fighter) -> str | None:
        way = self.chosen(who)
        if way.move.reloads and not (way.item and way.item.refills and way.item.charges < way.item.capacity):
            return "There is nothing to reload."
        return None

    def pay(self, who: Fighter) -> None:
        pay(who, self.chosen(who))
        let_go(who)

    def perform(self, play: Play, who: Fighter) -> Verdict | None:
        way, target = self.chosen(who), fighter(play.world, self.target)
        if way.move.bank and way.move.bank.margin:
            checked = check(play, rolling(play, who, way, contest=False), "normal", way.name)
            if checked.success:
                bank(who, way, max(0, checked.margin), target)
            return SUCCESS if checked.success else FAILURE
        if way.move.reloads and way.item:
            who.swap(way.item, replace(way.item, charges=way.item.capacity))
        bank(who, way, 0, target)
        play.say(who, "{who} uses {}.", way.name)
        return None


class GangUp(Effort, tag="gang-up"):
    """Several block one target: all who rank above the target take hold."""

    group, has_form, needs_a_fight = "Holds", True, True

    target: Ref
    helpers: Annotated[tuple[Ref, ...], Meta(title="Together with", max_length=20)] = ()

    def label(self, world: World) -> str:
        return f"Block {world.character(self.target).name} together"

    def options(self, world: World) -> Options:
        who = self.who(world)
        able = [each for each in company(who) if each.book.roles.block in ways(each, "attack")]
        return {
            "target": by_name(each for each in company(who) if each.side != who.side),
            "helpers": by_name(each for each in able if each.side == who.side and not each.is_down),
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


class LetGo(Deed, tag="let-go"):
    group = "Holds"

    def label(self, world: World) -> str:
        return "Let go"

    def impossible(self, world: World) -> str | None:
        return None if (who := self.who(world)).holding else f"{who.name} is holding nobody."

    def rule(self, play: Play) -> None:
        let_go(who := self.who(play.world))
        play.say(who, "{who} lets go.")


class Defend(Deed, tag="defend"):
    group, has_form = "Turn", True

    way: Annotated[str, Meta(title="Whenever it can be used, defend with", max_length=200)] = ""

    def label(self, world: World) -> str:
        return "Change defence"

    def note(self, world: World) -> str:
        return self.who(world).defence.replace("/", ": ") or "the best that leaves an attack"

    def options(self, world: World) -> Options:
        known = ways(self.who(world), "defence")
        costs = {key: "no action" if way.style.instinctive else way.price for key, way in known.items()}
        listed = [
            Option(key, f"{key.replace('/', ': ')} {way.bonus:+}, {costs[key]}")
            for key, way in known.items()
            if not way.is_makeshift
        ]
        return {"way": [Option("", "The best that leaves an attack"), *listed]}

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.defence = self.way
        play.say(who, "{who} will defend with {}.", self.way.replace("/", ": ") or "whatever is best")
