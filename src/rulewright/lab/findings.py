"""A result in words, tables and a chart, for the terminal and the page alike."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import json
from msgspec.structs import replace

from rulewright.files.grids import write_csv
from rulewright.lab import charts, design_findings
from rulewright.lab.auditing import Audit
from rulewright.lab.building import Build
from rulewright.lab.charts import Bar
from rulewright.lab.comparing import Comparison, Difference
from rulewright.lab.mixing import Equilibrium
from rulewright.lab.rechecking import Recheck
from rulewright.lab.reports import STOPPED, Findings, Table
from rulewright.lab.simulating import Estimate, Simulation
from rulewright.lab.solving import Solution
from rulewright.lab.statistics import Interval, of_a_share
from rulewright.lab.sweeping import Sweep
from rulewright.lab.valuing import Valuation

Result = Simulation | Solution | Comparison | Sweep | Audit | Valuation | Build | Equilibrium | Recheck
NEAR_ENOUGH = 0.1
ALIKE = 0.01
ALL_FOES = "Their foes"
CONFIDENCE = "Intervals are at 95%."
UNTOUCHED = "No difference shows: every fight went the same way. The change may not bear on these fighters."


def _share(share: float, interval: Interval) -> str:
    return f"{share:.1%} ({interval[0] * 100:.1f}–{interval[1] * 100:.1f})"


def _mean(estimate: Estimate) -> str:
    return f"{estimate.mean:.2f} ±{estimate.interval[1] - estimate.mean:.2f}"


def _fairness(rates: dict[str, float], draws: float) -> str:
    (best, rate), (_, second), *_ = sorted(rates.items(), key=lambda each: -each[1])
    if draws > rate:
        return f"It is most often a draw ({draws:.0%})."
    share = rate / (rate + second)
    word = (
        "An even fight"
        if share < 0.56
        else "A slight edge"
        if share < 0.65
        else "A clear edge"
        if share < 0.85
        else "One-sided"
    )
    return f"{word}: {rate:.1%} of fights go to {best}."


def _outlook(result: Simulation) -> str:
    """For the first side: how much it depends on play, where it breaks, and who is in danger."""
    ours, sentences = result.sides[0], []
    if result.variations:
        is_expert = any(variation.tactic == "expert" for variation in result.variations)
        by = "From careless to expert play" if is_expert else "With other tactics"
        sentences.append(f"{by}, {ours.range[0]:.0%} to {ours.range[1]:.0%} go to {ours.name}.")
    if (
        result.stages
        and (worst := max(result.stages, key=lambda stage: stage.reached - stage.won)).reached > worst.won
    ):
        sentences.append(
            f"They are likeliest to break at {worst.name} ({worst.reached - worst.won:.0%} of tries)."
        )
    party = [who for who in result.characters if who.side == ours.name]
    for verb, chance in ("fall", attrgetter("falls.mean")), ("die", attrgetter("dies.mean")):
        if (most := max(map(chance, party))) >= 0.05:
            first, *others = [who.name for who in party if chance(who) > most - ALIKE]
            who_is = f"{first} is" if not others else f"{first} and {others[0]} are" if not others[1:] else ""
            sentences.append(
                f"{who_is} likeliest to {verb} ({most:.0%})."
                if who_is
                else f"{len(others) + 1} of them are each about {most:.0%} likely to {verb}."
            )
    return " ".join(sentences)


def _more_tables(result: Simulation) -> list[Table]:
    ours = result.sides[0].name
    stages = [[stage.name, f"{stage.reached:.1%}", f"{stage.won:.1%}"] for stage in result.stages]
    variations = [
        [
            f"{tried.side}: {tried.tactic}",
            _share(rate := tried.win_rates[ours], of_a_share(round(rate * tried.fights), tried.fights)),
            str(tried.fights),
        ]
        for tried in result.variations
    ]
    tables = [
        Table("Fight after fight", ["Against", "Get there", "Get through"], stages),
        Table("With other tactics", ["If", f"{ours} win", "Fights"], variations),
    ]
    return [table for table in tables if table.rows]


def _against_them_all(result: Simulation) -> Simulation:
    """In a row of fights, the second side stands for every foe, though it is named after the first."""
    ours, theirs, *others = result.sides
    return replace(
        result,
        sides=[ours, replace(theirs, name=ALL_FOES), *others],
        characters=[who for who in result.characters if who.side == ours.name],
        variations=[
            replace(tried, side=ALL_FOES) if tried.side == theirs.name else tried
            for tried in result.variations
        ],
    )


def _of_a_simulation(result: Simulation) -> Findings:
    if result.stages:
        result = _against_them_all(result)
    sides, draws = result.sides, result.draws / result.fights
    rows = [[each.name, _share(each.win_rate, each.interval), each.tactic] for each in sides]
    fighters = [
        [
            who.name,
            _share(who.falls.mean, who.falls.interval),
            f"{who.dies.mean:.1%}",
            _mean(who.dealt),
            _mean(who.taken),
        ]
        for who in result.characters
    ]
    notes = [
        f"{result.fights:,} fights of {_mean(result.rounds)} rounds, with seed {result.seed}. {CONFIDENCE}"
    ]
    if result.unfinished:
        notes.append(
            f"{result.unfinished:,} had not ended after {result.round_limit} rounds, and count as draws."
        )
    notes += [f"{each.name} never used: {', '.join(each.never_used)}." for each in sides if each.never_used]
    if any(each.never_used for each in sides):
        notes.append("Players who use those may do better than these tactics.")
    if seated := result.by_seating:
        notes.append(
            f"The order matters: {sides[0].name} wins {seated[0]:.0%} when listed first, and "
            f"{seated[1]:.0%} when last. Half of the fights were played each way."
        )
    shown = [Bar(each.name, each.win_rate, each.interval, index) for index, each in enumerate(sides)]
    verdict = (
        f"{sides[0].win_rate:.1%} of tries take {sides[0].name} through all {len(result.stages)} fights."
        if result.stages
        else _fairness({side.name: side.win_rate for side in sides}, draws)
    )
    return Findings(
        f"{verdict} {_outlook(result)}".strip(),
        [
            Table("", ["Side", "Wins", "Tactic"], [*rows, ["Draw", _share(draws, result.draw_interval), ""]]),
            Table(
                f"Each fighter, with damage in {result.gauge}",
                ["Name", "Falls", "Dies", "Dealt", "Taken"],
                fighters,
            ),
            *_more_tables(result),
        ],
        [STOPPED] * result.interrupted + notes,
        charts.bars("Chance to win", [*shown, Bar("Draw", draws, result.draw_interval, 5)]),
    )


def _of_a_solution(result: Solution) -> Findings:
    rows = [[each.name, f"{each.win_rate:.4%}", each.tactic] for each in result.sides]
    notes = [
        f"Counted through {result.states:,} states, with no sampling. Unresolved: {result.unresolved:.1e}."
    ]
    if result.unfinished:
        notes.append(
            f"{result.unfinished:.4%} have not ended after {result.round_limit} rounds, and count as draws."
        )
    shown = [Bar(each.name, each.win_rate, None, index) for index, each in enumerate(result.sides)]
    return Findings(
        _fairness({each.name: each.win_rate for each in result.sides}, result.draw_rate),
        [Table("", ["Side", "Wins", "Tactic"], [*rows, ["Draw", f"{result.draw_rate:.4%}", ""]])],
        notes,
        charts.bars("Chance to win", [*shown, Bar("Draw", result.draw_rate, None, 5)]),
    )


def _verdict(sides: Sequence[Difference]) -> str:
    if real := next((each for each in sides if each.real), None):
        way, points = "rises" if real.difference > 0 else "falls", abs(real.difference) * 100
        return f"The difference is real: the win rate of {real.name} {way} by {points:.1f} points."
    most = max(abs(end) for each in sides for end in each.interval)
    return f"No difference shows. Any is likely under {most * 100:.1f} points; more fights would tell."


def _of_a_comparison(result: Comparison) -> Findings:
    before, after = result.before, result.after
    rows = [
        [
            each.name,
            f"{each.before:.1%}",
            f"{each.after:.1%}",
            f"{each.difference * 100:+.1f} ({each.interval[0] * 100:+.1f} to {each.interval[1] * 100:+.1f})",
        ]
        for each in result.sides
    ]
    rows += [
        ["Draw", f"{before.draws / result.fights:.1%}", f"{after.draws / result.fights:.1%}", ""],
        ["Rounds", _mean(before.rounds), _mean(after.rounds), ""],
    ]
    shown = [
        Bar(f"{side.name[:10]} {when}", side.win_rate, side.interval, colour)
        for pair in zip(before.sides, after.sides, strict=True)
        for colour, (when, side) in enumerate(zip(("before", "after"), pair, strict=True))
    ]
    notes = [f"{result.fights:,} fights each way, on the same dice, with seed {before.seed}. {CONFIDENCE}"]
    tactics = dict.fromkeys(" against ".join(side.tactic for side in each.sides) for each in (before, after))
    notes.append(f"Tactics: {'; then '.join(tactics)}.")
    for when, each in ("Before", before), ("After", after):
        notes += [f"{when}, {each.unfinished:,} fights did not end, and count as draws."] * bool(
            each.unfinished
        )
    return Findings(
        UNTOUCHED
        if (before.characters, before.rounds) == (after.characters, after.rounds)
        else _verdict(result.sides),
        [Table("", ["Side", "Before", "After", "Difference, in points"], rows)],
        [STOPPED] * before.interrupted + notes,
        charts.bars("Chance to win", shown),
    )


def _of_a_sweep(result: Sweep) -> Findings:
    first, *second = result.axes
    if second:
        rates = {tuple(each.values): f"{each.win_rate:.1%}" for each in result.points}
        rows = [[row, *(rates.get((row, column), "") for column in second[0].values)] for row in first.values]
        table = Table(f"Across: {second[0].title}", [first.title, *second[0].values], rows)
    else:
        rows = [
            [
                each.values[0],
                _share(each.win_rate, each.interval),
                f"{each.draw_rate:.1%}",
                f"{each.rounds:.1f}",
            ]
            for each in result.points
        ]
        table = Table("", [first.title, "Wins", "Draws", "Rounds"], rows)
    headline = f"The win rate of {result.side}, by {' and '.join(each.title for each in result.axes)}."
    if nearest := result.nearest:
        foes = first.name.removesuffix(".count")
        headline = f"Nearest: {nearest.values[0]} × {foes}, for a win rate of {nearest.win_rate:.0%}."
        if result.wanted and abs(nearest.win_rate - result.wanted) > NEAR_ENOUGH:
            headline = f"No number of {foes} gives {result.wanted:.0%}. {headline} Try another kind of foe."
    widest = max(abs(end - each.win_rate) for each in result.points for end in each.interval)
    fights = min(point.fights for point in result.points)
    note = (
        f"{fights:,} fights each, with seed {result.seed}. At 95%, each is within {widest * 100:.1f} points."
    )
    if nearest:
        note += f" The nearest is from {nearest.fights:,} fresh ones. Any other foes stay as they are."
    head = [*(each.name for each in result.axes), "win_rate", "low", "high", "draw_rate", "rounds", "fights"]
    cells = [
        [*(_cell(value) for value in p.values), p.win_rate, *p.interval, p.draw_rate, p.rounds, p.fights]
        for p in result.points
    ]
    return Findings(
        headline,
        [table],
        [STOPPED] * result.interrupted + [note],
        charts.of_a_sweep(result),
        write_csv([head, *cells]),
    )


def _cell(value: str) -> str | int:
    return int(value) if value.removeprefix("-").isdecimal() else value


def _of_an_audit(result: Audit) -> Findings:
    wrong = [each for each in result.claims if not each.holds]
    if not result.claims:
        return Findings("The book prints no probability or average.")
    tables = [
        Table(
            title,
            ["Where", "Printed", "Computed"],
            [[each.where, each.printed, each.rounded] for each in claims],
        )
        for title, claims in [("Wrong", wrong), ("Right", [each for each in result.claims if each.holds])]
        if claims
    ]
    count = len(result.claims)
    headline = (
        f"{len(wrong)} of the book’s {count} figures are wrong."
        if wrong
        else f"All {count} of the book’s figures hold."
    )
    return Findings(headline, tables, ["Each is judged to the precision that it is printed with."])


def findings(result: Result) -> Findings:
    return replace(_worded(result), json=json.encode(result))


def _worded(result: Result) -> Findings:
    match result:
        case Simulation():
            return _of_a_simulation(result)
        case Solution():
            found = _of_a_solution(result)
            return design_findings.with_best_play(found, result.best) if result.best else found
        case Valuation():
            return design_findings.of_a_valuation(result)
        case Build():
            return design_findings.of_a_build(result)
        case Equilibrium():
            return design_findings.of_an_equilibrium(result)
        case Recheck():
            return design_findings.of_a_recheck(result)
        case Comparison():
            return _of_a_comparison(result)
        case Sweep():
            return _of_a_sweep(result)
    return _of_an_audit(result)
