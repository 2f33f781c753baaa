// The map under a finger, a mouse or the arrow keys: panning, pinching, moving tokens, and the GM's tools.
"use strict";

const DRAG = 8, LONG_PRESS = 600;
let tool = "hand", subject = "", gesture = null, cursor = null;
const pointers = new Map();

const squareAt = (point) => point.map(Math.floor);
const isOnTheMap = ([x, y]) => x >= 0 && y >= 0 && x < parts.map.size[0] && y < parts.map.size[1];
const option = (name) => one("#tools").elements[name];
const hint = (words) => (one("#map-hint").textContent = words);
const sketch = (...shapes) => layers.sketch.replaceChildren(...shapes);
const command = (fields) => run(fields, document.createElement("i"));
const edit = (fields) => command({ ...fields, map: parts.map.id });

function tokenAt([x, y]) {
  const there = tokens().filter(({ at, size }) => x >= at[0] && x < at[0] + size && y >= at[1] && y < at[1] + size);
  const rank = ({ id, classes }) => classes.includes("down") - 2 * (id === parts.focus.actor);
  const isTouched = ([[middleX, middleY], size], token) => size < token.size && Math.hypot(middleX - x, middleY - y) < 0.45 * size;
  return there.find((token) => isTouched(placeOf(token), token)) ?? there.sort((a, b) => rank(a) - rank(b))[0];
}

function doorAt([x, y], within = 0.26) {
  const away = ([, [x1, y1, x2, y2]]) => {
    const along = clamp(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2), 0, 1);
    return Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
  };
  return parts.doors.filter((door) => away(door) <= within).sort((a, b) => away(a) - away(b))[0];
}

// Someone that this seat runs, on the side in play, takes over the buttons. Anyone else becomes the target.
function choose({ id, side, down }) {
  const { turn, actor, mine, acting, fight } = parts.focus, isMine = mine === true || mine.includes(id);
  if (page === "maps") {
    setState({ target: id });
    return showTab("draw");
  }
  const isAFriendOfTheActor = actor && id !== actor && acting.includes(actor) && side === parts.focus.side;
  const takesOver = isMine && (!actor || acting.includes(id) || (!isAFriendOfTheActor && (side === parts.focus.side || (!fight && mine === true))));
  setState(takesOver ? { turn, actor: id, target: "", draft: null } : { turn, actor: actor ?? "", target: id, fallen: down, draft: null });
  if (document.body.dataset.tab !== "map") showTab("act");
}

// The command that takes the character in play to a square, if one does.
function moveTo(square) {
  for (const { command, spots, confirm } of parts.moves ?? []) {
    const spot = spots?.find(([x, y]) => x === square[0] && y === square[1]);
    if (spots ? !spot : parts.rows[square[1]][square[0]] === " ") continue;
    const action = command.action?.to === null ? { action: { ...command.action, to: square } } : {};
    return { command: { ...command, ...action }, confirm, isRisky: Boolean(confirm && spot?.[3]) };
  }
}

function openPin([, , reading]) {
  setState({ reading });
  showTab("story");
}

function tap(point) {
  const token = tokenAt(point), square = squareAt(point), move = isOnTheMap(square) && moveTo(square);
  const isOnAToken = token && Math.hypot(...middleOf(token).map((middle, axis) => middle - point[axis])) < 0.4 * token.size;
  const door = !isOnAToken && doorAt(point, Math.max(0.22, 11 / viewport.scale));
  const isPlanned = move && `${move.command.action?.to}` === `${state.draft?.action?.to}`;
  const pin = !isOnAToken && parts.pins.find((pin) => Math.hypot(...headOf(pin).map((side, axis) => side - point[axis])) < Math.max(0.3, 14 / viewport.scale));
  if (pin && !isPlanned) openPin(pin);
  else if (door && !isPlanned) edit({ type: "door", door: door[0], open: !door[2] });
  else if (token && !(move && parts.focus.fight && token.classes.includes("down"))) choose({ ...token, down: token.classes.includes("down") });
  else if (!move) state.draft?.action?.to && setState({ draft: null });
  else if (isPlanned) run(state.draft, board);
  else if (move.confirm) setState({ draft: move.command });
  else command(move.command);
}

// Going somewhere safe takes only the drop. A move that provokes is shown first, as a tap's is.
function drop(token, square) {
  const isByTheRules = token.id === parts.focus.actor && (!parts.map.rules || (parts.focus.fight && parts.moves?.length));
  const move = isByTheRules && moveTo(square);
  if (move) return move.isRisky ? setState({ draft: move.command }) : run(move.command, board);
  if (!isByTheRules && parts.map.rules) return edit({ type: "place", character: token.id, at: square });
  toast("That square is out of reach.");
}

