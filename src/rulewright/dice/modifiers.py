"""Reads the modifiers that follow a term, settling each spelling by the dialect."""

import re
from dataclasses import replace

from rulewright.dice import symbols
from rulewright.dice.reader import AVRAE, FOUNDRY, ROLL20, Reader
from rulewright.dice.tree import Clamp, Count, Dice, Display, Explode, Modifier, Reroll, Select, Term, Test

_REROLLS = ("r", "rr", "ro")
# How each differs from a plain explosion.
_EXPLOSIONS: dict[str, tuple[bool, bool, int]] = {
    # repeats, compounds, penalty
    "!": (True, False, 0),
    "x": (True, False, 0),
    "e": (True, False, 0),
    "ra": (True, False, 0),
    "xo": (False, False, 0),
    "!!": (True, True, 0),
    "!p": (True, False, 1),
    "!!p": (True, True, 1),
}
_SELECTIONS = ("k", "kh", "kl", "d", "dh", "dl", "p", "ph", "pl")
_CLAMPS = ("min", "mi", "max", "ma")
_COUNTS = ("cs", "cf", "df", "f")
_SORTS = ("s", "sa", "sd")
_UNSUPPORTED = ("u", "uo", "sf", "ms", "even", "odd")
_SPELLINGS = (*_REROLLS, *_EXPLOSIONS, *_SELECTIONS, *_CLAMPS, *_COUNTS, *_SORTS, *_UNSUPPORTED)

SPELLING = "|".join(sorted(_SPELLINGS, key=len, reverse=True))
RELATION = ">=|<=|<>|[<>=≥≤]"
_WHOLE = r"[0-9]+(?![0-9]|\.[0-9])"
_SYMBOL = f"[{symbols.MODIFIER_SYMBOLS}]"

MODIFIER = re.compile(
    f"({SPELLING})|(?=(?:{RELATION}) *-?{_WHOLE})| *({_SYMBOL})"
    f"| *([{symbols.DAMAGE_SYMBOLS}])(?=[ {symbols.DAMAGE_SYMBOLS}]*{_SYMBOL})"
)
"""A spelling, a test that counts, a symbol, or a damage type that stands among symbols."""
_TEST = re.compile(f"({RELATION}) *(-?{_WHOLE})|({_WHOLE})")
_RELATION = re.compile(RELATION)
_NUMBER = re.compile(_WHOLE)
_SIGNED = re.compile(f"-?{_WHOLE}")
_CAP = re.compile(f"[0-9]+(?={RELATION})")
_OR_EQUAL = {"≥": ">=", "≤": "<="}


