// The keyboard. A control names its own key in `data-key`, so a key works where its control is.

import { all, byId, inside, isShown } from "./dom.js";
import { DRAFT } from "./drafts.js";
import { openPicker } from "./picker.js";
import { clearTicks, toggle } from "./ticks.js";

const CHORD_MS = 1500;
/** The picker's box can keep the focus for a moment after it has closed. */
const TEXT = "input:not([type=checkbox], #picker-filter), textarea, select";

let chordEnds = 0;

/** Works the control that has this key, and says whether there is one. @param {string} key */
function press(key) {
  const control = all("[data-key]").findLast((it) => it.dataset.key === key);
  // While a page is on its way, the key was meant for that one, and must not change this one's TODO.
  const isEarly = control?.matches("html[data-busy] form button");
  if (control?.matches(TEXT)) control.focus();
  else if (!isEarly) control?.click();
  return Boolean(control);
}

/** @param {number} by */
function step(by) {
  const rows = all("main .open").filter(isShown);
  const row = document.activeElement?.closest(".row, .open");
  const focused = rows.findIndex((link) => row?.contains(link));
  const from = focused >= 0 ? focused : rows.findIndex((link) => link.matches("[aria-current]"));
  const next = rows[from < 0 ? 0 : from + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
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

/** Acts on a key, and says whether it was one of ours. @param {KeyboardEvent} event */
function handle(event) {
  const { key } = event;
  const box = inside(event, TEXT);
  if (event.ctrlKey && !event.altKey && key.toLowerCase() === "w") return (openPicker(), true);
  if (event.isComposing || inside(event, "dialog[open]")) return false;
  if (key === "Escape") return (escape(box), true);
  if (key === "Enter") return Boolean(box) && enter(event);
  if (key === "ArrowDown" && inside(event, "#search, .row")) return (step(1), true);
  if (key === "ArrowUp" && inside(event, ".row")) return (step(-1), true);
  if (box || event.ctrlKey || event.metaKey || event.altKey) return false;
  const isChord = event.timeStamp < chordEnds;
  chordEnds = key === "g" ? event.timeStamp + CHORD_MS : 0;
  if (isChord) return press(`g ${key}`);
  if (key === "j" || key === "k") return (step(key === "j" ? 1 : -1), true);
  if (key.toLowerCase() !== "x") return !event.repeat && press(key);
  const tick = inside(event, ".row")?.querySelector("input");
  if (tick) toggle(tick, event.shiftKey);
  return Boolean(tick);
}

document.addEventListener("keydown", (event) => {
  if (handle(event)) event.preventDefault();
});
