"""The actions that need no roll."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import Name, Options, Play, Ref, Words, World, by_name
from rulewright.games.shimmer.character import MOST_CARRIED, Aid, Creature, creature
from rulewright.games.shimmer.content import Positive
from rulewright.games.shimmer.deeds import Deed, one_of


class Dash(Deed, tag="dash"):
    title, group = "Dash", "Moving"

    def perform(self, play: Play, who: Creature) -> None:
        who.dashes += who.is_fighting
        play.say(who, "{who} dashes, and may move as far again.")


class Disengage(Deed, tag="disengage"):
    title, group = "Disengage", "Moving"

    def perform(self, play: Play, who: Creature) -> None:
        who.disengaging = who.is_fighting
        play.say(who, "{who} disengages, and draws no opportunity attacks.")


class Dodge(Deed, tag="dodge"):
    title, group, main = "Dodge", "Actions", True

    def forbidden(self, who: Creature) -> str | None:
        return f"{who.name} is already dodging." if who.dodging else None

    def perform(self, play: Play, who: Creature) -> None:
        who.dodging = who.is_fighting
        play.say(who, "{who} dodges, for a dominance on Evade.")


class Help(Deed, tag="help"):
    title, group, has_form = "Help an ally", "Actions", True

    ally: Ref
    task: Name = "attack"

    def options(self, world: World) -> Options:
        who = self.who(world)
        return {
            "ally": by_name(each for each in who.company() if each.side == who.side and not each.is_down),
            "task": one_of(["attack", *who.book.skills]),
        }

    def perform(self, play: Play, who: Creature) -> None:
        ally, aid = creature(play.world, self.ally), Aid(self.task, who.id)
        ally.aid = (*(each for each in ally.aid if each != aid), aid)[-MOST_CARRIED:]
        play.say(who, "{who} helps {}, for a dominance on their next {} roll.", ally, self.task)


class Use(Deed, tag="use"):
    """The book lists no objects or spells, so the table says what it is and what it costs."""

    title, group, has_form = "Use an object", "Actions", True

    what: Words = ""
    stamina: Positive = 1

    def cost(self, who: Creature) -> int:
        return max(self.stamina, super().cost(who))

    def perform(self, play: Play, who: Creature) -> None:
        play.say(who, "{who} uses {}.", self.what or "an object")


class Cast(Use, tag="cast"):
    title = "Cast a spell"

    mana: Annotated[int, Meta(ge=0, le=999)] = 0

    def forbidden(self, who: Creature) -> str | None:
        return f"{who.name} has {who.mana} mana." if self.mana > who.mana else None

    def perform(self, play: Play, who: Creature) -> None:
        who.mana = max(0, who.mana - self.mana)
        play.say(who, "{who} casts {}.", self.what or "a spell")
