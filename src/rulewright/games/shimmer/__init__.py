"""Project Shimmer, by Fawn Sannar, with the author's later additions.

To read it as a model: `figures.toml` and `content` hold the numbers, `character` the state, and `rolls`
the one rule that the rest are built on. `efforts` gathers what a character brings to it, and each action
starts from `deeds.Deed`: `actions.Dodge` is the simplest, and `attacks.Grapple` a whole contest.
"""

from rulewright.engine import Game, Switch
from rulewright.games.shimmer import actions, attacks, checks, gear, movement, rolls, storyteller
from rulewright.games.shimmer.character import Creature
from rulewright.games.shimmer.content import BOOK
from rulewright.games.shimmer.creation import build
from rulewright.games.shimmer.offers import offers, table_offers
from rulewright.games.shimmer.quick import VersusFate, VersusReactor
from rulewright.games.shimmer.scenes import SCENES
from rulewright.games.shimmer.sheet import sheet
from rulewright.games.shimmer.tactics import Crafty, Direct
from rulewright.games.shimmer.turns import Encounter, Hold

CRITS = Switch(
    "crits",
    "Do natural 1s and 20s count?",
    {"on": "Yes: a triumph succeeds and a disaster fails.", "off": "No: only totals matter."},
)

GAME = Game(
    id="shimmer",
    name="Project Shimmer",
    summary="Contests on a d20, with aptitude, dominance and threat, and dice written in symbols.",
    credit="Fawn Sannar, CC BY-SA 4.0.",
    content=BOOK,
    switches=(CRITS,),
    character=Creature,
    fight=Encounter,
    actions=(
        *(checks.Check, checks.Contest, checks.Search),
        *(attacks.Attack, attacks.Grapple, attacks.Disarm, attacks.Climb),
        *(actions.Dash, actions.Disengage, actions.Dodge, actions.Help, actions.Use, actions.Cast, Hold),
        *(movement.Move, movement.Approach, movement.Stand),
        *(gear.Switch, gear.Arm, gear.Discard, gear.Wear, gear.Learn),
        *(storyteller.CallForRoll, storyteller.Afflict, storyteller.Cure, storyteller.Harm),
        *(storyteller.Restore, storyteller.Ambush),
    ),
    offers=offers,
    table_offers=table_offers,
    reach=movement.reach,
    sheet=sheet,
    builder=build,
    tactics=(Direct(), Crafty()),
    scenes=SCENES,
    replaceable=(rolls.roll,),
    quick_checks=(VersusFate, VersusReactor),
)
