// Goes from page to page without loading a new document.
//
// A document belongs to one workspace for life. Another workspace is another document, so nothing
// that was cached, typed or still on its way can cross over.

import { all, byId, complain, isShown, parse, showOnly } from "./dom.js";
import { DRAFT, hasUnsavedText, keepingDrafts, letGo } from "./drafts.js";
import { morph } from "./morph.js";

const { workspace, assets, cursor } = document.body.dataset;
const BRIEF_MS = 5000;

/** Tells of each page that is `shown`, each load that has `failed`, and of being `live` again. */
export const pages = new EventTarget();

/** Counts what the person has asked for. A reply to anything but the latest is dropped. */
let latest = 0;
let asked = 0;
let isRefreshing = false;
let isStale = false;
let shownAt = here();

/** @param {number} status */
const fail = (status) => pages.dispatchEvent(new CustomEvent("failed", { detail: status }));

function here() {
  return location.pathname + location.search;
}

/**
 * The page at an address, or else why there is none.
 * @param {string | URL} url
 * @param {URLSearchParams} [body]
 * @returns {Promise<{ page?: Document, status: number, reason?: string }>}
 */
export async function load(url, body) {
  try {
    const method = body ? "POST" : "GET";
    const signal = AbortSignal.timeout(30_000);
    const reply = await fetch(url, { method, body, signal, headers: { "x-dayshift-script": "1" } });
    const { status } = reply;
    const text = await reply.text();
    if (reply.headers.get("content-type")?.includes("json")) {
      return { status, reason: `${JSON.parse(text).message}.` };
    }
    const page = parse(text);
    if (page.body.matches(".app") || reply.ok) return { page, status };
  } catch {
    // The server is away, or a proxy spoke for it.
  }
  return { status: 0, reason: "The server did not answer." };
}

/** Loads another document. @param {string | URL} url */
export function leave(url) {
  latest += 1;
  location.assign(url);
}

/**
 * Shows the page at an address, after sending a form to it if there is a `body`.
 * @param {string | URL} target
 * @param {{ replace?: boolean, body?: URLSearchParams, form?: Element }} [how]
 */
export async function go(target, { replace = false, body, form } = {}) {
  const url = new URL(target, location.href);
  // A document that began as an error has no cursor, and would never follow its workspace.
  if (!body && (!cursor || url.searchParams.get("workspace") !== workspace)) return leave(url);
  const ticket = ++latest;
  asked += 1;
  document.documentElement.dataset.busy = "";
  const { page, status, reason } = await load(url, body);
  asked -= 1;
  if (asked === 0) delete document.documentElement.dataset.busy;
  const data = page?.body.dataset;
  const wouldLose =
    data?.sent === "refused" &&
    form?.matches(DRAFT) &&
    !page?.getElementById(form.getAttribute("id") ?? "");
  if (status === 401 && (body || hasUnsavedText())) {
    fail(status);
  } else if (body && (!(data?.sent && data.cursor) || wouldLose)) {
    // Whatever went wrong, the form stays as it was typed.
    const told =
      page?.querySelector("#toasts p, main :is(.empty p, .error)")?.textContent ?? reason;
    complain(`${told} What you typed is still here.`);
  } else if (ticket !== latest) {
    if (body && page) showToasts(page);
    if (data?.sent === "done") letGo(form);
    isStale ||= Boolean(body);
  } else if (!page || !data?.address) {
    if (status === 0) complain(reason ?? "");
    else return leave(url);
  } else if (!body && (data.workspace !== workspace || data.assets !== assets)) {
    return leave(url);
  } else {
    const depth = history.state?.depth ?? 0;
    if (replace || data.address === here()) history.replaceState({ depth }, "", data.address);
    else history.pushState({ depth: depth + 1 }, "", data.address);
    if (body) letGo(form);
    show(page, { refreshing: false, typing: body ? null : form });
    const detail = { form, isDone: data.sent === "done" };
    if (body) pages.dispatchEvent(new CustomEvent("sent", { detail }));
  }
  if (isStale) refresh();
}

/** Loads this page again, in place. Calls that come meanwhile make one more. */
export async function refresh() {
  isStale = true;
  if (isRefreshing || asked > 0) return;
  [isStale, isRefreshing] = [false, true];
  const ticket = latest;
  const { page, status } = await load(shownAt);
  isRefreshing = false;
  const isWhole = page?.body.dataset.workspace === workspace && page?.body.dataset.cursor;
  // A page that may no longer be seen goes. One that failed for a moment stays.
  const isShut = status === 403 && all(DRAFT).length === 0;
  if (ticket !== latest) isStale = true;
  else if (page && ((isWhole && status < 500) || isShut)) show(page, { refreshing: true });
  if (status !== 200) fail(status);
  if (isStale) refresh();
}

/**
 * @param {Document} page
 * @param {import("./morph.js").Manner} manner
 */
function show(page, manner) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const rowBefore = focused ? all("main .open").indexOf(focused) : -1;
  const openBefore = all("main .open[aria-current]")[0];
  const wasAsking = new Set(all("[autofocus]"));
  if (!manner.refreshing) showToasts(page);
  keepingDrafts(() => morph(document.body, page.body, manner));
  document.title = page.title;
  shownAt = here();
  pages.dispatchEvent(new Event("shown"));

  const asking = all("[autofocus]").find((it) => !wasAsking.has(it));
  const mistake = manner.refreshing || manner.typing ? undefined : all("[aria-invalid]")[0];
  if (mistake || (asking && !manner.refreshing)) return focusAtEnd(mistake ?? asking);
  if (focused?.isConnected && isShown(focused) && focused !== document.body) {
    return focused.focus({ preventScroll: true });
  }
  if (focused === document.body && manner.refreshing) return;
  // What had the focus is gone, so it passes to the nearest thing.
  const rows = all("main .open");
  const heirs = [
    rows[Math.min(rowBefore, rows.length - 1)],
    all(".detail")[0],
    openBefore,
    byId("main"),
  ];
  heirs.find((heir) => heir?.isConnected && isShown(heir))?.focus({ preventScroll: true });
}

/** @param {HTMLElement | undefined} control */
function focusAtEnd(control) {
  control?.focus();
  if (control instanceof HTMLInputElement) control.selectionStart = control.value.length;
}

/** A notice stays from page to page until the next form is sent. @param {Document} page */
function showToasts(page) {
  if (!page.body.dataset.sent) return;
  const toasts = all("#toasts > *", page);
  showOnly(toasts);
  for (const toast of toasts.filter((it) => it.matches("[data-brief]"))) {
    setTimeout(() => toast.remove(), BRIEF_MS);
  }
}

/** Whether Back would stay among these pages. */
export function canGoBack() {
  const from = document.referrer;
  const cameFromHere = from.startsWith(`${location.origin}/`) && !from.includes("/auth/");
  return history.state?.depth > 0 || (cameFromHere && history.length > 1);
}

addEventListener("popstate", () => {
  if (here() === shownAt) return;
  const isOurs = new URLSearchParams(location.search).get("workspace") === workspace;
  if (isOurs) go(here(), { replace: true });
  else location.reload();
});

// A document that the browser kept is its own workspace's, but it has missed what happened since.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
