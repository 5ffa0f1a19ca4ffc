// Triage, requirements, settings, time and files, as people use them side by side.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { DAYSHIFT, environment, newFolder, startServer } from "../support/harness.js";
import { PHONE, apiOf, lacks, launch, newTab, shows, visit } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const DAYSHIFT_HOME = newFolder();
const [browser, server] = await Promise.all([launch(), startServer({ DAYSHIFT_HOME })]);
after(() => Promise.all([browser.close(), server.stop()]));

let workspaces = 0;

/**
 * A new workspace with these reports, and a tab to see it in.
 * @param {import("node:test").TestContext} t
 * @param {string[]} [reports]
 * @param {import("./support.js").Options} [options]
 */
async function start(t, reports = [], options = {}) {
  const workspace = `records${++workspaces}`;
  const api = apiOf(server, workspace);
  await api("workspace_update", { timezone: "UTC" });
  for (const title of reports) await api("triage_report", { title, fingerprint: title });
  const page = await newTab(t, browser, [server.url], options);
  /** @param {string} path @param {string} [query] */
  const open = (path, query = "") => {
    const address = `${path}?workspace=${workspace}${query}`;
    return options.javaScriptEnabled === false ? page.goto(address) : visit(page, address);
  };
  /** @param {string[]} args */
  const command = (...args) => {
    const env = environment(DAYSHIFT_HOME, { DAYSHIFT_HOME });
    return execFileSync(DAYSHIFT, [...args, "--workspace", workspace], { env, encoding: "utf8" });
  };
  return { workspace, api, page, open, command };
}

/** @param {Page} page @param {string} name */
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page @param {string} name */
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();

/** @param {Page} page @param {string} label @param {string} text */
const fill = (page, label, text) => page.getByLabel(label, { exact: true }).fill(text);

test("a report is filed and found on a phone", async (t) => {
  const { api, page, open } = await start(t, ["Login loops"], PHONE);
  await open("/triage");
  await follow(page, "File a report");
  await fill(page, "Title", "Tax is <b>wrong</b>");
  await fill(page, "What happened, in Markdown", "On a basket of two books");
  await page.getByLabel("Severity").selectOption("critical");
  await click(page, "File the report");
  await shows(page, ".detail h2", "Tax is <b>wrong</b>");
  assert.equal((await api("triage_get", { id: "R-2" })).reports[0].severity, "critical");
  await follow(page, "Close");
  await page.fill("#search", "books");
  await lacks(page, "#row-G-1");
  await shows(page, "#row-G-2", "Tax is");
});

test("a move that buries a bug says so, and is refused if its group changes first", async (t) => {
  const { api, page, open } = await start(t, ["Old", "Urgent", "Other"]);
  await api("triage_dismiss", { groups: "G-1" });
  await open("/triage");
  await page.getByLabel("Tick R-2").check();
  await fill(page, "Group to move into", "G-1");
  await click(page, "Move");
  await shows(page, "#question", "No TODO will follow from these reports: G-1 is dismissed");
  assert(await page.getByLabel("Tick R-3").isDisabled());
  await api("triage_run", { group: "G-2" });
  await shows(page, "#question", "R-2, in G-2, has changed meanwhile");
  await lacks(page, "#question button");
});

test("without JavaScript, dismissing a report asks about its group, as it was seen", async (t) => {
  const { api, page, open } = await start(t, ["Same", "Same"], { javaScriptEnabled: false });
  await open("/triage");
  await page.getByLabel("Tick R-1").check();
  await click(page, "Dismiss");
  await shows(page, "#question", "G-1 also holds 1 report that you did not tick");
  await api("triage_run");
  await click(page, "Dismiss 1 group");
  await shows(page, ".toast", "has changed meanwhile");
  assert.equal((await api("todo_get", { id: "T-1" })).status, "open");
});

test("the browser and the command line undo each other's decisions", async (t) => {
  const { api, page, open, command } = await start(t, ["One", "Two"]);
  command("triage", "dismiss", "G-1");
  await open("/triage/decisions");
  await click(page, "Undo D-1");
  await shows(page, "#row-D-1", "undone");
  await follow(page, "Queue");
  await page.getByLabel("Tick G-2").check();
  await page.click("#ticks [value=dismiss]");
  await fill(page, "Why", "By design");
  await click(page, "Dismiss 1 group");
  await shows(page, ".toast", "Dismissed 1 group");
  assert.match(command("triage", "undo"), /D-2 is undone/);
  assert.equal((await api("triage_list", { status: "waiting" })).total, 2);
});