class ModifierReader:
    """Reads one term's modifiers into it. `can_count` is false where a test compares totals."""

    __slots__ = ("can_count", "damage_type", "found", "has_tests", "reader", "start", "symbols", "term")

    def __init__(self, reader: Reader, term: Term, can_count: bool) -> None:
        self.reader = reader
        self.term = term
        self.can_count = can_count
        self.found: list[Modifier] = []
        self.symbols: _Symbols | None = None
        self.damage_type = ""
        self.has_tests = False
        self.start = reader.at

    def read(self) -> None:
        reader, term = self.reader, self.term
        while reader.at < len(reader.text) and (found := MODIFIER.match(reader.text, reader.at)):
            spelling, symbol, damage = found.groups()
            if not self.can_count and self._compares(found):
                break
            self.start, reader.at = found.span(found.lastindex or 0)
            if spelling:
                self._spelt(spelling)
            elif symbol:
                self._symbol(symbol)
            elif damage:
                self.damage_type = self.damage_type or symbols.DAMAGE_TYPES[damage]
            else:
                self._count(self._test())
        if self.symbols:
            self.found[self.symbols.position : self.symbols.position] = self.symbols.modifiers()
        term.place = reader.since(term.place[1])
        term.modifiers = self.found if len(self.found) < 2 else _arranged(self.found, reader.dialect)

    def _compares(self, found: re.Match[str]) -> bool:
        if found.lastindex is None:
            return True
        return not isinstance(self.term, Dice) and self.reader.text.startswith("!=", self.reader.at)

    def _spelt(self, spelling: str) -> None:
        if spelling in _SELECTIONS:
            self.found.append(self._select(spelling))
        elif spelling in _COUNTS:
            self._named_count(spelling)
        elif spelling in _SORTS:
            self._display().descending = spelling == "sd"
        elif spelling in _UNSUPPORTED:
            self.reader.refuse(f"The modifier `{spelling}` is not supported. Leave it out.", self.start)
        else:
            self._needs_dice()
            if spelling in _REROLLS:
                self.found.append(self._reroll(spelling))
            elif spelling in _EXPLOSIONS:
                cap = 1 if spelling == "ra" else self._number(_CAP) if spelling == "x" else None
                self.found.append(Explode(self._test("top"), *_EXPLOSIONS[spelling], cap))
            else:
                self.found.append(self._clamp(spelling))

    def _needs_dice(self) -> None:
        if not isinstance(self.term, Dice):
            self.reader.refuse(
                "A group can only be kept, dropped, counted or sorted. Put this modifier on the dice inside.",
                self.start,
            )

    def _reroll(self, spelling: str) -> Reroll:
        if spelling != "r":
            return Reroll(self._test("lowest"), repeats=spelling == "rr")
        if self.reader.dialect == FOUNDRY:
            cap = self._number(_CAP)
            return Reroll(self._test("lowest"), repeats=False, cap=cap)
        self.reader.note("`r` rerolls until its test fails; Foundry rerolls once (write `ro`).")
        return Reroll(self._test("lowest"), repeats=True)

    def _clamp(self, spelling: str) -> Clamp:
        bound = self._number(_SIGNED)
        if bound is None:
            self.reader.refuse(f"`{spelling}` needs a whole number, as in 4d6{spelling}2.", self.start)
        return Clamp(bound, is_minimum=spelling.startswith("mi"))

    def _select(self, spelling: str) -> Select:
        reader, keeps = self.reader, spelling[0] == "k"
        if spelling == "p":
            return Select(keeps, test=self._test())
        if spelling == "k":
            by_value = _TEST if reader.dialect == AVRAE else _RELATION
            if by_value.match(reader.text, reader.at):
                return Select(keeps, test=self._test())
        number = self._number(_NUMBER)
        if number is None:
            number = 1
        elif spelling == "k":
            reader.note(
                f"`k{number}` keeps the highest {number}; Avrae keeps dice showing {number} "
                f"(write `k={number}`)."
            )
        if spelling == "k" or spelling[-1] == "h":
            return Select(keeps, number)
        return Select(keeps, 0, number)

    def _count(self, success: Test) -> None:
        if self.term.count:
            self.reader.refuse(
                "A term is counted once. To compare the count with a number, put a space before this test.",
                self.start,
            )
        self.term.count = Count(success)

    def _named_count(self, spelling: str) -> None:
        reader, count = self.reader, self.term.count
        if spelling in ("f", "df"):
            after_cs = count is not None and reader.text.startswith("cs", count.success.place[1])
            if count is None or after_cs != (spelling == "df"):
                example = "5d10>=8f1" if spelling == "f" else "5d10cs>=8df1 in the foundry dialect"
                reader.refuse(
                    f"`{spelling}` only follows a count, as in {example}. For a comment, put a space first.",
                    self.start,
                )
            count.failure = _either(count.failure, self._test("lowest" if after_cs else None))
            return
        if reader.dialect not in (FOUNDRY, ROLL20):
            reader.refuse(
                f"`{spelling}` counts dice in Foundry, but only marks criticals in Roll20. To count, write "
                "a test such as 5d10>=8 or use the foundry dialect; to mark, use the roll20 dialect.",
                self.start,
            )
        test = self._test("top" if spelling == "cs" else "lowest")
        if reader.dialect == ROLL20:
            display = self._display()
            if spelling == "cs":
                display.critical = _either(display.critical, test)
            else:
                display.fumble = _either(display.fumble, test)
        elif count and reader.text.startswith(spelling, count.success.place[1]):
            count.success = count.success.joined(test)
        else:
            self._count(test)

    def _symbol(self, symbol: str) -> None:
        seen = self.symbols = self.symbols or _Symbols(len(self.found))
        if symbol == symbols.COMPOUND:
            self._needs_dice()
            if seen.compound:
                self.reader.refuse("Dice explode only once over. Write this symbol once.", self.start)
            seen.compound = Explode(self._test("top"), compounds=True)
        elif symbol == symbols.REROLL:
            self._needs_dice()
            seen.rerolls += 1
            self.has_tests = True
            low = Test((("<=", seen.rerolls),), self.reader.since(self.start))
            seen.reroll = Reroll(low, repeats=False, optional=True)
        else:
            seen.keep.highest += symbol == symbols.KEEP_HIGHEST
            seen.keep.lowest += symbol == symbols.KEEP_LOWEST
            if seen.keep.highest and seen.keep.lowest:
                self.reader.refuse(
                    "Keep the highest dice or the lowest: write one kind of arrow.", self.start
                )

    def _test(self, default_face: str | None = None) -> Test:
        """The test that comes next. Without one, `default_face` is meant, if the modifier has a default."""
        reader, self.has_tests = self.reader, True
        if found := reader.take(_TEST):
            relation, number, bare_number = found.groups()
            relation, digits = _OR_EQUAL.get(relation, relation or "="), number or bare_number
            if relation in ("<", ">"):
                if reader.dialect == ROLL20:
                    relation += "="
                reading = "at least" if relation == ">" else "at most"
                reader.note(f"`{relation}` is strict; Roll20 reads it as {reading} (write `{relation}=`).")
        elif _RELATION.match(reader.text, reader.at):
            reader.refuse("A test needs a whole number, as in =3 or >=3.", self.start, reader.at + 1)
        elif default_face and isinstance(self.term, Dice):
            relation, digits = default_face, "0"
        elif not default_face and (found := reader.take(_SIGNED)):
            relation, digits = "=", found[0]
        else:
            reader.refuse("This modifier needs a test after it, such as 1 or <=2.", self.start)
        return Test(((relation, reader.integer(digits, self.start)),), (reader.typed, self.start, reader.at))

    def _number(self, pattern: re.Pattern[str]) -> int | None:
        found = self.reader.take(pattern)
        return self.reader.integer(found[0], self.start) if found else None

    def _display(self) -> Display:
        self.term.display = self.term.display or Display()
        return self.term.display


