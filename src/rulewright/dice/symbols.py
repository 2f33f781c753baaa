"""The pictures that stand for modifiers and damage types."""

KEEP_HIGHEST = "\U0001f53a"
KEEP_LOWEST = "\U0001f53b"
COMPOUND = "\u2757"
REROLL = "\U0001f504"
MODIFIER_SYMBOLS = KEEP_HIGHEST + KEEP_LOWEST + COMPOUND + REROLL

DAMAGE_TYPES = {
    "\U0001f9ea": "acid",
    "\u2744": "cold",
    "\U0001f4a2": "battering",
    "\u26a1": "electric",
    "\U0001f525": "fire",
    "\U0001f9e0": "psychic",
    "\U0001f31f": "radiant",
    "\u2623": "toxic",
    "\u2620": "withering",
    "\U0001fa78": "wounding",
}
DAMAGE_SYMBOLS = "".join(DAMAGE_TYPES)

MEANINGS = {
    KEEP_HIGHEST: "Keep the highest",
    KEEP_LOWEST: "Keep the lowest",
    COMPOUND: "Explode",
    REROLL: "Reroll",
    **{symbol: f"{name.capitalize()} damage" for symbol, name in DAMAGE_TYPES.items()},
}
"""For buttons."""
