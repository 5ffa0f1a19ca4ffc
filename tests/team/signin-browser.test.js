// Browsers: the code flow, the token form, sessions and forged requests.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Browser } from "./browser.js";
import { startIdentityServer } from "./idp.js";
import { eventually, newFolder, serverFor, startServer } from "../support/harness.js";

/** @import { Server } from "../support/harness.js" */

const OWNER = "the-token-of-this-server";
const OWN_PAGE = { "sec-fetch-site": "same-origin" };
const idp = await startIdentityServer({
  redirectUris: ["https://work.example.test/auth/callback"],
});
const server = await startServer({ ...idp.settings, DAYSHIFT_TOKEN: OWNER, DAYSHIFT_LOG: "info" });
after(() => Promise.all([server.stop(), idp.stop()]));
await server.call("todo_create", { title: "Open the shop" }, OWNER);

/** @param {Response} response */
const location = (response) => response.headers.get("location") ?? "";

/**
 * Goes as far as the provider's answer, and gives the path and query that it sends the browser to.
 * @param {Browser} browser
 * @param {{ at?: Server, person?: string, next?: string }} [choices]
 */
async function begin(browser, { at = server, person = "member", next = "/" } = {}) {
  const sent = await browser.fetch(`${at.url}/auth/login?${new URLSearchParams({ next })}`);
  const { pathname, search } = await idp.browse(location(sent), person);
  return pathname + search;
}

async function signedIn() {
  const browser = new Browser();
  await browser.fetch(server.url + (await begin(browser)));
  return browser;
}

/** @type {(browser: Browser, at?: Server) => Promise<any>} */
const whoami = async (browser, at = server) =>
  (await browser.fetch(`${at.url}/api/v1/whoami`, { method: "POST", headers: OWN_PAGE })).json();

/** @type {(browser: Browser, at: Server, token: string, headers?: Record<string, string>) => Promise<Response>} */
const swap = (browser, at, token, headers) => {
  const body = new URLSearchParams({ token, next: "/todos" });
  return browser.fetch(`${at.url}/auth/token`, { method: "POST", body, headers });
};

test("a person signs in and comes back to the page that they asked for", async () => {
  const browser = new Browser();
  const login = location(await browser.fetch(`${server.url}/todos?query=a%20b&label=c`));
  const authorization = new URL(location(await browser.fetch(server.url + login)));
  assert.equal(authorization.searchParams.get("code_challenge_method"), "S256");
  const answer = await idp.browse(authorization, "member");
  const back = await browser.fetch(answer);
  assert.equal(location(back), "/todos?query=a%20b&label=c");
  assert.match(back.headers.getSetCookie()[0], /Max-Age=36000; HttpOnly; SameSite=Lax$/);
  assert.equal(browser.cookies.size, 1);

  const { id, name, role } = await whoami(browser);
  const byToken = (await server.call("whoami", {}, await idp.mint({ sub: "member" }))).body;
  assert.deepEqual([id, name, role], [byToken.id, "member", "member"]);
  for (const secret of [...browser.cookies.values(), answer.searchParams.get("code") ?? ""]) {
    assert(!server.log().includes(secret));
  }
});

test("a confidential client begins on one replica and ends on another, over HTTPS", async (t) => {
  const settings = {
    DAYSHIFT_HOME: newFolder(),
    DAYSHIFT_PUBLIC_URL: "https://work.example.test",
    DAYSHIFT_OIDC_ISSUER: idp.issuer,
    DAYSHIFT_OIDC_WEB_CLIENT_ID: "dayshift-web",
    DAYSHIFT_OIDC_WEB_CLIENT_SECRET: idp.webSecret,
  };
  const first = await serverFor(t, settings);
  const second = await serverFor(t, settings);
  const browser = new Browser();
  const back = await browser.fetch(second.url + (await begin(browser, { at: first })));
  assert.match(back.headers.getSetCookie()[0], /^__Host-dayshift-session=.*; Secure$/);
  assert.equal((await whoami(browser, first)).name, "member");

  const wrong = await serverFor(t, { ...settings, DAYSHIFT_OIDC_WEB_CLIENT_SECRET: "mistaken" });
  const page = await (
    await browser.fetch(wrong.url + (await begin(browser, { at: wrong })))
  ).text();
  assert.match(page, /invalid_client/);
  assert.doesNotMatch(page + wrong.log(), /mistaken/);
});

