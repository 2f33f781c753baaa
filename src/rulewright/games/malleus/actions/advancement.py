"""Giving levels and abilities, and taking gains and promotions."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from rulewright.engine import Count, Option, Options, Rating, Tags
from rulewright.games.malleus.actions.bases import Choosing, Decree, named
from rulewright.games.malleus.archetypes import Level
from rulewright.games.malleus.character import Character, Play, World
from rulewright.games.malleus.charts import Full
from rulewright.games.malleus.rules.advancement import MOST, gainable, promotable, set_rank, with_subject

Subject = Annotated[
    str, Meta(max_length=60, pattern=r"^[^\[\]]*$", description="For a templated ability, such as History.")
]


def listed_for(who: Character, level: int) -> Level:
    archetype = who.book.archetypes.get(who.archetype)
    return archetype.levels.get(level, Level()) if archetype else Level()


class LevelUp(Decree, tag="level-up"):
    """What the archetype lists for the level is added to whatever the GM enters."""

    group = "Rewards"

    stamina: Count = 0
    health: Count = 0
    gains: Annotated[
        Tags, Meta(title="New abilities, by tag", description="Such as Martial, Axe or Any.")
    ] = ()
    promotions: Annotated[Tags, Meta(description="Such as Martial <= 3, or Lore or General <= 4.")] = ()

    def label(self, world: World) -> str:
        return "Level up"

    def note(self, world: World) -> str:
        def in_words(who: Character) -> str:
            listed = listed_for(who, who.level + 1)
            adds = [f"+{more} {name.capitalize()}" for name, more in asdict(listed.adds).items() if more]
            return f"{who.name}: {', '.join([*adds, *listed.gains, *listed.promotions]) or 'nothing'}."

        return " ".join(["From their archetypes:", *map(in_words, self.those(world))])

    def befall(self, play: Play, who: Character) -> None:
        who.level = min(99, who.level + 1)
        listed = listed_for(who, who.level)
        adds, full = asdict(listed.adds), asdict(who.full)
        adds["stamina"] += self.stamina
        adds["health"] += self.health
        who.full = Full(**{name: min(MOST[name], full[name] + more) for name, more in adds.items()})
        for name, more in adds.items():
            setattr(who, name, min(MOST[name], getattr(who, name) + more))
        who.gains = (*who.gains, *listed.gains, *self.gains)[:200]
        who.promotions = (*who.promotions, *listed.promotions, *self.promotions)[:200]
        who.reconcile()
        play.say(who, "{who} gains a level.")


class Advance(Choosing):
    group, main = "Levels", True

    award: str
    ability: str
    subject: Subject = ""

    def awards(self, who: Character) -> tuple[str, ...]:
        raise NotImplementedError

    def open_to(self, who: Character) -> dict[str, int]:
        raise NotImplementedError

    def left(self, who: Character) -> tuple[str, ...]:
        awards = list(self.awards(who))
        awards.remove(self.award)
        return tuple(awards)

    def note(self, world: World) -> str:
        return self.award

    def options(self, world: World) -> Options:
        who = self.who(world)
        plain = {} if "Templated" in who.book.kinds(self.ability) else {"subject": [Option("", "")]}
        return {
            "award": named(dict.fromkeys(self.awards(who))),
            "ability": [Option(name, f"{name} {rank}") for name, rank in self.open_to(who).items()],
            **plain,
        }

    def barred(self, world: World) -> str | None:
        who = self.who(world)
        name = with_subject(who, self.ability, self.subject)
        known = name != self.ability and who.learned(name) is not None
        return f"{who.name} already has {name}." if known else None

    def advance(self, play: Play, who: Character) -> None:
        set_rank(play, who, with_subject(who, self.ability, self.subject), self.open_to(who)[self.ability])


class Gain(Advance, tag="gain"):
    def label(self, world: World) -> str:
        return "Gain an ability"

    def awards(self, who: Character) -> tuple[str, ...]:
        return who.gains

    def open_to(self, who: Character) -> dict[str, int]:
        return dict(gainable(who, self.award))

    def rule(self, play: Play) -> None:
        self.advance(play, who := self.who(play.world))
        who.gains = self.left(who)


class Promote(Advance, tag="promote"):
    def label(self, world: World) -> str:
        return "Promote an ability"

    def awards(self, who: Character) -> tuple[str, ...]:
        return who.promotions

    def open_to(self, who: Character) -> dict[str, int]:
        return dict(promotable(who, self.award))

    def rule(self, play: Play) -> None:
        self.advance(play, who := self.who(play.world))
        who.promotions = self.left(who)


class Grant(Decree, tag="grant"):
    """An outright grant waives prerequisites."""

    group = "Rewards"

    ability: str = "Strength"
    subject: Subject = ""
    rank: Rating = 1

    def label(self, world: World) -> str:
        return "Grant an ability"

    def options(self, world: World) -> Options:
        return {
            **super().options(world),
            "ability": named(sorted(world.content.every)),
        }

    def befall(self, play: Play, who: Character) -> None:
        set_rank(play, who, with_subject(who, self.ability, self.subject), self.rank)


class Describe(Choosing, tag="describe"):
    background: Annotated[str, Meta(max_length=2000)] = ""

    def label(self, world: World) -> str:
        return "Write a background"

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.background = self.background
        play.say(who, "{who}’s background is rewritten.")
