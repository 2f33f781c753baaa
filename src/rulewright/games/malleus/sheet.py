"""The character sheet, and the scene's panel."""

from typing import Annotated

from msgspec import Meta

from rulewright.engine import (
    Action,
    Figure,
    Figures,
    Offers,
    Panel,
    Play,
    Row,
    Rows,
    Text,
    World,
    derived,
    total,
)
from rulewright.games.malleus import compels
from rulewright.games.malleus.attacks import Draw, damage_words
from rulewright.games.malleus.blows import defence_bonus, defences_of
from rulewright.games.malleus.charts import PRIMARIES, untemplated
from rulewright.games.malleus.creature import Creature, pool_title
from rulewright.games.malleus.deeds import Choosing
from rulewright.games.malleus.offers import advances
from rulewright.games.malleus.rerolls import wager_of
from rulewright.games.malleus.rolls import as_dc, bonus_of
from rulewright.games.malleus.setting import scene_tags
from rulewright.games.malleus.tagging import Relieve
from rulewright.games.malleus.using import Check, PoolCheck


class Describe(Choosing, tag="describe"):
    background: Annotated[str, Meta(max_length=2000)] = ""

    def label(self, world: World) -> str:
        return "Write a background"

    def rule(self, play: Play) -> None:
        who = self.who(play.world)
        who.background = self.background
        play.say(who, "{who}’s background is rewritten.")


def _bonus(who: Creature, bonus: int) -> str:
    """An NPC's bonuses are what the players roll against."""
    return f"{bonus:+}" if who.pc else f"DC {as_dc(who, bonus)}"


def _figures(who: Creature) -> Panel:
    about = f"{who.archetype}, level {who.level}." if who.archetype else ""
    pools = [
        Figure(
            pool_title(each.name),
            f"{each.dice} / {each.size}, refresh {each.refresh}",
            action=PoolCheck(who.id, each.name),
        )
        for each in who.pools()
        if each.size
    ]
    figures = [
        Figure("Stamina", f"{who.stamina} / {who.full.stamina}"),
        Figure("Health", f"{who.health} / {who.full.health}, heals {who.heal_rate}"),
        Figure("Move", who.move),
        *([] if who.pc else [Figure("Initiative", _bonus(who, who.initiative))]),
    ]
    texts = [Text(each) for each in (about, who.background) if each]
    offered = Offers([*advances(who), Describe(who.id, who.background)])
    return Panel("Figures", [*texts, Figures([*figures, *pools]), offered])


def _checkable(who: Creature, name: str) -> Figure:
    ability, marks = who.book.ability(name), dict(who.successes).get(name, 0)
    mastery = " ✓" if who.has_mastered(name) else f" ({marks}/{who.constants.mastery})" if marks else ""
    action = None if ability.is_passive or who.book.is_a_feat(name) else Check(who.id, name, ability.dc)
    return Figure(name, f"{who.rank(name) or 0:+}{mastery}", action=action)


def _defences(who: Creature) -> Figures:
    parts = {way: defence_bonus(who, way, ability) for way, ability in defences_of(who).items()}
    return Figures(
        [Figure(way, _bonus(who, total(each)), each if len(each) > 1 else ()) for way, each in parts.items()]
    )


def _attacks(who: Creature) -> Rows:
    rows = [
        Row(
            (
                weapon.name,
                _bonus(who, total(bonus_of(who, weapon.ability))),
                damage_words(who, weapon),
                ", ".join(
                    [
                        *["in hand"] * (weapon is who.wielded),
                        *[f"{weapon.range} m"] * bool(weapon.range),
                        *weapon.tags,
                    ]
                ),
            ),
            [Draw(who.id, weapon.name)],
        )
        for weapon in who.arms().values()
    ]
    return Rows(("With", "Attack", "Damage", "Tags"), rows)


def _feats(who: Creature) -> list[Row]:
    rows = []
    for name, _ in who.abilities:
        if (ability := who.book.ability(name)).pool != "none":
            wager = wager_of(Play(who.world), who, ability)
            rows.append(
                Row(
                    (
                        name,
                        f"{wager.dc} / {wager.overcharge or '–'}",
                        f"{ability.type.capitalize()}. {ability.summary}",
                    )
                )
            )
    return rows


def _aspects(who: Creature) -> Rows:
    def actions(name: str) -> list[Action]:
        return [
            compels.CompelSelf(who.id, name),
            compels.Reword(who.id, name, name),
            compels.Recast(who.id, name),
        ]

    return Rows(
        ("Aspect", "Difficulty", "Kind"),
        [
            Row(
                (each.name, "dormant" if each.dormant else each.difficulty, f"{each.kind}, {each.lifetime}"),
                actions(each.name),
            )
            for each in who.aspects
        ],
    )


def _tags(who: Creature) -> list[Row]:
    chart, endings, rows = who.book.conditions, {each.name: each for each in who.endings}, []
    for tag in who.tags:
        words = [found.summary] if (found := chart.get(untemplated(tag)[0])) else []
        if ending := endings.get(tag):
            words += [f"{ending.save} {ending.dc} ends it."] * bool(ending.save)
            words += [f"Rounds left: {ending.rounds}."] * bool(ending.rounds)
        rows.append(Row((tag, " ".join(words)), [Relieve(who.id, tag)]))
    purposes = {each: "check" if each.check == "All" else f"{each.check} check" for each in who.favours}
    return rows + [Row((each.name, f"{each.by:+} to the next {words}.")) for each, words in purposes.items()]


def _gear(who: Creature) -> Panel:
    things = [*(each.name for each in (who.armour, who.shield) if each), *who.items]
    purse = " ".join(
        f"{n}{coin}" for n, coin in zip((who.gold, who.silver, who.copper), "gsc", strict=True) if n
    )
    figures = Figures([Figure("Coins", purse or "none"), derived("Encumbrance", who.encumbrance_parts())])
    return Panel("Gear", [*([Text(", ".join(things))] if things else []), figures])


def sheet(who: Creature) -> list[Panel]:
    others = [_checkable(who, name) for name, _ in who.abilities if name not in PRIMARIES]
    feats, tags = _feats(who), _tags(who)
    mastery = [Text(f"{who.constants.mastery} successes master a rank (✓).")] * who.pc
    panels = [
        _figures(who),
        Panel("Primary abilities", [Figures([_checkable(who, name) for name in PRIMARIES])]),
        Panel("Attack and defence", [_defences(who), _attacks(who)]),
        feats and Panel("Spells and pool abilities", [Rows(("Name", "DC / over", "Effect"), feats)]),
        others and Panel("Abilities", [*mastery, Figures(others)]),
        who.aspects and Panel("Aspects", [_aspects(who)]),
        tags and Panel("Conditions and tags", [Rows(("Tag", "Effect"), tags)]),
        _gear(who),
    ]
    return [each for each in panels if isinstance(each, Panel)]


def panels(world: World) -> list[Panel]:
    return [Panel("The scene", [Text(", ".join(tags))])] if (tags := scene_tags(world)) else []
