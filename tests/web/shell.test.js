// What holds on every page: repeats, typing, where the eye is, live updates and the palette.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { eventually, startServer } from "../support/harness.js";
import { startLink } from "./link.js";
import { PHONE, apiOf, hasFocus, isLive, lacks, launch, newTab } from "./support.js";
import { press, shows, staysPut, visit } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const [browser, server] = await Promise.all([launch(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

const LAPTOP = { viewport: { width: 1366, height: 650 } };

let workspaces = 0;

/**
 * A new workspace with these TODOs, and a tab that reaches it over a link of its own.
 * @param {import("node:test").TestContext} t
 * @param {string[]} todos
 * @param {import("./support.js").Options} [options]
 */
async function start(t, todos, options) {
  const workspace = `w${++workspaces}`;
  const api = apiOf(server, workspace);
  for (const title of todos) await api("todo_create", { title });
  const link = await startLink(t, server.url);
  const page = await newTab(t, browser, [link.url], options);
  /** @param {string} path @param {string} [query] */
  const open = (path, query = "") => visit(page, `${path}?workspace=${workspace}${query}`);
  return { workspace, api, link, page, open };
}

/** Whether a tap in its middle would reach it. @param {Page} page @param {string} selector */
const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

/** @param {Page} page @param {string} name */
const button = (page, name) => page.getByRole("button", { name }).first();

/** @param {Page} page */
const isIdle = (page) => page.waitForSelector("html:not([data-busy])");

/** Has the next form carried out, and its reply lost. @param {Page} page */
function loseNextReply(page) {
  let isLost = false;
  return page.route("**/*", async (route) => {
    if (isLost || route.request().method() !== "POST") return route.fallback();
    isLost = true;
    await route.fetch({ headers: await route.request().allHeaders() });
    await route.abort();
  });
}

test("a form whose reply was lost is sent again, and acts once", async (t) => {
  const { api, page, open } = await start(t, ["One"]);
  await open("/todos", "&id=T-1");
  for (const expected of [1, 2]) {
    await loseNextReply(page);
    await page.fill(".reply textarea", "Same words");
    await press(page, "Control+Enter");
    await shows(page, ".toast", "nothing is done twice");
    await press(page, "Control+Enter");
    await shows(page, ".toast", "Commented on T-1");
    assert.equal((await api("todo_comments", { id: "T-1" })).total, expected);
  }
});

test("a button that appears under the pointer or the focus does not take a repeat", async (t) => {
  const { api, page, open } = await start(t, ["One", "Two"]);
  for (const id of ["T-1", "T-2"]) {
    await open("/todos", `&id=${id}`);
    const box = await button(page, "Complete").boundingBox();
    assert(box);
    await button(page, "Complete").focus();
    // The repeat comes the moment that the reply is shown.
    await page.evaluate(() => {
      const repeat = () =>
        document
          .querySelector("main [aria-disabled]")
          ?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
      const toasts = /** @type {Element} */ (document.getElementById("toasts"));
      new MutationObserver(() => Reflect.set(window, "wasTaken", repeat())).observe(toasts, {
        childList: true,
      });
    });
    if (id === "T-1") await page.mouse.click(box.x + box.width - 20, box.y + 10);
    else await press(page, "Enter");
    await shows(page, ".toast", `Completed ${id}`);
    if (id === "T-1")
      assert.equal(await page.evaluate(() => Reflect.get(window, "wasTaken")), false);
    await isIdle(page);
    assert.equal((await api("todo_get", { id })).status, "done");
  }
  await open("/todos", "&id=T-1");
  await button(page, "Reopen").dblclick({ delay: 150 });
  await shows(page, ".toast", "Reopened T-1");
  await isIdle(page);
  assert.equal((await api("todo_get", { id: "T-1" })).status, "open");
});

test("a new token's secret comes into view, and no later form wipes it", async (t) => {
  const { api, page, open } = await start(t, ["One"], LAPTOP);
  for (let number = 0; number < 15; number += 1) await api("token_create", { name: `t${number}` });
  await open("/settings");
  for (const name of ["first", "second"]) {
    await page.getByLabel("What it is for").fill(name);
    await press(page, "Enter", "Enter");
    await shows(page, ".secret", name);
    assert(await isInView(page, `.secret:has-text("${name}")`));
  }
  await button(page, "Make a token").click();
  await isIdle(page);
  assert.equal(await page.locator(".secret").count(), 2);
  assert.equal((await api("token_list")).total, 17);
});

for (const [size, options] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
  test(`on a ${size}, a refusal is in view and a notice covers nothing`, async (t) => {
    const { api, page, open } = await start(t, ["Old"], options);
    await open("/todos", "&id=T-1&form=edit");
    await page.fill("[name=title]", "Mine");
    await page.fill("[name=repeat]", "whenever");
    await press(page, "Enter");
    await hasFocus(page, "[name=repeat][aria-invalid]");
    assert(await isInView(page, "#edit [role=alert]"));
    assert(await isInView(page, "[name=repeat]"));

    await page.fill("[name=repeat]", "");
    await api("todo_update", { id: "T-1", title: "Theirs" });
    await press(page, "Enter");
    await shows(page, ".theirs", "Theirs");
    assert(await isInView(page, "#edit [role=alert]"));
    await press(page, "Enter", "Control+Enter");
    await isIdle(page);
    assert.equal((await api("todo_get", { id: "T-1" })).title, "Theirs");

    await button(page, "Save mine").click();
    await shows(page, ".toast", "Saved T-1");
    const [main, toast] = await Promise.all(
      ["#main", ".toast"].map((it) => page.locator(it).boundingBox()),
    );
    assert(main && toast && main.y + main.height <= toast.y);
  });
}

test("what is typed while a reply or a page is on its way is kept for it", async (t) => {
  const { api, link, page, open } = await start(t, ["One", "Two"]);
  await open("/todos", "&id=T-1");
  await page.fill(".reply textarea", "First");
  link.hold();
  await press(page, "Control+Enter");
  await page.keyboard.type(" Second");
  link.release();
  await shows(page, ".comment", "First");
  assert.equal(await page.inputValue(".reply textarea"), "Second");
  await press(page, "Control+Enter");
  await shows(page, ".comment", "Second");

  await press(page, "Escape");
  link.hold();
  await page.keyboard.type("cdelete the big cachex");
  await press(page, "Backspace", "Enter");
  link.release();
  await shows(page, ".toast", "Added T-3");
  assert.equal((await api("todo_get", { id: "T-3" })).title, "delete the big cache");

  link.hold();
  await page.click("#row-T-2 a");
  await page.keyboard.type("e, too\n");
  link.release();
  await shows(page, ".toast", "Saved T-2");
  const { items } = await api("todo_list");
  const titles = items.map((/** @type {{ title: string }} */ todo) => todo.title);
  assert.deepEqual(titles, ["One", "Two, too", "delete the big cache"]);

  await press(page, "c");
  await page.fill("[name=title]", "Four");
  link.hold();
  await page.keyboard.type("\nFive");
  link.release();
  await shows(page, ".toast", "It is kept in that form");
  await press(page, "c");
  await hasFocus(page, "[name=title]");
  assert.equal(await page.inputValue("[name=title]"), "Five");
});

test("a menu or a checkbox that was changed is a draft too", async (t) => {
  const { page, open } = await start(t, ["One"]);
  const asks = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await open("/todos", "&id=T-1&form=edit");
  for (const [priority, expected] of /** @type {const} */ ([
    ["high", true],
    ["medium", false],
  ])) {
    await page.selectOption("#edit [name=priority]", priority);
    assert.equal(await asks(), expected);
  }
  await open("/settings");
  for (const expected of [true, false]) {
    await page.locator("[name=weekend]").first().click();
    assert.equal(await asks(), expected);
  }
});

test("eight visible tabs are all live, and all answer a click", async (t) => {
  const { workspace, api, page } = await start(t, ["One"]);
  const tabs = [page];
  while (tabs.length < 8) tabs.push(await page.context().newPage());
  for (const tab of tabs) await visit(tab, `/todos?workspace=${workspace}`);
  await api("todo_create", { title: "Two" });
  for (const tab of tabs) await shows(tab, ".row", "Two");
  for (const tab of tabs) {
    await tab.click("#row-T-2 a");
    await shows(tab, ".detail h2", "Two");
  }
});

test("an outage's error goes with it, and a question asked meanwhile is answered", async (t) => {
  const { link, page, open } = await start(t, ["One"]);
  await open("/time", "&time=2031-07-01+09:00&in=Berlin&to=Tokyo");
  link.cut();
  await page.fill("[name=to]", "New York");
  await shows(page, ".toast", "did not answer");
  link.mend();
  await shows(page, "#convert", "03:00 in America/New_York");
  await lacks(page, ".toast");
  assert.match(page.url(), /New\+York/);
});

test("a hung server is not called live, and the clocks move with the minute", async (t) => {
  const { link, page, open } = await start(t, ["One"]);
  await page.clock.install();
  await open("/time");
  const minuteEnds = Number(await page.getAttribute("body", "data-minute-ends"));
  assert(minuteEnds > 0 && minuteEnds <= 60_000);
  link.hold();
  await page.clock.runFor(11_000);
  await shows(page, "#status", "reconnecting");
  link.release();
  await isLive(page);

  // A page that says that its minute is ending is loaded again then, and not 20 seconds later.
  await page.route(/\/time\?/, async (route) => {
    const body = await (await route.fetch()).text();
    await route.fulfill({
      body: body.replace(/minute-ends="\d+"/, 'minute-ends="700"'),
      contentType: "text/html",
    });
  });
  await page.click("#tabs .tab[href^='/time']");
  await page.waitForSelector("body[data-minute-ends='700']");
  await page.waitForRequest(/\/time\?/, { timeout: 5000 });
});

test("a page follows its workspace through a renaming, a deletion and a restoring", async (t) => {
  const { workspace, api, page, open } = await start(t, ["One"]);
  await open("/todos", "&form=new");
  const stayed = await staysPut(page);
  await page.fill("[name=title]", "Two");
  await api("workspace_update", { name: "renamed" });
  await shows(page, "#workspace", "renamed");
  await press(page, "Enter");
  await shows(page, ".row", "Two");
  assert.match(page.url(), /workspace=renamed/);
  assert.equal((await api("workspace_get")).renamed_to, "renamed", `${workspace} was made anew`);

  const renamed = apiOf(server, "renamed");
  await renamed("workspace_delete");
  await shows(page, "#status", "deleted");
  await shows(page, "main", "was deleted");
  await renamed("workspace_restore");
  await shows(page, ".row", "Two");
  await stayed();
});

test("Back goes up from a shared link and stays there, and passes over a section", async (t) => {
  const { page, open } = await start(t, ["One"]);
  await open("/todos", "&id=T-1");
  await press(page, "b");
  await lacks(page, ".detail");
  await press(page, "b");
  await shows(page, "h1", "Overview");
  await press(page, "g", "t");
  await shows(page, "h1", "TODOs");
  await press(page, "g", "s");
  await page.click(".views a[href='#tokens']");
  await eventually("the section is in view", () => isInView(page, "#tokens h2"));
  await press(page, "b");
  await shows(page, "h1", "TODOs");
});

test("J goes on from a row that has left, and a new page of rows starts at its top", async (t) => {
  const titles = Array.from({ length: 360 }, (_, index) => `Number ${index + 1}`);
  const { api, page, open } = await start(t, titles);
  await open("/todos", "&id=T-30");
  await press(page, "d");
  await shows(page, ".toast", "Completed T-30");
  await press(page, "j");
  await hasFocus(page, "#row-T-31 a");
  await api("todo_delete", { id: "T-31" });
  await hasFocus(page, "#row-T-32 a");

  await open("/todos", "&rows=300");
  await page.getByRole("link", { name: "Next page" }).click();
  await hasFocus(page, "#row-T-303 a");
  assert(await isInView(page, "#row-T-303"));
});

test("a tick goes with its row, is locked by a question, and a key reaches its bar", async (t) => {
  const { api, page, open } = await start(t, []);
  for (const title of ["Login loops", "Search crashes", "Slow upload"]) {
    await api("triage_report", { title });
  }
  await open("/triage");
  await page.getByLabel("Tick G-1").click();
  await api("triage_run", { group: "G-1" });
  await lacks(page, "#groups #row-G-1");
  await page.getByLabel("Tick G-2").click();
  await page.getByLabel("Tick G-3").click();
  await shows(page, "#ticked", /^2 groups$/);
  await press(page, ".", "Enter");
  await page.waitForSelector("#question");
  assert(await page.getByLabel("Tick G-2").isDisabled());
});

test("the palette does what the page offers, goes anywhere and finds anything", async (t) => {
  const { api, page, open } = await start(t, ["Pack boxes", "Ship boxes"]);
  await apiOf(server, "elsewhere")("todo_create", { title: "Far away" });
  /** @param {string} text */
  async function run(text) {
    await press(page, "Control+k");
    await page.keyboard.type(`${text}\n`);
  }
  await open("/overview");
  await run("ship");
  await shows(page, ".detail h2", "Ship boxes");
  await run("high");
  await shows(page, ".toast", "T-2 is now high");
  await run("t-1");
  await shows(page, ".detail h2", "Pack boxes");
  await run("edit");
  await hasFocus(page, "[name=title]");
  await press(page, "Escape");
  await lacks(page, "#edit");
  await run("comment");
  await hasFocus(page, ".reply textarea");
  await run("compl");
  await shows(page, ".toast", "Completed T-1");
  await run("undo");
  await shows(page, ".toast", "T-1");
  await eventually(
    "it is undone",
    async () => (await api("todo_get", { id: "T-1" })).status === "open",
  );
  await run("zzzz");
  await shows(page, "#palette", "Nothing matches");
  await press(page, "Escape");
  await run("settings");
  await shows(page, "h1", "Settings");
  await run("elsewh");
  await page.waitForURL("/settings?workspace=elsewhere");
});

test("a phone has a button for the palette, and More for the other tabs", async (t) => {
  const { page, open } = await start(t, ["One"], PHONE);
  await open("/todos");
  await page.tap("#show-more-tabs");
  await page.tap("#more-tabs a[href^='/settings']");
  await shows(page, "h1", "Settings");
  assert.equal(await page.locator("#more-tabs").isVisible(), false);
  await page.tap("#find");
  await page.getByRole("option", { name: "New TODO" }).tap();
  await hasFocus(page, "[name=title]");
});
