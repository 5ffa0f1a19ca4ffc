// The command line and the stdio server, through a server that takes a shared token.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Laptop, startProxy } from "./remote-laptop.js";
import { eventually, newFolder, startServer } from "../support/harness.js";

const DAYSHIFT_TOKEN = "a-long-shared-secret";

/**
 * A new server, and a laptop that uses it.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} [settings]
 */
async function team(t, settings) {
  const server = await startServer({ DAYSHIFT_TOKEN, TZ: "UTC", ...settings });
  t.after(() => server.stop());
  const env = { DAYSHIFT_SERVER: server.url, DAYSHIFT_TOKEN };
  return { server, env, laptop: new Laptop(env, "my-clone") };
}

/**
 * Does a day's work, and gives all that was said, less what has to differ: times, leases, the
 * caller's name and where iCalendar folds the lines that hold it.
 * @param {Laptop} laptop
 */
async function scenario(laptop) {
  mkdirSync(join(laptop.folder, "backlog/tasks"), { recursive: true });
  writeFileSync(join(laptop.folder, "backlog/tasks/a.md"), "---\nid: task-1\ntitle: Né\n---\n");
  writeFileSync(join(laptop.folder, "list.csv"), "Job;Due;Colour\nPaint;03/04/2040;red\n");
  const said = [];
  for (const line of [
    "todo list --workspace empty",
    "todo create Design --priority high --due 2040-01-05",
    "todo create Build --depends-on T-1 --json",
    "todo update T-1 --depends-on T-2",
    "todo get T-99",
    "todo list --limit many",
    "triage report Crash --body TypeError",
    "triage run",
    "requirement save --id FR-1 --kind functional --title Pay",
    "requirement generate --write",
    "requirement generate --check",
    "requirement import",
    "import list.csv --dry-run --column title=Job --date-order mdy",
    "import list.csv --column title=Job --date-order DMY --source list --encoding utf-8",
    "import list.csv --encoding none",
    "import .",
    "import missing.csv",
    "export -o out.csv",
    "export -o out.csv",
    "export --format md",
    "export --format ics",
    "todo move T-5 --to blog",
    "todo list --workspace blog",
    "convert-time UTC 12:00 Asia/Tokyo --json",
  ]) {
    said.push({ line, ...(await laptop.run(line.split(" "))) });
  }
  said.push(await laptop.run(["import", "-"], {}, "Title\nPiped\n"));
  const agent = laptop.agent();
  const claim = await agent.call("todo_claim", { agent: "first" });
  const { lease } = claim.structuredContent;
  said.push(
    claim,
    await agent.call("todo_claim", { agent: "second", id: "T-1" }),
    await agent.call("todo_complete", { id: "T-1", lease, summary: "Two\nlines" }),
    await agent.call("todo_create", { titel: "Misspelt" }),
    await agent.call("todo_list", { status: "all" }),
    await agent.call("events_wait", { after: "0", types: ["todo.completed"], timeout_seconds: 60 }),
    await agent.call("events_wait", { after: "now", timeout_seconds: 0.05 }),
    await agent.call("echo", { text: "bare" }),
  );
  await agent.stop();
  return JSON.stringify(said, null, 1)
    .replaceAll("\\r\\n ", "")
    .replaceAll(lease, "LEASE")
    .replaceAll(laptop.folder, "FOLDER")
    .replaceAll(/\b(local|127\.0\.0\.1)\b/g, "CALLER")
    .replaceAll(/(?<!\d)20[23]\d-?\d\d-?\d\d([T ]\d\d:?\d\d[\d:.]*)?/g, "NOW")
    .replaceAll(/(?<=UID:)[^\\]+/g, "UID");
}

test("one scenario reads the same against a server as against a file", async (t) => {
  const { laptop } = await team(t);
  const [local, remote] = await Promise.all([scenario(new Laptop()), scenario(laptop)]);
  assert.deepEqual(remote.split(/\n|\\n/), local.split(/\n|\\n/));
  for (const sign of ["DEPENDENCY_CYCLE", "ALREADY_CLAIMED", "Piped", "Né", "2040-04-03"]) {
    assert(remote.includes(sign), sign);
  }
  assert(!existsSync(laptop.data), "nothing is kept on the laptop");
});

test("clones and worktrees of one origin meet, unless git is told otherwise", async (t) => {
  const { laptop, env } = await team(t);
  await laptop.ok("todo", "create", "Shared");
  const other = new Laptop(env, "elsewhere");
  const commit = ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty"];
  other.git(other.folder, ...commit, "-m", "First");
  other.git(other.folder, "worktree", "add", "../branch");
  assert.match(await other.ok("todo", "list", "--workspace", "~/branch"), /Shared/);
  assert.match(await other.refused(["workspace", "link", "blog"]), /no workspace "blog"/);
  other.git(other.folder, "config", "dayshift.workspace", "blog");
  assert.equal((await other.json("whoami")).workspace, "blog");
  assert.match(await other.refused(["todo", "list", "--workspace", "./gone"]), /cannot be read/);
});

test("a write whose answer is lost after the commit happens once", async (t) => {
  const { server, laptop } = await team(t);
  const proxy = await startProxy(server.url);
  t.after(proxy.stop);
  laptop.env.DAYSHIFT_SERVER = proxy.url;
  /** @param {...string} args */
  const unluckily = (...args) => (proxy.faults.push("drop", "502"), laptop.json(...args));
  assert.equal((await unluckily("todo", "create", "First")).id, "T-1");
  assert.equal((await unluckily("todo", "create", "Second")).id, "T-2");
  const { todo, lease } = await unluckily("todo", "claim");
  assert.equal((await unluckily("todo", "complete", todo.id, "--lease", lease)).status, "done");
  assert.equal(proxy.requests.length, 12);
  const { events } = await laptop.json("events", "wait");
  const types = events.map((/** @type {{ type: string }} */ event) => event.type);
  assert.deepEqual(types, ["todo.created", "todo.created", "todo.claimed", "todo.completed"]);
});

test("time is told while the server is away, and a watch outlasts it", async () => {
  const DAYSHIFT_HOME = newFolder();
  const first = await startServer({ DAYSHIFT_HOME });
  const laptop = new Laptop({ DAYSHIFT_SERVER: first.url });
  const watch = laptop.start(["watch"]);
  const agent = laptop.agent();
  await eventually("it watches", () => watch.seen.err.includes("Watching"));
  await first.stop();
  const [work, time] = await Promise.all([
    agent.call("todo_create", { title: "Lost" }),
    laptop.ok("get-current-time", "Tokyo"),
  ]);
  assert.match(work.content[0].text, /UNAVAILABLE.*No answer from the server/s);
  assert.doesNotMatch(work.content[0].text, /unknown whether/);
  assert.match(time, /Asia\/Tokyo/);
  assert.equal((await agent.call("get_current_time")).structuredContent.timezone, "UTC");
  assert.match(await laptop.refused(["health"]), /No answer/);
  assert.match(await laptop.refused(["doctor"]), /problem +server +UNAVAILABLE/);
  await eventually("the watch notices", () => watch.seen.err.includes("Still trying"));

  const second = await startServer({ DAYSHIFT_HOME, DAYSHIFT_LISTEN: new URL(first.url).host });
  await agent.call("todo_create", { title: "Found" });
  await eventually("the watch goes on", () => watch.seen.out.includes("Found"));
  watch.child.stdout.destroy();
  await agent.call("todo_create", { title: "Unread" });
  assert.equal((await watch.ended).code, 0);
  const waiting = agent.call("events_wait", { after: "2", timeout_seconds: 3600 });
  await agent.stop();
  assert.deepEqual((await waiting).structuredContent, { events: [], cursor: "2", more: false });
  await second.stop();
});

test("agents that use up the rate limit do not stop their person", async (t) => {
  const { server, laptop } = await team(t, { RATE_LIMIT: "5", RATE_LIMIT_WINDOW: "3600000" });
  await laptop.ok("todo", "list");
  const agent = laptop.agent();
  for (let calls = 0; calls < 4; calls++) assert(!(await agent.call("todo_list")).isError);
  assert.match((await agent.call("todo_list")).content[0].text, /RATE_LIMIT_EXCEEDED.*the person/);
  await agent.stop();
  await laptop.ok("todo", "create", "The fifth call");
  assert.match(await laptop.refused(["todo", "create", "The sixth"]), /RATE_LIMIT_EXCEEDED/);
  await Promise.all(Array.from({ length: 10 }, () => laptop.ok("todo", "list")));
  const headers = { authorization: `Bearer ${DAYSHIFT_TOKEN}` };
  for (let looks = 11; looks < 50; looks++)
    assert((await fetch(`${server.url}/view/whoami`, { method: "POST", headers })).ok);
  assert.match(await laptop.refused(["todo", "list"]), /RATE_LIMIT_EXCEEDED/);
});

test("a person's commands wait for the rate limit", async (t) => {
  const { server, laptop } = await team(t, { RATE_LIMIT: "1", RATE_LIMIT_WINDOW: "2000" });
  await eventually("a command has waited", async () => {
    await server.call("whoami", {}, DAYSHIFT_TOKEN);
    await laptop.ok("todo", "create", "Worth the wait");
    return /Waiting \d s for the server's rate limit/.test(laptop.printed);
  });
});

