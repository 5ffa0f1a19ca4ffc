# The quick loop: the Rust checks that need only a compiler, and no root.

# Every crate but those that need a window system or a speech engine.
QUICK_CRATES=(--workspace --exclude dayshift-desktop --exclude dayshift-voice)

# Parts of the names of the tests that are left out. Any other test that needs such a thing fails.
NEED_A_SERVER="postgres redis pooler:: strain::"
NEED_ROOT="another_account disks::"
STRESS_TESTS="parallel:: run::night::"
# These wait five seconds or more for real timers.
LONG_WAITS="a_sleep_counts however_its_server_is_ended outlasts_a_killed_server after_a_long_wait"

quick_tests() {
  local name skips=()
  for name in $NEED_A_SERVER $NEED_ROOT $STRESS_TESTS $LONG_WAITS; do skips+=(--skip "$name"); done
  # Many tests wait for a timer, which leaves a core free.
  local threads=$((2 * $(getconf _NPROCESSORS_ONLN)))
  cargo test --locked --quiet --no-fail-fast "${QUICK_CRATES[@]}" --lib --tests \
    --config "target.'cfg(all())'.runner = ['$ROOT/scripts/dev/run-if-changed']" \
    -- --test-threads "$threads" "${skips[@]}" "$@"
}

task_check() {
  need_rustfmt
  need_clippy
  need_rust_test_tools
  step "rustfmt" cargo fmt --all --check
  step "clippy" cargo clippy --locked "${QUICK_CRATES[@]}" --all-targets -- -D warnings
  step "Rust tests on SQLite" quick_tests "$@"
  not_run "tests that need a server, whose names have one of: $NEED_A_SERVER"
  not_run "tests that need root or a mount, whose names have one of: $NEED_ROOT"
  not_run "stress tests, whose names have: $STRESS_TESTS"
  not_run "tests that wait for long timers, whose names have one of: $LONG_WAITS"
  not_run "doc tests, the desktop and voice crates, and all else that ./dev test runs"
  summary
}
