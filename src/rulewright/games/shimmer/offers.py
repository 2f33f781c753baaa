"""Which buttons to show. The table drops any that make no sense, and says why others are barred."""

from collections.abc import Iterator

from rulewright.engine import Action, EndTurn, World, fitted, ready_to_fight
from rulewright.games.shimmer.actions import Cast, Dash, Disengage, Dodge, Help, Use
from rulewright.games.shimmer.attacks import Attack, Climb, Disarm, Grapple
from rulewright.games.shimmer.character import Creature, creature
from rulewright.games.shimmer.checks import Check, Contest, Search
from rulewright.games.shimmer.gear import Switch
from rulewright.games.shimmer.movement import Approach, Stand, usual_mode
from rulewright.games.shimmer.storyteller import Afflict, Ambush, CallForRoll, Cure, Harm
from rulewright.games.shimmer.turns import Hold


def offers(who: Creature, focus: Creature | None) -> list[Action]:
    others = who.foes() or who.company()
    target = focus if focus in who.company() else min(others, key=who.feet_to, default=None)
    standing = [Stand(who.id)] if who.has("prone") else []
    return [
        *standing,
        *(_in_a_fight(who, target) if who.is_fighting and target else ()),
        *_at_any_time(who, target),
    ]


def _in_a_fight(who: Creature, target: Creature) -> Iterator[Action]:
    me, foe, mode = who.id, target.id, usual_mode(who)
    yield from (Attack(me, foe, weapon=each.name) for each in who.ready)
    yield from (Approach(me, foe, mode=mode), Approach(me, foe, "away", mode=mode), Dash(me), Disengage(me))
    yield from (Grapple(me, foe), fitted(Disarm(me, foe, weapon="", item=""), who.world), Climb(me, foe))
    yield from (Dodge(me), Search(me), Cast(me, stamina=who.book.costs.cast), Use(me))
    if EndTurn(me).impossible(who.world) is None:
        yield from (EndTurn(me), fitted(Hold(me, me), who.world))


def _at_any_time(who: Creature, target: Creature | None) -> Iterator[Action]:
    me = who.id
    yield Check(me)
    if target:
        yield from (Contest(me, target.id, *pair) for pair in who.book.contests.values())
    yield fitted(Help(me, me), who.world)
    yield from (Switch(me, each.name) for each in who.weapons if each.place != "ready")
    if not who.is_fighting:
        yield Cast(me)


def table_offers(world: World) -> list[Action]:
    cast = [creature(world, each.id) for each in world.cast if not each.hidden]
    party = tuple(each.id for each in cast if each.pc) or tuple(each.id for each in cast[:1])
    return [
        CallForRoll(party),
        Afflict(party[:1]),
        *[Cure((each.id,), each.statuses[0].name) for each in cast if each.statuses][:1],
        Harm(party[:1]),
        Ambush(ready_to_fight(world)),
    ]
