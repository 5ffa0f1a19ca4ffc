// A link between a browser and a server, which can be slow, hang or break.

import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../support/harness.js";

/**
 * Passes connections on to a server on loopback, until the test ends.
 * @param {Pick<import("node:test").TestContext, "after">} test
 * @param {string} serverUrl
 * @param {{ latencyMs?: number, bytesPerSecond?: number }} [speed] Of each reply.
 */
export async function startLink(
  test,
  serverUrl,
  { latencyMs = 0, bytesPerSecond = Infinity } = {},
) {
  /** @type {Set<import("node:net").Socket>} */
  const sockets = new Set();
  let isCut = false;
  let held = Promise.resolve();
  let release = () => {};

  const listener = createServer((browser) => {
    if (isCut) return void browser.destroy();
    const server = connect(Number(new URL(serverUrl).port), "127.0.0.1");
    let delivered = Promise.resolve();
    /** Does it once all before it has arrived. @param {number} bytes @param {() => void} deliver */
    const later = (bytes, deliver) => {
      const travelling = sleep(latencyMs);
      delivered = delivered.then(async () => {
        await Promise.all([travelling, held]);
        await sleep((1000 * bytes) / bytesPerSecond);
        deliver();
      });
    };
    sockets.add(browser);
    browser.pipe(server);
    browser.on("close", () => sockets.delete(browser) && server.destroy());
    server.on("data", (chunk) => later(chunk.length, () => browser.write(chunk)));
    server.on("close", () => later(0, () => browser.end()));
    // Either end may hang up at any time, and `close` follows.
    for (const socket of [browser, server]) socket.on("error", () => {});
  });
  const port = await listen(listener);

  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  test.after(() => {
    listener.close();
    cut();
  });
  return {
    url: `http://127.0.0.1:${port}`,
    /** Ends every connection, and refuses new ones until `mend`. */
    cut,
    mend: () => void (isCut = false),
    /** Keeps the server's replies back until `release`. */
    hold: () => void (held = new Promise((resolve) => (release = () => resolve()))),
    release: () => release(),
  };
}
