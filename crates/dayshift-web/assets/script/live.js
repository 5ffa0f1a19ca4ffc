// Follows the workspace's events while the tab can be seen, and says whether they are arriving.
//
// A browser has six connections to a server for all its tabs. So only the tab that was last used
// holds a stream, and the others ask every few seconds.

import { all, byId } from "./dom.js";
import { pages, refresh } from "./pages.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;
/** The server speaks every 4 seconds, so a stream that is silent for this long is dead. */
const SILENCE_MS = 10_000;
const POLL_MS = 2500;
/** Leases count down, and "just now" grows old. */
const OLDEST_PAGE_MS = 20_000;

/** Each message says that another tab has taken the stream. */
const otherTabs = new BroadcastChannel("dayshift-stream");

let cursor = document.body.dataset.cursor;
/** @type {EventSource | undefined} */
let stream;
let timer = 0;
let ageTimer = 0;
let retryMs = FIRST_RETRY_MS;
let hasMissed = false;
let isPolling = false;

/**
 * @param {"live" | "lost" | "shut"} state
 * @param {string} words
 */
function say(state, words) {
  const status = byId("status");
  if (status.textContent === words) return;
  status.dataset.state = state;
  status.replaceChildren(words);
}

function close() {
  clearTimeout(timer);
  stream?.close();
}

/** @param {number} ms */
function openAfter(ms) {
  close();
  timer = window.setTimeout(open, ms);
}

function retry() {
  hasMissed = true;
  if (byId("status").dataset.state !== "shut") say("lost", "reconnecting");
  // A stream does not say why it failed, but a page does.
  refresh();
  openAfter(retryMs * (0.5 + Math.random() / 2));
  retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
}

function expectWord() {
  clearTimeout(timer);
  timer = window.setTimeout(retry, SILENCE_MS);
}

/** @type {Record<string, (text: string) => void>} */
const EVENTS = {
  live(words) {
    say("live", words);
    pages.dispatchEvent(new Event("live"));
    retryMs = FIRST_RETRY_MS;
    if (hasMissed) refresh();
    hasMissed = false;
  },
  lost: (words) => say(words === "reconnecting" ? "lost" : "shut", words),
  notice: (words) => (byId("notice").textContent = words),
  changed(at) {
    cursor = at;
    refresh();
  },
  quiet() {},
};

function open() {
  close();
  if (document.hidden) {
    hasMissed = true;
    return;
  }
  const { workspace = "" } = document.body.dataset;
  const query = new URLSearchParams({
    workspace,
    after: cursor ?? "",
    brief: isPolling ? "1" : "",
  });
  let hasCaughtUp = false;
  stream = new EventSource(`/live?${query}`);
  stream.onerror = () => (isPolling && hasCaughtUp ? openAfter(POLL_MS) : retry());
  for (const [name, handle] of Object.entries(EVENTS)) {
    stream.addEventListener(name, (event) => {
      hasCaughtUp = name === "changed" || name === "quiet";
      expectWord();
      handle(event.data);
    });
  }
  expectWord();
}

function takeStream() {
  if (!document.hidden) otherTabs.postMessage("taken");
  isPolling = false;
  open();
}

/** Loads the page again when its clocks move, or sooner if a part of it says `data-refresh`. */
function refreshWhenOld() {
  clearTimeout(ageTimer);
  const asked = all("[data-refresh]").map((part) => Number(part.dataset.refresh) * 1000);
  const minuteEnds = Number(document.body.dataset.minuteEnds ?? Infinity);
  ageTimer = window.setTimeout(refreshOld, Math.min(OLDEST_PAGE_MS, minuteEnds, ...asked));
}

function refreshOld() {
  if (!document.hidden && byId("status").dataset.state === "live") refresh();
  // In case no page comes of it.
  ageTimer = window.setTimeout(refreshOld, OLDEST_PAGE_MS);
}

pages.addEventListener("failed", (event) => {
  const status = /** @type {CustomEvent<number>} */ (event).detail;
  if (status === 403) say("shut", "no access");
  if (status === 401) say("shut", "signed out");
  // A stream from before would never say that it is live again.
  const isDoubted = [0, 401].includes(status) && stream?.readyState === EventSource.OPEN;
  if (isDoubted) retry();
});

if (cursor) {
  takeStream();
  refreshWhenOld();
  pages.addEventListener("shown", refreshWhenOld);
  otherTabs.onmessage = () => {
    if (isPolling) return;
    isPolling = true;
    openAfter(0);
  };
  for (const use of ["pointerdown", "keydown"]) {
    addEventListener(use, () => isPolling && takeStream());
  }
  document.addEventListener("visibilitychange", takeStream);
  addEventListener("online", open);
  addEventListener("pagehide", close);
}
