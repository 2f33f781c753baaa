"""The live driver: runs a rule from a tape, and abandons it where the tape runs out."""

from collections.abc import Callable, Iterable, Sequence
from random import Random, SystemRandom
from typing import Any, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rulewright.engine.drivers.tape import Answered, Entry, Key, Keys, Tape, Thrown, plain
from rulewright.engine.rules.events import Event, Tally
from rulewright.engine.rules.modifiers import Extra
from rulewright.engine.rules.play import ENDLESS, MOST_THROWS, Play, RuleFault, Throw
from rulewright.engine.rules.questions import Question
from rulewright.engine.rules.readings import Total
from rulewright.engine.state.entities import Value
from rulewright.engine.state.world import Character, World, id_of

T = TypeVar("T")
U = TypeVar("U")


class DiceNeed(Struct, frozen=True):
    """Dice that nobody has thrown yet. A pool that grew needs only the rest."""

    key: Key
    sides: int
    count: int
    kept: tuple[int, ...]
    total_will_do: bool
    labels: tuple[str, ...] = ()

    def thrown(self, faces: Sequence[int] = (), total: int | None = None, *, typed: bool) -> Thrown:
        return Thrown(self.key, self.sides, len(self.kept) + self.count, (*self.kept, *faces), total, typed)

    def repeats(self, tape: Tape) -> bool:
        """Whether such dice have been thrown for the same thing already, as when one explodes."""
        key = self.key
        return any(
            (each.key.who, each.key.why, each.key.about, each.sides)
            == (key.who, key.why, key.about, self.sides)
            for each in tape
            if isinstance(each, Thrown) and each.key.repeat < key.repeat
        )


class AnswerNeed(Struct, frozen=True):
    """A question, worded while the rule stood at it."""

    key: Key
    text: str
    options: tuple[tuple[Any, str], ...]
    """Each as JSON holds it, with its label."""
    usual: int
    routine: bool
    may_stand: bool
    sealed: bool
    past: Tape
    """What the rule has used so far, less sealed answers: all that its options' odds may know."""
    groups: tuple[str, ...]
    outlooks: tuple[Callable[[Play], Any] | None, ...]

    def answered(self, index: int, *, by_hand: bool) -> Answered:
        return Answered(self.key, self.text, self.options[index][0], by_hand)


Need = DiceNeed | AnswerNeed


class Waiting(Exception):
    """The rule cannot go on. Roll it back, and run it again once the tape has more."""

    def __init__(self, *needs: Need) -> None:
        self.needs = needs


class Supplier(Protocol):
    """Supplies at once what no person has to, and None for the rest."""

    def dice(self, need: DiceNeed) -> Thrown | None: ...

    def answer(self, need: AnswerNeed, question: Question[Any]) -> Answered | None: ...


class Line(Value):
    """An event in words, with the dice rolled since the one before."""

    kind: str
    text: str
    actor: str | None = None
    tallies: tuple[Tally, ...] = ()
    dice: tuple[Thrown, ...] = ()
    to: tuple[str, ...] | None = None
    """The characters whose players hear it, besides the GM; None for everyone."""


