// The crew's pages, over a real `dayshift run` whose agent is a shell script.
// With DAYSHIFT_WEB_PICTURES set to a folder, it leaves screenshots there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { DAYSHIFT, Process, environment, newFolder, serverFor } from "../support/harness.js";
import { FIRST_LOAD_BYTES, looksRight } from "./looks.js";
import { PHONE, apiOf, lacks, launch, newTab, shows, staysPut, visit } from "./support.js";

/** @typedef {import("./support.js").Page} Page */

const SECRET = "sk-live-4f9a1c77";

/** Runs the script that a test has left for its TODO. */
const AGENT = `
await() { until [ -e "$HOME/$1" ]; do sleep 0.05; done; }
. "$HOME/$DAYSHIFT_TODO.sh"
`;
const CHECK = 'until [ -e "$HOME/checked" ]; do sleep 0.05; done; echo 12 tests passed';

const browser = await launch();
after(() => browser.close());

/**
 * A server, and a machine with a repository. That one shares the server's store, or only calls it.
 * @param {import("node:test").TestContext} t
 * @param {"store" | "server"} through
 * @param {Record<string, string>} [settings] The server's.
 */
async function setUp(t, through, settings) {
  const [home, store] = [newFolder(), newFolder()];
  /** @type {Process[]} */
  const runs = [];
  t.after(() => Promise.all(runs.map((run) => run.stop())));
  const server = await serverFor(t, { DAYSHIFT_HOME: store, ...settings });
  const api = apiOf(server, "shop");
  const env = environment(home, {
    PATH: process.env.PATH ?? "",
    SHOP_API_KEY: SECRET,
    DAYSHIFT_WORKSPACE: "shop",
    ...(through === "store" ? { DAYSHIFT_HOME: store } : { DAYSHIFT_SERVER: server.url }),
  });
  const cwd = join(home, "shop");
  mkdirSync(cwd);
  const start = "git -c user.name=Ada -c user.email=ada@example.com commit --allow-empty -qm Start";
  execFileSync("sh", ["-c", `git init -q -b main && ${start}`], { cwd, env });
  return {
    server,
    api,
    /** @param {string} name */
    mark: (name) => writeFileSync(join(home, name), ""),
    /** @param {string} title @param {string} script */
    async add(title, script) {
      const { id } = await api("todo_create", { title });
      writeFileSync(join(home, `${id}.sh`), script);
    },
    /** @param {string[]} flags */
    run(...flags) {
      const run = new Process([DAYSHIFT, "run", ...flags, "--", "sh", "-c", AGENT], { cwd, env });
      runs.push(run);
      return run;
    },
  };
}

/** @param {Page} page @param {string} within @param {string} menu @param {string} button */
async function confirm(page, within, menu, button) {
  await page.locator(`${within} summary`, { hasText: menu }).click();
  await page.locator(within).getByRole("button", { name: button }).click();
}

for (const through of /** @type {const} */ (["store", "server"])) {
  test(`an attempt is followed from its claim to its landing, through the ${through}`, async (t) => {
    const { server, add, run, mark } = await setUp(t, through);
    const page = await newTab(t, browser, [server.url]);
    await visit(page, "/crew");
    const isSameDocument = await staysPut(page);
    await shows(page, ".empty", "dayshift run");
    const script = String.raw`
      printf '\033[31m<img src=x onerror=alert(1)>\033[0m \033]0;title\007 %s\n' "$SHOP_API_KEY"
      await more; echo 'Hello' > greeting.txt
      dayshift todo complete T-1 --lease "$DAYSHIFT_LEASE" --summary Greeted --tokens 48200 --cost 0.31`;
    await add("Write a greeting", script);
    await shows(page, "#tabs .count", "1");
    const crew = run("--workers", "2", "--check", CHECK);

    const printed = String.raw`<img src=x onerror=alert(1)> \u{1b}]0;title\u{7} [masked SHOP_API_KEY]`;
    await shows(page, "#working .log", printed);
    assert.equal(await page.locator(".log img").count(), 0);
    await shows(page, "#runs", "2 workers, sh, landing on dayshift/landed");
    await looksRight(page, "crew-working");
    mark("more");
    await shows(page, "#landing", /Write a greeting.*checking.*48\.2k tokens, \$0\.31/s);
    mark("checked");
    assert.deepEqual(await crew.ended, [0, null], crew.log);
    await shows(page, "#runs", /ended.*1 done, 48\.2k tokens, \$0\.31/s);

    await page.getByRole("link", { name: "Its attempts" }).click();
    await page.locator("#night .open").click();
    await shows(page, ".detail .log", "Landed on dayshift/landed");
    await page.getByRole("link", { name: "Check", exact: true }).click();
    await shows(page, ".detail .log", "12 tests passed");
    await page.getByRole("link", { name: "Open T-1" }).click();
    await shows(page, ".attempts", /Attempt 1.*done.*check passed.*Greeted/s);
    await looksRight(page, "crew-todo");
    await page.locator(".attempts").getByRole("link", { name: "Changes" }).click();
    await shows(page, ".diff", /greeting\.txt.*Hello/s);
    await looksRight(page, "crew-changes");
    await isSameDocument();
  });
}

