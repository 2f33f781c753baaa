"""Setting a fight up from a game's scenes, the names of its stock, or users' files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from rulewright.engine import Character, Game, Piece, Tactic, World
from rulewright.engine.grid import OPEN
from rulewright.engine.plain import loosely
from rulewright.engine.registry import load_game
from rulewright.engine.sheets import LIKE, read_character, stock_name
from rulewright.errors import RulewrightError
from rulewright.files import formats
from rulewright.files.documents import Document, Member
from rulewright.files.house_rules import HouseRules
from rulewright.lab.matchups import USUAL_ROUNDS, Matchup, Troop

OPEN_FIELD = (OPEN.code * 12,) * 10
MOST_ROUNDS = 10_000


def troops_of(members: Iterable[Member], side: str = "") -> list[Troop]:
    return [
        Troop(each.sheet, each.character.name, side or each.character.side, each.count) for each in members
    ]


def _stock(game: Game, name: str) -> str:
    """In the singular or the plural."""
    endings = ("s", ""), ("es", ""), ("ves", "f"), ("ies", "y"), ("men", "man")
    guesses = [
        name,
        *(name[: -len(plural)] + one for plural, one in endings if name.lower().endswith(plural)),
    ]
    known = set(map(loosely, game.content.stock))
    return stock_name(game.content, next((each for each in guesses if loosely(each) in known), name))


def listed(rules: HouseRules, words: str, side: str, *, from_files: bool = True) -> Iterator[Troop]:
    """From a list like "2 goblins, ogre, wren.toml"."""
    parts = [each.strip() for each in words.split(",") if each.strip()]
    if not parts:
        raise RulewrightError('A side needs somebody in it, as in "2 goblin, ogre".')
    for part in parts:
        counted = re.fullmatch(r"(\d{1,6}) *[x×]? +(.+)", part)
        count, name = (int(counted[1]), counted[2]) if counted else (1, part)
        if not count:
            raise RulewrightError(f"{part!r} is nobody. Give a number from 1.")
        if not (from_files and formats.is_a_file(name)):
            stock = _stock(rules.game, name)
            yield Troop({LIKE: stock}, stock, side, count)
            continue
        document = formats.load(Path(name), rules)
        if document.packs or document.switches or not document.everyone:
            raise RulewrightError(f"{name} holds {document.summary}. Give house rules with --rule.")
        for each in troops_of(document.everyone, side):
            yield Troop(each.sheet, each.name, side, each.count * count)


def named_sides(rules: HouseRules, sides: Iterable[str], *, from_files: bool = True) -> list[Troop]:
    """A side is called what comes before a colon, or else by its list."""
    troops: list[Troop] = []
    for number, words in enumerate(sides, 1):
        called = re.fullmatch(r"\s*([^:,/\\]+?) *:(?![\\/])(.*)", words, re.DOTALL)
        name, words = (called[1], called[2]) if called else (re.sub(r"[^,]*[/\\]", "", words), words)
        name = " ".join(name.split())[:55]
        if name in (each.side for each in troops):
            name = f"{name} ({number})"
        troops += listed(rules, words, name, from_files=from_files)
    return troops


def scene_troops(game: Game, number: int) -> tuple[list[Troop], tuple[str, ...]]:
    """And the scene's map, if it has one."""
    scene = game.scene(number)
    sheets = [{LIKE: stock, **changes} if stock else changes for stock, changes in scene.cast]
    return troops_of(Member(read_character(game, each), each) for each in sheets), scene.rows


def under_way(rules: HouseRules, world: World) -> Matchup:
    """The fight in a world, as it stands."""
    assert world.fight
    pieces = [each for each in world.all(Piece) if not (isinstance(each, Character) and each.retired)]
    return Matchup(rules, _under_way=(rules, tuple(map(copy, pieces))))


def _loaded(file: Path, rule_files: Sequence[str]) -> Document:
    """It may name what the rule files add, and they have the last word."""
    if not rule_files:
        return formats.load(file)
    document = formats.load(file, formats.under(HouseRules(formats.game_of(file)), rule_files))
    return replace(document, rules=formats.under(document.rules, rule_files))


def matchup(
    game: str | PathLike[str] | Game,
    sides: Sequence[str] = (),
    *,
    rules: Sequence[str] = (),
    tactics: Mapping[Any, str | Tactic] = {},
    scene: int = 1,
    map: bool | None = None,
    rounds: int = USUAL_ROUNDS,
) -> Matchup:
    """A fight to study.

    `game` is a game or its id, or a file whose characters and encounter take part. Each of `sides` is a
    list like "2 goblin, ogre"; with nobody named, the fight is one of the game's scenes. `rules` are as
    for `Matchup.changing`, and `tactics` are by side's name or number. `map` is by default whatever
    the encounter or scene has. A fight still going after `rounds` is a draw.
    """
    if not 1 <= rounds <= MOST_ROUNDS:
        raise RulewrightError(f"The round limit is from 1 to {MOST_ROUNDS:,}, not {rounds}.")
    if isinstance(sides, str) or isinstance(rules, str):
        raise RulewrightError('`sides` and `rules` are lists, as in ["2 goblin", "ogre"].')
    sides, rules = [str(each) for each in sides], [str(each) for each in rules]
    rule_files = [each for each in rules if formats.is_a_rule_file(each)]
    troops: list[Troop] = []
    ground: tuple[str, ...] = ()
    standing: dict[Any, str | Tactic] = {}
    if isinstance(game, Game) or (isinstance(game, str) and not formats.is_a_file(game)):
        house = formats.under(
            HouseRules(game if isinstance(game, Game) else load_game(game.lower())), rule_files
        )
    else:
        document = _loaded(Path(game), rule_files)
        if len(document.encounters) > 1:
            raise RulewrightError(f"{game} holds {document.summary}. Give a file with one encounter.")
        house, troops = document.rules, troops_of(document.everyone)
        for encounter in document.encounters:
            ground, standing = encounter.map, dict(encounter.tactics)
    troops = [*named_sides(house, sides), *troops]
    if not troops:
        troops, ground = scene_troops(house.game, scene)
    ground = () if map is False else ground or (OPEN_FIELD if map else ())
    made = Matchup(house, troops, ground, standing, rounds)
    return made._with_tactics(tactics).changing(*(each for each in rules if each not in rule_files))


def as_matchup(fight: Matchup | str | PathLike[str] | Game, scene: int = 1) -> Matchup:
    return fight if isinstance(fight, Matchup) else matchup(fight, scene=scene)
