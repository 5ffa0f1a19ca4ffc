// Goes from page to page without loading a new document.
//
// A document belongs to one workspace for life. Another workspace is another document, so nothing
// that was cached, typed or still on its way can cross over.

import { all, parse } from "./dom.js";
import { DRAFT, hasUnsavedText, keepingDrafts, letGoOfSent, valuesOf } from "./drafts.js";
import { keepingPlace } from "./focus.js";
import { morph } from "./morph.js";
import { complain, endOutage, preserve, reportOutage, showOutcome } from "./notices.js";
import {
  holdAfterConflict,
  holdNextInLine,
  holdUnderPointer,
  holdingReplacements,
  keyFor,
  markHeld,
  wasAnswered,
} from "./repeats.js";

/** @typedef {{ page?: Document, status: number, reason?: string }} Reply */
/** @typedef {URLSearchParams | FormData} Body */
/** @typedef {{ replace?: boolean, body?: Body, form?: Element }} How */

const TIMEOUT_MS = 30_000;
const LEAVING_MS = 10_000;

const { assets, cursor } = document.body.dataset;
/** What this document's workspace is called, and was called before a renaming. */
const names = new Set([document.body.dataset.workspace]);

/**
 * Tells of each page that is `shown`, each form that was `sent`, each load that has `failed`, of
 * being `idle` when nothing more is awaited, and of being `live` again.
 */
export const pages = new EventTarget();

/** Counts what the person has asked for. A reply to anything but the latest is dropped. */
let latest = 0;
let asked = 0;
let isRefreshing = false;
let isStale = false;
let shownAt = here();
/** The address that was last asked for, while it is on its way. @type {URL | undefined} */
let awaited;
/** A question that the server was not there to answer. @type {{ url: URL, how: How } | undefined} */
let unanswered;

/** @param {string} name @param {unknown} [detail] */
const tell = (name, detail) => pages.dispatchEvent(new CustomEvent(name, { detail }));

function here() {
  return location.pathname + location.search;
}

/** The page that is on its way, if the person is waiting for one. */
export const awaitedPage = () => awaited;

/** @param {URL | Location} address */
const isOurs = ({ search }) => names.has(new URLSearchParams(search).get("workspace") ?? "");

/** Whether a page is of this document's workspace, under whatever name. @param {Document} page */
const isOfOurs = ({ body }) => names.has(body.dataset.workspace) || names.has(body.dataset.asked);

/** Whether it may go better in a moment. @param {number} status */
const isOutage = (status) => status === 0 || status === 429 || status >= 500;

/** Why a reply holds nothing to show. @param {Reply} reply */
const reasonOf = ({ page, reason }) =>
  page?.querySelector("#toasts p, main :is(.empty p, .error)")?.textContent ?? reason ?? "";

/**
 * The page at an address, or else why there is none.
 * @param {string | URL} url
 * @param {Body} [body]
 * @returns {Promise<Reply>}
 */
