// TODOs, triage, requirements, time and settings, as a person uses them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { eventually, startServer } from "../support/harness.js";
import { PHONE, apiOf, hasFocus, lacks, launch, newTab } from "./support.js";
import { press, shows, staysPut, visit } from "./support.js";

const [browser, server] = await Promise.all([launch(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

let workspaces = 0;

/**
 * A new workspace with these TODOs or reports, and a tab to see it in.
 * @param {import("node:test").TestContext} t
 * @param {{ todos?: string[], reports?: string[], options?: import("./support.js").Options }} [given]
 */
async function start(t, { todos = [], reports = [], options } = {}) {
  const workspace = `w${++workspaces}`;
  const api = apiOf(server, workspace);
  for (const title of todos) await api("todo_create", { title });
  for (const title of reports) await api("triage_report", { title });
  const page = await newTab(t, browser, [server.url], options);
  /** @param {string} path @param {string} [query] */
  const open = (path, query = "") => visit(page, `${path}?workspace=${workspace}${query}`);
  return { workspace, api, page, open };
}

test("the list starts with open TODOs, and every filter is in the address", async (t) => {
  const { api, page, open } = await start(t, { todos: ["Pack boxes", "Ship boxes", "Plan"] });
  await api("todo_complete", { id: "T-3" });
  await open("/todos");
  assert.equal(await page.getByLabel("Show Done").isChecked(), false);
  assert.equal(await page.locator(".row").count(), 2);
  await page.getByLabel("Show Done").check();
  await shows(page, ".row", "Plan");
  await press(page, "/");
  await page.keyboard.type("shi");
  await page.waitForURL(/q=shi\b/);
  await shows(page, "#todo-list", /^T-2\s*Ship boxes$/);
  await hasFocus(page, "#search");
  await page.reload();
  assert.deepEqual(await page.locator(".row .title").allTextContents(), ["Ship boxes"]);
  assert.equal(await page.getByLabel("Show Done").isChecked(), true);
});

test("the keyboard alone adds, finds, edits, completes and undoes", async (t) => {
  const { api, page, open } = await start(t, { todos: ["First", "Second"] });
  await open("/overview");
  const stayed = await staysPut(page);
  await press(page, "?");
  await shows(page, "#keys[open]", "Next and previous row");
  await press(page, "Escape", "c");
  await hasFocus(page, "[name=title]");
  await page.keyboard.type("Third\n");
  await shows(page, ".detail h2", "Third");
  await press(page, "k", "k", "j");
  await hasFocus(page, "#row-T-2 a");
  await press(page, "Enter");
  await shows(page, ".detail h2", "Second");
  await press(page, "e");
  await hasFocus(page, "[name=title]");
  await page.keyboard.type(", edited");
  await press(page, "Escape", "Escape", "Tab");
  assert.equal(await page.inputValue("[name=title]"), "Second, edited");
  await page.focus("[name=body]");
  await press(page, "Control+Enter");
  await shows(page, ".detail h2", "Second, edited");
  await press(page, "m");
  await page.keyboard.type("Looks right");
  await press(page, "Control+Enter");
  await shows(page, ".comment", "Looks right");
  assert.equal(await page.inputValue("[name=text]"), "");
  await press(page, "Escape", "d");
  await shows(page, ".toast", "Completed T-2");
  await press(page, "u");
  await shows(page, ".toast", "Undid the change to T-2");
  assert.equal((await api("todo_get", { id: "T-2" })).status, "open");
  await press(page, "Escape");
  await lacks(page, ".detail");
  await press(page, "g", "i");
  await shows(page, "h1", "Triage");
  await press(page, "b");
  await shows(page, "h1", "TODOs");
  await stayed();
});

test("a key changes nothing while another page is on its way", async (t) => {
  const { api, page, open } = await start(t, { todos: ["One", "Two"] });
  await open("/todos", "&id=T-1");
  /** @type {import("playwright-core").Route[]} */
  const held = [];
  await page.route(/id=T-2/, (route) => void held.push(route), { times: 1 });
  await page.click("#row-T-2 a");
  await eventually("the page is asked for", () => held.length > 0);
  await press(page, "d");
  await held[0].continue();
  await shows(page, ".detail h2", "Two");
  assert.equal((await api("todo_get", { id: "T-1" })).status, "open");
});

test("a due phrase is read as it is typed, and a conflict keeps what was typed", async (t) => {
  const { api, page, open } = await start(t, { todos: ["Old"] });
  await open("/todos", "&id=T-1&form=edit");
  await page.getByLabel("Due").fill("qqq");
  await page.waitForSelector("#due-reading .bad");
  await page.getByLabel("Due").fill("1 March 2100 5pm");
  await shows(page, "#due-reading", "Monday 1 March 2100 17:00");
  await page.getByLabel("Title").fill("Mine");
  await api("todo_update", { id: "T-1", title: "Theirs", labels: ["kept"] });
  await shows(page, ".row", "Theirs");
  await page.getByRole("button", { name: "Save" }).click();
  await shows(page, ".theirs", "Theirs");
  await api("todo_create", { title: "Meanwhile" });
  await shows(page, ".row", "Meanwhile");
  assert.equal(await page.getByLabel("Title").inputValue(), "Mine");
  await page.getByRole("button", { name: "Save mine" }).click();
  await shows(page, ".detail h2", "Mine");
  const { title, labels, due } = await api("todo_get", { id: "T-1" });
  assert.deepEqual([title, labels, due.slice(0, 16)], ["Mine", ["kept"], "2100-03-01T17:00"]);
});

test("a live update keeps the focus and a draft, even of a TODO that is deleted", async (t) => {
  const { api, page, open } = await start(t, { todos: ["One", "Two"] });
  await open("/todos", "&id=T-1");
  await page.getByLabel("Comment").fill("Half a thought");
  await press(page, "ArrowLeft");
  await api("todo_update", { id: "T-1", comment: "From an agent" });
  await shows(page, ".comment", "From an agent");
  await page.keyboard.type("!");
  await press(page, "Escape", "j");
  await api("todo_update", { id: "T-2", priority: "critical" });
  await page.waitForSelector("#row-T-2:first-child");
  await hasFocus(page, "#row-T-2 a");
  await api("todo_claim", { agent: "builder" });
  await shows(page, "#notice", "builder took T-2");
  await api("todo_delete", { id: "T-1" });
  await lacks(page, "#row-T-1");
  await page.getByRole("button", { name: "Comment" }).click();
  await shows(page, ".toast", "What you typed is still here");
  assert.equal(await page.getByLabel("Comment").inputValue(), "Half a though!t");
});

test("a form that is left half typed comes back, unless it was cancelled", async (t) => {
  const { page, open } = await start(t, { todos: ["One"] });
  await open("/todos", "&form=new");
  await page.getByLabel("Title").fill("Half");
  await page.click(".row a");
  await shows(page, ".detail h2", "One");
  await press(page, "c");
  assert.equal(await page.getByLabel("Title").inputValue(), "Half");
  await page.getByRole("link", { name: "Cancel" }).click();
  await lacks(page, ".detail");
  await press(page, "c");
  assert.equal(await page.getByLabel("Title").inputValue(), "");
});

test("the overview, the board and the graph lead to the TODO", async (t) => {
  const { api, page, open } = await start(t, { todos: ["Design"] });
  await api("todo_create", { title: "Build", depends_on: ["T-1"], due: "2020-01-01" });
  await open("/overview");
  await api("todo_claim", { agent: "builder" });
  await shows(page, "#agents", /Design.*builder.*left/);
  await page.getByRole("img", { name: "2 TODOs opened and 0 finished" }).waitFor();
  await page.click("#overdue a");
  await shows(page, ".detail h2", "Build");
  await page.getByRole("link", { name: "Board" }).click();
  await shows(page, "#column-blocked", "Build");
  await page.locator(".views").getByRole("link", { name: "Graph" }).click();
  const first = page.locator("#node-T-1");
  const then = page.locator("#node-T-2");
  assert(((await first.boundingBox())?.x ?? Infinity) < ((await then.boundingBox())?.x ?? 0));
  await first.click();
  await shows(page, ".detail h2", "Design");
});

const REPORTS = ["Login loops", "Search crashes", "Slow upload", "Wrong total"];

test("ticked rows are counted, moved and moved back without leaving the page", async (t) => {
  const { api, page, open } = await start(t, { reports: REPORTS });
  await open("/triage");
  const stayed = await staysPut(page);
  assert.equal(await page.locator("#ticks").isVisible(), false);
  await page.getByLabel("Tick R-1").click();
  await page.getByLabel("Tick R-3").click({ modifiers: ["Shift"] });
  await shows(page, "#ticked", /^3 reports$/);
  await api("triage_report", { title: "Broken link" });
  await shows(page, "#reports", "Broken link");
  assert.equal(await page.locator(".tick :checked").count(), 3);
  await page.getByLabel("Title of the new group").fill("One bug");
  await press(page, "Enter");
  await shows(page, "#question", "Move 3 reports into a new group, “One bug”?");
  assert.equal((await api("triage_list", { section: "groups" })).total, 5);
  await press(page, "Enter");
  await shows(page, "#groups .row", /One bug.*3 reports/);
  assert.equal(await page.locator("#ticks").isVisible(), false);
  await page.getByRole("button", { name: "Undo" }).click();
  await shows(page, "#groups h2", "5");

  await page.focus("#row-G-1 a");
  await press(page, "x");
  await page.getByLabel("Tick R-2").click();
  await shows(page, "#ticked", "1 report and 1 group");
  await page.getByLabel("Group to move into").fill("G-4");
  await page.getByRole("button", { name: "Move", exact: true }).click();
  await shows(page, "#question", "Move 2 reports into G-4");
  await press(page, "Escape");
  await page.getByRole("button", { name: "Consolidate" }).click();
  await page.getByRole("button", { name: "Move 1 report" }).click();
  await shows(page, "#row-G-1", "2 reports");
  assert.equal(new URL(page.url()).pathname, "/triage");
  await stayed();
});

test("duplicates stand side by side, and a run's TODO opens selected", async (t) => {
  const twins = [
    "Export drops the last invoice row",
    "The last invoice row is missing from export",
  ];
  const { workspace, page, open } = await start(t, { reports: twins });
  await open("/triage", "&id=G-2");
  const sides = await page.locator(".pair > div").all();
  const [left, right] = await Promise.all(sides.map((side) => side.boundingBox()));
  assert(left && right && left.y === right.y && left.x + left.width <= right.x + 1);
  await page.getByRole("button", { name: "Run now" }).click();
  await shows(page, "#runs", "T-1 open");
  await page.click("#todos .row a");
  await page.waitForURL(`/todos?workspace=${workspace}&id=T-1`);
  await page.waitForSelector("#row-T-1 [aria-current]");
});

test("a document downloads, and time answers as it is typed", async (t) => {
  const { workspace, api, page, open } = await start(t);
  await api("requirement_save", { id: "FR-1", title: "Log in once" });
  await open("/requirements/matrix");
  await shows(page, ".matrix", "no test");
  await page.getByText("Download").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByLabel("Traceability matrix as Markdown").click(),
  ]);
  assert.equal(file.suggestedFilename(), `${workspace}-requirements-matrix.md`);
  assert.match(readFileSync(await file.path(), "utf8"), /Log in once/);

  await press(page, "g", "m");
  for (const [name, text] of Object.entries({
    time: "2031-07-01 09:00",
    in: "Berlin",
    to: "New York",
    start: "2031-07-01",
    end: "2031-07-07",
    calendar: "US",
    places: "London, New York",
    day: "2031-07-01",
  })) {
    await page.fill(`[name=${name}]`, text);
  }
  await shows(page, "#meeting caption", "2031-07-01");
  await shows(page, "#convert", "03:00 in America/New_York");
  await shows(page, "#business-days", "4 business days");
  assert.equal(await page.locator(".hours .offered").count(), 6);
});

test("settings are saved, and a token's secret lasts until the page is left", async (t) => {
  const { api, page, open } = await start(t, { todos: ["One"] });
  await open("/settings");
  await page.getByLabel("Public holidays").fill("DE-BY");
  await page.getByLabel("What it is for").fill("nightly");
  await page.getByRole("button", { name: "Make a token" }).click();
  await shows(page, ".secret", "dsk_");
  await api("member_set", { member: "bo@example.com", role: "viewer" });
  await shows(page, "#members", "bo@example.com");
  assert.match(await page.innerText(".secret"), /dsk_/);
  await page.getByRole("button", { name: "Save the calendar" }).click();
  await shows(page, ".toast", "Saved the calendar");
  assert.equal((await api("workspace_get")).holiday_calendar, "DE-BY");
  await api("workspace_update", { holiday_calendar: "US" });
  await eventually("another's change shows", async () => {
    return (await page.getByLabel("Public holidays").inputValue()) === "US";
  });
  await press(page, "g", "t");
  await shows(page, "h1", "TODOs");
  await page.goBack();
  await shows(page, "#tokens", "nightly");
  assert.doesNotMatch(page.url() + (await page.content()), /dsk_/);
});

test("a phone shows the list or the detail, and Back leads between them", async (t) => {
  const { page, open } = await start(t, { todos: ["One"], options: PHONE });
  await open("/todos");
  await page.tap(".row a");
  await shows(page, ".detail h2", "One");
  assert.equal(await page.locator("#todo-list").isVisible(), false);
  await page.tap("#back");
  await page.locator("#todo-list").waitFor();
});

test("forms work with no script", async (t) => {
  const options = { javaScriptEnabled: false };
  const { workspace, page } = await start(t, { reports: REPORTS, options });
  await page.goto(`/todos?workspace=${workspace}&form=new`);
  await page.getByLabel("Title").fill("By hand");
  await press(page, "Enter");
  await page.waitForURL(/id=T-1/);
  await page.getByRole("link", { name: "Triage" }).click();
  await page.getByLabel("Tick G-1").check();
  await page.getByLabel("Tick G-2").check();
  for (const name of ["Consolidate", "Move 1 report", "Undo"]) {
    await page.getByRole("button", { name }).click();
  }
  await shows(page, "#groups h2", "4");
});

test("a user's markup runs nothing and loads nothing", async (t) => {
  const { api, page, open } = await start(t);
  const image = `${server.url}/picture.png`;
  const title = `<img src="${image}" onerror="document.title='run'">`;
  const body = `${title}\n\n![a](${image}) [b](javascript:alert(1))\n\n| c |\n| :-: |\n| d |`;
  await api("todo_create", { title, body });
  await open("/todos", "&id=T-1");
  assert.equal(await page.textContent(".detail h2"), title);
  assert.equal(await page.locator("main img, .prose a").count(), 0);
});
