// Tries every operation, MCP method, stream, page and route with each credential that must not get in.

import assert from "node:assert/strict";
import { createPublicKey } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { decodeJwt, SignJWT, UnsecuredJWT } from "jose";
import { startIdentityServer } from "./idp.js";
import { eventually, startServer } from "../support/harness.js";

/** All that may answer with no credential. Any other route in the server's source is walked. */
const PUBLIC = [
  "/healthz",
  "/readyz",
  "/.well-known/oauth-protected-resource",
  "/.well-known/oauth-protected-resource/mcp",
  "/auth/login",
  "/auth/callback",
  "/auth/token",
  "/auth/logout",
  "/auth/signed-out",
];
/** Work operations that answer anyone who has signed in, with what is their own. */
const OF_NO_WORKSPACE = ["whoami", "workspace_list", "inbox_list", "inbox_count"];
const FOR_ADMINS = [
  "member_set",
  "member_remove",
  "member_revoke",
  "workspace_update",
  "workspace_link",
  "triage_configure",
];
const CONFIDENTIAL = "Buy the rival firm";
const OWNER = "the-token-of-this-server";

const idp = await startIdentityServer();
const server = await startServer({ ...idp.settings, DAYSHIFT_TOKEN: OWNER, DAYSHIFT_LOG: "info" });
after(() => Promise.all([server.stop(), idp.stop()]));

/** @type {(name: string, args: object) => Promise<any>} */
async function asOwner(name, args) {
  const { status, body } = await server.call(name, args, OWNER);
  assert.equal(status, 200, JSON.stringify(body));
  return body;
}

/**
 * @typedef {object} Door
 * @property {string} name
 * @property {string} path
 * @property {string} [method]
 * @property {unknown} [body]
 * @property {boolean} [isWork] Whether it belongs to a workspace.
 * @property {boolean} [writes]
 * @property {boolean} [isForAdmins]
 */

/** @type {string[]} */
const everythingSaid = [];

/** @type {(door: Door, headers: Record<string, string>) => Promise<{ status: number, headers: Headers, text: string }>} */
async function knock({ path, method = "POST", body }, headers) {
  // As from one of our own pages, so that only the credential is judged.
  const own = { origin: server.url, "sec-fetch-site": "same-origin" };
  const request = { method, headers: { ...own, ...headers }, body: JSON.stringify(body) };
  const response = await fetch(server.url + path, { ...request, redirect: "manual" });
  const isStream = response.headers.get("content-type") === "text/event-stream";
  const text = isStream ? String(await response.body?.cancel()) : await response.text();
  everythingSaid.push(text, JSON.stringify([...response.headers]));
  return { status: response.status, headers: response.headers, text };
}

/** @param {string} token */
const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** @type {(path: string, method?: string) => Door} */
const route = (path, method = "GET") => ({ name: `${method} ${path}`, path, method });

/** @type {(method: string, params?: any) => Door} */
const mcp = (method, params = {}) => ({
  name: `MCP ${method} ${params.name ?? params.uri ?? ""}`,
  path: "/mcp",
  body: { jsonrpc: "2.0", id: 1, method, params },
});

/** @param {Door} door */
const read = async (door) => JSON.parse((await knock(door, bearer(OWNER))).text);

/** @returns {Promise<Door[]>} */
async function findOperations() {
  return Object.entries((await read(route("/openapi.json"))).paths).map(([path, { post }]) => {
    const { examples, properties } = post.requestBody.content["application/json"].schema;
    const body = { ...examples[0], ...(properties?.workspace && { workspace: "shop" }) };
    const isWork = post.tags.includes("work") && !OF_NO_WORKSPACE.includes(post.operationId);
    return { name: post.operationId, path, body, isWork, writes: "parameters" in post };
  });
}

/** @type {(operations: Door[], todo: string) => Promise<Door[]>} */
async function findMcp(operations, todo) {
  /** @type {(method: string, field: string) => Promise<any[]>} */
  const list = async (method, field) => {
    doors.push(mcp(method));
    const items = (await read(mcp(method))).result[field];
    assert.notEqual(items.length, 0);
    return items;
  };
  const doors = [mcp("initialize"), mcp("server/discover"), mcp("ping")];
  for (const { name } of await list("tools/list", "tools")) {
    const operation = operations.find((it) => it.name === name);
    doors.push({ ...operation, ...mcp("tools/call", { name, arguments: operation?.body }) });
  }
  const resources = await list("resources/list", "resources");
  for (const it of [
    ...resources,
    ...(await list("resources/templates/list", "resourceTemplates")),
  ]) {
    const uri = (it.uri ?? it.uriTemplate).replace("{id}", todo).replace(/\{.*\}/, "");
    doors.push({ ...mcp("resources/read", { uri }), isWork: true });
  }
  for (const { name } of await list("prompts/list", "prompts")) {
    doors.push(mcp("prompts/get", { name }));
  }
  return doors;
}

