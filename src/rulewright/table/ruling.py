"""The commands that change a campaign's settings and house rules. Each change is logged."""

from rulewright.engine import Character, Piece
from rulewright.engine.content import refigured
from rulewright.errors import RulewrightError
from rulewright.files.documents import MOST_PACKS
from rulewright.files.house_rules import HouseRules, unplayable
from rulewright.table import commands
from rulewright.table.casting import recruit
from rulewright.table.records import Encounter
from rulewright.table.refusals import Malformed, Refusal
from rulewright.table.transaction import Transaction

MOST_DIFFERENCES_LOGGED = 12


def configure(tx: Transaction, command: commands.Configure) -> None:
    tx.require_ruler()
    settings = tx.campaign.settings
    adopt(tx, tx.campaign.house_rules.plus(command.switches))
    if command.conceal is not None and command.conceal != settings.conceal and tx.campaign.game.has_gm:
        settings.conceal = command.conceal
        tx.announce(f"{tx.seat.name} {'conceals' if command.conceal else 'shows'} the creatures' figures.")
    if command.bulk_by_hand not in (None, settings.bulk_by_hand):
        settings.bulk_by_hand = not settings.bulk_by_hand
        tx.announce(
            f"{tx.seat.name} has dice in bulk rolled by {'hand' if settings.bulk_by_hand else 'the app'}."
        )
    if command.name and command.name != settings.name:
        settings.name = command.name
        tx.announce(f"{tx.seat.name} renames the campaign {command.name}.")


def house_rule(tx: Transaction, command: commands.HouseRule) -> None:
    tx.require_ruler()
    adopt(tx, tx.campaign.house_rules.changing(command.rule))


def drop_pack(tx: Transaction, command: commands.DropPack) -> None:
    tx.require_ruler()
    if command.name not in (each.name for each in tx.campaign.settings.packs):
        raise Refusal(f"The campaign has no pack called {command.name}.")
    adopt(tx, tx.campaign.house_rules.without(command.name))


def adopt(tx: Transaction, rules: HouseRules) -> None:
    settings = tx.campaign.settings
    try:
        switches = rules.book.settle_switches(rules.switches)
    except RulewrightError as error:
        raise Malformed(str(error)) from None
    for name, value in switches.items():
        if value != tx.world.switches[name]:
            tx.announce(f"{tx.seat.name} sets the switch {name} to {value}.")
    settings.switches, tx.world.switches = tuple(switches.items()), switches
    if rules.packs != settings.packs:
        _refigure(tx, rules)
        _announce_packs(tx, rules)
        settings.packs = rules.packs


def _refigure(tx: Transaction, rules: HouseRules) -> None:
    """Gear in play takes its new figures. Undo would bring back the old ones, so it stops here."""
    if len(rules.packs) > MOST_PACKS:
        raise Refusal(f"A campaign holds {MOST_PACKS} packs at most. Drop one first.")
    old, game = tx.campaign.game.content, rules.game
    tx.campaign.play_by(game)
    for piece in tx.world.all(Piece):
        for field in piece.__struct_fields__:
            setattr(piece, field, refigured(getattr(piece, field), old, game.content))
    for character in tx.world.all(Character):
        if problems := unplayable(game, character):
            raise Refusal(f"Under those rules, {character.name} could not be played. {' '.join(problems)}")
        character.reconcile()
    for encounter in tx.records.all(Encounter):
        try:
            for troop in encounter.troops:
                recruit(game, troop)
        except RulewrightError as error:
            raise Refusal(f"The encounter {encounter.name} needs the rules as they are. {error}") from None
    tx.campaign.store.seal_history()


def _announce_packs(tx: Transaction, rules: HouseRules) -> None:
    before = {each.name: each for each in tx.campaign.settings.packs}
    for pack in rules.packs:
        if (was := before.pop(pack.name, None)) == pack:
            continue
        known = set(was.differences() if was else ())
        news = [each for each in pack.differences(with_stock=False) if each not in known]
        shown, more = news[:MOST_DIFFERENCES_LOGGED], len(news) - MOST_DIFFERENCES_LOGGED
        details = f": {'; '.join(shown)}" * bool(shown) + f"; and {more} more" * (more > 0)
        stated = {each.partition(" = ")[0] for each in pack.differences()}
        earlier = (each.partition(" = ")[0] for each in (was.differences(with_stock=False) if was else ()))
        gone = [each for each in earlier if each not in stated]
        details += f". It no longer sets {', '.join(gone[:MOST_DIFFERENCES_LOGGED])}" * bool(gone)
        details += " and more" * (len(gone) > MOST_DIFFERENCES_LOGGED)
        tx.announce(f"{tx.seat.name} {'changes' if was else 'adds'} the pack {pack.name}{details}.")
    for name in before:
        tx.announce(f"{tx.seat.name} drops the pack {name}.")
