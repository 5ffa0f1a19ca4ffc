// Real agents run the hook that `dayshift setup` has installed, and their model reads what it says.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { eventually, freePort } from "../support/harness.js";
import { AGENTS } from "./agents.js";
import { laptop, teamSettings } from "./laptop.js";

/**
 * @typedef {Awaited<ReturnType<typeof laptop>>} Laptop
 * @typedef {import("./agents.js").Agent} Agent
 * @typedef {import("./model.js").Call} Call
 */

const DATE = /It is \w+day \d{4}-\d\d-\d\d, \d\d:\d\d, in Asia\/Tokyo \(UTC\+09:00\)/;
const CLAIM = { tool: "todo_claim", input: { id: "T-1" } };
const LOOK = { tool: "todo_list", input: {} };

/**
 * Records trust in each hook that Codex lists, as `/hooks` does when the person approves.
 * @param {Laptop} machine
 */
async function trustHooks({ home, cwd, env }) {
  const codex = spawn(AGENTS.Codex.command[0], ["app-server"], { cwd, env });
  for (const message of [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ]) {
    codex.stdin.write(`${JSON.stringify(message)}\n`);
  }
  for await (const line of createInterface(codex.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    const [{ hooks, warnings, errors }] = result.data;
    assert.deepEqual([warnings, errors], [[], []]);
    for (const { key, currentHash } of hooks) {
      const table = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(join(home, AGENTS.Codex.file), table);
    }
    codex.stdin.end();
  }
}

/**
 * Sets an agent up with a hook that it runs. Each step is one turn of its model.
 * @param {Laptop} machine
 * @param {Agent} agent
 * @param {(Call | undefined | (() => Promise<Call>))[]} steps
 */
async function prepare(machine, agent, steps) {
  machine.env.DEFAULT_TIMEZONE = "Asia/Tokyo";
  /** @type {string[]} All that the model was shown in each turn. */
  const turns = [];
  const model = await machine.setUp(agent, () => {
    const step = steps[turns.push(model.context) - 1];
    return typeof step === "function" ? step() : step;
  });
  // A debug build on a busy machine may need longer than the default.
  const file = join(machine.home, agent.hooks);
  const patient = readFileSync(file, "utf8")
    .replaceAll(" hook ||", " hook --timeout 9 ||")
    .replace(',"hook"]', ',"hook","--timeout","9"]');
  writeFileSync(file, patient);
  if (agent === AGENTS.Codex) await trustHooks(machine);
  return turns;
}

/** @type {typeof prepare} The same, and runs it to its end. */
async function work(machine, agent, steps) {
  const turns = await prepare(machine, agent, steps);
  await machine.run([...agent.command, ...agent.mayEdit]);
  return turns;
}

/** @param {Laptop["dayshift"]} dayshift */
async function hookStatuses(dayshift) {
  /** @type {{ checks: { check: string, status: string }[] }} */
  const { checks } = await dayshift("doctor");
  return checks.filter(({ check }) => check === "hook").map(({ status }) => status);
}

for (const [name, agent] of Object.entries(AGENTS)) {
  test(`${name} is briefed, warned, renewed and told of a loss, through a server`, async (t) => {
    const machine = await laptop(t);
    const { cwd, env, dayshift } = machine;
    Object.assign(env, await teamSettings(t));
    await dayshift("todo", "create", "Fix the login");
    await dayshift("todo", "create", "Rework the API", "--paths", "src/api");
    await dayshift("todo", "claim", "T-1");
    await dayshift("todo", "claim", "T-2", "--agent", "bob");
    /** @type {{ lease_expires: string, lease_seconds: number }[]} */
    const leases = [];
    const untilRenewalIsDue = async () => {
      leases.push((await dayshift("todo", "claims", "T-1")).items[0]);
      await sleep(3100);
    };
    const turns = await work(machine, agent, [
      { tool: "todo_claim", input: { id: "T-1", resume: true, lease_seconds: 18 } },
      async () => {
        await untilRenewalIsDue();
        return agent.write("src/api/new.rs");
      },
      async () => {
        await untilRenewalIsDue();
        await dayshift("todo", "revoke", "T-1");
        return LOOK;
      },
      LOOK,
    ]);

    assert.match(turns[0], DATE);
    assert.match(turns[0], /is claimed under your name.*# T-1 Fix the login/);
    assert.match(turns[2], /src\/api\/new.rs.{2} is in the paths of T-2/);
    assert(existsSync(join(cwd, "src/api/new.rs")), "the edit was not blocked");
    assert(leases[1].lease_expires > leases[0].lease_expires);
    assert.equal(leases[1].lease_seconds, 18);
    assert.equal(turns[4].match(/you no longer hold T-1/g)?.length, 1);
    assert.equal(turns.length, 5);
    assert.deepEqual(await hookStatuses(dayshift), ["ok"]);
  });

  test(`${name} gets its lease back after compaction`, async (t) => {
    const machine = await laptop(t);
    await machine.dayshift("todo", "create", "Fix the login");
    // Gemini CLI compacts only up to a message from the user, which an objection is.
    const pause = name === "Gemini CLI" ? undefined : LOOK;
    const steps = [CLAIM, pause, { ...LOOK, fillsContext: true }, LOOK];
    const turns = await work(machine, agent, steps);
    const lease = turns[1].match(/L-[0-9a-f]{16}/)?.[0];
    const briefing = new RegExp(`${DATE.source}.{0,20}you hold T-1, with the lease ${lease}`, "g");
    assert.doesNotMatch(turns[2], briefing);
    assert.equal(turns[4].match(briefing)?.length, 1);
  });
}

for (const name of ["Codex", "Gemini CLI"]) {
  test(`${name} is sent back once when it stops with a claim open`, async (t) => {
    const machine = await laptop(t);
    await machine.dayshift("todo", "create", "Fix the login");
    const turns = await work(machine, AGENTS[name], [CLAIM, undefined, LOOK]);
    const objected = turns.map((turn) => turn.match(/you still hold T-1/g)?.length ?? 0);
    assert.deepEqual(objected, [0, 0, 1, 1]);
  });
}

// `opencode run` exits without waiting for a plugin, so this uses the server behind its screen.
test("OpenCode is sent back once when it stops with a claim open", async (t) => {
  const machine = await laptop(t);
  const { cwd, env, dayshift } = machine;
  await dayshift("todo", "create", "Fix the login");
  const turns = await prepare(machine, AGENTS.OpenCode, [CLAIM]);
  const [program, ...args] = AGENTS.OpenCode.command;
  const port = String(await freePort());
  const server = spawn(program, ["serve", "--port", port], { cwd, env });
  t.after(() => server.kill());
  await once(server.stdout, "data");
  await machine.run([program, ...args, "--attach", `http://127.0.0.1:${port}`]);
  await eventually("it is sent back", () => turns[2]);
  assert.match(turns[2], /you still hold T-1/);
});

test("Codex skips the hook until it is trusted, and the doctor says so", async (t) => {
  const { work, dayshift } = await laptop(t);
  const model = await work(AGENTS.Codex, () => undefined);
  assert.doesNotMatch(model.context, /It is \w+day/);
  assert.deepEqual(await hookStatuses(dayshift), ["warning"]);
});
