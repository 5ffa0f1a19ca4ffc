// Sends forms in place, follows filters as they are typed, and reads due dates.

import { all, inside } from "./dom.js";
import { complain } from "./notices.js";
import { go, load } from "./pages.js";
import { isHeld } from "./repeats.js";

const TYPING_MS = 150;

/** @type {WeakSet<Element>} */
const sending = new WeakSet();
let timer = 0;

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [button]
 */
async function send(form, button) {
  clearTimeout(timer);
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const url = new URL(action ?? location.href, location.href);
  const data = new FormData(form, button);
  const entries = [...data].map(([name, value]) => [name, String(value)]);
  const fields = new URLSearchParams(entries);
  if ((button?.getAttribute("formmethod") ?? form.getAttribute("method")) !== "post") {
    url.search = String(fields);
    return go(url, { replace: true, form });
  }
  if (sending.has(form) || isHeld(button ?? form.querySelector("button"))) return;
  const hasFiles = form.getAttribute("enctype") === "multipart/form-data";
  sending.add(form);
  await go(url, { replace: true, body: hasFiles ? data : fields, form });
  sending.delete(form);
}

/** @param {HTMLInputElement} box */
async function readDue(box) {
  const [output, due] = [document.getElementById("due-reading"), box.value];
  const { page } = await load(`${output?.dataset.source}&${new URLSearchParams({ due })}`);
  const reading = page?.querySelector("body > .toned");
  if (box.value === due) output?.replaceChildren(reading ?? "");
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.matches("[data-native]")) return;
  event.preventDefault();
  send(form, event.submitter);
});

document.addEventListener("input", (event) => {
  /** @type {HTMLFormElement | null} */
  const filter = inside(event, "form[data-auto]");
  /** @type {HTMLInputElement | null} */
  const due = inside(event, "[name=due]");
  if (!filter && !due) return;
  clearTimeout(timer);
  const pause = inside(event, "select, [type=checkbox]") ? 0 : TYPING_MS;
  const follow = () => (due ? readDue(due) : filter?.isConnected && send(filter));
  timer = window.setTimeout(follow, pause);
});

document.addEventListener("click", async (event) => {
  for (const menu of all(".menu[open]")) {
    if (inside(event, ".menu") !== menu) menu.removeAttribute("open");
  }
  const button = inside(event, "[data-copy]");
  const text = button?.previousElementSibling;
  if (!button || !text) return;
  getSelection()?.selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    complain("The browser would not copy it. It is selected, so press Ctrl+C.");
  }
});
