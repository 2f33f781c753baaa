"""BIND, except that Damage is never rolled."""

from rulewright.engine import Character, Play, load_game


def roll_damage(
    play: Play, who: Character | None, value: int, against: Character | None = None, why: str = "Damage"
) -> int:
    """A blow worth 7 deals 7, not 1D6+3."""
    return value


GAME = load_game("bind").variant("steady", "Steady BIND", roll_damage)
