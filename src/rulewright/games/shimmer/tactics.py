"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator

from rulewright.engine import Action, Character, EndTurn, Tactic
from rulewright.games.shimmer.actions import Dash, Dodge
from rulewright.games.shimmer.attacks import Attack
from rulewright.games.shimmer.character import Creature
from rulewright.games.shimmer.gear import Switch
from rulewright.games.shimmer.movement import Approach, Stand, speed, usual_mode
from rulewright.games.shimmer.opportunities import provoked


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
        if foes := sorted(who.foes(), key=who.feet_to):
            yield from self.blows(who, foes)
            yield from self.moves(who, foes[0])

    def blows(self, who: Creature, foes: list[Creature]) -> Iterator[Action]:
        return (Attack(who.id, foe.id, weapon=each.name) for foe in foes for each in who.ready)

    def moves(self, who: Creature, nearest: Creature) -> Iterator[Action]:
        feet, mode = who.feet_to(nearest), usual_mode(who)
        # Someone in range who has spent nothing can have had no clear shot.
        has_shot = who.stamina < who.max_stamina and longest_range(who) >= feet
        if speed(who, mode) and not has_shot and feet > who.book.constants.feet_per_square:
            yield Approach(who.id, nearest.id, mode=mode)
            yield Dash(who.id)


class Crafty(Direct):
    name = "crafty"
    summary = (
        "Goes for the weakest foe, backs away to full range after shooting, and dodges with spare stamina."
    )

    def blows(self, who: Creature, foes: list[Creature]) -> Iterator[Action]:
        return super().blows(who, sorted(foes, key=lambda each: (each.dodging, each.hp)))

    def moves(self, who: Creature, nearest: Creature) -> Iterator[Action]:
        yield from super().moves(who, nearest)
        if (room := longest_range(who) - who.feet_to(nearest)) > 0 and who.stamina < who.max_stamina:
            retreat = Approach(who.id, nearest.id, "away", room, mode=usual_mode(who))
            if not provoked(who, retreat.way(who)):
                yield retreat
        yield Dodge(who.id)


def longest_range(who: Creature) -> int:
    return max((each.range for each in who.ready), default=0)
