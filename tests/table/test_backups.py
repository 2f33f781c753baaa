from contextlib import closing
from datetime import datetime

import pytest

from rulewright.engine.registry import load_game
from rulewright.table import backups
from rulewright.table.backups import backups_of
from rulewright.table.folder import Folder, glimpse
from rulewright.table.refusals import NotFound, Refusal
from tests.table.sitting import Sitting


@pytest.fixture
def folder(tmp_path):
    with closing(Folder(tmp_path)) as folder:
        yield folder


def say(table, text, day, hour=20):
    table.clock = lambda: datetime(2026, 3, day, hour).timestamp()
    Sitting(table).send(table.host, type="say", text=text, id=text)


def said(table):
    return [each.text for each in Sitting(table).log(table.host) if each.kind == "chat"]


def test_each_day_of_play_is_backed_up_and_can_be_gone_back_to(folder):
    table = folder.create(load_game("bind"), "Fens")
    file = table.store.path
    for text, day, hour in ("one", 1, 20), ("two", 2, 1), ("three", 8, 20):
        say(table, text, day, hour)
    assert [each.name for each in backups_of(file)] == ["2026-03-08-before-play", "2026-03-01-before-play"]

    assert said(folder.restore(table.id, "2026-03-08-before-play")) == ["one", "two"]
    [aside] = [each.name for each in backups_of(file) if "restoring" in each.name]
    assert "2026-03-08-after-play" in [each.name for each in backups_of(file)]
    assert said(folder.restore(table.id, aside)) == ["one", "two", "three"]
    with pytest.raises(NotFound):
        folder.restore(table.id, "../../server")


def test_old_backups_make_way(folder, monkeypatch):
    monkeypatch.setattr(backups, "MOST_OF_PLAY", 2)
    table = folder.create(load_game("bind"), "Fens")
    for day in range(1, 5):
        say(table, str(day), day)
    assert [each.name[:10] for each in backups_of(table.store.path)] == ["2026-03-04", "2026-03-03"]


def test_play_goes_on_when_no_backup_can_be_made(folder):
    (folder.path / "backups").write_text("in the way")
    say(table := folder.create(load_game("bind"), "Fens"), "one", 1)
    assert said(table) == ["one"]


def test_a_damaged_campaign_is_restored_and_its_remains_are_kept(tmp_path):
    with closing(Folder(tmp_path)) as folder:
        say(table := folder.create(load_game("bind"), "Fens"), "one", 1)
    table.store.path.write_bytes(b"ruined")
    with closing(Folder(tmp_path)) as folder:
        with pytest.raises(Refusal, match="left as it is"):
            folder.table(table.id)
        assert said(folder.restore(table.id, "2026-03-01-after-play")) == ["one"]
    assert b"ruined" in [each.path.read_bytes() for each in backups_of(table.store.path)]


def test_a_copy_made_in_play_opens_as_a_campaign_of_its_own(folder, tmp_path):
    say(table := folder.create(load_game("bind"), "Fens"), "one", 1)
    with glimpse(table.store.path) as seen:
        seen.store.copy_to(tmp_path / "copy")
    say(table, "two", 1)
    twin = folder.adopt(tmp_path / "copy")
    assert (said(twin), said(table), len(folder.ids())) == (["one"], ["one", "two"], 2)


def test_versions_and_log_numbers_go_on_rising_after_a_restoring(folder):
    table = folder.create(load_game("bind"), "Fens")
    for text in "one", "two", "three":
        say(table, text, 1)
    version = table.host.version
    table = folder.restore(table.id, "2026-03-01-before-play")
    assert table.host.version > version
    assert [each.number for each in Sitting(table).log(table.host)] == [4]
