"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator
from typing import Any, TypeVar

from rulewright.engine import (
    Action,
    Approach,
    Deed,
    EndTurn,
    Question,
    Tactic,
)
from rulewright.engine.grid import distance
from rulewright.games.malleus.actions.abilities import using
from rulewright.games.malleus.actions.attacks import Attack, Charge
from rulewright.games.malleus.actions.movement import Flee, StandUp, Yield
from rulewright.games.malleus.actions.near_death import Help
from rulewright.games.malleus.actions.tasks import Reload, Work
from rulewright.games.malleus.character import DYING, Character
from rulewright.games.malleus.charts import Weapon
from rulewright.games.malleus.repertoire import (
    fast_loading,
    first_aid,
    is_a_burst,
    offensive,
    preparations,
    worth,
)
from rulewright.games.malleus.rules.blows import HowToDefend, is_frenzied
from rulewright.games.malleus.rules.economy import SLOTS
from rulewright.games.malleus.rules.morale import must_withdraw
from rulewright.games.malleus.rules.position import is_sheltered, nearest_foe
from rulewright.games.malleus.rules.reach import in_reach
from rulewright.games.malleus.rules.rerolls import FAILS, SecondChance

T = TypeVar("T")


class Straightforward(Tactic):
    name = "straightforward"
    summary = "Attacks the nearest foe with its abilities and the weapon in hand, until its morale fails."

    def act(self, character: Any) -> Action:
        for action in self.ideas(character):
            if not action.barred(character.world):
                return action
        return EndTurn(character.id)

    def ideas(self, who: Character) -> Iterator[Deed[Character]]:
        """Best first. The first that is allowed is taken."""
        me = who.id
        if who.is_down:
            yield from self.healing(who)
        if who.is_down or not (target := self.target(who)):
            return
        tags = who.tags_in_force
        if "Routed" in tags and "Enraged" not in tags:
            yield from (Flee(me), Yield(me))
        if must_withdraw(who):
            yield Approach(me, target.id, "away", run=True)
            yield Attack(me, target.id, who.wielded.name)
            return
        if "Prone" in tags:
            yield StandUp(me)
        if who.task:
            yield Work(me, me)
        yield from self.preliminaries(who, target)
        if who.learned_feats:
            yield from offensive(who, target)
        if (who.learned_feats or who.slots.count("move") > 1) and self.walks_up_first(who, target):
            yield Approach(me, target.id)
        weapon = self.weapon(who, target)
        if weapon.name in who.unready:
            yield from fast_loading(who)
            yield Reload(me, weapon.name)
        yield Attack(me, target.id, weapon.name, ends_turn=self.is_all(who))
        if not in_reach(who, target) and not is_sheltered(who):
            yield from self.closing(who, target)

    def healing(self, who: Character) -> Iterator[Deed[Character]]:
        for name in who.cures:
            if who.book.ability(name).type in SLOTS:
                yield using(who, name, who)

    def preliminaries(self, who: Character, target: Character) -> Iterator[Deed[Character]]:
        return iter(())

    def closing(self, who: Character, target: Character) -> Iterator[Deed[Character]]:
        is_near_enough = not who.wielded.range and distance(who, target) <= who.speed + 4
        if is_near_enough and who.mettle > 1 and self.would_charge(who):
            yield Charge(who.id, target.id, who.wielded.name)
        yield Approach(who.id, target.id, run=not who.wielded.range)
        yield Approach(who.id, target.id)

    def would_charge(self, who: Character) -> bool:
        return bool(who.learned("Charge"))

    def walks_up_first(self, who: Character, target: Character) -> bool:
        """With moves to spare, or to fall on those around it."""
        is_fleet = who.slots.count("move") > 1 and not who.wielded.range
        swarms = not who.weapons and any(map(is_a_burst, map(who.book.ability, who.learned_feats)))
        return (is_fleet or (swarms and "move" in who.slots)) and not in_reach(who, target)

    def is_all(self, who: Character) -> bool:
        """Whether an attack is all that it means to do this turn."""
        return not (is_frenzied(who) and "standard" in who.slots)

    def target(self, who: Character) -> Character | None:
        return nearest_foe(who)

    def weapon(self, who: Character, target: Character) -> Weapon:
        """One who has been disarmed takes it up again."""
        is_disarmed = len(who.weapons) > 1 and who.wielded.name == who.book.unarmed[0]
        return who.weapons[1] if is_disarmed and "minor" in who.slots else who.wielded


class Hardy(Straightforward):
    name = "hardy"
    summary = "Attacks the nearest foe with its abilities and the weapon in hand, and heals itself if it can."

    def preliminaries(self, who: Character, target: Character) -> Iterator[Deed[Character]]:
        if who.cures and "minor" in who.slots and who.health < who.full.health:
            yield from self.healing(who)


class Cunning(Hardy):
    name = "cunning"
    summary = (
        "Gangs up on the weakest foe with its best weapon, charges, enchants, heals, helps the dying, picks "
        "its best defence and spends Luck on rerolls."
    )

    def target(self, who: Character) -> Character | None:
        near = [foe for foe in who.foes() if in_reach(who, foe) and not is_sheltered(foe)]
        return min(
            near, key=lambda character: character.stamina + character.health, default=None
        ) or nearest_foe(who)

    def weapon(self, who: Character, target: Character) -> Weapon:
        if "minor" not in who.slots:
            return who.wielded
        return max(who.arms().values(), key=lambda weapon: worth(who, weapon, target))

    def preliminaries(self, who: Character, target: Character) -> Iterator[Deed[Character]]:
        for other in who.company():
            if other.has(DYING) and other.side == who.side:
                yield Help(who.id, other.id)
        if "minor" not in who.slots:
            return
        yield from super().preliminaries(who, target)
        yield from first_aid(who)
        yield from preparations(who)

    def would_charge(self, who: Character) -> bool:
        return True

    def answer(self, question: Question[T]) -> T:
        answer: Any = question.usual()
        if isinstance(question, HowToDefend):
            answer = question.best()
        elif isinstance(question, SecondChance) and question.outcome == FAILS:
            answer = next((way for way in question.ways if way[0] != "aspect"), answer)
        return answer  # type: ignore[no-any-return]
