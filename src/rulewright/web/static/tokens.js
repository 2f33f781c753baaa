// The characters on the map, and pointers to the foes who are off the screen.
"use strict";

const LETTERS_IN_A_SQUARE = 8, POINTER = 40;
const isStanding = ({ classes }) => !classes.includes("down");

function drawToken(id, token) {
  let element = document.getElementById(`token-${id}`);
  if (!token) return element?.remove();
  element ??= layers.tokens.appendChild(shape("g", { id: `token-${id}`, role: "img" }));
  const isHit = token.health < element.health || (token.classes.includes("hurt") && element.wasHurt === false);
  Object.assign(element, { health: token.health ?? undefined, wasHurt: token.classes.includes("hurt") });
  const conditions = token.effects.map(([name, rounds]) => (rounds ? `${name}, ${rounds} left` : name));
  element.setAttribute("aria-label", [token.name, `column ${token.at[0] + 1}, row ${token.at[1] + 1}`, ...conditions].join(", "));
  element.setAttribute("class", ["token", ...token.classes].join(" "));
  const number = token.name.match(/\d+$/)?.[0].slice(-2), angle = (Math.atan2(token.facing[1], token.facing[0]) * 180) / Math.PI;
  const badge = (className, x, y, words) => shape("g", { class: className, transform: `translate(${x} ${y})` }, shape("rect", { x: -0.07 - 0.05 * words.length, y: -0.115, width: 0.14 + 0.1 * words.length, height: 0.23, rx: 0.115 }), shape("text", { y: 0.065 }, words));
  const face = element.querySelector(`image[href="${token.face}"]`) ?? shape("image", { href: token.face, x: -0.36, y: -0.36, width: 0.72, height: 0.72, "clip-path": "url(#round)" });
  element.replaceChildren(
    shape("title", {}, [token.name, ...conditions].join(" · ")),
    shape("circle", { class: "halo", r: 0.52 }),
    shape("path", { class: "facing", d: "M.56 0 .36-.17v.34z", transform: `rotate(${angle})` }),
    shape("circle", { class: "disc", r: 0.43 }),
    face,
    ...(token.health === null || token.classes.includes("down") ? [] : [path("health", "M-.34 .42h.68"), path(`health left${token.health <= 0.34 ? " low" : ""}`, `M-.34 .42h${0.68 * token.health}`)]),
    ...(token.classes.includes("down") ? [path("cross", "M-.22-.22.22.22M.22-.22-.22.22")] : []),
    ...(number ? [badge("badge", -0.33, -0.33, number)] : []),
    ...(token.classes.includes("down") ? [] : token.effects.slice(0, 3).map(([name, rounds], place) => badge("badge effect", 0.36, -0.36 + 0.25 * place, name[0].toUpperCase() + name.slice(1, 2) + (rounds || "")))),
    shape("text", { class: "called", y: 0.72 }),
  );
  if (token.classes.includes("down")) layers.tokens.prepend(element);
  if (isHit) element.append(shape("circle", { class: "hit", r: 0.43 }));
}

function standAt(element, [x, y], size) {
  element.style.transform = `translate(${x}px, ${y}px) scale(${size})`;
}

// Its middle and its size, as drawn. Those who stand in one square share it out.
function placeOf(token, others = tokens()) {
  const sharing = others.filter((other) => isStanding(other) && `${other.at} ${other.size}` === `${token.at} ${token.size}`);
  const place = sharing.findIndex(({ id }) => id === token.id), angle = 2 * Math.PI * (place / sharing.length + 5 / 8);
  if (place < 0 || sharing.length < 2) return [middleOf(token), token.size];
  const [x, y] = middleOf(token), out = 0.28 * token.size;
  return [[x + out * Math.cos(angle), y + out * Math.sin(angle)], 0.62 * token.size];
}

// Cut short beside a neighbour's. The badge still has the number.
function nameUnder(token, others) {
  const isBeside = ({ id, at }) => id !== token.id && at[1] === token.at[1] && Math.abs(at[0] - token.at[0]) <= 1 + token.name.length / (2 * LETTERS_IN_A_SQUARE);
  const room = LETTERS_IN_A_SQUARE * token.size, letters = [...token.name.replace(/ \d+$/, "")];
  if (token.name.length <= room || !others.filter(isStanding).some(isBeside)) return token.name;
  return letters.length <= room ? letters.join("") : `${letters.slice(0, room - 1).join("").trim()}…`;
}

function markTokens() {
  const { acting, actor, target } = parts.focus, everyone = tokens();
  for (const token of everyone) {
    const element = document.getElementById(`token-${token.id}`), { classList } = element;
    classList.toggle("acting", acting.includes(token.id));
    classList.toggle("playing", token.id === actor);
    classList.toggle("target", token.id === target);
    element.querySelector(".called").textContent = nameUnder(token, everyone);
    if (!classList.contains("dragged")) standAt(element, ...placeOf(token, everyone));
  }
}

// At the screen's edge, in line with each foe. Those that would overlap become one, with their number.
function pointToFoes() {
  const { fight, side } = parts.focus, { width, height } = viewport.box, groups = [];
  const isAFoe = (token) => token.side !== side && isStanding(token) && !token.classes.includes("bystander");
  for (const token of fight && page === "play" ? tokens().filter(isAFoe) : []) {
    const [x, y] = middleOf(token).map((at, axis) => (at - [viewport.x, viewport.y][axis]) * viewport.scale);
    if (Math.abs(x) < width / 2 && Math.abs(y) < height / 2) continue;
    const part = Math.min((width / 2 - POINTER / 2 - (x > 0 ? BUTTONS : 0)) / Math.abs(x), (height / 2 - POINTER / 2) / Math.abs(y));
    const at = [width / 2 + x * part, height / 2 + y * part], near = groups.find((group) => Math.hypot(group.at[0] - at[0], group.at[1] - at[1]) < POINTER);
    near ? near.foes.push(token) : groups.push({ at, angle: Math.atan2(y, x), foes: [token] });
  }
  const holder = one("#pointers");
  while (holder.children.length > groups.length) holder.lastChild.remove();
  groups.forEach(({ at, angle, foes }, place) => {
    const button = holder.children[place] ?? holder.appendChild(document.createElement("button"));
    const words = `Show ${foes[0].name}${foes.length > 1 ? ` and ${foes.length - 1} more` : ""}`;
    Object.assign(button, { className: foes[0].classes.includes("friend") ? "friend" : "", textContent: foes.length, title: words, ariaLabel: words });
    Object.entries({ left: `${at[0]}px`, top: `${at[1]}px`, "--towards": `${angle}rad` }).forEach(([name, value]) => button.style.setProperty(name, value));
    button.onclick = () => viewport.glide(viewport.nearest(middleOf(foes[0])));
  });
}
