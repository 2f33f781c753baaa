"""The commands about seats, and about what each keeps for itself. Undo touches none of it."""

import secrets

from rulewright.dice import DiceError, parse
from rulewright.errors import RulewrightError
from rulewright.files.documents import MOST_SAVED_ROLLS
from rulewright.table import commands
from rulewright.table.campaign import Campaign
from rulewright.table.records import GM_ONLY, SHARED, Dossier, Knock, Note, Role, Seat, fingerprint
from rulewright.table.refusals import Malformed, NotYours, Refusal, TooFast
from rulewright.table.transaction import Transaction

MOST_SEATS = 40
MOST_KNOCKS = 30
MOST_KEYS = 20
KNOCK_SECONDS = 3600


def new_token() -> str:
    return secrets.token_urlsafe(24)


def add_seat(tx: Transaction, name: str, role: Role) -> Seat:
    seats = tx.campaign.seats
    if len(seats) >= MOST_SEATS:
        raise Refusal(f"A table has {MOST_SEATS} seats at most. Remove one first.")
    _require_free(tx.campaign, name)
    seat = tx.records.add(Seat(id=tx.new_id(), name=name, role=role, place=seats[-1].place + 1))
    tx.campaign.store.catch_up(seat.id)
    return seat


def _require_free(campaign: Campaign, name: str, but: Seat | None = None) -> None:
    if any(each.name.casefold() == name.casefold() and each is not but for each in campaign.seats):
        raise Refusal(f"There is already a seat called {name}. Reclaim it, or pick another name.")


def give_key(seat: Seat, token: str | None = None) -> str:
    token = token or new_token()
    seat.keys = (*seat.keys, fingerprint(token))[-MOST_KEYS:]
    return token


def knock(tx: Transaction, name: str, seat: str | None, token: str) -> None:
    """Ask for a seat. `token` works once the host approves."""
    now = tx.campaign.clock()
    for stale in tx.records.all(Knock):
        if stale.at < now - KNOCK_SECONDS:
            tx.records.remove(stale)
    if len(tx.records.all(Knock)) >= MOST_KNOCKS:
        raise TooFast("Too many people are waiting to be let in. Ask the host to answer them.")
    if seat is None:
        _require_free(tx.campaign, name)
    elif (wanted := tx.campaign.seat(seat)).host:
        raise NotYours("The host's seat is opened by the link that the server prints.")
    else:
        name = wanted.name
    tx.records.add(Knock(id=tx.new_id(), name=name, seat=seat, key=fingerprint(token), at=now))
    tx.notify([tx.campaign.host])


def admit(tx: Transaction, command: commands.Admit) -> None:
    tx.require_host()
    if not (asked := tx.records.find(Knock, command.knock)):
        raise Refusal("That request has already been answered.")
    tx.records.remove(asked)
    tx.notify([tx.seat])
    if command.approve:
        seat = tx.campaign.seat(asked.seat) if asked.seat else add_seat(tx, asked.name, "player")
        seat.keys = (*seat.keys, asked.key)[-MOST_KEYS:]
        tx.announce(f"{seat.name} is back." if asked.seat else f"{seat.name} joins the table.")


def open_seat(tx: Transaction, command: commands.OpenSeat) -> None:
    tx.require_host()
    seat = add_seat(tx, command.name, command.role)
    tx.reply |= {"seat": seat.id, "token": give_key(seat)}
    tx.announce(f"{seat.name} joins the table.")


def issue_token(tx: Transaction, command: commands.IssueToken) -> None:
    tx.require_host()
    seat = tx.campaign.seat(command.seat)
    tx.reply |= {"seat": seat.id, "token": give_key(seat)}
    tx.announce(f"{tx.seat.name} issues a new link for {seat.name}’s seat.")


