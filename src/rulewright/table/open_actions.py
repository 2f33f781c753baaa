"""Running actions at the table, keeping those that must wait, and moving play on afterwards."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import TypeVar

from msgspec import ValidationError, convert, json
from msgspec.structs import replace

from rulewright.engine import Action, Character, Game, Tactic
from rulewright.engine.drivers.live import DiceNeed, Live, Need, Waiting
from rulewright.engine.drivers.tape import Answered, Key, Thrown
from rulewright.engine.rpg.arrivals import reveal
from rulewright.engine.rpg.fights import next_step
from rulewright.engine.rules.actions import actor_of, invalid
from rulewright.engine.rules.patience import Endless, within
from rulewright.engine.rules.play import ENDLESS, RuleFault, no_other_chance
from rulewright.engine.state.entities import Change, Entity
from rulewright.engine.state.fields import references
from rulewright.errors import RulewrightError
from rulewright.table.campaign import Campaign, Progress, Wait
from rulewright.table.edits import Edit, differences
from rulewright.table.free_roll import FreeRoll
from rulewright.table.hearsay import Hearsay
from rulewright.table.records import OpenAction, Run, Seat
from rulewright.table.refusals import Busy, Refusal
from rulewright.table.spare_dice import fresh_run
from rulewright.table.stalemates import MOST_IDLE_ROUNDS
from rulewright.table.storage.store import text
from rulewright.table.suppliers import TableSupplier
from rulewright.table.transaction import Transaction, digest
from rulewright.table.unseen_play import decided, is_secret
from rulewright.table.veil import Veil

T = TypeVar("T")

LONGEST_RULE = 3
"""In seconds of the processor."""
MOST_STEPS = 2000
"""For one command, in case tactics on every side would fight for ever."""

logger = logging.getLogger(__name__)


class RuleFailed(Refusal):
    """A game's code raised. The action was rolled back."""


def stored_action(game: Game, action: str) -> Action:
    plain = json.decode(action)
    return (
        convert(plain, FreeRoll)
        if plain["type"] == FreeRoll.__struct_config__.tag
        else game.read_action(plain)
    )


def titled(campaign: Campaign, action: Action) -> str:
    actor = campaign.world.find(Character, actor_of(action))
    return f"{actor.name}: {action.label(campaign.world)}" if actor else action.label(campaign.world)


def start(
    tx: Transaction, run: Run, *, exclusive: bool = False, by_tactic: Key | None = None, id: str = ""
) -> None:
    """Run an action and its consequences as far as they go. `id` is that of the open action, if it is one.

    An `exclusive` one is refused if it involves anything that an open action does.
    """
    following: Run | None = run
    while following:
        following = _attempt(tx, following, id or tx.new_id(), exclusive, by_tactic)
        id, exclusive = "", False


def _patiently(campaign: Campaign, what: str, work: Callable[[], T]) -> T:
    """Every table waits while a rule runs. One that loops is stopped, and not tried again as things stand."""
    if campaign.endless and (what, campaign.store.history.last_move_id()) in campaign.endless:
        raise Endless(ENDLESS)
    try:
        return within(LONGEST_RULE, work)
    except Endless:
        campaign.endless.add((what, campaign.store.history.last_move_id()))
        raise


def _failure(campaign: Campaign, error: Exception) -> RuleFailed:
    logger.error("A rule of %s failed", campaign.game.name, exc_info=error)
    advice = f" For its author: {error}" * isinstance(error, RuleFault)
    return RuleFailed(
        f"A fault in the rules of {campaign.game.name} stopped that. Nothing was changed.{advice}"
    )


def tactics_choice(campaign: Campaign, tactic: Tactic, who: Character) -> Action:
    try:
        return _patiently(campaign, who.id, partial(decided, campaign, tactic, who))
    except Endless as error:
        raise _failure(campaign, error) from error


