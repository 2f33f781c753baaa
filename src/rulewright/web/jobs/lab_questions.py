"""The lab page's form, and the question that it stands for."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import dropwhile
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from rulewright import lab
from rulewright.engine import Character, Value
from rulewright.engine.grid import Map
from rulewright.errors import RulewrightError
from rulewright.files import documents
from rulewright.files.documents import Member
from rulewright.lab.changes import changed
from rulewright.lab.findings import findings
from rulewright.lab.matchups import OPEN_FIELD, Matchup, under_way
from rulewright.lab.rechecking import numbered_apart, rechecked
from rulewright.lab.reports import Findings
from rulewright.lab.running import Progress
from rulewright.lab.setups import Setup
from rulewright.lab.sides import named_sides, scene_troops, troops_of
from rulewright.lab.simulating import chosen_seed
from rulewright.table.campaign import Campaign
from rulewright.table.commands.encounters import party_of
from rulewright.table.records import Encounter
from rulewright.table.views.exports import encounter_of

Line = Annotated[str, Meta(max_length=500)]
PARTY = "The party"
AS_THEY_STAND = "Everyone begins as they now stand, wounds and all. The fallen and the retired are left out."
EXPERT_FIGHTS = 20
SLOWER = 5
"""The questions that play many cases, or play by search, take this many times fewer fights."""


class Form(Value):
    fight: Line = "scene:1"
    """ "now", "encounter:ID", "scene:N", "adventure", or "party" or "sides" with those named below."""
    first: Line = ""
    second: Line = ""
    first_tactic: Line = ""
    second_tactic: Line = ""
    second_orders: Annotated[tuple[Line, ...], Meta(max_length=5)] = ()
    then: Annotated[tuple[Line, ...], Meta(max_length=100)] = ()
    """For "adventure": encounters' ids, in order, and "rest"."""
    expert: bool = False
    kind: Line = ""
    on_map: bool = False
    always: bool = False
    question: Literal[
        "simulate",
        "solve",
        "compare",
        "sweep",
        "rank",
        "balance",
        "audit",
        "options",
        "builds",
        "best",
        "sealed",
        "recheck",
    ] = "simulate"
    changes: Annotated[str, Meta(max_length=4000)] = ""
    vary: Line = ""
    also_vary: Line = ""
    chart: Line = ""
    target: Annotated[int, Meta(ge=1, le=99)] = 70
    fights: Annotated[int, Meta(ge=1, le=1_000_000)] = 1000


def _party(campaign: Campaign, ground: Map | None = None) -> list[Member]:
    if not (party := party_of(campaign)):
        raise RulewrightError("There is no party yet. Make the players’ characters first.")
    return _as_they_stand(campaign, party, ground)


def _as_they_stand(campaign: Campaign, cast: Iterable[Character], ground: Map | None) -> list[Member]:
    """On their squares if that is the map, and along the line if there is none."""
    members = []
    for who in cast:
        member = Member.of(campaign.game, who)
        is_there = ground and who.at and who.on_map == ground.id
        position = (
            {"at": list(who.at), "facing": list(who.facing)} if is_there and who.at else {"line": who.line}
        )
        members.append(dataclasses.replace(member, sheet={**member.sheet, **position}))
    return members


def _prepared(campaign: Campaign, id: str) -> documents.Encounter:
    """With no map of its own, it is fought on the one that is shown."""
    if not (prepared := campaign.records.find(Encounter, id)):
        raise RulewrightError("That fight is no longer there. Choose another.")
    encounter = encounter_of(campaign, prepared)
    return dataclasses.replace(encounter, map=encounter.map or campaign.world.map)


def _as_it_would_start(campaign: Campaign, ids: Sequence[str]) -> Matchup:
    """The party against each of these encounters in turn."""
    rules, steps = campaign.house_rules, list(dropwhile("rest".__eq__, filter(None, ids)))
    if not steps:
        raise RulewrightError("Choose at least one encounter.")
    first, *later = (None if id == "rest" else _prepared(campaign, id) for id in steps)
    assert first
    foes = troops_of(first.cast, first.name if later else "")
    then = [
        Setup(rules, troops_of(encounter.cast, encounter.name), encounter.map) if encounter else None
        for encounter in later
    ]
    troops = [*troops_of(_party(campaign, first.map)), *foes]
    return Matchup(rules, troops, first.map, dict(first.tactics), then=then, as_at_the_table=True)


