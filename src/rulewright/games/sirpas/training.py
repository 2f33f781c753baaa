"""Spending tokens on statistics and vantages."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import Deed, Option, Options, Play, Words, World
from rulewright.games.sirpas.abilities import (
    Abilities,
    Key,
    about,
    bumped,
    copy_of,
    count,
    remembered,
    without_copy,
)
from rulewright.games.sirpas.fighter import Fighter
from rulewright.games.sirpas.skillset import Skillset, root
from rulewright.games.sirpas.tokens import TIERS, Tier, Tokens


def untrainable(abilities: Abilities, key: str, *, more: int = 1) -> str | None:
    """Why a statistic cannot be `more` points higher. With 0, why it should not have been trained."""
    stat, cap = abilities.book.stats[root(key)], abilities.book.constants.cap
    if lacking := abilities.lacks(stat.needs):
        return f"Needs {lacking}."
    if stat.capped_by and abilities.lasting(key) + more > abilities.lasting(stat.capped_by):
        return f"Cannot pass {stat.capped_by}."
    if (stem := without_copy(key)) != key:
        earlier = copy_of(stem, int(key.rpartition("/")[2]) - 1)
        if earlier not in abilities.trained:
            return f"Needs {earlier}."
    return f"Cannot be trained past {cap}." if more and abilities.lasting(key) + more > cap else None


def trainable(abilities: Abilities, name: str) -> list[str]:
    """A statistic's keys: those trained, the specialisations on offer, and the next cascade copies."""
    stat = abilities.book.stats[name]
    kinds = [*stat.specialisations, *abilities.book.specialisations(stat.per)]
    have = [key for key in abilities.trained if root(key) == name]
    keys = [f"{name}/{each}" for each in kinds] if stat.per else [name]
    for key in have if stat.cascade else ():
        stem = without_copy(key)
        keys.append(copy_of(stem, 2 if stem == key else int(key.rpartition("/")[2]) + 1))
    return list(dict.fromkeys([*have, *keys]))


@remembered
def _skills(abilities: Abilities) -> list[str]:
    stats = abilities.book.stats
    return list(
        dict.fromkeys(without_copy(key) for key in abilities.keys if not stats[root(key)].is_attribute)
    )


def subjects(abilities: Abilities, name: str) -> list[str]:
    """A vantage's keys."""
    if not (per := abilities.book.vantages[name].per):
        return [name]
    return [
        f"{name}/{each}"
        for each in (_skills(abilities) if per == "skill" else abilities.book.specialisations(per))
    ]


def _protects(book: Skillset, key: str, source: str) -> bool:
    vantage = book.vantages[root(key)]
    return vantage.mitigates.get(source, 0) > 0 or ("element" in vantage.effects and about(key) == source)


def conflicting(abilities: Abilities, key: str) -> list[str]:
    """Those held that work against it. Two that are taken for a skill clash only on the same one."""
    book, vantage = abilities.book, abilities.book.vantages[root(key)]

    def clashes(other: str) -> bool:
        theirs = book.vantages[root(other)]
        if theirs.name in vantage.conflicts or vantage.name in theirs.conflicts:
            return not (vantage.per and theirs.per) or about(key) == about(other)
        return ("vulnerable" in vantage.effects and _protects(book, other, about(key))) or (
            "vulnerable" in theirs.effects and _protects(book, key, about(other))
        )

    return [other for other in abilities.vantages if root(other) in book.vantages and clashes(other)]


def ruled_out(abilities: Abilities, key: str) -> str | None:
    """By the vantages that they have, or lack."""
    if first := abilities.book.vantages[root(key)].after:
        first = f"{first}/{about(key)}" if abilities.book.vantages[first].per else first
        if first not in abilities.vantages:
            return f"Needs {first}."
    return f"Conflicts with {clash[0]}." if (clash := conflicting(abilities, key)) else None


def unavailable(abilities: Abilities, key: str) -> str | None:
    lacking = abilities.lacks(abilities.book.vantages[root(key)].needs)
    return f"Needs {lacking}." if lacking else ruled_out(abilities, key)


def cost_of(book: Skillset, key: str, level: int, had: int = 0) -> int:
    """Of going from one level to another. A disadvantage pays out."""
    vantage = book.vantages[root(key)]
    return (vantage.price(level) - vantage.price(had)) * (1 if vantage.name in book.advantages else -1)


def priced(tier: Tier, cost: int) -> str:
    return f"{cost} {tier.title()}" if cost >= 0 else f"gives {-cost} {tier.title()}"


def short_of(tokens: Tokens, tier: Tier, cost: int) -> str | None:
    return None if tokens.afford(tier, cost) else f"Costs {priced(tier, cost)}; there is not enough left."


class Learning(Deed[Fighter]):
    group, has_form = "Training", True

    def note(self, world: World) -> str:
        return f"tokens: {self.who(world).tokens}"

    def barred(self, world: World) -> str | None:
        return "Not in the middle of a fight." if self.who(world).combat else super().barred(world)


@remembered
def _lessons(abilities: Abilities) -> list[tuple[Tier, Option]]:
    return [
        (stat.tier, Option(key, f"{key} {abilities.lasting(key)}: {priced(stat.tier, 1)}"))
        for name, stat in abilities.book.stats.items()
        for key in trainable(abilities, name) or [f"{name}/General"]
    ]


