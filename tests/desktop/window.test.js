// mcp-web as it is packaged, on a desktop, with real keys and a real notification server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { startIdentityServer } from "../team/idp.js";
import { eventually, newFolder, startServer } from "../support/harness.js";
import { end, startDesktop } from "./desktop.js";
import { drive } from "./driver.js";

const prefix = process.env.DAYSHIFT_PREFIX;
assert(prefix, "Set DAYSHIFT_PREFIX to an unpacked archive, or run ./dev test desktop");
const program = join(prefix, "bin/mcp-web");
const dayshift = join(prefix, "bin/dayshift");
const desktop = await startDesktop();
after(() => desktop.stop());

const inShop = () => ({ DAYSHIFT_HOME: newFolder(), DAYSHIFT_WORKSPACE: "shop" });

/** @param {string} title */
const windowTitled = (title) =>
  eventually(`a window is titled ${title}`, async () =>
    (await desktop.windows()).find((it) => it.title.includes(title)),
  );

/** @param {string} text */
const notified = (text) =>
  eventually(`a notification says ${text}`, async () =>
    (await desktop.notifications()).find((it) => it.includes(text)),
  );

test("the archive has a valid desktop entry for mcp-web, with its icon", async () => {
  const entry = join(prefix, "share/applications/mcp-web.desktop");
  assert.equal(await desktop.run("desktop-file-validate", ["--no-hints", entry]), "");
  assert.match(readFileSync(entry, "utf8"), /^Exec=mcp-web\nIcon=mcp-web$/m);
  assert(existsSync(join(prefix, "share/icons/hicolor/scalable/apps/mcp-web.svg")));
});

test("the window shows the server's pages over the local store", async (t) => {
  const settings = inShop();
  /** @param {string[]} args */
  const run = (...args) => desktop.run(dayshift, args, settings);
  await run(
    "todo",
    "create",
    "Fix the <b>login</b> & more",
    "--body",
    "[Why](https://docs.example/why)",
  );
  await run("todo", "create", "Write a post", "--workspace", "blog");
  await run("requirement", "save", "FR-1", "--title", "Sign in");
  const page = await drive(desktop, program, settings);
  t.after(() => page.close());
  await page.find("#status[data-state=live]");
  await page.visit("/todos?workspace=shop&id=T-1");
  await page.shows("Fix the <b>login</b> & more");

  await t.test("to this window alone", async () => {
    const origin = await page.evaluate("location.origin");
    assert.match(origin, /^http:\/\/127\.0\.0\.1:\d+$/);
    for (const path of ["/todos?workspace=shop", "/launch", "/live?workspace=shop"]) {
      const response = await fetch(origin + path, { headers: { authorization: "Bearer guess" } });
      assert.equal(response.status, 403, path);
    }
  });

  await t.test("an outside link opens in the system's browser", async () => {
    await page.click("a[href='https://docs.example/why']");
    await eventually("the browser is started", () => desktop.opened().length);
    assert.deepEqual(desktop.opened(), ["https://docs.example/why"]);
    assert.equal(await page.evaluate("location.pathname"), "/todos");
  });

  await t.test("an agent's move raises a notification, in which text stays text", async () => {
    await run("todo", "claim", "--agent", "fixer");
    const expected = "Dayshift: fixer took T-1: Fix the &lt;b&gt;login&lt;/b&gt; &amp; more";
    assert.equal(await notified("fixer"), expected);
  });

  await t.test("a document is saved among the downloads", async () => {
    await page.visit("/requirements?workspace=shop");
    await page.evaluate(`document.querySelector("a[href*='/requirements/download']").click()`);
    await notified("Saved");
    const [file] = readdirSync(desktop.downloads);
    assert.match(readFileSync(join(desktop.downloads, file), "utf8"), /Sign in/);
  });

  await t.test("a real Ctrl+W opens the picker and leaves the window open", async () => {
    const { id } = await windowTitled("shop");
    await desktop.run("xdotool", ["windowactivate", "--sync", id, "key", "ctrl+w"]);
    await page.find("#picker[open]");
    await page.shows("blog");
    await desktop.run("xdotool", ["type", "blo"]);
    await desktop.run("xdotool", ["key", "Return"]);
    assert.equal((await windowTitled("blog")).id, id);
    await page.find("#status[data-state=live]");
  });

  await t.test("Back returns to the first workspace, with Show Done off", async () => {
    await page.click("#back");
    await windowTitled("shop");
    // The window may still be loading that page again, and a click then goes nowhere.
    await eventually("the TODOs are open", async () => {
      await page.click(".tab[href^='/todos']").catch(() => {});
      return page.evaluate("location.pathname === '/todos'").catch(() => false);
    });
    await page.find("input[name=done]:not(:checked)");
    await page.shows("Fix the <b>login</b>");
    await page.visit("/todos?workspace=blog");
    await windowTitled("blog");
  });

  await t.test("notifications follow the workspace", async () => {
    await run("todo", "claim", "--agent", "writer", "--workspace", "blog");
    await notified("writer took T-1: Write a post");
  });
});