def revoke(tx: Transaction, command: commands.Revoke) -> None:
    tx.require_host()
    seat = tx.campaign.seat(command.seat)
    if seat.host and command.remove:
        raise Refusal("The host's seat cannot be removed.")
    seat.keys = ()
    tx.announce(f"{tx.seat.name} {'removes' if command.remove else 'revokes'} {seat.name}’s seat.")
    if command.remove:
        tx.records.remove(seat)
        for dossier in tx.records.all(Dossier):
            dossier.seat = None if dossier.seat == seat.id else dossier.seat


def assign(tx: Transaction, command: commands.Assign) -> None:
    tx.require_ruler()
    character = tx.character(command.character)
    seat = tx.campaign.seat(command.seat) if command.seat else None
    if seat and (seat.role == "screen" or character.hidden):
        raise Refusal(
            "A shared screen plays nobody." if seat.role == "screen" else f"Reveal {character.name} first."
        )
    tx.dossier(character.id).seat = seat.id if seat and seat.role == "player" else None
    if seat and seat.role == "player":
        with tx.deed(f"seats {character.name}", quiet=True):
            character.pc, character.place = True, seat.place
    tx.announce(
        f"{tx.campaign.runner(character.id).name} now plays {character.name}.", secret=character.hidden
    )


def delegate(tx: Transaction, command: commands.Delegate) -> None:
    try:
        tx.campaign.game.tactic(command.tactic)
    except RulewrightError as error:
        raise Refusal(str(error)) from None
    for id in command.characters:
        character = tx.own_character(id)
        tx.dossier(id).tactic = command.tactic
        how = f"fights by the {command.tactic} tactic" if command.tactic else "is played by hand again"
        tx.announce(f"{character.name} {how}.", secret=tx.campaign.runner(id).role == "gm")


def prefer(tx: Transaction, command: commands.Prefer) -> None:
    seat = tx.seat
    if command.name and command.name != seat.name:
        _require_free(tx.campaign, command.name, but=seat)
        tx.announce(f"{seat.name} is now called {command.name}.")
        seat.name = command.name
    for setting in "own_dice", "asks_routine", "asks_creatures":
        if (wanted := getattr(command, setting)) is not None:
            setattr(seat, setting, wanted)
    seat.standing = tuple(each for each in seat.standing if each.why != command.forget)
    tx.notify([seat])


def save_roll(tx: Transaction, command: commands.SaveRoll) -> None:
    try:
        parse(command.roll.expression)
    except DiceError as error:
        raise Malformed(str(error)) from None
    forget_roll(tx, commands.ForgetRoll(character=command.character, name=command.roll.name))
    dossier = tx.dossier(command.character)
    if len(dossier.rolls) >= MOST_SAVED_ROLLS:
        raise Refusal(f"A sheet holds {MOST_SAVED_ROLLS} saved rolls. Remove one first.")
    dossier.rolls += (command.roll,)


def forget_roll(tx: Transaction, command: commands.ForgetRoll) -> None:
    dossier = tx.dossier(tx.own_character(command.character).id)
    dossier.rolls = tuple(each for each in dossier.rolls if each.name != command.name)
    tx.notify(readers(tx.campaign, command.character))


def readers(campaign: Campaign, about: str) -> list[Seat]:
    """Who may read the notes on a subject."""
    if about in (SHARED, GM_ONLY):
        return [seat for seat in campaign.seats if about == SHARED or seat.role == "gm"]
    return campaign.hearers([about])


def write(tx: Transaction, command: commands.Write) -> None:
    if command.about not in (SHARED, GM_ONLY):
        tx.character(command.about)
    if tx.seat not in (seats := readers(tx.campaign, command.about)):
        raise NotYours("Those notes are not yours.")
    note = tx.records.find(Note, command.note)
    if command.note and not (note and note.about == command.about and note.text == command.was):
        raise Refusal("Someone has changed that note meanwhile. Your text is still in the box.")
    if note and command.text.strip():
        note.text = command.text
    elif note:
        tx.records.remove(note)
    elif command.text.strip():
        at = tx.campaign.clock()
        tx.records.add(
            Note(id=tx.new_id(), about=command.about, text=command.text, author=tx.seat.name, at=at)
        )
    tx.notify(seats)
