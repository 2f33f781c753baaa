"""The grammar, from text to tree.

roll    = sum [compare sum]
sum     = product {("+" | "-") product}
product = signed {("*" | "/" | "//" | "%") signed}
signed  = ("+" | "-") signed | atom {label} [("**" | "^") signed]
atom    = (dice | "{" list "}" | "(" roll "," list ")") {modifier} | amount | function "(" list ")"
dice    = [amount] "d" (amount | "%" | fudge | "{" integers "}")
amount  = number | "(" roll ")"
list    = roll {"," roll}
"""

import re
from collections.abc import Iterator
from fractions import Fraction

from rulewright.dice import advice, checks
from rulewright.dice.arithmetic import COMPARISONS, FUNCTIONS_OF_MANY, FUNCTIONS_OF_ONE, bounded, refusal
from rulewright.dice.errors import DiceError, Place, written
from rulewright.dice.limits import MOST_NESTING, MOST_THROWS
from rulewright.dice.modifiers import RELATION, ModifierReader
from rulewright.dice.reader import AVRAE, FOUNDRY, Reader
from rulewright.dice.rolling import constant
from rulewright.dice.symbols import DAMAGE_SYMBOLS, DAMAGE_TYPES
from rulewright.dice.tree import (
    Call,
    Chain,
    Dice,
    Group,
    Labelled,
    Node,
    Number,
    Pool,
    Select,
    Term,
    Value,
    has_dice,
)

D = r"[dw] *(?=[0-9%({]|f)"
"""The letter of a dice term, when a size follows."""
_FUNCTIONS = [name for name in (*FUNCTIONS_OF_ONE, *FUNCTIONS_OF_MANY) if name.isalpha()]
_OPERAND = rf"[-+ ({{]*(?:[0-9]++(?![a-ce-vx-z])|{D}|(?:{'|'.join(_FUNCTIONS)}) *\(|[@?])"
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
# The first two groups are the commonest dice, whose number and size are too short to pass a limit.
_ATOM = re.compile(rf" *(?:([1-9][0-9]{{0,2}}|)d([1-9][0-9]{{0,5}})(?![0-9.])|({_NUMBER})( *{D})?|({D}))")
_D = re.compile(f" *{D}")
_SIZE = re.compile(rf"({_NUMBER})|%|f(?:\.[12])?")
_FACE = re.compile(r" *([-+]?[0-9]+) *([,}])")
_FUNCTION = re.compile(r"([a-z][a-z0-9_]*) *(?=\()")
# `x` and `//` are operators only before an operand; otherwise they begin a comment.
_AFTER_OPERAND = re.compile(
    rf" *(?:(\*\*|(?://|(?<= )x(?= ))(?={_OPERAND})|/(?!/)|[-+*%^]|[=!]=|{RELATION})|([\[{DAMAGE_SYMBOLS}]))"
)
_FACTOR_SIGNS = frozenset(("*", "/", "//", "%"))
_AFTER_ANY_TERM = frozenset(("", *"+-*/,)}"))
_SAME_AS = {"**": "^", "x": "*", "==": "=", "!=": "<>", "≥": ">=", "≤": "<="}
_DICE_AS_TARGET = re.compile(r"([0-9]+) *[dw]([0-9]+)")
_NAMED_FACES: dict[str, range | tuple[int, ...]] = {
    "%": range(1, 101),
    "f": (-1, 0, 1),
    "f.2": (-1, 0, 1),
    "f.1": (-1, 0, 0, 0, 0, 1),
}


