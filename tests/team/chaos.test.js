// Fifty agents work through nginx while each part of the stack fails in turn.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { test } from "node:test";
import { Crew } from "./chaos-crew.js";
import { eventually } from "../support/harness.js";
import { startStack } from "./stack.js";

const WORKSPACES = ["shop", "depot"];
const RATE_LIMIT = 150;

setMaxListeners(50);

test("fifty agents lose nothing while each part fails in turn", async (t) => {
  /** @type {Crew} */
  let crew;
  t.after(() => crew?.end());
  const stack = await startStack(t, {
    RATE_LIMIT: String(RATE_LIMIT),
    DAYSHIFT_DATABASE_TIMEOUT_SECONDS: "4",
  });
  const { postgres, redis, idp, replicas, send, metric } = stack;
  crew = new Crew(stack);

  /** @type {typeof eventually} */
  const until = (what, condition) => eventually(what, () => (crew.check(), condition()));
  /** @param {(replica: (typeof replicas)[0]) => Promise<boolean>} holds */
  const onEach = async (holds) => (await Promise.all(replicas.map(holds))).every(Boolean);
  /** @type {(address: string, token: string) => Promise<number>} */
  const echo = async (address, token) =>
    (await send(`${address}/api/v1/echo`, { token, body: { text: "" } })).status;
  const newcomer = () => idp.mint({ sub: randomUUID(), roles: ["dayshift:member"] });

  const owner = crew.overHttp(() => stack.ownerToken);
  const secrets = [stack.ownerToken, stack.redisPassword];
  /** @param {string} workspace */
  async function apiToken(workspace) {
    const token = await owner("token_create", { workspace, name: `t${secrets.length}` });
    secrets.push(token.secret);
    return token;
  }
  for (const workspace of WORKSPACES) {
    await owner("member_set", { workspace, member: "ada@example.com", role: "viewer" });
    for (const { url } of [stack, ...replicas])
      crew.listen(url, workspace, (await apiToken(workspace)).secret);
  }
  const tokens = [];
  for (let n = 24; n < 50; n++) tokens[n] = await apiToken(WORKSPACES[n % 2]);
  for (let n = 0; n < 50; n++) {
    const workspace = WORKSPACES[n % 2];
    if (n < 24) {
      const mint = () => idp.mint({ sub: `person-${n}`, roles: [`dayshift:${workspace}:member`] });
      let key = idp.key.kid;
      let token = mint();
      secrets.push(await token);
      const current = () => (key === idp.key.kid ? token : ((key = idp.key.kid), (token = mint())));
      crew.hire(workspace, crew.overHttp(current));
    } else {
      const { secret } = tokens[n];
      crew.hire(workspace, n < 46 ? crew.overHttp(() => secret) : crew.overStdio(secret));
    }
  }

  const revoked = await apiToken("shop");
  await owner("token_revoke", { workspace: "shop", id: revoked.id });
  const valid = await newcomer();
  const other = await newcomer();
  /** @type {Record<string, string | undefined>} */
  const invalid = {
    none: undefined,
    revoked: revoked.secret,
    expired: await idp.mint({ exp: Math.floor(Date.now() / 1000) - 600 }),
    "for another audience": await idp.mint({ aud: "urn:other" }),
    "of an unknown key": await idp.mint({}, { kid: "unknown" }),
    "with another's signature": valid.replace(/[^.]+$/, other.split(".")[2]),
  };
  /** Tries each on every way in that is open. */
  async function tryInvalidTokens() {
    const body = { workspace: "shop", title: "Not allowed" };
    const tries = Object.entries(invalid).flatMap(([kind, token]) =>
      [stack, ...replicas].map(async ({ url }) => {
        const { status } = await send(`${url}/api/v1/todo_create`, { token, body });
        assert([401, 429, 503, 0].includes(status), `A token (${kind}) got ${status} from ${url}`);
        return status;
      }),
    );
    assert((await Promise.all(tries)).includes(401));
  }
  void crew.repeat(tryInvalidTokens, 1500);

  async function everyAgentWorks() {
    const before = crew.agents.map((agent) => agent.rounds);
    const worked = () => crew.agents.every((agent, n) => agent.rounds > before[n]);
    await Promise.all([until("every agent has worked", worked), tryInvalidTokens()]);
  }
  /** Gives a wait for a setback that comes after now. */
  function nextSetback() {
    const from = crew.setbacks.length;
    return (/** @type {RegExp} */ pattern) =>
      until(`an agent meets ${pattern}`, () =>
        crew.setbacks.slice(from).some((it) => pattern.test(it)),
      );
  }
  /** Whether one newcomer gets just so many calls from the replicas together. */
  async function allows(/** @type {number} */ calls) {
    const token = await newcomer();
    const statuses = /** @type {number[]} */ ([]);
    const ask = (/** @type {number} */ n) => echo(replicas[n % 2].url, token);
    while (statuses.length < calls + 20)
      statuses.push(...(await Promise.all(Array.from({ length: 10 }, (_, n) => ask(n)))));
    return statuses.filter((status) => status === 200).length === calls;
  }
  /** @type {(name: string, phase: () => Promise<unknown>) => Promise<void>} */
  async function survive(name, phase) {
    const started = Date.now();
    const before = crew.setbacks.length;
    await phase();
    await everyAgentWorks();
    t.diagnostic(`${name}: ${crew.setbacks.length - before} retries, ${Date.now() - started} ms`);
  }

  await survive("all is well", async () => {});

  await survive("a replica is killed", async () => {
    const [victim] = replicas;
    const listeners = crew.listeners.filter(({ address }) => address === victim.url);
    // It is killed with requests in hand, which it takes while it is frozen.
    victim.signalAll("SIGSTOP");
    const met = nextSetback();
    const breaks = listeners.map((listener) => listener.breaks);
    const body = { text: "" };
    await until("a request is held up", async () => {
      const signal = AbortSignal.timeout(1500);
      const sending = { token: stack.ownerToken, body, signal };
      return (await send(`${stack.url}/api/v1/echo`, sending)).status === 0;
    });
    await victim.kill();
    await met(/No replica answered/);
    await everyAgentWorks();
    assert(listeners.every((listener, n) => listener.breaks > breaks[n]));
    await victim.start();
    const claims = 'calls_total{operation="todo_claim",code="OK"}';
    await until("nginx uses it again", () => metric(victim, claims));
  });

  await survive("PostgreSQL crashes", async () => {
    const met = nextSetback();
    await postgres.kill();
    await met(/Cannot connect to postgres/);
    await tryInvalidTokens();
    assert(await onEach(async ({ url }) => (await send(`${url}/readyz`)).status === 503));
    await postgres.start();
    assert.match(postgres.log, /not properly shut down; automatic recovery/);
  });

  await survive("PostgreSQL freezes", async () => {
    const met = nextSetback();
    postgres.signalAll("SIGSTOP");
    await met(/postgres.* no answer/);
    postgres.signalAll("SIGCONT");
  });

  await survive("Redis stops", async () => {
    /** @param {number} value */
    const degradedIs = (value) =>
      onEach(async (it) => (await metric(it, "rate_limit_degraded")) === value);
    await until("the limit is shared", () => allows(RATE_LIMIT));
    await redis.stop();
    await until("both say so", () => degradedIs(1));
    await until("each limits alone", () => allows(2 * RATE_LIMIT));
    await everyAgentWorks();
    await redis.start();
    await until("both have it back", () => degradedIs(0));
    await until("the limit is shared again", () => allows(RATE_LIMIT));
    for (const { log } of replicas) assert.match(log, /Redis at \S+ is away[^]*is back/);
  });

  await survive("the identity server stops", async () => {
    await idp.stop();
    await everyAgentWorks();
    // One that starts now has no keys, and must neither accept a token nor call it bad.
    const [knows, fresh] = replicas;
    assert.equal(await fresh.stop(), 0);
    await fresh.start();
    assert.deepEqual([await echo(knows.url, valid), await echo(fresh.url, valid)], [200, 503]);
    await tryInvalidTokens();
    await idp.start();
    await until("it has the keys", async () => (await echo(fresh.url, valid)) === 200);
  });

  await survive("the keys are replaced", async () => {
    crew.keysAreChanging = true;
    await idp.stop();
    await idp.start({ keys: "replaced" });
    /** @type {(token: string, status: number) => Promise<boolean>} */
    const gets = (token, status) => onEach(async ({ url }) => (await echo(url, token)) === status);
    await until("the new key works", async () => gets(await newcomer(), 200));
    assert(await gets(valid, 401));
    invalid["of a retired key"] = valid;
  });

  await crew.rest();
  /** @type {string[]} */
  const recorded = [];
  for (const workspace of WORKSPACES) {
    /** @type {import("./chaos-crew.js").Event[]} */
    const events = [];
    for (let page = { cursor: "0", more: true, events }; page.more; events.push(...page.events))
      page = await owner("events_wait", { workspace, after: page.cursor, limit: 100 });
    assert(events.every(({ cursor }, index) => Number(cursor) === index + 1));
    for (const listener of crew.listeners.filter((it) => it.workspace === workspace)) {
      await until("a listener has caught up", () => listener.events.length >= events.length);
      assert.deepEqual(listener.events, events, listener.address);
    }
    for (const { type, subject, title, agent } of events)
      if (type.startsWith("todo."))
        recorded.push(
          [workspace, type, subject, type === "todo.created" ? title : agent].join(" "),
        );

    const claimed = events.filter(({ type }) => type === "todo.claimed").map((it) => it.subject);
    assert.equal(new Set(claimed).size, claimed.length, "A TODO was claimed twice");
    const { total } = await owner("todo_list", { workspace, status: "done", limit: 1 });
    assert.equal(total, claimed.length);
  }
  // Nothing that was acknowledged is missing, and nothing else was done, once or again.
  assert.deepEqual(recorded.sort(), crew.acknowledged.sort());
  t.diagnostic(`${recorded.length} writes, after ${crew.setbacks.length} retries`);

  const logs = [stack.accessLog(), stack.nginx.log, ...replicas.map(({ log }) => log)].join("");
  assert(secrets.every((secret) => !logs.includes(secret)));
  const line = replicas[0].log.split("\n").find((it) => /"todo_claim","code":"OK"/.test(it));
  assert(stack.accessLog().includes(JSON.parse(line ?? "").request_id));
});
