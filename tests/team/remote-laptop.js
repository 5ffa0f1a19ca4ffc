// A developer's machine, and a proxy to put between it and a server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { DAYSHIFT, environment, eventually, listen, newFolder } from "../support/harness.js";

/** @typedef {Record<string, string>} Settings */

/** A home folder with a clone of the repository `shop`, in which commands run. */
export class Laptop {
  home = newFolder();
  /** All that its programs have printed. */
  printed = "";

  /**
   * @param {Settings} settings
   * @param {string} clone The name of the clone's folder.
   */
  constructor(settings = {}, clone = "shop") {
    const { PATH = "" } = process.env;
    this.env = environment(this.home, { PATH, TZ: "UTC", DAYSHIFT_TOOLSETS: "all", ...settings });
    this.data = join(this.home, "usual", "dayshift");
    this.env.XDG_DATA_HOME = join(this.home, "usual");
    this.folder = this.clone(clone, "shop");
  }

  /**
   * @param {string} name
   * @param {string} origin
   */
  clone(name, origin) {
    const folder = join(this.home, name);
    execFileSync("git", ["init", "--quiet", folder], { env: this.env, stdio: "ignore" });
    this.git(folder, "remote", "add", "origin", `git@git.example:acme/${origin}.git`);
    return folder;
  }

  /**
   * @param {string} cwd
   * @param {...string} args
   */
  git(cwd, ...args) {
    execFileSync("git", args, { cwd, env: this.env, stdio: "ignore" });
  }

  /**
   * @param {string[]} args
   * @param {Settings} [settings]
   */
  start(args, settings, program = DAYSHIFT) {
    const child = spawn(program, args, { cwd: this.folder, env: { ...this.env, ...settings } });
    const seen = { out: "", err: "" };
    child.stdout.on("data", (text) => ((seen.out += text), (this.printed += text)));
    child.stderr.on("data", (text) => ((seen.err += text), (this.printed += text)));
    const ended = once(child, "close").then(([code]) => ({ code, ...seen }));
    return { child, seen, ended };
  }

  /**
   * @param {string[]} args
   * @param {Settings} [settings]
   */
  run(args, settings, input = "") {
    const { child, ended } = this.start(args, settings);
    // A command that is refused at once reads nothing.
    child.stdin.on("error", () => {}).end(input);
    return ended;
  }

  /** @param {...string} args */
  async ok(...args) {
    const { code, out, err } = await this.run(args);
    assert.equal(code, 0, `${args.join(" ")}: ${out}${err}`);
    return out;
  }

  /** @param {...string} args */
  async json(...args) {
    return JSON.parse(await this.ok(...args, "--json"));
  }

  /**
   * What a command that is refused prints.
   * @param {string[]} args
   * @param {Settings} [settings]
   */
  async refused(args, settings) {
    const { code, out, err } = await this.run(args, settings);
    assert.equal(code, 1, `${args.join(" ")}: ${out}${err}`);
    return out + err;
  }

  /** Starts the stdio server. */
  agent() {
    const { child, seen, ended } = this.start([]);
    let lastId = 0;
    /** @param {object} message */
    const send = (message) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return {
      /**
       * @param {string} name
       * @param {object} args
       */
      async call(name, args = {}) {
        const id = ++lastId;
        send({ id, method: "tools/call", params: { name, arguments: args } });
        for (;;) {
          const lines = seen.out.split("\n").slice(0, -1);
          const answer = lines.map((line) => JSON.parse(line)).find((one) => one.id === id);
          if (answer) return answer.result;
          await once(child.stdout, "data");
        }
      },
      async stop() {
        child.stdin.end();
        assert.equal((await ended).code, 0);
      },
    };
  }

  /**
   * Runs a command that shows a code, which `person` then approves.
   * @param {import("./idp.js").IdentityServer} idp
   * @param {string} person
   */
  async login(idp, person, args = ["login"], program = DAYSHIFT) {
    const { seen, ended } = this.start(args, {}, program);
    const shown = () => (seen.out + seen.err).match(/open (\S+) and/)?.[1];
    await idp.browse(await eventually("a code is shown", shown), person);
    return ended;
  }

  /** The files of the token cache. */
  tokenFiles() {
    const root = join(this.data, "auth");
    const names = existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => join(root, name));
  }

  tokens() {
    return JSON.parse(readFileSync(this.tokenFiles()[0], "utf8")).tokens;
  }

  /** Makes the cached access token one whose time has passed. */
  expire() {
    const [file] = this.tokenFiles();
    const old = readFileSync(file, "utf8");
    writeFileSync(file, old.replaceAll(/"secs_since_epoch":\d+/g, '"secs_since_epoch":1'));
  }
}

/**
 * A proxy whose `faults` are used up, one for each request, after the server has answered it.
 * @param {string} target
 * @param {{ key: Buffer, cert: Buffer }} [tls]
 */
export async function startProxy(target, tls) {
  /** @type {("drop" | "502")[]} */
  const faults = [];
  /** @type {http.IncomingMessage[]} */
  const requests = [];
  /** @type {http.RequestListener} */
  const forward = (request, response) => {
    const { method, headers } = request;
    requests.push(request);
    const onward = http.request(
      target + request.url,
      { method, headers, agent: false },
      (answer) => {
        const fault = faults.shift();
        if (!fault)
          return answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers));
        answer.resume();
        if (fault === "drop") return request.socket.destroy();
        response.writeHead(502, { "content-type": "text/html" }).end("<h1>Bad Gateway</h1>");
      },
    );
    request.pipe(onward.on("error", () => request.socket.destroy()));
    response.on("close", () => onward.destroy());
  };
  const proxy = tls ? https.createServer(tls, forward) : http.createServer(forward);
  const port = await listen(proxy);
  const stop = () => void proxy.close().closeAllConnections();
  return { url: `http${tls ? "s" : ""}://127.0.0.1:${port}`, faults, requests, stop };
}
