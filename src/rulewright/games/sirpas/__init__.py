"""SIRPAS, by Giancarlo Niccolai: the ruleset, and its generic skillset."""

from rulewright.engine import Game, Glossary, Look, OptionalPack, Starter, Switch
from rulewright.games.sirpas.actions import (
    attacks,
    checks,
    circumstances,
    combat,
    feats,
    gear,
    hazards,
    holds,
    magic,
    medicine,
    movement,
    recovery,
    rewards,
    tasks,
    training,
)
from rulewright.games.sirpas.actions.economy import Actions
from rulewright.games.sirpas.builder import build
from rulewright.games.sirpas.character import Character
from rulewright.games.sirpas.claims import claims
from rulewright.games.sirpas.content import GENERIC
from rulewright.games.sirpas.migrations import MIGRATIONS
from rulewright.games.sirpas.offers import offers, table_offers
from rulewright.games.sirpas.quick_checks import QuickContest, QuickRoll
from rulewright.games.sirpas.rules import rolls
from rulewright.games.sirpas.rules.combat import Combat, Skirmish
from rulewright.games.sirpas.rules.gear import KIT
from rulewright.games.sirpas.rules.mechanics import SirpasMechanics
from rulewright.games.sirpas.rules.movement import Moving
from rulewright.games.sirpas.rules.position import TERRAINS
from rulewright.games.sirpas.rules.tasks import Snag, Task
from rulewright.games.sirpas.scenes import SCENES, SEANCE_GONE_WRONG
from rulewright.games.sirpas.sheet import STAT_BLOCK, panels, sheet
from rulewright.games.sirpas.tactics import Pressing, Ruthless, Steady

SWITCHES = (
    Switch(
        "actions",
        "When does a style give more than one action a turn?",
        {"always": "In basic and advanced combat.", "advanced": "Only in advanced combat.", "one": "Never."},
    ),
    Switch(
        "full_contact",
        "Who can fight with Full Contact?",
        {"brawl": "Anyone with Brawl 4.", "trained": "Only those who have also trained a point of it."},
        earlier="trained",
    ),
    Switch(
        "generic_defence",
        "Who can defend with Slash or Thrust?",
        {"anyone": "Anyone with a weapon.", "trained": "Only those who have also trained a point of it."},
        earlier="trained",
    ),
    Switch(
        "deadly_wounds",
        "Can one blow kill?",
        {
            "on": "Yes: 10 or more damage must be resisted. Most people cannot.",
            "off": "No: it is a heavy wound.",
        },
    ),
    Switch(
        "head_wounds", "Does a wound to the head count for more?", {"on": "Yes: 1 more IP.", "off": "No."}
    ),
    Switch(
        "simplified_injury",
        "Does simplified combat wound?",
        {"on": "Yes: each rank's loser takes the margin as damage.", "off": "No: it only finds a winner."},
    ),
    Switch(
        "shield_mitigation",
        "Does a shield help Active Mitigation?",
        {"on": "Yes: a shield, or cover for a ranged style, makes it Easy.", "off": "No: it is Normal."},
    ),
    Switch(
        "wide_automatic",
        "Do more natural rolls decide very easy and very hard checks?",
        {
            "off": "No: only 3 and 18.",
            "on": "Yes: 17 passes Easy and 16 Trivial; 4 fails Hard and 5 Very Hard.",
        },
    ),
)

LONDON_MYSTERIES = OptionalPack(
    "London Mysteries",
    "Victorian skills, the Mentalism style, and the spells of Kabbalah and Spiritism.",
    "Giancarlo Niccolai, CC BY-NC-SA 4.0.",
    "rulewright.games.sirpas",
    "data/london_mysteries.toml",
    [SEANCE_GONE_WRONG],
)

GAME = Game(
    id="sirpas",
    name="SIRPAS",
    summary="Any setting on 3d6, with characters built from tokens and three depths of combat.",
    credit="Giancarlo Niccolai, CC BY-NC-SA 4.0: not for commercial use.",
    content=GENERIC,
    glossary=Glossary("rulewright.games.sirpas", "data/glossary.toml"),
    switches=SWITCHES,
    optional_packs=(LONDON_MYSTERIES,),
    character=Character,
    fight=Combat,
    entities=(Task, Snag),
    migrations=MIGRATIONS,
    actions=(
        *(combat.OpenCombat, combat.ChangeSystem),
        *(attacks.Attack, attacks.Prepare, holds.GangUp, holds.BreakFree, holds.LetGo, attacks.Defend),
        *(magic.Cast, magic.ChangeStance, magic.StartOver, magic.KeepUp),
        movement.GetDown,
        *(gear.SwitchWeapon, gear.UseItem, gear.Reload, gear.PartWith, gear.GiveItem),
        *(checks.Check, checks.CallCheck, checks.Contest, checks.CallContest),
        *(checks.Rank, checks.MultiContest),
        *(tasks.SetSnag, tasks.Forgive, feats.Fall, feats.Climb, feats.Endure, feats.Haul, feats.DetectLie),
        *(medicine.FirstAid, medicine.TreatWound, medicine.Stabilize, medicine.Cure, medicine.Tend),
        *(hazards.Harm, hazards.Injure, hazards.Heal, hazards.Sicken, hazards.Afflict, recovery.PassTime),
        *(circumstances.Situate, circumstances.Position, circumstances.Alter, circumstances.Drain),
        *(training.Train, training.TakeVantage, training.ShedVantage),
        *(rewards.AwardTokens, rewards.Impose, rewards.SetBackground),
    ),
    steps=(Skirmish,),
    offers=offers,
    table_offers=table_offers,
    unit="ft",
    economy=Actions(),
    movement=Moving(),
    mechanics=SirpasMechanics(),
    inventory=KIT,
    sheet=sheet,
    panels=panels,
    stat_block=STAT_BLOCK,
    builder=build,
    look=Look(paper=255, accent=255, lettering="didone", corners=6, heroes="notionists", creatures="shadows"),
    tactics=(Pressing(), Steady(), Ruthless()),
    scenes=SCENES,
    quick_checks=(QuickRoll, QuickContest),
    claims=claims,
    terrains=TERRAINS,
    replaceable=(rolls.natural_roll, rolls.check),
    starter=Starter("The Toll at Heron Lock", "One scene that teaches the game.", "rulewright.games.sirpas"),
)
