"""Characters that have been handed to the expert. It thinks in a worker, and then acts by a command."""

import asyncio

from msgspec import convert

from rulewright.table import commands
from rulewright.table.commands.actions import decide_for
from rulewright.table.records import CharacterRecord
from rulewright.table.refusals import Refusal
from rulewright.table.table import Table
from rulewright.table.views.hints import Counsel, Decision, Dilemma
from rulewright.table.views.viewer import Viewer
from rulewright.web.jobs.pools import Pool


def _next_decision(table: Table) -> Decision | None:
    if table.closed or not table.world.fight:
        return None
    for seat in table.seats:
        for decision in Decision.due(table, Viewer(table, seat)):
            if table.is_the_experts(decision.who.id) and table.runner(decision.who.id) is seat:
                return decision
    return None


class Experts:
    def __init__(self, pool: Pool[Dilemma, list[Counsel]]) -> None:
        self._pool = pool
        self._playing: dict[Table, asyncio.Task[None]] = {}

    def wake(self, table: Table) -> None:
        """Call it after any command."""
        is_wanted = any("expert" in record.tactic for record in table.records.all(CharacterRecord))
        if is_wanted and table not in self._playing:
            self._playing[table] = asyncio.create_task(self._play(table))

    async def _play(self, table: Table) -> None:
        try:
            while (decision := _next_decision(table)) and (dilemma := decision.dilemma):
                await self._pool.fetch(table.id, [dilemma])
                if not (now := _next_decision(table)) or now.dilemma != dilemma:
                    continue
                if not (counsel := self._pool.look_up([])(dilemma)):
                    return
                sent = convert(now.hints(counsel[:1])[0].command, commands.AnyCommand)
                table.before_command()
                with table.transaction(table.runner(now.who.id)) as tx:
                    decide_for(tx, sent)
        except Refusal:
            pass  # It is left for whoever runs them.
        finally:
            del self._playing[table]