test("a run whose command cannot start says so, and its group stays in view", async (t) => {
  const broken = await startServer({ DAYSHIFT_TRIAGE_COMMAND: '["no-such-program-here"]' });
  t.after(() => broken.stop());
  await apiOf(broken, "shop")("triage_report", { title: "Crash" });
  const page = await newTab(t, browser, [broken.url]);
  await visit(page, "/triage?workspace=shop&id=G-1");
  await click(page, "Run now");
  await shows(page, "#row-G-1", "failed");
  await shows(page, ".detail", "no-such-program-here");
  assert.doesNotMatch(await page.innerText("#toasts"), /Ran/);
  await page.getByRole("button", { name: "Run again" }).waitFor();
});

test("a requirement is written, edited beside an agent, linked, deleted and restored", async (t) => {
  const { api, page, open } = await start(t);
  await api("todo_create", { title: "Build the form" });
  await open("/requirements");
  await follow(page, "New requirement");
  await fill(page, "Title", "Sign in");
  await fill(page, "Criterion 1", "It works");
  await page.getByText("Add a criterion").first().click();
  await fill(page, "Criterion 2", "It is quick\neven on a phone");
  await click(page, "Add it");
  await shows(page, ".toast", "Added FR-001");

  await follow(page, "Edit");
  await page.getByLabel("Met: criterion 1", { exact: true }).check();
  await fill(page, "Title", "Mine");
  await api("requirement_save", { id: "FR-001", title: "Theirs", criterion: 2, evidence: "t.rs" });
  await click(page, "Save");
  await shows(page, ".theirs", "Theirs");
  await click(page, "Save mine");
  await shows(page, ".detail h2", "Mine");
  assert.deepEqual((await api("requirement_get", { id: "FR-001" })).acceptance_criteria, [
    { text: "It works", evidence: null, met: true },
    { text: "It is quick\neven on a phone", evidence: "t.rs", met: false },
  ]);

  await fill(page, "TODOs or requirements to link", "T-1");
  await click(page, "Link");
  await shows(page, "#link-T-1", "Build the form");
  await click(page, "Delete");
  await shows(page, ".detail .badge", "deleted");
  await page.getByLabel("Deleted").check();
  await shows(page, "#row-FR-001", "deleted");
  await click(page, "Restore");
  await shows(page, ".empty", "No requirement is deleted");
});

test("two people save the calendar, and neither save is erased", async (t) => {
  const { workspace, api, page, open } = await start(t, [], PHONE);
  const other = await newTab(t, browser, [server.url]);
  await open("/settings");
  await fill(page, "Working hours", "8-16");
  await visit(other, `/settings?workspace=${workspace}`);
  await fill(other, "Time zone", "Berlin");
  await fill(other, "Add days off", "December 24, 2027");
  await click(other, "Save the calendar");
  await shows(other, ".toast", "Now off: Friday 24 December 2027");
  await click(page, "Save the calendar");
  await page.getByLabel("Friday 24 December 2027").waitFor();
  const { timezone, business_hours, holidays } = await api("workspace_get");
  assert.deepEqual([timezone, business_hours, holidays], ["Europe/Berlin", "8-16", ["2027-12-24"]]);

  await fill(page, "High", "7 days");
  await api("triage_configure", { high: "none" });
  await click(page, "Save the deadlines");
  await shows(page, "#deadlines .theirs", "none");
  await click(page, "Save mine");
  await shows(page, ".toast", "High: 7 days, nights and days off included");
});

test("a workspace is renamed, deleted and restored", async (t) => {
  const { page, open } = await start(t, ["Kept"]);
  await open("/settings");
  await fill(page, "Name", "renamed here");
  await click(page, "Rename");
  await shows(page, "#connect", "--workspace='renamed here'");
  await page.click("#this-workspace summary");
  await click(page, "Delete renamed here");
  await click(page, "Restore renamed here");
  await page.waitForURL("/overview?workspace=renamed+here");
  await shows(page, "main", "Kept");
});

