// How each agent is pointed at the scripted model, kept off the network, and run headless.

import { join } from "node:path";

const MODULES = join(import.meta.dirname, "../../node_modules");
const PROMPT = "Work the Dayshift queue";

/**
 * @typedef {object} Agent
 * @property {string[]} setup The arguments of `dayshift setup`.
 * @property {string} file Its settings, from the home folder.
 * @property {(model: string) => string} settings
 * @property {(model: string) => Record<string, string>} variables
 * @property {string[]} command
 * @property {string} hooks The file of its hooks, from the home folder.
 * @property {string[]} mayEdit The flags that let it edit unasked.
 * @property {(path: string) => import("./model.js").Call} write How its model makes a file.
 */

/** @type {Record<string, Agent>} */
export const AGENTS = {
  Codex: {
    setup: ["codex"],
    file: ".codex/config.toml",
    settings: (model) => `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, remote_plugin = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${model}/v1"
wire_api = "responses"
`,
    variables: () => ({}),
    command: [join(MODULES, ".bin/codex"), "exec", "--json", PROMPT],
    hooks: ".codex/hooks.json",
    mayEdit: ["--sandbox", "workspace-write"],
    write: (path) => {
      const patch = `*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch`;
      return { tool: "exec_command", input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } };
    },
  },
  "Gemini CLI": {
    setup: ["gemini", "--trust"],
    file: ".gemini/settings.json",
    settings: () =>
      JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    variables: (model) => ({
      GEMINI_API_KEY: "none",
      GOOGLE_GEMINI_BASE_URL: model,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    }),
    command: [join(MODULES, ".bin/gemini"), "-m", "scripted", "-o", "stream-json", "-p", PROMPT],
    hooks: ".gemini/settings.json",
    mayEdit: ["--approval-mode", "auto_edit"],
    write: (file_path) => ({ tool: "write_file", input: { file_path, content: "new" } }),
  },
  OpenCode: {
    setup: ["opencode"],
    file: ".config/opencode/opencode.json",
    settings: (model) =>
      JSON.stringify({
        model: "scripted/m",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${model}/v1`, apiKey: "none" },
            models: { m: { limit: { context: 200_000, output: 1000 } } },
          },
        },
      }),
    variables: (model) => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_registry: model,
    }),
    command: [
      join(MODULES, `opencode-${process.platform}-${process.arch}/bin/opencode`),
      "run",
      "--format",
      "json",
      PROMPT,
    ],
    hooks: ".config/opencode/plugins/dayshift.js",
    mayEdit: [],
    write: (filePath) => ({ tool: "write", input: { filePath, content: "new" } }),
  },
};
