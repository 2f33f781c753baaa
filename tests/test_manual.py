"""The commands, files and Python in the README and the docs run, and their links lead somewhere."""

import doctest
import re
import shlex
import shutil
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from rulewright.engine import load_game
from rulewright.files import formats
from rulewright.table.folder.folder import Folder
from tests.serving import Served
from tests.table.keeping import say

ROOT = Path(__file__).parents[1]
PAGES = {
    str(each.relative_to(ROOT)): each.read_text("utf-8")
    for each in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def blocks(text, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)


def commands():
    """Each with what it is shown to print. Those with a placeholder in capitals are patterns."""
    found = {}
    for text in PAGES.values():
        lines = re.findall("`(rulewright [^`]+)`", text) + [
            line for each in blocks(text, "sh") for line in each.splitlines()
        ]
        found |= {line.strip(): "" for line in lines if line.strip().startswith("rulewright ")}
        for block in blocks(text, "console"):
            found.update(re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE))
    return {
        line: shown
        for line, shown in found.items()
        if not re.search(r"\b[A-Z]{2,}\b|…", line.partition("#")[0])
    }


@pytest.mark.parametrize(("line", "shown"), commands().items())
def test_each_command_runs(run, monkeypatch, tmp_path, line, shown):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    words = shlex.split(line, comments=True)[1:]
    if words[0] in ("demo", "serve"):
        with Served(tmp_path / "data", *words) as served:
            assert httpx.get(served.owner, trust_env=False).status_code == 303
            assert words[0] == "serve" or served.client(0).view()["characters"]
        return
    if words[0] == "campaign":
        with closing(Folder(tmp_path / "data")) as folder:
            say(folder.create(load_game("bind"), "Fens"), "Hello")
        words += ["--data", "data"]
    elif len(words) <= 2 and "." not in line and words[-1] in ("roll", "odds", "check"):
        words.append("--help")  # The command is only named.
    elif words[0] in ("simulate", "compare", "sweep", "recheck") and not shown:
        words += ["--fights", "3"]
    elif words[0] in ("options", "builds", "sealed") and "--seed" in words:
        words.append("--help")  # A finding takes long to reproduce, so only its flags are checked.
    elif words[0] in ("options", "builds", "sealed"):
        words += ["--fights", "1", "--rounds", "1", *["--generations", "1"] * (words[0] == "builds")]
    elif "--best" in words:
        words += ["--rounds", "1", "--effort", "1000"]
    status, printed, error = run("", *words)
    assert (status, error) == (0, "")
    assert printed.strip()
    assert shown.strip() in printed


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if blocks(text, "pycon")])
def test_the_python_runs(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, bool(attempted)) == (0, True)


def test_each_whole_file_shown_is_sound():
    shown = [each for text in PAGES.values() for each in blocks(text, "toml") if each.startswith("format")]
    assert (
        [formats.read(each.encode(), "shown.toml").is_empty for each in shown] == [False] * len(shown) != []
    )


def test_the_tutorial_shows_the_whole_of_its_examples():
    tutorial = PAGES["docs/writing-a-game.md"]
    *game, _, variant = blocks(tutorial, "python")
    cairn = ROOT / "examples/cairn/cairn"
    code = (cairn / "__init__.py").read_text("utf-8")
    assert "\n\n".join(game) == code
    assert variant == (ROOT / "examples/steady-bind/steady_bind.py").read_text("utf-8")
    data = {line for file in cairn.glob("*.toml") for line in file.read_text("utf-8").splitlines()}
    assert {line for block in blocks(tutorial, "toml") for line in block.splitlines()} <= data
    for page in tutorial, PAGES["README.md"]:
        assert f" {len(code.splitlines())} lines" in page


def test_the_tutorials_test_passes(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/cairn")
    exec(blocks(PAGES["docs/writing-a-game.md"], "python")[-2], shown := {})
    shown["test_armor_comes_off_the_damage"]()


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    def is_there(path, anchor):
        target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
        headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else []
        return target.exists() and (
            not anchor or anchor in (re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings)
        )

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page])
    assert [each for each in links if not is_there(*each)] == []
