// What those who run a server rely on: its log, its metrics, its limits and its stopping.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, serverFor, startServer } from "../support/harness.js";

const TOKEN = "a-secret-of-the-server";

/**
 * @param {import("../support/harness.js").Server} server
 * @param {string} series
 */
async function metric(server, series) {
  const text = await (await fetch(`${server.url}/metrics`)).text();
  return Number(text.match(new RegExp(`^dayshift_${series} (\\S+)$`, "m"))?.[1]);
}

test("each request has an id and one line in the log, with no secret", async () => {
  const settings = { DAYSHIFT_LOG: "INFO", DAYSHIFT_LOG_FORMAT: "json", DAYSHIFT_TOKEN: TOKEN };
  const server = await startServer(settings);
  const ids = [];
  for (const [id, name, token] of [
    ["given-1", "todo_list", TOKEN],
    ["not sane", "todo_get", TOKEN],
    ["x".repeat(65), "todo_list?token=in-the-query", "a-wrong-secret"],
  ]) {
    const args = name === "todo_get" ? { id: "T-404" } : {};
    const reply = await server.call(name, args, token, { "x-request-id": id });
    ids.push(reply.headers.get("x-request-id"));
  }
  await fetch(`${server.url}/readyz`);
  await server.stop();

  assert.match(ids.join(" "), /^given-1 [0-9a-f]{32} [0-9a-f]{32}$/);
  const lines = server.log().trim().split("\n");
  const requests = lines.map((line) => JSON.parse(line)).filter((it) => it.message === "request");
  assert.deepEqual(
    requests.map((it) => [it.request_id, it.status, it.operation, it.code, "identity" in it]),
    [
      [ids[0], 200, "todo_list", "OK", true],
      [ids[1], 404, "todo_get", "NOT_FOUND", true],
      [ids[2], 401, undefined, "UNAUTHORIZED", false],
    ],
  );
  assert(requests.every((it) => it.duration_ms > 0 && Date.parse(it.time)));
  assert.doesNotMatch(server.log(), /secret|in-the-query|T-404/);
});

test("by default only the server's own faults are logged", async () => {
  const server = await startServer({ DAYSHIFT_DATABASE_URL: "mysql://u:secret@db" });
  await server.call("echo", { text: "" });
  await server.call("echo", { wrong: "" });
  await server.call("todo_list");
  await server.stop();
  const [, fault, ...rest] = server.log().trim().split("\n");
  assert.match(fault, /level=warn .* operation=todo_list code=UNAVAILABLE .* error="DAYSHIFT_DAT/);
  assert.deepEqual(rest, ["Dayshift has stopped"]);
});

test("three hundred streams each hear of a change", async (t) => {
  const server = await serverFor(t, {});
  const streams = [];
  while (streams.length < 300) streams.push(await fetch(`${server.url}/events`));
  await eventually("all wait", async () => (await metric(server, "event_waiters")) === 300);
  assert.equal(await metric(server, "event_streams"), 300);
  await server.call("todo_create", { title: "Heard by all" });
  for (const { body } of streams) {
    let heard = "";
    for await (const more of body ?? [])
      if ((heard += Buffer.from(more)).includes("Heard by all")) break;
    assert.match(heard, /Heard by all/);
  }
  await eventually("all have left", async () => (await metric(server, "calls_under_way")) === 0);
});

test("past its limits a server refuses at once, says when to come back, and recovers", async (t) => {
  const server = await serverFor(t, {
    DAYSHIFT_MAX_CALLS: "2",
    DAYSHIFT_DATABASE_CONNECTIONS: "4",
    DAYSHIFT_DATABASE_QUEUE: "8",
  });
  const leave = new AbortController();
  const stream = await fetch(`${server.url}/events`, leave);
  const secondStream = await fetch(`${server.url}/events`);
  const waiting = server.call("events_wait", { after: "now", timeout_seconds: 600 });
  await eventually("both wait", async () => (await metric(server, "event_waiters")) === 2);
  for (const { status, headers } of [secondStream, await server.call("echo", { text: "" })])
    assert.deepEqual([status, headers.get("retry-after")], [503, "1"]);
  assert.equal(await metric(server, "overloads_total"), 2);
  assert.equal(await metric(server, "database_connection_limit"), 4);
  assert.equal(stream.status, 200);
  leave.abort();
  const create = () => server.call("todo_create", { title: "Room again" });
  await eventually("there is room", async () => (await create()).status === 200);
  assert.equal((await waiting).body.events[0].title, "Room again");
});

test("a server that is stopping is not ready, and still answers", async () => {
  const server = await startServer({ DAYSHIFT_DRAIN_SECONDS: "4" });
  const stopped = server.stop();
  await eventually("it is not ready", async () => !(await fetch(`${server.url}/readyz`)).ok);
  assert.equal((await server.call("echo", { text: "" })).status, 200);
  await stopped;
});

test("a setting that cannot be used is named", async () => {
  for (const [name, value, hint] of [
    ["DAYSHIFT_LOG", "loud", "warn or info or off"],
    ["DAYSHIFT_LOG_FORMAT", "xml", "text or json"],
    ["DAYSHIFT_MAX_CALLS", "1", "from 2 to"],
    ["DAYSHIFT_DATABASE_TIMEOUT_SECONDS", "soon", "from 1 to"],
    ["DAYSHIFT_REDIS_URL", "cache:6379", "redis://"],
  ])
    await assert.rejects(startServer({ [name]: value }), new RegExp(`${name}: [^]*${hint}`));
});
