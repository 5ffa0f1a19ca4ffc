// The command palette: what this page offers, the other pages, and whatever the server finds.
//
// Its actions are the page's own controls. `data-command` gives one other words, or with none
// leaves it out.

import { Chooser } from "./chooser.js";
import { TEXT_BOX, all, byId, isShown, make } from "./dom.js";
import { isUnsaved } from "./drafts.js";
import { complain } from "./notices.js";
import { go, load } from "./pages.js";
import { workspacesLike } from "./picker.js";

const TYPING_MS = 120;

const CONTROLS = `:is(main, #toasts) :is(button, a.button, .views a, .panel a, .more a, [data-command],
  .filters :is(select, [type=checkbox]), #search, details:not(.menu) > summary), #create`;
const LEFT_OUT = ".row *, [data-command=''], [data-dismiss], :disabled, [hidden], .unscripted";
/** What the person has in hand comes first. */
const IN_HAND = ".bar, [data-bar], .detail";
const FRAME = "#tabs a.tab, #workspace, #show-keys, #top form button";

/** What each option that is a control does. @type {WeakMap<Element, () => void>} */
const actions = new WeakMap();

/** The words that a control shows, without its key or count. @param {Element} control */
function wordsOf(control) {
  const label = control instanceof HTMLInputElement ? control.labels?.[0] : undefined;
  const copy = /** @type {Element} */ ((label ?? control).cloneNode(true));
  for (const extra of all("kbd, .count", copy)) extra.remove();
  const words = control.getAttribute("data-command") ?? control.ariaLabel ?? copy.textContent;
  return (words ?? "").replace(/\s+/g, " ").trim();
}

/** @param {Element} control */
const menuOf = (control) => control.closest(".panel")?.closest("details");

/** @param {Element} control */
function nameOf(control) {
  const words = wordsOf(control);
  if (control.matches("#workspace")) return "Switch workspace";
  if (control.matches(".tab")) return `Go to ${words}`;
  if (control.matches(".filters select")) return `Filter by ${words.toLowerCase()}`;
  const summary = menuOf(control)?.querySelector("summary");
  // A menu that chooses a value shows the present one, so its field says better what it is.
  const field = (control.getAttribute("name") ?? "").replace(/^(do|ask)$/, "");
  const menu = summary ? field.replace(/^./, (it) => it.toUpperCase()) || wordsOf(summary) : "";
  return menu && menu !== "More" && !words.startsWith(menu) ? `${menu}: ${words}` : words;
}

/** What a control acts on, where several have the same words. @param {Element} control */
const subjectOf = (control) =>
  control.closest("li, .detail")?.querySelector(".title, .id")?.textContent ?? "";

/** Whether a control is on view, or would be if its menu were open. @param {Element} control */
const isOffered = (control) =>
  !control.matches(LEFT_OUT) && (control.id === "create" || isShown(menuOf(control) ?? control));

/** Works a control, or goes to its form if that has something to read or fill in first. @param {HTMLElement} control */
function work(control) {
  const form = control.matches("button") ? control.closest("form") : null;
  const scope = control.closest(".joined") ?? (form?.matches(".bar") ? null : form);
  const menu = menuOf(control);
  const boxes = scope && form && !isUnsaved(form) ? all(TEXT_BOX, scope) : [];
  const box = boxes.find((it) => !it.matches("[type=hidden]"));
  const isAsking = box || (menu && form?.querySelector("p, label"));
  if (!isAsking && !control.matches(`${TEXT_BOX}, select`)) return control.click();
  menu?.setAttribute("open", "");
  (box ?? control).focus();
}

/** @param {HTMLElement} control */
function optionFor(control) {
  const name = nameOf(control);
  const subject = subjectOf(control);
  const keys = (control.dataset.key ?? "").split(" ").filter(Boolean);
  const option = make("a", {}, make("span", { className: "title" }, name));
  option.append(make("span", { className: "count" }, subject));
  option.append(
    ...keys.map((key) => make("kbd", {}, key === "Escape" ? "Esc" : key.toUpperCase())),
  );
  actions.set(option, () => {
    // A live update may have given its place to another.
    const isSame =
      control.isConnected && nameOf(control) === name && subjectOf(control) === subject;
    if (isSame) work(control);
    else complain(`The page has changed, and no longer offers “${name}”.`);
  });
  return option;
}

/** Whether a word of `text` starts with `start`. @param {string} text @param {string} start */
const hasWord = (text, start) => text.split(/\s/).some((word) => word.startsWith(start));

/** The page's controls that have each word of `text`, those that start with it first. @param {string} text */
function controlsLike(text) {
  const wanted = text.toLowerCase().trim();
  const offered = all(CONTROLS).filter(isOffered);
  const inHand = offered.filter((control) => control.closest(IN_HAND));
  const controls = [...new Set([...inHand, ...offered]), ...all(FRAME)];
  const named = new Map(
    controls.map((it) => [`${nameOf(it)}\n${subjectOf(it)}`.toLowerCase(), it]),
  );
  const words = wanted.split(/\s+/);
  // An id means that item, so an action is not found by its subject alone.
  const matches = [...named].filter(([name]) => {
    const own = name.split("\n")[0];
    return own && hasWord(own, words[0]) && words.every((word) => hasWord(name, word));
  });
  const rank = (/** @type {string} */ name) =>
    Number(!name.replace(/^go to |^.*: /, "").startsWith(wanted));
  return matches.sort(([one], [other]) => rank(one) - rank(other)).map((it) => optionFor(it[1]));
}

/** @param {string} text */
async function itemsLike(text) {
  const url = new URL(byId("find").getAttribute("href") ?? "", location.href);
  url.searchParams.set("q", text);
  const { page, reason } = await load(url);
  const trouble = page?.querySelector("main .empty p")?.textContent ?? reason;
  return { options: page ? all("#found a", page) : [], trouble };
}

/** @param {string} text @param {(listing: import("./chooser.js").Listing) => void} show */
async function list(text, show) {
  const controls = controlsLike(text);
  show({ options: controls });
  if (!text.trim()) return;
  await new Promise((waited) => setTimeout(waited, TYPING_MS));
  if (text !== palette.filter.value) return;
  const [items, workspaces] = await Promise.all([itemsLike(text), workspacesLike(text)]);
  const others = workspaces.options.filter((option) => !option.ariaCurrent);
  for (const option of others) {
    option.removeAttribute("data-highlighted");
    all(".count", option)[0]?.prepend("Workspace, ");
  }
  const options = [...controls, ...others, ...items.options];
  show({ options, note: items.trouble ?? (options.length > 0 ? "" : "Nothing matches.") });
}

/** @param {HTMLElement} option */
function choose(option) {
  const action = actions.get(option);
  if (action) action();
  else go(option.getAttribute("href") ?? "/");
}

const palette = new Chooser("palette", list, choose);

export const openPalette = () => palette.open();
