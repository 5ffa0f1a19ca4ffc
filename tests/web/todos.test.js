// All that a person does to TODOs: steps, subtasks, many at once, the board, and taking it back.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startServer } from "../support/harness.js";
import { PHONE, apiOf, hasFocus, lacks, launch, newTab, press } from "./support.js";
import { shows, staysPut, visit } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const [browser, server] = await Promise.all([launch(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

let workspaces = 0;

/**
 * A new workspace with TODOs of these titles, and a tab to see it in.
 * @param {import("node:test").TestContext} t
 * @param {string[]} titles
 * @param {import("./support.js").Options} [options]
 */
async function start(t, titles, options) {
  const workspace = `w${++workspaces}`;
  const api = apiOf(server, workspace);
  for (const title of titles) await api("todo_create", { title });
  const page = await newTab(t, browser, [server.url], options);
  /** @param {string} path @param {string} [query] */
  const open = (path, query = "") => visit(page, `${path}?workspace=${workspace}${query}`);
  /** @param {string} id */
  const get = (id) => api("todo_get", { id });
  return { workspace, api, get, page, open };
}

/** Keeps a page from learning of changes, as a slow link does. @param {Page} page */
const freeze = (page) =>
  page.route(/\/todos/, (route) =>
    route.request().method() === "GET" ? undefined : route.continue(),
  );

/** @param {Page} page @param {string} name */
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page @param {string} selector */
async function middleOf(page, selector) {
  const box = await page.locator(selector).boundingBox();
  assert(box, selector);
  return { x: box.x + box.width / 2, y: box.y + Math.min(box.height / 2, 200) };
}

/** Picks a card up with the mouse, and holds it over a column. @param {Page} page @param {string} card @param {string} column */
async function carry(page, card, column) {
  const from = await middleOf(page, card);
  const to = await middleOf(page, `#column-${column}`);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.waitForSelector(".ghost");
}

test("steps are added, reworded, moved and removed, and ticked by their text", async (t) => {
  const { api, get, page, open } = await start(t, ["Ship"]);
  const steps = async () =>
    (await get("T-1")).checklist.map((/** @type {any} */ it) => (it.done ? "+" : "") + it.text);
  await open("/todos", "&id=T-1");
  await page.getByLabel("New step").focus();
  for (const text of ["Tset", "Build", "Spare"]) {
    await page.keyboard.type(`${text}\n`);
    await shows(page, ".steps", text);
  }
  await page.getByLabel("Change step 1").click();
  await page.locator(".menu[open] [name=reworded]").fill("Test");
  await press(page, "Enter");
  await shows(page, ".toast", "Reworded a step");
  await page.getByLabel("Change step 2").click();
  await click(page, "Move up");
  await shows(page, ".steps li:first-child", "Build");
  await page.getByLabel("Change step 3").click();
  await click(page, "Remove");
  await shows(page, ".toast", "Removed a step");
  assert.deepEqual(await steps(), ["Build", "Test"]);

  await freeze(page);
  await api("todo_update", { id: "T-1", checklist: ["Plan", "Build", "Test"] });
  await page.getByRole("checkbox", { name: "Build" }).click();
  await shows(page, "h3", "1 of 3");
  assert.deepEqual(await steps(), ["Plan", "+Build", "Test"]);
});

test("a TODO that was claimed since it was shown is not cancelled", async (t) => {
  const { api, get, page, open } = await start(t, ["One"]);
  await open("/todos", "&id=T-1");
  await freeze(page);
  await api("todo_claim", { agent: "builder" });
  await page.locator(".detail").getByText("More").click();
  await click(page, "Cancel it");
  await shows(page, ".toast.bad", "T-1 has changed meanwhile: claimed by builder");
  await shows(page, ".detail .holder", "builder");
  assert.equal((await get("T-1")).status, "claimed");
});

test("a plan becomes a tree, which shows its progress as agents work", async (t) => {
  const { api, page, open } = await start(t, []);
  await open("/todos");
  await page.getByRole("link", { name: "Add several" }).click();
  await page.fill("[name=outline]", "Orders\n  Table\n    Migration\n  Page");
  await page.getByLabel("Each waits for the one before it").check();
  await page.getByRole("button", { name: "Add TODOs" }).click();
  await shows(page, "#subtask-T-2 #subtask-T-3", "Migration");
  await shows(page, "#subtask-T-4", "blocked");
  await page.getByLabel("New subtask").fill("Docs");
  await press(page, "Enter");
  await shows(page, "#subtask-T-5", "Docs");
  await api("todo_complete", { id: "T-5" });
  await shows(page, "h3", "1 of 3 done");
  await page.click("#subtask-T-3 a");
  await shows(page, ".ancestors", /Orders.*Table/);
});

test("an edit keeps what it does not show, and reads dates in the workspace's zone", async (t) => {
  const { api, get, page, open } = await start(t, ["A", "B"], { timezoneId: "Asia/Tokyo" });
  await api("workspace_update", { timezone: "Europe/Berlin" });
  await api("requirement_save", { id: "FR-1", title: "Log in once" });
  await api("todo_create", { title: "C", depends_on: ["T-1"], labels: ["needs: a, b"] });
  await api("todo_delete", { id: "T-1" });
  await open("/todos", "&id=T-3&form=edit");
  await page.getByLabel("Due").fill("today 6pm");
  await shows(page, "#due-reading", "18:00 (Europe/Berlin)");
  await page.getByLabel("Labels").press("End");
  await page.keyboard.type(", ui");
  const boxes = {
    not_before: "2100-01-04",
    depends_on: "T-2",
    requirements: "fr-1",
    paths: "a/**",
  };
  for (const [name, text] of Object.entries(boxes)) await page.fill(`[name=${name}]`, text);
  await press(page, "Control+Enter");
  await shows(page, ".links", "Log in once");
  await shows(page, ".links li", /T-1.*deleted/);
  await api("todo_restore", { id: "T-1" });
  const todo = await get("T-3");
  assert.deepEqual(
    [todo.depends_on, todo.labels, todo.paths, todo.not_before.slice(0, 16)],
    [["T-1", "T-2"], ["needs: a, b", "ui"], ["a/**"], "2100-01-04T00:00"],
  );
  await page.getByRole("button", { name: /^Undo: .* changed it/ }).click();
  await shows(page, ".toast", "Undid the change to T-3");
  assert.deepEqual((await get("T-3")).depends_on, ["T-1"]);
});

test("ticked TODOs are changed together, with an account and Undo", async (t) => {
  const { api, get, page, open } = await start(t, ["One", "Two", "Three", "Four"]);
  await api("todo_claim", { id: "T-2", agent: "builder" });
  await open("/todos");
  await page.getByLabel("Tick T-1").click();
  await page.getByLabel("Tick T-3").click({ modifiers: ["Shift"] });
  await shows(page, "#ticked", "3 TODOs");
  await click(page, "Label…");
  await shows(page, "#question", "Labels of T-1, T-2, T-3");
  assert(await page.getByLabel("Tick T-4").isDisabled());
  await page.keyboard.type("ui");
  await click(page, "Add");
  await shows(page, ".toast", "Labelled 3 TODOs ui");
  assert.deepEqual((await get("T-4")).labels, []);

  await page.getByLabel("Tick T-4").click();
  await click(page, "Tick all that are listed");
  await click(page, "Delete");
  await shows(page, ".toast", /Deleted 3 of 4 TODOs.*T-2 is claimed/);
  await page.getByRole("button", { name: "Undo" }).click();
  await shows(page, ".toast", "Undid the change to 3 TODOs");
  assert.equal(await page.locator(".row").count(), 4);
});

test("a deleted TODO is restored from their list, and a moved one is followed", async (t) => {
  const { workspace, api, page, open } = await start(t, ["Gone", "Away"]);
  await api("todo_delete", { id: "T-1" });
  await open("/todos", "&id=T-2");
  await api("todo_move", { id: "T-2", to: `${workspace}-blog` });
  await shows(page, ".detail", `T-1 in ${workspace}-blog`);
  await press(page, "Escape");
  await lacks(page, ".detail");
  await page.getByLabel("State").selectOption("deleted");
  await click(page, "Restore T-1");
  await lacks(page, "#row-T-1");
  await page.click("#row-T-2 a");
  await page.waitForURL(`/todos?workspace=${workspace}-blog&id=T-1`);
  await shows(page, ".detail h2", "Away");
});

test("a card is dragged only where it may go, and one that is held asks first", async (t) => {
  const { api, get, page, open } = await start(t, ["One", "Two"]);
  await api("todo_claim", { id: "T-2", agent: "builder" });
  await open("/todos/board");
  const stayed = await staysPut(page);
  await carry(page, "#ready-T-1", "claimed");
  await page.waitForSelector("#column-claimed[data-drop=no]");
  await page.mouse.up();
  await carry(page, "#ready-T-1", "done");
  await press(page, "Escape");
  await page.mouse.up();
  assert.equal((await get("T-1")).version, 1);
  await carry(page, "#ready-T-1", "done");
  await page.mouse.up();
  await shows(page, "#column-done", "One");
  assert.equal(await page.locator(".detail").count(), 0);

  await carry(page, "#claimed-T-2", "ready");
  await page.mouse.up();
  await shows(page, ".menu[open]", "away from builder?");
  assert.equal((await get("T-2")).status, "claimed");
  await press(page, "Enter");
  await shows(page, "#column-ready", "Two");

  await carry(page, "#ready-T-2", "blocked");
  await api("todo_claim", { id: "T-2", agent: "tester" });
  await shows(page, "#column-claimed", "tester");
  await page.mouse.up();
  await shows(page, ".toast.bad", "claimed by tester");
  await stayed();
});

test("a card is moved with the keyboard", async (t) => {
  const { page, open } = await start(t, ["One"]);
  await open("/todos/board");
  await press(page, "j", "Shift+ArrowLeft");
  await shows(page, "#column-blocked", /One.*parked/);
  await hasFocus(page, "#blocked-T-1 a");
  await press(page, "Shift+ArrowRight");
  await shows(page, "#column-ready", "One");
});

test("a finger drags a card by its grip, and the board scrolls to meet it", async (t) => {
  const { api, page, open } = await start(t, ["One"], PHONE);
  await api("todo_park", { id: "T-1" });
  await open("/todos/board");
  const touch = await page.context().newCDPSession(page);
  const grip = await middleOf(page, "#blocked-T-1 .grip");
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [grip] });
  for (const x of [grip.x + 30, PHONE.viewport.width - 30]) {
    const touchPoints = [{ x, y: grip.y + 40 }];
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
  }
  await page.waitForSelector("#column-done[data-drop=here]");
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await shows(page, ".toast", "Completed T-1");
});

test("the graph around a TODO brings it into view", async (t) => {
  const { api, page, open } = await start(t, ["First"]);
  for (let number = 1; number < 30; number += 1) {
    await api("todo_create", { title: "Next", depends_on: [`T-${number}`] });
  }
  await open("/todos", "&id=T-30");
  await page.locator(".detail").getByRole("link", { name: "Graph" }).click();
  for (const load of [async () => {}, () => page.reload()]) {
    await load();
    await page.waitForFunction(() => {
      const box = document.getElementById("node-T-30")?.getBoundingClientRect();
      return box && box.left >= 0 && box.right <= innerWidth;
    });
  }
});

test("steps, ticked TODOs and the board work with no script", async (t) => {
  const { workspace, get, page } = await start(t, ["One", "Two"], { javaScriptEnabled: false });
  await page.goto(`/todos?workspace=${workspace}&id=T-1`);
  await page.getByLabel("New step").fill("Test");
  await press(page, "Enter");
  await page.getByRole("checkbox", { name: "Test" }).click();
  await shows(page, "h3", "1 of 1");
  await page.getByLabel("Tick T-2").check();
  await click(page, "Priority…");
  await page.locator("#question").getByRole("button", { name: "Low" }).click();
  await shows(page, ".toast", "T-2 is now low");
  assert.equal((await get("T-1")).priority, "medium");
  await page.getByRole("link", { name: "Board" }).click();
  await page.getByLabel("Move T-2").click();
  await page.getByRole("button", { name: /Complete\s*to Done/ }).click();
  await shows(page, "#column-done", "Two");
});
