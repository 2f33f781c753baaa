"""Turns and stamina."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from rulewright.engine import (
    Act,
    Character,
    InTurns,
    Options,
    Play,
    Ref,
    Result,
    World,
    by_name,
    out_of_turn,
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


class Deed(Act):
    """Something that a character does. In a fight it takes their turn, and its cost in stamina."""

    needs_a_turn: ClassVar[bool] = True

    def who(self, world: World) -> Creature:
        return creature(world, self.actor)

    def cost(self, who: Creature) -> int:
        return 0

    def forbidden(self, who: Creature) -> str | None:
        """The deed's own conditions."""
        return None

    def perform(self, play: Play, who: Creature) -> Result:
        raise NotImplementedError

    def note(self, world: World) -> str:
        who = self.who(world)
        return f"{cost} stamina" if who.is_fighting and (cost := self.cost(who)) else ""

    def barred(self, world: World) -> str | None:
        who = self.who(world)
        if self.needs_a_turn:
            if who.is_down or who.is_helpless:
                return f"{who.name} cannot act."
            if reason := out_of_turn(world, who.id):
                return reason
        if who.is_fighting and (cost := self.cost(who)) > who.stamina:
            return f"It takes {cost} stamina, and {who.name} has {who.stamina}."
        return self.forbidden(who)

    def rule(self, play: Play) -> Result:
        who = self.who(play.world)
        if who.is_fighting:
            who.stamina = max(0, who.stamina - self.cost(who))
            fight = play.world.get(Encounter, "fight")
            fight.has_acted |= self.needs_a_turn and fight.turn == who.id
        return self.perform(play, who)


class Hold(Act, tag="hold"):
    """Lower one's initiative for this round. All that matters of the new count is whom it follows."""

    group, has_form = "Turn", True

    after: Annotated[Ref, Meta(title="Go after")]

    def label(self, world: World) -> str:
        return "Hold the turn"

    def options(self, world: World) -> Options:
        fight = world.get(Encounter, "fight")
        later = [
            world.character(id) for id in fight.queue if id not in (*fight.cannot_follow, *fight.holding)
        ]
        return {"after": by_name(each for each in later if not each.is_down)}

    def impossible(self, world: World) -> str | None:
        mine = world.fight and world.fight.turn == self.actor
        return None if mine else f"It is not {world.character(self.actor).name}’s turn."

    def barred(self, world: World) -> str | None:
        return "A turn can be held only before acting." if world.get(Encounter, "fight").has_acted else None

    def rule(self, play: Play) -> None:
        fight = play.world.get(Encounter, "fight")
        place = fight.queue.index(self.after) + 1
        while place < len(fight.queue) and fight.queue[place] in fight.holding:
            place += 1
        fight.queue = (*fight.queue[:place], self.actor, *fight.queue[place:])
        fight.turn, fight.has_acted = None, False
        fight.holding = (*without(fight.holding, self.actor), self.actor)
        who, other = map(play.world.character, (self.actor, self.after))
        play.say(who, "{who} holds until after {}.", other)
