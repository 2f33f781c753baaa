"""Morale, under its switch: one roll for the whole encounter, which each NPC's HP must stay above."""

from rulewright.engine import Play, Told
from rulewright.games.bind.fighter import Fighter
from rulewright.games.bind.rolls import natural_roll

NEWS = {"fights": "{who} takes heart.", "hesitates": "{who} hesitates.", "hangs back": "{who} loses heart."}


def roll_morale(play: Play) -> int:
    morale = natural_roll(play, None, "morale")
    play.tell(Told(None, "The morale roll is {}.", (morale,)), to=())
    return morale


def compare_morale(play: Play, who: Fighter) -> None:
    if who.pc or who.is_down or not (combat := who.combat) or not combat.morale:
        return
    before = who.nerve
    who.nerve = (
        "fights" if who.hp > combat.morale else "hesitates" if who.hp == combat.morale else "hangs back"
    )
    if who.nerve != before:
        play.say(who, NEWS[who.nerve])
