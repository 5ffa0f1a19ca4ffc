// A desktop of the tests' own: a display, a window manager, a session bus and a notification server.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import { environment, eventually, newFolder } from "../support/harness.js";

/** @typedef {import("node:child_process").ChildProcess} Child */

/**
 * The first line that a program prints.
 * @param {Child} child
 */
async function firstLine(child) {
  let text = "";
  child.stdout?.on("data", (more) => (text += more));
  await eventually(`${child.spawnfile} starts`, () => text.includes("\n"));
  return text.split("\n")[0];
}

/**
 * Ends a program, and gives its exit code and signal.
 * @param {Child} child
 * @param {NodeJS.Signals} [signal]
 */
export async function end(child, signal = "SIGTERM") {
  if (child.exitCode === null && child.signalCode === null) {
    child.kill(signal);
    await once(child, "exit");
  }
  return [child.exitCode, child.signalCode];
}

export async function startDesktop() {
  const home = newFolder();
  const tools = join(home, "bin");
  const opened = join(home, "opened");
  const downloads = join(home, "Downloads");
  for (const folder of [tools, downloads, join(home, ".config")]) mkdirSync(folder);
  writeFileSync(join(home, ".config/user-dirs.dirs"), `XDG_DOWNLOAD_DIR="${downloads}"\n`);
  // It stands where the system's browser would, and notes what it is asked to open.
  writeFileSync(join(tools, "xdg-open"), `#!/bin/sh\necho "$1" >>'${opened}'\n`, { mode: 0o755 });
  const env = environment(home, {
    PATH: `${tools}:${process.env.PATH}`,
    LANG: "C.UTF-8",
    NO_AT_BRIDGE: "1",
    GTK_USE_PORTAL: "0",
    // Software rendering is much quicker without these.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    WEBKIT_DISABLE_DMABUF_RENDERER: "1",
  });
  /** @type {Child[]} */
  const started = [];
  process.on("exit", () => started.forEach((child) => child.kill()));
  /**
   * Starts a program on this desktop, which ends with it.
   * @param {string} program
   * @param {string[]} args
   * @param {Record<string, string>} [settings]
   */
  const start = (program, args, settings) => {
    const child = spawn(program, args, { cwd: home, env: { ...env, ...settings } });
    child.stderr.resume();
    started.unshift(child);
    return child;
  };
  /**
   * What a program prints.
   * @param {string} program
   * @param {string[]} args
   * @param {Record<string, string>} [settings]
   */
  const run = async (program, args, settings) =>
    (await promisify(execFile)(program, args, { cwd: home, env: { ...env, ...settings } })).stdout;

  // Without -noreset, it turns programs away whenever its last one has left.
  const screen = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x900x24"];
  env.DISPLAY = `:${await firstLine(start("Xvfb", screen))}`;
  // With no service folders, the bus starts nothing that would outlive the test.
  const policy = `<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>`;
  const bus = `<listen>unix:dir=${home}</listen><policy context="default">${policy}</policy>`;
  writeFileSync(join(home, "bus.conf"), `<busconfig><type>session</type>${bus}</busconfig>`);
  const daemon = start("dbus-daemon", ["--config-file=bus.conf", "--print-address"]);
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(daemon);
  start("openbox", []);
  start("dunst", []);
  /** @type {(program: string, ...args: string[]) => Promise<unknown>} */
  const answers = (program, ...args) =>
    eventually(`${program} answers`, () => run(program, args).catch(() => ""));
  await answers("wmctrl", "-m");
  await answers("dunstctl", "count");

  return {
    home,
    downloads,
    start,
    run,
    /** The addresses that the system's browser was asked to open. */
    opened: () => (existsSync(opened) ? readFileSync(opened, "utf8").trim().split("\n") : []),
    /** Every notification so far. */
    async notifications() {
      await run("dunstctl", ["close-all"]);
      /** @type {Record<string, { data: string }>[]} */
      const history = JSON.parse(await run("dunstctl", ["history"])).data[0];
      return history.map((it) => `${it.appname.data}: ${it.summary.data}: ${it.body.data}`);
    },
    /** The windows that are open. */
    async windows() {
      const lines = (await run("wmctrl", ["-lGx"]).catch(() => "")).split("\n").filter(Boolean);
      return lines.map((line) => {
        const [id, , , , width, height, kind, , ...title] = line.split(/ +/);
        return { id, size: `${width}x${height}`, kind, title: title.join(" ") };
      });
    },
    async stop() {
      for (const child of started) await end(child);
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof startDesktop>>} Desktop */
