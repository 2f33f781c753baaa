"""Mirror matches: the expert against each game's default tactic, and each against a plainer one.

Each set of dice is played twice, with the tactics changing sides, so two that play alike come out even.
"""

import sys
from functools import partial
from math import sqrt
from statistics import mean
from time import perf_counter

from rulewright import lab
from rulewright.engine import load_game
from rulewright.lab.running import Job, Runner
from rulewright.lab.tallying import Tally, bout_of

MIRRORS = {
    "bind": ("asha", 200, "straightforward"),
    "malleus": ("roslyn", 60, "straightforward"),
    "shimmer": ("kestrel", 60, None),
    "saga": ("ella", 40, "bold"),
    "sirpas": ("mara", 80, "steady"),
}
"""A hero of each demo, the sets of dice, and the default tactic of 0.1.0 if another has taken its place."""
PLAINER_PAIRS, QUICK_PAIRS = 25, 500


def play_both_ways(fights, seed, numbers):
    tally = Tally()
    for number in numbers:
        won = lost = 0
        for side, fight in zip("AB", fights, strict=True):
            winner, _ = bout_of(fight, seed, number, paired=True).play()
            won, lost = won + (winner == side), lost + (winner not in (side, None))
        tally.update([("fights",), ("pair", won, lost)])
    return [tally, Tally()]


def mirror(game, cast, tactic, pairs, other=None, workers=None):
    """Its share of the fights that were decided, and a line about it."""
    fight = partial(lab.matchup, game, [f"A: {cast}", f"B: {cast}"])
    sides = [{ours: tactic} | ({theirs: other} if other else {}) for ours, theirs in ("AB", "BA")]
    began = perf_counter()
    with Runner(1, workers) as runner:
        runner.run([job := Job(*(fight(tactics=each) for each in sides), player=play_both_ways)], pairs)
    counts = [(key[1], key[2], times) for key, times in job.tallies[0].items() if key[0] == "pair"]
    won, lost = (sum(count[place] * count[2] for count in counts) for place in (0, 1))
    share = won / (won + lost)
    error = sqrt(sum(times * (ours - share * (ours + theirs)) ** 2 for ours, theirs, times in counts))
    return share, (
        f"{game:8} {cast:16} won {won}, lost {lost}, drew {2 * pairs - won - lost}: "
        f"{share:.1%} ± {196 * error / (won + lost):.1f}, in {perf_counter() - began:.0f} s"
    )


if __name__ == "__main__":
    shares = []
    for game in sys.argv[1:] or MIRRORS:
        cast, pairs, plainer = MIRRORS[game]
        share, line = mirror(game, cast, "expert", pairs)
        shares.append([share] * 2)
        print("Expert against the default:", line, flush=True)
        if plainer:
            shares[-1][1], line = mirror(game, cast, "expert", PLAINER_PAIRS, plainer)
            print(f"Expert against {plainer}:", line, flush=True)
            default = load_game(game).tactic()
            print(f"The default against {plainer}:", mirror(game, cast, default, QUICK_PAIRS, plainer)[1])
    now, then = map(mean, zip(*shares, strict=True))
    print(f"Means: {now:.0%} against the default, {then:.0%} against the plainer.")
