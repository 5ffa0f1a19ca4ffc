// The inbox, with a real `dayshift run --review` whose agent is a shell script.
// With DAYSHIFT_WEB_PICTURES set to a folder, it leaves a screenshot of each kind of item there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  DAYSHIFT,
  Process,
  environment,
  eventually,
  newFolder,
  startServer,
} from "../support/harness.js";
import { looksRight } from "./looks.js";
import { PHONE, apiOf, hasFocus, lacks, launch, newTab, press, shows, visit } from "./support.js";

/** @typedef {import("./support.js").Page} Page */
/** @typedef {import("node:test").TestContext} Test */

/** It writes a test only once it has been told to. The rest is what makes a diff hard to show. */
const AGENT = String.raw`
prompt=$(cat)
sed -i 's/price \* count/price * count - discount/' total.py
git mv notes.txt 'notes café.md' 2>/dev/null
printf '\211PNG\0\1' > logo.png
printf 'admin = False # \342\200\256 <img src=x onerror=alert(1)>\n%0400d\n' 7 > hostile.py
seq 3000 > numbers.txt
case $prompt in *"Add a test"*) echo 'assert total(2, 3, 1) == 5' > test_total.py ;; esac
echo "Totals now take the **discount** off"
`;

const browser = await launch();
after(() => browser.close());

/** A server of the test's own, since an inbox spans all its workspaces. @param {Test} t */
async function start(t) {
  const DAYSHIFT_HOME = newFolder();
  const server = await startServer({ DAYSHIFT_HOME });
  t.after(() => server.stop());
  return { server, DAYSHIFT_HOME, api: apiOf(server, "shop"), blog: apiOf(server, "blog") };
}

/** A repository, and a run on it that stays for more work. @param {Test} t @param {string} home */
function startRun(t, home) {
  const cwd = newFolder();
  const settings = {
    PATH: process.env.PATH ?? "",
    DAYSHIFT_HOME: home,
    DAYSHIFT_WORKSPACE: "shop",
  };
  const env = environment(home, settings);
  /** @param {string[]} words */
  const git = (...words) => execFileSync("git", words, { cwd, env, encoding: "utf8" });
  writeFileSync(join(cwd, "total.py"), "def total(price, count):\n    return price * count\n");
  writeFileSync(join(cwd, "notes.txt"), "Prices are in cents.\n");
  git("init", "--quiet");
  git("config", "user.name", "Ada");
  git("config", "user.email", "ada@example.com");
  git("add", "--all");
  git("commit", "--quiet", "--message", "Start");
  const flags = ["--review", "--watch", "--check", "grep discount total.py"];
  const run = new Process([DAYSHIFT, "run", ...flags, "--", "sh", "-c", AGENT], { cwd, env });
  t.after(() => run.stop());
  return git;
}

/** Waits until a button takes presses, which it does not just after it has come. @param {Page} page @param {string} name */
const isReady = (page, name) => page.getByRole("button", { name }).click({ trial: true });

/** @param {Page} page @param {string} name */
const tap = (page, name) => page.getByRole("button", { name }).click();

/** @param {ReturnType<typeof apiOf>} api @param {string} title @param {string} question @param {string[]} [options] */
async function ask(api, title, question, options) {
  // Assigned, so that no run claims it before it is asked about.
  const { id } = await api("todo_create", { title, assignee: "ann" });
  await api("todo_ask", { id, question, options });
}

/** Hands work in as an agent with no run does. @param {ReturnType<typeof apiOf>} api @param {string} id @param {string} summary */
async function handIn(api, id, summary) {
  const { lease } = await api("todo_claim", { id, agent: "ann" });
  await api("todo_complete", { id, lease, review: true, summary, branch: "fix", commit: "abc123" });
}

/** @param {ReturnType<typeof apiOf>} api @param {string} id */
const lastComment = async (api, id) => (await api("todo_get", { id })).comments.at(-1).text;

