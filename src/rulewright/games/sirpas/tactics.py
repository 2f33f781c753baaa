"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator
from typing import Any, TypeVar

from rulewright.engine import Action, Approach, EndTurn, Question, Tactic
from rulewright.games.sirpas.actions.attacks import Prepare, attack
from rulewright.games.sirpas.actions.gear import Reload, SwitchWeapon
from rulewright.games.sirpas.actions.holds import BreakFree
from rulewright.games.sirpas.actions.magic import Cast, StartOver
from rulewright.games.sirpas.actions.medicine import Stabilize
from rulewright.games.sirpas.actions.movement import GetDown
from rulewright.games.sirpas.character import Character, holders
from rulewright.games.sirpas.profile import Profile, remembered
from rulewright.games.sirpas.rules.defence import HowToDefend
from rulewright.games.sirpas.rules.holds import escapes
from rulewright.games.sirpas.rules.magic import cost_of, open_spells
from rulewright.games.sirpas.rules.manoeuvres import has_extra_attack, unaffordable
from rulewright.games.sirpas.rules.medicine import stabilizers
from rulewright.games.sirpas.rules.pools import from_pools, overstress
from rulewright.games.sirpas.rules.position import feet_between, is_close, nearest_foe
from rulewright.games.sirpas.spells import Spell
from rulewright.games.sirpas.ways import Way, ranked_attacks

T = TypeVar("T")


