"""Which buttons to show: each action that could apply, with sensible defaults."""

from collections.abc import Iterator

from rulewright.engine import Action, EndTurn, World, fitted, ready_to_fight
from rulewright.engine.grid import distance
from rulewright.games.malleus import (
    advancement,
    ailments,
    attacks,
    calls,
    compels,
    gear,
    hazards,
    initiative,
    invoking,
    movement,
    near_death,
    rests,
    tagging,
    tasks,
    using,
)
from rulewright.games.malleus.aspects import compellable
from rulewright.games.malleus.combat import GoNext
from rulewright.games.malleus.creature import Creature, combat_in, everyone
from rulewright.games.malleus.morale import CallMorale
from rulewright.games.malleus.position import nearest_foe
from rulewright.games.malleus.travel import melee_weapons


def offers(who: Creature, focus: Creature | None) -> list[Action]:
    if who.dead:
        return []
    target = focus if focus in who.company() else nearest_foe(who)
    fighting = _in_a_fight(who, target) if who.combat and target and not who.is_down else ()
    turn = [GoNext(who.id), EndTurn(who.id)] if who.combat else []
    return [*fighting, *_feats(who, target), *_at_any_time(who, target), *_choices(who), *turn]


def _in_a_fight(who: Creature, target: Creature) -> Iterator[Action]:
    me, foe = who.id, target.id
    is_all = not who.pc and not who.has("Frenzied") and not any(map(who.learned, using.feats(who)))
    for name in who.arms():
        yield (
            tasks.Reload(me, name) if name in who.unready else attacks.Attack(me, foe, name, ends_turn=is_all)
        )
    if melee := next(iter(melee_weapons(who)), None):
        if distance(who, target) > who.move:
            yield attacks.Charge(me, foe, melee)
        if not who.at:
            yield attacks.Opportunity(me, foe, melee)
    if distance(who, target) > 1:
        yield from (movement.Approach(me, foe), movement.Approach(me, foe, run=True))
    yield from (movement.Approach(me, foe, "away"), movement.Approach(me, foe, "away", run=True))
    yield from (movement.Flee(me), movement.Yield(me))


def _feats(who: Creature, target: Creature | None) -> Iterator[Action]:
    for name in using.feats(who):
        ability = who.book.ability(name)
        aim = target or who if ability.target == "foe" else who
        if ability.target == "friend" and ability.only_if:
            allies = [each for each in (who, *who.company()) if each.side == who.side and not each.dead]
            aim = next((each for each in allies if any(map(each.shows, ability.only_if))), who)
            if who.learned(name) is None and not any(map(aim.shows, ability.only_if)):
                continue
        yield (using.Cast if ability.pool == "magic" else using.Use)(who.id, name, aim.id)


def _at_any_time(who: Creature, target: Creature | None) -> Iterator[Action]:
    me, others = who.id, who.company()
    if who.is_near_death:
        yield near_death.Linger(me)
    if who.has("Prone"):
        yield movement.StandUp(me)
    yield from (near_death.Help(me, each.id) for each in near_death.patients(who))
    yield from (tasks.Work(me, each.id) for each in (who, *who.friends()) if each.task)
    yield from (using.Check(me), using.PoolCheck(me))
    if anyone := target or next(iter(others), None):
        yield using.Contest(me, anyone.id, "Strength" if who.combat else "Negotiate")
    if any(each.has("Deaf") for each in (who, *others)):
        yield from (using.Communicate(me, name) for name in using.languages(who)[:1])
    if not who.combat:
        yield from (ailments.Save(me, tag) for tag in ailments.saves_due(who))
        yield fitted(tasks.Prepare(me, who.wielded.ability), who.world)
    yield from (attacks.Draw(me, each.name) for each in who.weapons[1:])
    yield movement.FormUp(me)
    if not who.at:
        cover = next((tag for tag in ("Light Cover", "Hard Cover", "Full Cover") if tag in who.tags), "none")
        yield fitted(movement.Place(me, who.line, flanked=who.has("Flanked")), who.world, cover=cover)
    yield from (tasks.Improvise(me), tasks.BeginTask(me))


def advances(who: Creature) -> Iterator[Action]:
    for kind, awards in (advancement.Gain, who.gains), (advancement.Promote, who.promotions):
        yield from (fitted(kind(who.id, award, ""), who.world) for award in dict.fromkeys(awards))


def _choices(who: Creature) -> Iterator[Action]:
    me, world = who.id, who.world
    yield fitted(attacks.Habits(me, who.defence, who.rerolls), world)
    yield fitted(invoking.Invoke(me, ""), world)
    yield from (compels.CompelSelf(me, name) for name in list(compellable(who))[:1])
    if who.pc and (
        other := next((each for each in everyone(world) if each is not who and _open(each)), None)
    ):
        yield fitted(compels.Compel(me, other.id, ""), world)
    yield from advances(who)
    yield from (tagging.Relieve(me, tag) for tag in who.outline().tags if tag in who.tags)


def _open(who: Creature) -> bool:
    return bool(compellable(who)) and not who.dead and not who.hidden


def table_offers(world: World) -> list[Action]:
    living = [each for each in everyone(world) if not each.dead and not each.hidden]
    if not living:
        return [tagging.SetScene.as_it_is(world)]
    party = tuple(each.id for each in living if each.pc) or (living[0].id,)
    one, ready = party[:1], ready_to_fight(world)
    if combat := combat_in(world):
        fighting: list[Action] = [initiative.Redeclare(combat.lethal)]
    else:
        fighting = [fitted(initiative.Initiative(ready), world), fitted(initiative.Surprise(ready), world)]
    return [
        *fighting,
        calls.CallCheck(party),
        CallMorale(
            tuple(id for id in party if id in ready)[:1] or ready[:1], world.content.constants.morale_dc
        ),
        calls.Encumbrance(party),
        *[fitted(compels.GMCompel(each.id, ""), world) for each in living if _open(each)][:1],
        compels.AddAspect(party[0]),
        fitted(tagging.Afflict(one), world),
        tagging.SetScene.as_it_is(world),
        *(hazards.Damage(one), hazards.Mend(one), hazards.Fall(one)),
        *(rests.ShortRest(party), rests.LongRest(party)),
        advancement.LevelUp(party),
        advancement.Grant(one),
        fitted(gear.Equip(one), world),
        gear.GivePool(one),
    ]
