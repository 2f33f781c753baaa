"""Fights a second, against release 0.1.0 in the same run. It needs a clone, to take that release from."""

import os
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

RELEASE, ROOT, TURNS = "4895838", Path(__file__).parents[1], 5
TIMER = """
import sys, time
from rulewright import lab
from rulewright.lab.tallying import play_batch
for line in sys.stdin:
    game, scene, fights, tactic = line.split()
    fight = lab.matchup(game, scene=int(scene), tactics={1: tactic, 2: tactic})
    began = time.process_time()
    play_batch([fight], 0, range(int(fights)))
    print(int(fights) / (time.process_time() - began), flush=True)
"""
DEMOS = {
    "bind": (5, 300, "straightforward"),
    "malleus": (1, 40, "straightforward"),
    "shimmer": (1, 120, "direct"),
    "saga": (1, 120, "bold"),
    "sirpas": (1, 70, "steady"),
}
"""Which of today's scenes is the release's demo, how many fights to time, and its default tactic."""


def timer(source):
    env = os.environ | {"PYTHONPATH": str(source / "src")}
    return subprocess.Popen(
        [sys.executable, "-c", TIMER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env
    )


def rate(process, *fight):
    print(*fight, file=process.stdin, flush=True)
    return float(process.stdout.readline())


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        packed = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(packed)) as archive:
            archive.extractall(folder, filter="data")
        ratios = {"demo": [], "duel": []}
        with timer(Path(folder)) as old, timer(ROOT) as new:
            for game in sys.argv[1:] or DEMOS:
                scene, fights, tactic = DEMOS[game]
                for kind, then, now, count in ("demo", 1, scene, fights), ("duel", 2, 2, 400):
                    alike = count, tactic
                    turns = [
                        (rate(old, game, then, *alike), rate(new, game, now, *alike)) for _ in range(TURNS)
                    ]
                    before, after = map(max, zip(*turns, strict=True))
                    ratios[kind].append(after / before)
                    print(f"{game:8} {kind}: {before:.0f}, then {after:.0f}: {after / before:.2f} times")
    for kind, each in ratios.items():
        print(f"Geometric mean, {kind}: {geometric_mean(each):.2f}")
