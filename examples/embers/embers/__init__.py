"""Embers: a tiny game, to show how one is written."""

from rulewright import engine as rw


class Book(rw.Content):
    hit: rw.Count
    heart: rw.Count
    points: rw.Count


class Duellist(rw.Character, tag="duellist", kw_only=True):
    might: rw.Count = 1
    guard: rw.Count = 1
    heart: rw.Count = 1
    embers: rw.Count = 1

    @property
    def is_down(self) -> bool:
        return self.heart == 0

    def gauges(self) -> list[rw.Gauge]:
        return [
            rw.Gauge("Heart", self.heart, self.world.content.heart, "heart"),
            rw.Gauge("Embers", self.embers, None, "embers"),
        ]


def hits(play: rw.Play, who: Duellist, dice: int, why: str, against: Duellist) -> int:
    """Roll a pool of d6. Each 4 or more is a hit."""
    dice = max(0, dice + rw.total(play.extra(who)))
    return play.roll(who, dice, 6, why=why, against=against, read=rw.Hits(play.world.content.hit))


class BurnAnEmber(rw.YesOrNo):
    why = "ember"

    who: Duellist

    def text(self) -> str:
        return f"{self.who.name} is parried. Burn an ember to strike again?"


class Strike(rw.Deed[Duellist], tag="strike"):
    main = True

    target: rw.Ref

    def label(self, world: rw.World) -> str:
        return f"Strike {world.character(self.target).name}"

    def options(self, world: rw.World) -> rw.Options:
        return {"target": rw.by_name(self.who(world).foes())}

    def forbidden(self, who: Duellist) -> str | None:
        return rw.out_of_turn(who.world, who.id)

    def rule(self, play: rw.Play) -> rw.Verdict:
        """Might against Guard. Each hit more takes a Heart, and an ember buys a second try."""
        who, target = self.who(play.world), play.world.get(Duellist, self.target)
        blow = hits(play, who, who.might, "might", target)
        parry = hits(play, target, target.guard, "guard", who)
        if blow <= parry and who.embers and play.ask(BurnAnEmber(who)):
            who.embers -= 1
            blow = hits(play, who, who.might, "a second try", target)
        target.heart = max(0, target.heart - max(0, blow - parry))
        play.say(who, "{who} wounds {}." if blow > parry else "{who} is parried by {}.", target)
        rw.end_turn(who)
        return rw.SUCCESS if blow > parry else rw.FAILURE


def offers(who: Duellist, target: Duellist | None) -> list[rw.Action]:
    foes = [target] if target in who.foes() else who.foes()[:1]
    return [*(Strike(who.id, each.id) for each in foes if each), rw.EndTurn(who.id)]


def build(world: rw.World, picks: rw.Picks) -> rw.Plan:
    """Share the points between Might and Guard."""
    menu, points = rw.Menus(picks), world.content.points
    splits = {might: f"Might {might}, Guard {points - might}" for might in range(1, points)}
    split = menu("might", "Your style", splits, 2, weights=[1] * len(splits))
    made = Duellist(pc=True, side="Heroes", might=split.value, guard=points - split.value)
    return rw.Plan([rw.Stage("Style", f"You have {points} points.", [split])], [], menu.problems, made)


def sheet(who: Duellist) -> list[rw.Panel]:
    return [rw.Panel("Dice", [rw.Figures([rw.Figure("Might", who.might), rw.Figure("Guard", who.guard)])])]


class Ruthless(rw.Tactic):
    name, summary = "ruthless", "Strikes whoever has the least Heart."

    def act(self, character: rw.Character) -> rw.Action:
        assert isinstance(character, Duellist)
        return Strike(character.id, min(character.foes(), key=lambda each: each.heart).id)


GAME = rw.Game(
    id="embers",
    name="Embers",
    summary="Pools of d6, and one second chance.",
    credit="An example from Rulewright, MIT licence.",
    content=Book.load(__name__),
    character=Duellist,
    actions=[Strike],
    offers=offers,
    builder=build,
    sheet=sheet,
    tactics=[Ruthless()],
    scenes=[
        rw.Scene("In the marsh", [("Knight", {}), ("Wisp", {}), ("Troll", {})]),
        rw.Scene("A duel", [("Knight", {}), ("Troll", {})]),
    ],
)
