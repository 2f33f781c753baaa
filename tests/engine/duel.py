"""A slice of Saga's duel, with a secret simultaneous choice: an engine case quite unlike BIND."""

from rulewright.engine import (
    FAILURE,
    SUCCESS,
    Action,
    Character,
    Fight,
    Game,
    Gauge,
    Hits,
    Question,
    Tactic,
    World,
    step,
)
from rulewright.engine.grid import distance, heading, shifted

PARTS = ("head", "body", "left arm", "right arm", "left leg", "right leg")


class Duellist(Character, tag="duellist"):
    control: int = 0
    mind: int = 0
    speed: int = 0
    strength: int = 0
    reach: int = 2
    armour: int = 0
    shield: bool = False
    minors: tuple[str, ...] = ()
    penalties: tuple[tuple[str, int], ...] = ()

    is_down = False

    def gauges(self):
        return [Gauge("Minor wounds", len(self.minors), 3)]


class Pick(Question):
    why = "pick"
    what: str
    among: tuple

    def about(self):
        return self.what

    def text(self):
        return f"{self.who.name}: which {self.what}?"

    def options(self):
        return self.among


@step
def check(play, who, rating, against, why):
    gap = rating - against
    if gap == 0:
        return play.roll(who, 1, 8, why=why, read=Hits(5)) == 1
    return bool(play.roll(who, abs(gap) + 2, 8, why=why, read=Hits(7, most=1))) == (gap > 0)


class Round(Action, tag="round"):
    def rule(self, play):
        ella, morten = pair = [play.world.character(id) for id in ("ella", "morten")]
        foe = {ella: morten, morten: ella}
        mover = ella if check(play, ella, ella.speed, morten.speed, "footwork") else morten
        mover.at = shifted(
            mover.at, heading(mover.at, foe[mover].at), play.ask(Pick(mover, "step", (1, 0, -1)))
        )

        chosen = play.ask_all(Pick(each, "action", ("bash", "quick")) for each in pair)
        action = dict(zip(pair, chosen, strict=True))
        play.say(None, "Ella chose {}, Morten {}.", *chosen)
        defence = dict(
            zip(
                pair,
                play.each(pair, lambda each: play.ask(Pick(each, "defence", ("parry", "dodge")))),
                strict=True,
            )
        )

        def is_strong(actor):
            victim, quick = foe[actor], action[actor] == "quick"
            rating = max(actor.speed, actor.strength) if quick else actor.strength
            guard = (
                victim.speed
                if defence[victim] == "dodge"
                else max(victim.control, victim.mind) - 2 + victim.shield
            )
            mismatch = distance(actor, victim) != actor.reach
            return check(play, actor, rating - mismatch, guard + quick * victim.armour, "action")

        strong = dict(zip(pair, play.each(pair, is_strong), strict=True))
        for actor, victim in foe.items():
            if defence[victim] == "dodge":
                away = heading(actor.at, victim.at)
                victim.at = shifted(victim.at, away)
                actor.at = shifted(actor.at, away, play.ask(Pick(actor, "follow", (1, 0))))
        for actor, victim in foe.items():
            if action[actor] == "bash":
                by = -3 if strong[actor] else -1
                victim.penalties += (("control", by), ("strength", by))
            else:
                victim.minors += (play.ask(Pick(actor if strong[actor] else victim, "part", PARTS)),)
                actor.penalties += () if strong[actor] else (("open", -2),)
        return tuple((each.id, SUCCESS if strong[each] else FAILURE) for each in pair)


GAME = Game(
    id="duel", name="Duel", summary="", credit="", character=Duellist, fight=Fight, actions=[Round],
    offers=lambda *_: [], builder=None, tactics=[Tactic()], stock={}, scenes=[],
)  # fmt: skip


def duel():
    ella = Duellist(
        id="ella", name="Ella", control=4, mind=3, speed=3, strength=6, armour=2, shield=True, at=(0, 0)
    )
    morten = Duellist(
        id="morten", name="Morten", control=3, mind=4, speed=5, strength=2, reach=3, armour=1, at=(3, 0)
    )
    return World(GAME, [ella, morten])
