"""Turns and stamina."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from rulewright.engine import (
    Act,
    Character,
    EndTurn,
    InTurns,
    Options,
    Play,
    Ref,
    World,
    by_name,
    ticked,
    without,
)
from rulewright.games.shimmer.character import ByMode, Creature, creature
from rulewright.games.shimmer.initiative import initiative
from rulewright.games.shimmer.statuses import keep_only


class Encounter(InTurns, tag="encounter", kw_only=True):
    """The engine takes the turns in order, and calls these hooks."""

    cannot_follow: tuple[str, ...] = ()
    """Nobody can hold to just after these: their count is below 0, or the next fighter shares it."""
    holding: tuple[str, ...] = ()
    """Those who have put off this round's turn, and have yet to end it."""
    has_acted: bool = False

    def begin_round(self, play: Play) -> Sequence[Character]:
        if self.round == 1:
            rungs = initiative(play, [creature(self.world, id) for id in self.fighters])
            self.fighters = tuple(who.id for rung in rungs for who in rung.fighters)
            self.cannot_follow = tuple(
                who.id for tied, below_zero in rungs for who in (tied if below_zero else tied[:-1])
            )
        self.holding = ()
        return self.cast

    def begin_turn(self, play: Play, who: Character) -> None:
        assert isinstance(who, Creature)
        if who.id in self.holding:
            return
        self.lapse(who)
        if not (who.surprised or who.is_helpless):
            who.stamina = who.max_stamina

    def end_turn(self, play: Play, who: Character) -> None:
        assert isinstance(who, Creature)
        self.has_acted, self.holding = False, without(self.holding, who.id)
        who.surprised, who.dashes, who.moved = False, 0, ByMode()
        if who.statuses:
            keep_only(play, who, ticked(who.statuses))

    def lapse(self, who: Creature) -> None:
        """End what lasts until their next turn."""
        who.dodging = who.disengaging = False
        for ally in who.company():
            if ally.aid:
                ally.aid = tuple(each for each in ally.aid if each.helper != who.id)

    def admit(self, play: Play, character: Character) -> None:
        assert isinstance(character, Creature)
        super().admit(play, character)
        character.stamina = 0 if character.surprised else character.max_stamina

    def release(self, play: Play, character: Character) -> None:
        assert isinstance(character, Creature)
        self.lapse(character)
        self.has_acted &= self.turn != character.id
        character.surprised, character.dashes, character.moved, character.aid = False, 0, ByMode(), ()
        character.stamina = character.max_stamina
        super().release(play, character)


def encounter(world: World) -> Encounter:
    return world.get(Encounter, "fight")


class Hold(Act, tag="hold"):
    """Lower one's initiative for this round. All that matters of the new count is whom it follows."""

    group, has_form = "Actions", True

    after: Annotated[Ref, Meta(title="Go after")]

    def label(self, world: World) -> str:
        return "Hold the turn"

    def options(self, world: World) -> Options:
        fight = encounter(world)
        later = (id for id in fight.queue if id not in fight.cannot_follow + fight.holding)
        return {"after": by_name(each for each in map(world.character, later) if not each.is_down)}

    def impossible(self, world: World) -> str | None:
        return EndTurn(self.actor).impossible(world)

    def barred(self, world: World) -> str | None:
        return "A turn can be held only before acting." if encounter(world).has_acted else None

    def rule(self, play: Play) -> None:
        fight = encounter(play.world)
        place = fight.queue.index(self.after) + 1
        while place < len(fight.queue) and fight.queue[place] in fight.holding:
            place += 1
        fight.queue = (*fight.queue[:place], self.actor, *fight.queue[place:])
        fight.turn, fight.has_acted = None, False
        fight.holding = (*without(fight.holding, self.actor), self.actor)
        who, other = map(play.world.character, (self.actor, self.after))
        play.say(who, "{who} holds until after {}.", other)
