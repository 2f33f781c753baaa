"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator

from rulewright.engine import Action, Character, EndTurn, Tactic
from rulewright.games.shimmer.actions import Dash, Dodge
from rulewright.games.shimmer.attacks import Attack, Climb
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
        ranged = who.stamina < who.max_stamina and any(
            each.range >= who.feet_to(nearest) for each in who.ready
        )
        if speed(who, mode) and not ranged and who.feet_to(nearest) > who.book.constants.feet_per_square:
            yield Approach(who.id, nearest.id, mode=mode)
            yield self.if_out_of_reach(who)

    def targets(self, who: Creature) -> list[Creature]:
        return sorted(who.foes(), key=who.feet_to)

    def if_out_of_reach(self, who: Creature) -> Action:
        return Dash(who.id)


class Crafty(Direct):
    name = "crafty"
    summary = "Finishes off the weakest, climbs larger foes, and dodges rather than dash into reach."

    def targets(self, who: Creature) -> list[Creature]:
        return sorted(who.foes(), key=lambda each: each.hp)

    def ideas(self, who: Creature) -> Iterator[Action]:
        if not who.riding and who.aptitude("Wrestle") != "none" and who.stamina % 2:
            yield from (Climb(who.id, foe.id) for foe in who.foes() if foe.size > who.size)
        yield from super().ideas(who)
        yield Dodge(who.id)

    def if_out_of_reach(self, who: Creature) -> Action:
        """Whoever dashes into reach gives away the first blow, unless the foe can shoot."""
        shot_at = any(each.range for foe in who.foes() for each in foe.ready)
        return Dash(who.id) if shot_at else Dodge(who.id)