test("closing the window asks before it drops a draft", async (t) => {
  const page = await drive(desktop, program, inShop());
  t.after(() => page.close());
  await page.find("#status[data-state]");
  await page.visit("/todos?workspace=shop&form=new");
  await page.type("[name=title]", "Half a thought");
  const [{ id }] = await desktop.windows();

  await desktop.run("wmctrl", ["-i", "-c", id]);
  await page.click("#closing button");
  await eventually("the question goes", () => page.evaluate("!document.querySelector('#closing')"));
  const typed = await page.evaluate("document.querySelector('[name=title]').value");
  assert.equal(typed, "Half a thought");

  await desktop.run("wmctrl", ["-i", "-c", id]);
  await page.find("#closing a");
  await page.evaluate("void setTimeout(() => document.querySelector('#closing a').click(), 200)");
  await eventually("the window closes", async () => !(await desktop.windows()).length);
});

test("a signal to quit asks about a menu that was changed, and a second one does not", async (t) => {
  const page = await drive(desktop, program, inShop());
  t.after(() => page.close());
  await page.find("#status[data-state]");
  await page.visit("/todos?workspace=shop&form=new");
  await page.click("#edit [name=priority] [value=high]");
  const [{ id }] = await desktop.windows();
  const pid = Number(await desktop.run("xdotool", ["getwindowpid", id]));

  process.kill(pid, "SIGTERM");
  await page.find("#closing");
  process.kill(pid, "SIGTERM");
  await eventually("the window closes", async () => !(await desktop.windows()).length);
});

test("it remembers its size, and exits cleanly when it is closed or told to stop", async () => {
  const settings = inShop();
  const first = desktop.start(program, [], settings);
  const { id, size, kind } = await windowTitled("shop");
  assert.deepEqual([size, kind.split(".")[0]], ["1280x820", "mcp-web"]);
  await desktop.run("xdotool", ["windowsize", "--sync", id, "900", "600"]);
  const exit = once(first, "exit");
  await desktop.run("wmctrl", ["-i", "-c", id]);
  assert.deepEqual(await exit, [0, null]);

  const second = desktop.start(program, [], settings);
  assert.equal((await windowTitled("shop")).size, "900x600");
  assert.deepEqual(await end(second), [0, null]);
});

test("against a team server it signs in once, for every program", async (t) => {
  const identity = await startIdentityServer();
  t.after(() => identity.stop());
  const server = await startServer(identity.settings);
  t.after(() => server.stop());
  const admin = await identity.mint({ sub: "admin" });
  await server.call("todo_create", { title: "The team's own work" }, admin);
  const settings = { ...inShop(), DAYSHIFT_SERVER: server.url };

  await identity.stop();
  const page = await drive(desktop, program, settings);
  t.after(() => page.close());
  await page.shows("Cannot connect");
  await identity.start();
  await page.click("a.button");
  await page.find("#code");
  const code = await page.evaluate("document.querySelector('#code').textContent");
  const approval = await eventually("the browser is sent to sign in", () =>
    desktop.opened().find((address) => address.includes(code)),
  );
  await identity.browse(approval, "member");
  await page.find("#status[data-state=live]");
  await page.visit("/todos?workspace=shop");
  await page.shows("The team's own work");
  assert.match(await desktop.run(dayshift, ["whoami"], settings), /member/);
  assert.equal((await identity.counts()).device_code, 1);

  await t.test("a lapsed sign-in is renewed over the page and its draft", async () => {
    await page.visit("/todos?workspace=shop&form=new");
    await page.find("#status[data-state=live]");
    await page.type("[name=title]", "Typed before");
    /** Answers the code that the page shows. @param {string} person */
    async function answer(person) {
      await page.shows("Approve");
      await identity.browse(
        await page.evaluate("document.querySelector('#sign-in a').href"),
        person,
      );
    }
    await desktop.run(dayshift, ["logout"], settings);
    await server.call("todo_create", { title: "Meanwhile" }, admin);
    await answer("a stranger");
    await page.shows("denied");
    await page.click("#sign-in a");
    await answer("member");
    await page.shows("Meanwhile");
    await page.type("[name=title]", "\uE007");
    await page.shows("Added T-3");
    assert.equal((await server.call("todo_get", { id: "T-3" }, admin)).body.title, "Typed before");
    assert.equal(await page.evaluate("document.querySelector('#sign-in')"), null);
  });
});
