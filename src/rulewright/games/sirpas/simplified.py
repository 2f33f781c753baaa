"""Simplified combat: each round is one multi-contest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulewright.engine import Action, Heading, Play, Question, Ref, Verdict, World, YesOrNo
from rulewright.games.sirpas.abilities import bumped, count
from rulewright.games.sirpas.fighter import Fighter, fighter
from rulewright.games.sirpas.injury import Blow, damage, wound
from rulewright.games.sirpas.rankings import Meeting, multi_contest
from rulewright.games.sirpas.rolls import Roller, contest, fails_up_to
from rulewright.games.sirpas.ways import Way, rolling, ways

if TYPE_CHECKING:
    from rulewright.games.sirpas.combat import Combat

FLEE = "flee"


def skills(who: Fighter) -> dict[str, Way]:
    """Those that they could fight with, best first."""
    fit = [each for each in ways(who, "attack").values() if each.move.damage]
    ranked = sorted(fit, key=lambda each: (each.is_makeshift, -each.bonus, not each.style.manoeuvres))
    return {each.key: each for each in ranked}


class Bout(Action, tag="bout"):
    """One rank of a round, against a foe's best skill. Its odds stand for a choice of skill."""

    who: Ref
    skill: str
    foe: Ref

    def label(self, world: World) -> str:
        return self.skill

    def rule(self, play: Play) -> Verdict | None:
        who, foe = fighter(play.world, self.who), fighter(play.world, self.foe)
        mine, theirs = skills(who).get(self.skill), next(iter(skills(foe).values()), None)
        if not (mine and theirs):
            return None
        return contest(play, rolling(play, who, mine), rolling(play, foe, theirs))[0].verdict


class WhichSkill(Question[str]):
    why, may_stand = "skill", True

    who: Fighter

    def text(self) -> str:
        odds = "".join(f" Odds shown: one on one with {each.name}." for each in self.who.foes()[:1])
        return f"What does {self.who.name} fight this round with?{odds}"

    def options(self) -> Sequence[str]:
        return *skills(self.who), FLEE

    def label(self, option: str) -> str:
        if option == FLEE:
            return "Flee"
        way = skills(self.who)[option]
        return f"{option}\nLevel {way.level}, Dominance {way.dominance}"

    def group(self, option: str) -> str:
        return "Makeshift weapons" if option != FLEE and skills(self.who)[option].is_makeshift else ""

    def outlook(self, option: str) -> Action | None:
        against = self.who.foes()
        return Bout(self.who.id, option, against[0].id) if against and option != FLEE else None

    def usage(self, option: str) -> str:
        return option.capitalize()


class EndThere(YesOrNo):
    why, may_stand = "end", False
    labels = "The fight ends", "Fight on, until a side is down or flees"

    victor: str

    def text(self) -> str:
        return f"Victory goes to {self.victor}. Does it end there?"


def _injure(play: Play, meeting: Meeting, chosen: dict[str, Way], rollers: dict[str, Roller]) -> None:
    """A rank's loser takes their margin as DP. A critical failure is a heavy wound instead."""
    botch = play.world.content.difficulties["normal"].critical
    for each in meeting.standings:
        who, hand = fighter(play.world, each.who), rollers[each.who].hand
        rivals = [id for id in chosen if play.world.character(id).side != who.side]
        by = each.beaten_by or rivals[0]
        blow = Blow(chosen[by].damage_type, by=fighter(play.world, by))
        if each.natural <= fails_up_to(play, "normal", hand) or each.margin <= min(-1, hand.fumbles - botch):
            play.say(who, "{who} fails critically.")
            wound(play, who, "heavy", blow)
        elif each.margin:
            damage(play, who, (("Margin", -each.margin),), blow)


class Skirmish(Action, tag="skirmish"):
    """One round. A drawn one counts for nothing, and hurts nobody."""

    def label(self, world: World) -> str:
        return "A round of simplified combat"

    def rule(self, play: Play) -> None:
        combat: Combat = play.world.fight  # type: ignore[assignment]
        if combat.round:
            combat.end_round(play)
        combat.round += 1
        play.tell(Heading(None, "Round {}", (combat.round,)))
        able = [each for each in combat.everyone if not each.is_down and not each.is_("fainted")]
        chosen = {}
        for who, skill in zip(able, play.each(able, lambda who: play.ask(WhichSkill(who))), strict=True):
            if skill == FLEE:
                play.say(who, "{who} flees.")
                combat.release(play, who)
            else:
                chosen[who.id], who.skill = skills(who)[skill], skill
        if len({play.world.character(id).side for id in chosen}) < 2:
            return

        rollers = {id: rolling(play, fighter(play.world, id), way) for id, way in chosen.items()}
        meeting = multi_contest(play, rollers, "the round", batched=combat.batched)
        if not (winner := meeting.winner):
            play.say(None, "Nobody is hurt, and the round is fought again.")
            return
        if injures := play.world.switches["simplified_injury"] == "on":
            _injure(play, meeting, chosen, rollers)
        if combat.best_of and not combat.is_over:
            combat.wins = bumped(combat.wins, winner, 1)
            if 2 * count(combat.wins, winner) > combat.best_of:
                if not injures or play.ask(EndThere(None, winner)):
                    combat.victor = winner
                else:
                    combat.best_of, combat.wins = 0, ()


SKIRMISH = Skirmish()
