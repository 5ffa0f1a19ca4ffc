// What nginx, as shipped, does before a replica hears of a request.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { Laptop } from "./remote-laptop.js";
import { startStack } from "./stack.js";

test("behind nginx", async (t) => {
  const { url, env, ownerToken, send } = await startStack(t, { RATE_LIMIT_WINDOW: "3600000" });
  const { SSL_CERT_FILE } = env;
  const laptop = new Laptop({ SSL_CERT_FILE, DAYSHIFT_SERVER: url, DAYSHIFT_TOKEN: ownerToken });

  await t.test("a stranger's file is refused before any of it is sent", async () => {
    const upload = https.request(`${url}/transfer/import`, {
      method: "POST",
      ca: readFileSync(SSL_CERT_FILE),
      headers: { "content-length": 200 << 20, authorization: "Bearer mistaken" },
    });
    upload.flushHeaders();
    const [answer] = await once(upload, "response");
    assert.equal(JSON.parse(await text(answer)).code, "UNAUTHORIZED");
    assert.match(answer.headers["www-authenticate"], /invalid_token/);
    upload.destroy();
  });

  await t.test("a file larger than any message goes in and comes out", async () => {
    writeFileSync(join(laptop.folder, "large.csv"), `Title\nSweep\n${"\n".repeat(3 << 20)}`);
    const stranger = { DAYSHIFT_TOKEN: "mistaken" };
    assert.match(await laptop.refused(["import", "large.csv"], stranger), /Correct DAYSHIFT_TOKEN/);
    assert.match(await laptop.ok("import", "large.csv"), /Imported 1 TODO/);
    assert.match(await laptop.ok("export", "--format", "csv"), /Sweep/);
  });

  await t.test("a client cannot name its own address", async () => {
    const headers = { "x-forwarded-for": "192.0.2.1" };
    const { body } = await send(`${url}/api/v1/whoami`, { token: ownerToken, headers, body: {} });
    assert.equal(JSON.parse(body).name, "127.0.0.1");
  });

  await t.test("a guesser's file gets 429, and a valid token still works", async () => {
    const guess = () => send(`${url}/transfer/import`, { token: "mistaken", body: {} });
    // Each of the two replicas takes a hundred.
    for (let guesses = 0; guesses < 220; guesses++) await guess();
    const { status, headers, body } = await guess();
    const { code, retry_after_ms } = JSON.parse(body);
    assert.deepEqual([status, code], [429, "RATE_LIMIT_EXCEEDED"]);
    assert.equal(retry_after_ms, Number(headers["retry-after"]) * 1000);
    for (const words of [["import", "large.csv"], ["whoami"]]) {
      const said = await laptop.refused(words, { DAYSHIFT_TOKEN: "mistaken" });
      assert.match(said, /Too many bad credentials[^]*Correct DAYSHIFT_TOKEN/);
    }
    const { secret } = JSON.parse(await laptop.ok("--json", "token", "create", "new"));
    assert.equal((await send(`${url}/api/v1/whoami`, { token: secret, body: {} })).status, 200);
    assert.match(await laptop.ok("export", "--format", "csv"), /Sweep/);
  });

  await t.test("a file from another site is refused in JSON", async () => {
    const sending = { token: ownerToken, headers: { origin: "https://other.example" }, body: {} };
    const { status, body } = await send(`${url}/transfer/import`, sending);
    assert.deepEqual([status, JSON.parse(body).code], [403, "FORBIDDEN"]);
  });
});
