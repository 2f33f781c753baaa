// Entering real dice: a row of faces, also by keyboard, that moves on by itself after the last one.
"use strict";

async function enterFace(pad, face) {
  if (pad.getAttribute("aria-busy")) return;
  const faces = (pad.entered ??= []);
  if (face) faces.push(face);
  else faces.pop();
  const label = (each) => pad.querySelector(`[data-face="${each}"]`).textContent;
  const draw = () => pad.querySelector("output").replaceChildren(
    ...pad.entered.map((each) => Object.assign(document.createElement("span"), { className: "face", textContent: label(each) })),
  );
  draw();
  if (faces.length < pad.dataset.count) return;
  await run({ ...JSON.parse(pad.dataset.command), faces }, pad);
  pad.entered = [];
  draw();
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset?.face) enterFace(target.form, Number(target.dataset.face));
});

// One key is one face up to a d10, where 0 is 10. Larger dice are typed in the box.
document.addEventListener("keydown", (event) => {
  const pad = event.target.closest(".pad") ?? [...document.querySelectorAll(".pad")].find((each) => !each.closest("details:not([open])"));
  if (!pad || event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const isDigit = /^\d$/.test(event.key), face = Number(event.key) || 10;
  if (isDigit && pad.dataset.sides > 10) pad.querySelector("input")?.focus();
  else if (isDigit && face <= pad.dataset.sides) enterFace(pad, face);
  else if (event.key === "Backspace" && pad.entered?.length) enterFace(pad, 0);
});
