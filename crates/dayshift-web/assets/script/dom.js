// Finding things in the page, and telling the person something.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export const all = (selector, within = document) =>
  /** @type {T[]} */ ([...within.querySelectorAll(selector)]);

/**
 * An element that every page has.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * What an event happened in, or else null.
 * @template {Element} [T=HTMLElement]
 * @param {Event} event
 * @param {string} selector
 * @returns {T | null}
 */
export const inside = ({ target }, selector) =>
  target instanceof Element ? /** @type {T | null} */ (target.closest(selector)) : null;

/** @param {Element} element */
export const isShown = (element) => element.getClientRects().length > 0;

/** @param {string} html */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** Replaces the notices, but for the one about signing in. @param {Element[]} toasts */
export const showOnly = (toasts) => byId("toasts").replaceChildren(...all("#sign-in"), ...toasts);

/**
 * Shows a notice that the server could not draw.
 * @param {string} text
 */
export function complain(text) {
  const toast = Object.assign(document.createElement("div"), { className: "toast bad" });
  const close = Object.assign(document.createElement("button"), { textContent: "Dismiss" });
  close.dataset.dismiss = "";
  toast.append(Object.assign(document.createElement("p"), { textContent: text }), close);
  showOnly([toast]);
}
