"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator

from rulewright.engine import Action, Character, EndTurn, Tactic
from rulewright.games.shimmer.actions import Dash, Dodge
from rulewright.games.shimmer.attacks import Attack
from rulewright.games.shimmer.character import Creature
from rulewright.games.shimmer.gear import Switch
from rulewright.games.shimmer.movement import Approach, Stand, speed, usual_mode


class Direct(Tactic):
    name = "direct"
    summary = "Closes on the nearest foe, and attacks for as long as it has stamina."

    def act(self, character: Character) -> Action:
        assert isinstance(character, Creature)
        allowed = (each for each in self.ideas(character) if not each.barred(character.world))
        return next(allowed, EndTurn(character.id))

    def ideas(self, who: Creature) -> Iterator[Action]:
        """Best first. The first that is allowed is taken."""
        if who.has("prone"):
            yield Stand(who.id)
        if not who.ready:
            yield from (Switch(who.id, each.name) for each in who.weapons)
        if not (foes := self.targets(who)):
            return
        yield from (Attack(who.id, foe.id, weapon=each.name) for foe in foes for each in who.ready)
        nearest, mode = min(foes, key=who.feet_to), usual_mode(who)
        if speed(who, mode) and not self.is_near_enough(who, who.feet_to(nearest)):
            yield Approach(who.id, nearest.id, mode=mode)
            yield Dash(who.id)

    def is_near_enough(self, who: Creature, feet: int) -> bool:
        """Someone in range who has spent nothing must have no clear shot."""
        has_shot = who.stamina < who.max_stamina and any(each.range >= feet for each in who.ready)
        return has_shot or feet <= who.book.constants.feet_per_square

    def targets(self, who: Creature) -> list[Creature]:
        return sorted(who.foes(), key=who.feet_to)


class Crafty(Direct):
    name = "crafty"
    summary = "Goes for whoever is soonest felled, and dodges with any stamina that it cannot attack with."

    def targets(self, who: Creature) -> list[Creature]:
        return sorted(who.foes(), key=lambda each: (each.dodging, each.hp))

    def ideas(self, who: Creature) -> Iterator[Action]:
        yield from super().ideas(who)
        yield Dodge(who.id)
