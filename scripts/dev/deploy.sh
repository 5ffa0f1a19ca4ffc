# Checks deploy/ as far as that goes without a container engine, an image registry or a live systemd.

deploy_needs() {
  have systemd-analyze || apt_install systemd-analyze systemd
  have buildah || apt_install Buildah buildah
  if docker compose version >/dev/null 2>&1 || have docker-compose; then return; fi
  if conda_install docker-compose "$COMPOSE_VERSION"; then return; fi
  apt_install "Docker Compose" docker-compose python3-setuptools
}

# show_compose FILE: with an empty file of variables, so that the user's .env is not read.
show_compose() {
  local arguments=(--env-file "$COVERAGE/empty.env" -f "$1" config)
  : >"$COVERAGE/empty.env"
  if docker compose version >/dev/null 2>&1; then
    docker compose "${arguments[@]}"
  else
    docker-compose "${arguments[@]}"
  fi
}

check_compose() {
  local file=deploy/compose.yaml
  DAYSHIFT_TOKEN=example show_compose "$file" | grep 'restart: unless-stopped'
  if DAYSHIFT_TOKEN="" show_compose "$file" >/dev/null 2>&1; then
    die "The compose file must refuse to start without a token."
  fi
}

check_team_compose() (
  local file=deploy/team/compose.yaml name shown
  export DAYSHIFT_PUBLIC_URL=https://work.example.com DAYSHIFT_OIDC_ISSUER=https://login.example.com
  export POSTGRES_PASSWORD=example REDIS_PASSWORD=example
  shown=$(show_compose "$file")
  for name in 'restart: unless-stopped' 'healthcheck:'; do
    (($(sed '/^x-/,$d' <<<"$shown" | grep -c "$name") == 5)) || die "Each service needs '$name'."
  done
  for name in DAYSHIFT_PUBLIC_URL DAYSHIFT_OIDC_ISSUER POSTGRES_PASSWORD REDIS_PASSWORD; do
    if (unset "$name" && show_compose "$file") >/dev/null 2>&1; then
      die "The team's compose file must refuse to start without $name."
    fi
  done
)

check_unit() {
  local unit=$COVERAGE/dayshift.service
  # The program that a unit starts must exist.
  sed "s|^ExecStart=/usr/local/bin/dayshift|ExecStart=\"$DAYSHIFT_BIN\"|" deploy/dayshift.service >"$unit"
  grep -x 'Restart=always' "$unit"
  systemd-analyze verify --recursive-errors=no "$unit"
  systemd-analyze security --offline=true --threshold=20 "$unit" | tail -n 1
}

may_mount() { { ((EUID == 0)) || have sudo; } && as_root unshare --mount true; }

deploy_steps() {
  step "compose file" check_compose
  step "the team's compose file" check_team_compose
  step "systemd unit" check_unit
  if [[ -n ${CI:-} ]] || may_mount; then
    step "Dockerfile" as_root scripts/dev/check-image "$DAYSHIFT_BIN"
  else
    not_run "the Dockerfile's check, which takes root with the right to mount"
  fi
}
