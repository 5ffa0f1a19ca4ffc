// Bearer tokens: stock MCP clients, each provider's kind of token, rotation, outages and streams.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import * as v2 from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { AUDIENCE, startIdentityServer } from "./idp.js";
import { eventually, listen, serverFor, startServer } from "../support/harness.js";

/** @import { Server } from "../support/harness.js" */

const APPLICATION = "0a1b2c3d-0000-4000-8000-00000000abcd";
const idp = await startIdentityServer();
const server = await startServer({
  DAYSHIFT_OIDC_ISSUER: `${idp.issuer}/`,
  DAYSHIFT_OIDC_AUDIENCE: `${AUDIENCE}, api://${APPLICATION}, api://default, dayshift`,
  DAYSHIFT_OIDC_ROLE_MAP: "Shop Team=shop:member",
});
after(() => Promise.all([server.stop(), idp.stop()]));
const admin = await idp.mint({ sub: "admin" });
await server.call("todo_create", { title: "Open the shop" }, admin);

/** @type {(at: Server, token: string) => Promise<number>} */
const statusOf = async (at, token) => (await at.call("whoami", {}, token)).status;

/** @type {Record<string, [any, any]>} */
const SDKS = { "1.x": [Client1, Http1], "2.x": [v2.Client, v2.StreamableHTTPClientTransport] };

