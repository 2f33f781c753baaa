"""Games small enough to work out by hand. One hit fells anybody."""

from rulewright import engine as rw

BEATS = {"Rock": "Scissors", "Paper": "Rock", "Scissors": "Paper"}


class Fencer(rw.Character, tag="fencer", kw_only=True):
    heart: rw.Count = 1
    skill: rw.Count = 0
    charm: rw.Count = 0

    @property
    def is_down(self):
        return self.heart == 0

    def gauges(self):
        return [rw.Gauge("Heart", self.heart, 1, "heart")]


class Again(rw.YesOrNo):
    """Its text does not show the die, which best play must see all the same."""

    why = "throw again"

    def text(self):
        return "Throw again?"

    def usual(self):
        return False


class Sign(rw.Question[str]):
    why = "sign"

    def text(self):
        return "Which sign?"

    def options(self):
        return list(BEATS)

    def usage(self, option):
        return option


def is_its_round(kind, fight):
    return fight.round % 2 == 0 if kind == "Even" else kind != "Late" or fight.round >= 5


class Blow(rw.Deed[Fencer], tag="blow"):
    """It hits on so many faces of a d6, and on one more for each point of skill."""

    target: rw.Ref
    kind: str
    faces: int

    def usage(self):
        return self.kind

    def label(self, world):
        return self.kind

    def rule(self, play):
        who, foe = self.who(play.world), play.world.character(self.target)

        def hits(_):
            face = play.roll(who, 1, 6, why="a blow")
            if self.kind == "Gamble" and play.ask(Again(who)):
                face = play.roll(who, 1, 6, why="a second blow")
            return face <= self.faces + who.skill

        if self.kind == "Signs":
            ours, theirs = play.ask_all([Sign(who), Sign(foe)])
            who.heart, foe.heart = int(BEATS[ours] == theirs), int(BEATS[theirs] == ours)
        elif self.kind == "Aim":
            who.skill = min(3, who.skill + 1)
        elif is_its_round(self.kind, who.world.fight) and play.each([0], hits)[0]:
            foe.heart = 0
        rw.end_turn(who)


def build(world, picks):
    """Three points. Charm does nothing."""
    levels = {trait: rw.picked(picks, trait, range(5), 0, []) for trait in ("skill", "charm")}
    left = 3 - sum(levels.values())

    def ladder(trait):
        rungs = [
            rw.Option(n, str(n), barred="Too dear" if n > levels[trait] + left else None) for n in range(5)
        ]
        return rw.Choice(trait, trait, levels[trait], rungs, "ladder")

    stage = rw.Stage("Traits", "", [ladder(trait) for trait in levels])
    return rw.Plan([stage], [rw.Budget("points", 3 - left, 3)], ["Too many"] * (left < 0), Fencer(**levels))


def game(**blows):
    """Its tactic always makes the first blow."""

    def offers(who, _=None):
        return [Blow(who.id, foe.id, kind, faces) for foe in who.foes() for kind, faces in blows.items()]

    class First(rw.Tactic):
        name = "first"

        def act(self, character):
            return offers(character)[0]

    duel = rw.Scene("A duel", [("Fencer", {"name": side, "side": side}) for side in ("Us", "Them")])
    return rw.Game(
        id="tiny",
        name="Tiny",
        summary="",
        credit="",
        content=rw.Content.of({"stock": {"Fencer": {}}}),
        character=Fencer,
        actions=[Blow],
        offers=offers,
        builder=build,
        sheet=lambda who: [],
        tactics=[First()],
        scenes=[duel, duel],
    )


def win_rate(ours, theirs):
    """From each side's chance to hit. Each goes first half of the time."""
    going_first = ours / (1 - (1 - ours) * (1 - theirs))
    return going_first * (2 - theirs) / 2
