// A model that follows a script, in the three dialects that the agents speak.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "../support/harness.js";

/**
 * @typedef {{ tool: string, input: object, fillsContext?: boolean }} Call
 * @typedef {(results: string[]) => Call | undefined | Promise<Call | undefined>} Script
 *   The next call of a tool, given what the model was shown of the earlier ones.
 * @typedef {{ name: string, namespace?: string }} Tool
 * @typedef {object} Dialect
 * @property {(request: any) => Tool[]} tools
 * @property {(request: any) => string[]} results
 * @property {(tokens: number, call?: Tool & { id: string, input: object }) => (object | string)[]} events
 */

/** More than any agent keeps without compacting. */
const FULL_CONTEXT = 900_000;
/** Gemini CLI asks for this in one piece when it compacts. */
const SUMMARY = {
  candidates: [
    {
      content: { role: "model", parts: [{ text: "<state_snapshot>Working</state_snapshot>" }] },
      finishReason: "STOP",
    },
  ],
};

/** @param {any} content text, or blocks of it */
const asText = (content) =>
  typeof content === "string" ? content : content.map((/** @type {any} */ it) => it.text).join("");

/** @type {Dialect} */
const responses = {
  tools: (request) =>
    (request.tools ?? []).flatMap((/** @type {any} */ tool) =>
      tool.tools
        ? tool.tools.map((/** @type {Tool} */ { name }) => ({ name, namespace: tool.name }))
        : [{ name: tool.name ?? tool.type }],
    ),
  results: (request) =>
    request.input
      .filter((/** @type {any} */ item) => item.type === "function_call_output")
      .map((/** @type {any} */ item) => asText(item.output)),
  events: (tokens, call) => [
    { type: "response.created", response: { id: "r" } },
    {
      type: "response.output_item.done",
      item: call
        ? {
            type: "function_call",
            call_id: call.id,
            name: call.name,
            namespace: call.namespace,
            arguments: JSON.stringify(call.input),
          }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] },
    },
    {
      type: "response.completed",
      response: {
        id: "r",
        usage: { input_tokens: tokens, output_tokens: 0, total_tokens: tokens },
      },
    },
  ],
};

/** @type {Dialect} */
const gemini = {
  tools: (request) =>
    (request.tools ?? []).flatMap((/** @type {any} */ group) => group.functionDeclarations ?? []),
  results: (request) =>
    request.contents
      .flatMap((/** @type {any} */ turn) => turn.parts)
      .filter((/** @type {any} */ part) => part.functionResponse)
      .map((/** @type {any} */ part) => Object.values(part.functionResponse.response).join("")),
  events: (tokens, call) => [
    {
      candidates: [
        {
          content: {
            role: "model",
            parts: [
              call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done" },
            ],
          },
          finishReason: "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 0, totalTokenCount: tokens },
    },
  ],
};

/** @type {Dialect} */
const chat = {
  tools: (request) => (request.tools ?? []).map((/** @type {any} */ tool) => tool.function),
  results: (request) =>
    request.messages
      .filter((/** @type {any} */ message) => message.role === "tool")
      .map((/** @type {any} */ message) => asText(message.content)),
  events: (tokens, call) => {
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: called }] }
      : { content: "Done" };
    const usage = { prompt_tokens: tokens, completion_tokens: 0, total_tokens: tokens };
    const finish_reason = call ? "tool_calls" : "stop";
    return [
      { id: "r", choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { id: "r", choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ];
  },
};

/** @param {string} path */
function dialectOf(path) {
  if (path.endsWith("/responses")) return responses;
  if (path.includes(":streamGenerateContent")) return gemini;
  if (path.endsWith("/chat/completions")) return chat;
  return undefined;
}

/**
 * Serves on loopback until the test ends. It is the agent's proxy too, and passes nothing on.
 * @param {import("node:test").TestContext} t
 * @param {Script} script
 */
export async function startModel(t, script) {
  const model = {
    url: "",
    /** @type {string[]} What the model was shown of each tool's result. */
    results: [],
    /** @type {string[]} The tools that the script wanted and the agent did not offer. */
    missing: [],
    /** All that the model was shown in its last turn. */
    context: "",
  };
  let calls = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const dialect = dialectOf(request.url ?? "");
    if (request.url?.includes(":generateContent")) {
      response.writeHead(200, { "content-type": "application/json" });
      return void response.end(JSON.stringify(SUMMARY));
    }
    if (!dialect) return void response.writeHead(404).end();
    const asked = JSON.parse(body);
    const tools = dialect.tools(asked);
    let call;
    let tokens = 1;
    // A request with no tools is the agent's own, as for a title.
    if (tools.length > 0) {
      model.results = dialect.results(asked);
      model.context = body;
      const next = await script(model.results);
      if (next?.fillsContext) tokens = FULL_CONTEXT;
      const tool =
        next && tools.find(({ name }) => name === next.tool || name.endsWith(`_${next.tool}`));
      if (next && !tool) model.missing.push(next.tool);
      call = tool && { ...tool, id: `call_${calls++}`, input: next.input };
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect.events(tokens, call)) {
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  const port = await listen(server);
  t.after(() => server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${port}`;
  return model;
}