for (const [version, [Client, Transport]] of Object.entries(SDKS)) {
  test(`the official SDK ${version} signs in knowing only the server's address`, async (t) => {
    const bare = await serverFor(t, { DAYSHIFT_OIDC_ISSUER: idp.issuer });
    const redirectUrl = "http://127.0.0.1/signed-in";
    /** @type {Record<string, any>} */
    const kept = {};
    const authProvider = {
      redirectUrl,
      clientMetadata: {
        redirect_uris: [redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        token_endpoint_auth_method: "none",
      },
      /** @param {URL} url */
      redirectToAuthorization: async (url) => (kept.answer = await idp.browse(url, "member")),
    };
    for (const name of ["ClientInformation", "Tokens", "CodeVerifier", "DiscoveryState"]) {
      Object.assign(authProvider, {
        [name[0].toLowerCase() + name.slice(1)]: () => kept[name],
        [`save${name}`]: (/** @type {unknown} */ value) => void (kept[name] = value),
      });
    }
    const transport = () => new Transport(new URL("/mcp", bare.url), { authProvider });
    const info = { name: "dayshift-tests", version: "1" };
    const first = transport();
    await assert.rejects(new Client(info).connect(first), /Unauthorized/i);
    const { searchParams } = kept.answer;
    await first.finishAuth(version === "1.x" ? searchParams.get("code") : searchParams);

    const client = new Client(info);
    await client.connect(transport());
    t.after(() => client.close());
    const create = () => client.callTool({ name: "todo_create", arguments: { title: "Sweep" } });
    assert.equal((await create()).structuredContent.title, "Sweep");
    assert.equal(await statusOf(server, kept.Tokens.access_token), 401, "It is for one server");

    const before = (await idp.counts()).refresh_token;
    kept.Tokens.access_token = await idp.mint({ aud: `${bare.url}/mcp`, exp: 1 });
    assert.equal((await create()).structuredContent.title, "Sweep");
    assert.equal((await idp.counts()).refresh_token, before + 1);
  });
}

test("the metadata and the challenge say where to sign in", async () => {
  for (const path of ["", "/mcp"]) {
    const address = `${server.url}/.well-known/oauth-protected-resource${path}`;
    const refusal = await fetch(server.url + (path || "/openapi.json"));
    assert.equal(
      refusal.headers.get("www-authenticate"),
      `Bearer realm="dayshift", resource_metadata="${address}", scope="openid profile email"`,
    );
    assert.deepEqual(await (await fetch(address)).json(), {
      resource: server.url + path,
      resource_name: "Dayshift",
      authorization_servers: [idp.issuer],
      scopes_supported: ["openid", "profile", "email"],
      bearer_methods_supported: ["header"],
      dayshift_client: {
        client_id: "dayshift",
        scope: "openid profile email offline_access",
        parameters: { audience: AUDIENCE },
      },
    });
  }
});

test("MCP clients are not told to ask for offline access", async (t) => {
  const own = await serverFor(t, { ...idp.settings, DAYSHIFT_OIDC_SCOPES: "offline_access" });
  const metadata = await (await fetch(`${own.url}/.well-known/oauth-protected-resource`)).json();
  assert(!("scopes_supported" in metadata));
  assert.doesNotMatch((await own.call("whoami")).headers.get("www-authenticate") ?? "", /scope/);
});

test("too low a role gets a challenge that asks for no new token", async () => {
  const { status, headers } = await server.call("todo_list", {}, await idp.mint({ sub: "nobody" }));
  assert.equal(status, 403);
  assert.match(headers.get("www-authenticate") ?? "", /^Bearer realm="dayshift", resource_meta/);
});

test("tokens shaped as each provider documents give the right role", async () => {
  const own = { dayshift: { roles: ["member"] }, wiki: { roles: ["admin"] } };
  /** @type {[string, Record<string, unknown>, string | null | undefined][]} */
  const cases = [
    ["Keycloak", { aud: ["account", "dayshift"], typ: "Bearer", resource_access: own }, "member"],
    ["Keycloak's ID token", { aud: "dayshift", typ: "ID", resource_access: own }, undefined],
    ["Entra ID 2", { aud: APPLICATION, scp: "access", roles: ["Dayshift.Admin"] }, "admin"],
    ["Entra ID 1", { aud: `api://${APPLICATION}`, appid: "a" }, null],
    [
      "Auth0",
      { iss: `${idp.issuer}/`, aud: [AUDIENCE, "x"], permissions: ["dayshift:viewer"] },
      "viewer",
    ],
    ["Okta", { aud: "api://default", cid: "c", groups: ["Everyone", "Shop Team"] }, "member"],
    ["a resource indicator", { aud: `${server.url}/`, roles: ["dayshift:shop:admin"] }, "admin"],
  ];
  for (const [provider, claims, role] of cases) {
    const token = await idp.mint({ sub: "someone", ...claims }, { typ: "JWT" });
    const { status, body } = await server.call("whoami", {}, token);
    assert.deepEqual([status, body.role], [role === undefined ? 401 : 200, role], provider);
  }
});

test("a Keycloak client that registered itself has the roles of the scopes that it asks for", async (t) => {
  const scope = "profile email dayshift dayshift-roles";
  const own = await serverFor(t, {
    DAYSHIFT_OIDC_ISSUER: idp.issuer,
    DAYSHIFT_OIDC_SCOPES: scope,
  });
  // Keycloak gives such a client only the scopes that it registers with, which it reads here.
  const metadata = await fetch(`${own.url}/.well-known/oauth-protected-resource/mcp`);
  assert.deepEqual((await metadata.json()).scopes_supported, scope.split(" "));
  const login = await fetch(`${own.url}/auth/login`, { redirect: "manual" });
  const asked = new URL(login.headers.get("location") ?? "").searchParams.get("scope");
  assert.equal(asked, `${scope} openid`);

  const azp = "5c0e6f0a-7d1b-4c58-9a53-1f2e3d4c5b6a";
  for (const [client, role] of [
    ["dayshift", "admin"],
    // Whoever registers a client may give it roles of its own.
    [azp, null],
  ]) {
    const resource_access = { [String(client)]: { roles: ["admin"] } };
    const claims = { sub: "someone", typ: "Bearer", aud: own.url, azp, scope, resource_access };
    const { body } = await own.call("whoami", {}, await idp.mint(claims, { typ: "JWT" }));
    assert.equal(body.role, role);
  }
  const wikis = await idp.mint({ typ: "Bearer", aud: ["dayshift", "account"], azp: "wiki" });
  assert.equal(await statusOf(own, wikis), 401, "Full scope allowed opens nothing");
});

test("the next holder of an Okta login or of an address inherits nothing", async () => {
  const login = "kim@example.test";
  /** @param {Record<string, unknown>} claims */
  const whoami = async (claims) => (await server.call("whoami", {}, await idp.mint(claims))).body;
  /** @type {(uid: string, sub?: string) => Promise<any>} */
  const okta = (uid, sub = login) => whoami({ ver: 1, cid: "0oa1", scp: ["openid"], uid, sub });
  await server.call("member_set", { member: `${idp.issuer}#${login}`, role: "member" }, admin);
  const first = await okta("00u1");
  assert.deepEqual([first.id, first.role], [`${idp.issuer}#00u1`, "member"]);
  assert.equal((await okta("00u2")).role, null);
  assert.equal((await okta("00u3", "00u1")).role, null);
  assert.equal((await okta("00u1", "kim.lee@example.test")).role, "member");

  await server.call("member_set", { member: "bo@example.test", role: "member" }, admin);
  const address = { email: "bo@example.test", email_verified: true };
  assert.equal((await whoami({ sub: "bo-1", ...address })).role, "member");
  assert.equal((await whoami({ sub: "bo-2", ...address })).role, null);
});

test("each asymmetric algorithm is verified", async (t) => {
  const algorithms = [
    "RS256",
    "RS384",
    "RS512",
    "PS256",
    "PS384",
    "PS512",
    "ES256",
    "ES384",
    "EdDSA",
  ];
  /** @type {Record<string, import("jose").JWK>} */
  const secrets = {};
  for (const alg of algorithms) {
    const pair = /^[RP]/.test(alg) ? null : await generateKeyPair(alg, { extractable: true });
    secrets[alg] = { ...(pair ? await exportJWK(pair.privateKey) : idp.key), kid: alg, alg };
  }
  const keys = Object.values(secrets).map(({ d, p, q, dp, dq, qi, ...open }) => open);
  const publisher = createServer((_, response) =>
    response.end(JSON.stringify({ issuer, jwks_uri: issuer, keys })),
  );
  const port = await listen(publisher);
  t.after(() => publisher.close());
  const issuer = `http://127.0.0.1:${port}`;
  const other = await serverFor(t, { DAYSHIFT_OIDC_ISSUER: issuer });
  for (const alg of algorithms) {
    /** @param {string} sub */
    const sign = (sub) =>
      new SignJWT({ iss: issuer, aud: other.url, sub })
        .setExpirationTime("1h")
        .setProtectedHeader({ alg, kid: alg })
        .sign(secrets[alg]);
    const good = await sign("a");
    const second = await sign("b");
    const forged = second.replace(/[^.]*$/, good.split(".")[2]);
    assert.deepEqual([await statusOf(other, good), await statusOf(other, forged)], [200, 401], alg);
  }
  assert.match(await (await fetch(`${other.url}/auth/login`)).text(), /no authorization_endpoint/);
});

test("a member is matched only by an address that the provider has verified", async () => {
  await server.call("member_set", { member: "al@example.test", role: "member" }, admin);
  for (const [email_verified, role] of [
    [false, null],
    [undefined, null],
    [true, "member"],
  ]) {
    const token = await idp.mint({ sub: "al", email: "al@example.test", email_verified });
    assert.equal((await server.call("whoami", {}, token)).body.role, role);
  }
});

test("keys rotate, and the provider goes and comes back, with no restart", async (t) => {
  const own = await startIdentityServer();
  t.after(() => own.stop());
  await own.stop();
  const replica = await serverFor(t, own.settings);
  const first = await own.mint();
  const early = await replica.call("whoami", {}, first);
  assert.deepEqual([early.status, early.headers.has("retry-after")], [503, true]);
  assert.equal(await statusOf(replica, await own.mint({ iss: "https://other.example" })), 401);
  assert.equal((await fetch(`${replica.url}/auth/login`)).status, 503);

  await own.start();
  await eventually("the keys arrive", async () => (await statusOf(replica, first)) === 200);
  await eventually("it says so", () => replica.log().includes("provider answers again"));
  const warnings = replica.log().match(/message="The identity provider cannot be asked/g);
  assert.equal(warnings?.length, 1, replica.log());
  await own.stop();
  assert.equal(await statusOf(replica, await own.mint({}, { kid: "unseen" })), 503);
  assert.equal(await statusOf(replica, await own.mint({ sub: "viewer" })), 200);

  await own.start({ keys: "added" });
  const second = await own.mint();
  const strays = await Promise.all(
    [...Array(40).keys()].map((n) => own.mint({}, { kid: `k${n}` })),
  );
  const before = (await own.counts()).jwks;
  const began = Date.now();
  const statuses = await Promise.all([first, second, ...strays].map((it) => statusOf(replica, it)));
  assert.deepEqual(statuses, [200, 200, ...strays.map(() => 401)]);
  const fetches = (await own.counts()).jwks - before;
  assert(fetches <= 2 + (Date.now() - began) / 2000, `${fetches} fetches`);

  await own.stop();
  await own.start({ keys: "replaced" });
  const tokens = [await own.mint(), first, second];
  assert.equal(await statusOf(replica, tokens[0]), 200);
  assert.deepEqual(await Promise.all(tokens.map((it) => statusOf(replica, it))), [200, 401, 401]);
});

test(
  "a stream and a wait end when their token expires or is revoked",
  { timeout: 50_000 },
  async () => {
    const made = (await server.call("token_create", { name: "watcher" }, admin)).body;
    const brief = await idp.mint({ exp: Math.floor(Date.now() / 1000) + 2 });
    const ends = [];
    for (const token of [brief, made.secret]) {
      const stream = await fetch(`${server.url}/events`, {
        headers: { authorization: `Bearer ${token}` },
      });
      assert.equal(stream.status, 200);
      const wait = { after: "now", types: ["todo.completed"], timeout_seconds: 60 };
      ends.push(stream.text(), server.call("events_wait", wait, token));
    }
    await server.call("token_revoke", { id: made.id }, admin);
    await Promise.all(ends);
    await eventually("it is refused", async () => (await statusOf(server, brief)) === 401);
  },
);

test("a write with an Idempotency-Key happens once for each caller", async () => {
  /** @param {string} token */
  const create = async (token) =>
    (await server.call("todo_create", { title: "Once" }, token, { "Idempotency-Key": "k1" })).body
      .id;
  const ids = [await create(admin), await create(admin), await create(await idp.mint())];
  assert(ids[0] === ids[1] && ids[1] !== ids[2], String(ids));
});

test("metrics are for API tokens and for people with a role everywhere", async () => {
  const scraper = (await server.call("token_create", { name: "scraper", role: "viewer" }, admin))
    .body;
  const viewer = await idp.mint({ sub: "viewer" });
  const nobody = await idp.mint({ sub: "nobody" });
  for (const [token, status] of [
    [scraper.secret, 200],
    [viewer, 200],
    [nobody, 403],
  ]) {
    const headers = { authorization: `Bearer ${token}` };
    assert.equal((await fetch(`${server.url}/metrics`, { headers })).status, status);
  }
});

test("the rate limit counts by identity, and not by token or address", async (t) => {
  const limited = await serverFor(t, {
    ...idp.settings,
    RATE_LIMIT: "2",
    RATE_LIMIT_WINDOW: "600000",
  });
  const statuses = [];
  for (const [jti, sub] of ["member", "member", "member", "viewer"].entries()) {
    statuses.push(await statusOf(limited, await idp.mint({ sub, jti: String(jti) })));
  }
  assert.deepEqual(statuses, [200, 200, 429, 200]);
});

test("behind a load balancer the public URL is the Host and the audience", async (t) => {
  const address = "https://work.example.test";
  const behind = await serverFor(t, {
    DAYSHIFT_OIDC_ISSUER: idp.issuer,
    DAYSHIFT_PUBLIC_URL: address,
  });
  for (const [host, aud, status] of [
    ["work.example.test", `${address}/mcp`, 200],
    ["other.example.test", address, 403],
    ["localhost", "http://localhost", 401],
    ["localhost", behind.url, 401],
  ]) {
    const headers = { host: String(host), authorization: `Bearer ${await idp.mint({ aud })}` };
    const [answer] = await once(
      request(`${behind.url}/openapi.json`, { headers }).end(),
      "response",
    );
    assert.equal(answer.resume().statusCode, status, `${host} ${aud}`);
  }
});

test("beyond loopback a provider is enough, if the server can know its own tokens", async (t) => {
  const open = { DAYSHIFT_LISTEN: "0.0.0.0:0", DAYSHIFT_OIDC_ISSUER: idp.issuer };
  await assert.rejects(startServer(open), /DAYSHIFT_PUBLIC_URL or DAYSHIFT_OIDC_AUDIENCE/);
  await assert.rejects(startServer({ DAYSHIFT_PUBLIC_URL: "work" }), /an address with no path/);
  const proxied = { DAYSHIFT_PUBLIC_URL: "https://work.example.test" };
  await assert.rejects(startServer(proxied), /reached by others/);
  await assert.rejects(startServer({ DAYSHIFT_OIDC_CLIENT_ID: "app" }), /no issuer/);
  const wide = await serverFor(t, { ...open, ...idp.settings });
  assert.equal(await statusOf(wide, admin), 200);
  assert.equal(await statusOf(wide, await idp.mint({ aud: wide.url })), 401);
});
