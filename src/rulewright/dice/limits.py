"""How much one expression may ask for. Past a limit it is refused, never trimmed."""

MOST_CHARACTERS = 2_000
MOST_NESTING = 50
MOST_DICE = 10_000
"""In one term, before any explode."""
MOST_THROWS = 100_000
MOST_SIDES = 10**12
LARGEST_VALUE = 10**100
MOST_MODIFIER_STEPS = 1_000_000
"""Dice times the modifiers that look at them, over a whole roll."""
CUT_OFF_ONE_IN = 10**9
"""Odds leave out at most one chance in this many, and only for an open explosion."""