def _attempt(tx: Transaction, run: Run, id: str, exclusive: bool, by_tactic: Key | None) -> Run | None:
    campaign, world = tx.campaign, tx.world
    action, mark = stored_action(campaign.game, run.action), world.mark()
    supplier = TableSupplier(campaign, run, by_tactic, bulk=action.bulk)
    play = Live(
        world, supplier, run.tape, run.extras, secret=run.secret, rng=campaign.rng, set_aside=run.set_aside
    )
    needs: tuple[Need, ...] = ()
    veil = campaign.veil
    try:
        for named in () if run.secret else action.revealed(world):
            reveal(world.character(named))
        if world.mark() != mark:
            tx.look_around()
        label, unseen_at_first = titled(campaign, action), campaign.veil.unseen
        with no_other_chance():
            _patiently(campaign, run.action, partial(action.rule, play))
        play.tell_loose_dice()
        tx.look_around()
    except Waiting as waiting:
        needs = waiting.needs
    except Exception as error:
        world.rollback(mark)
        if isinstance(error, RulewrightError):
            raise
        raise _failure(campaign, error) from error

    changes = world.changes(mark)
    involved = frozenset(
        filter(None, (*references(action), *(each.id for each in changes), *(each.key.who for each in needs)))
    )
    if run.upkeep and world.fight:
        involved |= {"fight", *world.fight.fighters}
    if exclusive and involved & campaign.busy(tx.seat):
        raise Busy
    mentioned = involved.union(filter(None, (line.actor for line in play.lines)))
    hearsay = Hearsay(
        world, mentioned, unseen_at_first, (veil.over(world) if needs else campaign.veil).unseen
    )
    label = label if run.secret else hearsay.words(label)
    if play.lapsed:
        tx.announce_about(run, f"{label} has changed, so a question is asked again. Its dice stand.")
    run = replace(run, tape=play.tape, set_aside=tuple(play.set_aside))

    if needs:
        world.rollback(mark)
        waits = tuple(Wait(_need_id(id, need), id, supplier.seat_for(need).id, need) for need in needs)
        sealed = tuple((key.who, label) for key, label in play.sealed.items())
        _wait(tx, id, run, Progress(label, waits, tuple(play.lines), changes, involved, hearsay, sealed))
        return None

    close(tx, id)
    for character, player in play.assigned.items():
        tx.hand_over(character, campaign.records.find(Seat, player))
    edit_id = None if isinstance(action, FreeRoll) else _record(tx, label, action, run, play, changes, veil)
    tx.log_lines(play.lines, run, edit_id, hearsay)
    queue = (*map(text, play.queued), *run.then)
    return fresh_run(tx, queue[0], secret=run.secret, then=queue[1:]) if queue else None


def _record(
    tx: Transaction, label: str, action: Action, run: Run, play: Live, changes: tuple[Change, ...], veil: Veil
) -> int:
    """A move begins with whatever somebody chose: an action, or an answer in one of the fight's steps."""
    decided = any(isinstance(entry, Answered) and entry.by_hand for entry in run.tape)
    rolled = any(isinstance(entry, Thrown) for entry in run.tape)
    telling = rolled or decided or tx.campaign.veil.shows_more_than(veil)
    chosen = run.seat is not None or (decided and type(action) in tx.campaign.game.all_steps)
    follows = not chosen or (
        run.amendment is not None and run.amendment == tx.campaign.store.history.last_move_id()
    )
    unused = (entry for entry in run.tape if entry.key not in play.used)
    run = replace(run, tape=tuple(play.used.values()), set_aside=(*run.set_aside, *unused))
    return tx.record(Edit(label, run.seat, run.secret, telling, differences(changes), run), follows=follows)


def _need_id(open_id: str, need: Need) -> str:
    """It changes with the question, so that nobody answers one that they have not read."""
    return digest(
        open_id,
        need.key,
        (need.count, need.sides) if isinstance(need, DiceNeed) else (need.text, need.options),
    )


