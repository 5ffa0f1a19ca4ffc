# Coverage-guided fuzzing of the targets in fuzz/, with libFuzzer on the stable compiler.

fuzz_targets() { basename -s .txt fuzz/seeds/*.txt | xargs; }

# The workspace's lock file pins what the programs use, and Cargo adds libFuzzer to the copy.
build_fuzzer() {
  cp Cargo.lock fuzz/Cargo.lock
  RUSTC_WRAPPER=$ROOT/fuzz/instrument \
    cargo build --release --manifest-path fuzz/Cargo.toml --target-dir "$FUZZ/build"
}

# A dictionary of the short texts, and the words in long ones, in the source that a seed file names.
fuzz_words() {
  local sources
  read -r _ _ sources <"fuzz/seeds/$1.txt"
  # shellcheck disable=SC2086 # It is a list of paths.
  {
    grep -rhoE '"[^"\\]{1,40}"' --include='*.rs' $sources | tr -d '"'
    grep -rhoE '"[^"]*"' --include='*.rs' $sources | grep -oE '[A-Za-z_]{2,20}'
    grep -rhoE '[a-z]{2,20} ' --include='*.txt' $sources || true
    printf '%s\n' 0 1 31 60 366 9999 32767 2147483647 4294967296 9223372036854775807 1e308 é İ ǆ 画 ＝ ½ ٣
  } | LC_ALL=C sort -u | od -An -v -tx1 | tr -d '\n' | sed 's/ 0a/\n/g; s/ /\\x/g' | sed 's/.*/"&"/'
}

# fuzz_target NAME SECONDS: what it learns is kept, and the next run starts from there.
fuzz_target() {
  local corpus=$FUZZ/corpus/$1 program=$FUZZ/build/release/dayshift-fuzz
  export FUZZ_TARGET=$1 FUZZ_FINDS=$FUZZ/finds/$1
  # Stores in memory spare the disk, and are many times quicker.
  [[ ! -w /dev/shm ]] || TMPDIR=/dev/shm
  TMPDIR=$(mktemp -d -p "${TMPDIR:-/tmp}")
  export TMPDIR
  trap 'rm -rf "$TMPDIR"' EXIT
  rm -rf "$FUZZ_FINDS"
  mkdir -p "$corpus" "$FUZZ_FINDS"
  awk -v to="$corpus/seed-" '
    $0 == "====" { count++; file = to count; gap = ""; next }
    file { printf "%s%s", gap, $0 >file; gap = "\n" }' "fuzz/seeds/$1.txt"
  fuzz_words "$1" >"$TMPDIR/words"
  local limits=(-timeout=60 -rss_limit_mb=1024 -artifact_prefix="$FUZZ_FINDS/") status=0
  {
    "$program" "${limits[@]}" -max_total_time="$2" -dict="$TMPDIR/words" "$corpus" &&
      find "$corpus" -type f | shuf -n "$((2 * $2))" | FUZZ_STRETCH=1 xargs "$program" "${limits[@]}"
  } 2>"$FUZZ/$1.log" || status=$?
  grep -aE '^#[0-9]+\s+DONE' "$FUZZ/$1.log" || tail -n 20 "$FUZZ/$1.log"
  # A find is an input, with what went wrong in a .txt beside it.
  ! find "$FUZZ_FINDS" -type f ! -name '*.txt' | grep . && ((status == 0))
}

task_fuzz() {
  local names=${1:-all} seconds=${2:-60} name
  [[ $names != all ]] || names=$(fuzz_targets)
  [[ ${1:-all} == all || -e fuzz/seeds/$names.txt ]] ||
    die "There is no fuzz target '$names'." "Choose from: all $(fuzz_targets)"
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || die "'$seconds' is not a number of seconds."
  need_rust
  have c++ || apt_install "a C++ compiler" g++
  FUZZ=$(target_folder)/fuzz
  build_fuzzer
  for name in $names; do step "fuzz $name" fuzz_target "$name" "$seconds"; done
  summary
}
