// Chromium, and pages that fail their test if they break the policy or reach another host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { DAYSHIFT, environment, newFolder, startServer } from "../support/harness.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Options */
/** @typedef {import("../support/harness.js").Server} Server */

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** The first of these programs that is on PATH. @param {string[]} names */
export function programOf(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = paths.find(existsSync);
  assert(found, `${names[0]} is not on PATH`);
  return found;
}

export function launch() {
  const executablePath = programOf("chromium");
  // Playwright turns the back-forward cache off, and people have it on.
  return chromium.launch({ executablePath, ignoreDefaultArgs: ["--disable-back-forward-cache"] });
}

/** A server whose default workspace holds the demo, after its agents have worked for a while. */
export function startDemo() {
  const DAYSHIFT_HOME = newFolder();
  const env = environment(DAYSHIFT_HOME, { DAYSHIFT_HOME });
  execFileSync(DAYSHIFT, ["demo", "--pace", "0", "--moves", "8"], { env, stdio: "pipe" });
  const claim = ["todo", "claim", "--agent", "ada", "--workspace", "dayshift-demo"];
  execFileSync(DAYSHIFT, claim, { env, stdio: "pipe" });
  return startServer({ DAYSHIFT_HOME, DAYSHIFT_WORKSPACE: "dayshift-demo" });
}

/** @param {import("playwright-core").BrowserContext} context @param {string} folder */
function serveAssetsFrom(context, folder) {
  /** @param {string} file */
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const sheets = read("../src/assets.rs").match(/(?<=^ +")[\w-]+\.css(?=",$)/gm) ?? [];
  return context.route(/\/assets\/.*\.(css|js)$/, (route) => {
    const name = basename(route.request().url());
    if (name.endsWith(".js")) return route.fulfill({ path: join(folder, "script", name) });
    const body = sheets.map((sheet) => read(`style/${sheet}`)).join("");
    return route.fulfill({ body, contentType: "text/css" });
  });
}

/**
 * A tab in a new profile, which is checked and closed when the test ends.
 * @param {Pick<import("node:test").TestContext, "after">} test
 * @param {import("playwright-core").Browser} browser
 * @param {string[]} origins The server's, and then any other that it may reach.
 * @param {Options} [options]
 */
export async function newTab(test, browser, origins, options = {}) {
  const viewport = { width: 1440, height: 900 };
  const context = await browser.newContext({ baseURL: origins[0], viewport, ...options });
  context.setDefaultTimeout(Number(process.env.DAYSHIFT_WEB_TIMEOUT_MS ?? 60_000));
  const assets = process.env.DAYSHIFT_WEB_ASSETS;
  if (assets) await serveAssetsFrom(context, assets);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
  context.on("console", (line) => {
    if (/Content.Security.Policy/i.test(line.text())) faults.push(line.text());
  });
  context.on("request", (request) => {
    if (!origins.includes(new URL(request.url()).origin)) faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

/** Opens an address, and waits until its updates are arriving. @param {Page} page @param {string} path */
export async function visit(page, path) {
  await page.goto(path);
  await isLive(page);
}

/** @param {Page} page */
export const isLive = (page) => page.waitForSelector("#status[data-state=live]");

/**
 * Waits until something on the page has these words.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const shows = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

/** Waits until nothing matches. @param {Page} page @param {string} selector */
export const lacks = (page, selector) =>
  page.locator(selector).first().waitFor({ state: "detached" });

/** Waits until this has the focus. @param {Page} page @param {string} selector */
export const hasFocus = (page, selector) => page.waitForSelector(`${selector}:focus`);

/** @param {Page} page @param {string[]} keys */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * Calls that must succeed, in one workspace.
 * @param {Server} server
 * @param {string} workspace
 * @param {string} [token]
 * @returns {(name: string, args?: object) => Promise<any>}
 */
export const apiOf = (server, workspace, token) => async (name, args) => {
  const { status, body } = await server.call(name, { workspace, ...args }, token);
  assert.equal(status, 200, JSON.stringify(body));
  return body;
};

/** Marks the document, and gives a check that it is still the same one. @param {Page} page */
export async function staysPut(page) {
  const born = () => page.evaluate(() => performance.timeOrigin);
  const first = await born();
  return async () => assert.equal(await born(), first, "another document was loaded");
}
