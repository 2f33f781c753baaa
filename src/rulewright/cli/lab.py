"""`rulewright simulate`, `solve`, `compare`, `sweep` and `audit`."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.cli.options import AsJson, print_bytes, print_table, save_as
from rulewright.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.lab import Matchup
    from rulewright.lab.findings import Result
    from rulewright.lab.running import Progress


def several(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


Source = Annotated[str, typer.Argument(metavar="GAME-OR-FILE", help="A game's id, or an encounter file.")]
Sides = Annotated[
    list[str] | None,
    several("--side", "LIST", 'Stock or files: "2 goblin, ogre" or "Party: wren.toml". One flag a side.'),
]
Rules = Annotated[
    list[str] | None,
    several("--rule", "NAME=VALUE", "A switch, a figure, a fighter's field, a pack's name, or a file."),
]
Tactics = Annotated[
    list[str] | None,
    several("--tactic", "SIDE=NAME", "By the side's name or number. With no side, for all."),
]
Scene = Annotated[int | None, typer.Option(metavar="N", help="Which ready fight, if no side is named.")]
OnMap = Annotated[bool | None, typer.Option("--map/--no-map", help="Default: as the encounter has it.")]
Rounds = Annotated[int, typer.Option(metavar="N", help="A fight still going after so many is a draw.")]
Fights = Annotated[int | None, typer.Option(metavar="N", help="Default: 2,000; in a sweep, 500 a point.")]
Precision = Annotated[float | None, typer.Option(metavar="0.01", help="Go on until the interval is ± this.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Get the same result every time.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Default: every core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Svg = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the chart.")]


def register(app: typer.Typer) -> None:
    for command in simulate, solve, compare, sweep, audit:
        app.command(rich_help_panel="The lab")(command)


def chosen_fight(
    source: str,
    sides: Sequence[str] | None,
    rules: Sequence[str] | None,
    tactics: Sequence[str] | None,
    scene: int | None,
    on_map: bool | None,
    rounds: int,
    usual_scene: int = 1,
    then: Sequence[str] | None = None,
) -> "Matchup":
    from rulewright.files.formats import is_a_file
    from rulewright.lab import matchup
    from rulewright.text import loosely

    if scene is not None and (sides or is_a_file(source)):
        raise RulewrightError("--scene picks a ready fight. Leave it out when you name who takes part.")
    scene = usual_scene if scene is None else scene
    fight = matchup(
        source, sides or (), rules=rules or (), scene=scene, map=on_map, rounds=rounds, then=then or ()
    )
    for setting in tactics or ():
        side, _, tactic = setting.partition("=")
        if tactic and (
            side.strip().isdecimal() or "," not in side or loosely(side) in map(loosely, fight.sides)
        ):
            fight = fight.with_tactics({side: tactic})
        else:
            fight = fight.with_tactics(dict.fromkeys(fight.sides, setting))
    return fight.checked()


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, planned: bar.update(task, completed=done, total=planned)


def report_on(result: "Result", as_json: bool, svg: Path | None = None, log: Sequence[str] = ()) -> None:
    from msgspec import to_builtins

    from rulewright.lab.findings import findings

    found = findings(result)
    if svg:
        save_as(".svg", svg, found.svg.encode() + b"\n")
    if as_json:
        print(json.dumps(to_builtins(result) | ({"log": log} if log else {})))
        return
    print("\n".join([*log, ""] * bool(log) + [found.headline]))
    for table in found.tables:
        print(f"\n{table.title}".rstrip(" "), end="\n" * bool(table.title))
        print_table(table.head, table.rows)
    print("\n".join(["", *found.notes]))


def simulate(
    source: Source,
    side: Sides = None,
    rule: Rules = None,
    tactic: Tactics = None,
    scene: Scene = None,
    on_map: OnMap = None,
    rounds: Rounds = 100,
    fights: Fights = None,
    precision: Precision = None,
    seed: Seed = None,
    then: Annotated[
        list[str] | None, several("--then", "LIST", 'The first side goes on to meet these; or "rest".')
    ] = None,
    expert: Annotated[
        int, typer.Option(metavar="N", min=0, help="Also play N fights with an expert first side.")
    ] = 0,
    show: Annotated[int | None, typer.Option(metavar="N", help="Also print this fight as a log.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    svg: Svg = None,
    as_json: AsJson = False,
) -> None:
    """Play a fight many times: who wins, and who falls. With no sides, the game's demo."""
    from rulewright import lab
    from rulewright.lab.simulating import chosen_seed

    fight = chosen_fight(source, side, rule, tactic, scene, on_map, rounds, then=then)
    seed = chosen_seed(seed)
    log = () if show is None else lab.narrate(fight, show, seed=seed)
    with progress_bar() as bar:
        result = lab.simulate(
            fight,
            fights=fights,
            precision=precision,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            progress=bar,
            expert=expert,
        )
    report_on(result, as_json, svg, log)