export async function load(url, body) {
  try {
    const method = body ? "POST" : "GET";
    // A file takes as long as it takes.
    const signal = body instanceof FormData ? null : AbortSignal.timeout(TIMEOUT_MS);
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
  const next = new URL(url, location.href);
  // Keys must not work on this one meanwhile. Nothing tells of a load that is given up.
  if (!hasUnsavedText()) awaited = next;
  setTimeout(() => {
    if (awaited !== next) return;
    awaited = undefined;
    tell("idle", false);
  }, LEAVING_MS);
  location.assign(next);
}

/**
 * Shows the page at an address, after sending a form to it if there is a `body`.
 * @param {string | URL} target
 * @param {How} [how]
 */
export async function go(target, how = {}) {
  const url = new URL(target, location.href);
  const { body, form = document.body } = how;
  // A document that began as an error has no cursor, and would never follow its workspace.
  if (!body && (!cursor || !isOurs(url))) return leave(url);
  const ticket = ++latest;
  const askedAt = performance.now();
  const sent = body && valuesOf(form);
  body?.set("once", keyFor(form));
  asked += 1;
  awaited = url;
  unanswered = undefined;
  document.documentElement.dataset.busy = "";
  const reply = await load(url, body);
  asked -= 1;
  const isLatest = ticket === latest;
  if (isLatest) awaited = undefined;
  if (asked === 0) delete document.documentElement.dataset.busy;

  let isShown = false;
  if (reply.status === 401 && (body || hasUnsavedText())) tell("failed", reply.status);
  else if (sent) isShown = takeOutcome(reply, { form, sent, isLatest, askedAt });
  else if (isLatest) isShown = takePage(reply, url, how, askedAt);
  if (isLatest) tell("idle", isShown);
  if (isStale) refresh();
}

/**
 * Takes the reply to a link or a question, and says whether it is now shown.
 * @param {Reply} reply
 * @param {URL} url
 * @param {How} how
 * @param {number} askedAt
 */
function takePage(reply, url, how, askedAt) {
  const { page, status } = reply;
  if (isOutage(status)) {
    if (how.replace) unanswered = { url, how };
    reportOutage(reasonOf(reply));
    tell("failed", status);
    return false;
  }
  if (!page?.body.dataset.address || !isOfOurs(page) || page.body.dataset.assets !== assets) {
    leave(url);
    return false;
  }
  endOutage();
  if (!how.replace && page.body.dataset.address !== here()) {
    history.pushState({ depth: history.state.depth + 1 }, "", page.body.dataset.address);
  }
  show(page, { refreshing: false, typing: how.form, askedAt });
  holdUnderPointer();
  return true;
}

/**
 * Takes the reply to a form, and says whether its page is now shown.
 * @param {Reply} reply
 * @param {{ form: Element, sent: import("./drafts.js").Values, isLatest: boolean, askedAt: number }} sending
 */
function takeOutcome(reply, { form, sent, isLatest, askedAt }) {
  const { page, status } = reply;
  const data = page?.body.dataset;
  const isDone = data?.sent === "done";
  const kept = form.matches(DRAFT) ? " What you typed is still here." : "";
  if (!isDone && isOutage(status) && !data?.cursor) {
    const advice = "Send it again: nothing is done twice.";
    reportOutage(
      `${reasonOf(reply)}${kept} ${advice}`,
      `The connection is back, but your last change may not be saved.${kept} ${advice}`,
    );
    tell("failed", status);
    return false;
  }
  if (isDone || !isOutage(status)) wasAnswered(form);
  const formId = form.getAttribute("id") ?? "";
  const wouldLose = !isDone && form.matches(DRAFT) && !page?.getElementById(formId);
  const canShow = isLatest && data?.sent && data.cursor && !wouldLose;
  if (!page || (!isDone && !canShow)) {
    // Whatever went wrong, the form stays as it was typed.
    complain(reasonOf(reply) + kept);
    return false;
  }
  letGoOfSent(form, sent);
  showOutcome(page);
  if (canShow) {
    const isConflict = status === 409;
    show(page, { refreshing: false, askedAt }, isDone ? {} : { refused: form, isConflict });
    if (isConflict) holdAfterConflict(form);
    else holdNextInLine();
  } else {
    // The person has gone on, and a secret is told only once.
    all(".secret", page).forEach(preserve);
    isStale = true;
  }
  tell("sent", { form, isDone });
  return Boolean(canShow);
}

/** Loads this page again, in place. Calls that come meanwhile make one more. */
export async function refresh() {
  isStale = true;
  if (isRefreshing || asked > 0) return;
  isStale = false;
  isRefreshing = true;
  const ticket = latest;
  const { page, status } = await load(shownAt);
  isRefreshing = false;
  // A page that may no longer be seen goes. One that failed for a moment stays.
  const isShut = (status === 403 || status === 404) && all(DRAFT).length === 0;
  const isWhole = page?.body.dataset.cursor && !isOutage(status);
  if (isWhole) endOutage();
  if (ticket !== latest) isStale = true;
  else if (isWhole && unanswered) go(unanswered.url, unanswered.how);
  else if (page && isOfOurs(page) && (isWhole || isShut)) show(page, { refreshing: true });
  if (status !== 200) tell("failed", status);
  if (isStale) refresh();
}

/**
 * @param {Document} page
 * @param {import("./morph.js").Manner} manner
 * @param {{ refused?: Element, isConflict?: boolean }} [refusal]
 */
function show(page, manner, refusal = {}) {
  const { workspace, address } = page.body.dataset;
  if (!manner.refreshing || workspace !== document.body.dataset.workspace) {
    history.replaceState(history.state, "", address);
    shownAt = here();
  }
  names.add(workspace);
  document.title = page.title;
  const change = () => {
    keepingDrafts(() => morph(document.body, page.body, manner));
    markHeld();
    tell("shown");
  };
  const redraw = () => keepingPlace(change, { ...manner, ...refusal });
  if (manner.refreshing) holdingReplacements(redraw);
  else redraw();
}

/** Whether Back would stay among these pages. */
export const canGoBack = () => history.state?.depth > 0;

if (!history.state) {
  const from = document.referrer;
  const cameFromHere = from.startsWith(`${location.origin}/`) && !from.includes("/auth/");
  history.replaceState({ depth: cameFromHere && history.length > 1 ? 1 : 0 }, "");
}

addEventListener("popstate", () => {
  // An address that was changed by hand, after its #.
  if (!history.state) history.replaceState({ depth: 1 }, "");
  if (here() === shownAt && !awaited) return;
  if (isOurs(location)) go(here(), { replace: true });
  else location.reload();
});

// A document that the browser kept is its own workspace's, but it has missed what happened since.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
