// The page's link to the table: state goes up a WebSocket, regions come down, and commands go by POST.
"use strict";

const { table, seat, page, character } = document.body.dataset;
const HEARTBEAT = 4000, SILENCE = 10000, FETCH_TIMEOUT = 6000, KEEP_TRYING = 30000, DOUBLE_TAP = 1000;

// A phone may throw a sleeping tab away, so what was picked or half typed is kept for the reload.
const memory = {
  key: (name) => [table, seat, page, character, name].join("/"),
  get(name) { try { return JSON.parse(sessionStorage.getItem(this.key(name))); } catch { return null; } },
  set(name, value) { try { sessionStorage.setItem(this.key(name), JSON.stringify(value)); } catch { /* Private mode. */ } },
};
// A choice of who may see something is marked data-private. It stands until its owner changes it.
const REMEMBERED = "[data-remember], [data-private]";
const settingOf = (control) => (control.type === "checkbox" ? "checked" : "value");
let state = { ...memory.get("state"), page, character };
if (page === "journal" && character && performance.getEntriesByType("navigation")[0]?.type === "navigate") state.reading = null;
let socket, heard = 0, statesSent = 0, heldBack = {}, pieces = {}, isFresh = true;
const announce = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));

function connect() {
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  [heard, statesSent, heldBack, pieces, isFresh] = [Date.now(), 0, {}, {}, true];
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/t/${table}/${seat}/live`);
  socket.onopen = () => setState({});
  socket.onmessage = ({ data }) => {
    heard = Date.now();
    setOnline(true);
    const news = JSON.parse(data);
    if (news.detail) toast(news.detail);
    if (!news.regions) return;
    for (const [key, html] of Object.entries(news.pieces)) html === null ? delete pieces[key] : (pieces[key] = html);
    for (const [id, html] of Object.entries(news.regions)) heldBack[id] = html.replace(/<!--(\w+)-->/g, (_, key) => pieces[key]);
    announce("parts", { parts: news.parts, isFresh });
    isFresh = false;
    // What was drawn before the latest tick or keystroke would undo it, so it waits for what follows.
    if (news.states === statesSent) whenUntouched(show);
  };
  socket.onclose = ({ code }) => {
    if (code === 4401) return location.assign(`/t/${table}`);
    if (code === 4500) state = { page, character }; // What was picked may be what the server choked on.
    setOnline(false);
    const closed = socket;
    setTimeout(() => socket === closed && connect(), 700);
  };
}

// A link can die with no sign at all, so silence is what counts.
function watch() {
  if (Date.now() - heard > SILENCE) {
    setOnline(false);
    connect();
  } else if (socket.readyState === WebSocket.OPEN) {
    socket.send("ping");
  }
}

function setOnline(online) {
  document.getElementById("offline").hidden = online;
  document.body.toggleAttribute("data-live", online);
}

function setState(changes) {
  if (Object.keys(changes).length) state = { ...state, ...changes };
  memory.set("state", state);
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify(state));
  statesSent += 1;
}

function show() {
  const drawer = document.querySelector(".drawer"), regions = Object.entries(heldBack);
  heldBack = {};
  steadily(() => {
    for (const [id, html] of regions) {
      const region = document.getElementById(id);
      if (region) patch(region, html);
    }
  });
  const opened = document.querySelector(".drawer");
  if (opened && opened !== drawer && !document.activeElement.matches("#viewport")) opened.focus({ preventScroll: true });
  document.body.setAttribute("data-drawn", "");
  announce("patched");
}

let toastTimer;
function toast(message) {
  const box = Object.assign(document.getElementById("toast"), { textContent: message, hidden: !message });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 9000);
}

async function post(path, body, timeout, base = `/api/tables/${table}`) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeout);
  try {
    const response = await fetch(`${base}/${path}`, { method: "POST", body, headers: { "X-Seat": seat }, signal: abort.signal });
    const reply = await response.json();
    toast(response.ok ? "" : reply.detail);
    return response.ok ? reply : null;
  } finally {
    clearTimeout(timer);
  }
}

// Every try carries the same id, so the table acts once however many arrive.
// crypto.randomUUID is missing on plain HTTP.
const sending = new Set();
async function send(command, source) {
  if (sending.has(source)) return null;
  const id = [...crypto.getRandomValues(new Uint32Array(4))].map((each) => each.toString(36)).join("");
  const body = JSON.stringify({ ...command, id });
  sending.add(source);
  source.setAttribute("aria-busy", "true");
  try {
    for (const began = Date.now(); Date.now() - began < KEEP_TRYING; ) {
      try {
        return await post("commands", body, FETCH_TIMEOUT);
      } catch {
        toast("Trying to reach the table…");
        await new Promise((resume) => setTimeout(resume, 700));
      }
    }
    toast("The table could not be reached. Check the log before you try again.");
    return null;
  } finally {
    sending.delete(source);
    source.removeAttribute("aria-busy");
  }
}

const numbersIn = (text) => text.split(/[\s,.+]+/).filter(Boolean).map((each) => Number(each) || 0);

const readers = {
  json: (control) => JSON.parse(control.value),
  number: (control) => Number(control.value),
  optional: (control) => control.value !== "" && Number(control.value),
  flag: (control) => control.checked,
  faces: (control) => numbersIn(control.value),
  list: (control) => control.value.split(",").map((each) => each.trim()).filter(Boolean),
  several: (control) => [...control.form.elements].filter((each) => each.name === control.name && each.checked).map((each) => JSON.parse(each.value)),
};

// A form is its data-command, with each control's value put at the path that its name gives.
function collect(form, submitter) {
  const parsed = (text) => JSON.parse(text ?? "{}");
  const whole = { ...parsed(submitter?.dataset.command ?? form.dataset.command), ...parsed(form.dataset.with), ...parsed(submitter?.dataset.with) };
  for (const control of form.querySelectorAll("input[name], select[name], textarea[name]")) {
    if ((control.type === "radio" && !control.checked) || (form.hasAttribute("data-changes-only") && !isEdited(control))) continue;
    if (control.dataset.kind === "dice") {
      const numbers = numbersIn(control.value);
      Object.assign(whole, numbers.length === 1 && form.dataset.count > 1 ? { total: numbers[0] } : { faces: numbers });
      continue;
    }
    const path = control.name.split("/"), last = path.pop();
    path.reduce((part, step, depth) => (part[step] ||= /^\d+$/.test(path[depth + 1] ?? last) ? [] : {}), whole)[last] = readers[control.dataset.kind]?.(control) ?? (control.dataset.kind ? null : control.value);
    if (control.dataset.was) whole[control.dataset.was] = control.textWhenEdited ?? control.defaultValue;
  }
  return whole;
}

// The second half of a double tap lands on whatever decision came next, so data-confirm-twice asks then.
let lastRun = -Infinity;
async function run(command, source) {
  const question = source.dataset.confirm ?? (performance.now() - lastRun < DOUBLE_TAP && source.dataset.confirmTwice);
  if (question && !confirm(question)) return null;
  lastRun = performance.now();
  const before = state;
  const reply = await send(command, source);
  if (!reply) return null;
  // The page can move on before the reply comes, and what has been picked since must stay.
  if (["act", "auto"].includes(command.type) && state === before) setState({ draft: null, ...(command.type === "auto" && { turn: "over" }) });
  if (reply.picks) setState({ picks: { ...state.picks, ...reply.picks } });
  if (source.dataset.done) toast(source.dataset.done);
  if (reply.token) showToken(reply.token);
  if (reply.map && page === "maps") setState({ map: reply.map });
  if (source.dataset.then) {
    const subject = reply.character ?? reply.map ?? reply.page ?? reply.name;
    forget();
    if (reply.clashed) alert("Someone changed the same lines meanwhile. Both versions are on the page.");
    location.assign(source.dataset.then + (subject ? `?character=${encodeURIComponent(subject)}` : ""));
  }
  return reply;
}

function forget() {
  memory.set("state", null);
  for (const box of document.querySelectorAll("[data-remember]")) memory.set(box.id, null);
}

function showToken(token) {
  const link = document.getElementById("issued-link");
  link.value = `${link.dataset.origin || location.origin}/enter/${table}/${token}`;
  document.getElementById("issued-token").value = token;
  document.getElementById("issued").hidden = false;
  link.select();
}

function press(target) {
  const { set, pick, command, show, nameFrom } = target.dataset;
  if (set) setState(JSON.parse(set));
  if (pick) setState({ picks: { ...state.picks, ...JSON.parse(pick) } });
  if (target.closest("#all-pages")) target.closest("#all-pages").open = false;
  if (show === "open-page") document.addEventListener("patched", () => steadily(() => (document.querySelector(".dock") ?? window).scrollTo(0, 0)), { once: true });
  else if (show === "hint") document.addEventListener("patched", () => steadily(() => document.getElementById(show).scrollIntoView({ block: "start" })), { once: true });
  else if (show) document.getElementById(show).scrollIntoView({ block: "nearest" });
  if (target.hasAttribute("data-print")) print();
  const name = nameFrom && document.getElementById(nameFrom).value.trim();
  if (command) run({ ...JSON.parse(command), ...(name && { name }) }, target);
}

async function submit(form, submitter) {
  const controls = [...form.querySelectorAll("input, select, textarea")];
  const sent = controls.map((control) => control.value);
  // A form is cleared once it is accepted. One that shows a setting is instead put back if it is refused.
  const accepted = Boolean(await run(collect(form, submitter), form));
  if (accepted === form.hasAttribute("data-eager")) return;
  controls.forEach((control, index) => {
    if (control.value !== sent[index] || control.hasAttribute("data-private")) return;
    resetControl(control);
    if (control.hasAttribute("data-remember")) memory.set(control.id, null);
  });
}

async function upload(input) {
  const reply = await post("pictures", input.files[0], 600000).catch(() => toast("The picture could not be sent. It may be over 150 MB."));
  input.value = "";
  if (reply) run({ type: "backdrop", picture: reply.picture, map: input.dataset.upload }, input);
}

// The lab's forms change nothing at the table, so they are not commands.
async function ask(form) {
  const reply = await post(form.dataset.post, JSON.stringify(collect(form)), FETCH_TIMEOUT, `/t/${table}/${seat}`).catch(() => toast("The lab could not be reached."));
  if (reply) setState({ has_asked: true });
  if (reply && form.dataset.show) document.getElementById(form.dataset.show).scrollIntoView({ block: "nearest" });
}

// data-when="name a b" shows a part of a form only while the control of that name is a or b.
function showWhatApplies() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const [name, ...values] = part.dataset.when.split(" ");
    part.hidden = !values.includes(part.closest("form").elements[name].value);
  }
}

function listen() {
  showWhatApplies();
  document.addEventListener("change", showWhatApplies);
  document.addEventListener("toggle", () => {
    const groups = [...document.querySelectorAll("[data-group][open]")].map((each) => each.dataset.group);
    if (String(groups) !== String(state.groups ?? [])) setState({ groups });
  }, true);
  // A group opens below the others, which on a phone may be off the screen.
  document.addEventListener("click", ({ target }) => {
    const group = target.closest(".groups > details:not([open]) > summary")?.parentElement;
    if (group) document.addEventListener("patched", () => group.open && steadily(() => group.scrollIntoView({ block: "nearest" })), { once: true });
  });
  const PRESSABLE = "button[data-command], [data-set], [data-pick], [data-print]";
  document.addEventListener("click", (event) => {
    const target = event.target.closest(PRESSABLE);
    if (target && !(target.form && target.type === "submit")) press(target);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && state.draft) setState({ draft: null });
  });
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.hasAttribute("action") || form.method === "dialog") return;
    event.preventDefault();
    if (form.dataset.post) ask(form);
    if (form.dataset.command || event.submitter?.dataset.command) submit(form, event.submitter);
  });
  document.addEventListener("input", ({ target }) => {
    if (target.matches(REMEMBERED)) memory.set(target.id, target[settingOf(target)]);
    const key = target.form?.dataset.state;
    if (key !== undefined && target.form.matches(":valid")) setState(key ? { [key]: collect(target.form) } : collect(target.form));
    else if (key === "draft" && target.name === "secret") setState({ draft: { ...state.draft, secret: target.checked } });
  });
  // A form's suggested text gives way to the first thing typed.
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".drawer input:not([type=checkbox])") || target.wasVisited) return;
    target.wasVisited = true;
    target.select();
  });
  document.addEventListener("change", ({ target }) => {
    if (target.form?.hasAttribute("data-eager")) submit(target.form);
    if (target.form?.dataset.post) setState({ has_asked: false });
    if (target.dataset.picks) setState({ picks: { ...state.picks, [target.dataset.picks]: JSON.parse(target.value) } });
    if (target.hasAttribute("data-upload") && target.files.length) upload(target);
  });
  document.getElementById("toast").addEventListener("click", () => toast(""));
}

function stayConnected() {
  connect();
  setInterval(watch, HEARTBEAT);
  document.addEventListener("visibilitychange", () => document.hidden || watch());
  addEventListener("online", connect);
}

if (table) {
  // A list that no longer has the remembered choice is left blank, which stops its form.
  for (const control of document.querySelectorAll(REMEMBERED)) control[settingOf(control)] = memory.get(control.id) ?? control[settingOf(control)];
  for (const control of document.querySelectorAll("form[data-state=''] [name]")) {
    if (control.name in state) control[settingOf(control)] = state[control.name];
  }
  listen();
  document.addEventListener("DOMContentLoaded", stayConnected); // Every script must be ready for the first news.
} else if (document.querySelector("[data-poll]")) {
  setInterval(async () => {
    const response = await fetch(location.href).catch(() => null);
    if (response?.ok && !(await response.text()).includes("data-poll")) location.reload();
  }, 1000);
}
