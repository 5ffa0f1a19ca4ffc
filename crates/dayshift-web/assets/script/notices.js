// The notices under the page.

import { all, byId, inside, isShown, make } from "./dom.js";

const BRIEF_MS = 5000;

/** A notice that only its own button, or its own module, takes away. */
const LASTING = "#sign-in, [data-lasting]";

/** Replaces the notices, but for those that last. @param {Element[]} toasts */
function showOnly(toasts) {
  const bar = byId("toasts");
  bar.replaceChildren(...all(LASTING, bar), ...toasts);
}

/**
 * @param {"bad" | "plain"} tone
 * @param {Node | string} content
 */
function toastOf(tone, content) {
  const close = make("button", { type: "button" }, "Dismiss");
  close.dataset.dismiss = "";
  const body = typeof content === "string" ? make("p", {}, content) : content;
  return make("div", { className: `toast ${tone}` }, body, close);
}

/** Shows a notice that the server could not draw. @param {string} text */
export const complain = (text) => showOnly([toastOf("bad", text)]);

/** Shows something that would otherwise be lost, until it is dismissed. @param {Node | string} content */
export function preserve(content) {
  const toast = toastOf("plain", content);
  toast.dataset.lasting = "";
  byId("toasts").append(toast);
  return toast;
}

/**
 * Tells of an outage, until `endOutage`.
 * @param {string} text
 * @param {string} [afterwards] What is still to be said once it is over.
 */
export function reportOutage(text, afterwards = "") {
  const toast = toastOf("bad", text);
  toast.dataset.outage = afterwards;
  showOnly([toast]);
}

export function endOutage() {
  for (const toast of all("#toasts > [data-outage]")) {
    if (toast.dataset.outage) toast.replaceWith(toastOf("plain", toast.dataset.outage));
    else toast.remove();
  }
}

/** @param {Element} toast */
function fade(toast) {
  // A bar stands on the notices, and must not move while it is in use.
  if (all(".bar, [data-bar]").some(isShown)) setTimeout(fade, BRIEF_MS, toast);
  else toast.remove();
}

/** Shows what came of a form. It stays from page to page, until the next. @param {Document} page */
export function showOutcome(page) {
  const toasts = all("#toasts > *", page);
  showOnly(toasts);
  for (const toast of toasts.filter((it) => it.matches("[data-brief]"))) {
    setTimeout(fade, BRIEF_MS, toast);
  }
}

document.addEventListener("click", (event) => {
  inside(event, "[data-dismiss]")?.closest(".toast")?.remove();
});
