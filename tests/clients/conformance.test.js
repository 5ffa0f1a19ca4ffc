// The official conformance scenarios that apply to a product. The others need the suite's own
// `test_*` tools, or optional features that Dayshift does not have, such as HTTP sessions.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { launchOptions } from "../support/harness.js";
import { withHttpServer } from "./http.js";

const SUITE = join(import.meta.dirname, "../../node_modules/.bin/conformance");
const BASELINE = join(import.meta.dirname, "conformance-baseline.yml");

const EVERY_REVISION = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": [...EVERY_REVISION, "server-initialize", "ping"],
  "2026-07-28": [
    ...EVERY_REVISION,
    "server-stateless",
    "server-sse-multiple-streams",
    "http-header-validation",
    "caching",
    "sep-2164-resource-not-found",
  ],
};

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`conformance: ${scenario} at ${revision}`, (t) =>
      withHttpServer(async (url) => {
        const choice = ["--scenario", scenario, "--spec-version", revision];
        const { stdout } = await promisify(execFile)(
          process.execPath,
          [SUITE, "server", "--url", url.href, ...choice, "--expected-failures", BASELINE],
          { cwd: launchOptions().cwd },
        ).catch((error) => assert.fail(`${error.stdout}${error.stderr}`));
        const tally = stdout.match(/Passed: [1-9].*/);
        assert(tally, `No check passed:\n${stdout}`);
        t.diagnostic(tally[0]);
      }));
  }
}
