// The workspace picker. The server filters and orders it, as it is for the terminal.

import { all, byId, inside } from "./dom.js";
import { leave, load } from "./pages.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));
const filter = /** @type {HTMLInputElement} */ (byId("picker-filter"));
const list = byId("picker-list");

/** Keys wait for the list that goes with what has been typed. */
let loading = Promise.resolve();
let latest = 0;

const options = () => all("a", list);
const highlighted = () => options().findIndex((option) => option.ariaSelected === "true");

/** @param {number} index */
function highlight(index) {
  for (const [at, option] of options().entries()) {
    option.setAttribute("aria-selected", String(at === index));
  }
  filter.setAttribute("aria-activedescendant", options()[index]?.id ?? "");
  options()[index]?.scrollIntoView({ block: "nearest" });
}

async function fill() {
  const ticket = ++latest;
  const url = new URL(byId("workspace").getAttribute("href") ?? "", location.href);
  url.searchParams.set("q", filter.value);
  const { page, reason } = await load(url);
  if (ticket !== latest) return;
  const found = page ? all("#workspaces a", page) : [];
  for (const [index, option] of found.entries()) {
    Object.assign(option, { id: `choice-${index}`, tabIndex: -1 }).setAttribute("role", "option");
  }
  byId("picker-note").textContent = page?.querySelector("main p")?.textContent ?? reason ?? "";
  list.replaceChildren(...found);
  highlight(found.findIndex((option) => option.matches("[data-highlighted]")));
}

/** @param {HTMLElement | undefined} option */
function choose(option) {
  if (!option) return;
  dialog.close();
  if (!option.matches("[aria-current]")) leave(option.getAttribute("href") ?? "/");
}

/** Opens it, with the present workspace highlighted. */
export function openPicker() {
  if (dialog.open) return;
  filter.value = "";
  list.replaceChildren();
  dialog.showModal();
  loading = fill();
}

filter.addEventListener("input", () => (loading = fill()));

dialog.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
  if (step === undefined || event.isComposing) return;
  event.preventDefault();
  await loading;
  const count = options().length;
  if (step) highlight((highlighted() + step + count) % count);
  else if (dialog.open) choose(options()[highlighted()]);
});

dialog.addEventListener("click", (event) => {
  const option = inside(event, "a");
  if (!option || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(option);
});
