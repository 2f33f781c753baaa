"""A roll in the dice language, as an action, so that real dice and restarts work as for any other."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulewright.dice import Roll, parse
from rulewright.engine import Action, Event, Play, World
from rulewright.engine.readings import Faces
from rulewright.table.refusals import Refusal

MOST_DICE = 1000


@dataclass(frozen=True)
class Printed(Faces):
    faces: tuple[int, ...]

    def labels(self) -> tuple[str, ...]:
        return tuple(map(str, self.faces))


class Rolled(Event):
    kind = "roll"

    name: str
    label: str
    roll: Roll

    def text(self) -> str:
        what = f" for {self.label}" if self.label else ""
        return " ".join([f"{self.name} rolls{what}: {self.roll.text}", *self.roll.notes])


class FreeRoll(Action, tag="free roll"):
    name: str
    expression: str
    about: str = ""

    def label(self, world: World) -> str:
        return f"{self.name} rolls {self.expression}"

    def rule(self, play: Play) -> None:
        batches: list[int] = []

        def throw(count: int, faces: Sequence[int]) -> list[int]:
            batches.append(count)
            if sum(batches) > MOST_DICE:
                raise Refusal(f"That throws more than {MOST_DICE} dice, which is too many for the log.")
            plain = isinstance(faces, range) and faces.start == 1
            read = Faces() if plain else Printed(tuple(faces))
            thrown = play.roll(None, count, len(faces), why=self.expression, repeat=len(batches), read=read)
            return [faces[index - 1] for index in thrown]

        play.tell(Rolled(None, self.name, self.about, parse(self.expression).roll(throw)))
