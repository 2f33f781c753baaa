"""Making a character: a function from the choices so far to the next choices, and the result."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rulewright.engine import Choice, Option, Picks, Plan, Play, Stage, World, picked, total
from rulewright.engine.expressions import possible, roll_expression
from rulewright.games.shimmer.character import ByMode, Creature, Scores
from rulewright.games.shimmer.content import ABILITIES, ARMORS, MARKS, Book

UNARMED = "None yet"


def roll_scores(play: Play) -> Picks:
    dice = play.world.content.scores.roll
    rolled = [total(roll_expression(play, None, dice, why=f"score {n + 1}")) for n in range(len(ABILITIES))]
    return {"rolled": rolled, "method": "rolled", **dict(zip(ABILITIES, rolled, strict=True))}


def build(world: World, picks: Picks) -> Plan:
    book: Book = world.content
    problems: list[str] = []

    def menu(
        key: str, labels: dict[Any, str], default: Any, title: str = "", weights: Sequence[int] = ()
    ) -> Choice:
        """Without `weights`, a random character takes the default."""
        value = picked(picks, key, list(labels), default, problems)
        options = [Option(each, label) for each, label in labels.items()]
        return Choice(
            key, title or key, value, options, "menu", weights=weights or [each == default for each in labels]
        )

    pools, rolled, faces = {"array": list(book.scores.array)}, picks.get("rolled"), possible(book.scores.roll)
    if (
        isinstance(rolled, list)
        and len(rolled) == len(ABILITIES)
        and all(type(n) is int and n in faces for n in rolled)
    ):
        pools["rolled"] = rolled
    worded = {name: f"{name.capitalize()}: {_signed(pool)}" for name, pool in pools.items()}
    method = menu("method", worded, "array", "Scores to assign")
    pool, values = pools[method.value], sorted({*faces, *book.scores.array}, reverse=True)
    scores = [
        menu(
            ability,
            {n: f"{n:+}" for n in values if n in (*pool, picks.get(ability))},
            score,
            ability.capitalize(),
        )
        for ability, score in zip(ABILITIES, pool, strict=True)
    ]
    if unused := Counter(pool) - Counter(each.value for each in scores):
        problems.append(f"Assign each score once. Still to place: {_signed(list(unused.elements()))}.")

    levels = {level: f"{mark} {level}" for level, mark in MARKS.items()}
    aptitudes = [menu(name, levels, "none", weights=(12, 5, 1)) for name in (*book.skills, *ARMORS)]

    samples = {**{name: f"{name}, {each.damage}" for name, each in book.weapons.items()}, UNARMED: UNARMED}
    weapon = menu(
        "weapon",
        samples,
        next(iter(samples)),
        "Weapon",
        [name != UNARMED or not book.weapons for name in samples],
    )
    skill = menu("weapon aptitude", levels, "aptitude", "Aptitude with it")
    hp = menu("hp", {n: str(n) for n in range(1, 201)}, 10, "Hit points")
    speed = menu("speed", {n: f"{n} ft" for n in range(5, 125, 5)}, 30, "Walking speed")

    weapons = () if weapon.value == UNARMED else (book.weapons[weapon.value],)
    known = {each.key: each.value for each in aptitudes} | {each.name: skill.value for each in weapons}
    character = Creature(
        pc=True,
        side="Heroes",
        scores=Scores(**{each.key: each.value for each in scores}),
        aptitudes=tuple((name, level) for name, level in known.items() if level != "none"),
        weapons=weapons,
        max_hp=hp.value,
        speeds=ByMode(walk=speed.value),
    )
    stages = [
        Stage(
            "Scores", f"Assign the array, or six rolls of {book.scores.roll}.", [method, *scores], roll_scores
        ),
        Stage("Aptitudes", "The book does not say how many. Agree that with the Storyteller.", aptitudes),
        Stage(
            "Figures",
            "The book has none, so the samples are ours. Type your own weapons on the sheet afterwards.",
            [hp, speed, weapon, skill],
        ),
    ]
    return Plan(stages, [], problems, character)


def _signed(scores: list[int]) -> str:
    return ", ".join(f"{score:+}" for score in sorted(scores, reverse=True))
