// Forms that hold what a person has typed and not yet saved.

import { all } from "./dom.js";

export const DRAFT = "[data-draft]:is([data-typed], [data-refused])";

/** Those that were left half typed, which come back when their page does. @type {Map<string, Element>} */
const left = new Map();

/** @param {Element} form */
const keyOf = (form) => `${form.closest(".detail")?.id} ${form.getAttribute("id")}`;

/** Lets the next page replace what was typed into a form. @param {Element | null} [form] */
export function letGo(form) {
  form?.removeAttribute("data-typed");
  form?.removeAttribute("data-refused");
}

/** Changes the page, and puts back the drafts that belong on the new one. @param {() => void} change */
export function keepingDrafts(change) {
  for (const form of all(DRAFT)) left.set(keyOf(form), form);
  change();
  for (const form of all("[data-draft]")) {
    const draft = left.get(keyOf(form));
    left.delete(keyOf(form));
    if (!draft || draft === form || !draft.matches(DRAFT)) continue;
    draft.setAttribute("action", form.getAttribute("action") ?? "");
    form.replaceWith(draft);
  }
}

/** A refused form was drawn with what had been typed. @param {Element} form */
function holdsText(form) {
  /** @type {HTMLInputElement[]} */
  const boxes = all("input:not([type=hidden], [type=checkbox]), textarea", form);
  const saved = (/** @type {HTMLInputElement} */ box) =>
    form.matches("[data-refused]") ? "" : box.defaultValue;
  return form.matches(DRAFT) && boxes.some((box) => box.value.trim() !== saved(box).trim());
}

/** Whether another document would cost something that was typed, on this page or an earlier one. */
export const hasUnsavedText = () => [...all(DRAFT), ...left.values()].some(holdsText);

// The browser then asks, before a reload, a switch of workspace or closing the tab.
addEventListener("beforeunload", (event) => {
  if (hasUnsavedText()) event.preventDefault();
});
