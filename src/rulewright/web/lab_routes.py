"""Starting and stopping the lab's work, and taking its results away."""

from typing import Any, Literal

from litestar import Response, get, post
from litestar.params import FromPath
from msgspec import DecodeError, json

from rulewright.errors import RulewrightError
from rulewright.table.records import Seat
from rulewright.table.refusals import Malformed, NotFound, NotYours
from rulewright.table.table import Table
from rulewright.web.access import AnyRequest, seated, site_of
from rulewright.web.inquiries import Form, matchup_of
from rulewright.web.pages import LARGEST_FORM
from rulewright.web.transfers import download


def _ruler(request: AnyRequest, table_id: str, seat_id: str) -> tuple[Table, Seat]:
    table, seat = seated(request, table_id, seat_id)
    if not table.may_rule(seat):
        raise NotYours("The lab is the GM’s.")
    return table, seat


@post("/t/{table_id:str}/{seat_id:str}/bench/ask", status_code=200, request_max_body_size=LARGEST_FORM)
async def ask(request: AnyRequest, table_id: FromPath[str], seat_id: FromPath[str]) -> dict[str, Any]:
    body = await request.body()
    table, seat = _ruler(request, table_id, seat_id)
    try:
        form = json.decode(body, type=Form)
        fight = matchup_of(table, Form() if form.question == "audit" else form)
    except (DecodeError, UnicodeDecodeError, RulewrightError) as error:
        raise Malformed(str(error)) from None
    site_of(request).benches.start(table.id, seat.id, fight, form, lambda: table.tell({seat.id}))
    return {}


@post("/t/{table_id:str}/{seat_id:str}/bench/stop", status_code=200, request_max_body_size=LARGEST_FORM)
async def stop(request: AnyRequest, table_id: FromPath[str], seat_id: FromPath[str]) -> dict[str, Any]:
    table, seat = _ruler(request, table_id, seat_id)
    if bench := site_of(request).benches.of(table.id, seat.id):
        bench.cancel()
    return {}


@get("/t/{table_id:str}/{seat_id:str}/bench/{format:str}")
async def result(
    request: AnyRequest,
    table_id: FromPath[str],
    seat_id: FromPath[str],
    format: FromPath[Literal["svg", "csv", "json"]],
) -> Response[bytes]:
    table, seat = _ruler(request, table_id, seat_id)
    bench = site_of(request).benches.of(table.id, seat.id)
    if not (bench and (found := bench.findings)):
        raise NotFound("The lab has no result yet.")
    return download(
        f"lab.{format}", {"svg": found.svg.encode(), "csv": found.csv, "json": found.json}[format]
    )


ROUTES = ask, stop, result
