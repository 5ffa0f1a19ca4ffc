// Forms that hold what a person has entered and not yet saved.

import { TEXT_BOX, all, inside } from "./dom.js";
import { preserve } from "./notices.js";

export const DRAFT = "[data-draft]:is([data-typed], [data-refused])";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */
/** What each control of a form holds. @typedef {Map<string, string | boolean>} Values */

/** Those that were left half typed, which come back when their page does. @type {Map<string, Element>} */
const left = new Map();

/**
 * What was entered after a form was sent, for the next time that it is shown.
 * @type {Map<string, { sent: Values, entered: Values, notice?: Element }>}
 */
const late = new Map();

/** @param {Element} form */
const keyOf = (form) => `${form.closest(".detail")?.id} ${form.getAttribute("id")}`;

/** @param {Control} control @returns {control is HTMLInputElement} */
const isTick = (control) => control.type === "checkbox" || control.type === "radio";

/** A form's controls, by names that a newer drawing of it has too. @param {Element} form */
function controlsOf(form) {
  /** @type {Map<string, Control>} */
  const named = new Map();
  /** @type {Control[]} */
  const controls = all("input:not([type=hidden], [type=file]), textarea, select", form);
  for (const control of controls) {
    let name = isTick(control) ? `${control.name}=${control.value}` : control.name;
    while (named.has(name)) name += "+";
    named.set(name, control);
  }
  return named;
}

/** @param {Control} control */
const valueOf = (control) => (isTick(control) ? control.checked : control.value);

/** @param {Element} form @returns {Values} */
export const valuesOf = (form) =>
  new Map([...controlsOf(form)].map(([name, control]) => [name, valueOf(control)]));

/** Lets the next page replace what was typed into a form. @param {Element | null} [form] */
export function letGo(form) {
  form?.removeAttribute("data-typed");
  form?.removeAttribute("data-refused");
}

/**
 * Lets go of a form that has been answered, but keeps what was entered while it was on its way.
 * @param {Element} form
 * @param {Values} sent
 */
export function letGoOfSent(form, sent) {
  const entered = new Map([...valuesOf(form)].filter(([name, now]) => now !== sent.get(name)));
  const key = [...left].find((entry) => entry[1] === form)?.[0] ?? keyOf(form);
  if (entered.size > 0 && form.matches("[data-draft]")) late.set(key, { sent, entered });
  letGo(form);
}

/** @param {Element} form @param {{ sent: Values, entered: Values }} kept */
function enterAgain(form, { sent, entered }) {
  for (const [name, control] of controlsOf(form)) {
    const value = entered.get(name);
    const before = String(sent.get(name));
    if (typeof value === "boolean" && isTick(control)) control.checked = value;
    if (typeof value !== "string") continue;
    // A box that was emptied has given up what was sent, and keeps only what followed.
    const wasEmptied = "defaultValue" in control && control.defaultValue === "";
    const isContinued = wasEmptied && value.startsWith(before);
    control.value = isContinued ? value.slice(before.length).trimStart() : value;
  }
  form.setAttribute("data-typed", "");
}

/** Changes the page, and puts back the drafts that belong on the new one. @param {() => void} change */
export function keepingDrafts(change) {
  for (const form of all(DRAFT)) left.set(keyOf(form), form);
  change();
  for (const form of all("[data-draft]")) {
    const key = keyOf(form);
    const draft = left.get(key);
    const kept = late.get(key);
    left.delete(key);
    late.delete(key);
    kept?.notice?.remove();
    if (kept) enterAgain(form, kept);
    if (!draft || draft === form || !draft.matches(DRAFT)) continue;
    draft.setAttribute("action", form.getAttribute("action") ?? "");
    form.replaceWith(draft);
  }
  for (const kept of late.values()) {
    kept.notice ??= preserve("What you typed after saving is not saved. It is kept in that form.");
  }
}

/** @param {Control} control */
function isChanged(control) {
  if (control instanceof HTMLSelectElement) {
    const usual = [...control.options].findIndex((option) => option.defaultSelected);
    return control.selectedIndex !== Math.max(usual, 0);
  }
  if (isTick(control)) return control.checked !== control.defaultChecked;
  return control.value.trim() !== control.defaultValue.trim();
}

/** Whether a form holds something that is not saved. @param {Element} form */
export function isUnsaved(form) {
  if (!form.matches(DRAFT)) return false;
  const controls = [...controlsOf(form).values()];
  // A refused form was drawn with what had been entered.
  const wasEntered = (/** @type {Control} */ it) => !it.matches(TEXT_BOX) || it.value.trim() !== "";
  return controls.some(isChanged) || (form.matches("[data-refused]") && controls.some(wasEntered));
}

/** Whether another document would cost something that was entered, on this page or an earlier one. */
export const hasUnsavedText = () =>
  late.size > 0 || [...all(DRAFT), ...left.values()].some(isUnsaved);

document.addEventListener("input", (event) => {
  inside(event, "[data-draft]")?.setAttribute("data-typed", "");
});

// The browser then asks, before a reload, a switch of workspace or closing the tab.
addEventListener("beforeunload", (event) => {
  if (hasUnsavedText()) event.preventDefault();
});
