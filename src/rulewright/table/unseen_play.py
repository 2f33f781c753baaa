"""Playing when not everyone is in sight: which actions are secret, and deciding by what has been seen."""

from msgspec.structs import replace

from rulewright.engine import Action, Character, Fight, Tactic, World
from rulewright.engine.grid.masks import mask_of
from rulewright.engine.grid.sight import is_out_of_view
from rulewright.engine.rpg.movement import Going
from rulewright.engine.rpg.offers import decision
from rulewright.engine.rules.actions import actor_of, invalid
from rulewright.engine.state.fields import references
from rulewright.table.campaign import Campaign
from rulewright.table.visibility import VisibleWorld


def is_secret(action: Action, campaign: Campaign) -> bool:
    """Naming someone unseen keeps an action secret, unless it is theirs, and reaches what the players see."""
    world, veil, actor = campaign.world, campaign.veil, actor_of(action)
    named = set(references(action))
    if not (unseen := named & veil.unseen):
        return False
    if action.reveals:
        stays_hidden = not set(action.revealed(world)) & unseen
        return named == unseen and all(
            stays_hidden or is_out_of_view(world.character(id), veil.view) for id in named
        )
    if actor is None or unseen != {actor}:
        return actor is None or actor in unseen or any(world.character(id).hidden for id in unseen)
    if isinstance(action, Going):
        comes_into_view = bool(veil.view & mask_of(action.route(world)))
        return not comes_into_view or (world.character(actor).hidden and len(named) == 1)
    return len(named) == 1 and not veil.view & mask_of(action.area(world))


def has_fog(world: World) -> bool:
    return world.map is not None and world.map.fog != "off"


def as_planned(action: Action, known: World) -> Action:
    """A move, tied to the way that is best for all that the players know. It stops at what they did not."""
    if not isinstance(action, Going):
        return action
    action = replace(action, via=())
    return replace(action, via=tuple(action.route(known))) if has_fog(known) else action


def decided(campaign: Campaign, tactic: Tactic, who: Character) -> Action:
    """A player's character goes only by what the party knows. With no foe to be seen, anyone waits."""
    world, idle = campaign.world, campaign.world.get(Fight, "fight").idle
    is_any_hidden = any(other.hidden for other in world.get(Fight, "fight").cast)
    if not (who.pc and (has_fog(world) or is_any_hidden or campaign.settings.conceal)):
        return decision(tactic, who) if who.foes() else idle(who)
    known = VisibleWorld(world, veil=lambda: campaign.veil, face=campaign.public_face).world
    if not (who.id in known and known.character(who.id).foes()):
        return idle(who)
    action = as_planned(decision(tactic, known.character(who.id)), known)
    return idle(who) if invalid(action, world) or action.barred(world) else action
