# Tasks that run the scripts of one folder: scripts/bench, scripts/differential or scripts/data.

# script_names KIND: a script is NAME.py with a main part, or NAME/compare.mjs. The rest are modules.
script_names() {
  {
    grep -l '^if __name__ == "__main__"' "scripts/$1"/*.py | sed 's|.*/||; s|\.py$||'
    find "scripts/$1" -maxdepth 2 -name compare.mjs | sed 's|/compare.mjs$||; s|.*/||'
  } | sort | xargs
}

# check_script_name KIND [NAME]
check_script_name() {
  if [[ -n ${2:-} ]] && ! among "$2" "$(script_names "$1")"; then
    die "There is no script '$2' in scripts/$1." "Choose from: $(script_names "$1")"
  fi
}

# run_script KIND NAME ARGUMENTS...: Python scripts get the dependency group that is named KIND.
run_script() {
  local script=scripts/$1/$2
  if [[ -e $script/compare.mjs ]]; then
    need_node_modules
    node "$script/compare.mjs" "${@:3}"
  else
    with_python "$1" python "$script.py" "${@:3}"
  fi
}

# run_scripts KIND [NAME ARGUMENTS...]: one script, or else all of them.
run_scripts() {
  local name
  if (($# > 1)); then
    run_script "$@"
    return
  fi
  for name in $(script_names "$1"); do step "$name" run_script "$1" "$name"; done
  summary
}

# Builds what is to be measured, unless DAYSHIFT_BIN names it.
need_release_build() {
  if [[ -n ${DAYSHIFT_BIN:-} ]]; then return; fi
  need_rust
  cargo build --locked --release -p dayshift --bins "$@"
  DAYSHIFT_BIN=$(target_folder)/release/dayshift
  export DAYSHIFT_BIN
}

need_voice_bench() {
  need_python bench-voice
  PIPER=$(python_folder bench-voice)/bin/piper
  export PIPER
  if [[ -n ${DAYSHIFT_BIN:-} ]]; then return; fi
  need_rust
  need_system_libraries
  cargo build --locked --release -p dayshift-voice
}

task_bench() {
  local name
  check_script_name bench "${1:-}"
  for name in ${1:-$(script_names bench)}; do
    case $name in
      claims) have sqlite3 || apt_install sqlite3 sqlite3 ;;
      team)
        need_postgres
        have wrk || apt_install wrk wrk
        ;;
      large_import) have sqlite3 || apt_install sqlite3 sqlite3 ;;
      operations | readiness) need_postgres ;;
      voice) need_voice_bench ;;
      work_queue) need_all_node_modules ;;
    esac
  done
  need_release_build --example floor
  run_scripts bench "$@"
}

# The real schedulers, or their libraries.
need_schedulers() {
  local path
  for path in share/java/{quartz2,spring3-context}.jar share/gocode/src/github.com/robfig/cron bin/{go,javac,systemd-analyze}; do
    [[ -e /usr/$path ]] || apt_install "the schedulers to compare with" default-jdk-headless \
      libquartz2-java libspring-context-java golang-go golang-github-robfig-cron-dev systemd
  done
}

task_differential() {
  check_script_name differential "${1:-}"
  if [[ ${1:-schedules} == schedules ]]; then need_schedulers; fi
  need_release_build
  run_scripts differential "$@"
}

raise_data_pins() {
  need_rust
  need_node
  with_python base python scripts/data/pins.py
}

write_data() {
  local name
  need_all_node_modules
  for name in cities holidays_generate zone_names; do step "$name" run_script data "$name"; done
  summary
}

save_store() {
  need_postgres
  need_release_build
  with_python base scripts/with-postgres python scripts/data/store.py
}

task_data() {
  case ${1:-} in
    "")
      raise_data_pins
      write_data
      ;;
    --pinned) write_data ;;
    pins) raise_data_pins ;;
    store) save_store ;;
    *)
      check_script_name data "$1"
      need_all_node_modules
      run_script data "$@"
      ;;
  esac
}

task_lock() {
  need_node
  with_python base python scripts/lock.py "$@"
  npm install --package-lock-only --no-audit --no-fund
}
