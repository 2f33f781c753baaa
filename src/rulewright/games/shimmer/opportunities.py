"""Opportunity attacks, and how a rule puts a question to a player."""

from collections.abc import Sequence
from itertools import pairwise

from rulewright.engine import Play, Question, Square, step
from rulewright.engine.grid import Route, apart, spot
from rulewright.games.shimmer.attacks import attack
from rulewright.games.shimmer.character import Creature
from rulewright.games.shimmer.content import Weapon

LET_THEM_GO = ""


def openings(foe: Creature, at: Square, to: Square) -> list[Weapon]:
    """The melee weapons whose reach a step leaves, if their wielder can see it and has the stamina."""
    if foe.is_helpless or any("sight" in each.fails for each in foe.effects()):
        return []
    before, after = (apart(spot(foe), each) * foe.book.constants.feet_per_square for each in (at, to))
    return [
        each
        for each in foe.ready
        if not each.range and before <= each.reach < after and each.stamina <= foe.stamina
    ]


def provoked(who: Creature, route: Route) -> dict[Creature, tuple[Square, Square]]:
    """Each foe who gets an opportunity, with the first step that gives it."""
    found: dict[Creature, tuple[Square, Square]] = {}
    foes = who.foes() if who.is_fighting and not who.disengaging else []
    for at, to in pairwise((spot(who), *route.squares)):
        for foe in foes:
            if foe.riding != who.id and openings(foe, at, to):
                found.setdefault(foe, (at, to))
    return found


class Opportunity(Question[str]):
    why, may_stand = "opportunity attack", True

    who: Creature
    mover: Creature
    weapons: list[Weapon]

    def text(self) -> str:
        return f"{self.mover.name} is leaving the reach of {self.who.name}. Make an opportunity attack?"

    def options(self) -> Sequence[str]:
        return [*(each.name for each in self.weapons), LET_THEM_GO]

    def label(self, option: str) -> str:
        return f"Attack with {option}\n{self.who.weapon(option).stamina} stamina" if option else "Let them go"


@step
def opportunity(play: Play, foe: Creature, mover: Creature, at: Square, to: Square) -> None:
    if name := play.ask(Opportunity(foe, mover, openings(foe, at, to))):
        foe.stamina -= foe.weapon(name).stamina
        play.say(foe, "{who} makes an opportunity attack.")
        attack(play, foe, mover, foe.weapon(name))
