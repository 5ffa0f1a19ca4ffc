# Tasks that run the scripts of one folder, with the packages that the folder pins.

# A script is NAME.py with a main part, or NAME/compare.mjs. Other files are their modules.
script_names() {
  {
    grep -l '^if __name__ == "__main__"' "$1"/*.py | sed 's|.*/||; s|\.py$||'
    find "$1" -maxdepth 2 -name compare.mjs | sed 's|/compare.mjs$||; s|.*/||'
  } | sort
}

# run_script FOLDER NAME ARGUMENTS...
run_script() {
  local folder=$1 name=$2
  shift 2
  if [[ -e $folder/$name/compare.mjs ]]; then
    need_node_modules "$folder/$name"
    node "$folder/$name/compare.mjs" "$DAYSHIFT_BIN" "$@"
  else
    [[ ! -e $folder/package.json ]] || need_node_modules "$folder"
    [[ ! -e $folder/$name/package.json ]] || need_node_modules "$folder/$name"
    need_venv_of "$folder"
    PATH=$VENV:$PATH PYTHONPATH=$ROOT/scripts python "$folder/$name.py" "$@"
  fi
}

check_script_name() {
  [[ -z $2 || " $(script_names "$1" | xargs) " == *" $2 "* ]] ||
    die "There is no script '$2' in $1." "Choose from: $(script_names "$1" | xargs)"
}

# run_scripts FOLDER [NAME ARGUMENTS...]: one script, or else all of them.
run_scripts() {
  local folder=$1 name
  shift
  if (($#)); then
    run_script "$folder" "$@"
  else
    for name in $(script_names "$folder"); do step "$name" run_script "$folder" "$name"; done
    summary
  fi
}

# Builds what is to be measured, unless DAYSHIFT_BIN names it.
need_release_build() {
  [[ -z ${DAYSHIFT_BIN:-} ]] || return 0
  need_rust
  cargo build --locked --release -p dayshift --bins "$@"
  DAYSHIFT_BIN=$(target_folder)/release/dayshift
  export DAYSHIFT_BIN
}

# Piper has an environment of its own, so that nothing else installs it.
need_voice_bench() {
  need_venv scripts/bench/voice/requirements.txt
  export PIPER=$VENV/piper
  [[ -z ${DAYSHIFT_BIN:-} ]] || return 0
  need_rust
  need_system_libraries
  cargo build --locked --release -p dayshift-voice
}

task_bench() {
  check_script_name scripts/bench "${1:-}"
  [[ ${1:-voice} != voice ]] || need_voice_bench
  [[ ${1:-work_queue} != work_queue ]] || need_postgres
  if [[ ${1:-team} == team ]]; then
    need_postgres
    have wrk || apt_install wrk wrk
  fi
  need_release_build --example floor
  run_scripts scripts/bench "$@"
}

task_differential() {
  check_script_name scripts/differential "${1:-}"
  need_release_build
  run_scripts scripts/differential "$@"
}

task_data() {
  local name
  case ${1:-} in
    "")
      need_rust
      run_script scripts/data pins
      ;;
    --pinned) ;;
    *)
      check_script_name scripts/data "$1"
      run_script scripts/data "$@"
      return
      ;;
  esac
  for name in cities holidays_generate zone_names; do step "$name" run_script scripts/data "$name"; done
  summary
}
