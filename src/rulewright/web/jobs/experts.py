"""Characters that have been handed to the expert. It thinks in a worker, and then acts by a command."""

import asyncio
from collections import Counter

from msgspec import convert

from rulewright.engine import Character
from rulewright.table import commands
from rulewright.table.commands.actions import decide_by_default, decide_for
from rulewright.table.records import CharacterRecord
from rulewright.table.refusals import Refusal
from rulewright.table.snapshots import Snapshot
from rulewright.table.table import Table
from rulewright.table.views.hints import Counsel, Decision, Dilemma
from rulewright.table.views.viewer import Viewer
from rulewright.web.jobs.pools import Pool

MOST_REPEATS = 3
"""Of the very same decision, which shows that what it chose changed nothing."""


def _next_decision(table: Table) -> Decision | None:
    if table.closed or not table.world.fight:
        return None
    for seat in table.seats:
        for decision in Decision.due(table, Viewer(table, seat)):
            if decision.is_for_the_expert and table.runner(decision.who.id) is seat:
                return decision
    return None


def _follow(table: Table, decision: Decision, counsel: list[Counsel] | None) -> bool:
    """Whether the table took it. What cannot be weighed is left to the default tactic."""
    try:
        table.before_command()
        with table.transaction(table.runner(decision.who.id)) as tx:
            if counsel:
                decide_for(tx, convert(decision.hints(counsel[:1])[0].command, commands.AnyCommand))
            else:
                decide_by_default(tx, decision.who.id)
    except Refusal:
        return False
    return True


def _hand_back(table: Table, who: Character) -> None:
    with table.transaction(seat := table.runner(who.id)) as tx:
        tx.character_record(who.id).tactic = ""
        words = f"The expert finds no way on for {who.name}, who is played by hand again."
        tx.announce(words, secret=seat.role == "gm")


class Experts:
    def __init__(self, pool: Pool[Dilemma, list[Counsel]]) -> None:
        self._pool = pool
        self._playing: dict[Table, asyncio.Task[None]] = {}

    def wake(self, table: Table) -> None:
        """Call it after any command."""
        is_wanted = any("expert" in record.tactic for record in table.records.all(CharacterRecord))
        if is_wanted and table not in self._playing:
            self._playing[table] = asyncio.create_task(self.play(table))

    async def play(self, table: Table) -> None:
        """Until it is somebody else's move."""
        faced = Counter[int]()
        try:
            while decision := _next_decision(table):
                if dilemma := decision.dilemma:
                    await self._pool.fetch(table.id, [dilemma])
                await asyncio.sleep(0)  # An answer that is remembered comes with no pause for other tables.
                if not (now := _next_decision(table)) or now.dilemma != dilemma:
                    continue
                counsel = self._pool.look_up([])(dilemma) if dilemma else None
                faced[moment := hash((dilemma or Snapshot.of(table.world), now.who.id, now.asked))] += 1
                if faced[moment] > MOST_REPEATS or not _follow(table, now, counsel):
                    _hand_back(table, now.who)
        except Refusal:
            pass  # The campaign cannot be saved, which the next command will say.
        finally:
            self._playing.pop(table, None)