class _Symbols:
    """A term's symbols so far. However they are ordered, they act together, where the first stands."""

    def __init__(self, position: int) -> None:
        self.position = position
        self.rerolls = 0
        self.reroll: Reroll | None = None
        self.compound: Explode | None = None
        self.keep = Select(keeps=True)

    def modifiers(self) -> list[Modifier]:
        keep = self.keep if self.keep.highest or self.keep.lowest else None
        return [modifier for modifier in (self.reroll, self.compound, keep) if modifier]


def _either(first: Test | None, second: Test) -> Test:
    return first.joined(second) if first else second


def _arranged(found: list[Modifier], dialect: str | None) -> list[Modifier]:
    """The modifiers in the order that they act, with repeats made one."""
    if dialect == ROLL20:
        found = sorted(
            found, key=lambda modifier: (type(modifier) is not Reroll, type(modifier) is not Explode)
        )
    arranged = found[:1]
    for modifier in found[1:]:
        if not _absorb(arranged[-1], modifier, dialect):
            arranged.append(modifier)
    if dialect == ROLL20:
        rerolls = tuple(modifier for modifier in arranged if isinstance(modifier, Reroll))
        return [replace(each, rerolls=rerolls) if isinstance(each, Explode) else each for each in arranged]
    return arranged


def _absorb(first: Modifier, second: Modifier, dialect: str | None) -> bool:
    """Make `first` do the work of `second` too, if the two are repeats."""
    if isinstance(first, Select) and isinstance(second, Select):
        both_kept = dialect == AVRAE and first.keeps
        if first.keeps != second.keeps or ((first.by_rank or second.by_rank) and not both_kept):
            return False
        first.highest, first.lowest = max(first.highest, second.highest), max(first.lowest, second.lowest)
        if second.test:
            first.test = _either(first.test, second.test)
        return True
    if isinstance(first, (Reroll, Explode)) and isinstance(second, (Reroll, Explode)):
        if type(first) is not type(second) or replace(second, test=first.test) != first:
            return False
        first.test = first.test.joined(second.test)
        if isinstance(first, Reroll) and isinstance(second, Reroll):
            first.optional &= second.optional
        return True
    return False
