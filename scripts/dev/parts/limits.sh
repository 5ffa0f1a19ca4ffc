# Hard use: each stated limit under caps, and a long mixed load. See scripts/load.

OUTSIDE_PARTS+=" limits"

limits_needs() {
  [[ $(uname) == Linux ]] || die "These checks need Linux, for /proc and prlimit."
  have prlimit || apt_install prlimit util-linux
  need_postgres
  need_python base
}

run_load() {
  with_python base scripts/with-postgres python "scripts/load/$1.py" "${@:2}"
}

limits_steps() {
  step "the soak's rule" python_tests base scripts/load
  step "stated limits" run_load limits --quick
}

task_limits() {
  limits_needs
  need_release_build
  run_load limits "$@"
}

task_soak() {
  limits_needs
  need_redis
  [[ -e /usr/share/zoneinfo/UTC ]] || apt_install "zone data" tzdata
  need_release_build
  run_load soak "$@"
}
