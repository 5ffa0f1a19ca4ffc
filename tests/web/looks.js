// How a page looks: whether it is accessible, and whether anything is cut off.
// With DAYSHIFT_WEB_PICTURES set to a folder, each look leaves a screenshot there.

import assert from "node:assert/strict";
import axe from "axe-core";

/** @typedef {import("./support.js").Page} Page */

export const PICTURES = process.env.DAYSHIFT_WEB_PICTURES;
export const FIRST_LOAD_BYTES = 150_000;

/** What must never scroll sideways. */
const FRAMES =
  "body, #top, #tabs, .page, .sheet, .pane, :is(.inbox, .even) .scroll, .file, .decide";

/**
 * What axe-core finds serious, and whatever is too wide.
 * @param {Page} page
 * @param {string} name
 */
export async function findings(page, name, coloursOnly = false) {
  if (PICTURES) await page.screenshot({ path: `${PICTURES}/${name.replace(/\W+/g, "-")}.png` });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const look = async (/** @type {{ coloursOnly: boolean, frames: string }} */ asked) => {
    const checker = /** @type {typeof axe} */ (Reflect.get(window, "axe"));
    const only = asked.coloursOnly ? { runOnly: ["color-contrast"] } : {};
    const options = { ...only, preload: false, resultTypes: ["violations"] };
    const { violations } = await checker.run(/** @type {axe.RunOptions} */ (options));
    const serious = violations.filter((it) => it.impact === "serious" || it.impact === "critical");
    const frames = [...document.querySelectorAll(asked.frames)];
    const cut = frames.filter((it) => it.scrollWidth > it.clientWidth);
    return [
      ...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ...cut.map((it) => `too wide: ${it.className}`),
    ];
  };
  const found = await page.evaluate(look, { coloursOnly, frames: FRAMES });
  return found.map((finding) => `${name}: ${finding}`);
}

/** Fails on any of the `findings`. @param {Page} page @param {string} name */
export const looksRight = async (page, name) => assert.deepEqual(await findings(page, name), []);
