// `director` against a team's server.

import assert from "node:assert/strict";
import net from "node:net";
import { test } from "node:test";
import { AUDIENCE, startIdentityServer } from "../idp.js";
import { listen, serverFor } from "../../support/harness.js";
import { Terminal } from "./terminal.js";

test("it signs in on screen, and shares the token with the command line", async (t) => {
  const idp = await startIdentityServer();
  t.after(() => idp.stop());
  const server = await serverFor(t, idp.settings);
  const [member, viewer] = await Promise.all(
    ["member", "viewer"].map(async (person) => {
      const it = new Terminal(t, { DAYSHIFT_SERVER: server.url });
      await it.start("enter the code");
      assert(it.screen().includes(`"${AUDIENCE}"`), it.screen());
      const [, page, code] = it.screen().match(/(http\S+).*? (\w{4}-\w{4}) /s) ?? assert.fail();
      await idp.browse(`${page}?user_code=${code}`, person);
      await it.shows(`${person} · ● live`);
      return it;
    }),
  );
  await member.shows("n new");
  member.keys("n", "Shared", "Enter");
  await viewer.shows("Shared");
  assert.doesNotMatch(viewer.screen(), /n new|e edit/);
  member.dayshift("todo", "claim", "--agent", "tester");
  await viewer.shows("tester took T-1");
  member.keys("q");
  assert.equal(await member.restored(), 0);
  await member.start();
  assert.equal((await idp.counts()).device_code, 2);
});

test("a server that never answers holds up no key, nor quitting", async (t) => {
  const silent = net.createServer((socket) => socket.on("error", () => {}).resume());
  const port = await listen(silent);
  t.after(() => void silent.close());
  const it = new Terminal(t, { DAYSHIFT_SERVER: `http://127.0.0.1:${port}` });
  await it.start("Loading…");
  it.keys("3", "?");
  await it.shows("switch workspace");
  await it.shows("○ connecting");
  it.keys("q", "q");
  assert.equal(await it.restored(), 0);
});

test("quitting says so if a change had no answer", async (t) => {
  const server = await serverFor(t, {});
  await server.call("todo_create", { title: "First" });
  let isCut = false;
  const line = net.createServer((near) => {
    const far = net.connect(Number(new URL(server.url).port), "127.0.0.1");
    near.on("data", (bytes) => isCut || far.write(bytes)).on("close", () => far.destroy());
    far.on("error", () => {}).pipe(near.on("error", () => {}));
  });
  const port = await listen(line);
  t.after(() => void line.close());
  const it = new Terminal(t, { DAYSHIFT_SERVER: `http://127.0.0.1:${port}` });
  await it.start("c complete");
  isCut = true;
  it.keys("c");
  await it.shows("Saving…");
  it.keys("q");
  await it.shows("not answered in time");
  assert.equal(await it.restored(), 1);
});
