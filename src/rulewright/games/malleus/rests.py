"""Short and long rests."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from rulewright.engine import Play, Question, World
from rulewright.games.malleus.amounts import rolled
from rulewright.games.malleus.creature import Creature, pool_title
from rulewright.games.malleus.damage import heal
from rulewright.games.malleus.deeds import Decree
from rulewright.games.malleus.entries import Store


def depleted(who: Creature) -> dict[str, Store]:
    return {each.name: each for each in who.pools() if each.refresh and each.dice < each.size}


class WhichPool(Question[str]):
    why = "refresh"

    who: Creature
    number: int

    def about(self) -> str:
        return str(self.number)

    def text(self) -> str:
        return f"Which pool does {self.who.name} refresh?"

    def options(self) -> Sequence[str]:
        return list(depleted(self.who))

    def label(self, option: str) -> str:
        pool = depleted(self.who)[option]
        return f"{pool_title(option)}\n{pool.dice} of {pool.size}; regains {pool.refresh}."

    def usual(self) -> str:
        return max(
            depleted(self.who).values(), key=lambda each: min(each.refresh, each.size - each.dice)
        ).name


def _refresh_one(play: Play, cast: Sequence[Creature], number: int = 0) -> None:
    cast = [each for each in cast if depleted(each)]
    for who, pool in zip(cast, play.each(cast, lambda each: play.ask(WhichPool(each, number))), strict=True):
        who.add_dice(pool, depleted(who)[pool].refresh)
        play.say(who, "{who} refreshes {}.", pool_title(pool))


def _catch_breath(who: Creature) -> None:
    who.stamina = max(who.stamina, who.full.stamina)
    who.had = ()
    who.outlast("turn", "fight", "rest")


class Rest(Decree):
    group = "Rests"

    def barred(self, world: World) -> str | None:
        if any(each.combat for each in self.those(world)):
            return "Not in the middle of a fight."
        dying = next((each for each in self.those(world) if each.is_near_death), None)
        return f"{dying.name} must first recover or die on the Near-Death table." if dying else None


class ShortRest(Rest, tag="short-rest"):
    def label(self, world: World) -> str:
        return "Short rest"

    def note(self, world: World) -> str:
        return "10 minutes"

    def barred(self, world: World) -> str | None:
        for each in self.those(world) if world.switches["short_rests"] != "unlimited" else ():
            if each.short_rests >= each.constants.short_rests:
                return f"{each.name} has had every short rest since the last long one."
        return super().barred(world)

    def rule(self, play: Play) -> None:
        cast = self.those(play.world)
        play.say(None, "A short rest for {}.", ", ".join(each.name for each in cast))
        _refresh_one(play, cast)
        for each in cast:
            _catch_breath(each)
            each.short_rests = min(each.short_rests + 1, 999)


class LongRest(Rest, tag="long-rest"):
    unused: Annotated[bool, Meta(title="Take unused short rests too")] = True

    def label(self, world: World) -> str:
        return "Long rest"

    def note(self, world: World) -> str:
        return "6 hours’ sleep"

    def rule(self, play: Play) -> None:
        cast, rules = self.those(play.world), play.world.content.constants
        play.say(None, "A long rest for {}.", ", ".join(each.name for each in cast))
        wounded = [each for each in cast if each.health < each.full.health]
        healed = play.each(wounded, lambda each: rolled(play, each, each.heal_rate, "healing"))
        for who, health in zip(wounded, healed, strict=True):
            heal(play, who, health)
        for who in cast:
            _catch_breath(who)
            who.temporary = 0
            for pool in who.pools():
                who.add_dice(pool.name, pool.refresh * rules.long_rest_refreshes)
        for number in range(rules.short_rests * self.unused):
            _refresh_one(play, [each for each in cast if each.short_rests <= number], number)
        for who in cast:
            who.short_rests = 0
