"""Which buttons to show. The table drops any that make no sense, and says why others are barred."""

from rulewright.engine import Action, EndTurn, World, fitted, ready_to_fight
from rulewright.games.shimmer.actions import Cast, Dash, Disengage, Dodge, Help, Use
from rulewright.games.shimmer.attacks import Attack, Climb, Disarm, Grapple
from rulewright.games.shimmer.character import Creature, creature
from rulewright.games.shimmer.checks import Check, Contest, Search
from rulewright.games.shimmer.gear import Switch
from rulewright.games.shimmer.movement import Approach, Stand, usual_mode
from rulewright.games.shimmer.storyteller import Afflict, Ambush, CallForRoll, Cure, Harm, Restore
from rulewright.games.shimmer.turns import Hold


def offers(who: Creature, focus: Creature | None) -> list[Action]:
    me, world, company = who.id, who.world, who.company()
    target = focus if focus in company else min(who.foes() or company, key=who.feet_to, default=None)
    found: list[Action] = [Stand(me)] if who.has("prone") else []
    if target and who.is_fighting:
        foe, mode = target.id, usual_mode(who)
        found += [Attack(me, foe, weapon=each.name) for each in who.ready]
        found += Approach(me, foe, mode=mode), Approach(me, foe, "away", mode=mode), Dash(me), Disengage(me)
        found += Grapple(me, foe), fitted(Disarm(me, foe, weapon="", item=""), world), Climb(me, foe)
        found += Dodge(me), Search(me), Use(me), EndTurn(me), fitted(Hold(me, me), world)
    found += Check(me), fitted(Help(me, me), world), Cast(me, stamina=who.book.costs.cast)
    if target:
        found += [fitted(Contest(me, target.id, skill="", reaction=""), world)]
        found += [Contest(me, target.id, *pair) for pair in who.book.contests.values()]
    return found + [Switch(me, each.name) for each in who.weapons if each.place != "ready"]


def table_offers(world: World) -> list[Action]:
    cast = [creature(world, each.id) for each in world.cast if not each.hidden]
    party = tuple(each.id for each in cast if each.pc) or tuple(each.id for each in cast[:1])
    return [
        CallForRoll(party),
        Afflict(party[:1]),
        *[Cure((each.id,), each.statuses[0].name) for each in cast if each.statuses][:1],
        Harm(party[:1]),
        Restore(party),
        Ambush(ready_to_fight(world)),
    ]
