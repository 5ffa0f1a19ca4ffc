// Runs the Android app's JUnit tests, on CLASSPATH, beside the real servers that they talk to.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { startIdentityServer } from "./idp.js";
import { listen, startServer } from "../support/harness.js";

const TOKEN = "a-token-for-the-android-tests";
const android = new URL("../../android/", import.meta.url);

const idp = await startIdentityServer();
const team = await startServer({ ...idp.settings, DAYSHIFT_TOKEN: TOKEN });
const open = await startServer();

// The tests ask it to play the person at the browser, and what the provider has given out.
const helper = createServer(async (request, response) => {
  const { address, person } = JSON.parse((await text(request)) || "{}");
  if (address) await idp.browse(address, person);
  response.end(JSON.stringify(await idp.counts()));
});
const port = await listen(helper);

const classes = readdirSync(new URL("test/app/dayshift/core", android))
  .filter((name) => name.endsWith("Test.java"))
  .map((name) => `app.dayshift.core.${name.replace(".java", "")}`);
const java = spawn("java", ["org.junit.runner.JUnitCore", ...classes], {
  cwd: fileURLToPath(android),
  stdio: "inherit",
  env: {
    ...process.env,
    TEAM_SERVER: team.url,
    TEAM_TOKEN: TOKEN,
    OPEN_SERVER: open.url,
    HELPER: `http://127.0.0.1:${port}`,
  },
});
try {
  const [status] = await once(java, "exit");
  process.exitCode = status ?? 1;
} finally {
  helper.close();
  await Promise.all([team.stop(), open.stop(), idp.stop()]);
}
