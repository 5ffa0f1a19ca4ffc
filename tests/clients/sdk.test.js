// The official TypeScript SDKs, old and new, against the real binary.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client0 } from "sdk-0/client/index.js";
import { StdioClientTransport as Stdio0 } from "sdk-0/client/stdio.js";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { launchOptions } from "../support/harness.js";
import { withHttpServer } from "./http.js";
import { useEveryResourceAndPrompt, useEveryTool } from "./story.js";

const INFO = { name: "dayshift-tests", version: "1" };
const HANDSHAKE_REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
const STATELESS_REVISION = "2026-07-28";

/**
 * Connects, uses every tool and disconnects. Returns the revision, if the SDK tells it.
 * @param {any} client
 * @param {unknown} transport
 * @returns {Promise<string | undefined>}
 */
async function session(client, transport) {
  /** @type {Error[]} */
  const errors = [];
  client.onerror = (/** @type {Error} */ error) => errors.push(error);
  try {
    await client.connect(transport);
    await useEveryTool(client);
    await useEveryResourceAndPrompt(client);
    const revision = client.getNegotiatedProtocolVersion?.();
    if (revision !== STATELESS_REVISION) await client.ping();
    assert.deepEqual(errors, []);
    return revision;
  } finally {
    await client.close();
  }
}

test("SDK 0.5.0 over stdio", async () => {
  await session(new Client0(INFO, { capabilities: {} }), new Stdio0(launchOptions()));
});

test("SDK 1.x over stdio", async () => {
  await session(new Client1(INFO), new Stdio1(launchOptions()));
});

test("SDK 1.x over HTTP", async () => {
  await withHttpServer((url) => session(new Client1(INFO), new Http1(url)));
});

test("SDK 1.x over HTTP gets in only with the token", async () => {
  const token = "a-token-for-this-test-alone";
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await withHttpServer(
    async (url) => {
      await assert.rejects(new Client1(INFO).connect(new Http1(url)), /bearer token/);
      await session(new Client1(INFO), new Http1(url, { requestInit }));
    },
    { DAYSHIFT_TOKEN: token },
  );
});

for (const revision of [...HANDSHAKE_REVISIONS, STATELESS_REVISION]) {
  const client = () =>
    revision === STATELESS_REVISION
      ? new v2.Client(INFO, { versionNegotiation: { mode: "auto" } })
      : new v2.Client(INFO, { supportedProtocolVersions: [revision] });

  test(`SDK 2.x at ${revision} over stdio`, async () => {
    assert.equal(await session(client(), new Stdio2(launchOptions())), revision);
  });

  test(`SDK 2.x at ${revision} over HTTP`, async () => {
    await withHttpServer(async (url) => {
      assert.equal(await session(client(), new v2.StreamableHTTPClientTransport(url)), revision);
    });
  });
}
