"""Malleus Deum, by Blaize A. Rhodes: the Player's Handbook, version 0.2.6."""

from rulewright.engine import Game, Glossary, Look, Starter, Switch
from rulewright.games.malleus.actions import (
    abilities,
    advancement,
    attacks,
    calls,
    checks,
    compels,
    conditions,
    gear,
    hazards,
    initiative,
    invoking,
    morale,
    movement,
    near_death,
    rests,
    tasks,
)
from rulewright.games.malleus.actions.combat import Combat
from rulewright.games.malleus.builder import build
from rulewright.games.malleus.character import Character
from rulewright.games.malleus.claims import claims
from rulewright.games.malleus.content import BOOK
from rulewright.games.malleus.first_entries import FIRST_ENTRIES
from rulewright.games.malleus.migrations import MIGRATIONS
from rulewright.games.malleus.offers import offers, table_offers
from rulewright.games.malleus.quick_checks import QuickPool, QuickStandard
from rulewright.games.malleus.rules.costs import Actions
from rulewright.games.malleus.rules.gear import Gear
from rulewright.games.malleus.rules.mechanics import MalleusMechanics
from rulewright.games.malleus.rules.morale import Cascade
from rulewright.games.malleus.rules.movement import Moving
from rulewright.games.malleus.rules.pools import roll_pool
from rulewright.games.malleus.rules.position import TERRAINS
from rulewright.games.malleus.rules.rolls import throw_pair
from rulewright.games.malleus.scenes import SCENES
from rulewright.games.malleus.sheet import STAT_BLOCK, panels, sheet
from rulewright.games.malleus.tactics import Cunning, Hardy, Straightforward

SWITCHES = (
    Switch(
        "damage",
        "Is a weapon's damage rolled?",
        {"flat": "No: each has a fixed figure, as in the book's example.", "rolled": "Yes: each has a die."},
    ),
    Switch(
        "aspect_fade",
        "What happens to an aspect that drifts below 10?",
        {
            "automatic": "It fades, lies dormant or stays, as its lifetime says.",
            "gm": "It stays at 10 until the GM says otherwise.",
        },
    ),
    Switch(
        "short_rests",
        "How many short rests fit between long ones?",
        {"2": "Two.", "unlimited": "As many as there is time for."},
    ),
    Switch(
        "npc_morale",
        "When do NPCs check morale?",
        {
            "book": "Each on first losing Health in a fight, and as a group.",
            "groups": "Only as a group.",
        },
        earlier="groups",
    ),
    Switch(
        "npc_death",
        "What happens to an NPC at Health 0?",
        {"book": "They are Down and Near-Death, like anyone.", "instant": "They die."},
        earlier="instant",
    ),
    Switch(
        "second_chances",
        "What if a try for a reroll or an aspect’s bonus goes badly?",
        {
            "book": "Its check can be rerolled like any other, and another way can be tried.",
            "one": "That is the end of it.",
        },
        earlier="one",
    ),
)

GAME = Game(
    id="malleus",
    name="Malleus Deum",
    summary="Fantasy on 2d12, with dice pools that run dry, aspects and spreading panic.",
    credit="Blaize A. Rhodes, Creative Commons Attribution 3.0 Unported.",
    first_entries=FIRST_ENTRIES,
    content=BOOK,
    glossary=Glossary("rulewright.games.malleus", "data/glossary.toml"),
    switches=SWITCHES,
    character=Character,
    fight=Combat,
    migrations=MIGRATIONS,
    actions=(
        *(attacks.Attack, attacks.Charge, attacks.Opportunity, attacks.Draw, attacks.Habits),
        *(movement.Flee, movement.Yield),
        *(movement.StandUp, movement.FormUp, movement.Place),
        *(tasks.BeginTask, tasks.Work, tasks.Reload, tasks.Improvise, tasks.Prepare),
        *(abilities.Use, abilities.Cast),
        *(checks.Check, checks.PoolCheck, checks.Contest, checks.Communicate),
        *(compels.Compel, compels.GMCompel, compels.CompelSelf, compels.AddAspect),
        *(compels.Reword, compels.Recast),
        *(initiative.OpenFight, initiative.Initiative, initiative.Surprise, initiative.Redeclare),
        *(calls.CallCheck, calls.CallContest, calls.Encumbrance, morale.CallMorale),
        *(near_death.Linger, near_death.Help, conditions.Save, rests.ShortRest, rests.LongRest),
        *(hazards.Damage, hazards.Mend, hazards.Fall),
        *(
            conditions.Afflict,
            conditions.Relieve,
            conditions.SetScene,
            invoking.Invoke,
            gear.Equip,
            gear.GivePool,
        ),
        *(
            advancement.LevelUp,
            advancement.Gain,
            advancement.Promote,
            advancement.Grant,
            advancement.Describe,
        ),
    ),
    steps=(Cascade,),
    offers=offers,
    table_offers=table_offers,
    unit="m",
    economy=Actions(),
    movement=Moving(),
    mechanics=MalleusMechanics(),
    inventory=Gear(),
    sheet=sheet,
    panels=panels,
    stat_block=STAT_BLOCK,
    builder=build,
    look=Look(paper=65, accent=25, lettering="slab", corners=3),
    tactics=(Hardy(), Straightforward(), Cunning()),
    scenes=SCENES,
    quick_checks=(QuickStandard, QuickPool),
    claims=claims,
    replaceable=(throw_pair, roll_pool),
    terrains=TERRAINS,
    starter=Starter(
        "The Tongueless Bell", "An evening in a crypt, and a race against dusk.", "rulewright.games.malleus"
    ),
)
