// Workspaces, history, a server that goes away, the rate limit, and signing in.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { startIdentityServer } from "../team/idp.js";
import { eventually, listen, newFolder, startServer } from "../support/harness.js";
import { apiOf, isLive, lacks, launch, newTab, press, shows, staysPut, visit } from "./support.js";

const [browser, server] = await Promise.all([launch(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

for (const name of ["shop", "docs", "workshop"]) {
  await apiOf(server, name)("todo_create", { title: `Only in ${name}` });
}

/** Waits for a workspace's name, and checks that no other's TODO is under it. @param {import("./support.js").Page} page @param {string} name */
async function isIn(page, name) {
  await shows(page, "#workspace .title", new RegExp(`^${name}$`));
  await isLive(page);
  const seen = (await page.innerText("body")).match(/Only in \w+/g);
  assert.deepEqual([...new Set(seen)], [`Only in ${name}`]);
  assert.equal(new URL(page.url()).searchParams.get("workspace"), name);
}

test("the picker filters, wraps, switches and keeps the tab", async (t) => {
  const page = await newTab(t, browser, [server.url]);
  await visit(page, "/todos?q=only&id=T-1");
  const highlighted = "#picker [aria-selected=true] .title";
  assert.equal(await page.textContent("#workspace kbd"), "W");
  await press(page, "/", "Control+w");
  await shows(page, highlighted, /^shop$/);
  await press(page, "ArrowDown", "ArrowDown");
  await shows(page, highlighted, "docs");
  await press(page, "Escape");
  await lacks(page, "#picker[open]");
  await press(page, "Escape", "w");
  await page.keyboard.type("zzz");
  await shows(page, "#picker", "No workspace matches");
  await page.fill("#picker-filter", "WORK");
  await press(page, "Enter");
  await page.waitForURL("/todos?workspace=workshop");
  await isIn(page, "workshop");
});

test("Back and a late reply never put one workspace's data under another's name", async (t) => {
  const page = await newTab(t, browser, [server.url]);
  await visit(page, "/overview?workspace=shop");
  await press(page, "g", "t");
  await shows(page, "h1", "TODOs");
  /** @type {import("playwright-core").Route[]} */
  const held = [];
  await page.route(/workspace=shop&id=/, (route) => void held.push(route), { times: 1 });
  await page.click(".row a");
  await page.click("#workspace");
  await page.getByRole("option", { name: "docs" }).click();
  await isIn(page, "docs");
  assert.equal(held.length, 1);
  await held[0].continue().catch(() => {});
  await page.click(".row a");
  await shows(page, ".detail", "Only in docs");
  await page.click("#back");
  await lacks(page, ".detail");
  await isIn(page, "docs");
  await page.click("#back");
  await isIn(page, "shop");
  await page.click("#back");
  await shows(page, "h1", "Overview");
  await isIn(page, "shop");
  await page.evaluate(() => history.go(3));
  await isIn(page, "docs");
});

test("a page that is reached from an error page is live", async (t) => {
  const page = await newTab(t, browser, [server.url]);
  await page.goto("/nowhere?workspace=shop");
  await page.click("#tabs a[href^='/todos']");
  await isIn(page, "shop");
});

test("a slow reply does not replace a later page", async (t) => {
  const page = await newTab(t, browser, [server.url]);
  await visit(page, "/overview?workspace=shop");
  /** @type {import("playwright-core").Route[]} */
  const held = [];
  await page.route(/\/triage/, (route) => void held.push(route));
  await press(page, "g", "i");
  const slow = await eventually("the first page is asked for", () => held[0]);
  await press(page, "g", "t");
  await shows(page, "h1", "TODOs");
  await slow.continue();
  await page.waitForSelector("html:not([data-busy])");
  assert.equal(await page.textContent("h1"), "TODOs");
});

test("two tabs hold two workspaces, and a hidden one holds no stream", async (t) => {
  const one = await newTab(t, browser, [server.url]);
  const other = await one.context().newPage();
  await visit(one, "/todos?workspace=left");
  await visit(other, "/todos?workspace=right");
  /** @param {boolean} value */
  const hide = (value) =>
    other.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const closed = other.waitForEvent("requestfailed", (it) => it.url().includes("/live"));
  await hide(true);
  await closed;
  await apiOf(server, "right")("todo_create", { title: "Only in right" });
  await press(one, "c");
  await one.getByLabel("Title").fill("Only in left");
  await press(one, "Enter");
  await shows(one, ".row", "Only in left");
  await hide(false);
  await shows(other, ".row", "Only in right");
  await isIn(one, "left");
  await isIn(other, "right");
});

test("a killed server is shown, loses no draft, and is found again", async (t) => {
  const DAYSHIFT_HOME = newFolder();
  const first = await startServer({ DAYSHIFT_HOME });
  const page = await newTab(t, browser, [first.url]);
  await visit(page, "/todos?form=new");
  const stayed = await staysPut(page);
  await page.getByLabel("Title").fill("Typed before");
  await first.kill();
  await shows(page, "#status", "reconnecting");
  await press(page, "Enter");
  await shows(page, ".toast", "did not answer");
  const elsewhere = await startServer({ DAYSHIFT_HOME });
  await apiOf(elsewhere, "shop")("todo_create", { title: "Missed" });
  await elsewhere.stop();
  const second = await startServer({ DAYSHIFT_HOME, DAYSHIFT_LISTEN: new URL(first.url).host });
  t.after(second.stop);
  await isLive(page);
  await shows(page, ".row", "Missed");
  await press(page, "Enter");
  await shows(page, ".row", "Typed before");
  await stayed();
});

test("loads and refreshes leave the rate limit to agents", async (t) => {
  const limited = await startServer({ RATE_LIMIT: "3", RATE_LIMIT_WINDOW: "3600000" });
  t.after(limited.stop);
  const page = await newTab(t, browser, [limited.url]);
  await visit(page, "/");
  for (const title of ["One", "Two", "Three"]) {
    await apiOf(limited, "shop")("todo_create", { title });
    await shows(page, "#activity", title);
  }
  await press(page, "c");
  await page.getByLabel("Title").fill("Four");
  await press(page, "Enter");
  await page.waitForSelector("#edit .error");
  assert.equal(await page.getByLabel("Title").inputValue(), "Four");
});

test("a form on another site changes nothing", async (t) => {
  const form = `<form method="post" action="${server.url}/todos?workspace=shop">
    <input name="do" value="delete"><input name="item" value="T-1"><button>Go</button></form>`;
  const site = createServer((_, reply) => reply.setHeader("content-type", "text/html").end(form));
  const port = await listen(site);
  t.after(() => site.close().closeAllConnections());
  const page = await newTab(t, browser, [`http://127.0.0.1:${port}`, server.url]);
  await page.goto("/");
  const [reply] = await Promise.all([page.waitForResponse(/\/todos/), page.click("button")]);
  assert.equal(reply.status(), 403);
  await apiOf(server, "shop")("todo_get", { id: "T-1" });
});

test("leaving the document asks first, if anything that was typed would go", async (t) => {
  const page = await newTab(t, browser, [server.url]);
  let isSure = false;
  /** @type {string[]} */
  const asked = [];
  page.on("dialog", (it) => (asked.push(it.type()), isSure ? it.accept() : it.dismiss()));
  /** @param {string} name */
  async function switchTo(name) {
    await page.click("#workspace");
    await page.getByRole("option", { name: new RegExp(`^${name}`) }).click();
  }
  await visit(page, "/todos?workspace=shop&id=T-1");
  await page.getByLabel("Comment").fill("Rubbed out");
  await page.getByLabel("Comment").fill("");
  await switchTo("docs");
  await isIn(page, "docs");
  assert.deepEqual(asked, []);

  await page.click(".row a");
  await page.getByLabel("Comment").fill("Half a thought");
  await page.click("#tabs a[href^='/overview']");
  await shows(page, "h1", "Overview");
  await Promise.all([page.waitForEvent("dialog"), switchTo("shop")]);
  await page.click("#back");
  assert.equal(await page.getByLabel("Comment").inputValue(), "Half a thought");
  isSure = true;
  await switchTo("shop");
  await isIn(page, "shop");
  assert.deepEqual(asked, ["beforeunload", "beforeunload"]);
});

test("a sign-in that lapses is renewed in another tab, and loses no draft", async (t) => {
  const idp = await startIdentityServer();
  const team = await startServer(idp.settings);
  t.after(() => Promise.all([team.stop(), idp.stop()]));
  const page = await newTab(t, browser, [team.url, idp.issuer]);
  /** @param {import("./support.js").Page} tab */
  async function signIn(tab) {
    await tab.fill("[name=login]", "admin");
    await press(tab, "Enter");
    await isLive(tab);
  }
  await page.goto("/todos?form=new");
  await signIn(page);
  const stayed = await staysPut(page);
  await page.getByLabel("Title").fill("Typed before");
  await page.context().clearCookies();
  await press(page, "Enter");
  await shows(page, "#sign-in", "You are signed out");
  await page.click("#tabs a[href^='/overview']");
  await page.waitForSelector("html:not([data-busy])");
  const [tab] = await Promise.all([page.context().waitForEvent("page"), page.click("#sign-in a")]);
  await signIn(tab);
  await tab.close();
  await page.getByLabel("Title").press("Enter");
  await shows(page, ".row", "Typed before");
  await lacks(page, "#sign-in");
  await isLive(page);
  await stayed();
});

test("people sign in, and get what their roles allow", async (t) => {
  const idp = await startIdentityServer();
  const team = await startServer(idp.settings);
  t.after(() => Promise.all([team.stop(), idp.stop()]));
  await apiOf(team, "shop", await idp.mint({ sub: "admin" }))("todo_create", { title: "Shared" });
  /** @param {string} person */
  async function signIn(person) {
    const page = await newTab(t, browser, [team.url, idp.issuer]);
    await page.goto("/todos?id=T-1");
    await page.fill("[name=login]", person);
    await press(page, "Enter");
    await page.waitForSelector("#back");
    return page;
  }

  const viewer = await signIn("viewer");
  await shows(viewer, ".detail h2", "Shared");
  assert.equal(await viewer.locator("main form[method=post], #create").count(), 0);
  const admin = await signIn("admin");
  await admin.getByRole("button", { name: "Complete" }).click();
  await shows(viewer, ".detail .badge", "done");

  const nobody = await signIn("nobody");
  await shows(nobody, "main", "no role in any workspace");
  await press(admin, "g", "s");
  await admin.getByLabel("Email address").fill("nobody");
  await admin.getByRole("button", { name: "Add the member" }).click();
  await shows(admin, ".entries", "nobody");
  await visit(nobody, "/todos?id=T-1");
  await admin.getByText("Remove", { exact: true }).click();
  await admin.getByRole("button", { name: "Remove nobody" }).click();
  await shows(nobody, "#status", "no access");
  await lacks(nobody, ".detail");

  const second = await viewer.context().newPage();
  await visit(second, "/time");
  await second.getByRole("button", { name: "Sign out" }).click();
  await shows(second, "h1", "Signed out");
  await shows(viewer, "#status", "signed out");
});
