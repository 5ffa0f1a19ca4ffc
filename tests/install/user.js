// Makes this process a new user: not root, outside the checkout, and with none of our settings.
// It is imported first, so that every folder and program of a test is that user's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

assert(process.env.DAYSHIFT_PREFIX, "Set DAYSHIFT_PREFIX, or run ./dev check-install");
/** The folder that holds `bin`. */
export const prefix = process.env.DAYSHIFT_PREFIX;

/** Recordings of "Add a task to renew the certificate" and "Yes". */
export const clips = ["add.wav", "yes.wav"].map((name) => ({
  name,
  sound: readFileSync(new URL(`../voice/clips/${name}`, import.meta.url)),
}));

if (process.getuid?.() === 0) {
  process.setgroups?.([]);
  process.setgid?.(Number(execFileSync("id", ["-g", "nobody"])));
  process.setuid?.("nobody");
}
assert.notEqual(process.getuid?.(), 0);

const scratch = mkdtempSync("/tmp/dayshift-user-");
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.chdir(scratch);

// What is kept is how the test runner reports, and how this machine reaches the model's hub.
for (const name of Object.keys(process.env)) {
  if (!/^(PATH|NODE_TEST_CONTEXT|HF_(ENDPOINT|HUB_.*)|SSL_CERT_.*|.*_PROXY)$/i.test(name))
    delete process.env[name];
}
Object.assign(process.env, {
  PATH: `${join(prefix, "bin")}:${process.env.PATH}`,
  LANG: "C.UTF-8",
  DAYSHIFT_BIN: join(prefix, "bin/dayshift"),
  // An instrumented build has to write somewhere.
  LLVM_PROFILE_FILE: join(scratch, "%m.profraw"),
});

/** An empty home folder, and a way to run programs there that gives what they print. */
export function newHome() {
  const home = mkdtempSync(join(scratch, "Zoë's home "));
  const options = { cwd: home, env: { ...process.env, HOME: home }, timeout: 600_000 };
  /** @type {(program: string, args: string[], input?: string) => string} */
  const run = (program, args, input) =>
    execFileSync(program, args, { ...options, input, encoding: "utf8", stdio: "pipe" });
  return { home, run };
}
