// Each installed program does its main job.

import { clips, newHome, prefix } from "./user.js";

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startDesktop } from "../desktop/desktop.js";
import { drive } from "../desktop/driver.js";
import { Terminal } from "../team/director/terminal.js";

/** @param {string} name */
const installed = (name) => join(prefix, "bin", name);

/** @param {ReturnType<typeof newHome>["run"]} run */
function titles(run) {
  /** @type {{ items: { title: string }[] }} */
  const { items } = JSON.parse(run(installed("dayshift"), ["todo", "list", "--json"]));
  return items.map((it) => it.title.toLowerCase());
}

test("dayshift sets a client up, tells it the time, and keeps its TODO", () => {
  const { home, run } = newHome();
  run(installed("dayshift"), ["setup", "claude-code"]);
  const entry = JSON.parse(readFileSync(join(home, ".claude.json"), "utf8")).mcpServers.dayshift;
  assert.equal(entry.command, installed("dayshift"));

  const clientInfo = { name: "client", version: "1" };
  const start = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  // Between them, these read the places, the zone rules, the holidays and the migrations.
  const calls = Object.entries({
    get_current_time: { timezone: "Bengaluru" },
    add_time: { time: "2027-01-05", duration: "1 business day", holiday_calendar: "Bavaria" },
    todo_create: { title: "Water the plants", workspace: home },
  }).map(([name, args]) => ({ id: name, method: "tools/call", params: { name, arguments: args } }));
  const lines = [
    { id: "start", method: "initialize", params: start },
    { method: "notifications/initialized" },
    ...calls,
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const replies = run(entry.command, [], lines.join("")).trim().split("\n");
  const answer = Object.fromEntries(
    replies.map((line) => JSON.parse(line)).map((it) => [it.id, it.result.structuredContent]),
  );
  assert.equal(answer.get_current_time.offset, "+05:30");
  assert.equal(answer.add_time.skipped_holidays[0].name, "Epiphany");
  assert.equal(answer.todo_create.id, "T-1");

  assert.deepEqual(titles(run), ["water the plants"]);
  assert.equal(statSync(join(home, ".local/share/dayshift/dayshift.db")).mode & 0o777, 0o600);
  assert.doesNotMatch(run(installed("dayshift"), ["doctor"]), /^problem/im);
});

test("director shows a TODO, and completes it", async (t) => {
  statSync(installed("director"));
  const terminal = new Terminal(t, { DAYSHIFT_HOME: "", DAYSHIFT_WORKSPACE: "" });
  terminal.dayshift("todo", "create", "Water the plants");
  await terminal.start("Water the plants");
  await terminal.shows("ready · medium");
  terminal.keys("c");
  await terminal.shows("Completed T-1");
  assert.equal(terminal.dayshift("todo", "get", "T-1").status, "done");
});

test("mcp-web opens a window that shows a TODO", async (t) => {
  const desktop = await startDesktop();
  t.after(() => desktop.stop());
  await desktop.run(installed("dayshift"), ["todo", "create", "Water the plants"]);
  const page = await drive(desktop, installed("mcp-web"), {});
  try {
    await page.find("#status[data-state=live]");
    await page.shows("Water the plants");
    assert.equal((await desktop.windows()).length, 1);
  } finally {
    await page.close();
  }
});

test("dayshift-voice gets its model, hears a command, answers aloud and carries it out", () => {
  const { home, run } = newHome();
  for (const { name, sound } of clips) writeFileSync(join(home, name), sound);
  run(installed("dayshift-voice"), ["model", "install"]);
  run(installed("dayshift-voice"), ["--input", "add.wav", "yes.wav", "--output", "reply.wav"]);
  assert.deepEqual(titles(run), ["renew the certificate"]);
  assert(statSync(join(home, "reply.wav")).size > 20_000);
});
