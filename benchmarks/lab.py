"""Fights a second, against a bare loop and across cores; and the odds on one screen of buttons."""

import os
from functools import partial
from math import sqrt
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from rich.console import Console
from rich.table import Table

from rulewright import lab
from rulewright.engine.registry import installed_games
from rulewright.lab.tallying import play_batch
from rulewright.table import commands
from rulewright.table.views.odds_requests import work_out
from rulewright.table.views.viewer import Viewer
from rulewright.testing.random_play import scene_table
from rulewright.web.presenters.page_state import PageState
from rulewright.web.presenters.screen import Screen
from rulewright.web.routes.live import render_screen

FOUR_A_SIDE = ["2 asha, 2 borin", "2 soldier, 2 ogre"]
REPEATS = 5
SCREENS = 8


def timed(work):
    began = perf_counter()
    result = work()
    return perf_counter() - began, result


# Attack Bonus, Damage dice and adjustment, AP cost, AP, HP, FP, load, DR, and the Margin that gets past it.
ASHA = 5, 1, 3, 2, 3, 7, 5, 4, 3, 4
BORIN = 3, 1, 2, 1, 3, 7, 5, 4, 4, 4
SOLDIER = 3, 1, 3, 2, 3, 7, 0, 5, 3, 5
OGRE = 4, 3, 1, 4, 4, 11, 0, 4, 0, 0
BONUS, DICE, PLUS, COST, AP, HP, FP, LOAD, DR, VITALS = zip(
    ASHA, ASHA, BORIN, BORIN, SOLDIER, SOLDIER, OGRE, OGRE, strict=True
)
FOES = [range(4, 8)] * 4 + [range(4)] * 4


def bare_fight(random):
    """FOUR_A_SIDE and nothing else, with every figure written in. Returns whether the heroes win."""
    hp, fp, foe, standing = list(HP), list(FP), [None] * 8, [4, 4]
    while True:
        ap, acted = list(AP), True
        while acted:
            acted = False
            for who in range(8):
                if ap[who] <= 0 or hp[who] <= 0:
                    continue
                if (target := foe[who]) is None:
                    target = foe[who] = min((each for each in FOES[who] if hp[each] > 0), key=foe.count)
                margin = int(random() * 6) + int(random() * 6) - 5 + BONUS[who] - LOAD[who] // hp[who]
                margin -= BONUS[target] + min(0, ap[target]) - LOAD[target] // hp[target]
                ap[who] -= COST[who]
                ap[target] -= COST[target]
                acted = True
                if not margin:
                    continue
                winner, loser = (who, target) if margin > 0 else (target, who)
                damage = PLUS[winner] - DR[loser] * (abs(margin) < VITALS[loser])
                for _ in range(DICE[winner]):
                    damage += int(random() * 6) + 1
                if damage > 0:
                    spent = min(damage, fp[loser])
                    fp[loser] -= spent
                    hp[loser] -= damage - spent
                    if hp[loser] <= 0:
                        standing[loser > 3] -= 1
                        if not standing[loser > 3]:
                            return loser > 3
                        foe = [None if loser in (each, n) else each for n, each in enumerate(foe)]


def against_the_floor():
    fight = lab.matchup("bind", FOUR_A_SIDE, tactics=dict.fromkeys((1, 2), "straightforward"))
    fights, bare_fights = 1000, 20_000
    ours, floor, wins, bare_wins = [], [], 0, 0
    for seed in range(REPEATS):
        seconds, [counted] = timed(partial(play_batch, [fight], seed, range(fights)))
        ours.append(seconds / fights)
        wins += counted["wins", fight.sides[0]]
        seconds, won = timed(partial(sum, map(bare_fight, [Random(seed).random] * bare_fights)))
        floor.append(seconds / bare_fights)
        bare_wins += won
    rate, bare_rate = wins / fights / REPEATS, bare_wins / bare_fights / REPEATS
    if abs(rate - bare_rate) > 4 * sqrt(rate * (1 - rate) / fights / REPEATS):
        raise SystemExit(
            f"The bare loop plays another fight: it wins {bare_rate:.3f}, and the rules {rate:.3f}."
        )
    print(f"BIND four-a-side: the heroes win {rate:.1%} by the rules, and {bare_rate:.1%} in the bare loop.")
    print(
        f"  {min(ours) * 1e6:.0f} µs a fight, against {min(floor) * 1e6:.0f}: "
        f"{min(ours) / min(floor):.1f} times the floor."
    )

    one, two = (timed(partial(lab.simulate, fight, fights=20_000, seed=0, workers=n))[0] for n in (1, 2))
    print(
        f"  20,000 fights: {one:.1f} s on one core, {two:.1f} s on two of {os.cpu_count()}: "
        f"{one / two:.2f} times the speed."
    )


def screens(game):
    """For the demo's first few decisions: the seconds that the GM's odds take, and which are exact."""
    with TemporaryDirectory() as folder:
        table = scene_table(game, Path(folder), game.scenes[0], with_map=bool(game.scenes[0].rows))
        for _ in range(SCREENS):
            wanted = []
            render_screen(
                Screen(table, Viewer(table, table.host, wanted.append), PageState(groups=None)), None
            )
            seconds, found = timed(partial(list, map(work_out, dict.fromkeys(wanted))))
            yield seconds, [each.exact for each in found if each]
            if not table.world.fight:
                break
            table.execute(table.host, commands.Auto(anyone=True))
        table.close()


def each_game():
    table = Table("Game", "Demo fights/s", "Duels/s", "Buttons", "Median odds ms", "Worst", "Exact")
    for game in installed_games():
        speeds = [
            200 / min(timed(partial(play_batch, [fight], 0, range(200)))[0] for _ in range(3))
            for fight in (lab.matchup(game), lab.matchup(game, scene=2))
        ]
        seconds, exact = zip(*(each for each in screens(game) if each[1]), strict=True)
        table.add_row(
            game.name,
            *(
                f"{each:.0f}"
                for each in (*speeds, median(map(len, exact)), 1000 * median(seconds), 1000 * max(seconds))
            ),
            f"{sum(map(sum, exact)) / sum(map(len, exact)):.0%}",
        )
    Console().print(table)


if __name__ == "__main__":
    against_the_floor()
    each_game()
