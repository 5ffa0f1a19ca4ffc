// What every JavaScript test and script shares: the program in DAYSHIFT_BIN, folders and an
// environment apart from the user's own, ports on loopback, and servers.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {Record<string, string>} Settings */

assert(process.env.DAYSHIFT_BIN, "Set DAYSHIFT_BIN, or run this through ./dev");
export const DAYSHIFT = resolve(process.env.DAYSHIFT_BIN);

const TIMEOUT_MS = 60_000;

const scratch = mkdtempSync(join(tmpdir(), "dayshift-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** A new, empty folder, which is removed at the end. */
export const newFolder = () => mkdtempSync(join(scratch, "home-"));

/**
 * A whole environment. Of the user's own it has only where coverage is written, not even PATH.
 * @param {string} home
 * @param {Settings} [settings]
 * @returns {Settings}
 */
export function environment(home, settings) {
  const { LLVM_PROFILE_FILE } = process.env;
  return { HOME: home, ...(LLVM_PROFILE_FILE && { LLVM_PROFILE_FILE }), ...settings };
}

/**
 * How to start `dayshift` in a new home and project, with every tool and no rate limit.
 * @param {Settings} [settings]
 */
export function launchOptions(settings) {
  const home = newFolder();
  const usual = { DAYSHIFT_HOME: home, DAYSHIFT_TOOLSETS: "all", RATE_LIMIT: "off" };
  const cwd = mkdtempSync(join(home, "project-"));
  return { command: DAYSHIFT, cwd, env: environment(home, { ...usual, ...settings }) };
}

/**
 * Asks until `condition` gives something true, and gives that.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} condition
 * @returns {Promise<NonNullable<T>>}
 */
export async function eventually(what, condition, intervalMs = 100) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    const outcome = await condition();
    if (outcome) return outcome;
    await sleep(intervalMs);
  }
  assert.fail(`Gave up waiting until ${what}`);
}

/**
 * Has a server of the test's own listen on loopback, and gives its port.
 * @param {import("node:net").Server} server
 */
export async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

/** A free port below those that the system lends, so that it stays free while its server is down. */
export async function freePort() {
  const probe = createServer();
  const tryOne = () => listen(probe, randomInt(10_000, 20_000)).catch(() => undefined);
  const port = await eventually("a port is free", tryOne, 0);
  await once(probe.close(), "close");
  return port;
}

/** A running program, and all that it has printed. */
export class Process {
  log = "";
  #hasEnded = false;

  /**
   * @param {string[]} command
   * @param {import("node:child_process").SpawnOptions} options
   */
  constructor([program, ...args], options) {
    this.child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    this.child.stdout.on("data", (text) => (this.log += text));
    this.child.stderr.on("data", (text) => (this.log += text));
    this.child.on("error", (error) => (this.log += error));
    /** @type {Promise<[number | null, string | null]>} Its exit code and signal. */
    this.ended = new Promise((resolveEnd) => {
      this.child.on("close", (code, signal) => {
        this.#hasEnded = true;
        resolveEnd([code, signal]);
      });
    });
  }

  /**
   * Waits until it has printed this, and gives the match.
   * @param {RegExp} pattern
   */
  prints(pattern) {
    const name = this.child.spawnfile;
    const find = () => {
      assert(!this.#hasEnded, `${name} has ended:\n${this.log}`);
      return this.log.match(pattern);
    };
    return eventually(`${name} prints ${pattern}`, find, 10);
  }

  /**
   * Signals it, waits for its end, and gives its exit code and signal.
   * @param {NodeJS.Signals} [signal]
   */
  stop(signal = "SIGTERM") {
    this.child.kill(signal);
    return this.ended;
  }
}

/**
 * Starts `dayshift serve` on a free loopback port. Two with one DAYSHIFT_HOME are replicas.
 * @param {Settings} [settings]
 */
export async function startServer(settings = {}) {
  const usual = { DAYSHIFT_LISTEN: "127.0.0.1:0", DAYSHIFT_WORKSPACE: "shop" };
  const { cwd, env } = launchOptions({ ...usual, ...settings });
  const server = new Process([DAYSHIFT, "serve"], { cwd, env });
  const [, port] = await server.prints(/listening on http:\/\/[\d.]+:(\d+)\D/);
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    /** All that it has printed. */
    log: () => server.log,
    /**
     * Calls an operation of the API.
     * @param {string} name
     * @param {object} [args]
     * @param {string} [token]
     * @param {Record<string, string>} [headers]
     * @returns {Promise<{ status: number, headers: Headers, body: any }>}
     */
    async call(name, args = {}, token, headers) {
      const response = await fetch(`${url}/api/v1/${name}`, {
        method: "POST",
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
        body: JSON.stringify(args),
      });
      return { status: response.status, headers: response.headers, body: await response.json() };
    },
    /** Ends it with no warning. */
    async kill() {
      await server.stop("SIGKILL");
    },
    /** Stops it, which must go cleanly. */
    async stop() {
      assert.deepEqual(await server.stop(), [0, null], server.log.slice(-2000));
    },
  };
}

/**
 * A server that stops when the test `t` ends.
 * @param {import("node:test").TestContext} t
 * @param {Settings} [settings]
 */
export async function serverFor(t, settings) {
  const server = await startServer(settings);
  t.after(() => server.stop());
  return server;
}

/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */
