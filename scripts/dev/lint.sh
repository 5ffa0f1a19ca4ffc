# Formatters, linters and type checkers.

need_script_linters() {
  need_node_modules
  need_python format
  need_python types
  need_shellcheck
}

need_rust_linters() {
  need_rustfmt
  need_clippy
  need_system_libraries
}

lint_needs() {
  need_script_linters
  need_rust_linters
  need_cargo_deny
}

prettier() { sources '*.js' '*.mjs' | xargs "$NPM_BIN/prettier" --log-level warn "$@"; }

task_format() {
  need_node_modules
  need_rustfmt
  cargo fmt --all
  cargo fmt --manifest-path fuzz/Cargo.toml
  with_python format ruff check --quiet --select I --fix .
  with_python format ruff format --quiet .
  prettier --write
}

task_fix() {
  need_clippy
  need_system_libraries
  cargo clippy --locked --workspace --all-targets --fix --allow-dirty --allow-no-vcs
  with_python format ruff check --quiet --fix-only .
  task_format
}

check_shell() {
  shellcheck --external-sources --check-sourced \
    dev .ci/run .githooks/* fuzz/instrument scripts/with-postgres scripts/coverage/instrument \
    scripts/dev/{check-image,no-compiler,run-if-changed}
}

script_lint_steps() {
  step "shellcheck" check_shell
  step "ruff format" with_python format ruff format --check --quiet .
  step "ruff" with_python format ruff check --quiet .
  step "mypy" with_python types env -u PYTHONPATH mypy
  step "prettier" prettier --check
  step "tsc" "$NPM_BIN/tsc" --project tsconfig.json
}

rustdoc_pages() { RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps; }

rust_lint_steps() {
  step "rustfmt" cargo fmt --all --check
  step "rustfmt of the fuzzer" cargo fmt --manifest-path fuzz/Cargo.toml --check
  step "clippy" cargo clippy --locked --workspace --all-targets -- -D warnings
  step "rustdoc" rustdoc_pages
}

lint_steps() {
  script_lint_steps
  rust_lint_steps
  step "licences and duplicate crates" cargo deny --locked check licenses bans sources
  step "the scripts' own tests" python_tests base scripts
}

task_lint() {
  case ${1:-all} in
    rust)
      need_rust_linters
      rust_lint_steps
      ;;
    scripts)
      need_script_linters
      script_lint_steps
      ;;
    all)
      lint_needs
      lint_steps
      ;;
    *) die "There is nothing called '$1' to lint." "Choose from: rust scripts" ;;
  esac
  summary
}
