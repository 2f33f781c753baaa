"""A designer's answers in words, tables and a chart."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from rulewright.lab import charts
from rulewright.lab.building import Build
from rulewright.lab.charts import Bar
from rulewright.lab.mixing import Equilibrium
from rulewright.lab.policies import Advice
from rulewright.lab.rechecking import Recheck
from rulewright.lab.reports import STOPPED, Findings, Table, as_a_page
from rulewright.lab.solving import Best
from rulewright.lab.statistics import Interval
from rulewright.lab.valuing import Valuation

TOGETHER = "Intervals hold at 95% all together."
MOST_CASES = 3
MOST_BARS = 20
TOO_EASY = 0.95


def _points(difference: float, interval: Interval) -> str:
    return f"{difference * 100:+z.1f} ({interval[0] * 100:+z.1f} to {interval[1] * 100:+z.1f})"


def of_a_valuation(result: Valuation) -> Findings:
    named = defaultdict[str, list[str]](list)
    for option in result.options:
        named[option.verdict].append(option.name)
    verdicts = [f"{verdict.capitalize()}: {', '.join(names)}." for verdict, names in named.items() if verdict]
    rows = [
        [
            option.name,
            _points(option.worth, option.interval),
            *("" if share is None else f"{share:.0%}" for share in (option.used, option.always)),
            option.verdict,
        ]
        for option in result.options
    ]
    notes = [
        f"{result.side} wins {result.win_rate:.0%} playing well, and {result.usual:.0%} by its tactic.",
        f"{result.fights:,} fights, with seed {result.seed}. {TOGETHER}",
    ]
    shown = [Bar(option.name, option.worth, option.interval) for option in result.options]
    return Findings(
        " ".join(verdicts) or "No option stands out from the noise. More fights may tell.",
        [Table("", ["Option", "Worth, in points", "Used in", "Wins if always taken", "Verdict"], rows)],
        [STOPPED] * result.interrupted + notes,
        charts.differences("Win rate lost without it, in points", shown),
    )


def of_a_build(result: Build) -> Findings:
    low, high = result.interval
    steps = [
        [step.name, step.change, step.cost, _points(step.gain, step.interval), "real" * step.real]
        for step in result.steps
    ]
    tables = [
        Table("The build", ["Choice", "Pick"], list(result.described.items())),
        Table("What one change buys", ["Choice", "Change", "Cost", "Win rate, in points", "Verdict"], steps),
    ]
    notes = [
        f"It spends {' and '.join(result.budgets)}."
        if result.budgets
        else "This builder has no budget. Whatever the book rolls was rolled once, from the seed.",
        *["These foes are too weak to tell good builds apart. Try stronger ones."] * (low > TOO_EASY),
        *[f"No effect showed from: {'; '.join(result.no_effect)}."] * bool(result.no_effect),
        f"{result.tried:,} builds were tried, and the winner played {result.fights:,} more fights on fresh "
        f"dice, with seed {result.seed}. {TOGETHER}",
    ]
    telling = sorted(result.steps, key=lambda step: -abs(step.gain))[:MOST_BARS]
    shown = [
        Bar(f"{step.name} {step.change.rpartition('→ ')[2]}", step.gain, step.interval) for step in telling
    ]
    return Findings(
        f"The best build found wins {result.win_rate:.1%} ({low * 100:.1f}–{high * 100:.1f}). "
        f"A random one wins {result.typical:.0%}.",
        [table for table in tables if table.rows],
        [STOPPED] * result.interrupted + notes,
        charts.differences("What one change buys, in points", sorted(shown, key=lambda bar: -bar.share)),
        toml=result.file.encode(),
    )


def of_an_equilibrium(result: Equilibrium) -> Findings:
    first, second = result.sides
    numbers = [str(number) for number in range(1, len(second.shares) + 1)]
    rows = [
        [name, *(f"{payoff * 100:.0f}" for payoff in row)]
        for name, row in zip(first.shares, result.payoffs, strict=True)
    ]
    mixed = [
        (colour, mix.side, name, share)
        for colour, mix in enumerate(result.sides)
        for name, share in mix.shares.items()
        if share >= 0.005
    ]
    across = ", ".join(map(" ".join, zip(numbers, second.shares, strict=True)))
    most = max(first.gain, second.gain) * 100
    held = "at every chance" if result.always else "once, and then each side plays by its tactic"
    return Findings(
        f"It is a real choice: mixing gains up to {most:.0f} points over any one option."
        if result.real
        else f"No real choice shows: {first.safest} for {first.side}, and {second.safest} for {second.side}, "
        "do about as well as any mix.",
        [
            Table("The best mix", ["Side", "Option", "Share"], [[*row, f"{s:.0%}"] for _, *row, s in mixed]),
            Table(f"Wins for {first.side}, in %", ["Option", *numbers], rows),
        ],
        [
            f"Across, for {second.side}: {across}.",
            f"With both mixing so, {first.side} wins {result.value:.0%}. A draw counts as half.",
            f"The option is taken {held}. {result.fights:,} fights a pair, with seed {result.seed}. "
            f"At 95%, each is within {result.margin * 100:.0f} points.",
        ],
        charts.bars("The best mix", [Bar(name, share, None, colour) for colour, _, name, share in mixed]),
    )


def of_a_recheck(result: Recheck) -> Findings:
    moved = [shift.name for shift in result.matchups if shift.real]
    rows = [
        [
            shift.name,
            shift.side,
            f"{shift.before:.1%}",
            f"{shift.after:.1%}",
            _points(shift.difference, shift.interval),
            "{:.1f} → {:.1f}".format(*shift.rounds),
            "changed" * shift.real,
        ]
        for shift in result.matchups
    ]
    notes = [
        f"{when}: {', '.join(rules) or 'the rules as they stand'}."
        for when, rules in (("Before", result.before), ("After", result.after))
    ]
    notes.append(
        "Only these match-ups were played. A new creature or spell shows only if one of them has it."
    )
    fights = min(shift.fights for shift in result.matchups)
    notes.append(f"{fights:,} fights each way, on the same dice, with seed {result.seed}. {TOGETHER}")
    shown = [Bar(shift.name, shift.difference, shift.interval) for shift in result.matchups]
    found = Findings(
        f"{len(moved)} of {len(rows)} match-ups changed: {', '.join(moved)}."
        if moved
        else f"No change shows in {len(rows)} match-up{'s' * (len(rows) > 1)}.",
        [
            Table(
                "",
                ["Match-up", "Side", "Before", "After", "Difference, in points", "Rounds", "Verdict"],
                rows,
            )
        ],
        [STOPPED] * result.interrupted + notes,
        charts.differences("Change in win rate, in points", shown),
    )
    return replace(found, html=as_a_page(found))


def _advised(title: str, policy: Sequence[Advice]) -> Table:
    rows = [
        [
            advice.when,
            f"{advice.who}: {advice.choose}, not {advice.instead_of}",
            f"{advice.gain * 100:+.1f}",
            f"{advice.times:.2f}",
        ]
        for advice in policy
    ]
    return Table(title, ["When", "Choose", "Gain", "Times"], rows)


def with_best_play(found: Findings, best: Best) -> Findings:
    tables = [
        _advised("Play as the tactic does, but by the first of these that fits", best.rules),
        _advised("The single cases that matter most", best.policy[:MOST_CASES]),
    ]
    notes = [
        f"The tactic: {best.tactic}",
        "Gain is in points of win rate, each time. Times are in an average fight. The JSON lists every case."
        if best.policy
        else "Nothing that was tried beats it.",
    ]
    notes.append(
        "Every choice was tried, so no play does better."
        if best.proven
        else f"This play’s win rate is exact. Every other choice was tried at {int(best.tried * 1000) / 10}% "
        "of its decisions, but not every run of several. On the command line, --effort tries more."
    )
    notes += [f"The tactic still answers: {', '.join(best.unsearched)}."] * bool(best.unsearched)
    if expert := best.expert:
        low, high = (best.win_rate - end for end in reversed(expert.interval))
        notes.append(
            f"The expert wins {expert.mean:.1%}. It falls short of that by "
            f"{_points(best.win_rate - expert.mean, (low, high))} points, with seed {best.seed}."
        )
    return replace(
        found,
        headline=f"At its best, {best.side} wins {'' if best.proven else 'at least '}{best.win_rate:.1%}; "
        f"by its tactic, {best.usual:.1%}.",
        tables=[*found.tables, *(table for table in tables if table.rows)],
        notes=[*found.notes, *notes],
    )
