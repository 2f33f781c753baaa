"""The flags and keys of the quick checks, which are a contract."""

import json
import subprocess
import sys

import pytest


def run(line):
    command = [sys.executable, "-m", "rulewright", "shimmer", *line.split(), "--json"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


CHECK = "success", "rolled", "natural", "total", "triumph", "disaster"
CONTEST = "success", "total", "vs_total", "triumph", "disaster", "vs_triumph", "vs_disaster"
EVEN = "contest --score 3 --aptitude aptitude --vs-score 1 --vs-aptitude aptitude"


@pytest.mark.parametrize(
    ("line", "values"),
    [
        (
            "check --score 1 --aptitude aptitude --threat 3 --dominance 1 --fate 10 --dice 16,2,3",
            (True, True, 16, 12, False, False),
        ),
        (
            "check --score 2 --aptitude mastery --fate 23 --dice 20,20",
            (False, False, None, None, False, False),
        ),
        (
            "check --score 2 --aptitude none --fate 5 --bonus 3 --no-crits --dice 9,1",
            (True, True, 1, 6, False, False),
        ),
        (f"{EVEN} --dice 20,20", (True, 23, 21, False, False, False, False)),
        (
            f"{EVEN} --dominance 1 --vs-threat 1 --vs-bonus 2 --dice 1,4,20,5",
            (False, 8, 18, False, True, True, False),
        ),
    ],
)
def test_results(line, values):
    keys = CHECK if line.startswith("check") else CONTEST
    assert json.loads(run(line).stdout) == {"result": dict(zip(keys, values, strict=True))}


@pytest.mark.parametrize(
    ("line", "odds"),
    [
        ("check --score 2 --aptitude aptitude --fate 15", ["7/20", "13/20", "1/20", "1/20"]),
        ("check --score 2 --aptitude aptitude --fate 23", ["0", "1", "0", "0"]),
        ("contest --score 0 --aptitude mastery --vs-score 0 --vs-aptitude aptitude", ["513/800", "287/800"]),
    ],
)
def test_odds(line, odds):
    keys = "success", "failure", "triumph", "disaster"
    assert json.loads(run(f"{line} --odds").stdout) == {"odds": dict(zip(keys, odds, strict=False))}


@pytest.mark.parametrize(
    ("dice", "message"), [("4", "Too few"), ("4,5,6", "Too many"), ("4,21", "cannot show")]
)
def test_wrong_dice_are_refused(dice, message):
    done = run(f"check --score 2 --aptitude none --fate 15 --dice {dice}")
    assert (done.returncode, message in done.stderr) == (2, True)
