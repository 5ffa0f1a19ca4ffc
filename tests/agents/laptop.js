// A person's machine, on which `dayshift setup` sets a real agent up.

import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

import { DAYSHIFT, environment, newFolder, serverFor } from "../support/harness.js";
import { startModel } from "./model.js";

/**
 * A new home with one repository, and an environment with nothing of the tester's.
 * @param {import("node:test").TestContext} t
 */
export async function laptop(t) {
  const home = newFolder();
  const cwd = join(home, "shop");
  mkdirSync(cwd);
  const env = environment(home, { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` });
  /** @param {string[]} command */
  const run = async ([program, ...args]) => {
    const running = promisify(execFile)(program, args, { cwd, env, timeout: 180_000 });
    running.child.stdin?.end();
    return running;
  };
  /** @param {string[]} args */
  const dayshift = async (...args) => JSON.parse((await run([DAYSHIFT, "--json", ...args])).stdout);
  await run(["git", "init"]);
  await run(["git", "remote", "add", "origin", "git@git.example:acme/shop.git"]);

  /**
   * Sets an agent up to follow a script.
   * @param {import("./agents.js").Agent} agent
   * @param {import("./model.js").Script} script
   */
  const setUp = async (agent, script) => {
    const model = await startModel(t, script);
    const file = join(home, agent.file);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, agent.settings(model.url));
    await dayshift("setup", ...agent.setup);
    const offline = { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: "127.0.0.1" };
    Object.assign(env, offline, agent.variables(model.url));
    return model;
  };

  /** @type {typeof setUp} The same, and runs it to the script's end. */
  const work = async (agent, script) => {
    const model = await setUp(agent, script);
    await run(agent.command);
    return model;
  };
  return { home, cwd, env, run, dayshift, setUp, work };
}

/**
 * A team's server, and the variables that reach it.
 * @param {import("node:test").TestContext} t
 */
export async function teamSettings(t) {
  const DAYSHIFT_TOKEN = randomBytes(32).toString("hex");
  // The workspace must come from the agent's repository, so the server has another.
  const server = await serverFor(t, { DAYSHIFT_TOKEN, DAYSHIFT_WORKSPACE: "elsewhere" });
  return { DAYSHIFT_SERVER: server.url, DAYSHIFT_TOKEN };
}
