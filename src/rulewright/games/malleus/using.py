"""The checks that a character chooses to make: abilities, spells, pools and contests."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import (
    Count,
    Option,
    Options,
    Play,
    Rating,
    Ref,
    Result,
    Verdict,
    World,
    by_name,
    total,
)
from rulewright.games.malleus.abilities import Manner, cannot_use, is_plain, usable, use
from rulewright.games.malleus.charts import Cost
from rulewright.games.malleus.checks import check, own, pool_check
from rulewright.games.malleus.contests import oppose
from rulewright.games.malleus.creature import Creature, creature, pool_title
from rulewright.games.malleus.deeds import Deed, named
from rulewright.games.malleus.pools import Wager, pool_modifiers
from rulewright.games.malleus.rerolls import wager_of
from rulewright.games.malleus.rolls import Edge, as_dc, edge_of, trial_of
from rulewright.games.malleus.tasks import abilities_of, in_turns, work

DC = Annotated[Count, Meta(title="DC")]
GENERIC = Option("", "None: a generic check")


def feats(who: Creature) -> list[str]:
    return [name for name in filter(who.book.is_a_feat, usable(who)) if is_plain(who, name)]


def standard_abilities(who: Creature) -> list[Option]:
    is_a_feat = who.book.is_a_feat
    return [each for each in abilities_of(who) if not is_a_feat(each.value)]


def pools_of(who: Creature) -> list[Option]:
    return [Option(each.name, f"{pool_title(each.name)} ({each.dice})") for each in who.pools()]


class Check(Deed, tag="check"):
    group, has_form = "Checks", True

    ability: str = ""
    dc: DC = 12
    edge: Annotated[Edge, Meta(title="Roll")] = "plain"

    def is_main(self, world: World) -> bool:
        return not self.who(world).is_fighting

    def label(self, world: World) -> str:
        return f"Check {self.ability}" if self.ability else "Make a check"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return (who.book.ability(self.ability).type,) if self.ability else ()

    def options(self, world: World) -> Options:
        return {"ability": [GENERIC, *standard_abilities(self.who(world))]}

    def perform(self, play: Play, who: Creature) -> Verdict:
        return check(play, trial_of(play, who, self.ability, self.dc, edge=edge_of(self.edge))).verdict


class Use(Deed, tag="use"):
    group = "Abilities"

    ability: str
    target: Ref
    dc: Annotated[Count, Meta(title="DC", description="0 for the ability's own.")] = 0

    def usage(self) -> str:
        return self.ability

    def is_main(self, world: World) -> bool:
        who = self.who(world)
        ability = who.book.ability(self.ability)
        return creature(world, self.target).is_bloodied if ability.heals else ability.target == "foe"

    def label(self, world: World) -> str:
        on = "" if self.target == self.actor else f" on {world.character(self.target).name}"
        return f"{'Cast' if isinstance(self, Cast) else 'Use'} {self.ability}{on}"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        ability = who.book.ability(self.ability)
        return ("minor",) if ability.turns else (ability.type,)

    def detail(self, who: Creature) -> str:
        ability = who.book.ability(self.ability)
        wager = wager_of(Play(who.world), who, ability, dc=self.dc)
        over = f", overcharge {wager.overcharge}" if wager.overcharge else ""
        return f"{f'{ability.turns} turns, ' * bool(ability.turns)}DC {wager.dc}{over}"

    def options(self, world: World) -> Options:
        who = self.who(world)
        names = [n for n in feats(who) if (who.book.ability(n).pool == "magic") == isinstance(self, Cast)]
        aim = who.book.ability(self.ability).target
        others = sorted(who.company(), key=lambda each: (each.side == who.side) == (aim == "foe"))
        targets = {"self": [who], "friend": [who, *others], "foe": [*others, who]}[aim]
        return {
            "ability": named(names),
            "target": by_name(each for each in targets if not each.dead or each is who),
        }

    def manner(self, world: World) -> Manner:
        return Manner(dc=self.dc)

    def forbidden(self, who: Creature) -> str | None:
        manner = self.manner(who.world)
        shared = bool(manner.assistants or manner.stores)
        return cannot_use(who, self.ability, creature(who.world, self.target), shared=shared)

    def rule(self, play: Play) -> Result:
        who = self.who(play.world)
        if not (ability := who.book.ability(self.ability)).turns:
            return super().rule(play)
        task = replace(
            in_turns(self.ability, ability.turns), ability=self.ability, dc=self.dc, target=self.target
        )
        ways = {"collective": "Collective" in ability.tags, "interruptible": "Interruptible" in ability.tags}
        return work(play, who, who, replace(task, **ways))

    def perform(self, play: Play, who: Creature) -> Verdict:
        return use(play, who, self.ability, creature(play.world, self.target), self.manner(play.world))


class Cast(Use, tag="cast"):
    group = "Spells"

    lacking: Annotated[tuple[str, ...], Meta(title="Without (−1 each)")] = ()
    assistants: tuple[Ref, ...] = ()
    stores: Annotated[tuple[str, ...], Meta(title="Also drawing on")] = ()

    def options(self, world: World) -> Options:
        who = self.who(world)
        return {
            **super().options(world),
            "lacking": [Option(each, each.title()) for each in ("gestures", "words", "ingredients")],
            "assistants": by_name(each for each in who.friends() if each.magic),
            "stores": [Option(each.name, each.name) for each in who.stores],
        }

    def manner(self, world: World) -> Manner:
        return Manner(self.dc, 0, self.lacking, [creature(world, id) for id in self.assistants], self.stores)


class PoolCheck(Deed, tag="pool-check"):
    group, has_form = "Checks", True

    pool: str = "mettle"
    dc: DC = 5
    overcharge: Annotated[Count, Meta(description="0 for none.")] = 0
    also: Annotated[tuple[str, ...], Meta(title="Sharing these pools")] = ()
    helpers: Annotated[tuple[Ref, ...], Meta(title="And the same pool of")] = ()

    def label(self, world: World) -> str:
        return f"Check {pool_title(self.pool)}"

    def options(self, world: World) -> Options:
        who = self.who(world)
        return {
            "pool": pools_of(who),
            "also": pools_of(who),
            "helpers": by_name(who.friends()),
        }

    def perform(self, play: Play, who: Creature) -> Verdict:
        modifiers = pool_modifiers(play, who, self.pool)
        wager = Wager(pool_title(self.pool), self.dc, modifiers, self.overcharge or None)
        shares = [own(who, pool) for pool in dict.fromkeys([self.pool, *self.also])]
        return pool_check(
            play, who, wager, shares + [own(creature(play.world, id), self.pool) for id in self.helpers]
        )


class Contest(Deed, tag="contest"):
    group, has_form = "Checks", True

    target: Ref
    ability: str = "Negotiate"
    award: Annotated[Rating, Meta(title="The GM's award")] = 0
    their_award: Annotated[Rating, Meta(title="The opponent's award")] = 0
    how: Annotated[str, Meta(title="The opponent")] = "rolls"

    def label(self, world: World) -> str:
        return f"Opposed check against {world.character(self.target).name}"

    def cost(self, who: Creature) -> tuple[Cost, ...]:
        return (who.book.ability(self.ability).type,)

    def options(self, world: World) -> Options:
        who, hows = self.who(world), [Option("rolls", "Rolls")]
        if not creature(world, self.target).pc:
            hows += [Option("hidden", "Rolls in secret"), Option("dc", "Is a DC")]
        return {"target": by_name(who.company()), "ability": standard_abilities(who), "how": hows}

    def perform(self, play: Play, who: Creature) -> Verdict:
        other = creature(play.world, self.target)
        resisting = who.book.ability(self.ability).opposed_by or self.ability
        theirs = trial_of(play, other, resisting, 0, against=who, also=(("Award", self.their_award),))
        dc = as_dc(other, total(theirs.bonus) + total(theirs.modifiers))
        mine = trial_of(play, who, self.ability, dc, against=other, also=(("Award", self.award),))
        roll = (
            check(play, mine) if self.how == "dc" else oppose(play, mine, theirs, hidden=self.how == "hidden")
        )
        return roll.verdict


class Communicate(Deed, tag="communicate"):
    """The Deaf need a Language check to follow or be followed."""

    group = "Checks"

    language: str

    def label(self, world: World) -> str:
        return f"Make oneself understood in {self.language}"

    def options(self, world: World) -> Options:
        return {"language": named(languages(self.who(world)))}

    def perform(self, play: Play, who: Creature) -> Verdict:
        return check(play, trial_of(play, who, self.language, who.book.ability(self.language).dc)).verdict


def languages(who: Creature) -> list[str]:
    known = sorted(who.abilities, key=lambda each: -each[1])
    return [name for name, _ in known if "Language" in who.book.kinds(name)]
