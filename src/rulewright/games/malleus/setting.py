"""The tags on the scene, whose conditions apply to everyone."""

from rulewright.engine import Piece, World
from rulewright.games.malleus.charts import Tags


class Setting(Piece, kw_only=True, tag="setting"):
    """The scene's tags."""

    tags: Tags = ()


def scene_tags(world: World | None) -> tuple[str, ...]:
    return setting.tags if world and (setting := world.find(Setting, "setting")) else ()


def tag_scene(world: World, tags: tuple[str, ...]) -> None:
    setting = world.find(Setting, "setting") or world.add(Setting(id="setting"))
    setting.tags = tuple(dict.fromkeys(tags))
