// Follows the workspace's events while the tab can be seen, and says whether they are arriving.

import { byId } from "./dom.js";
import { pages, refresh } from "./pages.js";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;
/** The server speaks every 20 seconds, so a stream that is silent for this long is dead. */
const SILENCE_MS = 50_000;

const { workspace = "" } = document.body.dataset;
let cursor = document.body.dataset.cursor;
/** @type {EventSource | undefined} */
let stream;
let timer = 0;
let retryMs = FIRST_RETRY_MS;
let hasMissed = false;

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

function retry() {
  close();
  hasMissed = true;
  if (byId("status").dataset.state !== "shut") say("lost", "reconnecting");
  // A stream does not say why it failed, but a page does.
  refresh();
  timer = window.setTimeout(open, retryMs * (0.5 + Math.random() / 2));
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
  lost: (words) => say("lost", words),
  notice: (words) => (byId("notice").textContent = words),
  changed(at) {
    cursor = at;
    refresh();
  },
  // Leases count down, and "just now" grows old.
  quiet: () => performance.now() - openedAt > 5000 && refresh(),
};
let openedAt = 0;

function open() {
  close();
  if (document.hidden) return void (hasMissed = true);
  openedAt = performance.now();
  stream = new EventSource(`/live?${new URLSearchParams({ workspace, after: cursor ?? "" })}`);
  stream.onerror = retry;
  for (const [name, handle] of Object.entries(EVENTS)) {
    stream.addEventListener(name, (event) => {
      expectWord();
      handle(event.data);
    });
  }
  expectWord();
}

pages.addEventListener("failed", (event) => {
  const status = /** @type {CustomEvent<number>} */ (event).detail;
  if (status === 403) say("shut", "no access");
  if (status !== 401) return;
  say("shut", "signed out");
  // A stream from before would never say that it is live again.
  if (stream?.readyState === EventSource.OPEN) retry();
});

if (cursor) {
  open();
  document.addEventListener("visibilitychange", open);
  addEventListener("online", open);
  addEventListener("pagehide", close);
}
