// Keeps the crew's pages current, since what a run publishes is no event, and holds a log still
// while it is being read.

import { all, inside } from "./dom.js";
import { pages, refresh } from "./pages.js";

/** So near its end, a log counts as being at it. */
const END_PIXELS = 8;

let timer = 0;

/** Loads the page again in a while, if it says that it is changing. */
function poll() {
  clearTimeout(timer);
  const pause = Number(all("[data-poll]")[0]?.dataset.poll);
  if (!pause || document.hidden) return;
  timer = window.setTimeout(async () => {
    await refresh();
    poll();
  }, pause);
}

/** Has refreshes leave alone each log that is scrolled up, or has text selected in it. */
function holdLogs() {
  const selection = getSelection();
  for (const log of all(".log")) {
    const isSelected = selection?.isCollapsed === false && log.contains(selection.anchorNode);
    // A reversed box counts from its end.
    log.toggleAttribute("data-keep", isSelected || log.scrollTop < -END_PIXELS);
  }
}

document.addEventListener("click", (event) => {
  const log = inside(event, ".follow")?.previousElementSibling;
  if (!(log instanceof HTMLElement)) return;
  getSelection()?.removeAllRanges();
  log.scrollTop = 0;
  log.focus();
  holdLogs();
  refresh();
});

document.addEventListener("scroll", holdLogs, { capture: true, passive: true });
document.addEventListener("selectionchange", holdLogs);
document.addEventListener("visibilitychange", poll);
pages.addEventListener("shown", holdLogs);
pages.addEventListener("shown", poll);
poll();
