import json
import os
import socket
import subprocess
from importlib.metadata import version

import pytest

from tests.serving import RULEWRIGHT


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        (
            "bind check --bonus 2 --tn 10 --dice 3,4",
            {"result": {"dice": [3, 4], "total": 9, "tn": 10, "margin": -1, "outcome": "failure"}},
        ),
        (
            "bind check --bonus 2 --tn 10 --odds",
            {"odds": {"success": "5/18", "tie": "5/36", "failure": "7/12"}},
        ),
        ("bind check --bonus -9 --tn 10 --odds", {"odds": {"success": "0", "tie": "0", "failure": "1"}}),
        (
            "bind damage --bonus 5 --dr 3 --dice 3,4",
            {"result": {"expression": "2D6+1", "dice": [3, 4], "damage": 5}},
        ),
        ("bind damage --bonus -3", {"result": {"expression": "1", "dice": [], "damage": 1}}),
        (
            "bind damage --bonus -2 --odds",
            {
                "odds": {
                    "expression": "1D6-2",
                    "mean": "5/3",
                    "distribution": {"0": "1/3", "1": "1/6", "2": "1/6", "3": "1/6", "4": "1/6"},
                }
            },
        ),
    ],
)
def test_quick_checks(run, line, printed):
    code, out, _ = run(f"{line} --json")
    assert (code, json.loads(out)) == (0, printed)


def test_with_no_dice_it_rolls(run):
    result = json.loads(run("bind check --bonus 1 --tn 7 --json")[1])["result"]
    assert result["total"] == sum(result["dice"]) + 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bind check --bonus 0 --tn 7 --dice 3", "Too few"),
        ("bind check --bonus 0 --tn 7 --dice 3,4,5", "Too many"),
        ("bind check --bonus 0 --tn 7 --dice 0,7", "cannot show 0"),
        ("bind check --bonus 0 --tn 7 --dice a,b", "whole numbers"),
        ("bind check --bonus 0 --tn 7 --dice 3,4 --odds", "one or the other"),
        ("bind damage --bonus 0 --dr -1", "--dr"),
        ("demo chess", "Choose from: bind"),
        ("demo --scene 99", "has no scene 99"),
        ("chess", "No such command"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, line, message):
    code, out, err = run(line)
    assert (code, out) == (2, "")
    assert message in err


def test_a_port_in_use_and_a_bad_public_url_are_named(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = run(f"serve --data {tmp_path / 'a'} --port {taken.getsockname()[1]}")
    assert (code, "Choose another with --port" in err) == (2, True)
    code, _, err = run(f"serve --data {tmp_path / 'b'} --port 0 --public-url play.example.org")
    assert (code, "https://" in err) == (2, True)


def test_games_and_version(run):
    assert "bind" in [each["id"] for each in json.loads(run("games --json")[1])["games"]]
    assert run("--version")[1] == f"rulewright {version('rulewright')}\n"


@pytest.mark.parametrize("line", ["--help", "games", "bind check --help", "bind damage --bonus 1 --odds"])
def test_output_survives_a_cp1252_console(line):
    done = subprocess.run(
        [*RULEWRIGHT, *line.split()], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, done.stderr, bool(done.stdout)) == (0, b"", True)
