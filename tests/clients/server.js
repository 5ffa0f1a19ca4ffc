// Starts the binary in DAYSHIFT_BIN, apart from the user's own data and settings.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const scratch = mkdtempSync(join(tmpdir(), "dayshift-clients-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** How to start a stdio server with an empty home. */
export function launch() {
  const { DAYSHIFT_BIN, LLVM_PROFILE_FILE } = process.env;
  assert(DAYSHIFT_BIN, "Set DAYSHIFT_BIN, or run ./dev test clients");
  const home = mkdtempSync(join(scratch, "home-"));
  const env = {
    HOME: home,
    DAYSHIFT_HOME: home,
    DAYSHIFT_TOOLSETS: "all",
    RATE_LIMIT: "off",
    ...(LLVM_PROFILE_FILE && { LLVM_PROFILE_FILE }),
  };
  const cwd = mkdtempSync(join(home, "project-"));
  return { command: resolve(DAYSHIFT_BIN), cwd, env };
}

/**
 * Runs `use` against a server on a free loopback port, which must then stop cleanly.
 * @template T
 * @param {(url: URL) => Promise<T>} use
 * @param {Record<string, string>} [settings]
 */
export async function withHttpServer(use, settings) {
  const { command, cwd, env } = launch();
  const server = spawn(command, ["serve", "--listen", "127.0.0.1:0"], {
    cwd,
    env: { ...env, ...settings },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  try {
    /** @type {URL} */
    const url = await new Promise((found, failed) => {
      let said = "";
      createInterface({ input: server.stderr })
        .on("line", (line) => {
          said += `${line}\n`;
          const address = line.match(/http:\/\/127\.0\.0\.1:\d+/);
          if (address) found(new URL("/mcp", address[0]));
        })
        .on("close", () => failed(new Error(`The server did not listen:\n${said}`)));
    });
    return await use(url);
  } finally {
    server.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  }
}
