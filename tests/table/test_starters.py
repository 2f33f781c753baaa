"""Each game's starter adventure can be read, walked through and played."""

from contextlib import closing
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from rulewright.engine.content.links import links_in
from rulewright.engine.registry import game_ids, load_game
from rulewright.files.adventure_rules import fit
from rulewright.files.adventures import write_adventure
from rulewright.table.adventures import open_starter, unpack
from rulewright.table.records import Encounter
from rulewright.table.table import Table
from rulewright.table.views.adventure import adventure_of
from rulewright.table.views.pages import Live
from rulewright.testing.random_play import reopened
from rulewright.web.presenters.page_state import PageState
from rulewright.web.presenters.screen import Screen
from rulewright.web.routes.live import render_screen
from tests.table.sitting import Sitting
from tests.table.test_adventures import bring_in, pages

MOST_DECISIONS = 2000


def new_table(game, folder):
    return closing(Table.create(folder / "new.rulewright", game, "New"))


@pytest.fixture(scope="module", params=[id for id in game_ids() if load_game(id).starter])
def started(request, tmp_path_factory):
    with new_table(load_game(request.param), tmp_path_factory.mktemp("starter")) as table:
        open_starter(table)
        yield table


def copy_of(table):
    at = Sitting(reopened(table))
    at.table.rng = Random(1)
    return at


def test_every_game_of_ours_has_one():
    assert all(load_game(id).starter for id in ("bind", "malleus", "saga", "shimmer", "sirpas"))


def test_it_has_a_party_and_draws_no_remarks(started, tmp_path):
    starter = started.game.starter
    adventure, _ = unpack(Path(str(files(starter.package) / starter.folder)), starter.name, set())
    with new_table(load_game(started.game.id), tmp_path) as table:
        fitted = fit(adventure, table.house_rules, starter.name)
    assert (fitted.name, fitted.remarks) == (starter.name, [])
    assert sum(who.pc for who in started.world.cast) in (3, 4)


def test_its_pages_are_in_order_and_are_shared_only_with_no_gm(started):
    written = pages(Sitting(started))
    assert [int(title.split(".")[0]) for title in written] == list(range(1, len(written) + 1))
    assert {page.shown for page in written.values()} == {not started.game.has_gm}


def live_parts(at, *kinds):
    reading = Screen(at.table, at.viewer(at.gm), PageState("journal")).reading
    parts = [part for page in pages(at).values() for part in reading.parts(page)]
    return [part for part in parts if isinstance(part, Live) and part.kind in kinds]


def tap_each(at, parts):
    for part in parts:
        lines = len(at.log(at.gm))
        at.send(at.gm, **part.command)
        while at.table.waits(at.gm):
            at.send(at.gm, type="auto", anyone=True)
        assert len(at.log(at.gm)) > lines, part.label


def test_every_page_renders_with_no_broken_link(started):
    at = Sitting(started)
    assert live_parts(at, "broken") == []
    for page in pages(at).values():
        screen = Screen(started, at.viewer(at.gm), PageState("journal", page.id))
        assert f'id="page-{page.id}"' in render_screen(screen, None).html


def test_its_dice_tables_and_treasure_can_be_tapped(started):
    at = copy_of(started)
    tap_each(at, live_parts(at, "dice", "table", "treasure"))


def test_its_checks_can_be_called_for(started):
    at = copy_of(started)
    checks = live_parts(at, "check")
    assert checks
    tap_each(at, checks)


def test_the_treasure_on_its_tables_can_be_handed_out(started):
    at, book = copy_of(started), load_game(started.game.id).content.tables
    rows = [
        row for name, table in at.table.game.content.tables.items() if name not in book for row in table.rows
    ]
    for link in [link for _, result in rows for link in links_in(result) if link.kind == "treasure"]:
        told = at.told(at.gm)
        at.send(at.gm, type="treasure", written=link.target)
        assert "in the stash" in at.told(at.gm).removeprefix(told)


def test_every_encounter_plays_to_its_end(started):
    encounters = started.records.all(Encounter)
    assert encounters
    for encounter in encounters:
        at = copy_of(started)
        at.send(at.gm, type="spring", encounter=encounter.id)
        assert at.table.world.fight, encounter.name
        for _ in range(MOST_DECISIONS):
            if not at.table.world.fight:
                break
            at.send(at.gm, type="auto", anyone=True)
        assert not at.table.world.fight, encounter.name


def test_every_creature_and_pin_can_be_reached_from_the_entry(started):
    pinned = Sitting(started).viewer(started.host).journal.contents.pinned
    assert started.world.maps
    for ground in started.world.maps.values():
        opened = reopened(started).world.maps[ground.id]
        opened.doors = tuple(replace(door, open=True) for door in ground.doors)
        reached = opened.costs_to([ground.entry])
        places = [square for _, square in pinned[ground.id]] + [who.at for who in ground.present()]
        assert [square for square in places if square not in reached] == [], ground.name


def test_there_is_no_way_round_a_secret_door(started):
    for ground in started.world.maps.values():
        known = reopened(started).world.maps[ground.id]
        known.doors = tuple(replace(door, open=not door.secret) for door in ground.doors)
        reached = known.costs_to([ground.entry])
        for x, y, _, other_y in [map(int, door.ends) for door in ground.doors if door.secret]:
            sides = {(x, y), (x, y - 1) if y == other_y else (x - 1, y)}
            assert len(sides & set(reached)) == 1, (ground.name, sides)


def outline(at):
    world = at.table.world
    return (
        {title: (page.text, [pin.at for pin in page.pins]) for title, page in pages(at).items()},
        {
            ground.name: (ground.rows, ground.walls, ground.doors, ground.lights)
            for ground in world.maps.values()
        },
        {
            each.name: (len(each.posts), len(each.troops), each.entry)
            for each in at.table.records.all(Encounter)
        },
        sorted(at.table.game.content.stock),
        sorted(at.table.game.content.tables),
        sorted(who.name for who in world.cast),
    )


def test_it_exports_and_comes_back_in(started, tmp_path):
    with new_table(load_game(started.game.id), tmp_path) as table:
        exported = write_adventure(adventure_of(started, started.host))
        assert bring_in(Sitting(table), exported, tmp_path)["remarks"] == []
        assert outline(Sitting(table)) == outline(Sitting(started))


def test_the_lab_takes_the_fights_in_the_order_that_the_pages_tell_them(tmp_path):
    with new_table(load_game("malleus"), tmp_path) as table:
        open_starter(table)
        at = Sitting(table)
        fights = Screen(table, at.viewer(at.gm), PageState("lab")).fights_as_told()
    assert [each.name for each in fights] == ["Crake's lookouts", "The ringers rise", "The prioress wakes"]