class Train(Learning, tag="train"):
    stat: Annotated[Key, Meta(title="Raise by 1")]
    specialisation: Annotated[
        str, Meta(title="Or in this new specialisation of it", max_length=60, pattern="^[^/]*$")
    ] = ""

    def label(self, world: World) -> str:
        return "Train"

    def key(self, who: Fighter) -> str:
        own = self.specialisation.strip()
        return f"{root(self.stat)}/{own}" if own and not own.isdigit() and about(self.stat) else self.stat

    def options(self, world: World) -> Options:
        who = self.who(world)
        dear = [tier for tier in TIERS if not who.tokens.afford(tier, 1)]
        return {
            "stat": [each for _, each in sorted(_lessons(who.abilities), key=lambda each: each[0] in dear)]
        }

    def forbidden(self, who: Fighter) -> str | None:
        key = self.key(who)
        return untrainable(who.abilities, key) or short_of(who.tokens, who.book.stats[root(key)].tier, 1)

    def rule(self, play: Play) -> None:
        key = self.key(who := self.who(play.world))
        who.tokens = who.tokens.paying(who.book.stats[root(key)].tier, 1)
        who.trained = bumped(who.trained, key, 1)
        who.reconcile()
        play.say(who, "{who} trains {}.", key)


@remembered
def _open_vantages(abilities: Abilities) -> dict[str, list[Option]]:
    """Each that is not yet at its top level, with what it could be taken for."""
    found = {
        name: [
            Option(about(key), about(key))
            for key in subjects(abilities, name)
            if abilities.vantages.get(key, 0) < each.top
        ]
        for name, each in abilities.book.vantages.items()
    }
    return {name: each for name, each in found.items() if each}


class TakeVantage(Learning, tag="take-vantage"):
    vantage: Words
    subject: Annotated[Words, Meta(title="For")] = ""

    @property
    def key(self) -> str:
        return f"{self.vantage}/{self.subject}".removesuffix("/")

    def label(self, world: World) -> str:
        return "Take a vantage"

    def cost(self, who: Fighter, key: str) -> int:
        had = count(who.vantages, key)
        return cost_of(who.book, key, had + 1, had)

    def options(self, world: World) -> Options:
        abilities = self.who(world).abilities
        open_to = _open_vantages(abilities)
        return {
            "vantage": [Option(name, name, abilities.book.vantages[name].summary) for name in open_to],
            "subject": open_to.get(self.vantage, []),
        }

    def note(self, world: World) -> str:
        who = self.who(world)
        price = priced(who.book.vantages[self.vantage].tier, self.cost(who, self.key))
        return f"{price} · {super().note(world)}"

    def forbidden(self, who: Fighter) -> str | None:
        tier = who.book.vantages[self.vantage].tier
        return unavailable(who.abilities, self.key) or short_of(who.tokens, tier, self.cost(who, self.key))

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.tokens = who.tokens.paying(who.book.vantages[self.vantage].tier, self.cost(who, self.key))
        who.vantages = bumped(who.vantages, self.key, 1)
        play.say(who, "{who} takes {}.", self.key)


class ShedVantage(Learning, tag="shed-vantage"):
    """An advantage goes whole, for half its cost. A disadvantage goes a level at a time, for double."""

    vantage: Key

    def label(self, world: World) -> str:
        return "Give up a vantage"

    def cost(self, who: Fighter, key: str) -> int:
        level, free = count(who.vantages, key), count(who.imposed, key)
        if root(key) in who.book.advantages:
            return -cost_of(who.book, key, level - free) // 2
        return -2 * cost_of(who.book, key, level - free, level - free - 1)

    def options(self, world: World) -> Options:
        who = self.who(world)
        held = [
            (key, who.book.vantages[root(key)]) for key, _ in who.vantages if root(key) in who.book.vantages
        ]
        return {
            "vantage": [Option(key, f"{key}: {priced(each.tier, self.cost(who, key))}") for key, each in held]
        }

    def forbidden(self, who: Fighter) -> str | None:
        key, book = self.vantage, who.book
        if root(key) in book.disadvantages and count(who.imposed, key) >= count(who.vantages, key):
            return "It was inflicted, so only play can remove it."
        for other, _ in who.vantages:
            after = book.vantages[root(other)].after if root(other) in book.vantages else ""
            if after == root(key) and about(key) in ("", about(other)):
                return f"{other} rests on it."
        return short_of(who.tokens, book.vantages[root(key)].tier, self.cost(who, key))

    def rule(self, play: Play) -> None:
        who, key = self.who(play.world), self.vantage
        who.tokens = who.tokens.paying(who.book.vantages[root(key)].tier, self.cost(who, key))
        lose(who, key, count(who.vantages, key) if root(key) in who.book.advantages else 1)
        play.say(who, "{who} gives up {}.", key)


def lose(who: Fighter, key: str, levels: int) -> None:
    who.vantages = bumped(who.vantages, key, -min(levels, count(who.vantages, key)))
    who.imposed = bumped(who.imposed, key, -max(0, count(who.imposed, key) - count(who.vantages, key)))
    who.reconcile()
