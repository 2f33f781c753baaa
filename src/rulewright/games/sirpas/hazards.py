"""What the GM does to characters: harm, illness, circumstances and changes to their statistics."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Count,
    Name,
    Option,
    Options,
    Play,
    Rating,
    Result,
    Words,
    World,
)
from rulewright.games.sirpas.abilities import Boost, Key, bumped, count
from rulewright.games.sirpas.checks import stat_options
from rulewright.games.sirpas.deeds import Befalls
from rulewright.games.sirpas.definitions import Difficulty, Severity
from rulewright.games.sirpas.fighter import Affliction, Cover, Fighter, Illness
from rulewright.games.sirpas.gear import Names, Part
from rulewright.games.sirpas.injury import Blow, damage, mend, resists, wound
from rulewright.games.sirpas.medicine import fall_ill


def named(names: Iterable[str]) -> list[Option]:
    return [Option(each, each[:1].upper() + each[1:]) for each in names]


class Harms(Befalls):
    group = "Hazards"

    source: Annotated[Words, Meta(title="Type")] = "blunt"
    part: Part = "body"

    def options(self, world: World) -> Options:
        return {**super().options(world), "source": named(world.content.damage_types)}


class Harm(Harms, tag="harm"):
    points: Annotated[Count, Meta(title="Damage Points")] = 4

    def label(self, world: World) -> str:
        return "Deal damage"

    def befall(self, play: Play, who: Fighter) -> None:
        damage(play, who, (("Dealt", self.points),), Blow(self.source, self.part))


class Injure(Harms, tag="injure"):
    """A direct wound, which a resistance check may avert. A deadly one has its own."""

    severity: Annotated[Severity | Literal["none"], Meta(title="Wound")] = "serious"
    resisted: Annotated[bool, Meta(title="A resistance check averts it")] = False

    def label(self, world: World) -> str:
        return "Give a wound"

    def options(self, world: World) -> Options:
        grades = [*named(world.content.wounds), Option("none", "None: only a side effect")]
        return {**super().options(world), "severity": grades}

    def barred(self, world: World) -> str | None:
        in_combat = any(each.combat for each in self.those(world))
        lesser = self.resisted and self.severity != "deadly"
        return "In combat, only a deadly wound can be resisted." if in_combat and lesser else None

    def rule(self, play: Play) -> Result:
        blow, severity, verdicts = Blow(self.source, self.part), self.severity, []
        difficulty: Difficulty = (
            "trivial" if severity == "none" else play.world.content.wounds[severity].resist
        )
        for who in self.those(play.world):
            if self.resisted and severity != "deadly":
                averted = resists(play, who, difficulty, blow, f"resisting {self.source}")
                verdicts.append((who.id, SUCCESS if averted else FAILURE))
                if averted:
                    continue
            if severity != "none":
                wound(play, who, severity, blow)
        return tuple(verdicts)


class Heal(Befalls, tag="heal"):
    """By magic, a machine or anything else that the rules leave to the GM."""

    group = "Time"

    what: Literal["the lightest wound", "the worst wound", "everything"] = "the worst wound"

    def label(self, world: World) -> str:
        return "Heal"

    def befall(self, play: Play, who: Fighter) -> None:
        if self.what == "everything":
            who.wounds, who.scratches, who.illnesses, who.afflictions = (), (), (), ()
            who.dying = who.unconscious = 0
        elif who.wounds:
            mend(who, (max if self.what == "the worst wound" else min)(who.wounds, key=who.wound_ip))
        play.say(who, "{who} is healed of {}.", self.what)


class Sicken(Befalls, tag="sicken"):
    group = "Hazards"

    illness: Words = ""
    name: Annotated[Name, Meta(title="If another, its name")] = "Poisoning"
    difficulty: Annotated[Difficulty, Meta(title="If another, how hard to cure")] = "normal"

    def label(self, world: World) -> str:
        return "An illness"

    def table(self, world: World) -> dict[str, Difficulty]:
        healing = world.content.stats.get(world.content.roles.healing)
        return {name: use for name, use in healing.uses.items() if use != "impossible"} if healing else {}

    def options(self, world: World) -> Options:
        listed = [Option(name, f"{name}: {use.title()}") for name, use in self.table(world).items()]
        return {**super().options(world), "illness": [*listed, Option("", "Another")]}

    def befall(self, play: Play, who: Fighter) -> None:
        difficulty = self.table(play.world).get(self.illness, self.difficulty)
        fall_ill(play, who, Illness(self.illness or self.name, difficulty))


class Afflict(Befalls, tag="afflict"):
    group = "Hazards"

    condition: Affliction = "stunned"
    turns: Annotated[Count, Meta(description="Counting this one. 0 ends it.")] = 2

    def label(self, world: World) -> str:
        return "Give or end a condition"

    def befall(self, play: Play, who: Fighter) -> None:
        who.afflictions = tuple(each for each in who.afflictions if each.name != self.condition)
        if self.turns:
            who.afflict(self.condition, self.turns)
        play.say(who, "{who} is {}{}.", "" if self.turns else "no longer ", self.condition)


class Situate(Befalls, tag="situate"):
    group = "Circumstances"

    situations: Annotated[Names, Meta(title="Tactical situation")] = ()
    unready: Annotated[Words, Meta(title="Against the next attack")] = ""

    def label(self, world: World) -> str:
        return "Set the tactical situation"

    def options(self, world: World) -> Options:
        book = world.content
        states = [
            Option(name, f"{name.capitalize()}: a {level.title()} check")
            for name, level in book.unready.items()
        ]
        return {
            **super().options(world),
            "situations": [Option(name, f"{name} {each.attack:+}") for name, each in book.situations.items()],
            "unready": [Option("", "They defend"), *states],
        }

    def befall(self, play: Play, who: Fighter) -> None:
        who.situations, who.unready = self.situations, self.unready
        words = ", ".join(filter(None, (*self.situations, self.unready))).lower()
        play.say(who, "{who}’s situation: {}.", words or "nothing special")


class Position(Befalls, tag="position"):
    group = "Circumstances"

    feet: Annotated[int, Meta(title="Feet along the line, with no map", ge=-9999, le=9999)] = 0
    cover: Cover = "none"
    cover_nearby: Annotated[Cover, Meta(title="Cover within a move")] = "none"

    def label(self, world: World) -> str:
        return "Set range and cover"

    def befall(self, play: Play, who: Fighter) -> None:
        who.line = round(self.feet / who.constants.square)
        who.cover, who.cover_nearby, who.exposed = self.cover, self.cover_nearby, False
        where = "" if who.at else f" at {who.line * who.constants.square} ft"
        play.say(who, "{who} is{} in {} cover.", where, "no" if self.cover == "none" else self.cover)


class Alter(Befalls, tag="alter"):
    """A lasting change flows to every dependent. A temporary one passes only through direct bases."""

    group = "Circumstances"

    stat: Annotated[Key, Meta(title="What")]
    by: Annotated[Rating, Meta(description="0 ends a temporary change.")] = 1
    lasting: Annotated[bool, Meta(description="An injury, a curse or a gift. Not for a vantage.")] = False
    turns: Annotated[int, Meta(title="If temporary, turns", description="0 until ended.", ge=0, le=9999)] = 0

    def label(self, world: World) -> str:
        return "Change a statistic"

    def options(self, world: World) -> Options:
        vantages = (
            [] if self.lasting else [Option(name, f"For a while: {name}") for name in world.content.vantages]
        )
        keys = stat_options(*self.those(world))
        bare = [name for name, stat in world.content.stats.items() if stat.per and self.lasting]
        return {
            **super().options(world),
            "stat": [*(each for each in keys if each.value not in bare), *vantages],
        }

    def befall(self, play: Play, who: Fighter) -> None:
        if self.lasting:
            who.trained = bumped(who.trained, self.stat, self.by)
        else:
            boosts = [Boost(name=self.stat, by=self.by, rounds=self.turns)] if self.by else []
            who.boosts = (*(each for each in who.boosts[-49:] if each.name != self.stat), *boosts)
        who.reconcile()
        play.say(
            who,
            "{who}’s {} changes by {:+}, {}.",
            self.stat,
            self.by,
            "for good" if self.lasting else "for now",
        )


class Drain(Befalls, tag="drain"):
    group = "Circumstances"

    pool: Words
    points: Annotated[Rating, Meta(title="Points spent", description="Below 0 to restore some.")] = 1

    def label(self, world: World) -> str:
        return "Drain or restore a pool"

    def options(self, world: World) -> Options:
        return {**super().options(world), "pool": named(world.content.pools)}

    def befall(self, play: Play, who: Fighter) -> None:
        points = max(-count(who.spent, self.pool), min(self.points, who.left(self.pool)))
        who.spent = bumped(who.spent, self.pool, points)
        play.say(who, "{who} {} {}.", "loses" if self.points > 0 else "regains", self.pool)
