"""Giving each character in view a name of their own."""

from rulewright.engine import Character, World


def free_name(world: World, character: Character, *, numbered: bool) -> str:
    """Those in view are numbered without regard to the hidden, or a gap would give them away."""
    taken = {
        each.name for each in world.cast if each.id != character.id and (character.hidden or not each.hidden)
    }
    stem = character.name.rstrip("0123456789").rstrip()[:55] or character.name[:55]
    if not numbered and character.name not in taken and f"{character.name} 1" not in taken:
        return character.name
    number = 1 + (stem in taken)
    while f"{stem} {number}" in taken:
        number += 1
    return f"{stem} {number}"


def reveal(world: World, character: Character) -> None:
    if character.hidden:
        character.hidden = False
        character.name = free_name(world, character, numbered=False)
