# The tests. One instrumented build serves the Rust tests and every check made from outside.

CASES=$ROOT/../shared

# Each part defines NAME_needs, which gets its tools, and NAME_steps. One that checks the built
# programs from outside, and counts towards coverage, is a file in parts/ and joins OUTSIDE_PARTS.
OUTSIDE_PARTS=""
source "$ROOT/scripts/dev/parts/agents.sh"
source "$ROOT/scripts/dev/parts/android.sh"
source "$ROOT/scripts/dev/parts/api.sh"
source "$ROOT/scripts/dev/parts/clients.sh"
source "$ROOT/scripts/dev/parts/director.sh"
source "$ROOT/scripts/dev/parts/desktop.sh"
source "$ROOT/scripts/dev/parts/manual.sh"
source "$ROOT/scripts/dev/parts/install.sh"
source "$ROOT/scripts/dev/parts/limits.sh"
source "$ROOT/scripts/dev/parts/team.sh"
source "$ROOT/scripts/dev/parts/web.sh"
source "$ROOT/scripts/dev/parts/voice.sh"

# node_tests AT_ONCE FILE...: a file that hangs is ended after ten minutes.
node_tests() {
  node --test --test-timeout=600000 --test-concurrency="$1" --test-reporter=spec "${@:2}"
}

# The wrapper reaches only the workspace's own crates, so dependencies are not built twice.
instrumented() { RUSTC_WORKSPACE_WRAPPER=$ROOT/scripts/coverage/instrument "$@"; }

# The programs are copied beside $DAYSHIFT_BIN, where a later build cannot replace them.
build_instrumented() {
  local program
  instrumented cargo test --locked --workspace --no-run --message-format=json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' >"$COVERAGE/built"
  while read -r program; do
    if [[ $(dirname "$program") == "$TARGET/debug" ]]; then
      cp "$program" "$COVERAGE"
      program=$COVERAGE/${program##*/}
    fi
    echo "$program"
  done <"$COVERAGE/built" >"$COVERAGE/programs"
}

# Left in place, they would write a profile into every folder that they were later run from.
remove_instrumented() { rm -f "$TARGET"/debug/{dayshift,director,mcp-web,dayshift-voice}; }

rust_needs() {
  need_postgres
  need_pgbouncer
  need_redis
  have curl || apt_install curl curl
  need_rust_test_tools
}

rust_steps() {
  step "Rust tests" instrumented scripts/with-postgres cargo test --locked --workspace --no-fail-fast
}

# uncounted SCRIPT ARGUMENTS...: the cases are not the project's, so they add nothing to coverage.
uncounted() { LLVM_PROFILE_FILE=$COVERAGE/uncounted/%m.profraw with_python base python -B "$@"; }

# run_cases ZONE ARGUMENTS...
run_cases() {
  TZ=$1 DAYSHIFT_HOME=$COVERAGE/home uncounted "$CASES/tools/run_cases.py" "${@:2}" -- "$DAYSHIFT_BIN"
}

cases_needs() { need_python base; }

cases_steps() {
  if [[ ! -d $CASES/time ]]; then
    not_run "the outside cases, since there is no ../shared beside this checkout"
    return
  fi
  local zone name
  for zone in UTC America/New_York Asia/Tokyo; do
    step "compat and hard cases on a host in $zone" run_cases "$zone" "$CASES"/time/{compat,hard}.jsonl
  done
  for name in reported calendar rrule; do
    step "$name cases" run_cases UTC "$CASES/time/$name.jsonl"
  done
  step "phrase cases" run_cases UTC --at-least 95 --wrong-at-most 1 "$CASES/time/phrases.jsonl"
  step "period cases" run_cases UTC --at-least 97 --wrong-at-most 0 "$CASES/faults/periods.jsonl"
  step "cases of faults in the time tools" run_cases UTC "$CASES/faults/time.jsonl"
  step "other trackers' real files" uncounted scripts/check_import_samples.py "$CASES"
  step "calendars of days off" uncounted scripts/check_calendar_samples.py "$CASES/faults/imports"
  step "pairs of bug reports" uncounted scripts/check_triage_pairs.py "$CASES/faults/triage.jsonl"
}

embeddings_needs() {
  need_clippy
  need_postgres
}

# The optional feature has its own build, and downloads the real model.
embeddings_steps() {
  local flags=(--locked -p dayshift --features embeddings)
  step "clippy with embeddings" cargo clippy "${flags[@]}" --all-targets -- -D warnings
  step "tests with embeddings" scripts/with-postgres cargo test "${flags[@]}" --test all duplicates::
}

coverage_needs() { need_python base; }

coverage_steps() {
  step "the coverage gate's own tests" python_tests base scripts/coverage
  step "coverage" with_python base python scripts/coverage/gate.py "$LLVM" "$COVERAGE"
}

# only_chosen "CHOSEN PARTS" "PARTS": prints those of PARTS that are chosen, in their order.
only_chosen() {
  local part
  for part in $2; do
    if among "$part" "$1"; then echo "$part"; fi
  done
}

task_test() {
  local after_build="rust$OUTSIDE_PARTS deploy cases coverage"
  local every="lint $after_build embeddings"
  local chosen=${*:-$every}
  local part
  for part in $chosen; do
    among "$part" "$every" || die "There is no part '$part'." "Choose from: $every"
  done
  if among coverage "$chosen"; then chosen+=" rust$OUTSIDE_PARTS"; fi
  after_build=$(only_chosen "$chosen" "$after_build")

  # Whatever is missing is named before anything slow starts.
  need_llvm
  need_system_libraries
  for part in $after_build $(only_chosen "$chosen" "lint embeddings"); do "${part}_needs"; done

  TARGET=$(target_folder)
  COVERAGE=$TARGET/coverage
  rm -rf "$COVERAGE"
  mkdir -p "$COVERAGE"
  export DAYSHIFT_BIN=$COVERAGE/dayshift
  export LLVM_PROFILE_FILE=$COVERAGE/profiles/%4m.profraw
  trap remove_instrumented EXIT

  if among lint "$chosen"; then lint_steps; fi
  if [[ -n $after_build ]]; then step "build" build_instrumented; fi
  if [[ -x $DAYSHIFT_BIN ]]; then
    for part in $after_build; do "${part}_steps"; done
  fi
  if among embeddings "$chosen"; then embeddings_steps; fi
  summary
}

task_coverage() { task_test coverage; }
