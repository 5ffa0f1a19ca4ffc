// A team's whole stack on loopback, each part of which can be killed and started again:
// PostgreSQL with durable commits, Redis, an identity server, two replicas, and nginx as shipped.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startIdentityServer } from "./idp.js";
import { DAYSHIFT, Process, environment, freePort } from "../support/harness.js";

/** A program that stays at one address through its restarts. */
class Daemon {
  /** @type {Process[]} */
  #runs = [];
  #command;
  #options;
  #ready;

  /**
   * @param {string[]} command
   * @param {import("node:child_process").SpawnOptions} options
   * @param {RegExp} ready What it prints once it serves.
   */
  constructor(command, options, ready) {
    this.#command = command;
    this.#options = options;
    this.#ready = ready;
  }

  /** All that it has printed, in every run. */
  get log() {
    return this.#runs.map((run) => run.log).join("");
  }

  async start() {
    const run = new Process(this.#command, this.#options);
    this.#runs.push(run);
    await run.prints(this.#ready);
  }

  /**
   * Signals it and its children, as the loss of its machine would reach them all.
   * @param {"SIGKILL" | "SIGSTOP" | "SIGCONT"} signal
   */
  signalAll(signal) {
    const child = this.#runs.at(-1)?.child;
    // Stopped first, it can start no more.
    if (!child?.kill("SIGSTOP")) return;
    const children = spawnSync("pgrep", ["-P", String(child.pid)], { encoding: "utf8" });
    assert.ifError(children.error);
    for (const id of children.stdout.match(/\d+/g) ?? []) process.kill(Number(id), signal);
    child.kill(signal);
  }

  async kill() {
    this.signalAll("SIGKILL");
    await this.#runs.at(-1)?.ended;
  }

  /**
   * Asks it to stop, and gives its exit status.
   * @param {NodeJS.Signals} [signal]
   */
  async stop(signal = "SIGTERM") {
    this.signalAll("SIGCONT");
    const [code] = (await this.#runs.at(-1)?.stop(signal)) ?? [];
    return code;
  }
}

/**
 * Makes an authority, and with it a certificate for 127.0.0.1.
 * @param {string} cwd
 */
function makeCertificates(cwd) {
  fs.mkdirSync(cwd);
  const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
  for (const words of [
    `${make} -subj /CN=authority -keyout ca.key -out ca.crt`,
    `${make} -subj /CN=server -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key ` +
      "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
  ])
    execFileSync("openssl", words.split(" "), { cwd, stdio: "pipe" });
}

/**
 * @param {string} cwd
 * @param {number} port
 */
function newPostgres(cwd, port) {
  const debian = fs.globSync("/usr/lib/postgresql/*/bin").at(-1);
  const program = (/** @type {string} */ name) => (debian ? join(debian, name) : name);
  // PostgreSQL refuses to run as root.
  const owner = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  fs.mkdirSync(cwd);
  if (owner) fs.chownSync(cwd, owner.uid, owner.gid);
  const init = "-D data -U dayshift -A trust -E UTF8 --no-locale --no-sync".split(" ");
  execFileSync(program("initdb"), init, { cwd, ...owner, stdio: "pipe" });
  const settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=on"];
  const words = ["-D", "data", "-p", String(port), ...settings.flatMap((one) => ["-c", one])];
  return new Daemon([program("postgres"), ...words], { cwd, ...owner }, /ready to accept conn/);
}

/**
 * The shipped configuration, with this stack's addresses and log.
 * @param {string} folder
 * @param {number} port
 * @param {number[]} replicas
 */
function newNginx(folder, port, replicas) {
  const shipped = fs.readFileSync(new URL("../../deploy/team/nginx.conf", import.meta.url), "utf8");
  const site = shipped
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("/dev/stdout", join(folder, "access.log"));
  const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const temporary = kinds.map((kind) => `${kind}_temp_path ${kind};`).join("\n");
  const servers = replicas.map((port) => `server 127.0.0.1:${port} fail_timeout=3s;`);
  fs.writeFileSync(join(folder, "replicas.conf"), servers.join("\n"));
  fs.writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; error_log stderr notice; events {} http { ${temporary}\n${site} }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const command = ["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"];
  return new Daemon(command, { env }, /start worker process \d/);
}

/**
 * Starts every part. It is all stopped when the test `t` ends.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} [settings] More for the replicas.
 */
export async function startStack(t, settings = {}) {
  // Not newFolder(), since the users of PostgreSQL and nginx must be able to enter it.
  const folder = fs.mkdtempSync(join(tmpdir(), "dayshift-stack-"));
  fs.chmodSync(folder, 0o755);
  const ports = new Set();
  while (ports.size < 5) ports.add(await freePort());
  const [front, postgresPort, redisPort, ...replicaPorts] = ports;
  const url = `https://127.0.0.1:${front}`;
  const tls = join(folder, "tls");
  const ownerToken = randomBytes(32).toString("hex");
  const redisPassword = randomBytes(32).toString("hex");
  makeCertificates(tls);

  const postgres = newPostgres(join(folder, "postgres"), postgresPort);
  const redisSettings = {
    bind: "127.0.0.1",
    port: 0,
    "tls-port": redisPort,
    save: "",
    requirepass: redisPassword,
    "tls-cert-file": "server.crt",
    "tls-key-file": "server.key",
    "tls-auth-clients": "no",
  };
  const redisWords = Object.entries(redisSettings).flatMap(([name, is]) => [`--${name}`, `${is}`]);
  const redis = new Daemon(["redis-server", ...redisWords], { cwd: tls }, /Ready to accept/);
  const nginx = newNginx(folder, front, replicaPorts);
  const idp = await startIdentityServer({ redirectUris: [`${url}/auth/callback`] });
  /** The environment of any Dayshift program here. */
  const env = environment(folder, { SSL_CERT_FILE: join(tls, "ca.crt") });
  const replicas = replicaPorts.map((port) => {
    const own = {
      ...idp.settings,
      DAYSHIFT_LISTEN: `127.0.0.1:${port}`,
      DAYSHIFT_PUBLIC_URL: url,
      DAYSHIFT_BEHIND_PROXY: "on",
      DAYSHIFT_TOKEN: ownerToken,
      DAYSHIFT_DATABASE_URL: `postgres://dayshift@127.0.0.1:${postgresPort}/postgres`,
      DAYSHIFT_REDIS_URL: `rediss://:${redisPassword}@127.0.0.1:${redisPort}`,
      DAYSHIFT_LOG: "info",
      DAYSHIFT_LOG_FORMAT: "json",
    };
    const options = { cwd: folder, env: { ...env, ...own, ...settings } };
    const replica = new Daemon([DAYSHIFT, "serve"], options, /listening on/);
    return Object.assign(replica, { url: `http://127.0.0.1:${port}` });
  });

  const ca = fs.readFileSync(env.SSL_CERT_FILE);
  const agent = new https.Agent({ ca, keepAlive: true });
  t.after(async () => {
    agent.destroy();
    await Promise.all([nginx, redis, idp, ...replicas].map((part) => part.stop()));
    await postgres.stop("SIGQUIT");
    fs.rmSync(folder, { recursive: true, force: true });
  });
  await Promise.all([postgres, redis, ...replicas].map((part) => part.start()));
  await nginx.start();

  /**
   * Sends a request, a POST if it has a body, and gives the response as soon as it begins.
   * @param {string} address
   * @param {Sending} [sending]
   * @returns {Promise<http.IncomingMessage>}
   */
  const open = (address, { token, headers, body, signal } = {}) =>
    new Promise((answered, failed) => {
      const options = {
        signal,
        method: body ? "POST" : "GET",
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      };
      const request = address.startsWith("https:")
        ? https.request(address, { ...options, agent }, answered)
        : http.request(address, options, answered);
      request.on("error", failed).end(JSON.stringify(body));
    });

  /**
   * The whole response. Its status is 0 if there was none.
   * @param {string} address
   * @param {Sending} [sending]
   * @returns {Promise<{ status: number, headers: http.IncomingHttpHeaders, body: string }>}
   */
  const send = (address, sending) =>
    open(address, sending)
      .then(async (it) => ({
        status: it.statusCode ?? 0,
        headers: it.headers,
        body: await text(it),
      }))
      .catch((error) => ({ status: 0, headers: {}, body: String(error) }));

  /**
   * One series of a replica's metrics, or 0.
   * @param {{ url: string }} replica
   * @param {string} series
   */
  async function metric(replica, series) {
    const { body } = await send(`${replica.url}/metrics`, { token: ownerToken });
    const line = body.split("\n").find((line) => line.startsWith(`dayshift_${series} `));
    return Number(line?.split(" ").at(-1) ?? 0);
  }

  const accessLog = () => fs.readFileSync(join(folder, "access.log"), "utf8");
  return {
    url,
    ownerToken,
    redisPassword,
    env,
    postgres,
    redis,
    idp,
    nginx,
    replicas,
    open,
    send,
    metric,
    accessLog,
  };
}

/**
 * @typedef {{ token?: string, headers?: Record<string, string>, body?: object, signal?: AbortSignal }} Sending
 * @typedef {Awaited<ReturnType<typeof startStack>>} Stack
 */