def solve(
    source: Source,
    side: Sides = None,
    rule: Rules = None,
    tactic: Tactics = None,
    scene: Scene = None,
    on_map: OnMap = None,
    rounds: Rounds = 100,
    best: Annotated[
        str | None, typer.Option(metavar="SIDE", help="This side plays its best against the other's tactic.")
    ] = None,
    effort: Annotated[
        int, typer.Option(metavar="N", help="With --best: how many branches to count in search of it.")
    ] = 250_000,
    expert: Annotated[
        int, typer.Option(metavar="N", min=0, help="With --best: also play N fights by the expert.")
    ] = 0,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    svg: Svg = None,
    as_json: AsJson = False,
) -> None:
    """Count the odds of a small fight, with no sampling. With no sides, the game's sample duel."""
    from rulewright import lab

    fight = chosen_fight(source, side, rule, tactic, scene, on_map, rounds, usual_scene=2)
    with progress_bar() as bar:
        result = lab.solve(
            fight,
            best=best,
            effort=effort,
            expert=expert,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            progress=bar,
        )
    report_on(result, as_json, svg)


def compare(
    source: Source,
    change: Annotated[
        list[str],
        several("--with", "NAME=VALUE", "What differs: as for --rule, or 1.tactic=NAME, or game=ID."),
    ],
    side: Sides = None,
    rule: Rules = None,
    tactic: Tactics = None,
    scene: Scene = None,
    on_map: OnMap = None,
    rounds: Rounds = 100,
    fights: Fights = None,
    precision: Precision = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    svg: Svg = None,
    as_json: AsJson = False,
) -> None:
    """Play a fight without and with a change of rules, gear or tactics, and say whether it matters."""
    from rulewright import lab

    before = chosen_fight(source, side, rule, tactic, scene, on_map, rounds)
    after = before.changing(*change)
    with progress_bar() as bar:
        result = lab.compare(
            before,
            after,
            fights=fights,
            precision=precision,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            progress=bar,
        )
    report_on(result, as_json, svg)


def sweep(
    source: Source,
    vary: Annotated[
        list[str] | None, several("--vary", "NAME=VALUES", "Once or twice: 2.count=1..6, or ap=3,4.")
    ] = None,
    rank: Annotated[
        str, typer.Option(metavar="LIST", help="Give the first side each of a list: weapons.")
    ] = "",
    against: Annotated[
        list[str] | None, several("--against", "LIST", "A side to meet. Repeat it for more.")
    ] = None,
    target: Annotated[
        float | None, typer.Option(metavar="0.7", help="Find the number of foes nearest to this win rate.")
    ] = None,
    kind: Annotated[str, typer.Option(metavar="NAME", help="With --target: the kind of foe to vary.")] = "",
    side: Sides = None,
    rule: Rules = None,
    tactic: Tactics = None,
    scene: Scene = None,
    on_map: OnMap = None,
    rounds: Rounds = 100,
    fights: Fights = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write CSV; - prints it.")] = None,
    svg: Svg = None,
    as_json: AsJson = False,
) -> None:
    """Chart the first side's chance as one or two things vary, rank gear, or find a fair number of foes."""
    from rulewright import lab
    from rulewright.engine import advice
    from rulewright.lab.changes import chart_called
    from rulewright.lab.findings import findings

    sides = [*(side or ()), *([f"Opponents: {against[0]}"] if against and len(side or ()) == 1 else ())]
    fight = chosen_fight(source, sides, rule, tactic, scene, on_map, rounds)
    if rank and not chart_called(fight, rank):
        raise RulewrightError(
            f"There is no list {rank!r} to rank. {advice(rank, fight.rules.game.content.charts)}"
        )
    varied: list[tuple[str, str | Sequence[str]]] = [(f"1.{rank}", "all")] * bool(rank)
    varied += [(name.strip(), values) for name, _, values in (axis.partition("=") for axis in vary or ())]
    if against and (target is None or len(against) > 1):
        varied.append((f"{len(fight.sides)}.cast", against))
    elif against:
        fight = fight.changing(f"{len(fight.sides)}.cast={against[0]}")
    if len(axes := dict(varied)) < len(varied):
        raise RulewrightError("The same thing is varied twice. Give all its values in one --vary.")
    if bool(axes) == (target is not None):
        raise RulewrightError("Give --vary, --rank or --against to sweep, or else --target alone.")
    if csv == Path("-") and as_json:
        raise RulewrightError("Only one of --json and --csv can be printed. Give --csv a file name.")
    with progress_bar() as bar:
        running: dict[str, Any] = {"fights": fights, "seed": seed, "workers": workers, "scheduler": scheduler}
        if target is None:
            result = lab.sweep(fight, axes, progress=bar, **running)
        else:
            result = lab.balance(fight, target, kind=kind, progress=bar, **running)
    if csv == Path("-"):
        if svg:
            save_as(".svg", svg, findings(result).svg.encode() + b"\n")
        print_bytes(findings(result).csv.removeprefix("\ufeff".encode()))
        return
    if csv:
        save_as(".csv", csv, findings(result).csv)
    report_on(result, as_json, svg)


def audit(game: Annotated[str, typer.Argument(metavar="GAME")], as_json: AsJson = False) -> None:
    """Check every probability and average that a game's book prints against its own rules."""
    from rulewright import lab

    report_on(lab.audit(game), as_json)
