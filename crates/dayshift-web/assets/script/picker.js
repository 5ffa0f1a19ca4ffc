// The workspace picker. The server filters and orders it, as it is for the terminal.

import { Chooser } from "./chooser.js";
import { all, byId } from "./dom.js";
import { leave, load } from "./pages.js";

/** Links to the workspaces whose names hold `text`. @param {string} text */
export async function workspacesLike(text) {
  const url = new URL(byId("workspace").getAttribute("href") ?? "", location.href);
  url.searchParams.set("q", text);
  const { page, reason } = await load(url);
  const options = page ? all("#workspaces a.open", page) : [];
  const note = options.length > 0 ? "" : (page?.querySelector("main p")?.textContent ?? reason);
  return { options, note };
}

const picker = new Chooser(
  "picker",
  async (text, show) => show(await workspacesLike(text)),
  (option) => option.ariaCurrent || leave(option.getAttribute("href") ?? "/"),
);

/** Opens it, with the present workspace highlighted. */
export const openPicker = () => picker.open();
