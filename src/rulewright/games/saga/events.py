"""External events, for when the campaign needs shaking up."""

from rulewright.engine import Action, Hits, Play, World
from rulewright.games.saga.content import Happening
from rulewright.games.saga.generation import Digits
from rulewright.games.saga.person import Person, living
from rulewright.games.saga.wounds import die


def roll_event(play: Play) -> Happening:
    number = play.roll(None, 2, 10, why="an external event", read=Digits())
    events: list[Happening] = sorted(play.world.content.events.values(), key=lambda each: each.up_to)
    event = next(each for each in events if number <= each.up_to)
    play.say(None, "External event {:02}: {}.", number, event.name)
    return event


def succumbs(play: Play, who: Person | None, event: Happening) -> bool:
    return not play.roll(who, 1, event.kills_one_in, why=event.name.lower(), read=Hits(2))


class ExternalEvent(Action, tag="external-event"):
    group, has_form = "The world", True

    def label(self, world: World) -> str:
        return "Roll an external event"

    def rule(self, play: Play) -> None:
        if (event := roll_event(play)).kills_one_in:
            at_risk = [each for each in living(play.world) if each.main or each.important]
            deaths = play.each(at_risk, lambda each: succumbs(play, each, event))
            play.say(None, "It kills {} of the {} who matter to the story.", sum(deaths), len(at_risk))
            for who, dies in zip(at_risk, deaths, strict=True):
                if dies:
                    die(play, who, f"of {event.name.lower()}")
