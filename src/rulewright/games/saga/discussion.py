"""Discussions: appeals, Driving Motivations and growth."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Hits,
    Name,
    Option,
    Options,
    Play,
    Rating,
    Ref,
    Verdict,
    Words,
    World,
    YesOrNo,
    by_name,
    total,
)
from rulewright.games.saga.checks import Checked, check, skill_options, skill_rating
from rulewright.games.saga.person import Deed, Drive, Person, living, person
from rulewright.games.saga.ratings import MOTIVATIONS, WEAKEST, both_names

NEW_TOPIC = -1


def is_moved(play: Play, listener: Person | None, strength: int) -> bool:
    """A d12 at or under the motivation's rating."""
    return not play.roll(listener, 1, 12, why="the motivation", read=Hits(strength + 1))


def _drives(who: Person) -> list[Option]:
    return [
        Option(number, f"{each.name}: {each.motivation.title()}") for number, each in enumerate(who.drives)
    ]


class WillListen(YesOrNo):
    why = "listen"
    labels = "Hear it", "Ignore it"

    who: Person
    talker: Person

    def text(self) -> str:
        return f"{self.who.name} has heard {self.who.heard} appeals. Hear another from {self.talker.name}?"


class Appeal(Deed, tag="appeal"):
    group, main, has_form = "Discussion", True, True

    target: Annotated[Ref, Meta(title="Listener")]
    drive: Annotated[int, Meta(title="About")] = NEW_TOPIC
    topic: Name = "The matter at hand"
    context: Words = ""
    suggestion: Annotated[Words, Meta(description="It does not bind the listener.")] = ""
    skill: str = "convince"
    motivation: str = "prudent"
    difficulty: Annotated[Rating, Meta(description="Usually 2 or 3. A Driving Motivation sets its own.")] = 3

    def label(self, world: World) -> str:
        return "Make an appeal"

    def note(self, world: World) -> str:
        listener = person(world, self.target)
        entrenched = self.entrenched(listener)
        against = (
            f"{entrenched.motivation.title()} drives them: difficulty {self.hardness(listener)}. "
            if entrenched
            else ""
        )
        heard = f"{listener.name} has heard {listener.heard} of {listener.constants.appeals_heard} appeals."
        return f"{against}{heard * bool(listener.heard)}".strip()

    def options(self, world: World) -> Options:
        listener = person(world, self.target)
        return {
            "target": by_name(living(world)),
            "drive": [Option(NEW_TOPIC, "The topic below"), *_drives(listener)],
            "skill": skill_options(self.who(world)),
            "motivation": [
                Option(each, f"{both_names(each)} {listener.motivations[each]}") for each in MOTIVATIONS
            ],
        }

    def forbidden(self, who: Person) -> str | None:
        listener = person(who.world, self.target)
        return f"{listener.name} is past hearing." if listener.is_helpless else None

    def entrenched(self, listener: Person) -> Drive | None:
        """The Driving Motivation that the listener already has for this context and topic."""
        if self.drive != NEW_TOPIC:
            return listener.drives[self.drive]
        matter = Drive(self.topic.strip(), "", self.context.strip()).name.casefold()
        return next((each for each in listener.drives if each.name.casefold() == matter), None)

    def hardness(self, listener: Person) -> int:
        entrenched = self.entrenched(listener)
        return max(listener.constants.entrenched, entrenched.rating) if entrenched else self.difficulty

    def rule(self, play: Play) -> Verdict:
        talker, listener = self.who(play.world), person(play.world, self.target)
        old = self.entrenched(listener)
        matter = old or Drive(self.topic.strip() or self.topic, "", self.context.strip())
        suggests = f" “{self.suggestion}”" if self.suggestion else ""
        play.say(talker, "{who} appeals to {} about {}.{}", listener, matter.name, suggests)
        if listener.heard >= listener.constants.appeals_heard and not play.ask(WillListen(listener, talker)):
            play.say(listener, "{who} has heard enough.")
            return FAILURE
        listener.heard = min(999, listener.heard + 1)

        rating, difficulty = skill_rating(play, talker, self.skill), self.hardness(listener)
        won = check(play, talker, total(rating), difficulty, "the appeal", listener)
        sentence = (
            "{who} makes the case, with {what}." if won else "{who} fails to make the case, with {what}."
        )
        play.tell(Checked(talker, sentence, rating[0][0], rating, (("Difficulty", difficulty),), listener))
        if not won:
            return FAILURE
        motivation, strength = self.motivation.title(), listener.motivations[self.motivation]
        if not is_moved(play, listener, strength):
            play.say(listener, "{} {} is not enough to move {who}.", motivation, strength)
            return FAILURE
        new = replace(matter, motivation=self.motivation, rating=max(-99, min(99, total(rating))))
        listener.drives = (*(each for each in listener.drives if each != old), new)[-500:]
        play.say(listener, "{} now drives {who} about {}.", motivation, matter.name)
        return SUCCESS


class AboutADrive(Deed):
    group, has_form = "Discussion", True

    drive: Annotated[int, Meta(title="Driving Motivation")] = 0

    def options(self, world: World) -> Options:
        return {"drive": _drives(self.who(world))}


class PlayOut(AboutADrive, tag="play-out"):
    def label(self, world: World) -> str:
        return "It is played out"

    def note(self, world: World) -> str:
        return f"{self.who(world).drives[self.drive].name} no longer matters."

    def barred(self, world: World) -> None:
        return None

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        play.say(who, "{who} is no longer driven about {}.", who.drives[self.drive].name)
        who.drives = who.drives[: self.drive] + who.drives[self.drive + 1 :]


class Grow(AboutADrive, tag="grow"):
    def label(self, world: World) -> str:
        return "Grow from it"

    def note(self, world: World) -> str:
        return f"It led somewhere bad, so {self.who(world).drives[self.drive].motivation.title()} falls by 1."

    def barred(self, world: World) -> str | None:
        who = self.who(world)
        motivation = who.drives[self.drive].motivation
        return (
            f"{motivation.title()} is already {WEAKEST}." if who.motivations[motivation] <= WEAKEST else None
        )

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        motivation = who.drives[self.drive].motivation
        lower = max(WEAKEST, who.motivations[motivation] - 1)
        who.motivations = replace(who.motivations, **{motivation: lower})
        play.say(who, "{who} grows: {} is now {}.", motivation.title(), lower)
