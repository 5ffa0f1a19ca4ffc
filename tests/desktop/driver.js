// Just enough of W3C WebDriver to steer the window through WebKitWebDriver.

import assert from "node:assert/strict";

import { eventually, freePort } from "../support/harness.js";
import { end } from "./desktop.js";

/**
 * Starts `program` under the driver's control.
 * @param {import("./desktop.js").Desktop} desktop
 * @param {string} program
 * @param {Record<string, string>} settings
 */
export async function drive(desktop, program, settings) {
  const port = await freePort();
  const driver = desktop.start("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], settings);
  let base = `http://127.0.0.1:${port}`;
  /** @type {(path: string, body?: object) => Promise<any>} */
  const send = async (path, body) => {
    const response = await fetch(
      base + path,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = /** @type {{ value: any }} */ (await response.json());
    assert(response.ok, `${path}: ${JSON.stringify(value)}`);
    return value;
  };
  await eventually("the driver listens", () => send("/status").catch(() => false));
  const alwaysMatch = { "webkitgtk:browserOptions": { binary: program, args: ["--webdriver"] } };
  base += `/session/${(await send("/session", { capabilities: { alwaysMatch } })).sessionId}`;

  /** @param {string} selector */
  const find = async (selector) => {
    const query = { using: "css selector", value: selector };
    const look = async () => (await send("/elements", query).catch(() => []))[0];
    return `/element/${Object.values(await eventually(`there is a ${selector}`, look))[0]}`;
  };
  /** @type {(script: string) => Promise<any>} */
  const evaluate = (script) => send("/execute/sync", { script: `return ${script}`, args: [] });
  return {
    find,
    evaluate,
    /** @param {string} selector */
    click: async (selector) => send(`${await find(selector)}/click`, {}),
    /** @type {(selector: string, text: string) => Promise<unknown>} */
    type: async (selector, text) => send(`${await find(selector)}/value`, { text }),
    /** @param {string} text */
    shows: (text) =>
      eventually(`the page says ${text}`, async () =>
        (await evaluate("document.body.innerText").catch(() => "")).includes(text),
      ),
    /** @param {string} path */
    visit: async (path) => send("/url", { url: new URL(path, await send("/url")).href }),
    /** Closes the window as its user would, and waits for the program to end. */
    async close() {
      for (const { id } of await desktop.windows()) await desktop.run("wmctrl", ["-i", "-c", id]);
      await eventually("the window closes", async () => !(await desktop.windows()).length);
      await end(driver);
    },
  };
}
