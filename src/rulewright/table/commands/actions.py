"""The commands of play: acting, answering, and giving dice."""

from typing import Any

from msgspec import ValidationError
from msgspec.structs import replace

from rulewright.engine import Action, World
from rulewright.engine.drivers.live import AnswerNeed, DiceNeed
from rulewright.engine.drivers.tape import Entry as TapeEntry
from rulewright.engine.drivers.tape import Thrown, plain
from rulewright.engine.rpg.movement import Going
from rulewright.engine.rules.actions import actor_of, invalid
from rulewright.engine.state.entities import Entity
from rulewright.engine.state.fields import references, unfit_text
from rulewright.table.campaign import Wait
from rulewright.table.commands.base import Command, Extras, Faces, Id
from rulewright.table.hearsay import Hearsay
from rulewright.table.open_actions import abandon, moment, reopen, start, tactics_choice, titled
from rulewright.table.records import OpenAction, Run, Standing
from rulewright.table.refusals import Busy, Malformed, NotYours, Refusal
from rulewright.table.storage.store import text
from rulewright.table.suppliers import app_dice
from rulewright.table.transaction import Transaction
from rulewright.table.unseen_play import as_planned, has_fog, is_secret

MOST_OPEN = 20


def begin(tx: Transaction, run: Run) -> None:
    if sum(each.run.seat == tx.seat.id for each in tx.campaign.open_actions) >= MOST_OPEN:
        raise Refusal(f"You have {MOST_OPEN} actions open. Finish or cancel some first.")
    start(tx, run, exclusive=not tx.campaign.may_rule(tx.seat))


def offered_in(world: World, action: Action) -> str:
    return moment((world.find(Entity, actor_of(action)), world.fight))


class Do(Command, tag="act"):
    """Take an action. `seen` comes with an offer, and refuses it once play has moved on."""

    action: dict[str, Any]
    extras: Extras = ()
    seen: Id | None = None
    secret: bool = False
    allow: bool = False

    def run(self, tx: Transaction) -> None:
        campaign, actor = tx.campaign, None
        try:
            action = campaign.game.read_action(self.action)
        except ValidationError as error:
            raise Malformed(f"That is not an action: {error}.") from None
        if reason := next(unfit_text(action), None):
            raise Malformed(reason)
        if type(action) not in campaign.game.commands:
            raise NotYours("Only the rules take that step.")
        if actor := actor_of(action):
            tx.own_character(actor)
        if (
            action.for_gm
            or not actor
            or self.allow
            or self.secret
            or any(each.who != actor for each in self.extras)
        ):
            tx.require_ruler()
        if self.secret and tx.seat.role != "gm":
            raise NotYours("With no GM, everything is done in the open.")

        known = campaign.world_seen_by(tx.seat)
        if campaign.holds_up(tx.seat, action):
            raise Busy
        if self.seen and self.seen != offered_in(known, action):
            raise Refusal("Play has moved on since that was offered. Look again.")
        asked = replace(action, via=()) if isinstance(action, Going) else action
        if reason := invalid(asked, known):
            raise Refusal(reason)
        action = asked if tx.seat.role == "gm" else as_planned(asked, known)
        unseen = campaign.veil.unseen
        hearsay = Hearsay(tx.world, list(references(action)), unseen, unseen)
        if reason := invalid(action, tx.world):
            raise Refusal(reason if tx.seat.role == "gm" else hearsay.words(reason))
        secret = self.secret or is_secret(action, campaign)
        if reason := self._objection(tx, asked, action, hearsay):
            if not self.allow:
                raise Refusal(reason)
            what = titled(campaign, action)
            tx.announce(
                f"{tx.seat.name} allows what the book bars. {what if secret else hearsay.words(what)}.",
                secret=secret,
            )
        turn = campaign.game.turn(tx.world)
        whose = actor or (turn.player if turn and type(turn.usual) is type(action) else None)
        if whose and not campaign.game.has_gm and (runner := campaign.runner(whose)) is not tx.seat:
            tx.announce(f"{tx.seat.name} acts for {runner.name}.")
        if actor and not secret and is_worth_repeating(asked):
            tx.seat.last_action = text(asked)
        begin(tx, Run(text(action), tx.seat.id, tuple(each for each in self.extras if each.value), secret))

    def _objection(self, tx: Transaction, asked: Action, action: Action, hearsay: Hearsay) -> str | None:
        """In fog, a player first gets the one that follows from what they know."""
        if tx.seat.role == "gm":
            return action.barred(tx.world)
        known = tx.campaign.world_seen_by(tx.seat)
        reason = (has_fog(known) and asked.barred(known)) or action.barred(tx.world)
        return hearsay.words(reason) if reason else None


def is_worth_repeating(action: Action) -> bool:
    """What is done to somebody, as opposed to moving or ending a turn."""
    return getattr(action, "target", None) is not None and not isinstance(action, Going)


def _wait(tx: Transaction, id: str) -> Wait:
    wait = next((each for each in tx.campaign.waits(tx.seat) if each.id == id), None)
    if wait is None:
        raise Refusal("That has already been answered, or has changed. Look again.")
    if wait.seat != tx.seat.id and not tx.campaign.may_rule(tx.seat):
        raise NotYours(f"That is for {tx.campaign.seat(wait.seat).name} to answer.")
    return wait


def _supply(tx: Transaction, wait: Wait, entry: TapeEntry | None) -> None:
    """Put an entry on the tape, or with none, have the default tactic answer."""
    record = tx.records.get(OpenAction, wait.open)
    if wait.seat != tx.seat.id and not isinstance(entry, Thrown):
        tx.announce_about(record.run, f"{tx.seat.name} answers for {tx.campaign.seat(wait.seat).name}.")
    tape = (*(each for each in record.run.tape if each.key != wait.need.key), *([entry] if entry else []))
    start(tx, replace(record.run, tape=tape), id=record.id, by_tactic=None if entry else wait.need.key)


