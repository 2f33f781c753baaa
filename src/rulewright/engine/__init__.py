"""What rules are written against, and the three drivers that run them: live, odds and sampling."""

from rulewright.engine.actions import Act, Action, Options, by_name, fitted
from rulewright.engine.builder import Budget, Choice, Picks, Plan, Stage, picked
from rulewright.engine.claims import Claim
from rulewright.engine.content import Content
from rulewright.engine.entities import Ref, Value
from rulewright.engine.events import Event, Heading, Tally, Told, tally
from rulewright.engine.fields import Option, titled
from rulewright.engine.fight import Fight, ready_to_fight, start_fight, without
from rulewright.engine.game import Game, Reach, Scene, Switch, Turn
from rulewright.engine.modifiers import Modifiers, negated, total
from rulewright.engine.odds import chances
from rulewright.engine.panels import Figure, Figures, Offers, Panel, Row, Rows, Text, derived
from rulewright.engine.plain import Listed, Problem
from rulewright.engine.play import FAILURE, SUCCESS, TIE, Play, Result, Verdict, pure, step
from rulewright.engine.questions import Question, YesOrNo
from rulewright.engine.quick import QuickCheck
from rulewright.engine.readings import FACES, Hits, Reading
from rulewright.engine.tactics import Tactic
from rulewright.engine.timers import Timed, ticked
from rulewright.engine.turns import EndTurn, InTurns, out_of_turn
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
    "Budget",
    "Character",
    "Choice",
    "Claim",
    "Content",
    "Count",
    "DiceText",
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
    "Scene",
    "Square",
    "Stage",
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
    "by_name",
    "chances",
    "derived",
    "fitted",
    "negated",
    "out_of_turn",
    "picked",
    "pure",
    "ready_to_fight",
    "start_fight",
    "step",
    "tally",
    "ticked",
    "titled",
    "total",
    "without",
]