function measure(from, to) {
  const [a, b] = [from, to].map((point) => squareAt(point).map((side) => side + 0.5)), [size, unit] = parts.map.unit;
  const length = Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])) * size, words = `${length} ${unit}${length === 1 || unit.length <= 2 ? "" : "s"}`;
  const label = shape("text", { class: "length", transform: `translate(${b[0]} ${b[1] - 0.55}) scale(${Math.max(1, 48 / viewport.scale)})` }, words);
  sketch(path("ruler", line([...a, ...b])), label);
  return words;
}

const snapped = (point, isFree) => point.map((side) => (isFree ? Math.round(side * 100) / 100 : Math.round(side)));
const ends = ({ start, now, isFree }) => [...snapped(start, isFree), ...snapped(now, isFree)];
const fourWalls = ([x1, y1, x2, y2]) => [[x1, y1, x2, y1], [x2, y1, x2, y2], [x1, y2, x2, y2], [x1, y1, x1, y2]];
const hasLength = ([x1, y1, x2, y2]) => x1 !== x2 || y1 !== y2;
const squaresOf = ({ points }) => [...new Map(points.map(squareAt).filter(isOnTheMap).map((square) => [`${square}`, square])).values()];
const shadeSquares = (stroke) => sketch(path("brush", squaresOf(stroke).map(([x, y]) => `M${x} ${y}h1v1h-1z`).join("")));

// A tap stands for the nearest side of its square.
function segmentOf(stroke) {
  if (stroke.moved && hasLength(ends(stroke))) return ends(stroke);
  const [x, y] = stroke.start, [cornerX, cornerY] = snapped(stroke.start);
  return Math.abs(x - cornerX) < Math.abs(y - cornerY) ? [cornerX, Math.floor(y), cornerX, Math.floor(y) + 1] : [Math.floor(x), cornerY, Math.floor(x) + 1, cornerY];
}

const drawsASegment = (end) => ({ move: (stroke) => sketch(path("drawn", line(segmentOf(stroke)))), end: (stroke) => edit(end(segmentOf(stroke))) });
const brushes = (reveal) => ({ move: shadeSquares, end: (stroke) => edit({ type: "brush", reveal, squares: squaresOf(stroke), whole_rooms: !stroke.moved }) });
const onASquare = (work) => ({ tap: (point) => isOnTheMap(squareAt(point)) && work(squareAt(point)) });
const once = (work) => onASquare((at) => (work(at), pickTool("hand")));

// One with `tap` alone leaves dragging to pan.
const tools = {
  hand: { tap },
  ruler: { move: ({ start, now }) => hint(measure(start, now)), end() {}, lingers: true },
  ping: once((at) => command({ type: "ping", at })),
  wall: drawsASegment((wall) => ({ type: "walls", walls: [wall] })),
  door: drawsASegment((ends) => ({ type: "new-door", ends })),
  secret: drawsASegment((ends) => ({ type: "new-door", ends, secret: true })),
  room: {
    move: (stroke) => sketch(path("drawn", fourWalls(ends(stroke)).map(line).join(""))),
    end: (stroke) => hasLength(ends(stroke)) && edit({ type: "walls", walls: fourWalls(ends(stroke)).filter(hasLength) }),
  },
  lock: { tap: (point) => doorAt(point, 0.5) && edit({ type: "door", door: doorAt(point, 0.5)[0], locked: !doorAt(point, 0.5)[3] }) },
  paint: { move: shadeSquares, end: (stroke) => edit({ type: "paint", terrain: option("terrain").value, squares: squaresOf(stroke) }) },
  fill: onASquare((at) => edit({ type: "fill", terrain: option("terrain").value, at })),
  eraser: {
    move: ({ points }) => sketch(path("rubbed", `M${points.map((point) => point.join(" ")).join("L")}h0`)),
    end: ({ points }) => edit({ type: "erase", stroke: points.slice(0, 2000).map((point) => snapped(point, true)) }),
  },
  light: onASquare((at) => edit({ type: "light", at, radius: Number(option("radius").value) })),
  creature: onASquare((at) => edit({ type: "add", troop: { stock: option("stock").value, at }, hidden: Boolean(option("lurks")?.checked) })),
  pin: onASquare((at) => {
    const page = option("pinned").value, title = page ? undefined : prompt("The new page’s title");
    if (page || title) edit({ type: "pin", at, page, title });
  }),
  entry: once((entry) => edit({ type: "configure-map", entry })),
  reveal: brushes(true),
  hide: brushes(false),
  bring: once((at) => edit({ type: "place", character: subject, at })),
  arrive: once(async (entry) => (await edit({ type: "configure-map", entry })) && (await edit({ type: "show-map" })) && location.assign("play")),
  "line-up": {
    move({ start: [x1, y1], now: [x2, y2] }) {
      const count = Number(option("squares").value), steps = [...Array(count + 1).keys()].map((step) => step / count);
      sketch(path("fine", steps.map((part) => `M${x1 + (x2 - x1) * part} ${y1}V${y2}M${x1} ${y1 + (y2 - y1) * part}H${x2}`).join("")));
    },
    async end({ start, now, moved }) {
      const [left, top, right, bottom] = parts.map.raw[1], [width, height] = parts.map.size, count = Number(option("squares").value);
      const box = [start, now].flatMap(([x, y]) => [left + (x / width) * (right - left), top + (y / height) * (bottom - top)]);
      if (moved && (await edit({ type: "line-up", box, across: count, down: count }))) pickTool("hand");
    },
  },
};

