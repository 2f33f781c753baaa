"""Closed forms that count the throws of a pool of dice."""


def totals(count: int, sides: int) -> dict[int, int]:
    """For each total of `count` like dice, the number of ordered throws that give it.

    >>> totals(2, 3)
    {2: 1, 3: 2, 4: 3, 5: 2, 6: 1}
    """
    return dict(enumerate(_like_dice(count, sides), count))


def _like_dice(count: int, sides: int) -> list[int]:
    """The coefficients of (1 + x + ... + x^(sides-1))^count."""
    size = count * (sides - 1) + 1
    # Differentiating ((1 - x^s) / (1 - x))^n gives a recurrence of three terms, whatever s is.
    ways = [0] * sides + [1]
    for k in range((size - 1) // 2):
        ways.append(
            (
                (k + count) * ways[-1]
                + (k + 1 - sides - count * sides) * ways[-sides]
                + (count * (sides - 1) + sides - k) * ways[-sides - 1]
            )
            // (k + 1)
        )
    half = ways[sides:]
    return half + half[: size // 2][::-1]