class Pressing(Tactic):
    name = "pressing"
    summary = "Closes in, and makes its best attack with every action that it has."

    def act(self, character: Character) -> Action:
        if character.unready != "sleeping" and (target := self.target(character)):
            for action in self.ideas(character, target):
                if not action.barred(character.world):
                    return action
        return EndTurn(character.id)

    def target(self, who: Character) -> Character | None:
        return nearest_foe(who)

    def blows(self, who: Character, target: Character) -> list[Way]:
        """Those of their best skill that do harm."""
        return _blows(who.profile, who.system == "advanced", who.must_train_extensions, bool(who.at))

    def ideas(self, who: Character, target: Character) -> Iterator[Action]:
        """Best first. The first that is allowed is taken."""
        if holders(who):
            yield from (BreakFree(who.id, skill) for skill in escapes(who)[:1])
            return
        if who.book.arts:
            yield from castings(who, target)
        if not (weapon := who.profile.weapon):
            spares = [gear for gear in who.gear if gear.is_any(who.book.weapon_categories)]
            yield from (SwitchWeapon(who.id, spare.name) for spare in spares[:1])
        elif weapon.is_empty:
            yield from (
                Prepare(who.id, target.id, k) for k, w in who.ways("action").items() if w.move.reloads
            )
            yield Reload(who.id, weapon.label)
        blows = self.blows(who, target)
        for way in blows:
            if not unaffordable(who, way, attacking=True):
                yield attack(who, way, target)
        if who.prone:
            yield GetDown(who.id, False, who.cover)
        if not any(is_close(who, foe) for foe in who.foes()):
            yield Approach(who.id, target.id, most=self.stride(who, target, blows))
        elif who.skill or (weapon and weapon.is_empty):
            usable = [
                attack for attack in who.best_attacks() if attack.move.damage and not attack.is_makeshift
            ]
            yield from (attack(who, way, target) for way in usable if not _loses_it(way))

    def stride(self, who: Character, target: Character, blows: list[Way]) -> int:
        """A shooter who is out of range goes only to half of it."""
        feet = feet_between(who, target)
        if blows and blows[0].range == "ranged" and feet > blows[0].feet:
            return min(9999, feet - blows[0].feet // 2)
        return 999


def castings(who: Character, foe: Character) -> Iterator[Action]:
    """For someone better at magic than at blows: what is under way, healing, harm, then any step onward.

    Nothing that the GM must rule on, or whose stress would hurt the caster.
    """
    best = max(
        (way.level for way in who.best_attacks() if way.move.damage and not way.is_makeshift), default=0
    )
    patient = max([who, *who.friends()], key=lambda friend: len(friend.wounds))

    def rank(spell: Spell) -> tuple[bool, ...]:
        heals = bool(patient.wounds) and any(does.mends for does in spell.does)
        harms = any((does.damage or does.wound) and not does.only_if for does in spell.does)
        return spell.name == who.casting.spell, heals, harms, spell.target == "foe"

    for spell in sorted(open_spells(who), key=rank, reverse=True):
        choice = spell.variation(who.casting.choice).name
        cost = from_pools(who, cost_of(who, spell, choice))
        is_hurtful = any(overstress(who, pool, amount) for pool, amount in cost)
        is_plain = spell.path or (any(rank(spell)[1:]) and spell.does and not spell.effects)
        if is_plain and not is_hurtful and who.profile.value(spell.art) >= best:
            target = {"foe": foe, "anyone": foe, "friend": patient, "self": who}[spell.target]
            yield Cast(who.id, spell.name, target.id, choice)
    if who.casting.at and not (who.skill or who.acted > 0):
        yield StartOver(who.id)


@remembered
def _blows(profile: Profile, advanced: bool, strict: bool, on_a_map: bool) -> list[Way]:
    fit = [
        way
        for way in ranked_attacks(profile, advanced, strict)
        if way.move.damage and not way.is_makeshift and ("behind" not in way.move.only or on_a_map)
    ]
    return [way for way in fit if way.skill == fit[0].skill and not _loses_it(way)]


def _loses_it(way: Way) -> bool:
    """Whether it throws away a weapon that was not made for that."""
    return way.move.thrown and not (way.item and "Throwing" in way.item.categories)


class Steady(Pressing):
    name = "steady"
    summary = "Closes in, makes its best attack, and keeps a last action for defence while a foe may strike."

    def ideas(self, who: Character, target: Character) -> Iterator[Action]:
        return iter(()) if _holds_back(who) and not holders(who) else super().ideas(who, target)


def _holds_back(who: Character) -> bool:
    """Only once they have acted, and while a foe beside them is still to come."""
    if not (who.exposed and who.skill) or who.actions_left() != 1 or has_extra_attack(who):
        return False
    queue = combat.queue if (combat := who.combat) else ()
    return any(foe.id in queue and is_close(who, foe) for foe in who.foes())


class Ruthless(Pressing):
    name = "ruthless"
    summary = (
        "Stabilizes friends beside it, goes for whoever cannot parry or is most hurt, "
        "and spends every action and all its Stamina on attacks."
    )

    def target(self, who: Character) -> Character | None:
        near = [foe for foe in who.foes() if is_close(who, foe)]
        spent = min(
            near, key=lambda character: (character.actions_left() > 0, not character.is_hurt), default=None
        )
        return spent or nearest_foe(who)

    def blows(self, who: Character, target: Character) -> list[Way]:
        def force(way: Way) -> float:
            harm = who.profile.reckon(way.move.damage) * way.move.shots + way.move.stun + 3 * way.move.worsens
            return way.bonus + max(way.move.parts.values(), default=0) + harm / 2

        return sorted(super().blows(who, target), key=lambda way: -force(way))

    def ideas(self, who: Character, target: Character) -> Iterator[Action]:
        if not is_close(who, target):
            for other in (
                character for character in who.company() if character.dying and character.side == who.side
            ):
                yield from (Stabilize(who.id, other.id, skill) for skill in stabilizers(who)[:1])
        yield from super().ideas(who, target)

    def answer(self, question: Question[T]) -> T:
        answer: Any = question.usual()
        if (
            isinstance(question, HowToDefend)
            and (combat := question.who.combat)
            and question.who.id in combat.queue
        ):
            answer = question.best(question.instinct())
        return answer  # type: ignore[no-any-return]
