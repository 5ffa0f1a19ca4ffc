// Real agents, set up by `dayshift setup`, work the queue that the command line sees.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { AGENTS } from "./agents.js";
import { laptop, teamSettings } from "./laptop.js";

/** @type {import("./model.js").Script} */
function claimCommentComplete(results) {
  const lease = results[0]?.match(/L-[0-9a-f]+/)?.[0];
  return [
    { tool: "todo_claim", input: { agent: "scripted" } },
    { tool: "todo_update", input: { id: "T-1", comment: "Found the cause" } },
    { tool: "todo_complete", input: { id: "T-1", lease, summary: "Mended" } },
  ][results.length];
}

/** @param {Awaited<ReturnType<typeof laptop>>} machine @param {import("./agents.js").Agent} agent */
async function assertWorksTheQueue({ dayshift, work }, agent) {
  await dayshift("todo", "create", "Fix the login redirect");
  const model = await work(agent, claimCommentComplete);
  const { status, summary, comments, history } = await dayshift("todo", "get", "T-1");
  const shown = JSON.stringify(model);
  assert.deepEqual([status, summary], ["done", "Mended"], shown);
  assert.equal(comments[0]?.text, "Found the cause", shown);
  assert.equal(history[1].agent, "scripted");
  const { checks } = await dayshift("doctor");
  const own = checks.filter((/** @type {any} */ { check }) => check === agent.setup[0]);
  assert.deepEqual(
    own.map((/** @type {any} */ { status }) => status),
    ["ok"],
  );
}

for (const [name, agent] of Object.entries(AGENTS)) {
  test(`${name} works a queue that the shell's variables have moved`, async (t) => {
    const machine = await laptop(t);
    machine.env.XDG_DATA_HOME = join(machine.home, "data");
    machine.env.DAYSHIFT_WORKSPACE = "chosen";
    await assertWorksTheQueue(machine, agent);
  });

  test(`${name} works a team's queue with the shell's token`, async (t) => {
    const machine = await laptop(t);
    Object.assign(machine.env, await teamSettings(t));
    await assertWorksTheQueue(machine, agent);
  });

  test(`${name} plans, and asks under its worktree's name`, async (t) => {
    const { dayshift, work } = await laptop(t);
    // The tool list leaves `checklist` to todo_create's schema.
    const todos = [
      { key: "orders", title: "Order history" },
      { key: "table", title: "Add the table", parent: "orders", checklist: ["Migrate"] },
    ];
    const model = await work(agent, (results) => {
      const lease = results[1]?.match(/L-[0-9a-f]+/)?.[0];
      return [
        { tool: "todo_plan", input: { todos } },
        { tool: "todo_claim", input: { wait_seconds: 50 } },
        { tool: "todo_ask", input: { id: "T-2", lease, question: "Keep deleted orders?" } },
      ][results.length];
    });
    const { parent, checklist, question } = await dayshift("todo", "get", "T-2");
    const found = [parent, checklist[0].text, question?.asked_by];
    assert.deepEqual(found, ["T-1", "Migrate", "shop"], JSON.stringify(model));
  });

  test(`${name} shows its model a refusal`, async (t) => {
    const { work } = await laptop(t);
    const call = { tool: "todo_get", input: { id: "T-99" } };
    const { results } = await work(agent, (results) => (results.length ? undefined : call));
    assert.match(results[0], /NOT_FOUND.*T-99/s);
  });

  test(`${name} shows its model every line of a long TODO`, async (t) => {
    const { env, home, dayshift, work } = await laptop(t);
    env.DAYSHIFT_HOME = join(home, "elsewhere");
    const lines = Array.from({ length: 7_000 }, (_, line) => `<${line}> "東"`);
    await dayshift("todo", "create", "Long", "--body", lines.join("\n"));
    const { results } = await work(agent, (results) => {
      if (results.length === 0) return { tool: "todo_claim", input: {} };
      const part = Number(results.at(-1)?.match(/todo_get with part (\d+)/)?.[1]);
      return part ? { tool: "todo_get", input: { id: "T-1", part } } : undefined;
    });
    const parts = results.map((result) => JSON.parse(result.match(/\{.*\}/s)?.[0] ?? ""));
    assert.equal(parts.map((part) => (part.todo ?? part).body).join(""), lines.join("\n"));
  });
}

test("headless, Gemini CLI has no tool that writes until the person trusts it", async (t) => {
  const { dayshift, work } = await laptop(t);
  const agent = { ...AGENTS["Gemini CLI"], setup: ["gemini"] };
  assert.deepEqual((await work(agent, claimCommentComplete)).missing, ["todo_claim"]);
  assert.match(JSON.stringify(await dayshift("doctor")), /dayshift setup --trust gemini/);
});
