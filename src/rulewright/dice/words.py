"""The words around a roll: advantage and disadvantage, and the comment."""

import re

from rulewright.dice.advice import refuse_leftover
from rulewright.dice.errors import DiceError, Place
from rulewright.dice.modifiers import RELATION, SPELLING
from rulewright.dice.parser import D, Parser
from rulewright.dice.tree import Dice, Node, Select, walk

_ADVANTAGE = re.compile(r" *(?<![0-9a-z])(adv(?:antage)?|dis(?:advantage)?)(?![0-9a-z])")
_MARKED_COMMENT = re.compile("#|//")
_DICE = r"[dw](?: *[0-9]++|%|f(?:\.[12])?|[({][^ ]*)"
# Atomic, as the parser is: it takes the longest spelling and never goes back.
_NOTATION = re.compile(
    rf"(?:{_DICE}|(?>{SPELLING}))(?>{SPELLING}|(?:{RELATION})(?: *-?[0-9])?|[0-9])*+(?![^\W_])"
)
_D = re.compile(D)


def read_advantage(parser: Parser) -> list[Place]:
    """Pass each `adv` or `dis` that comes next, and say where they stand."""
    words = []
    while found := parser.take(_ADVANTAGE):
        words.append(parser.since(found.start(1)))
    return words


def apply_advantage(parser: Parser, root: Node, words: list[Place]) -> None:
    """Make the first plain d20 the higher or lower of two, unless the words cancel."""
    die = next((node for node in walk(root) if isinstance(node, Dice) and _is_plain_d20(node)), None)
    if die is None:
        raise DiceError(
            "Advantage and disadvantage need a plain 1d20 in the roll. "
            "For other dice, keep the highest or lowest, as in 2d12kh1.",
            words[0],
        )
    kinds = {parser.text[start] for _, start, _ in words}
    if kinds == {"a"}:
        die.number, die.modifiers, die.rewritten = 2, [Select(keeps=True, highest=1)], "2d20kh1"
    elif kinds == {"d"}:
        die.number, die.modifiers, die.rewritten = 2, [Select(keeps=True, lowest=1)], "2d20kl1"


def _is_plain_d20(dice: Dice) -> bool:
    return dice.number == 1 and dice.faces == range(1, 21) and not (dice.modifiers or dice.count)


def read_comment(parser: Parser) -> str:
    """The rest of the text, which is refused unless it is a comment."""
    character = parser.peek()
    if character and not parser.take(_MARKED_COMMENT):
        if not (character.isalpha() and parser.text[parser.at - 1] == " "):
            refuse_leftover(parser, "an operator such as `+`", bool(parser.bare))
        _refuse_stray_notation(parser)
    return parser.typed[parser.at : len(parser.text)].strip()


def _refuse_stray_notation(parser: Parser) -> None:
    """Taking `4d6 kh3` for 4d6 and a comment would give the wrong roll without a word."""
    found = _NOTATION.match(parser.text, parser.at)
    if found and (found[0] in ("kh", "kl", "df", "d%") or any(map(str.isdigit, found[0]))):
        if _D.match(found[0]):
            cure = "Put an operator such as `+` before dice, or close the gap before a modifier"
        else:
            cure = "A modifier must touch its dice, as in 4d6kh3. Close the gap"
        parser.refuse(f"{cure}; for a comment, put `#` before it.", *found.span())
