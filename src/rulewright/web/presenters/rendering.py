"""Jinja, with the few filters that the templates need."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import segno
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from rulewright.dice.symbols import MEANINGS
from rulewright.engine.content.links import numbered
from rulewright.engine.display.glossary import Term, Terms
from rulewright.engine.display.look import Look
from rulewright.engine.rpg.orders import ORDERS
from rulewright.files.grids import has_xlsx
from rulewright.table.log import ShownEntry, date_and_time
from rulewright.table.storage.store import text
from rulewright.table.transaction import digest
from rulewright.table.views.odds import percent
from rulewright.text import titled
from rulewright.web.presenters.manual import help_address

STATIC = Path(__file__).parents[1] / "static"


def signed(number: str | int) -> str:
    value = Fraction(number)
    return (f"{int(value):+}" if value.denominator == 1 else f"{float(value):+.1f}").replace("-", "−")


def qr(url: str) -> Markup:
    return Markup(segno.make(url).svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr", title=url))


@cache
def static(name: str) -> str:
    return f"/static/{name}?v={sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


@cache
def icon(name: str) -> Markup:
    use = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return Markup(use).format(static("icons.svg"), name)


class _Jinja(Environment):
    def make_globals(self, d: Any) -> dict[str, Any]:
        """Each import of macros looks through them, which takes far longer in the usual ChainMap."""
        return {**self.globals, **(d or {})}


_jinja = _Jinja(
    loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_jinja.filters |= {
    "js": text,
    "percent": percent,
    "signed": signed,
    "moment": date_and_time,
    "qr": qr,
    "numbered": numbered,
    "titled": titled,
    "key": lambda value: digest(text(value)),
    "real": lambda chance: float(Fraction(chance)),
}
_jinja.tests["noticeable"] = lambda mean: abs(Fraction(mean)) >= Fraction(1, 20)
_jinja.globals |= {
    "help_address": help_address,
    "static": static,
    "icon": icon,
    "has_xlsx": cache(has_xlsx),
    "dice_symbols": MEANINGS,
    "orders": ORDERS,
}


@lru_cache(maxsize=4096)
def term(name: Hashable, terms: Terms) -> Markup:
    """As a link to its meaning, if it has one."""
    found = terms.find(name)
    return _link(str(name), found) if found else escape(name)


def _link(words: str, found: Term) -> Markup:
    return Markup('<a class="term" href="rules?character={}">{}</a>').format(
        quote(found.term, safe=""), words
    )


@lru_cache(maxsize=4096)
def glossed(words: str, terms: Terms) -> Markup:
    """With a link on each term in it."""
    return Markup().join(_link(piece, found) if found else piece for piece, found in terms.in_text(words))


def look_address(look: Look) -> str:
    return "/look.css?" + urlencode(
        {name: getattr(look, name) for name in ("paper", "accent", "lettering", "corners")}
    )


_jinja.filters |= {"term": term, "glossed": glossed, "look_address": look_address}


@lru_cache(maxsize=20_000)
def _remembered(macro: Callable[..., Markup], *arguments: Hashable) -> tuple[str, str, Markup]:
    """Its key, its HTML, and what stands in for that on a live page."""
    html = macro(*arguments)
    return (key := digest(html)), str(html), Markup(f"<!--{key}-->")


class Rendered(NamedTuple):
    html: str
    regions: dict[str, str]
    """The parts that a live page replaces, by element id."""
    pieces: dict[str, str]
    """Those that the regions stand in for, as <!--KEY-->, so that a page is sent each once."""


def render(
    template: str,
    *,
    live: bool = False,
    before: Rendered | None = None,
    blocks: Sequence[str] = (),
    **context: Any,
) -> Rendered:
    """`before` is this very page, but for the odds and the like that workers have brought since.

    Given the names of some `blocks`, it draws only those.
    """
    regions: dict[str, str] = {}
    pieces = dict(before.pieces) if before else {}

    def region(id: str, caller: Callable[[], str], *, awaits_nothing: bool = False) -> Markup:
        regions[id] = html = before.regions[id] if before and awaits_nothing else str(caller()).strip()
        return Markup(f'<div class="region" id="{id}">{html}</div>')

    def remembered(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
        """For a macro that reads nothing else. Most of a page is as it was before the last command."""
        key, html, stand_in = _remembered(macro, *arguments)
        if not live:
            return Markup(html)
        pieces[key] = html
        return stand_in

    def log_lines(screen: Any, entries: Iterable[ShownEntry], prefix: str = "line") -> Markup:
        macro, name_of, terms = (
            vars(_jinja.get_template("log.html").module)["entry"],
            screen.name_of,
            screen.v.game.terms,
        )
        lines = [
            remembered(
                macro,
                entry,
                f"{prefix}-{entry.number}" if entry.number else f"{prefix}-so-far-{index}",
                tuple([name_of(dice.who) for dice in entry.dice]),
                terms,
            )
            for index, entry in enumerate(entries, 1)
        ]
        return Markup("".join(lines))

    helpers = {"region": region, "remembered": remembered, "log_lines": log_lines, "live": live}
    page = _jinja.get_template(f"{template}.html")
    if not blocks:
        return Rendered(page.render(**helpers, **context), regions, pieces)
    known = page.new_context(helpers | context)
    return Rendered("".join(part for name in blocks for part in page.blocks[name](known)), regions, pieces)
