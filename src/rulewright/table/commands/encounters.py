"""The commands that prepare encounters and bring them on."""

from typing import Annotated

from msgspec import Meta, json
from msgspec.structs import replace

from rulewright.engine import Character, Name, Square, StartFight, Words
from rulewright.engine.content.problems import Problems
from rulewright.engine.grid import Map
from rulewright.engine.rpg.arrivals import make_room, reveal
from rulewright.engine.rpg.fights import ready_to_fight
from rulewright.engine.rules.actions import invalid
from rulewright.files.encounter_maps import Rows, map_problems
from rulewright.table.campaign import Campaign
from rulewright.table.commands.base import Command, Id, map_named
from rulewright.table.commands.characters import add_troop, join_the_fight, recruit
from rulewright.table.commands.maps import add_map, require_on
from rulewright.table.commands.pages import relink
from rulewright.table.journeys import go_to
from rulewright.table.open_actions import start
from rulewright.table.records import Encounter, Post, Run, Troop
from rulewright.table.refusals import Refusal
from rulewright.table.storage.store import text
from rulewright.table.transaction import Transaction

MOST_POSTS = 200


def map_of_encounter(campaign: Campaign, encounter: Encounter) -> Map | None:
    """The campaign's own, or else one that is not yet a part of it."""
    if encounter.map_id in campaign.world.maps or not encounter.map_copy:
        return campaign.world.maps.get(encounter.map_id)
    return replace(json.decode(encounter.map_copy, type=Map), id=encounter.map_id, hidden=True)


def posted(campaign: Campaign, encounter: Encounter) -> list[tuple[Character, Post]]:
    found = ((campaign.world.find(Character, post.character), post) for post in encounter.posts)
    return [(who, post) for who, post in found if who and not who.retired]


def is_spent(campaign: Campaign, encounter: Encounter) -> bool:
    """A fight that brings on nobody new, and whose own creatures are all down or gone."""
    is_anyone_left = any(not who.is_down for who, _ in posted(campaign, encounter))
    return encounter.fight and bool(encounter.posts) and not (encounter.troops or is_anyone_left)


def posts_on(ground: Map) -> tuple[Post, ...]:
    """Its standing creatures, other than the party's allies."""
    sides = {who.side for who in ground.world.cast if who.pc}
    creatures = (who for who in ground.present() if not who.is_down and who.side not in sides)
    return tuple(Post(who.id, who.at, who.facing, who.hidden) for who in creatures)[:MOST_POSTS]


def keep(tx: Transaction, encounter: Encounter, ground: Map | None) -> None:
    if ground:
        encounter.map_id = ground.id or f"map of {encounter.id}"
        encounter.map_copy = text(replace(ground, parked=(), paused=False))
        require_on(ground, *filter(None, [encounter.entry]))
    tx.records.add(encounter)
    tx.notify(filter(tx.campaign.may_rule, tx.campaign.seats))
    tx.reply["encounter"] = encounter.id


class Prepare(Command, tag="prepare"):
    """Make or change an encounter, which only the GM sees. The reply has its id as `encounter`."""

    name: Name
    troops: Annotated[tuple[Troop, ...], Meta(max_length=50)] = ()
    lurkers: Annotated[tuple[Id, ...], Meta(max_length=MOST_POSTS)] = ()
    """Characters who are revealed where they stand, and take part."""
    posts: Annotated[tuple[Post, ...], Meta(max_length=MOST_POSTS)] | None = None
    """By default, the creatures on `map_id`, as they now stand."""
    map: Rows = ()
    map_id: Id = ""
    """One of the campaign's maps, in place of the rows of a new one."""
    entry: Square | None = None
    fight: bool = True
    tactics: Annotated[tuple[tuple[Name, Words], ...], Meta(max_length=20)] = ()
    encounter: Id | None = None

    def run(self, tx: Transaction) -> None:
        tx.require_ruler()
        for troop in self.troops:
            recruit(tx.campaign.game, troop)
        former = _encounter(tx, self.encounter) if self.encounter else None
        ground = self._map(tx, former)
        on_it = posts_on(ground) if ground and self.map_id and ground.id in tx.world else ()
        posts = {post.character: post for post in (on_it if self.posts is None else self.posts)}
        posts |= {tx.character(id).id: Post(id) for id in self.lurkers}
        if former:
            relink(tx, "encounter", former.id, former.name, self.name)
            tx.records.remove(former)
        encounter = Encounter(
            id=self.encounter or tx.new_id(),
            name=self.name,
            troops=self.troops,
            posts=tuple(posts.values()),
            entry=self.entry,
            fight=self.fight,
            tactics=self.tactics,
        )
        keep(tx, encounter, ground)

    def _map(self, tx: Transaction, former: Encounter | None) -> Map | None:
        if self.map_id:
            is_the_same = former and former.map_id == self.map_id
            return (
                map_of_encounter(tx.campaign, former)
                if former and is_the_same
                else map_named(tx, self.map_id)
            )
        if problems := list(map_problems(tx.campaign.game, self.map)):
            raise Problems(problems)
        shown: Map | None = tx.world.map
        if shown and shown.rows == self.map:
            return shown
        return Map(id=tx.new_id(), name=self.name, rows=self.map) if self.map else None


