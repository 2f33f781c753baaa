"""What the Storyteller does to characters. Any value can also be set on a sheet."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import (
    Action,
    Count,
    DiceText,
    Name,
    Option,
    Options,
    Play,
    Ref,
    Result,
    World,
    by_name,
)
from rulewright.engine.fight import StartFight
from rulewright.games.shimmer.character import Creature, creature
from rulewright.games.shimmer.checks import Fate, fates
from rulewright.games.shimmer.efforts import USUAL, Circumstances, muster, try_fate, verdict
from rulewright.games.shimmer.statuses import afflict, hurt, keep_only


class Decree(Action):
    group, has_form, for_gm = "Storyteller", True, True

    who: tuple[Ref, ...]

    def cast(self, world: World) -> list[Creature]:
        return [creature(world, id) for id in self.who]

    def options(self, world: World) -> Options:
        return {"who": by_name(world.cast)}

    def barred(self, world: World) -> str | None:
        return None if self.who else "Tick someone."


class CallForRoll(Decree, tag="call-for-roll"):
    main = True

    skill: Name = "Notice"
    fate: Fate = 15
    given: Circumstances = USUAL

    def label(self, world: World) -> str:
        return "Call for a roll"

    def options(self, world: World) -> Options:
        skills = [Option(name, name) for name in world.content.skills]
        return {**super().options(world), "skill": skills, "fate": fates(world.content)}

    def rule(self, play: Play) -> Result:
        efforts = {who: muster(play, who, self.skill, given=self.given) for who in self.cast(play.world)}
        results = play.each(efforts, lambda who: try_fate(play, who, efforts[who], self.fate))
        return tuple(zip(self.who, map(verdict, results), strict=True))


class Afflict(Decree, tag="afflict"):
    main = True

    status: Name = "prone"
    rounds: Annotated[Count, Meta(title="Rounds (0: no end)")] = 0
    source: Annotated[Ref | None, Meta(title="Source of fear")] = None

    def label(self, world: World) -> str:
        return "Give a status"

    def options(self, world: World) -> Options:
        return {
            **super().options(world),
            "status": [Option(name, name.capitalize()) for name in sorted(world.content.statuses)],
            "source": [Option(None, "Nobody"), *by_name(each for each in world.cast if not each.hidden)],
        }

    def rule(self, play: Play) -> None:
        for who in self.cast(play.world):
            afflict(play, who, self.status, rounds=self.rounds, source=self.source or "")


class Cure(Decree, tag="cure"):
    main = True

    status: Name = "prone"
    one_level: Annotated[bool, Meta(title="Only the oldest bout")] = False

    def label(self, world: World) -> str:
        return "End a status"

    def options(self, world: World) -> Options:
        names = sorted({each.name for who in world.cast for each in creature(world, who.id).statuses})
        return {**super().options(world), "status": [Option(name, name.capitalize()) for name in names]}

    def rule(self, play: Play) -> None:
        for who in self.cast(play.world):
            bouts = [n for n, each in enumerate(who.statuses) if each.name == self.status]
            ended = bouts[:1] if self.one_level else bouts
            keep_only(play, who, tuple(each for n, each in enumerate(who.statuses) if n not in ended))


class Harm(Decree, tag="harm"):
    """For a trap, a spell, or whatever a critical hit does at this table."""

    damage: DiceText = "1d6"

    def label(self, world: World) -> str:
        return "Deal damage"

    def rule(self, play: Play) -> None:
        for who in self.cast(play.world):
            hurt(play, who, self.damage)


class Ambush(StartFight, tag="ambush"):
    main = False

    surprised: tuple[Ref, ...] = ()

    def label(self, world: World) -> str:
        return "Start a fight by surprise"

    def options(self, world: World) -> Options:
        return {"fighters": by_name(world.cast), "surprised": by_name(world.cast)}

    def rule(self, play: Play) -> None:
        for id in self.surprised:
            creature(play.world, id).surprised = id in self.fighters
        super().rule(play)
