// Keeps a second click, tap or key from doing something twice, or doing something unseen.

import { all, inside } from "./dom.js";

/** Longer than a double click, and shorter than reading a new button. */
const HOLD_MS = 500;
/** A warning takes longer to notice. */
const CONFLICT_HOLD_MS = 1200;

const BUTTON = "form[method=post] button, button[formmethod=post], .options button";

/** The fields of a form that do not say what its buttons do, or to what. */
const INCIDENTAL = /^(seen|next)$/;

/** The key of each form that got no answer. @type {WeakMap<Element, string>} */
const unanswered = new WeakMap();
/** The forms that hold no draft are redrawn at will, so they share one. */
let sharedKey = newKey();

/** @typedef {"pointer" | "key" | "both"} Means */

/** Until when each button is held, and against what. @type {Map<Element, { until: number, against: Means }>} */
const held = new Map();
/** Where the last click was, or which key came last. */
let last = { means: "", x: 0, y: 0, key: "" };

/** @returns {HTMLButtonElement[]} */
const buttons = () => all(BUTTON);

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The key under which a form is sent, which stays the same until it is answered. @param {Element} form */
export function keyFor(form) {
  if (!form.matches("[data-draft]")) return sharedKey;
  const key = unanswered.get(form) ?? newKey();
  unanswered.set(form, key);
  return key;
}

/** Says that the server has told what came of a form. @param {Element} form */
export function wasAnswered(form) {
  unanswered.delete(form);
  sharedKey = newKey();
}

/** Marks the buttons that are held, as a redrawing may have wiped that, and frees those that are due. */
export function markHeld() {
  for (const [button, { until }] of held) {
    if (until > performance.now()) {
      button.setAttribute("aria-disabled", "true");
    } else {
      button.removeAttribute("aria-disabled");
      held.delete(button);
    }
  }
}

/**
 * @param {(Element | null | undefined)[]} controls
 * @param {Means} against
 */
function hold(controls, against) {
  const ms = against === "both" ? CONFLICT_HOLD_MS : HOLD_MS;
  for (const button of controls) {
    if (!button?.matches(BUTTON) || held.get(button)?.against === "both") continue;
    held.set(button, { until: performance.now() + ms, against });
  }
  markHeld();
  // Timers may fire a little early.
  setTimeout(markHeld, ms + 5);
}

/** Holds the button that a new page has put under the pointer. */
export function holdUnderPointer() {
  if (last.means !== "pointer") return;
  hold([document.elementFromPoint(last.x, last.y)?.closest("button")], "pointer");
}

/** Holds the button that the last click or key would work if it came again. */
export function holdNextInLine() {
  if (last.means !== "key") return holdUnderPointer();
  const keyed = all("[data-key]").filter((control) => control.dataset.key === last.key);
  hold(last.key === "Enter" || last.key === " " ? [document.activeElement] : keyed, "key");
}

/** The buttons that can be seen: where each is, and what it would do. */
function buttonsInView() {
  return buttons().flatMap((button) => {
    const box = button.getBoundingClientRect();
    if (box.bottom < 0 || box.top > innerHeight || !button.checkVisibility()) return [];
    /** @type {HTMLInputElement[]} */
    const fields = all("[type=hidden]", button.form ?? button);
    const values = fields.filter(({ name }) => !INCIDENTAL.test(name)).map(({ value }) => value);
    return [{ button, box, meaning: JSON.stringify([button.value, values]) }];
  });
}

/** @param {DOMRect} one @param {DOMRect} other */
const overlap = (one, other) =>
  Math.max(one.left, other.left) < Math.min(one.right, other.right) &&
  Math.max(one.top, other.top) < Math.min(one.bottom, other.bottom);

/**
 * Changes the page unasked, and holds each button that took the place of another, at which a finger
 * may already be aimed.
 * @param {() => void} change
 */
export function holdingReplacements(change) {
  const before = buttonsInView();
  change();
  const replacements = buttonsInView().filter(({ box, meaning }) =>
    before.some((old) => old.meaning !== meaning && overlap(old.box, box)),
  );
  hold(
    replacements.map(({ button }) => button),
    "pointer",
  );
}

/** Holds the buttons of a form that would now overwrite someone's change. @param {Element} form */
export const holdAfterConflict = (form) =>
  hold(
    buttons().filter((button) => button.form === form),
    "both",
  );

/** Whether using a button now would be such a repeat. @param {Element | null} button */
export function isHeld(button) {
  const against = button && held.get(button)?.against;
  return against === "both" || against === last.means;
}

addEventListener("pointerdown", ({ x, y }) => (last = { ...last, means: "pointer", x, y }), true);
addEventListener("keydown", ({ key }) => (last = { ...last, means: "key", key }), true);

/** @param {MouseEvent} event */
function dropRepeat(event) {
  const button = inside(event, BUTTON);
  if (!button || !(event.detail > 1 || isHeld(button))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", dropRepeat, true);
