"""Amounts as the charts write them: a number, or any expression of the dice language."""

from rulewright.engine import Character, DiceText, Play, roll_expression, total

Amount = DiceText

NONE = "0"


def rolled(play: Play, who: Character | None, amount: str, why: str, against: Character | None = None) -> int:
    if amount.isascii() and amount.isdecimal():
        return int(amount)
    return total(roll_expression(play, who, amount, why=why, against=against))