test("a laptop's work moves to a team by an export and an import", async (t) => {
  const { laptop, server } = await team(t);
  await laptop.ok("todo", "create", "Mine", "--server", "off");
  await laptop.ok("export", "-o", "all.jsonl", "--server", "off");
  const elsewhere = await laptop.run(["import", "all.jsonl", "--dry-run", "--workspace", "blog"]);
  assert.match(elsewhere.err, /this folder is the workspace "blog".*git config/);
  const { out, err } = await laptop.run(["import", "all.jsonl"]);
  assert.match(out, /Imported 1 TODO from dayshift into my-clone/);
  assert.equal(err, "");
  assert.equal((await laptop.json("whoami")).workspace, "my-clone");
  assert.match(await laptop.ok("import", "all.jsonl"), /already here +1/);
  assert.equal(await laptop.ok("export"), readFileSync(join(laptop.folder, "all.jsonl"), "utf8"));
  assert.match(await laptop.refused(["export", "-o", "all.jsonl"]), /--force/);
  assert.match(await laptop.ok("export", "-o", "all.jsonl", "--force"), /Wrote 1 TODO/);
  for (const command of ["backup", "reindex"]) {
    assert.match(await laptop.refused([command]), /where the server runs.*--server off/);
  }

  const token = await laptop.json("token", "create", "ci", "--workspace", "my-clone");
  const member = { DAYSHIFT_TOKEN: token.secret, DAYSHIFT_WORKSPACE: "my-clone" };
  writeFileSync(join(laptop.folder, "large.csv"), "Title\n".repeat(2_000_000));
  assert.match(await laptop.refused(["import", "large.csv"], member), /needs the admin role/);
  assert.match(await laptop.refused(["export"], member), /admin role in every workspace/);
  assert.match((await laptop.run(["export", "--format", "csv"], member)).out, /Mine/);
  for (const query of ["import?dry_run=1", "import?column=a", "export?format=x", "export?a=b"]) {
    const headers = { authorization: `Bearer ${DAYSHIFT_TOKEN}` };
    const response = await fetch(`${server.url}/transfer/${query}`, { method: "POST", headers });
    assert.match(await response.text(), /The query cannot hold/);
  }
});

test("an answer's text form is sent to whoever asks for it", async (t) => {
  const { server } = await team(t);
  const response = await fetch(`${server.url}/api/v1/echo`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${DAYSHIFT_TOKEN}`,
      accept: "application/vnd.dayshift.answer",
    },
    body: JSON.stringify({ text: "a\nb" }),
  });
  assert.equal(await response.text(), '{"text":"a\\nb"}\na\nb');
});

test("a token goes over HTTPS only to a server that the system trusts", async (t) => {
  const { server, laptop } = await team(t);
  const key = join(laptop.home, "key.pem");
  const cert = join(laptop.home, "cert.pem");
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE`.split(/\s+/);
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const proxy = await startProxy(server.url, { key: readFileSync(key), cert: readFileSync(cert) });
  t.after(proxy.stop);
  laptop.env.DAYSHIFT_SERVER = proxy.url;
  const create = ["todo", "create", "Safe"];
  assert.match(await laptop.refused(create), /error: No answer.*certificate.*SSL_CERT_FILE/s);
  assert.equal(proxy.requests.length, 0);
  laptop.env.SSL_CERT_FILE = cert;
  assert.match(await laptop.ok(...create), /T-1/);
  assert.equal(await laptop.ok("health", proxy.url), "ready\n");
});

test("settings are checked, shown and passed on, and the token never is", async (t) => {
  const { server, laptop } = await team(t);
  const proxy = await startProxy(server.url);
  t.after(proxy.stop);
  assert.equal((await laptop.run(["todo", "list"], { HTTP_PROXY: proxy.url })).code, 0);
  assert.equal(proxy.requests.length, 0);
  for (const [name, value, words] of [
    ["DAYSHIFT_SERVER", server.url.replace("//", `//me:${DAYSHIFT_TOKEN}@`), "no user, password"],
    ["DAYSHIFT_TOKEN", `${DAYSHIFT_TOKEN}-2`, "Correct DAYSHIFT_TOKEN"],
    ["DAYSHIFT_TOKEN", "", "Set DAYSHIFT_TOKEN"],
    ["DAYSHIFT_ALLOW_HTTP", "perhaps", "on or off"],
  ]) {
    assert.match(await laptop.refused(["todo", "list"], { [name]: value }), new RegExp(words));
  }
  assert.match(await laptop.refused(["login"]), /used instead of a login/);
  assert.match(await laptop.refused(["logout", "--server", "off"]), /No server is chosen/);
  assert.match(await laptop.ok("whoami", "--server", "off"), /kept on this machine/);
  assert.match(await laptop.ok("doctor"), /ok +server .* is ready\nok +sign-in .* is admin/);
  assert.equal(await laptop.ok("health"), "ready\n");

  const stored = () => JSON.parse(readFileSync(join(laptop.home, ".cursor/mcp.json"), "utf8"));
  await laptop.ok("setup", "cursor");
  assert.deepEqual(stored().mcpServers.dayshift.args, ["--server", server.url]);
  await laptop.ok("setup", "cursor", "--server", "off");
  assert.deepEqual(stored().mcpServers.dayshift.args, ["--server", "off"]);
  const settings = { DAYSHIFT_ALLOW_HTTP: "on", DAYSHIFT_TOKEN: "" };
  const { out, err } = await laptop.run(["setup", "codex", "--print"], settings);
  assert.match(out + err, /DAYSHIFT_ALLOW_HTTP = "on".*dayshift login/s);
  assert(!laptop.printed.includes(DAYSHIFT_TOKEN));
});

test("a server with no sign-in needs no login", async (t) => {
  const { laptop } = await team(t, { DAYSHIFT_TOKEN: "" });
  assert.match((await laptop.run(["login"], { DAYSHIFT_TOKEN: "" })).err, /needs no login/);
});
