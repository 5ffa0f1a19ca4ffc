// Moves a card to another column, by dragging or with Shift and an arrow key.
//
// Both press a button of the card's own menu, so only the moves that the server offers can be made.

import { all, inside } from "./dom.js";
import { pages } from "./pages.js";

/** How far a pointer must go before a press is a drag. */
const SLACK_PX = 6;
/** Within this distance of its edge, the board scrolls. */
const EDGE_PX = 48;
const SCROLL_PX = 12;

/**
 * @typedef {object} Drag
 * @property {HTMLElement} card
 * @property {HTMLFormElement} form The card's moves as they were shown when it was picked up.
 * @property {PointerEvent} start
 * @property {PointerEvent} latest
 * @property {HTMLElement} [ghost] What follows the pointer, once it has gone far enough.
 */

/** @type {Drag | undefined} */
let drag;
let hasJustDropped = false;

const columns = () => all("[data-column]");

/** @param {ParentNode} within @param {HTMLElement | undefined} column */
const moveTo = (within, column) => all(`[data-to="${column?.dataset.column}"]`, within).at(0);

/** A copy that no refresh changes, so that a drop acts on what was picked up. @param {Element} card */
function copyOfForm(card) {
  const board = /** @type {HTMLFormElement} */ (card.closest("form"));
  const form = /** @type {HTMLFormElement} */ (board.cloneNode());
  const controls = [...all("[type=hidden]", board), ...all("[data-to]", card)];
  form.append(...controls.map((control) => control.cloneNode()));
  form.removeAttribute("id");
  form.hidden = true;
  return form;
}

/**
 * Makes a move. One that would take the TODO from its holder opens the menu, which says so.
 * @param {Element} card
 * @param {HTMLFormElement} form
 * @param {HTMLElement | undefined} column
 */
function move(card, form, column) {
  const button = moveTo(form, column);
  if (button?.matches("[data-asks]")) {
    all(".menu", card).at(0)?.setAttribute("open", "");
    moveTo(card, column)?.focus();
  } else if (button) {
    document.getElementById("board")?.after(form);
    form.requestSubmit(button);
  }
}

/** @param {PointerEvent} pointer */
function columnUnder({ clientX, clientY }) {
  const under = document.elementFromPoint(clientX, clientY);
  return columns().find((column) => column.contains(under));
}

/** Runs for each frame, since a refresh or a scroll changes the page under a pointer at rest. */
function draw() {
  if (!drag?.ghost) return;
  const { card, form, ghost, latest } = drag;
  ghost.style.translate = `${latest.clientX}px ${latest.clientY}px`;
  card.classList.add("dragged");
  const under = columnUnder(latest);
  for (const column of columns()) {
    const verb = moveTo(form, column)?.dataset.verb;
    column.dataset.drop = verb ? (column === under ? "here" : "yes") : "no";
    all("h2", column)[0].dataset.verb = verb ?? "";
  }
  const scroller = all(".scroll:has(.board)").at(0);
  const { left = 0, right = 0 } = scroller?.getBoundingClientRect() ?? {};
  if (latest.clientX < left + EDGE_PX) scroller?.scrollBy(-SCROLL_PX, 0);
  if (latest.clientX > right - EDGE_PX) scroller?.scrollBy(SCROLL_PX, 0);
  requestAnimationFrame(draw);
}

function stop() {
  drag?.ghost?.remove();
  drag?.card.classList.remove("dragged");
  for (const column of columns()) delete column.dataset.drop;
  drag = undefined;
}

document.addEventListener("pointerdown", (event) => {
  hasJustDropped = false;
  const card = inside(event, ".board .row:has(.grip)");
  // A finger on the rest of a card scrolls the board.
  const isHeld = event.pointerType === "mouse" ? !inside(event, ".panel") : inside(event, ".grip");
  if (!card || !isHeld || event.button !== 0 || drag?.ghost) return;
  drag = { card, form: copyOfForm(card), start: event, latest: event };
});

document.addEventListener("pointermove", (event) => {
  if (drag?.start.pointerId !== event.pointerId) return;
  drag.latest = event;
  const { start, card } = drag;
  const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
  if (drag.ghost || distance < SLACK_PX) return;
  drag.ghost = Object.assign(document.createElement("div"), { className: "ghost title" });
  drag.ghost.textContent = all(".id, .title", card)
    .map((part) => part.textContent)
    .join(" ");
  // A refresh would remove it from the body.
  document.documentElement.append(drag.ghost);
  draw();
});

document.addEventListener("pointerup", (event) => {
  if (drag?.start.pointerId !== event.pointerId) return;
  const { card, form, ghost } = drag;
  stop();
  hasJustDropped = Boolean(ghost);
  if (ghost) move(card, form, columnUnder(event));
});

document.addEventListener("pointercancel", stop);

// The browser would drag a card's link, and take the end of a drag for a click.
document.addEventListener("dragstart", (event) => drag && event.preventDefault());
addEventListener(
  "click",
  (event) => {
    if (!hasJustDropped || event.detail === 0) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** The nearest column on one side that a card may move to. @param {Element} card @param {boolean} isLeft */
function nextColumn(card, isLeft) {
  const inOrder = isLeft ? columns().reverse() : columns();
  const beyond = inOrder.slice(inOrder.findIndex((column) => column.contains(card)) + 1);
  return beyond.find((column) => moveTo(card, column));
}

addEventListener(
  "keydown",
  (event) => {
    const card = inside(event, ".board .row");
    const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (event.key === "Escape" && drag?.ghost) {
      hasJustDropped = true;
      stop();
    } else if (card && isSideways && event.shiftKey && !event.repeat) {
      move(card, copyOfForm(card), nextColumn(card, event.key === "ArrowLeft"));
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** The id of the TODO that was last moved. The focus follows it to its new column. */
let movedId = "";

document.addEventListener("submit", ({ submitter }) => {
  const isMove = submitter instanceof HTMLButtonElement && submitter.name === "card";
  movedId = isMove ? submitter.value.split(" ")[1] : "";
});

pages.addEventListener("sent", () => {
  if (movedId) all(`.board .row[id$="-${movedId}"] .open`).at(0)?.focus();
});
