"""Wealth ratings, which move one rung a year at most."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import Action, Name, Option, Options, Piece, Play, Value, Words, World


class Estate(Value):
    """The wealth of a character or a political unit."""

    name: str
    rating: float
    felt: float
    """The rating whose consequences are in place."""
    supports: str = ""
    rises: int = 0
    falls: int = 0
    moved: bool = False


class Ledger(Piece, tag="ledger", kw_only=True):
    estates: tuple[Estate, ...] = ()

    def enter(self, estate: Estate) -> None:
        others = (each for each in self.estates if each.name != estate.name)
        self.estates = tuple(sorted((*others, estate), key=lambda each: each.name))


def estates(world: World) -> dict[str, Estate]:
    return {each.name: each for each in (world.find(Ledger, "ledger") or Ledger()).estates}


def _ledger(world: World) -> Ledger:
    return world.find(Ledger, "ledger") or world.add(Ledger(id="ledger"))


class SetWealth(Action, tag="set-wealth"):
    group, has_form = "The world", True

    name: Annotated[Name, Meta(title="Character or political unit")] = "The realm"
    rating: float = 3.0
    supports: Annotated[Words, Meta(description="Men, ships and cities, to match your world.")] = ""

    def label(self, world: World) -> str:
        return "Set a wealth rating"

    def options(self, world: World) -> Options:
        return {"rating": [Option(each, f"{each:g}") for each in world.content.wealth.ladder]}

    def rule(self, play: Play) -> None:
        former = estates(play.world).get(self.name, Estate(self.name, self.rating, self.rating))
        felt = former.felt if former.rating == self.rating else self.rating
        _ledger(play.world).enter(replace(former, rating=self.rating, felt=felt, supports=self.supports))
        play.say(None, "The wealth of {} is {:g}.", self.name, self.rating)


class Credit(Action, tag="credit"):
    """The table counts a successful scene towards a change in wealth."""

    group = "The world"

    name: str
    way: Literal["rise", "fall"] = "rise"

    def label(self, world: World) -> str:
        return f"Credit a scene to a {self.way}"

    def options(self, world: World) -> Options:
        return {"name": [Option(name, name) for name in estates(world)]}

    def barred(self, world: World) -> str | None:
        return (
            f"The wealth of {self.name} has already moved this year."
            if estates(world)[self.name].moved
            else None
        )

    def rule(self, play: Play) -> None:
        estate, book = estates(play.world)[self.name], play.world.content
        rising = self.way == "rise"
        estate = replace(estate, rises=estate.rises + rising, falls=estate.falls + (not rising))
        scenes, needed = estate.rises if rising else estate.falls, book.constants.scenes_for_wealth
        play.say(None, "A scene counts towards a {} for {}: {} of {}.", self.way, self.name, scenes, needed)
        above = (rung for rung in book.wealth.ladder if rung > estate.rating)
        below = (rung for rung in book.wealth.ladder if rung < estate.rating)
        rung = min(above, default=None) if rising else max(below, default=None)
        if scenes >= needed and rung is not None:
            estate = replace(estate, rating=rung, moved=True, rises=0, falls=0)
            play.say(None, "Its wealth is now {:g}. The consequences land at the year's end.", rung)
        _ledger(play.world).enter(estate)


def end_the_year(play: Play) -> None:
    for estate in estates(play.world).values():
        if estate.felt != estate.rating:
            play.say(
                None, "{} now lives on a wealth of {:g}, from {:g}.", estate.name, estate.rating, estate.felt
            )
        _ledger(play.world).enter(Estate(estate.name, estate.rating, estate.rating, estate.supports))
