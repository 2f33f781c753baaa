// The map under a finger or a mouse: tapping, dragging tokens, drawing and zooming.
"use strict";

let zoom = 1, gesture = null;

function pointOn(board, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
}

function squareAt(board, event) {
  const { x, y } = pointOn(board, event), { width, height } = board.viewBox.baseVal;
  return x >= 0 && y >= 0 && x < width && y < height ? [Math.floor(x), Math.floor(y)] : null;
}

const isPainting = (board) => board.classList.contains("painting");
const mayDrag = (board, token) => token && !isPainting(board) && (token.dataset.id === board.dataset.mover || board.dataset.tool === "place");

function paintSquare(board, square) {
  if (!square || gesture.squares.has(`${square}`)) return;
  gesture.squares.set(`${square}`, square);
  const mark = document.createElementNS(board.namespaceURI, "rect");
  for (const [name, value] of Object.entries({ x: square[0], y: square[1], width: 1, height: 1 })) mark.setAttribute(name, value);
  document.getElementById("brush").append(mark);
}

// Going somewhere safe takes only the drop; a move that provokes is shown first, as a tap's is.
function drop(board, id, square) {
  const spot = document.getElementById(`spot-${square.join("-")}`);
  if (board.dataset.tool === "place") run({ type: "place", character: id, at: square }, board);
  else if (!spot) toast("That square is out of reach.");
  else if (spot.dataset.set && !spot.classList.contains("risky")) run(JSON.parse(spot.dataset.set).draft, board);
  else press(spot);
}

function tap(board, target, square) {
  const token = target.closest(".token:not(.down)"), spot = square && document.getElementById(`spot-${square.join("-")}`);
  const again = spot?.dataset.set && JSON.stringify(JSON.parse(spot.dataset.set).draft.action) === JSON.stringify(state.draft?.action);
  if (again) run(state.draft, board);
  else if (spot) press(spot);
  else if (!token && square && board.dataset.token) drop(board, board.dataset.token, square);
  else if (target.closest(".token")) press(target.closest(".token"));
}

document.addEventListener("pointerdown", (event) => {
  const board = event.target.closest("#board");
  if (!board || !event.isPrimary || event.button) return;
  const token = event.target.closest(".token");
  gesture = { board, target: event.target, start: event, squares: new Map(), token: mayDrag(board, token) && token, home: token?.getAttribute("transform") };
  if (isPainting(board)) paintSquare(board, squareAt(board, event));
});

document.addEventListener("pointermove", (event) => {
  if (!gesture || !event.isPrimary) return;
  const { board, token, start } = gesture;
  gesture.moved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 8;
  if (isPainting(board)) {
    for (const each of [...(event.getCoalescedEvents?.() ?? []), event]) paintSquare(board, squareAt(board, each));
  } else if (token && gesture.moved) {
    const { x, y } = pointOn(board, event);
    token.classList.add("dragged");
    token.setAttribute("transform", `translate(${x} ${y})`);
  }
});

async function endGesture(event) {
  if (!gesture || !event.isPrimary) return;
  const { board, target, token, home, moved, squares } = gesture, square = squareAt(board, event);
  gesture = null;
  if (token && moved) {
    token.classList.remove("dragged");
    token.setAttribute("transform", home);
  }
  if (event.type === "pointerup") {
    if (squares.size) await send({ type: "paint", terrain: board.dataset.tool, squares: [...squares.values()] }, document.createElement("i"));
    else if (!moved) tap(board, target, square);
    else if (token && square) drop(board, token.dataset.id, square);
  }
  if (!gesture) document.getElementById("brush")?.replaceChildren();
}
document.addEventListener("pointerup", endGesture);
document.addEventListener("pointercancel", endGesture);

// Browsers ignore touch-action inside an SVG, so only this keeps a token's drag from scrolling the page.
document.addEventListener("touchstart", (event) => {
  const board = event.target.closest("#board");
  if (board && mayDrag(board, event.target.closest(".token"))) event.preventDefault();
}, { passive: false });

// The form that confirms a move must not cover the move.
document.addEventListener("patched", () => {
  const route = document.getElementById("route"), drawer = document.querySelector(".drawer");
  if (!drawer || !route?.points.length) return;
  const hidden = route.getBoundingClientRect().bottom + 24 - drawer.getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, hidden);
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.zoom) return;
  zoom = Math.min(8, Math.max(1, zoom * 1.5 ** target.dataset.zoom));
  document.documentElement.style.setProperty("--zoom", zoom);
  const viewport = document.getElementById("viewport"), frame = viewport.getBoundingClientRect();
  const centre = (document.querySelector(".token.acting") ?? document.getElementById("board")).getBoundingClientRect();
  viewport.scrollBy(centre.x + centre.width / 2 - frame.x - frame.width / 2, centre.y + centre.height / 2 - frame.y - frame.height / 2);
});
