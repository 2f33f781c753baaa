"""Saga: our name for an untitled game of politics and duels, with no GM and no named author."""

from rulewright.engine import Game, Glossary, Look, Starter, Switch
from rulewright.games.saga.actions import (
    calendar,
    checks,
    discussion,
    draft,
    events,
    latecomers,
    melee,
    wealth,
    wounds,
)
from rulewright.games.saga.builder import build
from rulewright.games.saga.character import Character
from rulewright.games.saga.claims import claims
from rulewright.games.saga.content import BOOK
from rulewright.games.saga.offers import offers, panels, table_offers
from rulewright.games.saga.quick_checks import QuickRoll
from rulewright.games.saga.rules.calendar import Calendar, Days
from rulewright.games.saga.rules.checks import check
from rulewright.games.saga.rules.draft import Draft, RollOrder
from rulewright.games.saga.rules.economy import NoTurns
from rulewright.games.saga.rules.footwork import Footwork
from rulewright.games.saga.rules.mechanics import MECHANICS
from rulewright.games.saga.rules.movement import Walking
from rulewright.games.saga.rules.pairing import PairUp
from rulewright.games.saga.rules.rounds import Actions
from rulewright.games.saga.rules.wealth import Ledger
from rulewright.games.saga.scenes import SCENES
from rulewright.games.saga.sheet import STAT_BLOCK, sheet
from rulewright.games.saga.tactics import Bold, Canny, Wily

SWITCHES = (
    Switch(
        "repeats",
        "Do repeated penalties stack?",
        {
            "stack": "Yes: each counts, on its own timer.",
            "once": "No: from each source, only the worst counts.",
        },
    ),
    Switch(
        "body_major",
        "What does a Major Wound to the body do?",
        {"none": "Nothing, as printed.", "as_head": "The same as one to the head."},
    ),
    Switch(
        "weakening",
        "Who suffers Defensive Weakening?",
        {
            "in_a_bout": "Everyone with an opponent, as printed.",
            "in_reach": "Only those within Spear distance of one.",
        },
        earlier="in_reach",
    ),
    Switch(
        "die",
        "Which dice do checks use? The odds are the same.",
        {
            "d8": "d8: 7 or 8 hits.",
            "d4": "d4: 4 hits.",
            "d12": "d12: 10 or more hits.",
            "d20": "d20: 16 or more hits.",
        },
    ),
)

GAME = Game(
    id="saga",
    name="Saga",
    summary="Politics and duels with no GM: a drafted cast, appeals, secret blows and a calendar.",
    credit="An untitled book with no known author or licence. The name is ours.",
    has_gm=False,
    content=BOOK,
    glossary=Glossary("rulewright.games.saga", "data/glossary.toml"),
    switches=SWITCHES,
    character=Character,
    fight=melee.Melee,
    entities=(Draft, Calendar, Ledger),
    timekeeping=Days(),
    actions=(
        *(checks.Check, checks.Contest, discussion.Appeal, discussion.PlayOut, discussion.Grow),
        *(draft.StartDraft, draft.Pick, latecomers.JoinDraft, latecomers.LeaveDraft),
        *(draft.AddExtra, draft.Promote, draft.Census),
        *(calendar.Schedule, calendar.Unmark, calendar.PassTime),
        *(calendar.BeginScene, calendar.PlayNext, calendar.PauseScene, calendar.EndScene),
        *(wealth.SetWealth, wealth.Credit, events.ExternalEvent),
        *(melee.Confront, melee.Equip, melee.ChooseBases),
        *(wounds.RollHealing, wounds.Aid, wounds.Kill, wounds.Injure),
    ),
    steps=(RollOrder, PairUp, Footwork, Actions),
    economy=NoTurns(),
    mechanics=MECHANICS,
    movement=Walking(),
    offers=offers,
    table_offers=table_offers,
    sheet=sheet,
    panels=panels,
    turn=draft.turn,
    stat_block=STAT_BLOCK,
    builder=build,
    look=Look(
        paper=200, accent=210, lettering="humanist", corners=12, heroes="open-peeps", creatures="lorelei"
    ),
    tactics=(Canny(), Bold(), Wily()),
    scenes=SCENES,
    replaceable=(check,),
    quick_checks=(QuickRoll,),
    claims=claims,
    unit="metre",
    starter=Starter("The Seed Corn", "One scene that teaches the game.", "rulewright.games.saga"),
)
