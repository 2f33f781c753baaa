"""Undo, redo and amending. Each is logged, so that nobody rerolls unseen."""

from typing import NamedTuple

from msgspec.structs import replace

from rulewright.engine.actions import invalid
from rulewright.engine.live import DiceNeed
from rulewright.engine.tape import Answered, Tape, Thrown, recast
from rulewright.table import commands
from rulewright.table.campaign import Campaign
from rulewright.table.deeds import restore
from rulewright.table.playing import cancel, may_cancel, typed
from rulewright.table.records import OpenAction, Run, Seat
from rulewright.table.refusals import Malformed, NotYours, Refusal
from rulewright.table.running import abandon, reopen, start, stored_action
from rulewright.table.store import StoredDeed, text
from rulewright.table.transaction import Transaction, digest


class Undoable(NamedTuple):
    """What undo would take back: an open action, or else a finished move."""

    label: str
    seen: str
    open: OpenAction | None
    move: list[StoredDeed]


def _begun_by_hand(record: OpenAction) -> bool:
    return bool(record.run.seat) or any(
        isinstance(each, Answered) and each.by_hand for each in record.run.tape
    )


def _label(move: list[StoredDeed]) -> tuple[str, bool]:
    """A move's name, and whether all of it is secret."""
    secret = all(each.deed.secret for each in move)
    return "a correction" if move[0].deed.secret and not secret else move[0].deed.label, secret


def undoable(campaign: Campaign, seat: Seat) -> Undoable:
    """Raises the refusal that `undo` would give."""
    may_rule = campaign.may_rule(seat)
    begun = [each for each in campaign.visible_open(seat) if _begun_by_hand(each)]
    if begun:
        if not may_cancel(may_rule, seat.id, begun[-1]):
            raise NotYours("Only the GM can take back another seat's action, or one that has rolled.")
        return Undoable(campaign.progress[begun[-1].id].label, begun[-1].id, begun[-1], [])
    move = campaign.store.last_move(public=seat.role != "gm")
    if not move:
        raise Refusal("There is nothing to undo.")
    if not may_rule:
        rolled_on = any(each.run.tape for each in campaign.visible_open(seat))
        if move[0].deed.seat != seat.id or rolled_on or any(each.deed.telling for each in move):
            raise NotYours("Only the GM can take back another seat's action, or one that has rolled.")
    label = _label(move)[0]
    return Undoable(
        label, digest(label, [each.deed.differences for each in move] if may_rule else 0), None, move
    )


def _take_back(tx: Transaction, deeds: list[StoredDeed]) -> None:
    for record in tx.campaign.open_actions:
        if record.run.seat is None:
            abandon(tx, record)
            tx.spare_runs.append(record.run)
    for each in reversed(deeds):
        restore(tx.world, each.deed, forwards=False)


def undo(tx: Transaction, command: commands.Undo) -> None:
    target, store = undoable(tx.campaign, tx.seat), tx.campaign.store
    if command.seen and command.seen != target.seen:
        raise Refusal("Something else has happened since. Look again.")
    if target.open:
        cancel(tx, commands.Cancel(open=target.open.id))
        return
    later = {
        (each.id, each.field)
        for other in store.deeds_after(target.move[-1].id)
        for each in other.deed.differences
    }
    if any(
        {(each.id, each.field), (each.id, "")} & later
        for deed in target.move
        for each in deed.deed.differences
    ):
        raise NotYours("Only the GM can take that back now.")
    _take_back(tx, target.move)
    if undone := target.move[0].deed.run:
        tx.spare_runs = []
        reopen(tx, undone)
    store.mark(target.move, "undone")
    label, secret = _label(target.move)
    tx.announce(f"{tx.seat.name} undoes: {label}.", secret=secret)


def redo(tx: Transaction, command: commands.Redo) -> None:
    tx.require_ruler()
    move = tx.campaign.store.last_undone()
    if not move:
        raise Refusal("There is nothing to redo.")
    if any(map(_begun_by_hand, tx.campaign.open_actions)):
        raise Refusal("An action is still open. Finish or cancel it first.")
    _take_back(tx, [])
    for each in move:
        restore(tx.world, each.deed, forwards=True)
    tx.campaign.store.mark(move, "done")
    label, secret = _label(move)
    tx.announce(f"{tx.seat.name} redoes: {label}.", secret=secret)


class Amendable(NamedTuple):
    label: str
    seen: str
    run: Run
    open: OpenAction | None
    deeds: list[StoredDeed]
    """The action's own deed, and those after it."""

    @property
    def throws(self) -> list[Thrown]:
        return [each for each in self.run.tape if isinstance(each, Thrown)]


def amendable(campaign: Campaign, seat: Seat) -> list[Amendable]:
    """The open action, or else each action of the last move that a seat began or that rolled."""
    if begun := [each for each in campaign.visible_open(seat) if _begun_by_hand(each) or each.run.tape]:
        record = begun[-1]
        throws = [each for each in record.run.tape if isinstance(each, Thrown)]
        seen = digest(record.id, record.run.action, record.run.extras, throws)
        return [Amendable(campaign.progress[record.id].label, seen, record.run, record, [])]
    move = campaign.store.last_move()
    return [
        Amendable(each.deed.label, digest(each.deed.label, run), run, None, move[index:])
        for index, each in enumerate(move)
        if (run := each.deed.run) and (run.seat or run.tape)
    ]


def _retyped(target: Amendable, faces: dict[int, tuple[int, ...]]) -> Tape:
    entries = {each.key: each for each in target.run.tape}
    for index, shown in faces.items():
        if not 0 <= index < len(target.throws):
            raise Malformed(f"That action has no roll numbered {index}.")
        thrown = target.throws[index]
        if shown != thrown.shown:
            need = DiceNeed(
                thrown.key, thrown.sides, thrown.count, (), total_will_do=thrown.total is not None
            )
            as_a_total = len(shown) == 1 and need.total_will_do
            entries[thrown.key] = typed(need, None, shown[0]) if as_a_total else typed(need, shown, None)
    return tuple(entries.values())


def amend(tx: Transaction, command: commands.Amend) -> None:
    tx.require_ruler()
    target = next(
        (each for each in amendable(tx.campaign, tx.seat) if command.seen in (None, each.seen)), None
    )
    if target is None:
        raise Refusal("Only the last action can be amended, and something else has happened since.")
    run = replace(target.run, tape=_retyped(target, command.faces))
    if command.extras is not None:
        run = replace(run, extras=tuple(each for each in command.extras if each.value))

    notice = f"{tx.seat.name} amends: {target.label}."
    if target.open:
        abandon(tx, target.open, notice)
    else:
        _take_back(tx, target.deeds)
        tx.spare_runs += [each.deed.run for each in target.deeds[1:] if each.deed.run]
        tx.campaign.store.mark(target.deeds, "replaced")
        tx.announce(notice, secret=run.secret)

    action = stored_action(tx.campaign.game, run.action)
    if command.target is not None:
        if (former := getattr(action, "target", None)) is None:
            raise Refusal("That action has no target to change.")
        action = replace(action, target=command.target)
        run = replace(run, action=text(action), tape=recast(run.tape, former, command.target))
    if reason := invalid(action, tx.world):
        raise Refusal(reason)
    start(tx, run)
