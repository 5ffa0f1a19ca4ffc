// What every client must be able to do, whatever its version and transport.

import assert from "node:assert/strict";
import { Ajv2020 } from "ajv/dist/2020.js";
import { withHttpServer } from "./http.js";

/**
 * The SDKs' types differ from version to version, and these are the parts that they share.
 * @typedef {object} Client
 * @property {() => Promise<{tools: any[]}>} listTools
 * @property {(call: {name: string, arguments?: any}) => Promise<any>} callTool
 * @property {() => Promise<{resources: {uri: string}[]}>} listResources
 * @property {(resource: {uri: string}) => Promise<{contents: {uri: string}[]}>} readResource
 * @property {() => Promise<{prompts: {name: string}[]}>} listPrompts
 * @property {(prompt: {name: string}) => Promise<{messages: unknown[]}>} getPrompt
 * @property {() => {name: string} | undefined} getServerVersion
 */

// Strict mode also refuses the unknown keywords and formats that make real clients print warnings.
// A result that may be null names no type on purpose, since some clients refuse a list of types.
const ajv = new Ajv2020({ strict: true, strictTypes: false, allErrors: true });

const openapi = await withHttpServer(async (url) => {
  const response = await fetch(new URL("/openapi.json", url));
  return /** @type {any} */ (await response.json());
});

/**
 * Calls each documented example of a tool, and holds the result to the tool's output schema.
 * @param {Client} client
 * @param {any} tool
 */
async function callExamples(client, tool) {
  const operation = openapi.paths[`/api/v1/${tool.name}`].post;
  const { examples } = operation.requestBody.content["application/json"].schema;
  assert(examples.length > 0, `${tool.name} has no example`);
  ajv.compile(tool.inputSchema);
  const fits = ajv.compile(tool.outputSchema);
  for (const example of examples) {
    const result = await client.callTool({ name: tool.name, arguments: example });
    const context = `${tool.name} ${JSON.stringify(example)}: ${result.content[0].text}`;
    if (result.isError) {
      // A work tool's example may name an item that this queue does not hold, or not in that state.
      assert.deepEqual(operation.tags, ["work"], context);
      assert.doesNotMatch(result.content[0].text, /INTERNAL_ERROR|UNAVAILABLE/, context);
    } else {
      assert(fits(result.structuredContent), `${context}\n${ajv.errorsText(fits.errors)}`);
    }
  }
}

/** @param {Client} client */
export async function useEveryTool(client) {
  assert.equal(client.getServerVersion()?.name, "dayshift");
  const { tools } = await client.listTools();
  assert(tools.some((tool) => tool.name === "get_current_time"));

  for (const text of ["", "a\n\u2028$(b) \u{1f552}"]) {
    const echoed = await client.callTool({ name: "echo", arguments: { text } });
    assert.deepEqual(echoed.content, [{ type: "text", text }]);
  }

  const before = Date.now();
  const now = Date.parse((await client.callTool({ name: "time" })).content[0].text);
  assert(before - 1 <= now && now <= Date.now() + 1, `${now} is not now`);

  const refusal = await client.callTool({ name: "time", arguments: { timezone: "Mars/Olympus" } });
  assert.equal(refusal.isError, true);
  assert.match(refusal.content[0].text, /INVALID_TIMEZONE/);
  await assert.rejects(client.callTool({ name: "ecko" }), /Did you mean echo/);

  for (const tool of tools) await callExamples(client, tool);
}

/** @param {Client} client */
export async function useEveryResourceAndPrompt(client) {
  const { resources } = await client.listResources();
  const { prompts } = await client.listPrompts();
  assert(resources.length > 0 && prompts.length > 0);
  for (const { uri } of resources) {
    assert.equal((await client.readResource({ uri })).contents[0].uri, uri);
  }
  for (const { name } of prompts) assert((await client.getPrompt({ name })).messages.length > 0);
}
