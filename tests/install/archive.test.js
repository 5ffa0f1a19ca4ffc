// What the release archive holds beside the programs.

import { newHome, prefix } from "./user.js";

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const share = join(prefix, "share");
const { run } = newHome();

for (const program of ["dayshift", "director", "mcp-web", "dayshift-voice"]) {
  test(`man finds the page of ${program} from PATH, and shows it with no warning`, () => {
    assert.equal(run("man", ["-w", program]).trim(), join(share, `man/man1/${program}.1`));
    const page = run("sh", ["-c", `man --warnings ${program} 2>&1`]);
    assert.match(page, new RegExp(`^${program.toUpperCase()}\\(1\\)`));
    assert.match(page, /^ +--workspace/m);
    assert.doesNotMatch(page, /^troff:/m);
  });
}

const completions = {
  bash: `source "$1/bash-completion/completions/dayshift"
    COMP_WORDS=(dayshift todo cl) COMP_CWORD=2; _dayshift dayshift cl todo; echo "\${COMPREPLY[@]}"`,
  // Zsh completes only at a terminal, so it is asked for the list that it would offer.
  zsh: `fpath=("$1/zsh/site-functions" $fpath); autoload -U compinit; compinit -u
    _arguments() { return 1 }; _describe() { print -l $commands }
    $_comps[dayshift]; \${(M)\${(k)functions}:#_dayshift*[_d]todo_commands}`,
  fish: `set fish_complete_path $argv[-1]/fish/vendor_completions.d; complete -C "dayshift todo cl"`,
};
for (const [shell, script] of Object.entries(completions)) {
  test(`${shell} completes a command`, () => {
    assert.match(run(shell, ["-c", script, shell, share]), /^claim\b/m);
  });
}

test("it holds the licences, and the notices of the data and the crates", () => {
  for (const [file, words] of Object.entries({
    "LICENSE-MIT": "Permission is hereby granted",
    "LICENSE-APACHE": "Apache License",
    "NOTICE.md": "GeoNames",
    "crates/dayshift-time/data/NOTICE-zones.md": "UNICODE LICENSE",
    "crates/dayshift-time/data/NOTICE-holidays.md": "Vacanza",
    "LICENSES-OF-CRATES.txt": "The ggml authors",
  })) {
    assert(readFileSync(join(share, "doc/dayshift", file), "utf8").includes(words), file);
  }
});
