"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator
from typing import Any, TypeVar

from rulewright.engine import Action, Character, EndTurn, Question, Tactic, possible, total
from rulewright.engine.grid import distance
from rulewright.games.malleus import attacks, movement, near_death, tasks, using
from rulewright.games.malleus.amounts import NONE
from rulewright.games.malleus.blows import HowToDefend, damage_bonus, damage_dice
from rulewright.games.malleus.charts import Weapon, untemplated
from rulewright.games.malleus.creature import Creature
from rulewright.games.malleus.deeds import Deed, must_withdraw
from rulewright.games.malleus.economy import SLOTS
from rulewright.games.malleus.position import is_sheltered, nearest_foe
from rulewright.games.malleus.rerolls import FAILS, SecondChance
from rulewright.games.malleus.rolls import bonus_of

T = TypeVar("T")


def _using(who: Creature, name: str, target: Creature) -> Deed:
    return (using.Cast if who.book.ability(name).pool == "magic" else using.Use)(who.id, name, target.id)


class Straightforward(Tactic):
    name = "straightforward"
    summary = "Attacks the nearest foe with its spells and the weapon in hand, until its morale fails."

    def act(self, character: Character) -> Action:
        assert isinstance(character, Creature)
        for action in self.ideas(character):
            if not action.barred(character.world):
                return action
        return EndTurn(character.id)

    def ideas(self, who: Creature) -> Iterator[Deed]:
        """Best first. The first that is allowed is taken."""
        me = who.id
        if who.is_down:
            yield from self.healing(who)
        if who.is_down or not (target := self.target(who)):
            return
        if who.has("Routed") and not who.has("Enraged"):
            yield from (movement.Flee(me), movement.Yield(me))
        if must_withdraw(who):
            yield movement.Approach(me, target.id, "away", run=True)
            yield attacks.Attack(me, target.id, who.wielded.name)
            return
        if who.has("Prone"):
            yield movement.StandUp(me)
        if who.task:
            yield tasks.Work(me, me)
        yield from self.preliminaries(who, target)
        yield from self.spells(who, target)
        weapon = self.weapon(who, target)
        if weapon.name in who.unready:
            yield tasks.Reload(me, weapon.name)
        yield attacks.Attack(me, target.id, weapon.name, ends_turn=self.is_all(who))
        if distance(who, target) > 1 and not is_sheltered(who):
            yield from self.closing(who, target)

    def healing(self, who: Creature) -> Iterator[Deed]:
        for name, _ in who.abilities:
            if (ability := who.book.ability(name)).heals and ability.type in SLOTS:
                yield _using(who, name, who)

    def spells(self, who: Creature, target: Creature) -> Iterator[Deed]:
        """Whatever is aimed at a foe, but never by demoting an action."""
        for name, _ in who.abilities:
            spell = who.book.ability(name)
            if spell.target == "foe" and spell.type in who.slots and spell.effects and not spell.turns:
                yield _using(who, name, target)

    def preliminaries(self, who: Creature, target: Creature) -> Iterator[Deed]:
        return iter(())

    def closing(self, who: Creature, target: Creature) -> Iterator[Deed]:
        yield movement.Approach(who.id, target.id, run=not who.wielded.range)
        yield movement.Approach(who.id, target.id)

    def is_all(self, who: Creature) -> bool:
        """Whether an attack is all that it means to do this turn."""
        return not (attacks.is_frenzied(who) and "standard" in who.slots)

    def target(self, who: Creature) -> Creature | None:
        return nearest_foe(who)

    def weapon(self, who: Creature, target: Creature) -> Weapon:
        return who.wielded


def _worth(who: Creature, weapon: Weapon, target: Creature) -> float:
    """Mean damage, weighted by a rough chance to hit."""
    if who.rank(weapon.ability) is None or weapon.name in who.unready:
        return -1
    dice = possible(damage_dice(who, weapon))
    damage = (dice[0] + dice[-1]) / 2 + total(damage_bonus(who, weapon))
    bonus = total(bonus_of(who, weapon.ability)) + who.constants.weapon_type * ("piercing" in weapon.tags)
    in_reach = weapon.range or distance(who, target) <= who.move + 1
    usable = weapon.range or "reach" in weapon.tags or not is_sheltered(who)
    return damage * (12 + bonus) * (1 if in_reach and usable else 0.01)


class Cunning(Straightforward):
    name = "cunning"
    summary = (
        "Gangs up on the weakest foe with its best weapon, charges, enchants, heals, helps the dying, picks "
        "its best defence and spends Luck on rerolls."
    )

    def target(self, who: Creature) -> Creature | None:
        near = [each for each in who.foes() if distance(who, each) <= 1 and not is_sheltered(each)]
        return min(near, key=lambda each: each.stamina + each.health, default=None) or nearest_foe(who)

    def weapon(self, who: Creature, target: Creature) -> Weapon:
        if "minor" not in who.slots:
            return who.wielded
        return max(who.arms().values(), key=lambda weapon: _worth(who, weapon, target))

    def preliminaries(self, who: Creature, target: Creature) -> Iterator[Deed]:
        for each in who.company():
            if each.has(near_death.DYING) and each.side == who.side:
                yield near_death.Help(who.id, each.id)
        if "minor" not in who.slots:
            return
        if who.health < who.full.health:
            yield from self.healing(who)
        for name, _ in who.abilities:
            spell = who.book.ability(name)
            given = [who.book.conditions[untemplated(each.gives)[0]] for each in spell.effects if each.gives]
            arms = [each for each in given if each.adds != NONE and each.adds_to == "weapons"]
            if spell.type == "minor" and any(not who.has(each.name) for each in arms):
                yield _using(who, name, who)

    def closing(self, who: Creature, target: Creature) -> Iterator[Deed]:
        if not who.wielded.range and distance(who, target) <= who.move + 4 and who.mettle > 1:
            yield attacks.Charge(who.id, target.id, who.wielded.name)
        yield from super().closing(who, target)

    def answer(self, question: Question[T]) -> T:
        answer: Any = question.usual()
        if isinstance(question, HowToDefend):
            answer = question.best()
        elif isinstance(question, SecondChance) and question.outcome == FAILS:
            answer = next((way for way in question.ways if way[0] != "aspect"), answer)
        return answer  # type: ignore[no-any-return]