class Live(Play):
    def __init__(
        self,
        world: World,
        supplier: Supplier,
        tape: Tape = (),
        extras: Sequence[Extra] = (),
        *,
        secret: bool = False,
        rng: Random | None = None,
        set_aside: Tape = (),
    ) -> None:
        super().__init__(world, extras, secret=secret)
        self.entries = {entry.key: entry for entry in tape}
        self.set_aside = list(set_aside)
        """Entries that gave way to others, oldest first. Each stands again wherever it fits."""
        self.used: dict[Key, Entry] = {}
        self.lines: list[Line] = []
        self.lapsed = False
        """Whether an answer on the tape no longer fitted its question."""
        self.sealed: dict[Key, str] = {}
        """The labels of the sealed choices that have been made, while others have not."""
        self._supplier = supplier
        self._rng = rng or SystemRandom()
        self._keys = Keys()
        self._untold: list[Thrown] = []
        self._thrown_together: set[Key] = set()
        self._strays: dict[Key, int] = {}
        """Dice that stand on someone else's line for now, with its place."""
        self._sealed_past: Tape | None = None

    @property
    def tape(self) -> Tape:
        return tuple(self.entries.values())

    def _claim(self, key: Key, fits: Callable[[Entry], bool]) -> list[Entry]:
        """All that has stood under a key, oldest first; or else an unused entry of its kind that fits."""
        if len(self.used) > MOST_THROWS:
            raise RuleFault(ENDLESS)
        if found := [
            entry for entry in (*self.set_aside, self.entries.get(key)) if entry and entry.key == key
        ]:
            return found
        if len(self.entries) > len(self.used):
            for former, entry in self.entries.items():
                if former not in self.used and (former.who, former.why) == (key.who, key.why) and fits(entry):
                    self.entries[key] = replace(self.entries.pop(former), key=key)
                    return [self.entries[key]]
        return []

    def _use(self, entry: Entry) -> None:
        former = self.entries.get(entry.key)
        if former and former != entry and former not in self.set_aside:
            self.set_aside.append(former)
        self.entries[entry.key] = self.used[entry.key] = entry

    def _throw(self, throw: Throw) -> Any:
        count, sides, read = throw.count, throw.sides, throw.read
        if count == 0:
            return read.read(())
        key = self._keys.of_throw(throw, self._attempts)

        def fits(entry: Entry) -> bool:
            alike = entry.key.about == key.about and entry.key.repeat[:-1] == self._attempts
            return alike and isinstance(entry, Thrown) and (entry.count, entry.sides) == (count, sides)

        total_will_do = isinstance(read, Total)
        throws = [
            entry for entry in self._claim(key, fits) if isinstance(entry, Thrown) and entry.sides == sides
        ]
        fitting = [each for each in throws if each.count == count and (each.total is None or total_will_do)]
        earlier = max(throws, key=lambda each: len(each.faces), default=Thrown(key, sides, 0))
        if fitting:
            thrown: Thrown | None = fitting[0]
        elif len(earlier.faces) >= count:
            thrown = self._resized(earlier, count)
        else:
            need = DiceNeed(
                key,
                sides,
                count - len(earlier.faces),
                earlier.faces,
                total_will_do and not earlier.faces,
                read.labels(),
            )
            if (thrown := self._supplier.dice(need)) is None:
                raise Waiting(need)
            thrown = replace(thrown, typed=thrown.typed or (earlier.typed and bool(earlier.faces)))
        assert thrown is not None
        self._use(thrown)
        self._untold.append(replace(thrown, faces=thrown.faces[:count]))
        return read.read(thrown.shown)

    def _resized(self, earlier: Thrown, count: int) -> Thrown:
        """A pool that shrinks sets dice aside at random: real ones are often typed in best first."""
        faces = earlier.faces
        if count < earlier.count:
            kept = sorted(self._rng.sample(range(earlier.count), count))
            aside = [index for index in range(len(faces)) if index not in kept]
            faces = tuple(faces[index] for index in kept + aside)
        return replace(earlier, count=count, faces=faces)

    def ask(self, question: Question[T]) -> T:
        options = list(question.options())
        if len(options) == 1:
            return options[0]
        key, text, values = self._keys.of_question(question, self._attempts), question.text(), plain(options)

        def fits(entry: Entry) -> bool:
            return isinstance(entry, Answered) and entry.question == text

        answers = (each for each in self._claim(key, fits) if isinstance(each, Answered))
        entry = next((each for each in answers if each.question == text and each.answer in values), None)
        if entry is None:
            if former := self.entries.pop(key, None):
                self.set_aside += [former] * (former not in self.set_aside)
                self.lapsed |= isinstance(former, Answered) and former.by_hand
            need = AnswerNeed(
                key,
                text,
                tuple(zip(values, map(question.label, options), strict=True)),
                options.index(question.usual()),
                question.routine,
                question.may_stand,
                self._sealed_past is not None,
                tuple(self.used.values()) if self._sealed_past is None else self._sealed_past,
                tuple(map(question.group, options)),
                tuple(map(question.outlook, options)),
            )
            if (entry := self._supplier.answer(need, question)) is None:
                raise Waiting(need)
        self._use(entry)
        chosen: int = values.index(entry.answer)
        if self._sealed_past is not None and entry.by_hand:
            self.sealed[key] = question.label(options[chosen])
        return options[chosen]

    def ask_all(self, questions: Iterable[Question[T]]) -> list[T]:
        self._sealed_past = tuple(self.used.values())
        try:
            answers = super().ask_all(questions)
        finally:
            self._sealed_past = None
        self.sealed.clear()
        return answers

    def each(self, items: Iterable[U], rule: Callable[[U], T]) -> list[T]:
        results: list[T] = []
        needs: list[Need] = []
        mark, earlier = self.world.mark(), set(self.used)
        for item in items:
            try:
                results.append(rule(item))
            except Waiting as waiting:
                needs += waiting.needs
            if self.world.mark() != mark:
                raise RuleFault(
                    "A rule inside `each` changed an entity. Return the result, and apply it after."
                )
        self._thrown_together |= self.used.keys() - earlier
        if needs:
            raise Waiting(*needs)
        return results

    def tell(self, event: Event, to: Sequence[Character] | None = None) -> None:
        unseen = self.secret or (event.who is not None and event.who.hidden)
        audience = () if unseen else None if to is None else tuple(each.id for each in to)
        actor, tallies = id_of(event.who), tuple(event.tallies())
        dice, self._untold = tuple(self._untold), []
        if tallies and not dice:
            dice = self._take_strays(actor)
        line = Line(event.kind, event.text(), actor, tallies, dice, audience)
        together = [each.key for each in dice if each.key in self._thrown_together]
        if any(key.who == actor for key in together):
            concerned = {actor, *(each.who for each in tallies)}
            self._strays |= {key: len(self.lines) for key in together if key.who not in concerned}
        self.lines.append(line)

    def _take_strays(self, actor: str | None) -> tuple[Thrown, ...]:
        """When several roll at once and are then told of in turn, each one's dice go on their own line."""
        taken: list[Thrown] = []
        for key in [key for key in self._strays if key.who == actor]:
            line = self.lines[place := self._strays.pop(key)]
            taken += [each for each in line.dice if each.key == key]
            self.lines[place] = replace(line, dice=tuple(each for each in line.dice if each.key != key))
        return tuple(taken)

    def tell_loose_dice(self) -> None:
        """Show dice that no event has, so that none is ever rolled unseen."""
        if self._untold:
            self.say(None, "Rolled for {}.", ", ".join(dict.fromkeys(each.key.why for each in self._untold)))
