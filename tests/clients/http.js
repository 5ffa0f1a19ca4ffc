// The MCP endpoint of a server that lasts for one use.

import { startServer } from "../support/harness.js";

/**
 * Runs `use` against a new server, which must then stop cleanly.
 * @template T
 * @param {(url: URL) => Promise<T>} use
 * @param {Record<string, string>} [settings]
 */
export async function withHttpServer(use, settings) {
  // As when nothing is set, the workspace is that of the server's folder.
  const server = await startServer({ DAYSHIFT_WORKSPACE: "", ...settings });
  try {
    return await use(new URL("/mcp", server.url));
  } finally {
    await server.stop();
  }
}