test("two tabs sign in at once, and neither is sent to another site", async () => {
  const browser = new Browser();
  const answers = [
    await begin(browser, { next: "/a" }),
    await begin(browser, { next: "//b.example" }),
  ];
  assert.equal(location(await browser.fetch(server.url + answers[0])), "/a");
  assert.equal(location(await browser.fetch(server.url + answers[1])), "/");
});

test("an answer that is not this sign-in's opens no session", async () => {
  const theirs = await begin(new Browser(), { person: "admin" });
  const code = theirs.match(/code=[^&]*/)?.[0] ?? "";
  /** @type {[(answer: string) => string, RegExp][]} */
  const cases = [
    [() => theirs, /another browser/],
    [(answer) => answer.replace(/state=[^&]*/, "$&x"), /another browser/],
    [(answer) => answer.replace(/state=[^&]*/, ""), /another browser/],
    [(answer) => answer.replace(/code=[^&]*/, code), /invalid_grant/],
    [(answer) => answer.replace(/iss=[^&]*/, "iss=https://other.example"), /another issuer/],
    [(answer) => answer.replace(/iss=[^&]*/, "$&/"), /another issuer/],
    [(answer) => answer.replace(/iss=[^&]*/, ""), /names none/],
    [(answer) => answer.replace(/code=[^&]*/, "error=access_denied"), /access_denied/],
    [(answer) => answer.replace(/code=[^&]*/, "error=%3Cscript%3E"), /no reason/],
    [(answer) => answer.replace(/code=[^&]*/, ""), /no reason/],
  ];
  for (const [change, cause] of cases) {
    const browser = new Browser();
    assert.match(
      await (await browser.fetch(server.url + change(await begin(browser)))).text(),
      cause,
    );
    assert.equal((await whoami(browser)).code, "UNAUTHORIZED");
  }
});

test("an ID token with another nonce opens no session", async () => {
  const browser = new Browser();
  const sent = location(await browser.fetch(`${server.url}/auth/login`));
  const back = await browser.fetch(await idp.browse(sent.replace("nonce=", "nonce=x"), "member"));
  assert.match(await back.text(), /another sign-in/);
  assert.equal(browser.cookies.size, 0);
});

test("a cookie changes things only from our own pages", async () => {
  const browser = await signedIn();
  /** @type {[Record<string, string>, number][]} */
  const cases = [
    [OWN_PAGE, 200],
    [{ origin: server.url }, 200],
    [{}, 403],
    [{ origin: "null" }, 403],
    [{ origin: "http://127.0.0.1:1" }, 403],
    [{ "sec-fetch-site": "same-site" }, 403],
  ];
  for (const [headers, status] of cases) {
    const request = { method: "POST", headers, body: '{"title": "Forged?"}' };
    const answer = await browser.fetch(`${server.url}/api/v1/todo_create`, request);
    assert.equal(answer.status, status, JSON.stringify(headers));
  }
  for (const path of ["/todos", "/auth/logout"]) {
    const answer = await browser.fetch(server.url + path, { method: "POST" });
    assert.deepEqual([answer.status, /<h1>/.test(await answer.text())], [403, true]);
  }
  assert.equal((await browser.fetch(`${server.url}/auth/logout`)).status, 405);
  assert.equal((await whoami(browser)).name, "member");
});

test("signing out ends the session, its stream and its wait", { timeout: 50_000 }, async () => {
  const browser = await signedIn();
  const copy = new Browser();
  copy.cookies = new Map(browser.cookies);
  const post = { method: "POST", headers: OWN_PAGE };
  const body = JSON.stringify({ after: "now", timeout_seconds: 60 });
  const wait = browser.fetch(`${server.url}/api/v1/events_wait`, { ...post, body });
  const stream = await browser.fetch(`${server.url}/events`);
  assert.equal(stream.status, 200);
  const out = await browser.fetch(`${server.url}/auth/logout`, post);
  assert.match(await (await browser.fetch(server.url + location(out))).text(), /Signed out/);
  await Promise.all([stream.text(), wait]);
  assert.deepEqual([browser.cookies.size, (await whoami(copy)).code], [0, "UNAUTHORIZED"]);
  assert.match(await (await copy.fetch(`${server.url}/todos`, post)).text(), /was not saved/);
});

