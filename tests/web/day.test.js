// A person's day in Firefox and Chromium: wide and narrow, on a slow link, and on a team's server.
//
// Playwright cannot drive a stock Firefox, so Puppeteer drives both.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, startServer } from "../support/harness.js";
import { startStack } from "../team/stack.js";
import { startLink } from "./link.js";
import { apiOf, programOf } from "./support.js";

/** @typedef {(name: string, args?: object) => Promise<any>} Api */

const WIDE = { width: 1366, height: 650 };
const NARROW = { width: 390, height: 844 };
const SLOW = { latencyMs: 300, bytesPerSecond: 50_000 };

// The team's certificate is one that the test has just made.
const usual = { acceptInsecureCerts: true };
const [firefox, chromium, server] = await Promise.all([
  puppeteer.launch({
    ...usual,
    browser: "firefox",
    executablePath: programOf("firefox-esr", "firefox"),
  }),
  puppeteer.launch({ ...usual, executablePath: programOf("chromium"), args: ["--no-sandbox"] }),
  startServer(),
]);
after(() => Promise.all([firefox.close(), chromium.close(), server.stop()]));

/**
 * What a person does with a tab, which fails the test if its script throws.
 * @param {import("node:test").TestContext} t
 * @param {import("puppeteer-core").Browser} browser
 * @param {import("puppeteer-core").Viewport} viewport
 */
async function newPerson(t, browser, viewport) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.DAYSHIFT_WEB_TIMEOUT_MS ?? 60_000));
  await page.setViewport(viewport);
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (fault) => faults.push(fault));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  /** Waits for something that can be seen and used, with these words. @param {string} selector */
  async function see(selector, words = "") {
    /** @type {(selector: string, words: string) => Element | undefined} */
    const find = (selector, words) =>
      [...document.querySelectorAll(selector)].find(
        (it) => it.checkVisibility() && !it.ariaDisabled && it.textContent?.includes(words),
      );
    const found = await page
      .waitForFunction(find, { polling: 50 }, selector, words)
      .catch(async () => {
        assert.fail(
          `No ${selector} says "${words}" in: ${JSON.stringify(await page.evaluate("document.body.innerText"))}`,
        );
      });
    return /** @type {import("puppeteer-core").ElementHandle} */ (found);
  }
  return {
    page,
    see,
    /** @param {string} selector */
    click: async (selector, words = "") => (await see(selector, words)).click(),
    /** @param {string} text */
    type: (text) => page.keyboard.type(text),
    /** Has the palette do or find something. @param {string} text */
    async run(text) {
      await (await see("#find")).click();
      await page.keyboard.type(`${text}\n`);
    },
  };
}

/** @param {Awaited<ReturnType<typeof newPerson>>} person @param {Api} api */
async function liveADay({ see, click, type, run }, api) {
  await see("#status[data-state=live]");
  await type("cWrite the release notes\n");
  await see(".detail h2", "Write the release notes");

  await click(".reply textarea");
  await type("By Friday");
  await api("todo_update", { id: "T-1", comment: "From an agent" });
  await see(".comment", "From an agent");
  await click(".reply button");
  await see(".comment", "By Friday");

  await run("edit");
  await see("[name=title]:focus");
  await type(" today");
  await api("todo_update", { id: "T-1", title: "Write the notes" });
  await click("#edit button", "Save");
  await see("#edit [role=alert]:focus");
  await click("#edit button", "Save mine");
  await see(".detail h2", "Write the release notes today");

  await click("button", "Complete");
  await see(".toast", "Completed T-1");
  await click(".toast button", "Undo");
  await eventually(
    "it is open again",
    async () => (await api("todo_get", { id: "T-1" })).status === "open",
  );

  for (const title of ["Login loops", "Search crashes"]) await api("triage_report", { title });
  await click(".tab", "Triage");
  await click("[name=tick][value^=R-1]");
  await click("[name=tick][value^=R-2]");
  await click("button", "Consolidate");
  await click("#question button");
  await see("#groups .row", "2 reports");

  await run("release");
  await see(".detail h2", "Write the release notes today");

  await api("todo_ask", { id: "T-1", question: "For whom?", options: ["Customers", "Staff"] });
  await see(".tab .waiting", "1");
  await click(".tab", "Inbox");
  await click("#inbox-list button", "Staff");
  await see(".empty", "Nothing needs you");
  await api("todo_complete", { id: "T-1", review: true, summary: "They are written" });
  await click("#inbox-list .open", "They are written");
  await click(".decide button", "Approve");
  await see(".toast", "Approved T-1, which is done");
}

/** @param {Awaited<ReturnType<typeof newPerson>>} person @param {Api} api */
async function mindTheCrew({ see, click }, api) {
  const { id } = await api("todo_create", { title: "Trim the feed" });
  await api("todo_ask", { id, question: "How many posts?", options: ["Ten", "All of them"] });
  await see(".tab[href^='/inbox']", "1");
  await click(".tab", "Inbox");
  await click("button", "All of them");
  await see("main", "Nothing needs you");

  const { lease } = await api("todo_claim", { id, agent: "ann" });
  await api("todo_complete", { id, lease, review: true, summary: "The feed keeps every post" });
  await click(`#inbox-${id} .open`);
  await see(".sheet", "The feed keeps every post");
  await click("button", "Approve");
  await see("main", "Nothing needs you");
  assert.equal((await api("todo_get", { id })).status, "done");

  await api("crew_publish", { run: "night", report: { machine: "m", branch: "b", workers: 1 } });
  await click(".tab", "Crew");
  await click("summary", "Pause");
  await click("button", "Pause the crew");
  await click("button", "Resume the crew");
  await see("summary", "Pause");
}

for (const [name, browser, viewport, speed] of /** @type {const} */ ([
  ["Firefox on a laptop", firefox, WIDE, {}],
  ["Firefox on a phone with a slow link", firefox, NARROW, SLOW],
  ["Chromium on a laptop with a slow link", chromium, WIDE, SLOW],
])) {
  test(`a day in ${name}`, async (t) => {
    const link = await startLink(t, server.url, speed);
    const person = await newPerson(t, browser, viewport);
    await person.page.goto(`${link.url}/todos?workspace=${name}`);
    await liveADay(person, apiOf(server, name));
    await mindTheCrew(person, apiOf(server, name));
  });
}

test("a day signed in, on two replicas with PostgreSQL behind nginx", async (t) => {
  const stack = await startStack(t);
  for (const [workspace, browser, viewport] of /** @type {const} */ ([
    ["firefox", firefox, WIDE],
    ["chromium", chromium, NARROW],
  ])) {
    await t.test(workspace, async (t) => {
      /** @type {Api} */
      const api = async (name, args) => {
        const sending = { token: stack.ownerToken, body: { workspace, ...args } };
        const { status, body } = await stack.send(`${stack.url}/api/v1/${name}`, sending);
        assert.equal(status, 200, body);
        return JSON.parse(body);
      };
      const person = await newPerson(t, browser, viewport);
      await person.page.goto(`${stack.url}/todos?workspace=${workspace}`);
      await person.click("[name=login]");
      await Promise.all([person.page.waitForNavigation(), person.type("admin\n")]);
      await liveADay(person, api);
      await mindTheCrew(person, api);
    });
  }
});
