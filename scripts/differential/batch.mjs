// Sends many calls of one tool to one MCP server.

import { spawnSync } from "node:child_process";
import { launchOptions } from "../../tests/support/harness.js";

/**
 * The answer to each input, in order. A refusal is undefined.
 * @param {string} tool
 * @param {object[]} inputs
 * @returns {any[]}
 */
export function callAll(tool, inputs) {
  const clientInfo = { name: "dayshift-differential", version: "1" };
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  const calls = inputs.map((input, id) => {
    return { id, method: "tools/call", params: { name: tool, arguments: input } };
  });
  const messages = [
    { id: "hello", method: "initialize", params: hello },
    { method: "notifications/initialized" },
    ...calls,
  ];
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  const { command, cwd, env } = launchOptions();
  const input = lines.join("");
  const run = spawnSync(command, { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (run.status !== 0) throw run.error ?? new Error(run.stderr);

  const results = new Map();
  for (const line of run.stdout.trim().split("\n")) {
    const { id, result } = JSON.parse(line);
    results.set(id, result);
  }
  return calls.map(({ id }) => {
    const { isError, content } = results.get(id);
    return isError ? undefined : JSON.parse(content[0].text);
  });
}
