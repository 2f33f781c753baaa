"""Footwork, which opens each round."""

from collections.abc import Mapping
from functools import cached_property

from rulewright.engine import Action, Heading, Modifiers, Play, Square, World, total
from rulewright.engine.grid import distance, spot
from rulewright.games.saga.bouts import foes, in_reach, melee_in, regroup
from rulewright.games.saga.checks import Checked, check
from rulewright.games.saga.content import SPEAR
from rulewright.games.saga.person import Person, person
from rulewright.games.saga.stepping import Where, go, loosen, spaces


def footwork_rating(play: Play, who: Person) -> Modifiers:
    return *who.rating(who.base("footwork")), *play.extra(who)


def contest(play: Play, one: Person, other: Person) -> str | None:
    """The winner. Against someone who cannot move there is no roll."""
    if not (one.can_move and other.can_move):
        return one.id if one.can_move else other.id if other.can_move else None
    rating, against = footwork_rating(play, one), footwork_rating(play, other)
    won = check(play, one, total(rating), total(against), "Footwork", other)
    sentence = "{who} wins the {what} against {other}." if won else "{who} loses the {what} to {other}."
    play.tell(Checked(one, sentence, "Footwork", rating, against, other))
    return one.id if won else other.id


class WhereToStep(Where):
    why = "step"

    def text(self) -> str:
        return f"{self.who.name} has won the Footwork. Move a space?"


class WhereToMove(Where, dict=True):
    why, verb = "move", "Move"

    def text(self) -> str:
        return f"{self.who.name} is unengaged, and may move up to {self.who.constants.free_move} spaces."

    @cached_property
    def way_round(self) -> Mapping[Square, int]:
        ground = self.who.world.map
        return ground.costs_to([each.at for each in foes(self.who) if each.at]) if ground else {}

    def merit(self, square: Square) -> tuple[int, ...]:
        return max(SPEAR, self.way_round.get(square, SPEAR)), *super().merit(square)


class Footwork(Action, tag="footwork"):
    def label(self, world: World) -> str:
        return "Footwork"

    def rule(self, play: Play) -> None:
        melee = melee_in(play.world)
        melee.round += 1
        play.tell(Heading(None, "Round {}", (melee.round,)))
        melee.part_the_fallen(play)
        if melee.round > 1:
            regroup(play)

        standing = melee.standing
        unengaged = [each for each in standing if not in_reach(each)]
        everyone = [(person(play.world, one), person(play.world, other)) for one, other in melee.pairs]
        pairs = [pair for pair in everyone if distance(*pair) <= SPEAR]
        winners = play.each(pairs, lambda pair: contest(play, *pair))
        for who in standing:
            # One against many must win every contest. Each of the many has only the one.
            if who not in unengaged and winners.count(who.id) == sum([who in pair for pair in pairs]):
                go(play, who, play.ask(WhereToStep(who, who, [spot(who), *spaces(who)])), "{who} steps")
                loosen(play, who)
        for who in unengaged:
            if who.can_move:
                squares = [spot(who), *spaces(who, who.constants.free_move)]
                go(play, who, play.ask(WhereToMove(who, who, squares)), "{who} moves")
        melee.phase = "actions"
