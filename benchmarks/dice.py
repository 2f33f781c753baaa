"""Times the dice language against icepool (odds) and d20 (rolls), and checks that the answers agree.

Run `python benchmarks/dice.py`. It exits 1 if an answer differs or a target is missed.
"""

import gc
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from platform import python_version
from statistics import fmean, geometric_mean
from time import perf_counter
from typing import Any

import d20  # type: ignore[import-untyped]
import icepool  # type: ignore[import-untyped]
from icepool import Again, Die, Pool, d

import rulewright
from rulewright.dice import parse

ODDS_TARGET, ROLL_TARGET = 20, 5
SECONDS_EACH = 0.6
CUT_OFF = Fraction(1, 10**9)

# Each explosion's depth is the least at which icepool, too, is wrong with a chance of 1 in 10^9 at most.
HEADLINE: dict[str, Callable[[], Die]] = {
    "3d6": lambda: 3 @ d(6),
    "4d6kh3": lambda: d(6).highest(4, 3),
    "100d6": lambda: 100 @ d(6),
    "300d6": lambda: 300 @ d(6),
    "10d10!!": lambda: 10 @ d(10).explode(depth=9),
    "10d10!!kh5": lambda: d(10).explode(depth=9).highest(10, 5),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "100d10kh50": lambda: d(10).highest(100, 50),
    "40d10>=8f1": lambda: 40 @ d(10).map(lambda face: (face >= 8) - (face == 1)),
    "(1d20)d12": lambda: d(20) @ d(12),
    "1d100*1d100": lambda: d(100) * d(100),
    "{3d12+4d10+3d8+2d6}kh5": lambda: Pool({d(12): 3, d(10): 4, d(8): 3, d(6): 2}).highest(5).sum(),
}
OTHERS: dict[str, Callable[[], Die]] = {
    "1d20+5": lambda: d(20) + 5,
    "2d20kh1+7 >= 15": lambda: d(20).highest(2) + 7 >= 15,
    "8d6+4d8+2d10+5": lambda: 8 @ d(6) + 4 @ d(8) + 2 @ d(10) + 5,
    "50d20-30d12": lambda: 50 @ d(20) - 30 @ d(12),
    "floor(8d6/2)": lambda: 8 @ d(6) // 2,
    "20dF": lambda: 20 @ Die([-1, 0, 1]),
    "12d6ro<=2": lambda: 12 @ d(6).reroll([1, 2], depth=1),
    "30d8ro1kl12": lambda: d(8).reroll([1], depth=1).lowest(30, 12),
    "15d12dh4dl4": lambda: d(12).middle(15, 7),
    "12d100kh4": lambda: d(100).highest(12, 4),
    "1d6!": lambda: d(6).explode(depth=11),
    "12d6!kh4": lambda: d(6).explode_to_pool(12, depth=12).highest(4).sum(),
    "20d10!10>=8": lambda: 20 @ Die([0] * 7 + [1, 1, Again + 1], again_depth=10, again_end=0),
    "max(3d6,2d10,1d20)": lambda: icepool.highest(3 @ d(6), 2 @ d(10), d(20)),
    "{3d6,2d10,1d20,4d4}kh2": lambda: Pool([3 @ d(6), 2 @ d(10), d(20), 4 @ d(4)]).highest(2).sum(),
}
# Spellings that mean the same to both libraries.
ROLLS = (
    "1d20",
    "1d20+5",
    "3d6",
    "2d20kh1+5",
    "4d6kh3",
    "1d8+2d6+3",
    "8d6",
    "4d6ro1",
    "6d6e6",
    "(2d6+3)*2",
    "100d6",
)


def forget_odds() -> None:
    """Empty both libraries' caches. icepool's dice remember their sums, and its evaluators their states."""
    parse.cache_clear()
    for cache in ICEPOOL_CACHES:
        cache()


def icepool_caches() -> list[Callable[[], None]]:
    clears = []
    for name, module in list(sys.modules.items()):
        for label, thing in vars(module).items() if name.startswith("icepool") else ():
            if hasattr(thing, "cache_clear"):
                clears.append(thing.cache_clear)
            elif isinstance(thing, dict) and label.endswith("cache"):
                clears.append(thing.clear)
            elif isinstance(thing, icepool.MultisetEvaluator):
                clears.append(partial(forget_states, thing))
    return clears


def forget_states(evaluator: Any) -> None:
    for label, cache in vars(evaluator).items():
        if "cache" in label:
            cache.clear()


ICEPOOL_CACHES = icepool_caches()