def keep_open(tx: Transaction, id: str, run: Run) -> None:
    order = max((record.order for record in tx.campaign.open_actions), default=0) + 1
    record = tx.records.find(OpenAction, id) or tx.records.add(OpenAction(id=id, run=run, order=order))
    record.run = run


def _wait(tx: Transaction, id: str, run: Run, progress: Progress) -> None:
    campaign = tx.campaign
    keep_open(tx, id, run)
    earlier, campaign.progress[id] = campaign.progress.get(id), progress
    if earlier is None or [each[:3] for each in earlier.waits] != [each[:3] for each in progress.waits]:
        tx.notify(campaign.witnesses(run))


def close(tx: Transaction, id: str) -> None:
    if record := tx.records.find(OpenAction, id):
        tx.notify(tx.campaign.witnesses(record.run))
        tx.records.remove(record)
        tx.campaign.progress.pop(id, None)


def abandon(tx: Transaction, record: OpenAction, why: str = "") -> None:
    """What it had rolled goes in the log, struck out, so that nobody rerolls unseen."""
    if progress := tx.campaign.progress.get(record.id):
        tx.log_lines(progress.lines, record.run, 0, progress.hearsay)
    close(tx, record.id)
    if why:
        tx.announce_about(record.run, why)


def reopen(tx: Transaction, run: Run) -> None:
    """A step of the fight that is taken back comes up again, with the dice thrown before anyone chose."""
    before = tuple(takewhile(lambda each: not (isinstance(each, Answered) and each.by_hand), run.tape))
    if run.upkeep and len(before) < len(run.tape):
        tx.spare_runs = (replace(run, tape=before, set_aside=(), amendment=None), *tx.spare_runs)


def settle(tx: Transaction) -> None:
    """Run each open action again on the world as it now is, then take every step that needs nobody."""
    campaign = tx.campaign
    campaign.world.players = campaign.players
    again = True
    while again:
        waiting = campaign.open_actions
        for record in waiting:
            _resume(tx, record)
        again = any(each.id not in tx.records for each in waiting)
    for _ in range(MOST_STEPS):
        try:
            _stop_at_a_stalemate(tx)
            if (run := _next_run(tx)) is None:
                return
            start(tx, run)
        except RuleFailed as failure:
            if tx.world.mark():
                tx.announce(f"{failure} Undo, or end the fight.")
            return


def _stop_at_a_stalemate(tx: Transaction) -> None:
    campaign, fight = tx.campaign, tx.world.fight
    if not (fight and campaign.stalemate.is_reached(fight)):
        return
    if handed_over := [id for id in fight.fighters if campaign.character_record(id).tactic]:
        for id in handed_over:
            tx.character_record(id).tactic = ""
        tx.announce(f"Nobody has been hurt for {MOST_IDLE_ROUNDS} rounds, so the tactics hand everyone back.")


def _resume(tx: Transaction, record: OpenAction) -> None:
    if record.run.upkeep and text(next_step(tx.world)) != record.run.action:
        abandon(tx, record)
        return
    try:
        if not (reason := invalid(stored_action(tx.campaign.game, record.run.action), tx.world)):
            start(tx, record.run, id=record.id)
            return
    except (RulewrightError, ValidationError) as error:
        reason = str(error)
    abandon(tx, record, f"An open action can no longer go on, and is cancelled. {reason}")


def _next_run(tx: Transaction) -> Run | None:
    campaign, world = tx.campaign, tx.world
    if campaign.is_in_mid_step:
        return None
    if action := next_step(world):
        return fresh_run(tx, text(action), upkeep=True)
    for character in world.fight.acting() if world.fight else ():
        tactic = campaign.tactic_of(character.id)
        if tactic and not tactic.searches and campaign.tactic_may_act(character.id):
            action = tactics_choice(campaign, tactic, character)
            return fresh_run(tx, text(action), secret=is_secret(action, campaign))
    return None


def moment(entities: tuple[Entity | None, ...]) -> str:
    """Stands for the state that an offer was made in."""
    return digest(text(entities))
