# Messages, and a list of checks that goes on after a failure.

PASSED=0
FAILED=""
NOT_RUN=""

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$1" >&2
  shift
  (($# == 0)) || printf '  %s\n' "$@" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# among WORD "LIST OF WORDS"
among() { [[ " $2 " == *" $1 "* ]]; }

# step NAME COMMAND...: runs one check and remembers how it ended.
step() {
  local name=$1 started=$SECONDS status
  shift
  say "$name"
  # Bash ignores `set -e` inside a condition, so the status is read afterwards.
  set +e
  (
    set -e
    "$@"
  )
  status=$?
  set -e
  if ((status == 0)); then
    PASSED=$((PASSED + 1))
    say "$name: passed in $((SECONDS - started)) s"
  else
    FAILED+="failed: $name"$'\n'
    say "$name: FAILED"
  fi
}

not_run() { NOT_RUN+="not run: $*"$'\n'; }

# Closes a list of steps, and fails if any of them did.
summary() {
  printf '\n%s%schecks: %d passed, %d failed\n' "$NOT_RUN" "$FAILED" "$PASSED" \
    "$(printf %s "$FAILED" | wc -l)"
  [[ -z $FAILED ]]
}

# sources PATTERN...: the project's files that match, whether or not this is a Git checkout.
sources() {
  local pattern
  for pattern; do
    find . \( -name target -o -name node_modules -o -name '.?*' \) -prune \
      -o -type f -name "$pattern" -print
  done | sort
}
