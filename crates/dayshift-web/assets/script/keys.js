// The keyboard. A control names its own key in `data-key`, so a key works where its control is.

import { all, byId, inside, isShown } from "./dom.js";
import { DRAFT } from "./drafts.js";
import { step } from "./focus.js";
import { awaitedPage } from "./pages.js";
import { openPalette } from "./palette.js";
import { openPicker } from "./picker.js";
import { clearTicks, toggle } from "./ticks.js";
import { isTypingAhead, keepKey, replayWith } from "./typeahead.js";

const CHORD_MS = 1500;
/** A dialog's box can keep the focus for a moment after it has closed. */
const TEXT = "input:not([type=checkbox], [type=radio], dialog *), textarea, select";
/** The keys that can be typed ahead: characters, and these. */
const TYPED = /^(.|Enter|Backspace|Tab)$/u;

let chordEnds = 0;

/** @param {string} key */
const controlOf = (key) => all("[data-key]").findLast((it) => it.dataset.key === key);

/**
 * Works the control that has this key, and says whether there is one.
 * @param {string} key
 * @param {boolean} [isUnseen] Whether the key came before this page did.
 */
function press(key, isUnseen = false) {
  const control = controlOf(key);
  // Nothing is changed that the person has not seen.
  const isBlind =
    (isUnseen || awaitedPage()) && control instanceof HTMLButtonElement && control.form;
  if (control?.matches(TEXT)) control.focus();
  else if (!isBlind) control?.click();
  return Boolean(control);
}

/** Goes to the bar that is showing, and says whether there is one. */
function enterBar() {
  const controls = all(":is(.bar, [data-bar]) :is(button, input, select, summary, a)");
  const first = controls.find(isShown);
  first?.focus();
  return Boolean(first);
}

/** Leaves the innermost thing that the person is in. @param {HTMLElement | null} box */
function escape(box) {
  const menu = all(".menu[open]")[0];
  if (menu) {
    menu.removeAttribute("open");
    all("summary", menu)[0].focus();
  } else if (box && !box.closest(`#edit:not(${DRAFT})`)) {
    // It never throws away what was typed.
    (box.closest(".detail") instanceof HTMLElement ? all(".detail")[0] : byId("main")).focus();
  } else if (all("#question").length > 0 || !clearTicks()) {
    if (all(`.detail ${DRAFT}`).length === 0) press("Escape");
  }
}

/** Enter in a box works the button beside it, or with Ctrl any form's. @param {KeyboardEvent} event */
function enter(event) {
  const beside = inside(event, ".joined input")?.nextElementSibling;
  if (beside instanceof HTMLElement) beside.click();
  else if (event.ctrlKey || event.metaKey) inside(event, "*")?.closest("form")?.requestSubmit();
  else return false;
  return true;
}

/**
 * Acts on a key that is not for a box, and says whether it was one of ours.
 * @param {string} key
 * @param {boolean} [isUnseen]
 */
function act(key, isUnseen = false) {
  const isChord = performance.now() < chordEnds;
  chordEnds = key === "g" && !isChord ? performance.now() + CHORD_MS : 0;
  if (isChord) return press(`g ${key}`);
  if (key === ".") return enterBar();
  if (key === "j" || key === "k") {
    step(key === "j" ? 1 : -1);
    return true;
  }
  if (key.toLowerCase() !== "x") return press(key, isUnseen);
  const tick = document.activeElement?.closest(".row")?.querySelector("input");
  if (tick) toggle(tick, key === "X");
  return Boolean(tick);
}

/** Whether a key is meant for the page that is on its way. @param {string} key */
function isEarly(key) {
  if (!awaitedPage() || !TYPED.test(key)) return false;
  if (isTypingAhead()) return true;
  // The rows, the tabs and the rest of the frame are the same on that page.
  const isFrames = /^[jkxXg]$|../.test(key) || performance.now() < chordEnds;
  return !isFrames && !controlOf(key)?.closest("#top, #tabs");
}

/** Acts on a key, and says whether it was one of ours. @param {KeyboardEvent} event */
function handle(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const box = inside(event, TEXT);
  const command = altKey ? "" : key.toLowerCase();
  if (ctrlKey && command === "w") openPicker();
  else if ((ctrlKey || metaKey) && command === "k") openPalette();
  else if (event.isComposing || inside(event, "dialog[open]")) return false;
  else if (key === "Escape") escape(box);
  else if (key === "ArrowDown" && inside(event, "#search, .row")) step(1);
  else if (key === "ArrowUp" && inside(event, ".row")) step(-1);
  else if (box) return key === "Enter" && enter(event);
  else if (metaKey || ((ctrlKey || altKey) && !event.getModifierState("AltGraph"))) return false;
  else if (isEarly(key)) keepKey(key);
  else if (key.length > 1 || (event.repeat && !"jk".includes(key))) return false;
  else return act(key);
  return true;
}

replayWith((key) => key.length === 1 && act(key, true));

document.addEventListener("keydown", (event) => {
  if (!event.defaultPrevented && handle(event)) event.preventDefault();
});
