// A sign-in that has lapsed, which is renewed elsewhere so that this page keeps what was typed.

import { all, byId, make } from "./dom.js";
import { hasUnsavedText } from "./drafts.js";
import { pages, refresh } from "./pages.js";

/** @typedef {{ text: string, action: string, href: string }} Offer */

/** @param {Offer} offer */
function show({ text, action, href }) {
  hide();
  const link = make("a", { className: "button", href }, action);
  link.dataset.native = "";
  const toast = make("div", { id: "sign-in", className: "toast bad" }, make("p", {}, text), link);
  byId("toasts").prepend(toast);
  return link;
}

const hide = () => all("#sign-in")[0]?.remove();

pages.addEventListener("failed", (event) => {
  if (/** @type {CustomEvent<number>} */ (event).detail !== 401 || all("#sign-in")[0]) return;
  const text = "You are signed out, so nothing can be loaded or saved. What you typed is kept.";
  const link = show({ text, action: "Sign in", href: location.href });
  link.addEventListener("click", () => {
    link.href = location.href;
    link.target = hasUnsavedText() ? "_blank" : "";
  });
});

pages.addEventListener("live", hide);

// The desktop app signs in by itself. It sends what to offer meanwhile, and then nothing.
document.addEventListener("dayshift:sign-in", (event) => {
  const offer = /** @type {CustomEvent<Offer | null>} */ (event).detail;
  if (offer) return void show(offer);
  hide();
  // A document that began as an error would never follow its workspace.
  if (document.querySelector("#status[data-state]")) refresh();
  else location.reload();
});
