// Draws the map from the parts that the server sends. It is sent nothing that this seat has not seen.
"use strict";

const SVG = "http://www.w3.org/2000/svg", TILE = 8, ROW_OF_BITS = 200;
const parts = {}, walls = new Map(), layers = {};
const board = document.getElementById("board");

function shape(name, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

const path = (className, d) => shape("path", { class: className, d });
const line = ([x1, y1, x2, y2]) => `M${x1} ${y1}L${x2} ${y2}`;
const middleOf = (token) => token.at.map((side) => side + token.size / 2);
const tokens = () => Object.entries(parts).filter(([name]) => name.startsWith("token ")).map(([name, token]) => ({ id: name.slice(6), ...token }));

function maskOf(encoded) {
  const bytes = atob(encoded ?? "");
  return (x, y) => Boolean(x >= 0 && x < ROW_OF_BITS && y >= 0 && (bytes.charCodeAt((y * ROW_OF_BITS + x) >> 3) >> (x & 7)) & 1);
}

// The squares that pass a test, as one path.
function squaresWhere(test) {
  const [width, height] = parts.map.size;
  let d = "";
  for (let y = 0; y < height; y++) {
    for (let x = 0, start = -1; x <= width; x++) {
      const passes = x < width && test(x, y);
      if (passes && start < 0) start = x;
      if (!passes && start >= 0) [d, start] = [`${d}M${start} ${y}H${x}v1H${start}z`, -1];
    }
  }
  return d;
}

function drawGround() {
  const [width, height] = parts.map.size, codes = new Set(parts.rows.join(""));
  const lines = [...Array(width + 1).keys()].map((x) => `M${x} 0V${height}`).join("") + [...Array(height + 1).keys()].map((y) => `M0 ${y}H${width}`).join("");
  layers.floor.replaceChildren(shape("rect", { width, height }), shape("clipPath", { id: "edges" }, shape("rect", { width, height })));
  const painted = Object.entries(parts.map.terrains).filter(([code, [, shade]]) => codes.has(code) && shade !== "open");
  layers.ground.replaceChildren(...painted.map(([code, [, shade]]) => path(shade, squaresWhere((x, y) => parts.rows[y][x] === code))), path("grid", lines));
  board.classList.toggle("pictured", Boolean(parts.map.picture));
}

function drawFog() {
  const seen = maskOf(parts.seen), inView = maskOf(parts.view);
  layers.fog.setAttribute("class", parts.map.whole ? "thin" : "");
  layers.fog.replaceChildren(path("remembered", squaresWhere((x, y) => seen(x, y) && !inView(x, y))), path("unknown", squaresWhere((x, y) => !seen(x, y))));
}

function drawDoors() {
  layers.doors.replaceChildren(...parts.doors.map(([id, ends, open, locked, secret]) => {
    const [x, y] = [(ends[0] + ends[2]) / 2, (ends[1] + ends[3]) / 2];
    const mark = locked ? shape("use", { href: `${icons}#lock`, x: x - 0.16, y: y - 0.17, width: 0.32, height: 0.32 }) : secret ? shape("text", { x, y: y + 0.11 }, "S") : "";
    return shape("g", { class: `door${open ? " open" : ""}${secret ? " secret" : ""}`, "data-id": id }, path("frame", line(ends)), path("leaf", line(ends)), ...(mark ? [shape("circle", { cx: x, cy: y, r: 0.22 }), mark] : []));
  }));
}

function drawMarks() {
  const marked = (icon, [x, y]) => shape("g", { class: icon }, shape("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.27 }), shape("use", { href: `${icons}#${icon}`, x: x + 0.3, y: y + 0.3, width: 0.4, height: 0.4 }));
  const glows = parts.map.dark ? parts.lights.map(([x, y, r]) => shape("circle", { class: "glow", cx: x + 0.5, cy: y + 0.5, r: r + 0.5 })) : [];
  const lights = parts.map.dark || page === "maps" ? parts.lights.map((light) => marked("light", light)) : [];
  layers.marks.replaceChildren(...glows, ...lights, ...(parts.map.entry && page === "maps" ? [marked("entry", parts.map.entry)] : []));
}

// In a corner of its square, where a token leaves it showing.
const headOf = ([x, y]) => [x + 0.82, y + 0.18];
function drawPins() {
  layers.pins.replaceChildren(...parts.pins.map((pin) => {
    const [x, y] = headOf(pin), number = pin[3].match(/^\d{1,2}\b/)?.[0];
    const mark = number ? shape("text", { x, y: y + 0.11 }, number) : shape("use", { href: `${icons}#page`, x: x - 0.18, y: y - 0.18, width: 0.36, height: 0.36 });
    return shape("g", {}, shape("title", {}, pin[3]), shape("circle", { cx: x, cy: y, r: 0.28 }), mark);
  }));
}

// Only the tiles on the screen are fetched, and only as finely as it shows them. An old one stays until the new has come.
function drawTiles() {
  const { picture, whole, size, id, raw } = parts.map ?? {};
  layers.tiles.setAttribute("clip-path", board.dataset.tool === "line-up" ? "none" : "url(#edges)");
  if (board.dataset.tool === "line-up" && raw) {
    const [left, top, right, bottom] = raw[1], width = size[0] / (right - left), height = size[1] / (bottom - top);
    const whole = { id: "whole-picture", href: `/api/tables/${table}/pictures/${raw[0]}?seat=${seat}`, x: -left * width, y: -top * height, width, height, preserveAspectRatio: "none" };
    return layers.tiles.firstChild?.id === whole.id || layers.tiles.replaceChildren(shape("image", whole));
  }
  for (const tile of [...layers.tiles.children]) if (tile.dataset.picture !== picture) tile.remove();
  if (!picture) return;
  const seen = maskOf(parts.seen), [left, top, right, bottom] = viewport.edges.map((edge) => edge / TILE);
  const pixels = [16, 32, 64].find((enough) => enough * 1.25 >= viewport.scale * Math.min(2, devicePixelRatio)) ?? 128;
  for (let row = 0; row * TILE < size[1]; row++) {
    for (let column = 0; column * TILE < size[0]; column++) {
      let known = 0n;
      for (let place = 0; place < TILE * TILE; place++) {
        const x = column * TILE + (place % TILE), y = row * TILE + Math.floor(place / TILE);
        if (x < size[0] && y < size[1] && (whole || seen(x, y))) known |= 1n << BigInt(place);
      }
      const old = [...layers.tiles.querySelectorAll(`[data-place="${column} ${row}"]`)], latest = old.at(-1)?.dataset, squares = known.toString(16);
      const isNear = column + 1.25 > left && column - 0.25 < right && row + 1.25 > top && row - 0.25 < bottom;
      if (!known || (!isNear && latest?.pixels > 32)) old.forEach((tile) => tile.remove());
      if (!known || !isNear || (latest?.squares === squares && latest.pixels >= pixels && latest.pixels <= 2 * pixels)) continue;
      const href = `/t/${table}/${seat}/tiles/${column}/${row}?${new URLSearchParams({ pixels, squares, key: picture, map: id })}`;
      const tile = shape("image", { href, x: column * TILE, y: row * TILE, width: TILE + 0.012, height: TILE + 0.012, "data-place": `${column} ${row}`, "data-picture": picture, "data-squares": squares, "data-pixels": pixels });
      tile.onload = () => old.forEach((former) => former.remove());
      tile.onerror = () => tile.remove();
      layers.tiles.append(tile);
    }
  }
}

function drawPlans() {
  const spots = (parts.moves ?? []).flatMap((move) => move.spots ?? []);
  const cell = ([x, y]) => `M${x + 0.06} ${y + 0.06}h.88v.88h-.88z`, isRisky = ([, , cost, note]) => cost && note;
  const route = (parts.route ?? []).map(([x, y]) => `${x + 0.5} ${y + 0.5}`), end = parts.route?.at(-1);
  layers.plans.replaceChildren(
    path("spots", spots.filter((spot) => !isRisky(spot)).map(cell).join("")),
    path("spots risky", spots.filter(isRisky).map(cell).join("")),
    ...spots.filter(isRisky).map(([x, y]) => shape("text", { x: x + 0.5, y: y + 0.62 }, "!")),
    path("area", (parts.area ?? []).map(([x, y]) => `M${x} ${y}h1v1h-1z`).join("")),
    ...(end ? [path("route", `M${route.join("L")}`), shape("circle", { class: "goal", cx: end[0] + 0.5, cy: end[1] + 0.5, r: 0.3 })] : []),
  );
}

function drawPing([by, [x, y]]) {
  const ping = shape("g", { class: "ping", transform: `translate(${x + 0.5} ${y + 0.5})` }, shape("circle", { r: 0.9 }), shape("text", { y: -1 }, by));
  layers.pings.append(ping);
  setTimeout(() => ping.remove(), 3500);
  if (!gesture) viewport.bringIntoView([x + 0.5, y + 0.5]);
}

// Whoever acts; or outside a fight, this page's own character, or any of the party.
function inFocus() {
  const { acting, actor } = parts.focus, standing = tokens();
  const token = standing.find(({ id }) => id === (acting[0] ?? actor)) ?? standing.find(({ id }) => id === actor);
  return token ?? (parts.map.whole ? null : standing.find(({ classes }) => classes.includes("friend")));
}

// A point between the two, if both would then be on the screen.
function withItsTarget(token) {
  const here = middleOf(token), target = parts[`token ${parts.focus.target}`], there = target ? middleOf(target) : here;
  const { width, height } = viewport.box, fits = [width, height].every((side, axis) => Math.abs(here[axis] - there[axis]) < side / viewport.scale - 2.4);
  return fits ? here.map((side, axis) => (side + there[axis]) / 2) : here;
}

let followed;
function draw({ detail: { parts: news, isFresh } }) {
  if (isFresh) {
    for (const name of Object.keys(parts)) news[name] ??= null;
    walls.clear();
  }
  if (news.rows && !Array.isArray(news.rows)) news.rows = Object.assign(parts.rows, news.rows);
  for (const [name, part] of Object.entries(news)) part === null ? delete parts[name] : (parts[name] = part);
  const changed = (...names) => names.some((name) => name in news);
  if (news.walls === null) walls.clear();
  for (const wall of news.walls?.gone ?? []) walls.delete(`${wall}`);
  for (const wall of news.walls?.added ?? []) walls.set(`${wall}`, wall);
  for (const name of Object.keys(news)) if (name.startsWith("token ")) drawToken(name.slice(6), news[name]);
  viewport.element.hidden = one("#pointers").hidden = !parts.map;
  if (!parts.map) return;

  if (changed("map", "rows")) drawGround();
  if (changed("map", "seen", "view")) drawFog();
  if (changed("walls")) layers.walls.replaceChildren(path("", [...walls.values()].map(line).join("")));
  if (changed("doors")) drawDoors();
  if (changed("pins")) drawPins();
  if (changed("map", "lights")) drawMarks();
  if (changed("moves", "route", "area")) drawPlans();
  markTokens();
  const key = `view of ${parts.map.id} ${parts.map.size}`, focus = inFocus();
  const party = tokens().find(({ classes }) => classes.includes("friend")), following = focus && `${focus.id} ${focus.at}`;
  if (key !== viewport.key) viewport.open(key, parts.map.size, (focus ?? party) && withItsTarget(focus ?? party));
  else if (changed("map", "seen")) drawTiles();
  if (focus && following !== followed && !isFresh && !gesture && page === "play") viewport.bringIntoView(middleOf(focus), withItsTarget(focus));
  followed = following;
  pointToFoes();
  if (news.ping) drawPing(news.ping);
}

let tilesDue;
function moveBoard() {
  const [left, top] = viewport.edges;
  layers.world.setAttribute("transform", `scale(${viewport.scale}) translate(${-left} ${-top})`);
  board.classList.toggle("far", viewport.scale < 62);
  pointToFoes();
  clearTimeout(tilesDue);
  tilesDue = setTimeout(drawTiles, layers.tiles.firstChild ? 90 : 0);
}

const icons = one("svg.icon use")?.getAttribute("href").split("#")[0];
if (board) {
  layers.world = board.appendChild(shape("g", { id: "world" }, shape("clipPath", { id: "round" }, shape("circle", { r: 0.36 }))));
  for (const id of ["floor", "tiles", "ground", "fog", "marks", "plans", "walls", "doors", "pins", "tokens", "pings", "sketch"]) {
    layers[id] = layers.world.appendChild(shape("g", { id, ...(id !== "tokens" && { "aria-hidden": true }) }));
  }
  document.addEventListener("parts", draw);
  document.addEventListener("viewport", moveBoard);
  new ResizeObserver(() => parts.map && moveBoard()).observe(viewport.element);
}