test("a log follows its end unless the reader has scrolled, and all of it can be reached", async (t) => {
  const { server, add, run, mark } = await setUp(t, "store");
  const steps = "seq -f 'Step %g' 1 3000; await more; seq -f 'Step %g' 3001 6000; await never";
  await add("Count", steps);
  run();
  const page = await newTab(t, browser, [server.url]);
  await visit(page, "/crew");
  await page.locator("#working .open").click();
  const log = page.locator(".detail .log");
  const isAtTheEnd = () =>
    log.evaluate((box) => {
      const end = box.firstElementChild?.getBoundingClientRect().bottom ?? 0;
      return Math.abs(end - box.getBoundingClientRect().bottom) < 2;
    });
  await shows(page, ".detail .log", "Step 3000");
  assert(await isAtTheEnd());
  await log.hover();
  await page.mouse.wheel(0, -600);
  const follow = page.locator(".detail").getByRole("button", { name: "Follow the end" });
  await follow.waitFor();
  const read = await log.textContent();
  mark("more");
  await shows(page, "#working .log", "Step 6000");
  assert.equal(await log.textContent(), read);
  assert(!(await isAtTheEnd()));
  await looksRight(page, "crew-log");
  await follow.click();
  await shows(page, ".detail .log", "Step 6000");
  assert(await isAtTheEnd());

  await page.getByRole("link", { name: "Earlier lines" }).click();
  await shows(page, ".detail .log", "Step 2000");
  await page.getByRole("link", { name: "Earlier lines" }).click();
  await shows(page, ".detail .log", "Attempt 1 on dayshift/T-1");
});

test("on a phone, the crew is paused, an attempt stopped and a limit cleared", async (t) => {
  const { server, api, add, run } = await setUp(t, "server");
  await add(
    "Rewrite the whole of the payment module",
    "echo half > half.txt; echo Began; await never",
  );
  const limited = '[ -e "$HOME/met" ] || { touch "$HOME/met"; echo in 2 hours; exit 75; }';
  await add("Mend the invoice", `${limited}; echo mended > invoice.txt`);
  const crew = run("--watch");
  const page = await newTab(t, browser, [server.url], PHONE);
  await visit(page, "/crew");
  await shows(page, "#working .log", "Began");

  await page.locator("summary", { hasText: "Pause" }).click();
  await page.locator(".toolbar").getByLabel("Why").fill("Release day");
  // What is typed outlasts the page's own refreshes.
  await page.waitForResponse(/\/crew/);
  await page.waitForResponse(/\/crew/);
  await looksRight(page, "crew-phone-pause");
  await page.getByRole("button", { name: "Pause the crew" }).click();
  await shows(page, "#paused", "Release day");
  await crew.prints(/paused the crew \(Release day\)/);

  await page.locator("#working summary").click();
  await looksRight(page, "crew-phone-stop");
  await page.getByRole("button", { name: "Stop attempt 1 at T-1" }).click();
  await shows(page, ".toast", "Stopped attempt 1, and parked T-1");
  await crew.prints(/stopped attempt 1\. Its work is on dayshift\/T-1/);
  assert.equal((await api("todo_attempts", { id: "T-2" })).total, 0);

  await page.getByRole("button", { name: "Resume the crew" }).click();
  await shows(page, "#limits", /sh on .* resets .* in 1h 59m/);
  await shows(page, "#runs", "every agent is at a usage limit");
  await looksRight(page, "crew-phone-limit");
  await confirm(page, "#limits", "Clear", "Clear this limit");
  await crew.prints(/T-2 +Landed/);
  await lacks(page, "#limits");
  assert.equal((await api("todo_attempts", { id: "T-1" })).total, 1);
  await visit(page, "/crew/nights");
  await shows(page, ".totals", "1 stopped");
  await looksRight(page, "crew-phone-night");
  await page.locator("#night .open").first().click();
  await shows(page, ".detail .log", "Began");
  await looksRight(page, "crew-phone-attempt");
});

