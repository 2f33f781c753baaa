"""What must hold of every game, ours or a stranger's."""

from collections.abc import Sequence
from contextlib import suppress
from math import sqrt
from pathlib import Path
from random import Random

from msgspec import json

from rulewright import lab
from rulewright.engine import Action, Character, Deed, Game, OptionalPack, Scene, Tactic, World, legal_actions
from rulewright.engine.content.sheets import LIKE, OF_THE_TABLE, read_character, write_character
from rulewright.engine.display.builder import random_picks
from rulewright.engine.drivers.forecast import sampled
from rulewright.engine.rpg.deeds import is_misaimed
from rulewright.engine.rpg.offers import offers_of
from rulewright.engine.rpg.sampled_fights import fight_out
from rulewright.engine.rpg.tactics import all_tactics
from rulewright.engine.rules.play import OTHER_CHANCE, no_other_chance
from rulewright.engine.state.fields import reference_fields
from rulewright.engine.state.kept import nothing_kept, stale_figures
from rulewright.errors import RulewrightError
from rulewright.files import formats
from rulewright.files.documents import Keepsakes
from rulewright.files.house_rules import HouseRules
from rulewright.table import commands
from rulewright.table.refusals import Busy, Refusal
from rulewright.table.snapshots import Snapshot
from rulewright.table.table import Table
from rulewright.table.views.viewer import Viewer
from rulewright.testing.amending import check_amending
from rulewright.testing.declarations import check_declarations, explained
from rulewright.testing.fog import check_fog
from rulewright.testing.glossary import check_glossary, check_words_in_play
from rulewright.testing.odds import DEVIATIONS, SAMPLES, check_odds
from rulewright.testing.random_play import next_command, reopened, scene_table
from rulewright.testing.secrets import check_gm_secrets, check_sealed_choices
from rulewright.testing.stock import check_stock
from rulewright.testing.watchdog import watchdog


def check_sheet(game: Game, character: Character) -> None:
    """A character comes back whole from a file."""
    sheet = write_character(game, character)
    back = read_character(game, json.decode(json.encode(sheet)))
    for field in set(game.character.__struct_fields__) - {*OF_THE_TABLE, *reference_fields(game.character)}:
        assert getattr(back, field) == getattr(character, field), f"A file loses {character.name}’s {field}."


class _TakenBack(Exception):
    pass


def check_offers(table: Table) -> None:
    """The table accepts every offer and option that a seat is shown, as it stands."""
    for seat in table.seats:
        view = Viewer(table, seat).view()
        options = [option for question in view.questions for option in question.options[:8]]
        for command in [*(each.command for each in view.offers), *(each.command for each in options)]:
            read = commands.read_command(json.encode(command))
            try:
                # Only running an action shows that it draws in a bystander who is in an open one.
                with (
                    suppress(_TakenBack, *[Busy] * (not table.may_rule(seat))),
                    table.transaction(seat) as tx,
                ):
                    read.run(tx)
                    raise _TakenBack
            except Refusal as refusal:
                raise AssertionError(f"{seat.name} is offered {command}, and refused: {refusal}") from refusal


def check_legal_actions(world: World) -> None:
    """Each runs, and harm falls on no friend unless somebody chooses one."""
    for who in world.fight.acting() if world.fight else ():
        for focus in None, who, *who.friends()[:1]:
            for offer in offers_of(who, focus):
                is_harm = isinstance(offer, Deed) and offer.aim_of(who) == "foe"
                is_chosen = focus is not who and focus and getattr(offer, "target", None) == focus.id
                assert not is_harm or is_chosen or not is_misaimed(offer, world), (
                    f"{offer} harms a friend by default."
                )
        for action in legal_actions(who):
            sampled(world, action, samples=1)


def check_kept_figures(world: World) -> None:
    for entity in world:
        stale = stale_figures(entity)
        assert not stale, f"{type(entity).__name__}.{stale[0]} reads a field that its `kept` does not name."


def check_reload(table: Table) -> None:
    copy = reopened(table)
    assert Snapshot.of(copy.world) == Snapshot.of(table.world), "Saving and loading changed the game."
    assert Viewer(copy, copy.host).view() == Viewer(table, table.host).view(), "Loading changed the view."
    for here, there in zip(table.seats[:2], copy.seats, strict=False):
        assert table.visible_to(here).snapshot == copy.visible_to(there).snapshot, (
            "A seat sees a stale world."
        )
    copy.close()


def check_play(
    game: Game,
    folder: Path,
    scene: Scene,
    *,
    with_map: bool,
    seed: int,
    steps: int,
    reached: set[type[Action]],
    pack: str = "",
) -> None:
    """Play at random, checking as it goes, then undo it all. Adds to `reached` each action taken."""
    table = scene_table(game, folder / "table", scene, with_map=with_map, seed=seed, pack=pack)
    game, rng = table.game, Random(seed)
    start = Snapshot.of(table.world)
    table.execute(
        rng.choice(table.seats), commands.Prefer(own_dice=True, asks_routine=True, asks_creatures=True)
    )
    seen_sealed = False
    for step in range(steps):
        seat, command, action = next_command(table, rng, reached)
        if action and not action.bulk and (type(action) not in reached or step % 10 == 0):
            check_odds(table.world.copy(), action)
        table.execute(seat, command)
        if action:
            reached.add(type(action))
        check_reload(table)
        check_kept_figures(table.world)
        if step % 5 == 0:
            check_offers(table)
            check_legal_actions(table.world.copy())
            check_words_in_play(table.world)
        if game.has_gm and step == steps // 4:
            check_gm_secrets(table)
        seen_sealed = seen_sealed or check_sealed_choices(table)

    for character in table.world.cast:
        check_sheet(game, character)
        outline = table.world.copy().character(character.id).outline()
        World(game, [outline], table.world.switches)
        assert not game.has_gm or (outline.is_down, outline.is_down or outline.is_hurt) == (
            character.is_down,
            character.is_down or character.is_hurt,
        ), f"When concealed, {character.name} looks better or worse than they are. Override `outline`."
    while table.store.history.last_move():
        table.execute(table.host, commands.Undo())
    assert Snapshot.of(table.world) == start, "Undoing everything did not restore the start."
    table.close()


