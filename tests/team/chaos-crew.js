// Those who use a stack while it is being broken, and what each of them saw.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { DAYSHIFT } from "../support/harness.js";

/**
 * Calls an operation until it is answered.
 * @typedef {(name: string, args: object) => Promise<any>} Call
 * @typedef {{ cursor: string, type: string, subject: string, title: string, agent?: string }} Event
 */

export class Crew {
  /**
   * What was acknowledged, each as "WORKSPACE TYPE ID DETAIL".
   * @type {string[]}
   */
  acknowledged = [];
  /**
   * Every answer that made someone try again.
   * @type {string[]}
   */
  setbacks = [];
  /** @type {{ rounds: number }[]} */
  agents = [];
  /** @type {{ workspace: string, address: string, events: Event[], breaks: number }[]} */
  listeners = [];
  /** Whether a valid token may be refused, as it may while the provider's keys change. */
  keysAreChanging = false;
  #stack;
  #resting = false;
  #end = new AbortController();
  /** @type {Promise<unknown>[]} */
  #working = [];
  /** @type {unknown[]} */
  #failures = [];

  /** @param {import("./stack.js").Stack} stack */
  constructor(stack) {
    this.#stack = stack;
  }

  /** Throws the first thing that went wrong for anyone. */
  check() {
    if (this.#failures.length) throw this.#failures[0];
  }

  /** Lets each agent finish what it has begun. */
  async rest() {
    this.#resting = true;
    await Promise.all(this.#working);
    this.check();
  }

  end() {
    this.#end.abort();
  }

  /**
   * Runs `step` over and over until the end.
   * @param {() => Promise<unknown>} step
   * @param {number} pause
   * @param {() => boolean} [wanted]
   */
  async repeat(step, pause, wanted = () => true) {
    try {
      for (; wanted() && !this.#end.signal.aborted; await sleep(pause)) await step();
    } catch (error) {
      this.#failures.push(error);
    }
  }

  /** @param {string} setback */
  async #retryAfter(setback) {
    this.#end.signal.throwIfAborted();
    this.setbacks.push(setback);
    await sleep(200 + Math.random() * 400);
  }

  /**
   * Calls through nginx, and retries with one Idempotency-Key.
   * @param {() => string | Promise<string>} token
   * @returns {Call}
   */
  overHttp(token) {
    return async (name, body) => {
      const headers = { "idempotency-key": randomUUID() };
      for (;;) {
        const sending = { token: await token(), headers, body };
        const reply = await this.#stack.send(`${this.#stack.url}/api/v1/${name}`, sending);
        if (reply.status === 200) return JSON.parse(reply.body);
        const comeBack = [429, 503].includes(reply.status) && reply.headers["retry-after"];
        const passing = reply.status === 0 || (reply.status === 401 && this.keysAreChanging);
        assert(comeBack || passing, `${name}: ${reply.status} ${reply.body}`);
        await this.#retryAfter(reply.body);
      }
    };
  }

  /**
   * Calls through a stdio server in remote mode, and retries as a model would.
   * @param {string} token
   * @returns {Call}
   */
  overStdio(token) {
    const { env, url } = this.#stack;
    const child = spawn(DAYSHIFT, {
      cwd: env.HOME,
      env: { ...env, DAYSHIFT_SERVER: url, DAYSHIFT_TOKEN: token },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.#end.signal.addEventListener("abort", () => child.stdin.end());
    const answers = createInterface(child.stdout);
    return async (name, args) => {
      // Completing is safe to repeat by its lease.
      const key = name === "todo_complete" ? {} : { idempotency_key: randomUUID() };
      const params = { name, arguments: { ...args, ...key } };
      for (;;) {
        child.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }));
        child.stdin.write("\n");
        const [line] = await once(answers, "line", { signal: this.#end.signal });
        const { result } = JSON.parse(line);
        if (!result.isError) return JSON.parse(result.content[0].text);
        assert.match(line, /UNAVAILABLE|RATE_LIMIT_EXCEEDED/);
        await this.#retryAfter(line);
      }
    };
  }

  /**
   * Adds an agent, which over and over makes a TODO, claims any, and completes that.
   * @param {string} workspace
   * @param {Call} call
   */
  hire(workspace, call) {
    const record = { rounds: 0 };
    const agent = `agent-${this.agents.push(record)}`;
    const note = (/** @type {string[]} */ ...words) =>
      this.acknowledged.push([workspace, ...words].join(" "));
    const round = async () => {
      const title = `${agent}/${record.rounds}`;
      note("todo.created", (await call("todo_create", { workspace, title })).id, title);
      const { todo, lease } = await call("todo_claim", { workspace, agent });
      assert(todo, "Each agent adds a TODO before it takes one, so one must be ready");
      note("todo.claimed", todo.id, agent);
      await call("todo_complete", { workspace, id: todo.id, lease });
      note("todo.completed", todo.id, agent);
      record.rounds++;
    };
    this.#working.push(this.repeat(round, 1200 + Math.random() * 600, () => !this.#resting));
  }

  /**
   * Adds a listener, which resumes as a browser does.
   * @param {string} address
   * @param {string} workspace
   * @param {string} token
   */
  listen(address, workspace, token) {
    const listener = { workspace, address, events: /** @type {Event[]} */ ([]), breaks: 0 };
    this.listeners.push(listener);
    const follow = async () => {
      const headers = { "last-event-id": listener.events.at(-1)?.cursor ?? "0" };
      const sending = { token, headers, signal: this.#end.signal };
      const stream = await this.#stack.open(`${address}/events?workspace=${workspace}`, sending);
      let unfinished = "";
      for await (const more of stream.setEncoding("utf8")) {
        const lines = (unfinished + more).split("\n");
        unfinished = lines.pop() ?? "";
        for (const line of lines)
          if (line.startsWith("data: ")) listener.events.push(JSON.parse(line.slice(6)));
      }
    };
    const broke = () => listener.breaks++;
    void this.repeat(() => follow().then(broke, broke), 300);
  }
}
