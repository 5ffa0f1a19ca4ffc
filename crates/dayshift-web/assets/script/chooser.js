// A dialog with a box and a list of options, of which the keys or a click choose one.

import { all, byId, inside } from "./dom.js";

/** @typedef {{ options: HTMLElement[], note?: string }} Listing */

export class Chooser {
  /** Enter waits for the list that goes with what has been typed. */
  #loading = Promise.resolve();
  #latest = 0;
  #id;
  #list;
  #choose;

  /**
   * @param {string} id The dialog's, with which those of its parts begin.
   * @param {(text: string, show: (listing: Listing) => void) => Promise<void>} list Shows the options
   *   for what was typed. It may show some at once, and then more after them.
   * @param {(option: HTMLElement) => void} choose
   */
  constructor(id, list, choose) {
    this.#id = id;
    this.#list = list;
    this.#choose = choose;
    this.dialog = /** @type {HTMLDialogElement} */ (byId(id));
    this.filter = /** @type {HTMLInputElement} */ (byId(`${id}-filter`));
    this.filter.addEventListener("input", () => this.#fill());
    this.dialog.addEventListener("keydown", (event) => this.#onKey(event));
    this.dialog.addEventListener("click", (event) => this.#onClick(event));
  }

  open() {
    if (this.dialog.open) return;
    for (const other of /** @type {HTMLDialogElement[]} */ (all("dialog[open]"))) other.close();
    this.filter.value = "";
    this.#fill();
    this.dialog.showModal();
  }

  get #options() {
    return all("[role=option]", this.dialog);
  }

  get #highlighted() {
    return this.#options.findIndex((option) => option.ariaSelected === "true");
  }

  #fill() {
    const ticket = ++this.#latest;
    // The old options stay until the new ones come, but Enter must not take one of them.
    this.#highlight(-1);
    this.#loading = this.#list(this.filter.value, (listing) => {
      if (ticket === this.#latest) this.#show(listing);
    });
  }

  /** @param {Listing} listing */
  #show({ options, note = "" }) {
    const kept = options.indexOf(this.#options[this.#highlighted]);
    const suggested = options.findIndex((option) => option.matches("[data-highlighted]"));
    for (const [index, option] of options.entries()) {
      Object.assign(option, { id: `${this.#id}-${index}`, tabIndex: -1, role: "option" });
    }
    byId(`${this.#id}-note`).textContent = note;
    byId(`${this.#id}-list`).replaceChildren(...options);
    this.#highlight(kept >= 0 ? kept : Math.max(suggested, 0));
  }

  /** @param {number} index */
  #highlight(index) {
    const options = this.#options;
    for (const [at, option] of options.entries()) option.ariaSelected = String(at === index);
    this.filter.setAttribute("aria-activedescendant", options[index]?.id ?? "");
    options[index]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement | undefined} option */
  #take(option) {
    if (!option || !this.dialog.open) return;
    this.dialog.close();
    this.#choose(option);
  }

  /** @param {KeyboardEvent} event */
  async #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    if (this.#highlighted < 0) await this.#loading;
    const count = this.#options.length;
    if (step) this.#highlight((this.#highlighted + step + count) % count);
    else this.#take(this.#options[this.#highlighted]);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const option = inside(event, "[role=option]");
    if (!option || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#take(option);
  }
}