function pickTool(name, button) {
  [tool, subject, board.dataset.tool] = [name, button?.dataset.subject ?? "", name];
  for (const other of all(".tool[data-tool]")) other.ariaPressed = other.dataset.tool === name;
  for (const part of all("[data-for-tool]")) part.hidden = !part.dataset.forTool.split(" ").includes(name);
  hint((name !== "hand" && button?.dataset.hint) || "");
  sketch();
  if (name !== "hand") document.body.classList.remove("tall");
  if (parts.map) drawTiles();
}

function mayDrag(token) {
  return token && (parts.map.rules || (token.id === parts.focus.actor && parts.moves?.length));
}

function cancelGesture() {
  if (gesture?.token) putBack(gesture.token);
  clearTimeout(gesture?.pressing);
  gesture = null;
  sketch();
}

function putBack({ id }) {
  const element = document.getElementById(`token-${id}`), token = parts[`token ${id}`];
  element?.classList.remove("dragged");
  if (token) standAt(element, ...placeOf({ id, ...token }));
}

const between = ([a, b]) => ({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2, gap: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 });

function onPointerDown(event) {
  if (!parts.map) return;
  viewport.element.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  cancelGesture();
  if (pointers.size > 1) {
    const fingers = between([...pointers.values()]);
    gesture = { pinch: { held: viewport.point(fingers), scale: viewport.scale / fingers.gap } };
    return;
  }
  const start = viewport.point(event), isPlain = !event.button, token = isPlain && tool === "hand" && tokenAt(start);
  gesture = { first: event, start, now: start, points: [start], draws: isPlain && tools[tool].move, taps: isPlain, token: mayDrag(token) && token };
  if (gesture.draws) tools[tool].move(gesture);
  else if (isPlain && page === "play" && !token && !document.body.matches(".tv")) {
    gesture.pressing = setTimeout(() => (cancelGesture(), tools.ping.tap(start)), LONG_PRESS);
  }
}

function onPointerMove(event) {
  if (!gesture || !pointers.has(event.pointerId)) return;
  pointers.set(event.pointerId, event);
  if (gesture.pinch) {
    const fingers = pointers.size > 1 && between([...pointers.values()]);
    return fingers && viewport.hold(gesture.pinch.held, fingers, gesture.pinch.scale * fingers.gap);
  }
  gesture.moved ||= Math.hypot(event.clientX - gesture.first.clientX, event.clientY - gesture.first.clientY) > DRAG;
  if (!gesture.moved) return;
  clearTimeout(gesture.pressing);
  const { token, start, now: before } = gesture, now = viewport.point(event);
  Object.assign(gesture, { now, isFree: event.shiftKey });
  if (gesture.draws) {
    const steps = Math.ceil(Math.hypot(now[0] - before[0], now[1] - before[1]) * 3);
    for (let step = 1; step <= steps; step++) gesture.points.push(before.map((side, axis) => side + ((now[axis] - side) * step) / steps));
    tools[tool].move(gesture);
  } else if (token) {
    const element = document.getElementById(`token-${token.id}`);
    element?.classList.add("dragged");
    if (element) standAt(element, middleOf(token).map((side, axis) => side + now[axis] - start[axis]), token.size);
    measure(start, now);
  } else viewport.hold(start, event);
}