class Answer(Command, tag="answer"):
    """Choose an option of a question, by its position."""

    need: Id
    option: int
    always: bool = False

    def run(self, tx: Transaction) -> None:
        wait = _wait(tx, self.need)
        need = wait.need
        if not isinstance(need, AnswerNeed) or not 0 <= self.option < len(need.options):
            raise Malformed("That is not one of the question's options.")
        if self.always:
            if wait.seat != tx.seat.id or not need.may_stand:
                raise Refusal("That question cannot be given a standing answer.")
            value, label = need.options[self.option]
            others = (each for each in tx.seat.standing if each.why != need.key.why)
            tx.seat.standing = (*others, Standing(need.key.why, text(value), label))
        _supply(tx, wait, need.answered(self.option, by_hand=True))


def typed(need: DiceNeed, faces: tuple[int, ...] | None, total: int | None) -> Thrown:
    if faces is None:
        if not need.total_will_do:
            raise Malformed("This roll reads each die, so give the faces and not the total.")
        if total is None or not need.count <= total <= need.count * need.sides:
            raise Malformed(
                f"{need.count}d{need.sides} totals {need.count} to {need.count * need.sides}, never {total}."
            )
        return need.thrown([total], typed=True) if need.count == 1 else need.thrown(total=total, typed=True)
    if len(faces) != need.count:
        raise Malformed(f"Give {need.count} faces, not {len(faces)}.")
    for face in faces:
        if not 1 <= face <= need.sides:
            raise Malformed(f"A d{need.sides} cannot show {face}.")
    return need.thrown(faces, typed=True)


class GiveDice(Command, tag="dice"):
    """Give real dice, or only their total. With neither, the app rolls."""

    need: Id
    faces: Faces | None = None
    total: int | None = None

    def run(self, tx: Transaction) -> None:
        wait = _wait(tx, self.need)
        if not isinstance(need := wait.need, DiceNeed):
            raise Malformed("That needs an answer, not dice.")
        if self.faces is None and self.total is None:
            _supply(tx, wait, app_dice(need, tx.campaign.rng))
        elif self.faces is not None and self.total is not None:
            raise Malformed("Give the faces or the total, not both.")
        else:
            _supply(tx, wait, typed(need, self.faces, self.total))


class Auto(Command, tag="auto"):
    """The default tactic makes this seat's next decision; with `anyone`, whoever's is next."""

    anyone: bool = False
    version: int | None = None

    def run(self, tx: Transaction) -> None:
        campaign = tx.campaign
        if self.anyone:
            tx.require_ruler()
        if self.version not in (None, tx.seat.version):
            raise Refusal("Play has moved on since. Look again.")
        for wait in sorted(campaign.waits(tx.seat), key=lambda each: each.seat != tx.seat.id):
            if self.anyone or wait.seat == tx.seat.id:
                _supply(
                    tx, wait, app_dice(wait.need, campaign.rng) if isinstance(wait.need, DiceNeed) else None
                )
                return
        busy, fight = campaign.busy(tx.seat), tx.world.fight
        for character in fight.acting() if fight and "fight" not in busy else ():
            if character.id not in busy and (self.anyone or campaign.runner(character.id) is tx.seat):
                action = tactics_choice(campaign, campaign.game.tactic(), character)
                begin(tx, Run(text(action), tx.seat.id, secret=is_secret(action, campaign)))
                return
        turn = None if campaign.waits(tx.seat) else campaign.game.turn(tx.world)
        if not (turn and (self.anyone or campaign.runner(turn.player) is tx.seat)):
            raise Refusal("There is nothing for this seat to decide just now.")
        Do(action=plain(turn.usual)).run(tx)


class Cancel(Command, tag="cancel"):
    """Abandon an open action."""

    open: Id

    def run(self, tx: Transaction) -> None:
        record = next((each for each in tx.campaign.visible_open(tx.seat) if each.id == self.open), None)
        if record is None:
            raise Refusal("That action is no longer open.")
        if not may_cancel(tx.campaign.may_rule(tx.seat), tx.seat.id, record):
            raise NotYours("Only the GM can cancel another seat's action, or one that has rolled.")
        abandon(tx, record, f"{tx.seat.name} cancels: {tx.campaign.progress[record.id].label}.")
        reopen(tx, record.run)


def may_cancel(may_rule: bool, seat: str, record: OpenAction) -> bool:
    untold = not any(isinstance(each, Thrown) or each.by_hand for each in record.run.tape)
    return may_rule or (record.run.seat == seat and untold)


def decide_by_default(tx: Transaction, who: str) -> None:
    """As `decide_for`, with what the default tactic would choose for that character."""
    campaign = tx.campaign
    for wait in campaign.waits(tx.seat):
        if wait.need.key.who == who and isinstance(wait.need, AnswerNeed):
            return _supply(tx, wait, None)
    action = tactics_choice(campaign, campaign.game.tactic(), tx.character(who))
    return start(tx, Run(text(action), secret=is_secret(action, campaign)))


def decide_for(tx: Transaction, decision: Do | Answer) -> None:
    """A tactic's, and so a part of the last move, which undo takes back with it."""
    if isinstance(decision, Do):
        action = tx.campaign.game.read_action(decision.action)
        if reason := invalid(action, tx.world) or action.barred(tx.world):
            raise Refusal(reason)
        start(tx, Run(text(action), secret=is_secret(action, tx.campaign)))
    elif isinstance(need := (wait := _wait(tx, decision.need)).need, AnswerNeed):
        _supply(tx, wait, need.answered(decision.option, by_hand=False))