def _encounter(tx: Transaction, id: str) -> Encounter:
    tx.require_ruler()
    if not (encounter := tx.records.find(Encounter, id)):
        raise Refusal("That encounter is no longer there.")
    return encounter


class Discard(Command, tag="discard"):
    """Throw away a prepared encounter."""

    encounter: Id

    def run(self, tx: Transaction) -> None:
        tx.records.remove(_encounter(tx, self.encounter))
        tx.notify(filter(tx.campaign.may_rule, tx.campaign.seats))


def _in_the_campaign(tx: Transaction, encounter: Encounter) -> Map | None:
    ground = map_of_encounter(tx.campaign, encounter)
    return add_map(tx, ground) if ground and ground.id not in tx.world else ground


class Unfold(Command, tag="encounter-map"):
    """Put an encounter's map among the campaign's, to draw on. The reply has its id as `map`."""

    encounter: Id

    def run(self, tx: Transaction) -> None:
        with tx.edit("unfolds a map"):
            if not (ground := _in_the_campaign(tx, _encounter(tx, self.encounter))):
                raise Refusal("That encounter has no map.")
        tx.reply["map"] = ground.id


def party_of(campaign: Campaign) -> list[Character]:
    """Those whom an encounter would meet: the players' characters and their allies."""
    world = campaign.world
    sides = {who.side for who in world.cast if who.pc}
    return [who for who in map(world.character, ready_to_fight(world)) if who.side in sides]


def _already_made(tx: Transaction, troop: Troop) -> tuple[Character, Post] | None:
    """Someone with a name of their own is the same person each time."""
    model = recruit(tx.campaign.game, troop)
    if troop.count > 1 or (model.name == model.stock and not model.pc):
        return None
    who = next((who for who in tx.world.cast if who.name == model.name), None)
    return (who, Post(who.id, troop.at or model.at, model.facing, troop.hidden)) if who else None


def _take_post(tx: Transaction, who: Character, post: Post) -> None:
    ground: Map | None = tx.world.map
    if ground and (post.at or who.is_away or not who.at) and not who.is_fighting:
        who.at = None
        ground.place(who, near=post.at)
        who.facing = post.facing if post.at else who.facing
    elif who.is_away:
        who.at = None
    if post.hidden and tx.campaign.game.has_gm:
        who.hidden = who.hidden or not who.is_fighting
    else:
        reveal(who)
        make_room(who)


class Spring(Command, tag="spring"):
    """Take the party to an encounter's map, bring on its creatures, and start or join its fight."""

    encounter: Id

    def run(self, tx: Transaction) -> None:
        encounter, world, mark = _encounter(tx, self.encounter), tx.world, tx.world.mark()
        with tx.edit("springs an encounter" if encounter.fight else "sets the scene"):
            ground = _in_the_campaign(tx, encounter)
            if ground and ground.hidden:
                go_to(ground, encounter.entry)
            newcomers = self._bring_on(tx, encounter)
            if encounter.fight:
                join_the_fight(tx, [who for who in newcomers if not (who.is_fighting or who.is_down)])
        if not (newcomers or ground):
            raise Refusal("That encounter has nobody in it, and no map.")
        if encounter.fight and not world.fight and any(not who.is_down for who in newcomers):
            fighters = dict.fromkeys(
                who.id for who in (*party_of(tx.campaign), *newcomers) if not who.is_down
            )
            fight = StartFight(tuple(fighters), stay_hidden=True)
            if reason := invalid(fight, world):
                raise Refusal(reason)
            # One undo takes back both; but if all were in place already, the fight is a move of its own.
            start(tx, Run(text(fight), None if world.changes(mark) else tx.seat.id))
        elif newcomers and all(who.is_down for who in newcomers) and not world.changes(mark):
            raise Refusal("Everyone in that encounter is down.")

    def _bring_on(self, tx: Transaction, encounter: Encounter) -> list[Character]:
        known = [(troop, _already_made(tx, troop)) for troop in encounter.troops]
        posts = [*posted(tx.campaign, encounter), *(found for _, found in known if found)]
        for who, post in posts:
            if not who.is_down:
                _take_post(tx, who, post)
        has_gm = tx.campaign.game.has_gm
        made = [
            who
            for troop, found in known
            if not found
            for who in add_troop(tx, troop, hidden=troop.hidden and has_gm)
        ]
        return list(dict.fromkeys([*(who for who, _ in posts), *made]))
