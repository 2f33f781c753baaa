"""The commands about seats, and about what each keeps for itself. Undo touches none of it."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import Character, Words
from rulewright.engine.rpg.tactics import tactic_named
from rulewright.engine.state.values import Name
from rulewright.table.campaign import Campaign
from rulewright.table.commands.admission import require_free_name
from rulewright.table.commands.base import Command, Id
from rulewright.table.commands.characters import enter
from rulewright.table.records import Seat
from rulewright.table.refusals import Refusal
from rulewright.table.transaction import Transaction


class Assign(Command, tag="assign"):
    """Give a character to a seat, or to none."""

    character: Id
    seat: Id | None

    def run(self, tx: Transaction) -> None:
        tx.require_ruler()
        character = tx.character(self.character)
        seat = tx.campaign.seat(self.seat) if self.seat else None
        if seat and (seat.role == "screen" or character.hidden):
            raise Refusal(
                "A shared screen plays nobody."
                if seat.role == "screen"
                else f"Reveal {character.name} first."
            )
        player, character_record = (
            seat if seat and seat.role == "player" else None,
            tx.character_record(character.id),
        )
        character_record.lent |= bool(player and not character.pc and tx.campaign.game.has_gm)
        tx.hand_over(character.id, player)
        with tx.edit(f"seats {character.name}" if player else f"takes back {character.name}", quiet=True):
            if player:
                character.pc, character.place = True, player.place
            elif character_record.lent:
                character.pc = False
        tx.announce(
            f"{tx.campaign.runner(character.id).name} now plays {character.name}.",
            secret=tx.is_unseen(character),
        )


class Delegate(Command, tag="delegate"):
    """Hand characters to a tactic, or with no tactic, take them back."""

    characters: tuple[Id, ...]
    tactic: Id = ""
    orders: Annotated[tuple[Words, ...], Meta(max_length=5)] = ()
    """Any of "weakest", "keep away", "flee" and "guard NAME"."""

    def run(self, tx: Transaction) -> None:
        words = ", ".join(filter(None, (self.tactic, *self.orders)))
        tactic = words and tactic_named(tx.campaign.game, words).name
        for id in self.characters:
            character = tx.own_character(id)
            tx.character_record(id).tactic = tactic
            name, _, orders = tactic.partition(", ")
            how = f"fights by the {name} tactic" if tactic else "is played by hand again"
            how += f", with orders: {orders}" * bool(orders)
            tx.announce(f"{character.name} {how}.", secret=tx.campaign.runner(id).role == "gm")


class Prefer(Command, tag="prefer"):
    """Change this seat's own settings. `forget` drops a standing answer."""

    name: Name | None = None
    own_dice: bool | None = None
    asks_routine: bool | None = None
    asks_creatures: bool | None = None
    forget: Id | None = None

    def run(self, tx: Transaction) -> None:
        seat = tx.seat
        if self.name and self.name != seat.name:
            require_free_name(tx.campaign, self.name, but=seat)
            tx.announce(f"{seat.name} is now called {self.name}.")
            seat.name = self.name
        for setting in "own_dice", "asks_routine", "asks_creatures":
            if (wanted := getattr(self, setting)) is not None:
                setattr(seat, setting, wanted)
        seat.standing = tuple(each for each in seat.standing if each.why != self.forget)
        tx.notify([seat])


def unclaimed(campaign: Campaign, seat: Seat) -> tuple[list[Character], list[Character]]:
    """For a player with nobody standing: players' characters that no seat has, and those in stock."""
    cast = campaign.world_seen_by(seat).cast
    if seat.role != "player" or any(
        campaign.character_record(who.id).seat == seat.id and not who.is_down for who in cast
    ):
        return [], []
    free = [
        who
        for who in cast
        if who.pc
        and not (who.is_down or who.concealed)
        and campaign.character_record(who.id).seat not in campaign.records
    ]
    in_play, stock = {who.stock for who in cast if who.pc}, campaign.game.stock
    return free, [stock[name] for name in stock.ready_made if name not in in_play]


class Claim(Command, tag="claim"):
    """A player with no character takes one that no seat has, by its id; or a ready-made one, by its name."""

    character: Id

    def run(self, tx: Transaction) -> None:
        free, ready_made = unclaimed(tx.campaign, tx.seat)
        if self.character in (who.id for who in free):
            character = tx.character(self.character)
            tx.announce(f"{tx.seat.name} now plays {character.name}.")
        elif self.character in (who.name for who in ready_made):
            with tx.edit(f"takes {self.character}"):
                character = enter(tx, tx.campaign.game.from_stock(self.character))
                character.place = tx.seat.place
        else:
            raise Refusal("That character is taken, or you already have one. Ask the GM.")
        tx.hand_over(character.id, tx.seat)
        tx.reply["character"] = character.id