test("an agent with no run is shown, and Stop hits only the attempt that was seen", async (t) => {
  const { server, api } = await setUp(t, "store");
  await api("todo_create", { title: "By hand" });
  await api("todo_claim", { agent: "ada" });
  const page = await newTab(t, browser, [server.url], { javaScriptEnabled: false });
  await page.goto("/crew");
  await shows(page, "#working", /By hand.*ada.*no run/s);
  await api("todo_revoke", { id: "T-1" });
  await api("todo_claim", { agent: "bo" });
  await confirm(page, "#working", "Stop", "Stop attempt 1 at T-1");
  await shows(page, ".toast", "attempt 2 has begun. Nothing was stopped");
  assert.equal((await api("todo_get", { id: "T-1" })).claimed_by, "bo");
  await confirm(page, "#working", "Stop", "Stop attempt 2 at T-1");
  await shows(page, "#working", "No agent is at work");
  assert.equal((await api("todo_get", { id: "T-1" })).waiting, "parked");
});

test("publishing leaves a client's rate limit to its other calls", async (t) => {
  const { server } = await setUp(t, "server", { RATE_LIMIT: "3" });
  const report = { machine: "build-1", branch: "dayshift/landed", workers: 1 };
  const api = apiOf(server, "shop");
  for (let count = 0; count < 10; count += 1) await api("crew_publish", { run: "a", report });
  await api("todo_create", { title: "Still allowed" });
});

test("a first load of a busy crew is under 150 KB", async (t) => {
  const { server, api } = await setUp(t, "store");
  const jobs = [];
  const outputs = [];
  for (let number = 1; number <= 130; number += 1) {
    const title = `A title of the length that agents give to their work, number ${number}`;
    const { id } = await api("todo_create", { title });
    const { lease } = await api("todo_claim", { id, agent: "claude" });
    if (number <= 100) {
      await api("todo_complete", { id, lease, tokens: 480_200, cost: 1.31 });
      continue;
    }
    jobs.push({ id, attempt: 1, stage: "working", tokens: 12_000 });
    const text = "A line of a log, of the length that an agent's tool call has\n".repeat(420);
    outputs.push({ id, attempt: 1, kind: "log", from: 0, text });
  }
  const report = { machine: "build-1", branch: "dayshift/landed", workers: 30, jobs };
  await api("crew_publish", { run: "a", report, outputs });
  for (const path of ["/crew?", "/crew/nights?", "/crew?id=T-130.1&"]) {
    const page = await newTab(t, browser, [server.url]);
    await page.goto(`${path}workspace=shop`);
    const sizes = await page.evaluate(() =>
      performance
        .getEntries()
        .filter((entry) => Reflect.get(entry, "initiatorType") !== "fetch")
        .map((entry) => Number(Reflect.get(entry, "transferSize") ?? 0)),
    );
    const bytes = sizes.reduce((sum, size) => sum + size);
    t.diagnostic(`${path} ${bytes} bytes`);
    assert(bytes > 10_000 && bytes < FIRST_LOAD_BYTES, `${path} took ${bytes} bytes`);
    await page.close();
  }
});
