"""The kinds of thing that a GM can look up and make: creatures, gear, spells, conditions and tables."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct, inspect
from msgspec.structs import astuple

from rulewright.engine.content.abilities import Ability
from rulewright.engine.content.figures import Content
from rulewright.engine.content.links import links_in, numbered
from rulewright.engine.content.tables import RollTable
from rulewright.engine.state.effects import Effect
from rulewright.engine.state.fields import described_fields, unwrapped
from rulewright.engine.state.items import Item
from rulewright.engine.state.values import Listed
from rulewright.text import loosely

Shelf = Literal["creatures", "gear", "spells", "conditions", "tables"]
STOCK = "stock"
SHELVES: dict[type[Listed], Shelf] = {
    Item: "gear",
    Ability: "spells",
    Effect: "conditions",
    RollTable: "tables",
}


class Chart(NamedTuple):
    """One of a game's lists. Its `kind` is None for the stock, whose entries are sheets."""

    path: str
    shelf: Shelf
    kind: type[Listed] | None = None

    @property
    def noun(self) -> str:
        """What one entry is."""
        name = self.path.rpartition(".")[2].replace("_", " ")
        irregular = {STOCK: "creature", "goods": "item", "things": "item"}
        return irregular.get(name) or re.sub("(?<=us)es$|s$", "", re.sub("ies$", "y", name))

    def entries(self, content: Content) -> Mapping[str, Any]:
        return content.charts.get(self.path, {}) if self.kind else content.stock


def charts_of(content: Content) -> dict[str, Chart]:
    """By path. A game's own come before the engine's."""
    return _charts_of(content.__class__)


@cache
def _charts_of(content: type[Struct]) -> dict[str, Chart]:
    def within(part: type[Struct], path: str) -> Iterator[Chart]:
        for name, kind, _ in described_fields(part):
            entry = unwrapped(kind.value_type)[0] if isinstance(kind, inspect.DictType) else None
            if isinstance(kind, inspect.StructType):
                yield from within(kind.cls, f"{path}{name}.")
            elif isinstance(entry, inspect.StructType) and issubclass(entry.cls, Listed):
                shelves = [shelf for base, shelf in SHELVES.items() if issubclass(entry.cls, base)]
                yield from (Chart(path + name, shelf, entry.cls) for shelf in shelves)

    charts = sorted(within(content, ""), key=lambda chart: chart.path in Content.__struct_fields__)
    return {chart.path: chart for chart in (Chart(STOCK, "creatures"), *charts)}


def words_in(value: object) -> Iterator[str]:
    """Every piece of text in a sheet, an entry or a character, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from words_in([*value, *value.values()])
    elif isinstance(value, Struct | list | tuple):
        for part in astuple(value) if isinstance(value, Struct) else value:
            if part and not isinstance(part, int):
                yield from words_in(part)


def names_in(value: object) -> set[str]:
    """Loosely spelt, whatever it might name."""
    texts = list(words_in(value))
    linked = [numbered(link.target)[1] for text in texts if "[[" in text for link in links_in(text)]
    return {loosely(words.partition("[")[0]) for words in (*texts, *linked)}
