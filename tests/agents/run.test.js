// `dayshift run` with each real agent, which nothing has set up, against a scripted model.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { DAYSHIFT, listen } from "../support/harness.js";
import { AGENTS } from "./agents.js";
import { laptop } from "./laptop.js";
import { startModel } from "./model.js";

const TWO_HOURS = 7200;
const FALLBACK = ["--", "sh", "-c", "echo new > other.txt"];

/** @type {Record<string, { choice: string, limit: () => object }>} */
const RUNS = {
  Codex: {
    choice: "codex",
    limit: () => ({
      type: "usage_limit_reached",
      plan_type: "plus",
      resets_at: Math.round(Date.now() / 1000) + TWO_HOURS,
    }),
  },
  "Gemini CLI": {
    choice: "gemini -m scripted",
    limit: () => ({ code: 429, message: `Quota exceeded. Please retry in ${TWO_HOURS}s.` }),
  },
  OpenCode: { choice: "opencode", limit: () => ({ message: "Rate limit reached" }) },
};

/**
 * A model that refuses every request.
 * @param {import("node:test").TestContext} t @param {number} status @param {() => object} error
 */
async function refusingModel(t, status, error) {
  const server = createServer((request, response) => {
    request.resume();
    if (status === 429) response.setHeader("retry-after", TWO_HOURS);
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: error() }));
  });
  const port = await listen(server);
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${port}`;
}

/**
 * A repository with one TODO, and an agent that knows only where its model is.
 * @param {import("node:test").TestContext} t @param {string} name @param {string} model
 */
async function shop(t, name, model) {
  const machine = await laptop(t);
  const { home, cwd, env, run, dayshift } = machine;
  const agent = AGENTS[name];
  mkdirSync(dirname(join(home, agent.file)), { recursive: true });
  writeFileSync(join(home, agent.file), agent.settings(model));
  const offline = { HTTPS_PROXY: model, HTTP_PROXY: model, NO_PROXY: "127.0.0.1" };
  const PATH = `${dirname(agent.command[0])}:${env.PATH}`;
  Object.assign(env, offline, agent.variables(model), { PATH, TZ: "America/New_York" });
  // OpenCode asks for a package when it has a plugin, and would ask again for a minute.
  env.npm_config_fetch_retries = "0";
  delete env.GEMINI_CLI_TRUST_WORKSPACE;
  mkdirSync(join(cwd, ".gemini"));
  writeFileSync(join(cwd, ".gemini/settings.json"), "{}\n");
  await run(["git", "add", "."]);
  await run([
    "git",
    "-c",
    "user.name=Ada",
    "-c",
    "user.email=ada@example.com",
    "commit",
    "-m",
    "Start",
  ]);
  await dayshift("todo", "create", "Add a greeting", "--body", "Say hello $(exit 1)");
  return {
    ...machine,
    /** @param {string[]} more */
    night: (...more) => run([DAYSHIFT, "run", "--agent", RUNS[name].choice, ...more]),
    attempts: async () => (await dayshift("todo", "attempts", "T-1")).items,
  };
}

for (const [name, agent] of Object.entries(AGENTS)) {
  test(`${name} asks, is answered, and lands its edit with its summary and tokens`, async (t) => {
    /** @type {import("./model.js").Call[]} */
    let calls = [{ tool: "todo_ask", input: { id: "T-1", question: "In which language?" } }];
    const model = await startModel(t, (results) => calls[results.length]);
    const { run, dayshift, night, attempts } = await shop(t, name, model.url);
    await night();
    assert.match(model.context, /Say hello \$\(exit 1\)/);
    assert.equal((await dayshift("todo", "get", "T-1")).waiting, "question");

    // What `dayshift setup` installs must not get in the way.
    await dayshift("setup", agent.setup[0]);
    await dayshift("todo", "answer", "T-1", "In Welsh");
    const complete = { tool: "todo_complete", input: { id: "T-1", summary: "It says helo" } };
    calls = [agent.write("greeting.txt"), complete];
    await night("--check", "grep new greeting.txt");
    assert.match(model.context, /In Welsh/);
    assert.deepEqual(model.missing, []);
    const [, last] = await attempts();
    assert.deepEqual([last.outcome, last.note, last.tokens > 0], ["done", "It says helo", true]);
    const landed = await run(["git", "diff", "--name-only", "HEAD", "dayshift/landed"]);
    assert.equal(landed.stdout, "greeting.txt\n");
    assert.match((await run([DAYSHIFT, "logs", "T-1"])).stdout, /^> .*todo_complete/m);
  });

  test(`${name} is held until its limit's reset, and the next agent takes over`, async (t) => {
    const { night, attempts } = await shop(t, name, await refusingModel(t, 429, RUNS[name].limit));
    const began = Date.now();
    await night(...FALLBACK);
    const [first, second] = await attempts();
    assert.deepEqual([first.outcome, first.failed, second.outcome], ["limited", false, "done"]);
    const reset = Date.parse(first.note.match(/until (\S+)/)[1]) - TWO_HOURS * 1000;
    assert.ok(reset >= began - 1000 && reset <= Date.now() + 61_000, first.note);
  });

  test(`${name}, when it is not signed in, ends the run and fails no TODO`, async (t) => {
    const refusal = () => ({ code: 401, message: "Who are you?" });
    const { night, attempts } = await shop(t, name, await refusingModel(t, 401, refusal));
    await assert.rejects(night(), /cannot work/);
    const [only, ...others] = await attempts();
    assert.deepEqual([only.outcome, only.failed, others], ["interrupted", false, []]);
  });
}
