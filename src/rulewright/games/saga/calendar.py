"""The calendar, which says what is played next, and the passing of time."""

from typing import Annotated, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from rulewright.engine import (
    Action,
    Heading,
    Name,
    Option,
    Options,
    Piece,
    Play,
    Ref,
    Value,
    Words,
    World,
    by_name,
)
from rulewright.games.saga.person import living, spoken
from rulewright.games.saga.wealth import end_the_year
from rulewright.games.saga.wounds import die, heal

SceneKind = Literal["Free-form", "Discussion", "Hand-to-Hand", "Contested Movement", "Mass Combat"]
Kind = Literal[SceneKind, "Completion", "Arrival", "Healing", "Other"]
Days = Annotated[int, Meta(title="Days from now", ge=0, le=36500, description="If unsure, agree on it.")]
Company = Annotated[tuple[Ref, ...], Meta(title="Who is in it")]

MINUTES_IN_A_DAY = 24 * 60
REMEMBERED = 8


class Mark(Value):
    day: int
    kind: Kind
    title: str
    who: tuple[str, ...] = ()

    @property
    def is_a_scene(self) -> bool:
        return self.kind in get_args(SceneKind)


class Calendar(Piece, tag="calendar", kw_only=True):
    day: int = 1
    scene: Mark | None = None
    marks: tuple[Mark, ...] = ()
    """What is to come, in order."""
    past: tuple[Mark, ...] = ()
    """The latest few. The log has the rest."""

    @property
    def next_scene(self) -> Mark | None:
        return next((each for each in self.marks if each.is_a_scene), None)

    def mark(self, mark: Mark) -> None:
        self.marks = tuple(sorted((*self.marks, mark), key=lambda each: each.day))

    def unmark(self, mark: Mark) -> None:
        index = self.marks.index(mark)
        self.marks = self.marks[:index] + self.marks[index + 1 :]

    def remember(self, *marks: Mark) -> None:
        self.past = tuple(sorted((*self.past, *marks), key=lambda each: each.day))[-REMEMBERED:]


def calendar_of(world: World) -> Calendar:
    """To read."""
    return world.find(Calendar, "calendar") or Calendar(id="calendar")


def _kept(world: World) -> Calendar:
    return world.find(Calendar, "calendar") or world.add(calendar_of(world))


def date(world: World, day: int) -> str:
    years, days = divmod(day - 1, world.content.constants.days_in_a_year)
    return f"Year {years + 1}, day {days + 1}" if years else f"Day {day}"


def healing_ahead(world: World) -> list[Mark]:
    today = calendar_of(world).day
    return [
        Mark(
            today + days,
            "Healing",
            f"{who.name}’s {spoken(part)} {'is healed' if days == ahead[-1] else 'mends'}",
        )
        for who in living(world)
        for part in who.wounds.hurt
        for ahead in [who.wounds[part].ahead]
        for days in ahead
    ]


def pass_time(play: Play, days: int, minutes: int = 0) -> None:
    world, calendar = play.world, _kept(play.world)
    began, calendar.day = calendar.day, calendar.day + days
    if days:
        play.tell(Heading(None, "{}", (date(world, calendar.day),)))
    elif minutes:
        play.say(None, "{} minutes pass.", minutes)
    for who in living(world):
        if who.is_dying:
            who.minutes = min(999, who.minutes + minutes + days * MINUTES_IN_A_DAY)
            if who.minutes >= who.constants.minutes_to_live:
                die(play, who, "for want of aid")
        for part in who.wounds.hurt if days and not who.dead else ():
            title = f"{who.name}’s {spoken(part)} mends"
            calendar.remember(*(Mark(began + day, "Healing", title) for day in heal(play, who, part, days)))
    for mark in calendar.marks:
        if mark.day <= calendar.day and not mark.is_a_scene:
            play.say(None, "{}: {}.", date(world, mark.day), mark.title)
            calendar.unmark(mark)
            calendar.remember(mark)
    year = world.content.constants.days_in_a_year
    if (began - 1) // year != (calendar.day - 1) // year:
        play.say(None, "The year has turned.")
        end_the_year(play)


def _who_would_die(world: World, minutes: int) -> str | None:
    doomed = [
        each.name
        for each in living(world)
        if each.is_dying and each.minutes + minutes >= each.constants.minutes_to_live
    ]
    return f"Without aid, {', '.join(doomed)} will die." if doomed else None


def _begin(play: Play, scene: Mark) -> None:
    """A new scene is a new Discussion, so everyone will listen again."""
    calendar = _kept(play.world)
    if calendar.scene:
        calendar.remember(calendar.scene)
    calendar.scene = scene
    for who in living(play.world):
        who.heard = 0
    play.tell(Heading(None, "{}: {}", (scene.kind, scene.title)))


class OnTheCalendar(Action):
    group, has_form = "The calendar", True

    def options(self, world: World) -> Options:
        return {"who": by_name(living(world))} if hasattr(self, "who") else {}


