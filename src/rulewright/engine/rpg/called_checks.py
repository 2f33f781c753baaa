"""A check that the GM calls for by its name, as a page has it."""

import re
from typing import Annotated

from msgspec import Meta

from rulewright.engine.content.problems import advice
from rulewright.engine.rpg.mechanics import mechanics_of
from rulewright.engine.rules.actions import Befalls, Options, one_of
from rulewright.engine.rules.play import Play, Result
from rulewright.engine.state.values import Count, Tag
from rulewright.engine.state.world import Character, World
from rulewright.text import loosely


class NamedCheck(Befalls[Character], tag="named-check"):
    """Each of them makes one of the game's checks: in turn, since a check may change whoever makes it."""

    group = "Checks"

    check: Tag
    dc: Annotated[Count, Meta(title="Against", description="0 is the game’s usual difficulty.")] = 0

    def label(self, world: World) -> str:
        return f"Call for {self.check}" + f" against {self.dc}" * bool(self.dc)

    def options(self, world: World) -> Options:
        return {**super().options(world), "check": one_of(mechanics_of(world).checks(world))}

    def rule(self, play: Play) -> Result:
        mechanics, those = mechanics_of(play.world), self.those(play.world)
        verdicts = [mechanics.check(play, who, self.check, self.dc, why=self.check) for who in those]
        return tuple(zip(self.who, verdicts, strict=True))


def check_written(world: World, words: str) -> tuple[str, int]:
    """From "Wits + Vigilance 9" or "Agility, DC 12". Raises `ValueError`."""

    def bare(name: str) -> str:
        return re.sub(r"[\s+]+", " ", loosely(name))

    found = re.fullmatch(
        r"(.*?)(?:[\s,(]+(?:against|at|vs\.?|TN|DC|SL)?\s*(\d{1,3})\)?)?",
        words.strip(),
        re.IGNORECASE | re.DOTALL,
    )
    assert found
    known = mechanics_of(world).checks(world)
    if not (check := next((name for name in known if bare(name) == bare(found[1])), None)):
        raise ValueError(f"There is no check called {found[1]!r}. {advice(found[1], known)}")
    return check, int(found[2] or 0)
