# Hard use: each stated limit under caps, and a long mixed load. See scripts/load.

OUTSIDE_PARTS+=" limits"

limits_needs() {
  [[ $(uname) == Linux ]] || die "These checks need Linux, for /proc and prlimit."
  have prlimit || apt_install prlimit util-linux
  need_postgres
}

run_load() {
  PYTHONPATH=$ROOT/scripts scripts/with-postgres "$VENV/python" "scripts/load/$1.py" "${@:2}"
}

limits_steps() {
  step "the soak's rule" "$VENV/python" -m unittest discover -s scripts/load
  step "stated limits" run_load limits --quick
}

task_limits() {
  limits_needs
  need_venv scripts/requirements.txt
  need_release_build
  run_load limits "$@"
}

task_soak() {
  limits_needs
  need_redis
  [[ -e /usr/share/zoneinfo/UTC ]] || apt_install "zone data" tzdata
  need_venv scripts/requirements.txt
  need_release_build
  run_load soak "$@"
}
