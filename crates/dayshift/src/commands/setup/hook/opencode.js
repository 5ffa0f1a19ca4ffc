// Written by `dayshift setup opencode`, which replaces this file. It passes OpenCode's events to
// `dayshift hook` as Claude Code would. To remove it, run `dayshift setup opencode --remove-hook`.

import { execFile } from "node:child_process";

const DAYSHIFT_HOOK = ["dayshift", "hook"];
const EDITS = ["edit", "write", "multiedit", "patch", "apply_patch"];

/**
 * @typedef {{ reason?: string, hookSpecificOutput?: { additionalContext: string } }} Answer
 * @typedef {{ type: string, id?: string, text?: string, synthetic?: boolean }} Part
 */

/**
 * A hook that fails has nothing to say.
 * @param {object} event
 * @returns {Promise<Answer>}
 */
function run(event) {
  const [program, ...args] = DAYSHIFT_HOOK;
  /** @type {Promise<string>} */
  const output = new Promise((resolve) => {
    const child = execFile(program, args, { timeout: 10_000 }, (_, stdout) => resolve(stdout));
    child.stdin?.on("error", () => {}).end(JSON.stringify(event));
  });
  return output.then(JSON.parse).catch(() => ({}));
}

/** @param {{ client: any, directory: string }} opencode */
export const DayshiftHook = async ({ client, directory }) => {
  /** @type {Map<string, string>} The session that each subagent works for. */
  const roots = new Map();
  /** @type {Set<string>} */
  const started = new Set();
  /** @type {Set<string>} The sessions whose turn has neither failed nor been interrupted. */
  const working = new Set();

  /** @param {string} name @param {string} session @param {object} [more] */
  const ask = (name, session, more) =>
    run({
      hook_event_name: name,
      session_id: roots.get(session) ?? session,
      agent_id: roots.has(session) ? session : undefined,
      cwd: directory,
      ...more,
    });

  /** @param {Answer[]} answers */
  const contextOf = (...answers) =>
    answers.flatMap((answer) => answer.hookSpecificOutput?.additionalContext ?? []).join("\n\n");

  return {
    /** @param {{ sessionID: string }} input @param {{ parts: Part[], message: any }} output */
    "chat.message": async ({ sessionID }, { parts, message }) => {
      if (roots.has(sessionID)) return;
      const name = started.has(sessionID) ? "UserPromptSubmit" : "SessionStart";
      started.add(sessionID);
      working.add(sessionID);
      const text = contextOf(await ask(name, sessionID));
      const last = parts.at(-1);
      if (!text || !last) return;
      // Parts are in the order of their ids.
      const place = { id: `${last.id}0`, sessionID, messageID: message.id };
      parts.push({ ...place, type: "text", text, synthetic: true });
    },

    /**
     * @param {{ tool: string, sessionID: string, args: object }} input
     * @param {{ output?: string, content?: Part[] }} [result] An MCP tool's has `content`.
     */
    "tool.execute.after": async ({ tool, sessionID, args }, result = {}) => {
      const call = { tool_name: tool, tool_input: args };
      const tool_response = result.content ?? result.output;
      const text = contextOf(
        EDITS.includes(tool) ? await ask("PreToolUse", sessionID, call) : {},
        await ask("PostToolUse", sessionID, { ...call, tool_response }),
      );
      if (!text) return;
      if (result.content) result.content.push({ type: "text", text });
      else result.output += `\n\n${text}`;
    },

    /** @param {{ event: { type: string, properties: any } }} input */
    event: async ({ event: { type, properties } }) => {
      const { info, sessionID: id } = properties ?? {};
      if (type === "session.created" && info.parentID) {
        roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
      } else if (type === "session.compacted" && started.has(id)) {
        await ask("PreCompact", id);
      } else if (type === "session.error") {
        working.delete(id);
      } else if (type === "session.idle" && working.delete(id)) {
        const { reason: text } = await ask("Stop", id);
        const prompt = { path: { id }, body: { parts: [{ type: "text", text }] } };
        if (text) await client.session.prompt(prompt).catch(() => {});
      }
    },

    dispose: async () => {
      await Promise.all([...started].map((session) => ask("SessionEnd", session)));
    },
  };
};
