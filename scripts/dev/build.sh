# Tasks that build the program.

# install_crate CRATE PREFIX
install_crate() {
  say "Building $1. The first build takes a few minutes."
  cargo install --locked --force --path "crates/$1" --root "$2" --target-dir "$(target_folder)"
}

task_install() {
  need_rust
  local prefix=${PREFIX:-$HOME/.local}
  [[ $prefix == /* ]] || prefix=$CALLER_FOLDER/$prefix
  case ${1:-} in
    "") install_main_programs "$prefix" ;;
    desktop)
      need_desktop_libraries
      install_crate dayshift-desktop "$prefix"
      printf '\nInstalled %s.\n' "$prefix/bin/mcp-web"
      [[ $(uname) == Linux ]] || return 0
      # A menu does not read the shell's PATH.
      add_desktop_entry "$prefix" "\"$prefix/bin/mcp-web\""
      echo "Dayshift is in your desktop's menu."
      ;;
    voice)
      need_voice_libraries
      install_crate dayshift-voice "$prefix"
      printf '\nNext, fetch its speech model:\n\n    %q model install\n' "$prefix/bin/dayshift-voice"
      ;;
    *) die "There is nothing called '$1' to install." "Choose from: desktop voice" ;;
  esac
}

install_main_programs() {
  local prefix=$1 command=dayshift
  install_crate dayshift "$prefix"
  printf '\nInstalled %s, and the terminal UI director beside it.\n' "$prefix/bin/dayshift"
  if [[ ! $(PATH=$CALLER_PATH command -v dayshift) -ef $prefix/bin/dayshift ]]; then
    command=$(printf %q "$prefix/bin/dayshift")
    # shellcheck disable=SC2016 # The user's shell expands it.
    printf 'To run it by name, add this to your shell profile: export PATH=%q:"$PATH"\n' "$prefix/bin"
  fi
  printf '\nNext, add it to your MCP client:\n\n    %s setup claude-code\n\n' "$command"
  echo "The other clients are claude-desktop, cursor, vscode, codex, gemini and opencode."
  printf '\nOr open the web UI, with MCP served beside it:\n\n    %s serve\n' "$command"
}

task_run() {
  need_rust
  exec cargo run --quiet --manifest-path "$ROOT/Cargo.toml" --bin dayshift -- "$@"
}

task_build() {
  need_rust
  cargo build --locked "$@"
}

# Changes whenever a source file is written, added or removed.
fingerprint() { find Cargo.toml Cargo.lock crates -type f ! -name '*.new' -exec cksum {} + | cksum; }

wait_for_change() { while [[ $(fingerprint) == "$1" ]]; do sleep 1; done; }

task_watch() {
  need_rust
  if (($# == 0)); then
    need_postgres
    set -- scripts/with-postgres cargo test
  fi
  local seen
  while :; do
    seen=$(fingerprint)
    "$@" || say "That failed"
    say "Waiting for a change. Press Ctrl+C to stop."
    wait_for_change "$seen"
  done
}

task_serve() {
  need_rust
  local seen
  trap 'kill "$!" 2>/dev/null' EXIT
  while :; do
    seen=$(fingerprint)
    task_run serve "$@" &
    wait_for_change "$seen"
    kill "$!" 2>/dev/null || true
    wait "$!" || true
    say "Restarting"
  done
}

task_generate() {
  need_rust
  INSTA_UPDATE=always cargo test --locked -p dayshift --test all -- generated:: promises::interfaces::nothing
}

task_outdated() {
  need_rust
  with_python base python scripts/outdated.py
}

task_hooks() {
  git config core.hooksPath .githooks
  say "Git now runs .githooks/pre-commit. To undo that: git config --unset core.hooksPath"
}
