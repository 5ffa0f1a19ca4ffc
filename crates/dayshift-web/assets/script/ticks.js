// Ticked rows. A row that leaves the page loses its tick, so only what is shown is acted on.

import { all, inside } from "./dom.js";
import { pages } from "./pages.js";

const TICK = "[type=checkbox][name=tick]";
const NOUNS = { "T-": "TODO", "R-": "report", "G-": "group" };

/** @param {ParentNode} [within] @returns {HTMLInputElement[]} */
const boxes = (within) => all(TICK, within);

let path = location.pathname;
let ticked = new Set(boxes().flatMap((box) => (box.checked ? [box.value] : [])));
let anchor = "";

function draw() {
  const present = boxes();
  const isNewPage = location.pathname !== path;
  path = location.pathname;
  for (const id of ticked) {
    if (isNewPage || !present.some((box) => box.value === id)) ticked.delete(id);
  }
  // A question is about the rows that it names, so until it is answered they are the ticked ones.
  /** @type {HTMLInputElement[]} */
  const asked = all("#question [name=tick]");
  if (asked.length > 0) ticked = new Set(asked.map((field) => field.value));
  for (const box of present) {
    box.checked = ticked.has(box.value);
    box.disabled = all("#question").length > 0;
  }
  const counts = Object.entries(NOUNS).flatMap(([prefix, noun]) => {
    const count = [...ticked].filter((id) => id.startsWith(prefix)).length;
    return count > 0 ? [`${count} ${noun}${count === 1 ? "" : "s"}`] : [];
  });
  const summary = counts.join(" and ");
  for (const label of all("#ticked")) {
    if (label.textContent !== summary) label.textContent = summary;
  }
  for (const button of all("#dismiss")) {
    button.hidden = [...ticked].some((id) => !id.startsWith("G-"));
  }
}

/**
 * Ticks or unticks a row, or every row from the last one touched.
 * @param {HTMLInputElement} box
 * @param {boolean} isRange
 */
export function toggle(box, isRange) {
  if (box.disabled) return;
  const ids = boxes(box.closest("ul") ?? document).map((other) => other.value);
  const to = ids.indexOf(box.value);
  const from = isRange && ids.includes(anchor) ? ids.indexOf(anchor) : to;
  const isOn = !ticked.has(box.value);
  for (const id of ids.slice(Math.min(from, to), Math.max(from, to) + 1)) {
    if (isOn) ticked.add(id);
    else ticked.delete(id);
  }
  anchor = box.value;
  draw();
}

/** Unticks everything, and says whether there was anything. */
export function clearTicks() {
  const hadSome = ticked.size > 0;
  ticked.clear();
  draw();
  return hadSome;
}

document.addEventListener("click", (event) => {
  if (inside(event, "#untick")) clearTicks();
  const row = inside(event, ".tick") ?? (event.shiftKey ? inside(event, ".row") : null);
  const [box] = row ? boxes(row) : [];
  if (!box) return;
  if (event.target !== box) event.preventDefault();
  toggle(box, event.shiftKey);
});

pages.addEventListener("shown", draw);
pages.addEventListener("sent", (event) => {
  const { form, isDone } = /** @type {CustomEvent} */ (event).detail;
  if (isDone && form?.matches(".bar")) clearTicks();
});
draw();