class Schedule(OnTheCalendar, tag="schedule"):
    title: Name = "A meeting"
    kind: Kind = "Discussion"
    days: Days = 1
    who: Company = ()

    def label(self, world: World) -> str:
        return "Mark the calendar"

    def rule(self, play: Play) -> None:
        calendar = _kept(play.world)
        calendar.mark(Mark(calendar.day + self.days, self.kind, self.title, self.who))
        play.say(None, "Marked for {}: {}.", date(play.world, calendar.day + self.days).lower(), self.title)


class Unmark(OnTheCalendar, tag="unmark"):
    number: Annotated[int, Meta(title="Which")] = 0

    def label(self, world: World) -> str:
        return "Strike out a mark"

    def options(self, world: World) -> Options:
        marks = enumerate(calendar_of(world).marks)
        return {
            "number": [Option(number, f"{date(world, each.day)}: {each.title}") for number, each in marks]
        }

    def rule(self, play: Play) -> None:
        calendar = _kept(play.world)
        calendar.unmark(mark := calendar.marks[self.number])
        play.say(None, "{} is struck from the calendar.", mark.title)


class BeginScene(OnTheCalendar, tag="begin-scene"):
    title: Name = "A scene"
    kind: SceneKind = "Free-form"
    who: Company = ()

    def label(self, world: World) -> str:
        return "Lead into another scene" if calendar_of(world).scene else "Begin a scene now"

    def note(self, world: World) -> str:
        return "A Discussion reopens only if things have changed." if self.kind == "Discussion" else ""

    def rule(self, play: Play) -> None:
        _begin(play, Mark(calendar_of(play.world).day, self.kind, self.title, self.who))


class PlayNext(OnTheCalendar, tag="play-next"):
    has_form, bulk = False, True

    def label(self, world: World) -> str:
        scene = calendar_of(world).next_scene
        return f"Play the next scene: {scene.title}" if scene else "Play the next scene"

    def wait(self, world: World) -> int:
        calendar = calendar_of(world)
        return max(0, calendar.next_scene.day - calendar.day) if calendar.next_scene else 0

    def note(self, world: World) -> str:
        days = self.wait(world)
        return {0: "Today", 1: "Tomorrow"}.get(days, f"In {days} days")

    def impossible(self, world: World) -> str | None:
        return None if calendar_of(world).next_scene else "No scene is marked on the calendar."

    def barred(self, world: World) -> str | None:
        if world.fight or calendar_of(world).scene:
            return "End or pause what is being played first."
        return _who_would_die(world, self.wait(world) * MINUTES_IN_A_DAY)

    def rule(self, play: Play) -> None:
        calendar = _kept(play.world)
        scene = calendar.next_scene
        assert scene
        pass_time(play, self.wait(play.world))
        calendar.unmark(scene)
        _begin(play, scene)


class InAScene(OnTheCalendar):
    def impossible(self, world: World) -> str | None:
        return None if calendar_of(world).scene else "No scene is being played."

    def leave(self, play: Play) -> tuple[Calendar, Mark]:
        calendar = _kept(play.world)
        scene, calendar.scene = calendar.scene, None
        assert scene
        return calendar, scene


class PauseScene(InAScene, tag="pause-scene"):
    days: Annotated[Days, Meta(title="Resume in how many days")] = 1

    def label(self, world: World) -> str:
        return "Pause the scene"

    def rule(self, play: Play) -> None:
        calendar, scene = self.leave(play)
        calendar.mark(replace(scene, day=calendar.day + self.days))
        play.say(
            None, "{} is paused until {}.", scene.title, date(play.world, calendar.day + self.days).lower()
        )


class EndScene(InAScene, tag="end-scene"):
    title: Annotated[Words, Meta(title="These characters' next scene", description="Empty for none.")] = ""
    kind: SceneKind = "Free-form"
    days: Days = 1

    def label(self, world: World) -> str:
        return "End the scene"

    def rule(self, play: Play) -> None:
        calendar, scene = self.leave(play)
        calendar.remember(scene)
        play.say(None, "{} is over.", scene.title)
        if self.title.strip():
            Schedule(self.title, self.kind, self.days, scene.who).rule(play)


class PassTime(OnTheCalendar, tag="pass-time"):
    bulk = True

    days: Annotated[int, Meta(ge=0, le=3650)] = 1
    minutes: Annotated[int, Meta(ge=0, le=MINUTES_IN_A_DAY - 1)] = 0

    def label(self, world: World) -> str:
        return "Let time pass"

    def note(self, world: World) -> str:
        return _who_would_die(world, self.days * MINUTES_IN_A_DAY + self.minutes) or ""

    def barred(self, world: World) -> str | None:
        calendar = calendar_of(world)
        if world.fight:
            return "Not in the middle of a fight."
        if self.days and (scene := calendar.next_scene) and scene.day < calendar.day + self.days:
            return f"{scene.title} comes first, on {date(world, scene.day).lower()}."
        return None

    def rule(self, play: Play) -> None:
        pass_time(play, self.days, self.minutes)
