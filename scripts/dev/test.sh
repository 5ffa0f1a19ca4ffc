# The tests. One instrumented build serves the Rust tests and every check made from outside.

CASES=$ROOT/../shared

# A part that checks the built programs from outside is a file in parts/. It adds its name to
# OUTSIDE_PARTS, and defines NAME_needs, which gets its tools, and NAME_steps.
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

rust_tests() {
  instrumented scripts/with-postgres cargo test --locked --workspace --no-fail-fast
}

# run_cases ZONE ARGUMENTS...: these cases are not the project's, so they add nothing to coverage.
run_cases() {
  local zone=$1
  shift
  TZ=$zone DAYSHIFT_HOME=$COVERAGE/home LLVM_PROFILE_FILE=$COVERAGE/uncounted/%m.profraw \
    "$VENV/python" -B "$CASES/tools/run_cases.py" "$@" -- "$DAYSHIFT_BIN"
}

case_steps() {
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
  LLVM_PROFILE_FILE=$COVERAGE/uncounted/%m.profraw step "other trackers' real files" \
    "$VENV/python" scripts/check_import_samples.py "$CASES/work/imports" "$DAYSHIFT_BIN"
  LLVM_PROFILE_FILE=$COVERAGE/uncounted/%m.profraw step "pairs of bug reports" \
    "$VENV/python" scripts/check_triage_pairs.py "$CASES/faults/triage.jsonl" "$DAYSHIFT_BIN"
}

# The optional feature has its own build, and downloads the real model.
embedding_steps() {
  local flags=(--locked -p dayshift --features embeddings)
  step "clippy with embeddings" cargo clippy "${flags[@]}" --all-targets -- -D warnings
  step "tests with embeddings" scripts/with-postgres cargo test "${flags[@]}" --test all duplicates::
}

coverage_steps() {
  step "the coverage gate's own tests" "$VENV/python" -m unittest discover -s scripts/coverage
  step "coverage" "$VENV/python" scripts/coverage/gate.py "$LLVM" "$COVERAGE"
}

task_test() {
  local every="lint rust$OUTSIDE_PARTS deploy cases coverage embeddings" part
  local parts=" ${*:-$every} "
  for part; do
    [[ " $every " == *" $part "* ]] || die "There is no part '$part'." "Choose from: $every"
  done
  [[ $parts != *" coverage "* ]] || parts+="rust$OUTSIDE_PARTS "

  # Whatever is missing is named before anything slow starts.
  [[ $parts =~ ^(\ (rust|voice|deploy|cases|embeddings))+\ $ ]] || need_node
  need_venv scripts/requirements.txt
  need_llvm
  need_system_libraries
  [[ $parts != *" lint "* ]] || need_linters
  for part in $OUTSIDE_PARTS; do
    [[ $parts != *" $part "* ]] || "${part}_needs"
  done
  [[ $parts != *" deploy "* ]] || need_deploy_tools
  [[ $parts != *" rust "* && $parts != *" embeddings "* ]] || need_postgres
  [[ $parts != *" rust "* ]] || need_redis
  [[ $parts != *" rust "* ]] || have curl || apt_install curl curl
  [[ $parts != *" rust "* ]] || need_pgbouncer
  [[ $parts != *" embeddings "* ]] || need_clippy

  TARGET=$(target_folder)
  COVERAGE=$TARGET/coverage
  rm -rf "$COVERAGE"
  mkdir -p "$COVERAGE"
  export DAYSHIFT_BIN=$COVERAGE/dayshift LLVM_PROFILE_FILE=$COVERAGE/profiles/%4m.profraw
  trap remove_instrumented EXIT

  [[ $parts != *" lint "* ]] || lint_steps
  [[ $parts =~ ^(\ (lint|embeddings))+\ $ ]] || step "build" build_instrumented
  if [[ -x $DAYSHIFT_BIN ]]; then
    [[ $parts != *" rust "* ]] || step "Rust tests" rust_tests
    for part in $OUTSIDE_PARTS; do
      [[ $parts != *" $part "* ]] || "${part}_steps"
    done
    [[ $parts != *" deploy "* ]] || deploy_steps
    [[ $parts != *" cases "* ]] || case_steps
    [[ $parts != *" coverage "* ]] || coverage_steps
  fi
  [[ $parts != *" embeddings "* ]] || embedding_steps
  summary
}

task_coverage() { task_test coverage; }
