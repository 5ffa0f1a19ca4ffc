# Checks deploy/ as far as that goes without a container engine, an image registry or a live systemd.

compose() {
  if docker compose version >/dev/null 2>&1; then docker compose "$@"; else docker-compose "$@"; fi
}

check_compose() {
  local config=(--env-file /dev/null -f deploy/compose.yaml config)
  DAYSHIFT_TOKEN=example compose "${config[@]}" | grep 'restart: unless-stopped'
  if DAYSHIFT_TOKEN="" compose "${config[@]}" >/dev/null 2>&1; then
    die "The compose file must refuse to start without a token."
  fi
}

check_unit() {
  local unit=$COVERAGE/dayshift.service
  # The program that a unit starts must exist.
  sed "s|^ExecStart=/usr/local/bin/dayshift|ExecStart=\"$DAYSHIFT_BIN\"|" deploy/dayshift.service >"$unit"
  systemd-analyze verify --recursive-errors=no "$unit"
  systemd-analyze security --offline=true --threshold=20 "$unit" | tail -n 1
}

deploy_steps() {
  step "compose file" check_compose
  step "systemd unit" check_unit
  if [[ -n ${CI:-} ]] || { { ((EUID == 0)) || have sudo; } && as_root unshare --mount true; }; then
    step "Dockerfile" as_root scripts/dev/check-image "$DAYSHIFT_BIN"
  else
    not_run "the Dockerfile's check, which takes root with the right to mount"
  fi
}
