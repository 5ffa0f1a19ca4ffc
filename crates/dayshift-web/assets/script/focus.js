// Where the focus and the eye go when the page changes.

import { all, byId, isShown } from "./dom.js";

const ROW = "main .open";
/** What a person must see when it appears, the most pressing first. */
const NEWS = ["[role=alert]", ".secret", "[data-reveal]"];

/**
 * The rows around the one that the person was on, nearest first, once that has left its place.
 * @type {{ before: HTMLElement[], after: HTMLElement[], from: HTMLElement } | undefined}
 */
let gap;

/** @param {Element | undefined} row */
const isInPlace = (row) => Boolean(row?.isConnected && !row.closest(".pinned"));

/** @param {Element | null | undefined} element */
const isThere = (element) => Boolean(element?.isConnected && isShown(element));

/** The row that has the focus, or else the one that is open. @param {HTMLElement[]} rows */
function currentOf(rows) {
  const focused = document.activeElement?.closest(".row, .open");
  return rows.find((row) => focused?.contains(row)) ?? rows.find((row) => row.ariaCurrent);
}

/** Moves the focus down or up the rows. @param {1 | -1} by */
export function step(by) {
  const rows = all(ROW).filter(isShown);
  const current = currentOf(rows);
  let next = current ? rows[rows.indexOf(current) + by] : rows[0];
  if (gap && (!current || current === gap.from)) {
    const around = by > 0 ? [...gap.after, ...gap.before] : [...gap.before, ...gap.after];
    next = around.find(isInPlace) ?? next;
  }
  gap = undefined;
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {HTMLElement} element */
function scrollTo(element) {
  for (const fold of all("details")) {
    if (fold.contains(element)) fold.setAttribute("open", "");
  }
  element.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} control */
function focusAtEnd(control) {
  control.focus();
  if (control instanceof HTMLInputElement && control.selectionStart !== null) {
    control.selectionStart = control.value.length;
  }
}

/**
 * Shows why a form was refused, and goes to the box at fault if there is one to mend.
 * @param {HTMLElement} refusal
 * @param {boolean} isConflict
 */
function showRefusal(refusal, isConflict) {
  const box = isConflict ? undefined : all("[aria-invalid]", refusal.closest("form") ?? refusal)[0];
  // In a long form, only side by side are both in view.
  box?.closest(".fields > *")?.before(refusal);
  box?.scrollIntoView({ block: "center" });
  scrollTo(refusal);
  if (box) focusAtEnd(box);
  else refusal.focus({ preventScroll: true });
}

/**
 * Changes the page, and then puts the focus and the scrolling where the person needs them.
 * @param {() => void} change
 * @param {{ refreshing: boolean, typing?: Element | null, refused?: Element, isConflict?: boolean }} how
 */
export function keepingPlace(change, { refreshing, typing, refused, isConflict = false }) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const rows = all(ROW);
  const current = currentOf(rows);
  const wasInPlace = isInPlace(current);
  const open = rows.find((row) => row.ariaCurrent);
  const seen = new Map(all(`${NEWS}, [autofocus]`).map((it) => [it, it.textContent]));
  change();

  if (current && wasInPlace && !isInPlace(current)) {
    const at = rows.indexOf(current);
    gap = { before: rows.slice(0, at).reverse(), after: rows.slice(at + 1), from: current };
  }
  if (isThere(focused) && focused !== document.body) focused?.focus({ preventScroll: true });
  else if (!refreshing || focused !== document.body) passFocusOn(focused === current, open);
  if (refreshing || typing?.matches("[data-auto]")) return;

  const opened = all(ROW).find((row) => row.ariaCurrent);
  if (opened !== open) opened?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const isNew = (/** @type {HTMLElement} */ it) => seen.get(it) !== it.textContent;
  const news = NEWS.flatMap((kind) => all(`main ${kind}`)).find(isNew);
  const refusal = refused && (all("[role=alert]", refused)[0] ?? (news?.role === "alert" && news));
  if (refusal) return showRefusal(refusal, isConflict);
  const asking = all("[autofocus]:not([role=alert])").find((it) => !seen.has(it));
  if (asking) focusAtEnd(asking);
  if (news) scrollTo(news);
}

/**
 * What had the focus is gone, so it passes to the nearest thing.
 * @param {boolean} wasOnRow
 * @param {HTMLElement | undefined} open The row that was open.
 */
function passFocusOn(wasOnRow, open) {
  const neighbours = wasOnRow && gap ? [...gap.after, ...gap.before] : [];
  const heirs = [...neighbours, all(".detail")[0], open, byId("main")];
  heirs.find(isThere)?.focus({ preventScroll: true });
}

/** Shows a list from its start. @param {Element | null} list */
export function showStartOf(list) {
  if (!list?.isConnected) return;
  if (list.matches(".scroll, .sheet")) list.scrollTo({ top: 0 });
  else list.scrollIntoView({ block: "start" });
  all(".open", list)[0]?.focus({ preventScroll: true });
}