def check_lab(game: Game) -> None:
    """Tactics keep to the rules, and the sample duel comes out alike when solved and when simulated."""
    for tactic in all_tactics(game):
        lab.simulate(lab.matchup(game, tactics={1: tactic}), fights=1, seed=0)
    duel = lab.matchup(game, scene=min(2, len(game.scenes)))
    try:
        solved = lab.solve(duel)
    except RulewrightError as error:
        raise AssertionError("The second scene is the sample duel. Make it small enough to solve.") from error
    sampled = lab.simulate(duel, fights=SAMPLES, seed=0, workers=1)
    for side, seen in zip(solved.sides, sampled.sides, strict=True):
        allowed = DEVIATIONS * sqrt(side.win_rate * (1 - side.win_rate) / SAMPLES) + 3 / SAMPLES
        assert abs(side.win_rate - seen.win_rate) <= allowed, (
            f"The duel is solved as {side}, but plays as {seen}."
        )


def check_optional_pack(game: Game, optional: OptionalPack) -> None:
    """Its file would do as a user's, and the game is as sound with it on."""
    document = formats.read(optional.text().encode(), optional.file, HouseRules(game))
    assert (document.summary, *(pack.name for pack in document.packs)) == ("1 pack", optional.name), (
        f"{optional.file} must hold one pack, called {optional.name}, and nothing else."
    )
    under = HouseRules(game).turning_on(optional.name).game
    _check_the_basics(under, _scenes_under(game, optional))
    check_stock(under, beyond=game)
    if under.glossary:
        check_glossary(under)


def _scenes_under(game: Game, optional: OptionalPack) -> Sequence[Scene]:
    return optional.scenes or game.scenes[:1]


def check_game(
    game: Game, folder: Path, *, steps: int = 60, most_passes: int = 8, patience: float = 120
) -> None:
    """Run the whole kit, with scratch files in `folder`. It raises an error that says what broke.

    Every stock creature and every ability is played once.

    Each scene is played with a map and without, an optional pack's with that on. That is repeated with
    new seeds, up to `most_passes` times, until every kind of action has been taken. A function of the
    game's that has not returned after `patience` seconds counts as endless.
    """
    with explained(game), watchdog(game, patience):
        with no_other_chance():
            check_declarations(game)
            _check_the_basics(game)
            check_stock(game)
            for optional in game.optional_packs:
                check_optional_pack(game, optional)
        _check_every_action(game, folder, steps, most_passes)
        amended = check_amending(game, folder / "amending", game.scenes[0], seed=0, steps=steps // 2)
        assert amended, "Nothing in the first scene's fight could be amended. Give it an action that rolls."
        check_lab(game)
        check_glossary(game)
        if game.has_gm:
            check_fog(game, folder / "fog")


def _check_the_basics(game: Game, scenes: Sequence[Scene] = ()) -> None:
    reserved = {*game.character.__struct_fields__} & {
        LIKE,
        *Keepsakes.__struct_fields__,
        "count",
    }
    assert not reserved, (
        f"Files use the field {min(reserved)!r} for their own ends. Call yours something else."
    )
    for seed in range(20):
        plan = game.plan(random_picks(game, Random(seed)))
        assert not plan.problems, f"A random character is not a legal one: {plan.problems}"
        check_sheet(game, plan.character)
    for character in game.stock.values():
        check_sheet(game, character)
    for scene in scenes or game.scenes:
        for tactic in game.tactics:
            for with_map in False, True:
                _check_one_seed_gives_one_fight(game.stage(scene, with_map=with_map), tactic)


def _check_one_seed_gives_one_fight(world: World, tactic: Tactic) -> None:
    def dice_after_a_fight() -> object:
        fight_out(world, dice := Random(0), {each.side: tactic for each in world.cast}, rounds=20)
        return dice.getstate()

    first = dice_after_a_fight()
    with nothing_kept():
        afresh = dice_after_a_fight()
    if afresh != first:
        # Two fights that draw on other chance may still use as many dice, but twenty will not.
        is_repeatable = all(dice_after_a_fight() == first for _ in range(20))
        assert is_repeatable, f"One seed gave two fights. {OTHER_CHANCE}"
        raise AssertionError("A `kept` figure changes a fight. Name all that it reads.")


def _check_every_action(game: Game, folder: Path, steps: int, most_passes: int) -> None:
    reached: set[type[Action]] = set()
    wanted = {*game.actions, *game.fight.actions}
    scenes = [(scene, "") for scene in game.scenes]
    scenes += [(scene, each.name) for each in game.optional_packs for scene in _scenes_under(game, each)]
    plays = [(scene, pack, with_map) for scene, pack in scenes for with_map in (False, True)]
    for seed, (scene, pack, with_map) in enumerate(plays * most_passes):
        if seed >= len(plays) and reached >= wanted:
            return
        check_play(
            game,
            folder / str(seed),
            scene,
            with_map=with_map,
            seed=seed,
            steps=steps,
            reached=reached,
            pack=pack,
        )
    missed = sorted(kind.__name__ for kind in wanted - reached)
    assert not missed, (
        f"Random play never reached {', '.join(missed)}. Offer them, or add a scene where they apply."
    )
