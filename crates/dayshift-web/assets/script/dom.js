// Finding things in the page.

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

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The controls in which keys are text. */
export const TEXT_BOX = "input:not([type=checkbox], [type=radio], [type=file]), textarea";
