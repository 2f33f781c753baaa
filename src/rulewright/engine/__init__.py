"""What rules are written against, and the three drivers that run them: live, odds and sampling."""

from rulewright.engine import grid
from rulewright.engine.actions import Act, Action, Befalls, Deed, Options, by_name, fitted
from rulewright.engine.builder import Budget, Choice, Menus, Picks, Plan, Stage, picked
from rulewright.engine.claims import Claim
from rulewright.engine.content import Content
from rulewright.engine.entities import Ref, Value
from rulewright.engine.events import Event, Heading, Tally, Told, tally
from rulewright.engine.expressions import possible, roll_expression
from rulewright.engine.fields import Option, titled
from rulewright.engine.fight import DuringFight, Fight, StartFight, ready_to_fight, start_fight, without
from rulewright.engine.game import Game, Reach, Scene, Switch, Turn
from rulewright.engine.modifiers import Modifiers, negated, total
from rulewright.engine.odds import chances
from rulewright.engine.panels import Figure, Figures, Offers, Panel, Row, Rows, Text, derived
from rulewright.engine.plain import Listed, Problem, advice, loosely
from rulewright.engine.play import (
    FAILURE,
    SUCCESS,
    TIE,
    Play,
    Result,
    RuleFault,
    Verdict,
    pure,
    replaceable,
    step,
)
from rulewright.engine.questions import Question, YesOrNo
from rulewright.engine.quick import QuickCheck
from rulewright.engine.readings import FACES, Hits, Reading
from rulewright.engine.registry import load_game
from rulewright.engine.tactics import Tactic
from rulewright.engine.timers import Timed, ticked
from rulewright.engine.turns import EndTurn, InTurns, end_turn, out_of_turn
from rulewright.engine.world import (
    Character,
    Count,
    DiceText,
    Gauge,
    Name,
    Piece,
    Player,
    Rating,
    Square,
    Words,
    World,
)

__all__ = [
    "FACES",
    "FAILURE",
    "SUCCESS",
    "TIE",
    "Act",
    "Action",
    "Befalls",
    "Budget",
    "Character",
    "Choice",
    "Claim",
    "Content",
    "Count",
    "Deed",
    "DiceText",
    "DuringFight",
    "EndTurn",
    "Event",
    "Fight",
    "Figure",
    "Figures",
    "Game",
    "Gauge",
    "Heading",
    "Hits",
    "InTurns",
    "Listed",
    "Menus",
    "Modifiers",
    "Name",
    "Offers",
    "Option",
    "Options",
    "Panel",
    "Picks",
    "Piece",
    "Plan",
    "Play",
    "Player",
    "Problem",
    "Question",
    "QuickCheck",
    "Rating",
    "Reach",
    "Reading",
    "Ref",
    "Result",
    "Row",
    "Rows",
    "RuleFault",
    "Scene",
    "Square",
    "Stage",
    "StartFight",
    "Switch",
    "Tactic",
    "Tally",
    "Text",
    "Timed",
    "Told",
    "Turn",
    "Value",
    "Verdict",
    "Words",
    "World",
    "YesOrNo",
    "advice",
    "by_name",
    "chances",
    "derived",
    "end_turn",
    "fitted",
    "grid",
    "load_game",
    "loosely",
    "negated",
    "out_of_turn",
    "picked",
    "possible",
    "pure",
    "ready_to_fight",
    "replaceable",
    "roll_expression",
    "start_fight",
    "step",
    "tally",
    "ticked",
    "titled",
    "total",
    "without",
]
