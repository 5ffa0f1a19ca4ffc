// Keeps a second click, tap or key from doing something twice, or doing something unseen.

import { all, inside } from "./dom.js";

/** Longer than a double click, and shorter than reading a new button. */
const HOLD_MS = 500;
/** A warning takes longer to notice. */
const CONFLICT_HOLD_MS = 1200;

const BUTTON = "form[method=post] button, button[formmethod=post]";

/** The key of each form that got no answer. @type {WeakMap<Element, string>} */
const unanswered = new WeakMap();
/** The forms that hold no draft are redrawn at will, so they share one. */
let sharedKey = newKey();

/** When each button that is held may be used again. @type {Map<Element, number>} */
const held = new Map();
/** What was last used, and where or which. @type {{ x: number, y: number } | { key: string } | undefined} */
let lastUsed;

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
  for (const [button, until] of held) {
    if (until > performance.now()) {
      button.setAttribute("aria-disabled", "true");
    } else {
      button.removeAttribute("aria-disabled");
      held.delete(button);
    }
  }
}

/** @param {(Element | null | undefined)[]} buttons @param {number} ms */
function hold(buttons, ms) {
  for (const button of buttons) {
    if (button?.matches(BUTTON)) held.set(button, performance.now() + ms);
  }
  markHeld();
  // Timers may fire a little early.
  setTimeout(markHeld, ms + 5);
}

/** Holds the button that a new page has put under the pointer. */
export function holdUnderPointer() {
  if (!lastUsed || !("x" in lastUsed)) return;
  hold([document.elementFromPoint(lastUsed.x, lastUsed.y)?.closest("button")], HOLD_MS);
}

/** Holds the button that the last click or key would work if it came again. */
export function holdNextInLine() {
  if (!lastUsed || !("key" in lastUsed)) return holdUnderPointer();
  const { key } = lastUsed;
  const keyed = all("[data-key]").filter((control) => control.dataset.key === key);
  hold(key === "Enter" || key === " " ? [document.activeElement] : keyed, HOLD_MS);
}

/** Holds the buttons of a form that would now overwrite someone's change. @param {Element} form */
export const holdAfterConflict = (form) => hold(all("button", form), CONFLICT_HOLD_MS);

/** @param {Element | null | undefined} button */
export const isHeld = (button) => Boolean(button && held.has(button));

addEventListener("pointerdown", ({ x, y }) => (lastUsed = { x, y }), true);
addEventListener("keydown", ({ key }) => (lastUsed = { key }), true);

/** @param {MouseEvent} event */
function dropRepeat(event) {
  const button = inside(event, BUTTON);
  if (!button || !(event.detail > 1 || held.has(button))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", dropRepeat, true);
