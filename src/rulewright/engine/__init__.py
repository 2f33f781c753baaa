"""What rules are written against, and the three drivers that run them: live, odds and sampling."""

from rulewright.engine.actions import Act, Action, Options, by_name, fitted
from rulewright.engine.builder import Budget, Choice, Picks, Plan, Stage, picked
from rulewright.engine.entities import Ref, Value
from rulewright.engine.events import Event, Heading, Tally, Told, tally
from rulewright.engine.fields import Option, titled
from rulewright.engine.fight import Fight, ready_to_fight, start_fight, without
from rulewright.engine.game import Game, Reach, Scene, Switch
from rulewright.engine.modifiers import Modifiers, negated, total
from rulewright.engine.panels import Figure, Figures, Offers, Panel, Row, Rows, Text, derived
from rulewright.engine.play import FAILURE, SUCCESS, TIE, Play, Result, Verdict, step
from rulewright.engine.questions import Question, YesOrNo
from rulewright.engine.quick import QuickCheck
from rulewright.engine.readings import FACES, Hits, Reading
from rulewright.engine.tactics import Tactic
from rulewright.engine.world import Character, Count, Gauge, Name, Piece, Rating, Square, Words, World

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
    "Count",
    "Event",
    "Fight",
    "Figure",
    "Figures",
    "Game",
    "Gauge",
    "Heading",
    "Hits",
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
    "Told",
    "Value",
    "Verdict",
    "Words",
    "World",
    "YesOrNo",
    "by_name",
    "derived",
    "fitted",
    "negated",
    "picked",
    "ready_to_fight",
    "start_fight",
    "step",
    "tally",
    "titled",
    "total",
    "without",
]
