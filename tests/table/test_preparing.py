import pytest

from rulewright.errors import RulewrightError
from rulewright.table.commands.encounters import is_spent
from rulewright.table.folder.folder import Folder
from rulewright.table.records import Encounter
from rulewright.table.refusals import Refusal
from rulewright.table.storage.database import SUFFIX


def test_creatures_are_added_several_at_a_time_numbered_and_the_turn_stays(at):
    at.send(at.gm, type="add", troop={"stock": "goblin", "count": 3})
    fight = at.table.world.fight
    assert [each.name for each in fight.cast][-3:] == ["Goblin 3", "Goblin 4", "Goblin 5"]
    assert (fight.turn, fight.cast[-1].ap) == ("asha", 4)


def test_a_copy_can_be_edited_without_touching_the_original(at):
    twin = at.send(at.gm, type="copy", character="ghoul")["character"]
    at.send(
        at.gm,
        type="set",
        character=twin,
        values={"name": "Ghast", "traits.strength": 3, "marks": ["reeking"]},
    )
    assert (at[twin].max_hp, at["ghoul"].max_hp) == (9, 7)
    assert "reeking" in at.view(at.asha).characters[-1].conditions


def test_an_encounter_is_sprung_in_one_command_and_undone_in_one(at):
    at.act(at.gm, type="end-fight")
    at.send(at.gm, type="prepare", name="Wolves", troops=[{"stock": "Wolf", "count": 2, "line": 8}])
    at.send(at.gm, type="spring", encounter=at.table.records.all(Encounter)[0].id)
    assert [(each.name, each.line) for each in at.table.world.fight.cast] == [
        ("Asha", 0),
        ("Borin", 0),
        ("Wolf 1", 8),
        ("Wolf 2", 8),
    ]
    at.send(at.gm, type="undo")
    assert (at.table.world.fight, len(at.table.world.cast)) == (None, 5)


def test_retiring_takes_a_character_out_of_everything(at):
    at.act(at.asha, type="guard", actor="asha", ward="borin")
    at.send(at.gm, type="set", character="borin", values={"retired": True})
    assert (at["asha"].ward, at.table.world.fight.turn) == (None, "goblin-1")
    assert "Borin" not in [each.name for each in at.view(at.asha).characters]


def test_a_player_builds_a_character_and_runs_it(at):
    with pytest.raises(Refusal, match="too many XP"):
        at.send(at.asha, type="create", name="Cheat", picks={"strength": 3})
    made = at.send(at.asha, type="create", name="Wren", random=True)["character"]
    assert at.table.runner(made) is at.asha


def test_two_people_editing_one_note_lose_nothing(at):
    at.send(at.asha, type="note", about="shared", text="The inn")
    [note] = at.viewer(at.borin).notes("shared")
    at.send(at.asha, type="note", about="shared", note=note.id, was="The inn", text="The old inn")
    at.send(at.borin, type="note", about="shared", note=note.id, was="The inn", text="The red inn")
    [both] = at.viewer(at.borin).notes("shared")
    assert "The old inn" in both.text
    assert "The red inn" in both.text


def test_the_log_is_searched_as_text_and_divided_by_evening(at):
    for hours, text in (0, "100% ÉPÉE"), (24, "Next week"):
        at.table.clock = lambda hours=hours: 1e9 + hours * 3600
        at.send(at.asha, type="say", text=text)
    assert [each.text for each in at.viewer(at.gm).log(limit=9, search="% épée").entries] == ["100% ÉPÉE"]
    assert len({each.evening for each in at.log(at.gm)}) == 2


def test_the_map_is_drawn_and_put_away_in_mid_fight(at):
    at.send(at.gm, type="map", width=8, height=4)
    assert len({each.at for each in at.table.world.cast} - {None}) == 5
    at.send(at.gm, type="paint", terrain="#", squares=[[0, 0], [1, 0]])
    assert at.view(at.asha).map.rows[0] == "##......"
    with pytest.raises(Refusal, match="Nobody can stand"):
        at.send(at.gm, type="place", character="asha", at=[0, 0])
    at.send(at.gm, type="clear-map")
    assert at.view(at.asha).offers[0].label == "Attack Goblin 1 with Longsword"


def test_one_folder_has_one_server_and_a_damaged_file_is_named_and_left_alone(tmp_path):
    (damaged := tmp_path / f"broken{SUFFIX}").write_bytes(b"not a database" * 100)
    folder = Folder(tmp_path)
    with pytest.raises(RulewrightError, match="Another Rulewright"):
        Folder(tmp_path)
    with pytest.raises(Refusal, match=r"broken\.rulewright could not be opened"):
        folder.table("broken")
    assert damaged.read_bytes() == b"not a database" * 100
    folder.close()


def test_undoing_a_fight_whose_creatures_were_in_place_leaves_the_move_before(at):
    at.act(at.gm, type="end-fight")
    made = at.send(at.gm, type="prepare", name="Again", posts=[{"character": "ghoul"}])
    at.send(at.gm, type="set", character="asha", values={"hp": 3})
    at.send(at.gm, type="spring", encounter=made["encounter"])
    assert at.table.world.fight
    at.send(at.gm, type="undo")
    assert (at.table.world.fight, at["asha"].hp) == (None, 3)

    at.send(at.gm, type="set", character="ghoul", values={"hp": 0})
    assert is_spent(at.table, at.table.records.all(Encounter)[0])
    with pytest.raises(Refusal, match="Everyone in that encounter is down"):
        at.send(at.gm, type="spring", encounter=made["encounter"])