async function onPointerUp(event) {
  pointers.delete(event.pointerId);
  const done = gesture;
  if (!done || event.type === "pointercancel") return cancelGesture();
  if (done.pinch) return pointers.size || cancelGesture();
  clearTimeout(done.pressing);
  gesture = null;
  const used = tools[tool];
  if (done.draws) await used.end(done);
  else if (!done.moved) done.taps && !document.body.matches(".tv") && used.tap(done.start);
  else if (done.token) {
    const square = done.token.at.map((side, axis) => side + Math.floor(done.now[axis]) - Math.floor(done.start[axis]));
    if (isOnTheMap(square) && `${square}` !== `${done.token.at}`) await drop(done.token, square);
    putBack(done.token);
  }
  if (!gesture && !used.lingers) sketch();
}

const pinAt = ([x, y]) => parts.pins.find((pin) => pin[0] === x && pin[1] === y);

function describe([x, y]) {
  const spot = (parts.moves ?? []).flatMap((move) => move.spots ?? []).find((spot) => spot[0] === x && spot[1] === y);
  const door = doorAt([x + 0.5, y + 0.5], 0.6), terrain = parts.map.terrains[parts.rows[y][x]]?.[0] ?? "Unseen";
  const facts = [tokenAt([x, y])?.name, terrain, pinAt([x, y]) && `a pin, ${pinAt([x, y])[3]}: press I`, door && `${door[2] ? "an open" : "a shut"} door: press O`, spot && `in reach${spot[3] ? `, ${spot[3]}` : ""}`];
  return `Column ${x + 1}, row ${y + 1}: ${facts.filter(Boolean).join("; ")}`;
}

// With a tool that is dragged, one Enter begins and the next ends.
let begun;
function onMapKey(event) {
  if (!parts.map) return;
  if (ARROWS[event.key]) {
    const from = cursor ?? inFocus()?.at ?? squareAt([viewport.x, viewport.y]);
    cursor = from.map((side, axis) => clamp(side + ARROWS[event.key][axis], 0, parts.map.size[axis] - 1));
    hint(describe(cursor));
    sketch();
    if (begun) tools[tool].move(Object.assign(begun, { now: cursor.map((side) => side + 0.4), moved: true, points: [...begun.points, cursor.map((side) => side + 0.5)] }));
    layers.sketch.append(path("cursor", `M${cursor.join(" ")}h1v1h-1z`));
    viewport.bringIntoView(cursor.map((side) => side + 0.5));
  } else if (cursor && ["Enter", " "].includes(event.key)) {
    const point = cursor.map((side) => side + 0.4);
    if (tools[tool].tap) tools[tool].tap(cursor.map((side) => side + 0.5));
    else if (begun) begun = void tools[tool].end(begun);
    else begun = { start: point, now: point, points: [point] };
  } else if (cursor && event.key === "i" && pinAt(cursor)) {
    openPin(pinAt(cursor));
  } else if (cursor && event.key === "o") {
    const door = doorAt(cursor.map((side) => side + 0.5), 0.6);
    if (door) edit({ type: "door", door: door[0], open: !door[2] });
  } else return;
  event.preventDefault();
}

if (board) {
  const { element } = viewport;
  element.addEventListener("pointerdown", onPointerDown);
  element.addEventListener("pointermove", onPointerMove);
  for (const type of ["pointerup", "pointercancel"]) element.addEventListener(type, onPointerUp);
  element.addEventListener("keydown", onMapKey);
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    viewport.hold(viewport.point(event), event, viewport.scale * 2 ** clamp(-event.deltaY / (event.ctrlKey ? 100 : 400), -0.4, 0.4));
  }, { passive: false });
  document.addEventListener("click", (event) => {
    const { zoom, choose: who, tool: name, subject } = event.target.closest("[data-zoom], [data-choose], button[data-tool], a[data-tool]")?.dataset ?? {};
    if (zoom) viewport.zoom(Number(zoom), inFocus() && middleOf(inFocus()));
    if (who && parts.focus) {
      choose(JSON.parse(who));
      const token = parts[`token ${JSON.parse(who).id}`];
      if (token) viewport.bringIntoView(middleOf(token));
    }
    if (!name || (name === "arrive" && subject !== parts.map?.id)) return;
    event.preventDefault();
    pickTool(name === tool && !subject ? "hand" : name, event.target.closest("[data-tool]"));
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && pickTool((begun = undefined, "hand")));
  document.addEventListener("tab", ({ detail }) => ["act", "gm", "log", "story"].includes(detail) && pickTool("hand"));
  pickTool("hand");
}
