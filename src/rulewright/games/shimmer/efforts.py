"""What a character brings to a roll: aptitude, a score, and whatever statuses and friends add."""

from typing import Annotated, Literal

from msgspec import Meta

from rulewright.engine import FAILURE, SUCCESS, Play, Value, Verdict, pure
from rulewright.games.shimmer.character import Creature
from rulewright.games.shimmer.content import Ability
from rulewright.games.shimmer.rolls import Effort, Rolled, contest, versus_fate

Edges = Annotated[int, Meta(ge=0, le=20)]


class Circumstances(Value):
    """What the Storyteller allows or imposes, beyond what the rules already count."""

    dominance: Edges = 0
    threat: Edges = 0
    needs: Annotated[Literal["nothing", "sight", "hearing"], Meta(title="Depends on")] = "nothing"


USUAL = Circumstances()


def muster(
    play: Play,
    who: Creature,
    name: str,
    ability: Ability | None = None,
    given: Circumstances = USUAL,
    *,
    kind: str = "",
    edge: int = 0,
) -> Effort:
    """Ready a roll of a skill, or of anything else on `ability`. It uses up any help given for it."""
    ability = ability or who.book.skills[name].ability
    effects, about = who.effects(), {name, ability, kind, given.needs, "all"}

    def count(*lists: tuple[str, ...]) -> int:
        return sum(not about.isdisjoint(each) for each in lists)

    if helped := count(*((each.task,) for each in who.aid)):
        who.aid = tuple(each for each in who.aid if each.task not in about)
    fails = count(*(each.fails for each in effects)) > 0
    nearly_fails = count(*(each.fails_unless_disaster for each in effects)) > 0
    return Effort(
        name,
        getattr(who.book.dice, who.aptitude(name)),
        ((ability.capitalize(), who.scores[ability]), *play.extra(who)),
        kind=kind,
        dominance=given.dominance + max(edge, 0) + helped + (who.dodging and name == "Evade"),
        threat=given.threat + max(-edge, 0) + count(*(each.threat for each in effects)),
        wider_triumph=who.wider_triumph,
        wider_disaster=who.wider_disaster + count(*(each.disaster for each in effects)),
        fails=fails or nearly_fails,
        unless_disaster=not fails,
    )


def try_fate(play: Play, who: Creature, effort: Effort, fate: int) -> bool:
    outcome = versus_fate(play, who, effort, fate)
    play.tell(Rolled(who, effort, outcome, fate))
    return outcome.success


@pure
def try_against(play: Play, who: Creature, action: Effort, reactor: Creature, reaction: Effort) -> bool:
    outcome = contest(play, who, action, reactor, reaction)
    play.tell(Rolled(who, action, outcome, None, reactor, reaction))
    return outcome.success


def verdict(success: bool) -> Verdict:
    return SUCCESS if success else FAILURE
