"""An author's likely mistakes each get an error that says what to write instead."""

import random
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from rulewright import engine as rw
from rulewright import lab
from rulewright.table.refusals import Refusal
from rulewright.testing import check_game
from rulewright.testing.random_play import scene_table
from tests.table.sitting import Sitting


@pytest.fixture
def embers(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples/embers")
    import embers

    return embers


def test_a_list_field():
    with pytest.raises(TypeError, match=r"Hero\.gear holds a list.*Use a tuple"):

        class Hero(rw.Character):
            gear: list[str] = []


def test_a_missing_tag_or_default(embers):
    class Untagged(rw.Act):
        pass

    class Hero(rw.Character, tag="hero", kw_only=True):
        luck: int

    with pytest.raises(rw.RuleFault, match=r'class Untagged\(\.\.\., tag="untagged"\)'):
        replace(embers.GAME, actions=[Untagged])
    with pytest.raises(rw.RuleFault, match=r"Give Hero\.luck a default"):
        replace(embers.GAME, character=Hero)


def test_a_variant_of_a_rule_that_is_not_there():
    def roll_damag(play): ...

    def roll_damage(play): ...

    with pytest.raises(rw.RuleFault, match="Did you mean 'roll_damage'"):
        rw.load_game("bind").variant("mine", "Mine", roll_damag)
    with pytest.raises(rw.RuleFault, match="must take: play, who, value, against, why"):
        rw.load_game("bind").variant("mine", "Mine", roll_damage)


def rolling_for_ever(play, who, *_):
    return next(n for n in count() if play.roll(who, 1, 6, why="hit", repeat=n) > 6)


def spinning(*_):
    while True:
        pass


@pytest.mark.parametrize(
    ("hits", "advice"),
    [
        (rolling_for_ever, "use `play.until`"),
        (spinning, "use `play.until`.*It is in Strike.rule"),
        (lambda *_: random.randint(0, 3), r"write `play.roll\("),
        (
            lambda play, who, *_: play.roll(who, random.Random().randint(1, 9), 6, why="hit") % 3,
            r"write `play.roll\(",
        ),
    ],
)
def test_the_kit_says_what_to_write(embers, monkeypatch, tmp_path, hits, advice):
    monkeypatch.setattr(embers, "hits", hits)
    with pytest.raises((rw.RuleFault, Refusal, AssertionError), match=advice):
        check_game(embers.GAME, tmp_path, patience=1 if hits is spinning else 120)


def test_a_kept_figure_that_reads_more_than_it_names(embers, monkeypatch, tmp_path):
    @rw.kept("might")
    def vigour(who):
        return who.might + who.heart

    monkeypatch.setattr(embers.Duellist, "vigour", vigour, raising=False)
    hits = embers.hits
    monkeypatch.setattr(embers, "hits", lambda play, who, _, *rest: hits(play, who, who.vigour, *rest))
    with pytest.raises(AssertionError, match="Name all that it reads"):
        check_game(embers.GAME, tmp_path)


def test_a_turn_that_never_ends(embers, monkeypatch, tmp_path):
    monkeypatch.setattr(embers, "hits", lambda *_: 0)
    monkeypatch.setattr(rw, "end_turn", lambda who: None)
    with pytest.raises(rw.RuleFault, match="use something up or end the turn"):
        check_game(embers.GAME, tmp_path)
    assert lab.simulate(embers.GAME, fights=2).unfinished == 2


def test_the_table_outlives_a_rule_that_rolls_for_ever(embers, monkeypatch, tmp_path):
    at = Sitting(scene_table(embers.GAME, tmp_path, embers.GAME.scenes[1]))
    with monkeypatch.context() as patch:
        patch.setattr(embers, "hits", rolling_for_ever)
        with pytest.raises(
            Refusal, match=r"Nothing was changed\. For its author: A rule goes round for ever"
        ):
            at.send(at.gm, type="auto", anyone=True)
    at.send(at.gm, type="auto", anyone=True)
    at.table.close()
