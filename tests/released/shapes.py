"""A digest of what is stored. `python -m tests.released.shapes` records it for each unreleased format."""

import hashlib
import json
import re
from pathlib import Path

import msgspec

from rulewright.engine import load_game
from rulewright.engine.registry import game_ids
from rulewright.table.edits import Edit
from rulewright.table.log import Entry
from rulewright.table.records import Record
from rulewright.table.storage.database import SCHEMA
from rulewright.table.storage.migrations import current_format

RECORD = Path(__file__).with_name("shapes.json")
RELEASED_FORMATS = 2


def shape(*kinds):
    """A digest of what can be stored, whatever its classes are called and however its forms are worded."""
    wanted = (
        "type",
        "enum",
        "required",
        "default",
        "minimum",
        "maximum",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
    )
    schemas, parts = msgspec.json.schema_components(kinds, ref_template="{name}")

    def bare(schema, within=()):
        if isinstance(schema, list):
            return [bare(each, within) for each in schema]
        if not isinstance(schema, dict):
            return schema
        if name := schema.get("$ref"):
            return ["again" if name in within else bare(parts[name], (*within, name)), schema.get("default")]
        found = {key: schema[key] for key in wanted if key in schema}
        found |= {
            key: bare(schema[key], within)
            for key in ("items", "prefixItems", "additionalProperties")
            if key in schema
        }
        found["anyOf"] = sorted(
            json.dumps(bare(each, within), sort_keys=True) for each in schema.get("anyOf", ())
        )
        return found | {
            "properties": {key: bare(each, within) for key, each in schema.get("properties", {}).items()}
        }

    return hashlib.sha256(json.dumps(bare(list(schemas)), sort_keys=True).encode()).hexdigest()[:16]


def shapes():
    """By what is stored and its format."""
    tables = hashlib.sha256(" ".join(re.sub("--.*", "", SCHEMA).split()).encode()).hexdigest()[:8]
    format = current_format()
    games = {
        f"{game.id}-{format}-{game.data_version}": shape(game.any_entity)
        for game in map(load_game, game_ids())
    }
    return {f"campaign-{format}": f"{tables}-{shape(Record, Edit, Entry)}", **games}


def recorded():
    return json.loads(RECORD.read_text("utf-8"))


if __name__ == "__main__":
    released = {
        name: each for name, each in recorded().items() if int(name.split("-")[1]) <= RELEASED_FORMATS
    }
    RECORD.write_text(json.dumps(shapes() | released, indent=2, sort_keys=True) + "\n", "utf-8")
