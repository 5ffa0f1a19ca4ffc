# Formatters, linters and type checkers.

NPM_BIN=$ROOT/tests/clients/node_modules/.bin

need_formatters() {
  need_node_modules tests/clients
  need_rustfmt
  need_venv scripts/requirements.txt
}

need_linters() {
  need_formatters
  need_clippy
  need_cargo_deny
  need_shellcheck
}

prettier() { sources '*.js' '*.mjs' | xargs "$NPM_BIN/prettier" --log-level warn "$@"; }

task_format() {
  need_formatters
  cargo fmt --all
  cargo fmt --manifest-path fuzz/Cargo.toml
  "$VENV/ruff" check --quiet --select I --fix .
  "$VENV/ruff" format --quiet .
  prettier --write
}

task_fix() {
  need_clippy
  need_system_libraries
  need_venv scripts/requirements.txt
  cargo clippy --locked --workspace --all-targets --fix --allow-dirty --allow-no-vcs
  "$VENV/ruff" check --quiet --fix-only .
  task_format
}

check_shell() {
  shellcheck --external-sources --check-sourced \
    dev .ci/run .githooks/* scripts/with-postgres scripts/coverage/instrument scripts/dev/{check-image,no-compiler} \
    fuzz/instrument
}

# Each folder is checked against its own packages.
check_python_types() {
  local folder mypy=$VENV/mypy status=0
  for folder in $(sources '*.py' | xargs -n 1 dirname | sort -u); do
    need_venv_of "$folder"
    "$mypy" --python-executable "$VENV/python" --cache-dir "$VENV/../mypy" "$folder"/*.py || status=1
  done
  return "$status"
}

check_javascript_types() {
  local project
  for project in $(sources tsconfig.json); do
    need_node_modules "$(dirname "$project")"
    "$NPM_BIN/tsc" --project "$project"
  done
}

script_lint_steps() {
  step "shellcheck" check_shell
  step "ruff format" "$VENV/ruff" format --check --quiet .
  step "ruff" "$VENV/ruff" check --quiet .
  step "mypy" check_python_types
  step "prettier" prettier --check
  step "tsc" check_javascript_types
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
  step "the scripts' own tests" "$VENV/python" -m unittest discover -s scripts
}

task_lint() {
  case ${1:-all} in
    rust) need_rustfmt; need_clippy; need_system_libraries; rust_lint_steps ;;
    scripts) need_linters; script_lint_steps ;;
    all) need_linters; need_system_libraries; lint_steps ;;
    *) die "There is nothing called '$1' to lint." "Choose from: rust scripts" ;;
  esac
  summary
}