test("a run's work is read, sent back, read again and approved on a phone, and lands", async (t) => {
  const { server, DAYSHIFT_HOME, api } = await start(t);
  const page = await newTab(t, browser, [server.url], PHONE);
  await api("todo_create", { title: "Take the discount off", body: "It is shown, but not taken." });
  await visit(page, "/inbox");
  await shows(page, ".empty", "Nothing needs you");
  await looksRight(page, "inbox-phone-empty");

  const git = startRun(t, DAYSHIFT_HOME);
  await page.locator("#inbox-T-1 .open").click();
  await shows(page, ".sheet strong", "discount");
  await shows(page, ".verdict", "Check passed");
  await shows(page, ".file summary", "notes.txt → notes café.md");
  await shows(page, ".file summary", /logo.png.*binary/);
  await shows(page, ".add mark", "- discount");
  await shows(page, ".add samp", "U+202E");
  assert.equal(await page.locator(".diff img").count(), 0);
  assert.equal(await page.title(), "(1) Inbox · shop · Dayshift");
  await looksRight(page, "inbox-phone-review");
  await page
    .locator(".file")
    .first()
    .evaluate((file) => file.scrollIntoView());
  await looksRight(page, "inbox-phone-diff");

  await page.locator(".file summary", { hasText: "hostile.py" }).click();
  await api("todo_comment", { id: "T-1", text: "This refreshes the page" });
  await ask(api, "Round the cents", "Up or down?");
  await shows(page, "#tabs .waiting", "2");
  assert.equal(await page.locator(".add samp").isVisible(), false, "the file was unfolded");
  await page.getByRole("link", { name: "Show 3,000 lines" }).click();
  await shows(page, ".add", /^30003000$/);
  await page.locator(".file summary", { hasText: "numbers.txt" }).click({ trial: true });

  await tap(page, "Reject");
  await shows(page, ".decide .error", "Say what should change");
  await page.locator(".decide textarea").fill("Add a test");
  await tap(page, "Reject");
  await shows(page, ".sheet h2", "Round the cents");
  await looksRight(page, "inbox-phone-next");
  await page.getByRole("link", { name: "Next" }).click();
  await shows(page, ".file summary", "test_total.py");
  await shows(page, ".sheet", "It was sent back before");
  await page.setViewportSize({ width: 1440, height: 900 });
  await looksRight(page, "inbox-wide-review");
  await page.emulateMedia({ colorScheme: "dark" });
  await page
    .locator(".file")
    .first()
    .evaluate((file) => file.scrollIntoView());
  await looksRight(page, "inbox-wide-dark-diff");
  assert.equal(git("log", "-1", "--format=%s", "dayshift/landed"), "Start\n");

  await tap(page, "Approve");
  await eventually(
    "it is done",
    async () => (await api("todo_get", { id: "T-1" })).status === "done",
  );
  assert.equal(git("log", "-1", "--format=%s", "dayshift/landed"), "Take the discount off\n");
  assert.match(git("show", "dayshift/landed:test_total.py"), /^assert total/);
});

test("another workspace's question is counted on any page, and one tap answers it", async (t) => {
  const { server, api, blog } = await start(t);
  const page = await newTab(t, browser, [server.url], PHONE);
  await api("todo_create", { title: "Of this workspace" });
  await visit(page, "/todos");
  await ask(blog, "Trim the feed", "How many posts should the feed keep?", ["Ten", "All of them"]);
  await page.locator("#tabs .waiting", { hasText: "1" }).waitFor({ timeout: 15_000 });
  assert.match(await page.title(), /^\(1\) TODOs/);

  await handIn(api, "T-1", "The page loads in half the time.");
  await api("todo_create", { title: "Serve photos as WebP", priority: "high" });
  for (const comment of ["The disk is full", "No network", "libwebp is missing"]) {
    const { lease } = await api("todo_claim", { id: "T-2", agent: "bob" });
    await api("todo_release", { id: "T-2", lease, comment });
  }
  await visit(page, "/");
  await shows(page, ".item .tag", "blog");
  await looksRight(page, "inbox-phone-list");
  await tap(page, "All of them");
  await lacks(page, ".options");
  assert.equal(await lastComment(blog, "T-1"), "All of them");
  for (const [id, name] of [
    ["T-1", "review-by-hand"],
    ["T-2", "parked"],
  ]) {
    await visit(page, `/inbox?id=${id}`);
    await looksRight(page, `inbox-phone-${name}`);
    await visit(page, `/todos?id=${id}`);
    await looksRight(page, `inbox-phone-todo-${name}`);
  }
});

