"""BIND, by Malin Freeborn and contributors: the Combat chapter of the Extended Core Rules."""

from rulewright.engine import Game, Glossary, Look, Starter, Switch
from rulewright.games.bind import offers, quick_checks, sheet, tactics
from rulewright.games.bind.actions import (
    animals,
    checks,
    circumstances,
    codes,
    composing,
    equipment,
    experience,
    journeys,
    magic,
    manoeuvres,
    melee,
    movement,
    projectiles,
    recovery,
    retreat,
    stories,
    surprise,
)
from rulewright.games.bind.bestiary import roll_creature
from rulewright.games.bind.builder_lives import build
from rulewright.games.bind.character import Character
from rulewright.games.bind.content import BOOK
from rulewright.games.bind.first_entries import FIRST_ENTRIES
from rulewright.games.bind.rules import damage, initiative, rolls
from rulewright.games.bind.rules.checks import Task
from rulewright.games.bind.rules.equipment import KIT
from rulewright.games.bind.rules.journeys import Journey
from rulewright.games.bind.rules.mechanics import BindMechanics
from rulewright.games.bind.rules.movement import Moving
from rulewright.games.bind.rules.position import TERRAINS
from rulewright.games.bind.rules.recovery import Clock, Intervals
from rulewright.games.bind.rules.turns import ActionPoints
from rulewright.games.bind.scenes import SCENES
from rulewright.games.bind.sheet import STAT_BLOCK

SWITCHES = (
    Switch(
        "ap_timing",
        "Does an action's own AP cost penalise it?",
        {
            "before": "No: the Penalty uses AP from before paying.",
            "after": "Yes: it uses AP from after paying.",
        },
    ),
    Switch(
        "pc_vitals",
        "When does a player character's armour fail?",
        {
            "more": "On losing by more than its Covering.",
            "equal": "On losing by its Covering, like an NPC's.",
        },
    ),
    Switch(
        "load_penalty",
        "What does a heavy load weigh on?",
        {"actions": "Rolls only.", "attributes": "Rolls, Damage and starting AP."},
    ),
    Switch(
        "morale",
        "Do NPCs check morale?",
        {
            "off": "No: they fight until the GM says otherwise.",
            "on": "Yes: those with HP at or under one 2D6 roll falter.",
        },
    ),
    Switch(
        "dark_digging",
        "In the dark, does digging in a rucksack need sensing first?",
        {"book": "Yes, like any action.", "by_touch": "No: it is done by touch."},
        earlier="by_touch",
    ),
)

GAME = Game(
    id="bind",
    name="BIND",
    summary="Grim fantasy on 2D6, where one roll is both attack and defence.",
    credit="Malin Freeborn and contributors, GNU GPL version 3 or later.",
    first_entries=FIRST_ENTRIES,
    content=BOOK,
    roll_creature=roll_creature,
    glossary=Glossary("rulewright.games.bind", "data/glossary.toml"),
    switches=SWITCHES,
    character=Character,
    fight=initiative.Combat,
    entities=(Task, Journey, Clock),
    actions=(
        *(melee.Attack, melee.Grab, melee.Grapple, melee.Release, melee.Outwit, melee.Defend),
        *(melee.Speak, melee.Improvise, movement.GetUp, movement.Carry),
        *(projectiles.Shoot, projectiles.Throw, projectiles.Reload),
        *(equipment.Draw, equipment.Drop, equipment.Stow, equipment.ShedPack),
        *(manoeuvres.Disarm, manoeuvres.Guard, manoeuvres.StandDown, manoeuvres.Bypass, manoeuvres.Ram),
        *(surprise.Ambush, surprise.Sneak, magic.Cast, magic.Teach, composing.Compose, retreat.Retreat),
        *(animals.Spread, animals.Split, animals.Web, animals.PullFree),
        *(animals.TakeOff, animals.Soar, animals.Land),
        *(circumstances.Darken, circumstances.Enclose, circumstances.Fall, circumstances.Floor),
        *(circumstances.Harm, circumstances.HoldBreath, circumstances.Position),
        *(recovery.Save, recovery.FirstAid, recovery.Mourn, recovery.Rest, recovery.Downtime),
        *(*journeys.ACTIONS, *codes.ACTIONS, stories.TellStory),
        *(checks.Check, checks.Contest, checks.CallCheck, checks.CallContest),
        *(experience.Advance, experience.AwardXP),
    ),
    steps=(initiative.NextTurn, initiative.NewRound),
    offers=offers.offers,
    table_offers=offers.table_offers,
    economy=ActionPoints(),
    movement=Moving(),
    mechanics=BindMechanics(),
    inventory=KIT,
    timekeeping=Intervals(),
    sheet=sheet.sheet,
    panels=sheet.panels,
    stat_block=STAT_BLOCK,
    builder=build,
    look=Look(paper=95, accent=155, lettering="old style", corners=8),
    tactics=(tactics.Pressing(), tactics.Straightforward(), tactics.Cunning()),
    scenes=SCENES,
    quick_checks=(quick_checks.QuickRoll, quick_checks.QuickDamage),
    replaceable=(rolls.natural_roll, damage.roll_damage),
    unit="step",
    terrains=TERRAINS,
    starter=Starter(
        "Salt for the Winter", "An evening in a mine that has gone quiet.", "rulewright.games.bind"
    ),
)
