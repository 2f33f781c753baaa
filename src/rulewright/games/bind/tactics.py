"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator
from typing import Any, TypeVar

from rulewright.engine import Action, Approach, Deed, Move, Question, Tactic, total
from rulewright.games.bind.actions import (
    animals,
    equipment,
    magic,
    manoeuvres,
    melee,
    movement,
    projectiles,
    recovery,
    retreat,
    surprise,
)
from rulewright.games.bind.character import Character
from rulewright.games.bind.gear import Weapon
from rulewright.games.bind.rules import efforts
from rulewright.games.bind.rules.defence import HowToResist, defence_by, usual_defence
from rulewright.games.bind.rules.exchange import BothOrNeither
from rulewright.games.bind.rules.initiative import Combat
from rulewright.games.bind.rules.position import adjacent, usual_target
from rulewright.games.bind.spell_sense import chance_to_beat, safe_castings, worth_casting

T = TypeVar("T")
LEAST_WORTH_CASTING = 0.25
HOLDERS = frozenset(("venom", "tentacles", "scorching"))
"""Features that do their work in a grapple."""


def _chance(effort: efforts.Effort, foe: Character) -> float:
    """Of winning an exchange."""
    theirs = total(defence_by(foe, usual_defence(foe)).bonus) + min(0, foe.ap)
    return chance_to_beat(foe.constants.tn + theirs - total(effort.bonus))


class Straightforward(Tactic):
    name = "straightforward"
    summary = "Closes in and attacks with the weapon in hand for as long as it has AP."

    def act(self, character: Character) -> Action:
        world = character.world
        ideas = self.ideas(character) if character.gap is None else [retreat.Retreat(character.id)]
        for action in ideas:
            if not action.barred(world):
                return action
        return world.get(Combat, "fight").idle(character)

    def ideas(self, who: Character) -> Iterator[Deed[Character]]:
        """Best first. The first that is allowed is taken."""
        if who.nerve == "hangs back":
            yield retreat.Retreat(who.id)
        if who.nerve != "fights" or not (target := self.target(who)):
            return
        if who.holds:
            yield melee.Grapple(who.id, who.holds[0])
        if who.prone:
            yield animals.PullFree(who.id) if who.web else movement.GetUp(who.id)
        if who.mp and who.max_mp and not who.hidden:
            yield from self.spells(who, target)
        if (bow := who.kit.bow) and (bow.loaded or not adjacent(who, target)):
            yield projectiles.Shoot(who.id, target.id) if bow.loaded else projectiles.Reload(who.id)
        if not who.kit.weapons:
            for name, spare in who.kit.at("belt", "ground").items():
                if isinstance(spare, Weapon):
                    yield equipment.Draw(who.id, name)
        if who.hidden:
            yield from self.from_hiding(who, target)
        if who.features and not HOLDERS.isdisjoint(who.features) and not who.kit.weapons:
            yield melee.Grab(who.id, target.id)
        yield melee.Attack(who.id, target.id, self.weapon(who))
        for foe in who.foes():
            if adjacent(who, foe):
                yield melee.Attack(who.id, foe.id, self.weapon(who))
        yield Approach(who.id, target.id)

    def spells(self, who: Character, target: Character) -> Iterator[Deed[Character]]:
        """The best for its AP, unless a blow is better or its target would likely cut it short."""
        castings, ideas, least = safe_castings(who), [], LEAST_WORTH_CASTING
        for subject in (who, *who.friends(), *who.foes()) if castings else ():
            if weighed := worth_casting(castings, subject):
                cast, worth = weighed[0]
                if subject.side != who.side and adjacent(who, subject):
                    worth *= 2 * _chance(cast, subject) - 0.5
                if worth > least:
                    ideas.append((worth, subject.id, cast.name))
        if ideas and adjacent(who, target):
            blow = efforts.blow(who, self.weapon(who))
            least = max(least, (_chance(blow, target) - 0.25) * total(blow.damage) / blow.cost)
        ideas.sort(key=lambda idea: -idea[0])
        return (magic.Cast(who.id, id, spell) for worth, id, spell in ideas if worth > least)

    def from_hiding(self, who: Character, target: Character) -> Iterator[Deed[Character]]:
        """They creep up by naming a square, since to name the target would reveal them."""
        yield surprise.Sneak(
            who.id, target.id, self.weapon(who), "intelligence" if who.in_plate else "dexterity"
        )
        if not adjacent(who, target) and (way := Approach(who.id, target.id).route(who.world)):
            yield Move(who.id, way[-1])

    def target(self, who: Character) -> Character | None:
        return usual_target(who)

    def weapon(self, who: Character) -> str:
        return efforts.usual_weapon(who)


class Pressing(Straightforward):
    name = "pressing"
    summary = "Closes in and attacks while it has AP: first whoever is in AP debt, and then the hurt."

    def target(self, who: Character) -> Character | None:
        """Where none beside them is the weaker, they keep to their usual one."""
        usual = usual_target(who)
        near = [foe for foe in who.foes() if foe is not usual and adjacent(who, foe)]
        if not (usual and near) or who.holds:
            return usual
        return min([usual, *near], key=lambda foe: (not adjacent(who, foe), min(foe.ap, 0), not foe.is_hurt))


def _worth(who: Character, way: str) -> tuple[int, int]:
    """A way's Bonus, less the debt that it would leave for the next exchange."""
    effort = defence_by(who, way)
    return 2 * total(effort.bonus) + total(effort.damage) + 3 * min(0, who.ap - effort.cost), -effort.cost


class Cunning(Pressing):
    name = "cunning"
    summary = (
        "Presses too, saves dying friends, disarms, throws, and keeps out of AP debt with lighter weapons."
    )

    def weapon(self, who: Character) -> str:
        return max((*efforts.usable_weapons(who), efforts.BRAWL), key=lambda way: _worth(who, way))

    def ideas(self, who: Character) -> Iterator[Deed[Character]]:
        if who.nerve == "fights" and not who.hidden and (target := self.target(who)):
            if not adjacent(who, target):
                yield from (
                    recovery.Save(who.id, other.id)
                    for other in who.company()
                    if other.is_dying and other.side == who.side
                )
                if len(who.kit.weapons) > 1 or who.kit.at("belt").keys() & who.book.weapons:
                    yield from (
                        projectiles.Throw(who.id, target.id, name)
                        for name, weapon in who.kit.weapons.items()
                        if weapon.throwable
                    )
            elif (
                target.ap < -1
                and target.layers
                and any(weapon.damage >= 2 for weapon in target.kit.weapons.values())
            ):
                yield manoeuvres.Disarm(who.id, target.id, self.weapon(who))
        yield from super().ideas(who)

    def answer(self, question: Question[T]) -> T:
        answer: Any = question.usual()
        if isinstance(question, BothOrNeither):
            answer = "both" if question.who.fp + question.who.hp > question.other.max_hp + 2 else "neither"
        elif isinstance(question, HowToResist) and answer in (*question.who.kit.weapons, efforts.BRAWL):
            answer = self.weapon(question.who)
        return answer  # type: ignore[no-any-return]
