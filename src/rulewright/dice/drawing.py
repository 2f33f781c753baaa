"""What every chart is made of: SVG that is safe inside a page, and follows its light or dark theme."""

from collections.abc import Iterable
from html import escape

# One unit is one pixel on a phone 360 wide.
WIDTH, FONT, LINE, CHARACTER = 360, 12, 18, 7
# Each stands out at least 3 to 1 on both white and near-black; the dashes tell lines apart without colour.
COLOURS = ("#2f7fd1", "#d9640d", "#1a9473", "#c45a9d", "#8a72e0", "#9a8418")
DASHES = ("none", "6 3", "2 3", "9 3 2 3", "4 5")


def picture(height: float, description: str, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH * 3 // 2}" '
        f'role="img" aria-label="{description}" font-family="system-ui, sans-serif" '
        f'font-size="{FONT}" fill="currentColor">{"".join(parts)}</svg>'
    )


def fitted(name: str, room: int) -> str:
    """A user's text, shortened and escaped, without the characters that XML forbids."""
    name = name if len(name) <= room else name[: room - 1] + "…"
    return escape("".join(character if character.isprintable() else " " for character in name))


def text(x: float, y: float, markup: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{markup}</text>'


def stroke(index: int) -> str:
    colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
    return (
        f'fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round" stroke-dasharray="{dashes}"'
    )
