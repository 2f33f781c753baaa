"""Using an ability or casting a spell, as its data describes it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulewright.engine import FAILURE, SUCCESS, Modifiers, Play, Verdict
from rulewright.engine.grid import distance
from rulewright.games.malleus import effects
from rulewright.games.malleus.charts import Ability
from rulewright.games.malleus.checks import check, own, pool_check, saves
from rulewright.games.malleus.creature import Creature
from rulewright.games.malleus.pools import OVERCHARGE, Share, Wager
from rulewright.games.malleus.position import in_full_cover, range_modifier
from rulewright.games.malleus.rerolls import wager_of
from rulewright.games.malleus.rolls import trial_of

RESISTED = Verdict("resisted", "bad")


class Manner(Struct, frozen=True):
    """How an ability is used, where that is not the usual way."""

    dc: int = 0
    edge: int = 0
    lacking: tuple[str, ...] = ()
    assistants: Sequence[Creature] = ()
    stores: tuple[str, ...] = ()


USUALLY = Manner()


def usable(who: Creature) -> list[str]:
    """The learned abilities, then the untrained ones. Passive ones are never rolled."""
    learned = [name for name, _ in who.abilities if not who.book.ability(name).is_passive]
    return list(dict.fromkeys([*learned, *who.book.untrained]))


def is_plain(who: Creature, name: str) -> bool:
    """Not an attack, a defence or a manoeuvre, which have actions of their own."""
    return who.book.kinds(name).isdisjoint(("Attack", "Defence", "Manoeuvre"))


def has_item(who: Creature, name: str) -> bool:
    return any(name in each.casefold() for each in who.items)


def distance_modifier(who: Creature, ability: Ability, target: Creature) -> Modifiers | None:
    """None if the target is out of range. Outside a fight, anyone can be walked up to."""
    if target is who or not who.combat:
        return ()
    if in_full_cover(who, target):
        return None
    if ability.range and (who.rank(ability.name) or 0) >= ability.range_from_rank:
        return range_modifier(who, target, ability.range)
    return () if distance(who, target) <= 1 else None


def cannot_use(who: Creature, name: str, target: Creature, *, shared: bool = False) -> str | None:
    ability = who.book.ability(name)
    if who.rank(name) is None:
        return f"{name} must be learned."
    if ability.once_a_fight and name in who.had:
        return f"{name} works once a fight."
    if ability.pool != "none" and not who.dice_in(ability.pool) and not shared:
        return f"{who.name} has no {ability.pool.title()} dice left."
    if ability.only_if and not any(map(target.shows, ability.only_if)):
        return f"{target.name} is not {' or '.join(ability.only_if)}."
    if distance_modifier(who, ability, target) is None:
        return f"{target.name} is out of reach."
    return None


def grounding(who: Creature) -> int:
    """The highest die that they can ground: it takes a staff or spear in hand, and no metal armour."""
    if not who.armour:
        return who.wielded.grounds
    return 0 if who.armour.metal else min(who.wielded.grounds, who.constants.grounding_in_armour)


def _casting(who: Creature, spell: Ability, wager: Wager, manner: Manner) -> tuple[Wager, list[Share]]:
    rules, theurgic = who.constants, "Theurgic" in spell.tags
    missing = [each for each in manner.lacking if not (theurgic and each == "ingredients")]
    modifiers = [(f"No {each}", rules.missing_component) for each in missing]
    if theurgic and not has_item(who, "holy symbol"):
        modifiers.append(("No holy symbol", rules.no_holy_symbol))

    def wet(caster: Creature) -> int:
        return max((condition.exhausts for condition, _ in caster.in_force()), default=0)

    shares = [
        *(Share(who.id, pool, rules.exhaust + wet(who)) for pool in ("magic", *manner.stores)),
        *(
            Share(each.id, "magic", max(rules.assistants_exhaust, rules.exhaust + wet(each)))
            for each in manner.assistants
        ),
    ]
    aided = replace(wager, grounds=grounding(who), wand=has_item(who, "wand"))
    return replace(aided, modifiers=(*wager.modifiers, *modifiers)), shares


def use(play: Play, who: Creature, name: str, target: Creature, manner: Manner = USUALLY) -> Verdict:
    """The check and its effects. The caller pays the action."""
    ability, boon = who.book.ability(name), False
    if (far := distance_modifier(who, ability, target)) is None:
        play.say(who, "{} is out of reach, and {who}’s {} fails.", target, name)
        return FAILURE
    if ability.pool == "none":
        roll = check(play, trial_of(play, who, name, manner.dc or ability.dc, also=far, edge=manner.edge))
        verdict, boon = roll.verdict, roll.boon
    else:
        wager, shares = wager_of(play, who, ability, name, manner.dc), [own(who, ability.pool)]
        if ability.pool == "magic":
            wager, shares = _casting(who, ability, wager, manner)
        verdict = pool_check(play, who, replace(wager, modifiers=(*wager.modifiers, *far)), shares)
    if verdict is FAILURE:
        return verdict

    if ability.once_a_fight and who.combat:
        who.had = tuple(sorted({*who.had, name}))
    may_resist = ability.resist_dc and target.side != who.side
    resisted = may_resist and saves(play, target, "Magic", ability.resist_dc, f"Magic against {name}")
    if not resisted:
        effects.apply(play, who, target, ability, ability.effects + (ability.boons if boon else ()), name)
    if verdict is OVERCHARGE:
        effects.overcharge(play, who, target, ability)
    return RESISTED if resisted else OVERCHARGE if verdict is OVERCHARGE else SUCCESS