test("the keys get through the inbox, and a double click decides only one item", async (t) => {
  const { server, api } = await start(t);
  const page = await newTab(t, browser, [server.url]);
  await ask(api, "Drop the coupons", "Warn the shops first?", ["Warn them", "Remove it now"]);
  for (const id of ["T-2", "T-3", "T-4"]) {
    await api("todo_create", { title: `Work ${id}` });
    await handIn(api, id, "Done");
  }
  await visit(page, "/todos");
  await press(page, "g", "n");
  await shows(page, "h1", "Inbox");
  await looksRight(page, "inbox-wide-list");
  await press(page, "j", "Enter");
  await page.locator(".detail .options button").last().click({ trial: true });
  await looksRight(page, "inbox-wide-question");
  await press(page, "2");
  await shows(page, ".sheet h2", "Work T-2");
  await isReady(page, "Reject");
  await press(page, "r");
  await hasFocus(page, ".decide textarea");
  await page.keyboard.type("No test");
  await press(page, "Control+Enter");
  await shows(page, ".sheet h2", "Work T-3");
  assert.deepEqual(
    [await lastComment(api, "T-1"), await lastComment(api, "T-2")],
    ["Remove it now", "No test"],
  );

  await isReady(page, "Approve");
  await page.getByRole("button", { name: "Approve" }).dblclick({ delay: 120 });
  await shows(page, ".sheet h2", "Work T-4");
  await isReady(page, "Approve");
  assert.equal((await api("inbox_count")).total, 1);
  await page.locator(".sheet").focus();
  await press(page, "a");
  await shows(page, ".empty", "Nothing needs you");
  await looksRight(page, "inbox-wide-empty");
});

test("work that a refresh has put in place of what was read is not approved at once", async (t) => {
  const { server, api } = await start(t);
  const page = await newTab(t, browser, [server.url]);
  await api("todo_create", { title: "Charge once" });
  await handIn(api, "T-1", "Keys are kept");
  await visit(page, "/inbox?id=T-1");
  // As on a phone that was locked meanwhile, the page never shows the time between.
  const swap = new EventEmitter();
  const isSwapped = once(swap, "done");
  await page.route(/\/inbox/, (route) => isSwapped.then(() => route.continue()));
  await api("todo_reject", { id: "T-1" });
  await handIn(api, "T-1", "Keys are dropped");
  swap.emit("done");
  await shows(page, ".sheet", "Keys are dropped");
  await tap(page, "Approve");
  await shows(page, ".decide .error", "T-1 has changed");
  await looksRight(page, "inbox-wide-conflict");
  assert.equal((await api("todo_get", { id: "T-1" })).waiting, "review");
  await tap(page, "Approve");
  await shows(page, ".toast", "Approved T-1, which is done");
});

test("what is typed goes along with the option that is tapped", async (t) => {
  const { server, api } = await start(t);
  for (const [id, javaScriptEnabled] of Object.entries({ "T-1": true, "T-2": false })) {
    const page = await newTab(t, browser, [server.url], { javaScriptEnabled });
    await ask(api, "Drop the coupons", "Warn the shops first?", ["Warn them", "Remove it now"]);
    await page.goto(`/inbox?id=${id}`);
    await page.locator(".decide textarea").fill("But not before Monday");
    await tap(page, "Warn them");
    await shows(page, ".empty", "Nothing needs you");
    assert.equal(await lastComment(api, id), "Warn them\n\nBut not before Monday");
  }
});

test("a question that slides under the finger does not take the tap meant for another", async (t) => {
  const { server, api } = await start(t);
  const page = await newTab(t, browser, [server.url], PHONE);
  await ask(api, "Rename the basket", "Call it a cart?", ["Yes", "No"]);
  await api("todo_create", { title: "Clean up", priority: "critical" });
  await visit(page, "/inbox");
  const aim = await page.getByRole("button", { name: "Yes" }).boundingBox();
  assert(aim);
  // The tap comes in the moment after the page has changed.
  await page.evaluate(({ x, y }) => {
    const watcher = new MutationObserver(() => {
      if (!document.getElementById("inbox-T-2")) return;
      watcher.disconnect();
      const button = document.elementFromPoint(x + 5, y + 5)?.closest("button");
      button?.dispatchEvent(new PointerEvent("pointerdown"));
      button?.click();
      button?.closest("li")?.append("Tapped");
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  }, aim);
  await api("todo_ask", { id: "T-2", question: "Drop the orders?", options: ["Yes", "No"] });
  await shows(page, "#inbox-T-2", "Tapped");
  await page.locator("#inbox-T-2").getByRole("button", { name: "No" }).tap();
  await lacks(page, "#inbox-T-2");
  assert.equal(await lastComment(api, "T-2"), "No");
});

test("it works without JavaScript", async (t) => {
  const { server, api, blog } = await start(t);
  const page = await newTab(t, browser, [server.url], { javaScriptEnabled: false });
  await ask(blog, "Trim the feed", "How many posts?");
  await api("todo_create", { title: "Charge once" });
  await handIn(api, "T-1", "Keys are kept");
  await page.goto("/");
  await page.getByText("Trim the feed").click();
  await page.getByLabel("Your answer").fill("Ten at most");
  await tap(page, "Answer");
  await tap(page, "Approve");
  await shows(page, ".empty", "Nothing needs you");
  assert.equal(await lastComment(blog, "T-1"), "Ten at most");
});