def best_times(calls: list[Callable[[], Any]], before: Callable[[], None] = lambda: None) -> list[float]:
    """The least time of each call. They take turns, so that a busy spell slows them all alike."""
    best, runs, deadline = [float("inf")] * len(calls), 0, perf_counter() + SECONDS_EACH
    gc.collect()
    while runs < 3 or perf_counter() < deadline:
        for index, call in enumerate(calls):
            before()
            start = perf_counter()
            call()
            best[index] = min(best[index], perf_counter() - start)
        runs += 1
    return best


def our_fractions(text: str) -> dict[int, Fraction]:
    return rulewright.odds(text).outcomes


def their_fractions(theirs: Callable[[], Die]) -> Any:
    return theirs().probabilities()


def same_odds(ours: rulewright.Distribution, theirs: Die) -> bool:
    chances: dict[int, Fraction] = dict(zip(map(int, theirs), theirs.probabilities(), strict=True))
    totals, never = {*ours.outcomes, *chances}, Fraction(0)
    difference = sum((abs(ours.outcomes.get(n, never) - chances.get(n, never)) for n in totals), never)
    # We leave the cut-off out. icepool moves its own onto other totals, where it counts twice.
    return difference <= (ours.cut_off + 2 * CUT_OFF if ours.cut_off else 0)


def measure_odds(title: str, cases: dict[str, Callable[[], Die]]) -> list[str]:
    print(f"\n{title:<26}{'ours, ms':>10}{'icepool, ms':>13}{'ratio':>8}{'with fractions':>16}")
    faults, ratios, listed_ratios = [], [], []
    for text, theirs in cases.items():
        if not same_odds(rulewright.odds(text), theirs()):
            faults.append(f"The odds of {text} differ from icepool's.")
        calls: list[Callable[[], Any]] = [
            partial(rulewright.odds, text),
            theirs,
            partial(our_fractions, text),
            partial(their_fractions, theirs),
        ]
        ours, peer, ours_listed, peer_listed = best_times(calls, forget_odds)
        ratios.append(peer / ours)
        listed_ratios.append(peer_listed / ours_listed)
        print(f"{text:<26}{ours * 1e3:>10.3f}{peer * 1e3:>13.3f}{ratios[-1]:>8.1f}{listed_ratios[-1]:>16.1f}")
        if ours > peer:
            faults.append(f"The odds of {text} are slower than icepool's.")
    print(f"{'geometric mean':<49}{geometric_mean(ratios):>8.1f}{geometric_mean(listed_ratios):>16.1f}")
    if cases is HEADLINE and geometric_mean(ratios) < ODDS_TARGET:
        faults.append(f"Odds are under {ODDS_TARGET} times icepool's speed.")
    return faults


def rolled(roll: Callable[[str], Any], forget: Callable[[], None] | None, text: str) -> int:
    """The sum of 100 rolls, each read afresh if `forget` is there to empty the cache of expressions."""
    total = 0
    for _ in range(100):
        if forget:
            forget()
        total += roll(text).total
    return total


def measure_rolls() -> list[str]:
    print(f"\n{'Rolls':<14}{'cold: ours, us':>17}{'d20':>8}{'ratio':>7}", end="")
    print(f"{'cached: ours, us':>19}{'d20':>8}{'ratio':>7}")
    roller = d20.Roller()
    both, forgets = (rulewright.roll, roller.roll), (parse.cache_clear, roller._parse_cache.clear)
    faults, ratios = [], []
    for text in ROLLS:
        odds = rulewright.odds(text)
        for roll in both:
            if abs(fmean(roll(text).total for _ in range(2500)) - odds.mean) > 5 * odds.spread / 2500**0.5:
                faults.append(f"The rolls of {text} by {roll.__module__} stray from its mean.")
        first = best_times([partial(rolled, *pair, text) for pair in zip(both, forgets, strict=True)])
        again = best_times([partial(rolled, roll, None, text) for roll in both])
        ratios.append((first[1] / first[0], again[1] / again[0]))
        print(
            f"{text:<14}{first[0] * 1e4:>17.1f}{first[1] * 1e4:>8.1f}{ratios[-1][0]:>7.1f}"
            f"{again[0] * 1e4:>19.1f}{again[1] * 1e4:>8.1f}{ratios[-1][1]:>7.1f}"
        )
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    print(f"{'geometric mean':<39}{means[0]:>7.1f}{means[1]:>34.1f}")
    if min(means) < ROLL_TARGET:
        faults.append(f"Rolls are under {ROLL_TARGET} times d20's speed.")
    return faults


def main() -> int:
    print(f"Python {python_version()}, icepool {version('icepool')}, d20 {version('d20')}")
    faults = [*measure_odds("Odds", HEADLINE), *measure_odds("Other odds", OTHERS), *measure_rolls()]
    print("\n" + ("\n".join(faults) or "The answers agree, and every target is met."))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
