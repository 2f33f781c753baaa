"""The routes that a browser visits."""

import secrets
from typing import Any

from litestar import Response, get, post
from litestar.datastructures import Cookie
from litestar.params import FromPath, FromQuery
from litestar.response import Redirect

from rulewright.engine.registry import failures, installed_games, load_game
from rulewright.errors import RulewrightError
from rulewright.table.backups import backups_of
from rulewright.table.demo import set_scene
from rulewright.table.folder import campaign_files
from rulewright.table.records import Knock, fingerprint
from rulewright.table.refusals import Malformed, NotFound, NoToken, NotYours, Refusal
from rulewright.table.seating import knock, new_token
from rulewright.table.table import Table
from rulewright.web import access
from rulewright.web.access import AnyRequest, site_of
from rulewright.web.live import live, render_page
from rulewright.web.page_state import PAGES, PageState
from rulewright.web.rendering import STATIC, render

LARGEST_FORM = 16 * 1024
MEDIA_TYPES = {
    "app.js": "text/javascript",
    "patch.js": "text/javascript",
    "map.js": "text/javascript",
    "dice.js": "text/javascript",
    "app.css": "text/css",
    "icon.svg": "image/svg+xml",
}


def html(template: str, status: int = 200, **context: Any) -> Response[str]:
    return Response(render(template, **context).html, media_type="text/html", status_code=status)


def redirect(path: str, *cookies: Cookie) -> Redirect:
    return Redirect(path, status_code=303, cookies=list(cookies))


def _name(form: Any) -> str:
    name = " ".join(str(form.get("name", "")).split())
    if not 1 <= len(name) <= 60:
        raise Malformed("Give a name of 1 to 60 characters.")
    return name


@get("/")
async def home(request: AnyRequest) -> Response[str]:
    access.require_owner(request)
    folder = site_of(request).folder
    campaigns = []
    for file in campaign_files(folder.path):
        table, problem = None, ""
        try:
            table = folder.table(file.stem)
        except Refusal as refusal:
            problem = str(refusal)
        campaigns.append((file.stem, table, problem, backups_of(file)))
    return html("home", campaigns=campaigns, problems=failures(), games=installed_games(), folder=folder.path)


@get("/owner/{key:str}")
async def become_owner(request: AnyRequest, key: FromPath[str], table: FromQuery[str] = "") -> Redirect:
    site = site_of(request)
    if not secrets.compare_digest(fingerprint(key), fingerprint(site.owner_link)):
        raise NoToken(
            "That owner link has lapsed. `rulewright serve` prints a fresh one each time it starts."
        )
    cookies = [] if access.is_owner(request) else [access.owner_cookie(request)]
    return redirect(f"/t/{site.folder.table(table).id}" if table else "/", *cookies)


@post("/campaigns", request_max_body_size=LARGEST_FORM)
async def make_campaign(request: AnyRequest) -> Redirect:
    access.require_owner(request)
    form, folder = await request.form(), site_of(request).folder
    try:
        game = load_game(str(form.get("game", "")))
        switches = game.settle_switches(
            {each.name: str(form[each.name]) for each in game.switches if each.name in form}
        )
    except RulewrightError as error:
        raise Malformed(str(error)) from None
    if scene := next((each for each in game.scenes if each.name == form.get("scene")), None):
        table = folder.create(game, scene.name)
        set_scene(table, scene, with_map=bool(scene.rows))
        return redirect(f"/t/{table.id}/host/play")
    table = folder.create(game, _name(form), switches, conceal=game.has_gm and "conceal" in form)
    return redirect(f"/t/{table.id}/host/invite")


@post("/t/{table_id:str}/lan", request_max_body_size=LARGEST_FORM)
async def open_to_lan(request: AnyRequest, table_id: FromPath[str]) -> Redirect:
    table, _ = access.seated(request, table_id, "host")
    site = site_of(request)
    if not access.is_owner(request):
        raise NotYours("Only the server's owner can open it to the network.")
    if site.listen_on_lan:
        await site.listen_on_lan()
    return redirect(f"/t/{table.id}/host/invite")


def _is_waiting(request: AnyRequest, table: Table) -> bool:
    keys = map(fingerprint, access.tokens(request, table))
    return not {each.key for each in table.records.all(Knock)}.isdisjoint(keys)


def _join_page(table: Table, status: int = 200, *, waiting: bool = False, problem: str = "") -> Response[str]:
    seats = [(seat.id, seat.name) for seat in table.seats if not seat.host]
    context = {"id": table.id, "name": table.settings.name, "game": table.game.name, "seats": seats}
    return html("join", status, waiting=waiting, problem=problem, **context)


@get("/t/{table_id:str}")
async def arrive(request: AnyRequest, table_id: FromPath[str]) -> Response[Any]:
    table = site_of(request).folder.table(table_id)
    if seats := access.seats_held(request, table):
        return redirect(f"/t/{table.id}/{seats[0].id}/play")
    waiting = _is_waiting(request, table)
    refused = not waiting and access.tokens(request, table)
    return _join_page(
        table,
        waiting=waiting,
        problem="This browser has no seat here now. Ask again below." if refused else "",
    )


@post("/t/{table_id:str}/join", request_max_body_size=LARGEST_FORM)
async def ask_to_join(request: AnyRequest, table_id: FromPath[str]) -> Response[Any]:
    site = site_of(request)
    table, form, token = site.folder.table(table_id), await request.form(), new_token()
    seat = str(form.get("seat", "")) or None
    try:
        site.knock_pace.spend(table.id)
        with table.transaction(table.host) as tx:
            knock(tx, "" if seat else _name(form), seat, token)
    except Refusal as refusal:
        return _join_page(table, refusal.status, problem=str(refusal))
    return redirect(f"/t/{table.id}", access.seat_cookie(request, table, token))


@get("/enter/{table_id:str}/{token:str}")
async def enter(request: AnyRequest, table_id: FromPath[str], token: FromPath[str]) -> Redirect:
    table = site_of(request).folder.table(table_id)
    if not (seat := table.seat_with(token)):
        raise NoToken("That link no longer opens a seat. Ask the host for another.")
    return redirect(f"/t/{table.id}/{seat.id}/play", access.seat_cookie(request, table, token))


@get("/t/{table_id:str}/{seat_id:str}/{name:str}")
async def page(
    request: AnyRequest,
    table_id: FromPath[str],
    seat_id: FromPath[str],
    name: FromPath[str],
    character: FromQuery[str] = "",
) -> Response[Any]:
    try:
        table, seat = access.seated(request, table_id, seat_id)
    except NoToken:
        return redirect(f"/t/{table_id}")
    if not (known := next((each for each in PAGES if each == name), None)):
        raise NotFound("There is no such page.")
    rendered, _ = render_page(site_of(request), table, seat, PageState(known, character))
    return Response(rendered.html, media_type="text/html")


@get("/static/{name:str}")
async def static_file(name: FromPath[str]) -> Response[bytes]:
    if name not in MEDIA_TYPES:
        raise NotFound("There is no such file.")
    headers = {"cache-control": "public, max-age=31536000"}
    return Response((STATIC / name).read_bytes(), media_type=MEDIA_TYPES[name], headers=headers)


ROUTES = home, become_owner, make_campaign, open_to_lan, arrive, ask_to_join, enter, page, static_file, live
