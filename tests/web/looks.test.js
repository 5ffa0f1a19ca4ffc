// Every page, full and empty, light and dark, narrow and wide.
// With DAYSHIFT_WEB_PICTURES set to a folder, it leaves a screenshot of each there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { FIRST_LOAD_BYTES, PICTURES, findings } from "./looks.js";
import { PHONE, apiOf, launch, newTab, press, startDemo, visit } from "./support.js";

const [browser, server] = await Promise.all([launch(), startDemo()]);
after(() => Promise.all([browser.close(), server.stop()]));

const api = apiOf(server, "dayshift-demo");
await api("member_set", { member: "ada@example.com", role: "member" });
await api("token_create", { name: "nightly-ci" });
const [{ id: requirement }] = (await api("requirement_list")).items;
const [{ id: todo }] = (await api("todo_list", { ready: true })).items;
const [{ id: group }, { id: other }] = (await api("triage_list", { section: "groups" })).items;

const TABS = ["/overview", "/todos", "/triage", "/requirements", "/settings"];
const PAGES = [
  ...TABS,
  ...["/todos/board", "/todos/graph", `/todos?id=${todo}`, `/todos?id=${todo}&form=edit`],
  ...["/todos?form=plan", `/todos?id=${todo}&form=move`, `/todos?id=${todo}&form=history`],
  ...[`/todos?tick=${todo}`, `/todos?tick=${todo}&ask=label`, "/todos?only=deleted"],
  ...[`/triage?id=${group}&tick=${other}`, `/triage?tick=${group}&tick=${other}&ask=consolidate`],
  ...[`/requirements?id=${requirement}`, "/requirements/matrix", "/time", "/workspaces"],
  ...[...TABS.slice(0, 4), "/todos/board", "/todos/graph"].map((it) => `${it}?workspace=empty`),
  ...["/triage?form=report", "/triage/decisions", `/triage?tick=${group}&ask=dismiss`, "/import"],
  ...["/requirements?form=new", `/requirements?id=${requirement}&form=edit`],
  "/find?q=check",
  ...["/crew", "/crew/nights", "/crew?id=T-1.1&show=diff", "/crew?workspace=empty"],
  "/nowhere",
];

for (const [size, options] of Object.entries({ wide: {}, narrow: PHONE })) {
  test(`axe-core finds nothing serious, and nothing is cut off, when ${size}`, async (t) => {
    const page = await newTab(t, browser, [server.url], options);
    /** @type {string[]} */
    const found = [];
    /** @param {string} name */
    async function check(name) {
      for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
        // A phone has the same colours as a wide screen.
        if (size === "narrow" && colorScheme === "dark" && !PICTURES) continue;
        await page.emulateMedia({ colorScheme });
        found.push(
          ...(await findings(page, `${size} ${colorScheme} ${name}`, colorScheme === "dark")),
        );
      }
    }
    for (const path of PAGES) {
      await page.goto(path);
      await check(path);
    }
    await visit(page, `/todos?id=${todo}`);
    for (const [key, shown] of [
      ["w", "#picker a"],
      ["Control+k", "#palette a"],
      ["?", "#keys[open]"],
      ["d", ".toast"],
    ]) {
      await press(page, key);
      await page.waitForSelector(shown);
      await check(shown);
      await press(page, key === "d" ? "u" : "Escape");
    }
    await page.getByText("Undid the change").first().waitFor();
    assert.deepEqual(found, []);
  });
}

test("the first load of every page of a busy workspace is under 150 KB", async (t) => {
  const busy = apiOf(server, "busy");
  for (let number = 1; number <= 120; number += 1) {
    const title = `A title of the length that agents give to their work, number ${number}`;
    const depends_on = number % 5 === 0 ? [`T-${number - 1}`] : [];
    const labels = ["backend", "quality"];
    const { id } = await busy("todo_create", { title, labels, depends_on, due: "tomorrow" });
    if (number % 5 === 1) await busy("todo_claim", { id, agent: `agent-${number}` });
    if (number % 5 === 2) await busy("todo_ask", { id, question: title, options: ["Yes", "No"] });
    if (number % 5 === 3) await busy("todo_complete", { id });
    if (number % 2 === 0) await busy("triage_report", { title, fingerprint: id });
    if (number % 2 === 1) await busy("requirement_save", { id: `FR-${number}`, title });
  }
  const routes = readFileSync("crates/dayshift-web/src/route.rs", "utf8");
  const paths = [...(routes.match(/(?<=^    ")\/[\w/]+(?=",$)/gm) ?? [])];
  assert(paths.includes("/settings"), "the list of pages was not found");
  const details = ["/todos?id=T-4", "/inbox?id=T-2", "/triage?id=G-1", "/requirements?id=FR-1"];
  const notPages = ["/todos/due", "/requirements/download"];
  const heavy = [];
  for (const path of [...paths.filter((it) => !notPages.includes(it)), ...details]) {
    const page = await newTab(t, browser, [server.url]);
    await visit(page, `${path}${path.includes("?") ? "&" : "?"}workspace=busy`);
    const sizes = await page.evaluate(() =>
      performance.getEntries().map((entry) => Number(Reflect.get(entry, "transferSize") ?? 0)),
    );
    await page.close();
    const bytes = sizes.reduce((sum, size) => sum + size);
    t.diagnostic(`${path} ${bytes} bytes`);
    if (bytes < 10_000 || bytes >= FIRST_LOAD_BYTES) heavy.push(`${path} took ${bytes} bytes`);
  }
  assert.deepEqual(heavy, []);
});
