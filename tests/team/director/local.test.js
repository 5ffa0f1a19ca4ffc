// `director` on the store of this machine.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../../support/harness.js";
import { Terminal } from "./terminal.js";

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} [settings]
 */
async function started(t, settings) {
  const terminal = new Terminal(t, settings);
  for (const title of ["First", "Second"]) terminal.dayshift("todo", "create", title);
  await terminal.start();
  await terminal.shows("ready · medium");
  return terminal;
}

test("keys, pasting, the mouse and resizing", async (t) => {
  const it = await started(t);
  it.keys("j", "c");
  await it.shows("Completed T-2");
  it.keys("n");
  it.paste("日本語\nq 👍");
  it.keys("BSpace", "Home", "DC", "Tab", "tomorrow 5pm");
  await it.shows("17:00");
  it.keys("Enter");
  await it.shows("Added T-3");
  assert.equal(it.dayshift("todo", "get", "T-3").title, "本語 q");
  it.click("First");
  await it.shows("›T-1");
  it.click("First", 64);
  await it.shows("›T-3");
  it.click("Triage");
  await it.shows("Run history");
  it.tmux("resize-window", "-x", "25", "-y", "4");
  await it.shows("too small");
  it.tmux("resize-window", "-x", "130", "-y", "30");
  it.keys("2");
  await it.shows("╮╭ T-3");
  it.keys("C-l", "m", "x".repeat(3000), "Enter");
  await it.shows("Commented on T-3");
  // A change that is on its way is not lost by quitting.
  it.keys("c", "q");
  assert.equal(await it.restored(), 0);
  assert.equal(it.dayshift("todo", "get", "T-3").status, "done");
});

test("a file is imported after a preview, exported, and taken back", async (t) => {
  const it = await started(t);
  const total = () => it.dayshift("todo", "list").total;
  writeFileSync(join(it.home, "jobs.csv"), "Job,Status\nPaint the fence,open\nOil the gate,open\n");
  it.keys(":", "import a", "Enter", "none.csv", "Enter");
  await it.shows("There is no file or folder");
  it.keys("C-u", "jobs.csv", "Tab", "Tab", "Tab", "title=Job", "Enter");
  await it.shows("Would import 2 TODOs");
  assert.equal(total(), 2);
  it.keys("y");
  await it.shows("Imported 2 TODOs");
  assert.equal(total(), 4);

  it.keys(":", "export", "Enter", "C-u", "jobs.csv", "Enter");
  await it.shows("exists already");
  it.keys("C-u", "all.txt", "Enter");
  await it.shows("End the name in");
  it.keys("C-u", "all.csv", "Enter");
  await it.shows("Wrote 4 TODOs to all.csv");
  assert.match(readFileSync(join(it.home, "all.csv"), "utf8"), /Oil the gate/);

  it.keys(":", "past imports", "Enter");
  await it.shows("I-1  jobs.csv");
  it.keys("Enter");
  await it.shows("Would take back 2 TODOs");
  it.keys("y");
  await it.shows("Took back 2 TODOs");
  assert.equal(total(), 2);
});

test("agents show up live, in the workspace on show alone", async (t) => {
  const it = await started(t, { DAYSHIFT_NOTIFY: "terminal", NO_COLOR: "1" });
  it.dayshift("todo", "create", "Tulips", "--workspace", "garden");
  it.keys("/", "Fir");
  it.dayshift("todo", "claim", "--agent", "tester");
  await it.shows("● tester");
  it.keys("st", "Enter");
  await it.shows("/First");
  await it.shows("tester took T-1");
  await eventually("it notifies", () => it.read("output").includes("]9;Dayshift: tester took T-1"));
  it.keys("C-w", "gard", "Enter");
  await it.shows("Tulips");
  await it.shows("● live");
  it.dayshift("todo", "claim", "--agent", "stranger");
  it.dayshift("todo", "claim", "--agent", "gardener", "--workspace", "garden");
  await it.shows("gardener took T-1");
  assert.doesNotMatch(it.read("output"), /stranger|\[38;/);
});

test("an idle screen draws nothing", async (t) => {
  const it = new Terminal(t);
  await it.start();
  await eventually("two quiet seconds pass", async () => {
    const before = it.read("output");
    await sleep(2000);
    return it.read("output") === before;
  });
});

test("a desktop notifier is used where there is one", async (t) => {
  const it = new Terminal(t);
  it.script("notify-send", 'printf "%s\\n" "$@" >notified');
  it.dayshift("todo", "create", "<b>Bold");
  it.keys(`export DISPLAY=none PATH="$HOME:$PATH"`, "Enter");
  await it.start();
  it.dayshift("todo", "claim", "--agent", "tester");
  await eventually("it notifies", () => it.read("notified").includes("took T-1\n&lt;b>Bold"));
});

test("the editor has the keyboard and a private file", async (t) => {
  const it = await started(t, { VISUAL: `"$HOME/my editor" --wait`, EDITOR: "false" });
  it.script(
    "my editor",
    `trap 'echo interrupted' INT
    echo "$1 $(stat -c %a "$(dirname "$2")") $2" >seen
    echo "Priority?"; until read -r answer; do :; done
    sed -e "s/^Priority:.*/Priority: $answer/" -e '1s/^/\\xef\\xbb\\xbf/' -e 's/$/\\r/' -i "$2"`,
  );
  it.keys("e");
  await it.shows("Priority?");
  it.keys("C-c");
  await it.shows("interrupted");
  it.keys("soonish", "Enter");
  await it.shows("T-1 was not saved");
  const [, file] = it.read("seen").match(/^--wait 700 (.*T-1\.md)$/m) ?? assert.fail();
  assert(!existsSync(file));
  it.keys("e");
  await it.shows("Priority?");
  it.keys("high", "Enter");
  await it.shows("Saved T-1");
  assert.equal(it.dayshift("todo", "get", "T-1").priority, "high");
  for (const [script, message] of [
    ["true", "Nothing was changed"],
    ["exit 3", "exit status: 3"],
    ["exit 127", "was not found"],
  ]) {
    it.script("my editor", script);
    it.keys("e");
    await it.shows(message);
  }
  it.script("my editor", "echo Waiting; exec sleep 600");
  it.keys("e");
  await it.shows("Waiting");
  process.kill(it.pid, "SIGTERM");
  assert.equal(await it.restored(), 143);
});

test("the terminal is restored after a signal, and for Ctrl+Z", async (t) => {
  const it = new Terminal(t);
  for (const [signal, status] of Object.entries({ SIGTERM: 143, SIGHUP: 129, SIGINT: 130 })) {
    await it.start();
    process.kill(it.pid, signal);
    assert.equal(await it.restored(), status);
  }
  await it.start();
  it.keys("C-z");
  assert.equal(await it.restored(), 148);
  it.keys("fg", "Enter");
  await it.shows("no TODOs yet");
  it.keys("C-c");
  assert.equal(await it.restored(), 0);
});

test("it says why it cannot start", async (t) => {
  const it = new Terminal(t);
  const { status, stderr } = spawnSync("director", { cwd: it.home, env: it.env, encoding: "utf8" });
  assert.deepEqual([status, /needs a terminal/.test(stderr)], [1, true]);
  it.keys("director | cat", "Enter");
  await it.shows("needs a terminal");
  it.keys("DAYSHIFT_NOTIFY=loudly director", "Enter");
  await it.shows("Use auto, desktop, terminal or off");
});
