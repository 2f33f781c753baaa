"""`rulewright roll` and `rulewright odds`, as a user runs them."""

import csv
import json
import os
import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from rulewright.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the command line, and gives what it printed: the output on success, else the error."""
    monkeypatch.setenv("COLUMNS", "80")
    digits = sys.get_int_max_str_digits()

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["rulewright", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, error = capsys.readouterr()
        assert (stopped.value.code or 0) == code
        assert not (out if code else error)
        return error or out

    yield run
    sys.set_int_max_str_digits(digits)


def test_roll_shows_the_dice_the_damage_and_the_comment(run):
    shown = run("roll", "3d6kh2+1[fire] on the ogre", "--dice", "1,4,5")
    assert shown == "3d6kh2 (~1~, 4, 5)+1[fire] = 10 (10 fire)  # on the ogre\n"


def test_roll_as_json(run):
    report = json.loads(run("roll", "2d6🔺🔥", "--dice", "3,4", "--json"))
    assert (report["total"], report["damage"]) == (4, {"fire": 4})
    assert [(die["value"], die["kept"]) for die in report["dice"]] == [(3, False), (4, True)]
    assert "damage" not in json.loads(run("roll", "2d6", "--json"))


@pytest.mark.parametrize(
    ("arguments", "total"),
    [
        (["-7/2"], -4),
        (["-d6+2dF", "--dice", "3,-1,0"], -4),
        (["--dice", "-1,-1", "2dF"], -2),
        (["1d20", "+", "5", "adv", "--dice", "3, 9"], 14),
        (["-7/2", "--dialect", "avrae"], -3),
    ],
)
def test_roll_takes_leading_minuses_and_unquoted_words(run, arguments, total):
    assert json.loads(run("roll", *arguments, "--json"))["total"] == total


def test_times_rolls_on_from_one_seed_or_one_list(run):
    lines = run("roll", "1d1000000", "--seed", 3, "--times", 4).splitlines()
    assert len(set(lines)) == 4
    assert lines == run("roll", "1d1000000", "--seed", 3, "--times", 4).splitlines()
    report = json.loads(run("roll", "2d6", "--dice", "1,2,3,4", "--times", 2, "--json"))
    assert [each["total"] for each in report["rolls"]] == [3, 7]


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_other_readings_take_one_line(run, command):
    note = run(command, "4d6r<2k3").splitlines()[-1]
    assert all(tool in note for tool in ("Roll20", "Foundry", "Avrae"))
    assert "Note" not in run(command, "4d6r<2k3", "--dialect", "foundry")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["roll", "4d6 kh3", "--json"], "      ^^^"),
        (["roll", ""], "empty"),
        (["roll", "2d6", "--dice", "1,2,3"], "Too many"),
        (["roll", "2d6", "--dice", "1,x"], "whole numbers"),
        (["roll", "2d6", "--dice", "1,2", "--seed", 1], "one or the other"),
        (["roll", "2d6", "--times", 0], "from 1 to"),
        (["roll", "10000d6", "--times", 101], "Lower --times"),
        (["roll", "2d6", "--sed", 1], "no option --sed"),
        (["odds", "2d6", "--dialect", "x"], "no dialect"),
        (["odds", "6/(1d2-1)"], "Division by zero"),
        (["odds", "2d6", "--json", "--csv", "-"], "Only one"),
        (["odds", "2d6", "--csv", "."], "Cannot write"),
    ],
)
def test_bad_input_exits_2_with_one_message(run, arguments, cause):
    assert cause in run(*arguments, code=2)


def test_odds_as_json(run):
    report = json.loads(run("odds", "-2d2", "--json"))
    assert report["outcomes"] == {"-4": "1/4", "-3": "1/2", "-2": "1/4"}
    assert (report["mean"], report["cut_off"]) == ("-3", "0")
    several = json.loads(run("odds", "1d2", "1d3", "--json"))["expressions"]
    assert [(each["expression"], each["mean"]) for each in several] == [("1d2", "3/2"), ("1d3", "2")]


def test_odds_print_fractions_of_any_length(run):
    assert Fraction(json.loads(run("odds", "9000d6kh1", "--json"))["outcomes"]["1"]) == Fraction(1, 6**9000)


def test_odds_chart_rolls_side_by_side(run):
    lines = run("odds", "2d2", "1d4[b]").splitlines()
    assert lines[:2] == [
        "2d2: mean 3, spread 0.71, from 2 to 4",
        "1d4[b]: mean 2.5, spread 1.12, from 1 to 4",
    ]
    total, chance, at_least, bar, other_chance, other_at_least, other_bar = lines[-2].split()
    assert (total, chance, at_least, other_chance, other_at_least) == (
        "3",
        "50.00%",
        "75.00%",
        "25.00%",
        "50.00%",
    )
    assert len(bar) == pytest.approx(2 * len(other_bar), abs=1)


def test_a_wide_chart_groups_its_totals_and_a_sparse_one_does_not(run):
    assert "101 to 150 5.00% 90.00%" in " ".join(run("odds", "1d1000").split())
    assert [line.split()[0] for line in run("odds", "1d3*1000").splitlines()[-3:]] == ["1000", "2000", "3000"]


def test_odds_write_csv_and_svg(run, tmp_path):
    run("odds", "-1d2", "2d2🔺", "--csv", tmp_path / "a.csv", "--svg", tmp_path / "a.svg")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [
        ["expression", "total", "chance", "at_least", "numerator", "denominator"],
        ["'-1d2", "-2", "0.5", "1.0", "1", "2"],
        ["'-1d2", "-1", "0.5", "0.5", "1", "2"],
        ["2d2🔺", "1", "0.25", "1.0", "1", "4"],
        ["2d2🔺", "2", "0.75", "0.75", "3", "4"],
    ]
    assert "2d2🔺: mean 1.75" in ElementTree.parse(tmp_path / "a.svg").getroot().get("aria-label")
    assert run("odds", "1d2", "--svg", "-").startswith("<svg")


MAIN = "from rulewright.cli import main; main()"


def in_new_process(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, check=True, env=os.environ | environment).stdout


@pytest.mark.parametrize(("command", "expected"), [("roll", b" fire)"), ("odds", b"###")])
def test_output_survives_a_legacy_console(command, expected):
    assert expected in in_new_process(MAIN, command, "2d6🔥", PYTHONIOENCODING="cp1252")


def test_roll_imports_no_web_or_lab_code():
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {MAIN}"
    imported = set(in_new_process(script, "roll", "1d6").decode().split())
    assert "rulewright.dice.parser" in imported
    assert not imported & {
        "rulewright.web",
        "rulewright.lab",
        "rulewright.table",
        "litestar",
        "uvicorn",
        "jinja2",
    }