test("the meeting planner takes a place's own hours", async (t) => {
  const { page, open } = await start(t);
  await open("/time", "&places=Munich,London,New+York&day=2027-03-26");
  await shows(page, "#meeting caption", "Tuesday 2027-03-30");
  await fill(page, "Hours in New York", "Wed-Fri 7-15");
  await shows(page, "#meeting caption", "Wednesday 2027-03-31");
});

const SHEET = Buffer.from(
  "Title,Status,Colour\nPaint the café,open,red\nSweep,done,blue\n",
  "latin1",
);

/** @param {Page} page */
const chooseSheet = (page) =>
  page.setInputFiles("#file", { name: "jobs.csv", mimeType: "text/csv", buffer: SHEET });

test("a file is checked, imported, exported and taken back", async (t) => {
  const { workspace, api, page, open } = await start(t);
  await open("/settings");
  await follow(page, "Import and export");
  await chooseSheet(page);
  await click(page, "Check it first");
  await shows(page, "#account", "Would import 2 TODOs");
  await click(page, "Import");
  await shows(page, "#account", "Imported 2 TODOs");
  assert.equal((await api("todo_get", { id: "T-1" })).title, "Paint the café");

  for (const [button, name, words] of [
    ["CSV", `${workspace}-todos.csv`, "Paint the café"],
    ["Markdown", `${workspace}-todos.md`, "Paint the café"],
    ["iCalendar", `${workspace}-todos.ics`, "BEGIN:VTODO"],
    ["JSON Lines", "dayshift.jsonl", "Paint the café"],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
    assert.equal(download.suggestedFilename(), name);
    assert(readFileSync(await download.path(), "utf8").includes(words), name);
  }

  await follow(page, "Undo I-1");
  await click(page, "Take back I-1");
  await shows(page, "#row-I-1", "undone");
  assert.equal((await api("todo_list", { status: "all" })).total, 0);
});

test("a file is imported without JavaScript, and a refusal keeps what was pasted", async (t) => {
  const { page, open } = await start(t, [], { javaScriptEnabled: false });
  await open("/import");
  await page.fill("[name=text]", "Just some words");
  await click(page, "Import");
  await page.locator("#form-import .error").waitFor();
  assert.equal(await page.inputValue("[name=text]"), "Just some words");
  await page.fill("[name=text]", "");
  await chooseSheet(page);
  await click(page, "Import");
  await shows(page, "#account", "Imported 2 TODOs");
});

test("an upload is refused from another site, past its limit, or below the role", async (t) => {
  const TOKEN = "a-long-token-for-this-test-alone-0123456789";
  const team = await startServer({ DAYSHIFT_TOKEN: TOKEN });
  t.after(() => team.stop());
  const api = apiOf(team, "shop", TOKEN);
  const member = (await api("token_create", { name: "ci", role: "member" })).secret;
  /** @param {string} token @param {string} site @param {string} text */
  const send = async (token, site, text) => {
    const body = new FormData();
    body.set("do", "import");
    body.set("text", text);
    const headers = { authorization: `Bearer ${token}`, "sec-fetch-site": site };
    const address = `${team.url}/transfer/upload?workspace=shop`;
    const reply = await fetch(address, { method: "POST", body, headers });
    return { status: reply.status, page: await reply.text() };
  };
  const plan = "- [ ] Write the page\n- [ ] Ship it\n";
  assert.equal((await send(TOKEN, "cross-site", plan)).status, 403);
  assert.equal((await send(member, "same-origin", plan)).status, 403);
  assert.match((await send(TOKEN, "same-origin", "x".repeat(3 << 20))).page, /at most 2 MB/);
  assert.equal((await api("todo_list")).total, 0);
  assert.match((await send(TOKEN, "same-origin", plan)).page, /Imported 2 TODOs/);

  const headers = { authorization: `Bearer ${member}`, accept: "text/html" };
  const refused = await fetch(`${team.url}/transfer/export`, { method: "POST", headers });
  assert.equal(refused.status, 403);
  assert.match(refused.headers.get("content-type") ?? "", /html/);
});
