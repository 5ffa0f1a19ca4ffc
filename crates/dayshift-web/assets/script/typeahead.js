// Keys that are pressed while a page is on its way are meant for that page, and wait for it.

import { TEXT_BOX, inside } from "./dom.js";
import { preserve } from "./notices.js";
import { awaitedPage, pages } from "./pages.js";

/** A key, or a text that was pasted. @typedef {{ key: string } | { text: string }} Stroke */

/** @type {Stroke[]} */
let waiting = [];

/** The text that a stroke puts into a box. @param {Stroke} stroke */
const textOf = (stroke) => ("text" in stroke ? stroke.text : stroke.key.replace(/^\w{2,}$/, ""));

/** Whether all that is typed now must wait: a form is coming, or earlier keys are waiting. */
export const isTypingAhead = () =>
  waiting.length > 0 || Boolean(awaitedPage()?.searchParams.has("form"));

/** Keeps a key for the page that is on its way. @param {string} key */
export function keepKey(key) {
  waiting.push({ key });
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box @param {Stroke} stroke */
function type(box, stroke) {
  const key = "key" in stroke ? stroke.key : "";
  if (key === "Enter" && box instanceof HTMLInputElement) return box.form?.requestSubmit();
  if (key === "Tab") return nextControl(box)?.focus();
  if (key === "Backspace") box.value = [...box.value].slice(0, -1).join("");
  else box.value += key === "Enter" ? "\n" : textOf(stroke);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box */
function nextControl(box) {
  const controls = /** @type {HTMLElement[]} */ ([...(box.form?.querySelectorAll(TEXT_BOX) ?? [])]);
  return controls.slice(controls.indexOf(box) + 1).find((it) => it.checkVisibility());
}

/**
 * Plays the waiting keys on each page that arrives.
 * @param {(key: string) => void} act Takes a key that is not for a box.
 */
export function replayWith(act) {
  pages.addEventListener("idle", (event) => {
    if (!(/** @type {CustomEvent<boolean>} */ (event).detail)) return giveUp();
    // A key may ask for another page, for which the rest then wait.
    while (waiting.length > 0 && !awaitedPage()) {
      const [stroke] = waiting.splice(0, 1);
      const box = /** @type {HTMLInputElement | null} */ (document.activeElement);
      if (box?.matches(TEXT_BOX)) type(box, stroke);
      else if ("key" in stroke) act(stroke.key);
    }
  });
}

/** No page came, so what was typed for it is handed back. */
function giveUp() {
  const text = waiting.map(textOf).join("");
  waiting = [];
  if (text.length > 1) preserve(`The page did not load. You typed: ${text}`);
}

document.addEventListener("paste", (event) => {
  if (!isTypingAhead() || inside(event, TEXT_BOX)) return;
  waiting.push({ text: event.clipboardData?.getData("text") ?? "" });
});