test("the form swaps an API token for a session that ends with it", async () => {
  const made = (await server.call("token_create", { name: "phone", role: "viewer" }, OWNER)).body;
  const browser = new Browser();
  const webView = { origin: "null", "sec-fetch-site": "none" };
  assert.equal(location(await swap(browser, server, ` ${made.secret}\n`, webView)), "/todos");
  assert.equal((await whoami(browser)).role, "viewer");
  await server.call("token_revoke", { id: made.id }, OWNER);
  assert.equal((await whoami(browser)).code, "UNAUTHORIZED");

  for (const token of [made.secret, "mistaken", await idp.mint()]) {
    const refusal = await swap(new Browser(), server, token);
    assert.deepEqual([refusal.status, (await refusal.text()).includes(token)], [401, false]);
  }
  const forged = await swap(new Browser(), server, OWNER, { "sec-fetch-site": "cross-site" });
  assert.deepEqual([forged.status, forged.headers.has("set-cookie")], [403, false]);
});

test("a role that the provider takes away leaves a person's sessions and API tokens", async () => {
  await idp.configure({ people: { lee: { roles: ["dayshift:member"] } } });
  const browser = new Browser();
  await browser.fetch(server.url + (await begin(browser, { person: "lee" })));
  const made = await server.call("token_create", { name: "ci" }, await idp.mint({ sub: "lee" }));
  const roleOfToken = async () => (await server.call("whoami", {}, made.body.secret)).body.role;
  /** @type {(client_id: string, roles: string[]) => Promise<unknown>} */
  const appears = async (client_id, roles) =>
    server.call("whoami", {}, await idp.mint({ sub: "lee", client_id, roles }));

  await appears("another-application", []);
  assert.deepEqual([await roleOfToken(), (await whoami(browser)).role], ["member", "member"]);
  await appears("dayshift", ["dayshift:viewer"]);
  await eventually("the token is lowered", async () => (await roleOfToken()) === "viewer");
  assert.equal((await whoami(browser)).code, "UNAUTHORIZED");
  await browser.fetch(server.url + (await begin(browser, { person: "lee" })));
  await eventually("the token is restored", async () => (await roleOfToken()) === "member");

  const { body } = await server.call("member_revoke", { member: "lee@example.test" }, OWNER);
  assert.deepEqual([body.ended_sessions, body.revoked_tokens], [1, [`shop/${made.body.id}`]]);
  assert.deepEqual([await roleOfToken(), (await whoami(browser)).role], [undefined, undefined]);
});

test("with only DAYSHIFT_TOKEN the form is the way in, until the token changes", async (t) => {
  const place = { DAYSHIFT_HOME: newFolder(), DAYSHIFT_PUBLIC_URL: "http://work.example.test" };
  const before = await serverFor(t, { ...place, DAYSHIFT_TOKEN: OWNER });
  const browser = new Browser();
  const form = await browser.fetch(`${before.url}/auth/login?next=${encodeURIComponent('/"><b>')}`);
  assert.match(await form.text(), /value="\/&quot;&gt;&lt;b&gt;"/);
  assert.match(form.headers.get("content-security-policy") ?? "", /frame-ancestors 'none'/);
  assert.equal((await fetch(`${before.url}/.well-known/oauth-protected-resource`)).status, 404);
  await swap(browser, before, OWNER);
  assert.equal((await whoami(browser, before)).role, "admin");
  assert(![...browser.cookies.values()][0].includes(OWNER));
  const changed = await serverFor(t, { ...place, DAYSHIFT_TOKEN: "a-new-token-of-this-server" });
  assert.equal((await whoami(browser, changed)).code, "UNAUTHORIZED");
});

test("a server that asks for no credential has nothing to sign in to", async (t) => {
  const open = await serverFor(t, {});
  const browser = new Browser();
  assert.equal(location(await browser.fetch(`${open.url}/auth/login?next=/triage`)), "/triage");
  assert.equal(location(await swap(browser, open, "any")), "/todos");
  assert.equal(browser.cookies.size, 0);
});
