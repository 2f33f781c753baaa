"""Files going into and out of a campaign, and whole campaigns going into and out of the folder."""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from litestar import Response, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.response import Redirect

from rulewright.errors import RulewrightError
from rulewright.files import formats
from rulewright.files.syntax import LARGEST_FILE
from rulewright.table import commands
from rulewright.table.exporting import Subject, export
from rulewright.table.refusals import Malformed, Refusal
from rulewright.table.store import SUFFIX
from rulewright.web.access import AnyRequest, require_owner, seated, site_of
from rulewright.web.pages import LARGEST_FORM, redirect

LARGEST_CAMPAIGN = 256 * 1024 * 1024

Short = Annotated[str, QueryParameter(max_length=200)]


def download(file: str, data: bytes) -> Response[bytes]:
    name = quote(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", file).strip(), safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(data, media_type="application/octet-stream", headers=headers)


@post("/api/tables/{table_id:str}/files", status_code=200, request_max_body_size=LARGEST_FILE)
async def import_file(
    request: AnyRequest,
    table_id: FromPath[str],
    name: Short = "",
    holds: Short = "",
    id: Short = "",
    hidden: FromQuery[bool] = False,
) -> dict[str, Any]:
    table, seat = seated(request, table_id)
    data, rules = await request.body(), table.rules_known_to(seat)
    try:
        document = await asyncio.to_thread(formats.read, data, name or "The file", rules, holds)
    except RulewrightError as error:
        raise Malformed(str(error)) from None
    table, seat = seated(request, table_id)
    reply: dict[str, Any] = {"imported": document.summary, "version": seat.version}
    if not document.is_empty:
        reply = table.execute(seat, commands.Import(id=id or None, document=document.plain, hidden=hidden))
    return reply | {"remarks": document.remarks}


@get("/api/tables/{table_id:str}/files/{subject:str}")
async def export_file(
    request: AnyRequest,
    table_id: FromPath[str],
    subject: FromPath[Subject],
    which: Short = "",
    format: FromQuery[formats.Format] = "toml",
    seat: Short = "",
) -> Response[bytes]:
    try:
        return download(*export(*seated(request, table_id, seat or None), subject, which, format))
    except Refusal:
        raise
    except RulewrightError as error:
        raise Malformed(str(error)) from None


@get("/campaigns/{table_id:str}/copy")
async def copy_campaign(request: AnyRequest, table_id: FromPath[str]) -> Response[bytes]:
    require_owner(request)
    table = site_of(request).folder.table(table_id)
    with TemporaryDirectory() as scratch:
        table.store.copy_to(copy := Path(scratch) / "copy")
        return download(f"{table.settings.name}{SUFFIX}", copy.read_bytes())


@post("/campaigns/copies", request_max_body_size=LARGEST_CAMPAIGN)
async def open_copy(request: AnyRequest) -> Redirect:
    require_owner(request)
    if not isinstance(upload := (await request.form()).get("file"), UploadFile):
        raise Malformed(f"Choose a {SUFFIX} file.")
    with TemporaryDirectory() as scratch:
        (copy := Path(scratch) / f"copy{SUFFIX}").write_bytes(await upload.read())
        table = site_of(request).folder.adopt(copy, upload.filename)
    return redirect(f"/t/{table.id}")


@post("/campaigns/{table_id:str}/restore", request_max_body_size=LARGEST_FORM)
async def restore(request: AnyRequest, table_id: FromPath[str]) -> Redirect:
    require_owner(request)
    backup = str((await request.form()).get("backup", ""))
    return redirect(f"/t/{site_of(request).folder.restore(table_id, backup).id}")


ROUTES = import_file, export_file, copy_campaign, open_copy, restore
