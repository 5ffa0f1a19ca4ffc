// Every link and form works without the script. It makes them quick, live and keyboard-driven.

import { all, byId, inside } from "./dom.js";
import { letGo } from "./drafts.js";
import { showStartOf } from "./focus.js";
import { canGoBack, go, pages } from "./pages.js";
import { openPalette } from "./palette.js";
import { openPicker } from "./picker.js";

/** Goes to a part of this page, which is no step for Back. @param {string} id */
function jumpTo(id) {
  const part = document.getElementById(id);
  if (!part) return;
  if (part.tabIndex < 0) part.tabIndex = -1;
  part.focus({ preventScroll: true });
  part.scrollIntoView({ block: "start" });
  history.replaceState(history.state, "", `#${id}`);
}

/** @param {HTMLElement} link */
async function follow(link) {
  const href = link.getAttribute("href") ?? "/";
  if (href.startsWith("#")) return jumpTo(href.slice(1));
  if (link.matches("#workspace")) return openPicker();
  if (link.matches("#find")) return openPalette();
  if (link.matches("#back") && canGoBack()) return history.back();
  // A button's link in a form is its Cancel.
  if (link.matches(".button")) letGo(link.closest("form"));
  // Back with no history goes up, and must leave nothing to come back to.
  const replace = link.matches("[data-replace], #back");
  const turnedList = replace ? null : (link.closest(".more")?.parentElement ?? null);
  await go(href, { replace });
  showStartOf(turnedList);
}

document.addEventListener("click", (event) => {
  if (event.target instanceof HTMLDialogElement) event.target.close();
  if (inside(event, "#show-keys")) /** @type {HTMLDialogElement} */ (byId("keys")).showModal();
  const link = inside(event, "a:is([href^='/'], [href^='#']):not([download], [data-native])");
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || wantsNewTab || event.defaultPrevented) return;
  event.preventDefault();
  if (link.closest("#more-tabs")) byId("more-tabs").hidePopover();
  follow(link);
});

let offeredAt = 0;

/** Where the planner's day is wider than the screen, shows the hours on offer when they change. */
function revealOffer() {
  const offer = all(".hours .offered")[0];
  const left = offer?.offsetLeft ?? 0;
  if (left !== offeredAt) offer?.closest(".sideways")?.scrollTo({ left: left - innerWidth / 2 });
  offeredAt = left;
}

pages.addEventListener("shown", revealOffer);
revealOffer();
document.documentElement.dataset.scripted = "";
document.querySelector("main .open[aria-current]")?.scrollIntoView({ block: "nearest" });
