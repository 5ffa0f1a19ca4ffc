// Logging in, and the token cache, with a real identity server. The tests build on each other.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { startIdentityServer } from "./idp.js";
import { Laptop } from "./remote-laptop.js";
import { DAYSHIFT, eventually, startServer } from "../support/harness.js";

const idp = await startIdentityServer();
const server = await startServer(idp.settings);
after(() => Promise.all([server.stop(), idp.stop()]));

const newLaptop = (settings = {}) => new Laptop({ DAYSHIFT_SERVER: server.url, ...settings });
const ada = newLaptop();
const atTerminal = newLaptop();
const roleless = newLaptop();
const NOT_SIGNED_IN = /not signed in.*dayshift login --server http\S+ --workspace/s;
const refreshes = async () => (await idp.counts()).refresh_token;

// Each login waits five seconds for its first poll, so they are made together.
test("logging in", { concurrency: true }, async (t) => {
  await Promise.all([
    t.test("reaches an agent that is already running", async () => {
      const agent = ada.agent();
      assert.match((await agent.call("todo_list")).content[0].text, NOT_SIGNED_IN);
      const { code, out, err } = await ada.login(idp, "member");
      assert.equal(code, 0);
      assert.match(err, /will get your token for "urn:dayshift:api"/);
      assert.match(out, /server +http.*workspace +shop\nrole +member\nexpires +20.*renews itself/s);
      const todo = await agent.call("todo_create", { title: "Signed" });
      assert.equal(todo.structuredContent.id, "T-1");
      await agent.stop();
    }),
    t.test("starts by itself on a terminal, after a damaged cache too", async () => {
      const args = ["-qec", `'${DAYSHIFT}' todo list`, "/dev/null"];
      assert.equal((await atTerminal.login(idp, "viewer", args, "script")).code, 0);
      writeFileSync(atTerminal.tokenFiles()[0], '{"server": "ht');
      assert.match(await atTerminal.refused(["whoami"]), NOT_SIGNED_IN);
      assert.equal((await atTerminal.login(idp, "admin", args, "script")).code, 0);
      assert.equal((await atTerminal.json("whoami")).role, "admin");
    }),
    t.test("starts again when the token has expired and cannot be renewed", async () => {
      const laptop = newLaptop();
      await laptop.login(idp, "viewer");
      laptop.expire();
      const [file] = laptop.tokenFiles();
      writeFileSync(file, readFileSync(file, "utf8").replace(laptop.tokens().refresh, "spent"));
      const args = ["-qec", `'${DAYSHIFT}' todo list`, "/dev/null"];
      assert.equal((await laptop.login(idp, "member", args, "script")).code, 0);
      assert.equal((await laptop.json("whoami")).role, "member");
    }),
    t.test("never leaves a token in the repository", async () => {
      roleless.env.DAYSHIFT_HOME = "data";
      assert.match((await roleless.login(idp, "nobody")).out, /role +none/);
      assert.deepEqual(readdirSync(roleless.folder), [".git"]);
      assert.equal(roleless.tokenFiles().length, 1);
      assert.match(await roleless.refused(["doctor"]), /problem +sign-in .*has no role/);
    }),
    t.test("can be denied", async () => {
      const laptop = newLaptop();
      const { code, err } = await laptop.login(idp, "a stranger");
      assert.deepEqual([code, laptop.tokenFiles()], [1, []]);
      assert.match(err, /denied/);
    }),
    t.test("is not begun if the token could not be kept", async () => {
      const DAYSHIFT_HOME = join(ada.home, "a file");
      writeFileSync(DAYSHIFT_HOME, "");
      assert.match(await newLaptop({ DAYSHIFT_HOME }).refused(["login"]), /^error.*CACHE_ERROR/);
    }),
  ]);
});

test("a valid token is reused, and only by its owner", async () => {
  const before = await idp.counts();
  assert.match((await ada.run(["login"])).err, /already signed in/);
  assert.match(await ada.ok("todo", "history", "T-1"), /member/);
  assert.deepEqual(await idp.counts(), before);
  assert.equal(statSync(ada.tokenFiles()[0]).mode & 0o777, 0o600);
  assert.equal(statSync(join(ada.data, "auth")).mode & 0o777, 0o700);
  assert(!existsSync(join(ada.data, "dayshift.db")));
});

test("it serves any workspace from its repository, and no other repository or server", async (t) => {
  assert.match(await ada.ok("whoami", "--workspace", "blog"), /workspace +blog.*login for +shop/s);
  const shop = ada.folder;
  ada.folder = ada.clone("blog", "blog");
  assert.match(await ada.refused(["todo", "list"]), NOT_SIGNED_IN);
  assert.match(await ada.ok("todo", "list", "--workspace", "shop"), /Signed/);
  ada.folder = shop;
  const twin = await startServer(idp.settings);
  t.after(() => twin.stop());
  assert.match(await ada.refused(["todo", "list", "--server", twin.url]), NOT_SIGNED_IN);
});

test("ten programs that start together refresh once", async () => {
  const before = await refreshes();
  const old = ada.tokens();
  ada.expire();
  await Promise.all(Array.from({ length: 10 }, () => ada.ok("todo", "list")));
  assert.equal(await refreshes(), before + 1);
  assert.notEqual(ada.tokens().refresh, old.refresh);
});

test("an identity server that is down costs the expired token but not the sign-in", async () => {
  const { access, refresh } = ada.tokens();
  await idp.stop();
  await ada.ok("todo", "list");
  ada.expire();
  assert.match(await ada.refused(["todo", "list"]), /UNAVAILABLE.*sign-in is kept/s);
  assert.deepEqual(ada.tokens(), { access: null, refresh });
  assert.match((await roleless.run(["logout", "--all"])).err, /deleted here, but was not revoked/);
  assert.deepEqual(roleless.tokenFiles(), []);
  await idp.start();
  await ada.ok("todo", "list");
  for (const secret of [access.token, refresh]) {
    assert(!(ada.printed + server.log()).includes(secret));
  }
});

test("a wait outlives several tokens", async () => {
  await idp.configure({ tokenSeconds: 1 });
  ada.expire();
  const before = await refreshes();
  const agent = ada.agent();
  const waiting = agent.call("events_wait", { after: "1", timeout_seconds: 600 });
  await eventually("it has refreshed", async () => (await refreshes()) >= before + 3);
  await atTerminal.ok("todo", "create", "Late");
  assert.equal((await waiting).structuredContent.events[0].title, "Late");
  await agent.stop();
});

test("logging out revokes, so that a copy of the cache is deleted at its next use", async () => {
  ada.expire();
  const [file] = ada.tokenFiles();
  const copy = readFileSync(file);
  assert.deepEqual(await ada.json("logout"), {
    signed_out: [{ workspace: "shop", revoked: true }],
  });
  assert.match(await ada.ok("logout"), /were not signed in/);
  writeFileSync(file, copy);
  assert.match(await ada.refused(["todo", "list"]), NOT_SIGNED_IN);
  assert.deepEqual(ada.tokenFiles(), []);
});
