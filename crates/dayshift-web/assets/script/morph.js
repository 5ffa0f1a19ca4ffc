// Makes the page look like a newer one, and touches as little as it can.
//
// `data-own` marks what the script fills, `data-keep` what a refresh leaves alone, and `data-draft`
// a form that stays as it is once it has been typed in. A `.secret` stays as long as its place does.

import { DRAFT } from "./drafts.js";

/**
 * @typedef {object} Manner
 * @property {boolean} refreshing Whether it is the same page again, unasked.
 * @property {Element | null} [typing] A form whose boxes may be ahead of this page.
 * @property {number} [askedAt] When the page was asked for. What was entered since is ahead of it too.
 */

/** When each control was last changed by hand. @type {WeakMap<EventTarget, number>} */
const enteredAt = new WeakMap();
document.addEventListener("input", ({ target, timeStamp }) => {
  if (target) enteredAt.set(target, timeStamp);
});

/** @param {Node} node @returns {node is HTMLElement} */
const isSecret = (node) => node instanceof Element && node.matches(".secret");

/** A form's `id` property would be its field of that name. @param {Node} node */
const keyOf = (node) => (node instanceof Element && node.getAttribute("id")) || "";

/** @param {Node} node */
const holdsDraft = (node) => node instanceof Element && node.matches(`${DRAFT}, :has(${DRAFT})`);

/**
 * @param {Element} old
 * @param {Element} fresh
 * @param {Manner} manner
 */
export function morph(old, fresh, manner) {
  const isKept = manner.refreshing && old.matches("[data-keep]");
  if (isKept || old.matches("[data-own]") || old.matches(DRAFT)) return;
  for (const { name } of [...old.attributes]) {
    const staysOpen = name === "open" && manner.refreshing;
    if (!fresh.hasAttribute(name) && !staysOpen) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh, manner);
  if (!isAhead(old, manner)) resetValue(old);
}

/**
 * Whether a control may hold something newer than the page does. A draft's never get this far.
 * @param {Element} control
 * @param {Manner} manner
 */
function isAhead(control, { refreshing, typing, askedAt = Infinity }) {
  if (control.closest("[data-draft]")) return false;
  const entered = enteredAt.get(control.closest("select") ?? control) ?? 0;
  return refreshing || Boolean(typing?.contains(control)) || entered > askedAt;
}

/** @param {Element} control */
function resetValue(control) {
  if (control instanceof HTMLOptionElement) control.selected = control.defaultSelected;
  if (control instanceof HTMLInputElement && /checkbox|radio/.test(control.type)) {
    control.checked = control.defaultChecked;
  } else if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
    if (control.value !== control.defaultValue) control.value = control.defaultValue;
  }
}

/**
 * Pairs children by id, and those with none by their kind and order.
 * @param {Element} old
 * @param {Element} fresh
 * @param {Manner} manner
 */
function morphChildren(old, fresh, manner) {
  /** @param {Node} node */
  const kindOf = (node) =>
    (isSecret(node) && node.querySelector("code, pre")?.textContent) ||
    keyOf(node) ||
    `${node.nodeName}.${node instanceof Element ? node.classList[0] : ""}`;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of old.childNodes) {
    const kind = kindOf(node);
    spare.set(kind, [...(spare.get(kind) ?? []), node]);
  }
  const pairs = [...fresh.childNodes].map((wanted) => {
    const kin = spare.get(kindOf(wanted));
    return { wanted, present: kin?.[0]?.nodeName === wanted.nodeName ? kin.shift() : undefined };
  });
  for (const node of [...spare.values()].flat()) {
    if (!(isSecret(node) || (manner.refreshing && holdsDraft(node)))) node.remove();
  }
  let next = old.firstChild;
  for (const { wanted, present } of pairs) {
    if (present === next) next = next.nextSibling;
    else old.insertBefore(present ?? wanted, next);
    if (present instanceof Element) morph(present, /** @type {Element} */ (wanted), manner);
    else if (present && present.nodeValue !== wanted.nodeValue)
      present.nodeValue = wanted.nodeValue;
  }
}