class Parser(Reader):
    """Reads a roll. After each operand, `sign` is the operator that comes next, or empty."""

    __slots__ = ("bare", "depth", "is_simple", "sign", "sign_place", "throws")

    def __init__(self, typed: str, dialect: str | None) -> None:
        Reader.__init__(self, typed, dialect)
        self.depth = self.throws = 0
        self.sign = ""
        self.sign_place: Place = (typed, 0, 0)
        self.is_simple = True
        """Whether every term so far is a fixed number of ordinary dice, at most kept or dropped by rank."""
        self.bare: Term | None = None
        """The last operand, if it is a term that a test could count and stands in no brackets."""

    def roll(self) -> Node:
        start = self.at
        left = self._signed()
        if not self.sign:
            return left
        left = self._sum(left, start)
        if self.sign not in COMPARISONS:
            return left
        touched = self.bare if self.bare and self.bare.place[2] == self.sign_place[1] else None
        sign, place = self._operator()
        right = self._sum(self._signed(), place[2])
        if touched and written(place) != "==" and not has_dice(right):
            raise DiceError(
                "To count dice, test them against a plain whole number; "
                f"to compare the total, put a space before `{written(place)}`.",
                place,
            )
        if self.sign in COMPARISONS:
            raise DiceError("Compare two totals at a time, as in (a < b) * (b < c).", self.sign_place)
        return Chain(left, [(sign, right, place)])

    def _operator(self) -> tuple[str, Place]:
        self.at = self.sign_place[2]
        return self.sign, self.sign_place

    def _sum(self, first: Node, start: int) -> Node:
        """The rest of a sum, whose first operand has been read from `start`."""
        if self.sign in _FACTOR_SIGNS:
            first = self._product(first)
        steps: list[tuple[str, Node, Place]] = []
        while self.sign in ("+", "-"):
            sign, place = self._operator()
            operand = self._signed()
            if self.sign in _FACTOR_SIGNS:
                operand = self._product(operand)
            if self.bare and self.bare.count and self.dialect is None:
                checks.refuse_count_added([first, *(node for _, node, _ in steps)], self.bare, start)
            steps.append((sign, operand, place))
        return Chain(first, steps) if steps else first

    def _product(self, first: Node) -> Node:
        steps = []
        while self.sign in _FACTOR_SIGNS:
            sign, place = self._operator()
            operand = self._signed()
            if sign != "*" and isinstance(operand, Number) and operand.value == 0:
                raise refusal(ZeroDivisionError(), place)
            steps.append((sign, operand, place))
        return Chain(first, steps) if steps else first

    def _signed(self) -> Node:
        negative = False
        while not (found := _ATOM.match(self.text, self.at)) and (sign := self.peek()) in ("+", "-"):
            negative ^= sign == "-"
            self.at += 1
        node = self._numbered(found) if found else self._bracketed()
        self.sign = ""
        while self.at < len(self.text) and (found := _AFTER_OPERAND.match(self.text, self.at)):
            if sign := found[1]:
                self.sign = _SAME_AS.get(sign, sign)
                self.sign_place = (self.typed, found.start(1), found.end())
                break
            node = self._labelled(node, found)
        if self.sign == "^":
            sign, place = self._operator()
            self._descend(place[1])
            node = Chain(node, [(sign, self._signed(), place)])
            self.depth -= 1
        return Call("-", [node]) if negative else node

    def _labelled(self, node: Node, found: re.Match[str]) -> Labelled:
        self.at = found.end()
        name = DAMAGE_TYPES.get(found[2], "")
        if not name:
            end = self.text.find("]", self.at)
            if end < 0:
                self.refuse("This label is never closed. End it with `]`.", found.start(2))
            name, self.at = self.text[self.at : end].strip(), end + 1
        damage_type = name if name in DAMAGE_TYPES.values() else ""
        if isinstance(node, Labelled):
            return Labelled(node.operand, node.damage_type or damage_type)
        return Labelled(node, damage_type)

    def _numbered(self, found: re.Match[str]) -> Node:
        """A number, or dice that begin with a number or with `d`."""
        self.at = found.end()
        if sides := found[2]:
            return self._dice(int(found[1] or 1), range(1, int(sides) + 1), found.start(1))
        if found[5]:
            return self._dice(1, self._faces(found.start(5)), found.start(5))
        digits, start = found[3], found.start(3)
        value = int(digits) if len(digits) < 3 else self._number(digits, start)
        if found[4]:
            number = checks.number_of_dice(value, (self.typed, start, found.end(3)))
            return self._dice(number, self._faces(start), start)
        self.bare = None
        return Number(value)

    def _number(self, digits: str, start: int) -> Value:
        if "." not in digits:
            return self.integer(digits, start)
        value = bounded(Fraction(digits), self.since(start))
        return value.numerator if value.denominator == 1 else value

    def _bracketed(self) -> Node:
        """A group, a function, or a roll in brackets, which may be a number of dice."""
        start = self.at
        opener = self.text[start : start + 1]
        if opener == "{":
            return self._braced(self._list("}"), start)
        if opener != "(":
            if not (found := self.take(_FUNCTION)):
                advice.refuse_operand(self)
            return self._call(found[1], start)
        entries = self._list(")")
        if len(entries) > 1:
            return self._modified(Group(self.since(start), (), None, None, entries), can_count=False)
        place = self.since(start)
        if not self.take(_D):
            return entries[0]
        number = entries[0] if has_dice(entries[0]) else checks.number_of_dice(constant(entries[0]), place)
        return self._dice(number, self._faces(start), start)

    def _list(self, closer: str) -> list[Node]:
        """The rolls between the bracket at the cursor and its closer."""
        start = self.at
        self._descend(start)
        entries: list[Node] = []
        following = ","
        while following == ",":
            self.at += 1
            entries.append(self.roll())
            following = self.peek()
        if not following:
            self.refuse(f"This bracket is never closed. Add `{closer}`.", start, start + 1)
        if following != closer:
            advice.refuse_leftover(self, f"an operator, a comma or `{closer}`", bool(self.bare))
        self.at += 1
        self.depth -= 1
        self.bare = None
        return entries

    def _descend(self, start: int) -> None:
        self.depth += 1
        if self.depth > MOST_NESTING:
            self.refuse(
                f"Over {MOST_NESTING} levels of nesting. Use fewer brackets and powers.", start, start + 1
            )

    def _call(self, name: str, start: int) -> Call:
        if name not in _FUNCTIONS:
            self.refuse(f"The function `{name}` is not supported. Use one of {', '.join(_FUNCTIONS)}.", start)
        arguments = self._list(")")
        if len(arguments) > 1 and name in FUNCTIONS_OF_ONE:
            self.refuse(f"`{name}` takes one value, as in {name}(1d6/2).", start)
        return Call(name, arguments)

    def _dice(self, number: int | Node, faces: range | tuple[int, ...] | Node, start: int) -> Node:
        if type(number) is int:
            self.throws += number
            if self.throws > MOST_THROWS:
                self.refuse(checks.TOO_MANY_THROWS, start)
        if not (number and type(number) is int and type(faces) is range):
            self.is_simple = False
        return self._modified(Dice((self.typed, start, self.at), (), None, None, number, faces))

    def _faces(self, start: int) -> range | tuple[int, ...] | Node:
        if found := self.take(_SIZE):
            if found[1]:
                return checks.faces_of_size(self._number(found[1], start), self.since(start))
            if found[0] == "%" and self.dialect == AVRAE:
                return tuple(range(0, 100, 10))
            return _NAMED_FACES[found[0]]
        if self.peek() == "(":
            size, *others = self._list(")")
            if others:
                self.refuse("A die has one size. To list its faces, use braces, as in d{1,2,2}.", start)
            return size if has_dice(size) else checks.faces_of_size(constant(size), self.since(start))
        self.at += 1
        faces = []
        while True:
            if not (found := self.take(_FACE)):
                self.refuse("List the faces as whole numbers between braces, as in 2d{-1,2,2}.")
            faces.append(self.integer(found[1], found.start(1)))
            if found[2] == "}":
                return tuple(sorted(faces))

    def _braced(self, entries: list[Node], start: int) -> Node:
        if len(entries) > 1 or self.dialect == FOUNDRY:
            return self._modified(Group(self.since(start), (), None, None, entries))
        pool = Pool(self.since(start), (), None, None, entries[0], [], 0)
        has_constant = False
        for sign, part in _addends(entries[0], 1):
            if isinstance(part, Dice) and sign > 0 and not part.count:
                pool.members.append(part)
            elif has_dice(part):
                self.refuse(
                    "Braces with one entry pool its dice, so it may only add dice, as in {2d6+1d8}. "
                    "For its total, use ( ).",
                    start,
                )
            else:
                pool.bonus += sign * constant(part)
                has_constant = True
        if not pool.members:
            self.refuse("Braces with one entry pool its dice, and this has none. Use ( ).", start)
        node = self._modified(pool)
        if has_constant and not pool.count:
            self.refuse(
                "A constant in a pool joins each die, so it needs a count, as in {3d20+5}>=21. "
                "To add it once, put it after the braces.",
                start,
            )
        return node

    def _modified(self, term: Dice | Group | Pool, can_count: bool = True) -> Node:
        can_count = can_count and self.dialect != AVRAE
        self.bare = term if can_count else None
        if type(term) is not Dice:
            self.is_simple = False
        if self.text[self.at : self.at + 1] in _AFTER_ANY_TERM:
            return term
        modifiers = ModifierReader(self, term, can_count)
        modifiers.read()
        if modifiers.has_tests or len(term.modifiers) > 1:
            self.is_simple = False
            self._check(term)
        elif term.modifiers and type(term.modifiers[0]) is not Select:
            self.is_simple = False
        return Labelled(term, modifiers.damage_type) if modifiers.damage_type else term

    def _check(self, term: Dice | Group | Pool) -> None:
        if isinstance(term, Dice) and term.count and self.dialect is None:
            self._refuse_dice_as_target(term, term.count.success.place)
        if isinstance(term, Dice) and checks.is_plainly_sound(term):
            return
        if isinstance(term, Dice) and isinstance(term.faces, (range, tuple)):
            checks.refuse_endless(term.modifiers, term.faces)
        if self.dialect is None and not isinstance(term, Group):
            checks.refuse_misleading(term)

    def _refuse_dice_as_target(self, term: Dice, test: Place) -> None:
        """`1d20>1d20` spells a count of dice over 1 with the lowest 20 dropped, which nobody means."""
        found = _DICE_AS_TARGET.match(self.text, test[2] - 1)
        if found and isinstance(term.number, int) and int(found[2]) >= term.number:
            self.refuse(
                f"This would count dice and then drop them all with `d{found[2]}`. "
                "To compare two rolls, put spaces around the sign, as in 1d20 > 1d20.",
                test[1],
                found.end(),
            )


def _addends(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    """The parts of a sum, each with its sign, through any labels and brackets."""
    if isinstance(node, Labelled):
        yield from _addends(node.operand, sign)
    elif isinstance(node, Chain) and node.steps[0][0] in ("+", "-"):
        yield from _addends(node.first, sign)
        for operator, operand, _ in node.steps:
            yield from _addends(operand, sign if operator == "+" else -sign)
    else:
        yield sign, node