/** @param {string} crate */
function sourceOf(crate) {
  const folder = new URL(`../../crates/${crate}/src/`, import.meta.url);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const rust = files.filter((name) => name.endsWith(".rs"));
  return rust.map((name) => readFileSync(new URL(name, folder))).join("");
}

/** The paths that the server's source routes, so that a new one is walked unasked. */
function findRoutes() {
  const calls = /\.(?:route|route_service|nest|nest_service)\(\s*([^,]*),/g;
  const paths = [...sourceOf("dayshift-server").matchAll(calls)].flatMap(([, path]) => {
    // The pages' routes are made from constants of their own crate.
    const constant = path === "path" ? "PATHS" : path.match(/^web::(\w+)$/)?.[1];
    const value =
      constant && sourceOf("dayshift-web").match(`const ${constant}:[^=]*=([^;]*)`)?.[1];
    const written = (value ?? path).match(/(?<=")\/[^"]*/g);
    assert(written, `The walk cannot tell which route ${path} is: write its path in place`);
    return written;
  });
  return paths.map((path) => path.replaceAll(/\{.*?\}/g, "x"));
}

/** One address of each kind that the pages lead to, by link or by form. */
async function findPages() {
  const found = new Map(["/", "/todos", "/triage"].map((path) => [path, path]));
  for (const path of found.values()) {
    const { text } = await knock(route(path), bearer(OWNER));
    for (const [, link] of text.matchAll(/(?:href|action)="(\/[^"#]*)/g)) {
      const kind = link.replace(/\?.*/, "").replaceAll(/\d+/g, "");
      const isPublic = PUBLIC.includes(kind) || kind.startsWith("/assets/");
      if (!isPublic && !found.has(kind)) found.set(kind, link.replaceAll("&amp;", "&"));
    }
  }
  return [...found.values()];
}

const todo = await asOwner("todo_create", { title: CONFIDENTIAL });
await asOwner("todo_create", { title: "Weed", workspace: "garden" });
const operations = await findOperations();
const routes = findRoutes();
const pages = await findPages();
const paths = [
  ...routes.filter((it) => !PUBLIC.includes(it) && !it.startsWith("/assets/")),
  ...pages,
];
const doors = [
  ...operations,
  ...operations
    .filter((it) => it.isWork && !it.writes)
    .map((it) => ({ ...it, path: it.path.replace("/api/v1/", "/view/") })),
  ...(await findMcp(operations, todo.id)),
  { ...route("/events?workspace=shop"), isWork: true },
  { ...route("/transfer/export?workspace=shop", "POST"), isWork: true, isForAdmins: true },
  { ...route("/transfer/import?workspace=shop", "POST"), isWork: true, isForAdmins: true },
  ...paths.filter((path) => !path.includes("?")).map((path) => route(`${path}?workspace=shop`)),
  ...[...paths, "/not-a-route", "/healthz/", "/authors"].flatMap((path) =>
    ["GET", "POST", "HEAD", "DELETE"].map((method) => route(path, method)),
  ),
];

/** @param {object} args */
const apiToken = (args) => asOwner("token_create", { name: JSON.stringify(args), ...args });
const revoked = await apiToken({});
const brief = await apiToken({ expires: "in 5 seconds" });
await asOwner("token_revoke", { id: revoked.id });

/** @param {Record<string, unknown>} changes */
const admin = (changes) => idp.mint({ sub: "admin", ...changes });
const good = await admin({});
const publicKey = createPublicKey({ key: { ...idp.key }, format: "jwk" });
const [header, , signature] = (await idp.mint({ sub: "viewer" })).split(".");

const BAD_TOKENS = {
  "a wrong audience": await admin({ aud: "urn:another:api" }),
  "a wrong issuer": await admin({ iss: `${idp.issuer}/other` }),
  "an expired token": await admin({ exp: Math.floor(Date.now() / 1000) - 30 }),
  "no algorithm": new UnsecuredJWT(decodeJwt(good)).encode(),
  "HS256 keyed with the public key": await new SignJWT(decodeJwt(good))
    .setProtectedHeader({ alg: "HS256", kid: idp.key.kid })
    .sign(Buffer.from(publicKey.export({ type: "spki", format: "pem" }))),
  "another token's signature": [header, good.split(".")[1], signature].join("."),
  "a revoked API token": revoked.secret,
  "an expired API token": brief.secret,
};
const VIEWERS = {
  "a viewer": await idp.mint({ sub: "viewer" }),
  "a viewer's API token": (await apiToken({ role: "viewer" })).secret,
};
const OUTSIDERS = {
  "another workspace's admin": await idp.mint({
    sub: "gardener",
    roles: ["dayshift:garden:admin"],
  }),
  "another workspace's API token": (await apiToken({ workspace: "garden", role: "admin" })).secret,
  "another application's admin": await idp.mint({
    sub: "other",
    realm_access: { roles: ["admin"] },
  }),
};
const { cursor } = await asOwner("events_wait", { after: "now" });

/** @type {(chosen: Door[], headers: Record<string, string>, passes: (answer: Awaited<ReturnType<typeof knock>>, door: Door) => unknown) => Promise<void>} */
async function walk(chosen, headers, passes) {
  assert.notEqual(chosen.length, 0);
  const faults = [];
  for (const door of chosen) {
    const answer = await knock(door, headers);
    if (answer.text.includes(CONFIDENTIAL) || !passes(answer, door)) {
      faults.push(`${door.name}: ${answer.status} ${answer.text.slice(0, 200)}`);
    }
  }
  assert.deepEqual(faults, []);
}

/** @type {Parameters<typeof walk>[2]} */
const isForbidden = ({ status, text }, door) =>
  door.path === "/mcp" ? /FORBIDDEN/.test(text) : status === 403;

test("the walk finds the routes that we know of", () => {
  for (const path of [...PUBLIC, "/mcp", "/events", "/metrics"])
    assert(routes.includes(path), path);
  for (const name of FOR_ADMINS)
    assert(
      operations.some((it) => it.name === name),
      name,
    );
});

test("no token gets a challenge that names no error", () =>
  walk(doors, {}, ({ status, headers }) => {
    const challenge = headers.get("www-authenticate") ?? "";
    return status === 401 && challenge.includes("resource_metadata=") && !/error=/.test(challenge);
  }));

test("a made-up session gets nowhere", () => {
  const cookie = `dayshift-${new URL(server.url).port}-session=dss_${"0".repeat(64)}`;
  return walk(doors, { cookie }, ({ status }) => status === 401);
});

test("a browser with no session is sent from each page to sign in", () =>
  walk(
    pages.filter((path) => !/^\/(events|mcp|api)/.test(path)).map((path) => route(path)),
    { accept: "text/html" },
    ({ headers }) => headers.get("location")?.startsWith("/auth/login?next="),
  ));

for (const [what, token] of Object.entries(BAD_TOKENS)) {
  test(`${what} gets nowhere`, async () => {
    if (token === brief.secret)
      await eventually("it expires", () => Date.now() > Date.parse(brief.expires) + 1000);
    await walk(doors, { ...bearer(token), accept: "text/html" }, ({ status, headers }) => {
      return status === 401 && headers.get("www-authenticate")?.includes('error="invalid_token"');
    });
  });
}

for (const [who, token] of Object.entries(VIEWERS)) {
  test(`${who} reads, and cannot write`, async () => {
    assert.equal((await server.call("todo_get", { id: todo.id }, token)).body.title, CONFIDENTIAL);
    await walk(
      doors.filter((it) => it.writes && it.name !== "voice_turn"),
      bearer(token),
      isForbidden,
    );
    // A viewer may talk. It is the change that is refused, even with an admin's read-back.
    const { state } = await asOwner("voice_turn", { text: `mark ${todo.id} done` });
    const { body } = await server.call("voice_turn", { text: "yes", state }, token);
    assert.match(body.reply, /not allowed/);
  });
}

test("a member cannot do what is for admins", async () => {
  const chosen = doors.filter((it) => it.isForAdmins || FOR_ADMINS.includes(it.name));
  await walk(chosen, bearer(await idp.mint({ sub: "member" })), isForbidden);
});

for (const [who, token] of Object.entries(OUTSIDERS)) {
  test(`${who} sees and changes nothing`, async () => {
    assert.equal((await server.call("whoami", {}, token)).status, 200);
    // An API token's own workspace is the default of its calls.
    const named = doors.map((door) =>
      JSON.parse(JSON.stringify(door).replace(/("uri":"[^"]*)/, "$1?workspace=shop")),
    );
    await walk(named, bearer(token), (answer, door) => !door.isWork || isForbidden(answer, door));
  });
}

test("none of that changed anything", async () => {
  assert.deepEqual((await asOwner("events_wait", { after: cursor })).events, []);
});

test("no secret was repeated in an answer or in the log", () => {
  const said = [...everythingSaid, server.log()].join("\n");
  const tokens = Object.values({ OWNER, good, ...BAD_TOKENS, ...VIEWERS, ...OUTSIDERS });
  for (const token of tokens) assert(!said.includes(token.slice(-24)), token);
});

test("the same doors open to an admin", async () => {
  for (const door of doors) {
    const answer = await knock(door, bearer(good));
    assert(answer.status !== 401 && !isForbidden(answer, door), `${door.name}: ${answer.text}`);
  }
});
