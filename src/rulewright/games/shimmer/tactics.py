"""How characters fight when nobody is choosing for them."""

from collections.abc import Iterator
from functools import partial

from rulewright.engine import Action, Approach, EndTurn, Tactic
from rulewright.engine.grid import distance
from rulewright.games.shimmer.actions.attacks import Attack
from rulewright.games.shimmer.actions.gear import Switch
from rulewright.games.shimmer.actions.movement import Stand
from rulewright.games.shimmer.actions.turns import Dash, Dodge
from rulewright.games.shimmer.character import Character
from rulewright.games.shimmer.rules.movement import speed, usual_mode
from rulewright.games.shimmer.rules.opportunities import provoked


class Direct(Tactic):
    name = "direct"
    summary = "Closes on the nearest foe, and attacks for as long as it has stamina, the wounded first."

    def act(self, character: Character) -> Action:
        for idea in self.ideas(character):
            if not idea.barred(character.world):
                return idea
        return EndTurn(character.id)

    def ideas(self, who: Character) -> Iterator[Action]:
        """Best first. The first that is allowed is taken."""
        if who.has("prone"):
            yield Stand(who.id)
        if not who.ready:
            yield from (Switch(who.id, weapon.name) for weapon in who.weapons)
        if foes := who.foes():
            if len(foes) > 1:
                foes.sort(key=partial(distance, who))
            yield from self.blows(who, sorted(foes, key=lambda foe: not foe.is_hurt) if foes[1:] else foes)
            yield from self.moves(who, foes[0])

    def blows(self, who: Character, foes: list[Character]) -> Iterator[Action]:
        for foe in foes:
            for weapon in who.ready:
                if weapon.stamina <= who.stamina:
                    yield Attack(who.id, foe.id, weapon=weapon.name)

    def moves(self, who: Character, nearest: Character) -> Iterator[Action]:
        if (feet := who.feet_to(nearest)) <= who.book.constants.feet_per_square:
            return
        mode = usual_mode(who)
        # Someone in range who has spent nothing can have had no clear shot.
        has_shot = who.stamina < who.max_stamina and longest_range(who) >= feet
        if not has_shot and speed(who, mode):
            yield Approach(who.id, nearest.id, mode=mode)
            yield Dash(who.id)


class Crafty(Direct):
    name = "crafty"
    summary = (
        "Goes for the weakest foe, backs away to full range after shooting, and dodges with spare stamina."
    )

    def blows(self, who: Character, foes: list[Character]) -> Iterator[Action]:
        return super().blows(who, sorted(foes, key=lambda foe: (foe.dodging, foe.hp)))

    def moves(self, who: Character, nearest: Character) -> Iterator[Action]:
        yield from super().moves(who, nearest)
        if (room := longest_range(who) - who.feet_to(nearest)) > 0 and who.stamina < who.max_stamina:
            retreat: Approach[Character] = Approach(who.id, nearest.id, "away", room, mode=usual_mode(who))
            if not provoked(who, retreat.planned(who).squares):
                yield retreat
        yield Dodge(who.id)


def longest_range(who: Character) -> int:
    return max((weapon.range for weapon in who.ready), default=0)
