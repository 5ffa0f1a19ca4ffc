// A shell in a tmux server of its own, in which `director` runs.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAYSHIFT, environment, eventually, newFolder } from "../../support/harness.js";

export class Terminal {
  home = newFolder();
  #runs = 0;

  /**
   * @param {import("node:test").TestContext} t
   * @param {Record<string, string>} [settings]
   */
  constructor(t, settings) {
    /** @type {Record<string, string>} */
    this.env = environment(this.home, {
      PATH: `${dirname(DAYSHIFT)}:${process.env.PATH}`,
      TMPDIR: this.home,
      LANG: "C.UTF-8",
      TZ: "UTC",
      PS1: "prompt> ",
      HISTFILE: "",
      DAYSHIFT_HOME: join(this.home, "data"),
      DAYSHIFT_WORKSPACE: "shop",
      ...settings,
    });
    this.tmux("new-session", "-d", "-x", "80", "-y", "24", "bash", "--norc", "--noediting");
    this.tmux("pipe-pane", `cat >'${this.home}/output'`);
    t.after(async () => {
      spawnSync("tmux", ["-S", join(this.home, "socket"), "kill-server"]);
      // A hang-up must end it, and it writes its coverage as it goes.
      await eventually("director has ended", () => !/[RSDT]/.test(this.state()));
    });
  }

  /** @param {...string} args */
  tmux(...args) {
    const own = ["-u", "-S", join(this.home, "socket"), "-f", "/dev/null"];
    return this.#run("tmux", [...own, ...args]);
  }

  /** @param {...string} args */
  dayshift(...args) {
    return JSON.parse(this.#run("dayshift", [...args, "--json"]));
  }

  /**
   * @param {string} program
   * @param {string[]} args
   */
  #run(program, args) {
    return execFileSync(program, args, { cwd: this.home, env: this.env, encoding: "utf8" });
  }

  /**
   * Writes a program into the home folder, and gives its path.
   * @param {string} name
   * @param {string} script
   */
  script(name, script) {
    writeFileSync(join(this.home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return join(this.home, name);
  }

  /**
   * A file of the home folder, or nothing.
   * @param {string} name
   */
  read(name) {
    return existsSync(join(this.home, name)) ? readFileSync(join(this.home, name), "utf8") : "";
  }

  async start(expected = "● live") {
    this.script("start", "echo $$ >pid; exec director");
    this.keys("./start", "Enter");
    await this.shows(expected);
  }

  get pid() {
    return Number(this.read("pid"));
  }

  /** The process's state as Linux gives it, such as S or T, or nothing once it has gone. */
  state() {
    try {
      return readFileSync(`/proc/${this.pid}/stat`, "utf8").split(" ")[2];
    } catch {
      return "";
    }
  }

  /** @param {...string} keys */
  keys(...keys) {
    this.tmux("send-keys", ...keys);
  }

  /** @param {string} text */
  paste(text) {
    this.tmux("set-buffer", text, ";", "paste-buffer", "-p");
  }

  /**
   * Presses a mouse button, in xterm's numbering, on some text.
   * @param {string} text
   */
  click(text, button = 0) {
    const lines = this.screen().split("\n");
    const row = lines.findIndex((line) => line.includes(text));
    this.keys("-l", `\x1b[<${button};${lines[row].indexOf(text) + 1};${row + 1}M`);
  }

  screen() {
    return this.tmux("capture-pane", "-p");
  }

  /** @param {string} text */
  async shows(text, wanted = true) {
    const what = `the screen ${wanted ? "shows" : "hides"} ${text}`;
    await eventually(what, () => this.screen().includes(text) === wanted).catch(() =>
      assert.fail(`Gave up waiting until ${what}:\n${this.screen()}`),
    );
  }

  /** Waits for the shell, checks that it has the terminal as it left it, and gives the status. */
  async restored() {
    const modes = "#{alternate_on}#{mouse_any_flag}#{cursor_flag}";
    await eventually("it has let go", () => !/[RSD]/.test(this.state()));
    await eventually("modes are reset", () => this.tmux("display", "-p", modes).trim() === "001");
    const name = `after-${++this.#runs}`;
    this.keys(`echo $? $(stty -a) end >${name}`, "Enter");
    const report = await eventually("the shell answers", () => this.read(name).match(/.* end/));
    assert.match(report[0], / icanon .* echo /);
    return parseInt(report[0]);
  }
}
