// Every link and form works without this script. It makes them quick, live and keyboard-driven.

import { all, byId, inside } from "./dom.js";
import { letGo } from "./drafts.js";
import { canGoBack, go, pages } from "./pages.js";
import { openPicker } from "./picker.js";

document.addEventListener("click", (event) => {
  if (event.target instanceof HTMLDialogElement) event.target.close();
  if (inside(event, "#show-keys")) /** @type {HTMLDialogElement} */ (byId("keys")).showModal();
  const link = inside(event, "a[href^='/']:not([download], [data-native])");
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || wantsNewTab || event.defaultPrevented) return;
  event.preventDefault();
  // A link in a form is its Cancel.
  letGo(link.closest("form"));
  if (link.matches("#workspace")) openPicker();
  else if (link.matches("#back") && canGoBack()) history.back();
  else go(link.getAttribute("href") ?? "/", { replace: link.matches("[data-replace]") });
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
