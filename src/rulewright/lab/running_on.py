"""Between one fight and the next: the winners keep their wounds, may rest, and meet new foes."""

from copy import copy

from msgspec import structs

from rulewright.engine import Action, Character, World
from rulewright.engine.drivers.sampling import Sample
from rulewright.engine.grid import Map
from rulewright.engine.rpg.fights import EndFight
from rulewright.engine.rpg.offers import offers_of, table_offers_of
from rulewright.engine.rules.actions import invalid
from rulewright.errors import RulewrightError


def leave_the_field(play: Sample, side: str) -> None:
    play.run(EndFight())
    for who in play.world.cast:
        who.at, who.line, who.retired = None, 0, who.side != side
    for ground in list(play.world.maps.values()):
        play.world.remove(ground)


def rest_of(world: World) -> Action | None:
    """The first that the game offers of those with "rest" in their tags."""
    offers = [*table_offers_of(world), *(offer for who in world.cast[:1] for offer in offers_of(who))]
    return next((offer for offer in offers if "rest" in str(offer.__struct_config__.tag).split("-")), None)


def take_a_rest(play: Sample) -> None:
    if not (rest := rest_of(play.world)):
        raise RulewrightError(f"{play.world.game.name} has no rest for the lab to take. Leave it out.")
    if not (invalid(rest, play.world) or rest.barred(play.world)):
        play.run(rest)


def bring_on(world: World, foes: World, number: int, side: str) -> list[Character]:
    """As one side, on their own map if they have one."""
    party = [who for who in world.cast if not who.is_down]
    newcomers = [
        world.add(structs.replace(model, id=f"{number}-{model.id}", side=side, place=model.place + 500))
        for model in foes.cast
    ]
    if foes.map:
        ground: Map = world.add(copy(foes.map))
        for who in party:
            ground.place(who, ground.entry or (ground.size[0] // 4, ground.size[1] // 2))
    return newcomers
