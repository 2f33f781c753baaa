"""Who fights whom: a battle is split into bouts of one against one to four."""

from itertools import cycle
from typing import TYPE_CHECKING

from rulewright.engine import Action, Play, Question, World
from rulewright.engine.grid import distance
from rulewright.games.saga.content import SPEAR
from rulewright.games.saga.person import Person, person

if TYPE_CHECKING:
    from rulewright.games.saga.melee import Melee


def melee_in(world: World) -> "Melee":
    return world.fight  # type: ignore[return-value]


def foes(who: Person) -> list[Person]:
    """Those they are paired with."""
    world, id = who.world, who.id
    pairs = melee_in(world).pairs if world.fight else ()
    return [person(world, one if other == id else other) for one, other in pairs if id in (one, other)]


def in_reach(who: Person) -> list[Person]:
    """With none, they are unengaged."""
    return [each for each in foes(who) if distance(who, each) <= SPEAR]


def _enemies(who: Person) -> list[Person]:
    return [each for each in melee_in(who.world).standing if each.side != who.side]


def order_of_sides(play: Play, standing: list[Person]) -> list[list[Person]]:
    """The larger side picks first; then the best Fighting Mind; then the best total; then a coin."""

    def claim(side: list[Person]) -> tuple[int, int, int]:
        minds = [each.skills.fighting_mind for each in side]
        return len(side), max(minds), sum(minds)

    names = dict.fromkeys(each.side for each in standing)
    sides = sorted(
        ([each for each in standing if each.side == name] for name in names), key=claim, reverse=True
    )
    level = [side for side in sides if claim(side) == claim(sides[0])]
    if len(level) > 1 and len(standing) > 2:
        first = level[play.roll(None, 1, len(level), why="who picks first") - 1]
        play.say(None, "The sides are level, and {} picks first.", first[0].side)
        return [first, *(side for side in sides if side is not first)]
    return sides


class WhomToPair(Question[tuple[str, str]]):
    """Put to the side's best Fighting Mind."""

    why = "pair"

    who: Person
    own: list[Person]
    enemies: list[Person]

    def about(self) -> str:
        return str(len(self.own))

    def text(self) -> str:
        return f"{self.who.name}: who on your side takes on whom?"

    def options(self) -> list[tuple[str, str]]:
        return [(one.id, other.id) for one in self.own for other in self.enemies]

    def label(self, option: tuple[str, str]) -> str:
        return " against ".join(person(self.who.world, id).name for id in option)

    def usual(self) -> tuple[str, str]:
        return min(self.options(), key=lambda ids: distance(*map(self.who.world.character, ids)))


class WhomToJoin(Question[str | None]):
    why = "join"

    who: Person
    enemies: list[Person]

    def text(self) -> str:
        return f"{self.who.name} has no opponent. Take one on?"

    def options(self) -> list[str | None]:
        return [*(each.id for each in self.enemies), None]

    def label(self, option: str | None) -> str:
        return f"Fight {person(self.who.world, option).name}" if option else "Hold back"

    def usual(self) -> str | None:
        return min(self.enemies, key=lambda each: (len(foes(each)), distance(self.who, each))).id


def _with_room(enemies: list[Person]) -> list[Person]:
    return [each for each in enemies if len(foes(each)) < each.constants.most_enemies]


def _ask_to_join(play: Play, who: Person, enemies: list[Person]) -> None:
    if enemies and (chosen := play.ask(WhomToJoin(who, enemies))):
        join(play, who, person(play.world, chosen))


def join(play: Play, who: Person, enemy: Person) -> None:
    """Two against many split: the newcomer takes this enemy, and any others who stand nearer to them."""
    melee, theirs = melee_in(play.world), foes(enemy)
    taken = [enemy]
    if len(theirs) == 1 and len(crowd := foes(lone := theirs[0])) > 1:
        rest = sorted((each for each in crowd if each is not enemy), key=lambda each: distance(each, lone))
        taken += [
            each for each in rest[1:] if each.side != who.side and distance(each, who) < distance(each, lone)
        ]
        melee.pairs = tuple(pair for pair in melee.pairs if not any(each.id in pair for each in taken))
    for each in taken:
        melee.pair(who, each)
        play.say(who, "{who} takes on {}.", each)


class PairUp(Action, tag="pair-up"):
    def label(self, world: World) -> str:
        return "Pairing up"

    def rule(self, play: Play) -> None:
        melee = melee_in(play.world)
        for side in cycle(order_of_sides(play, melee.standing)):
            free = [each for each in melee.standing if not foes(each)]
            if len({each.side for each in free}) < 2:
                break
            if own := [each for each in free if each in side]:
                leader = max(side, key=lambda each: each.skills.fighting_mind)
                pair = play.ask(WhomToPair(leader, own, [each for each in free if each not in side]))
                join(play, *(person(play.world, id) for id in pair))
        for who in free:
            # No fight is three against one until all are two against one, and so on.
            open_to = [each for each in _with_room(_enemies(who)) if len(foes(foes(each)[0])) == 1]
            fewest = min((len(foes(each)) for each in open_to), default=0)
            _ask_to_join(play, who, [each for each in open_to if len(foes(each)) == fewest])
        melee.take_places()
        melee.phase = "footwork"


def regroup(play: Play) -> None:
    """Those whose bout is over, and those who were waiting, may join another."""
    for who in melee_in(play.world).standing:
        if not foes(who):
            _ask_to_join(play, who, _with_room(_enemies(who)))