def _chosen(campaign: Campaign, form: Form) -> Matchup:
    rules, (kind, _, which), shown = campaign.house_rules, form.fight.partition(":"), campaign.world.map
    if kind == "now":
        if not campaign.world.fight:
            raise RulewrightError("There is no fight under way.")
        fight = under_way(rules, campaign.world)
        if form.question in ("sweep", "rank", "balance", "builds"):
            standing = _as_they_stand(campaign, [who for who in fight.fighters if not who.is_down], shown)
            return Matchup(rules, troops_of(standing), shown, as_at_the_table=True)
        return fight
    if kind in ("encounter", "adventure"):
        return _as_it_would_start(campaign, [which] if which else form.then)
    if kind == "scene" and which.isdecimal():
        return Matchup(rules, *scene_troops(rules.game, int(which)))
    if kind == "party":
        troops = [
            *troops_of(_party(campaign, shown), PARTY),
            *named_sides(rules, [form.second], from_files=False),
        ]
        return Matchup(rules, troops, shown, as_at_the_table=True)
    if kind == "sides":
        return Matchup(rules, named_sides(rules, [form.first, form.second], from_files=False))
    raise RulewrightError("That fight is no longer there. Choose another.")


def matchup_of(campaign: Campaign, form: Form) -> Matchup:
    """Under the campaign's house rules. No name in the form is ever read as a file."""
    fight = _chosen(campaign, form)
    if form.on_map and not (fight.map or fight.under_way):
        fight = dataclasses.replace(fight, map=OPEN_FIELD)
    first, *others = fight.checked().sides
    theirs = ", ".join(filter(None, (form.second_tactic, *form.second_orders)))
    chosen = {first: form.first_tactic, **dict.fromkeys(others, theirs)}
    return fight.with_tactics({side: tactic for side, tactic in chosen.items() if tactic}).checked()


def matchups_of(campaign: Campaign, form: Form) -> list[tuple[str, Matchup]]:
    """By name. A recheck takes each prepared fight and each of the game's own; other questions, one."""
    if form.question != "recheck":
        return [("", matchup_of(campaign, Form() if form.question == "audit" else form))]
    prepared = campaign.records.all(Encounter) if party_of(campaign) else []
    saved = [(encounter.name, f"encounter:{encounter.id}") for encounter in prepared if encounter.fight]
    saved += [(scene.name, f"scene:{number}") for number, scene in enumerate(campaign.game.scenes, 1)]
    return [(name, matchup_of(campaign, replace(form, fight=fight))) for name, fight in saved]


def _changes(form: Form) -> list[str]:
    if not (changes := [line for line in form.changes.splitlines() if line.strip()]):
        raise RulewrightError("Write at least one change to try.")
    return changes


def _after(fight: Matchup, form: Form) -> Matchup:
    return reduce(partial(changed, from_files=False), _changes(form), fight).checked()


def _simulated(fight: Matchup, result: lab.Simulation) -> Findings:
    found = findings(result)
    return replace(found, notes=[AS_THEY_STAND, *found.notes]) if fight.as_at_the_table else found


def answer(
    fights: Sequence[tuple[str, Matchup]], form: Form, progress: Progress, so_far: Callable[[Findings], None]
) -> Findings:
    """On one core, so that the others are left for play."""
    seed, fight = chosen_seed(None), fights[0][1]
    running: dict[str, Any] = {"fights": form.fights, "seed": seed, "workers": 1, "progress": progress}
    fewer: dict[str, Any] = running | {"fights": max(1, form.fights // SLOWER)}
    match form.question:
        case "options":
            return findings(lab.options(fight, **fewer))
        case "builds":
            return findings(lab.builds(fight, **fewer))
        case "sealed":
            return findings(lab.sealed(fight, always=form.always, **fewer))
        case "best":
            return findings(lab.solve(fight, best=1, progress=progress))
        case "recheck":
            pairs = numbered_apart([(name, saved, _after(saved, form)) for name, saved in fights])
            return findings(rechecked(pairs, (), _changes(form), **running))
        case "simulate":
            expert = EXPERT_FIGHTS * form.expert
            worded = partial(_simulated, fight)
            result = lab.simulate(fight, expert=expert, so_far=lambda it: so_far(worded(it)), **running)
            return replace(worded(result), log=lab.narrate(fight, 1, seed=seed))
        case "solve":
            return findings(lab.solve(fight))
        case "compare":
            return findings(lab.compare(fight, _after(fight, form), **running))
        case "sweep":
            axes = (each.partition("=") for each in (form.vary, form.also_vary) if each.strip())
            return findings(
                lab.sweep(
                    fight, {name.strip(): values for name, _, values in axes}, from_files=False, **running
                )
            )
        case "rank":
            return findings(lab.sweep(fight, {f"1.{form.chart}": "all"}, **running))
        case "balance":
            return findings(lab.balance(fight, form.target / 100, kind=form.kind.strip(), **running))
    return findings(lab.audit(fight.rules.book))
