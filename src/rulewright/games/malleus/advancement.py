"""Levels, new abilities and promotions."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from rulewright.engine import Count, Option, Options, Play, Rating, World
from rulewright.games.malleus.charts import POOLS, Full, Level, Tags, templated
from rulewright.games.malleus.creature import Creature
from rulewright.games.malleus.deeds import Choosing, Decree, named

Subject = Annotated[
    str, Meta(max_length=60, pattern=r"^[^\[\]]*$", description="For a templated ability, such as History.")
]
MOST = {"stamina": 999, "health": 999, **dict.fromkeys(POOLS, 30)}


def terms_of(award: str) -> tuple[list[str], int]:
    """ "Transport or Craft ≤ 6" is two tags, and the highest rank that it reaches."""
    tags, _, most = award.replace("<=", "≤").partition("≤")
    limit = int(most) if re.fullmatch(r"\s*\d{1,2}\s*", most) else 99
    return [tag.strip().casefold() for tag in tags.split(" or ")], limit


def _is_tagged(who: Creature, ability: str, tags: list[str]) -> bool:
    return any(kind.casefold() in tags for kind in who.book.kinds(ability)) or "any" in tags


def may_learn(who: Creature, name: str) -> bool:
    """Their archetype allows it, and they have mastered what it needs."""
    book = who.book
    archetype, kinds = book.archetypes.get(who.archetype), book.kinds(name)
    if archetype and (kinds.isdisjoint(archetype.learns) or "Monster" in kinds):
        return False
    for needed, rank in book.ability(name).needs:
        learned = who.learned(needed)
        if learned is None or learned < rank or (learned == rank and not who.has_mastered(needed)):
            return False
    return True


def gainable(who: Creature, award: str) -> Iterator[tuple[str, int]]:
    for name in who.book.every:
        if who.learned(name) is None and _is_tagged(who, name, terms_of(award)[0]) and may_learn(who, name):
            yield name, 1


def promotable(who: Creature, award: str) -> Iterator[tuple[str, int]]:
    """From untrained to rank 1 needs no mastery."""
    tags, most = terms_of(award)
    mastered = [(name, rank + 1) for name, rank in who.abilities if who.has_mastered(name)]
    untrained = [each for each in gainable(who, award) if who.rank(each[0]) is not None]
    for name, rank in mastered + untrained:
        ability = who.book.ability(name)
        if rank <= min(most, ability.most) and not ability.is_passive and _is_tagged(who, name, tags):
            yield name, rank


def set_rank(play: Play, who: Creature, ability: str, rank: int) -> None:
    """Marks start again at each rank."""
    who.abilities = tuple(sorted((dict(who.abilities) | {ability: rank}).items()))
    who.successes = tuple(each for each in who.successes if each[0] != ability)
    play.say(who, "{who} advances in {}.", ability)


def _named(who: Creature, ability: str, subject: str) -> str:
    return (
        templated(ability, subject)
        if "Templated" in who.book.kinds(ability) and "[" not in ability
        else ability
    )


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

    def befall(self, play: Play, who: Creature) -> None:
        who.level = min(99, who.level + 1)
        archetype = who.book.archetypes.get(who.archetype)
        listed = archetype.levels.get(who.level, Level()) if archetype else Level()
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

    def awards(self, who: Creature) -> tuple[str, ...]:
        raise NotImplementedError

    def open_to(self, who: Creature) -> dict[str, int]:
        raise NotImplementedError

    def left(self, who: Creature) -> tuple[str, ...]:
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
        name = _named(who, self.ability, self.subject)
        known = name != self.ability and who.learned(name) is not None
        return f"{who.name} already has {name}." if known else None

    def advance(self, play: Play, who: Creature) -> None:
        set_rank(play, who, _named(who, self.ability, self.subject), self.open_to(who)[self.ability])


class Gain(Advance, tag="gain"):
    def label(self, world: World) -> str:
        return "Gain an ability"

    def awards(self, who: Creature) -> tuple[str, ...]:
        return who.gains

    def open_to(self, who: Creature) -> dict[str, int]:
        return dict(gainable(who, self.award))

    def rule(self, play: Play) -> None:
        self.advance(play, who := self.who(play.world))
        who.gains = self.left(who)


class Promote(Advance, tag="promote"):
    def label(self, world: World) -> str:
        return "Promote an ability"

    def awards(self, who: Creature) -> tuple[str, ...]:
        return who.promotions

    def open_to(self, who: Creature) -> dict[str, int]:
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

    def befall(self, play: Play, who: Creature) -> None:
        set_rank(play, who, _named(who, self.ability, self.subject), self.rank)
