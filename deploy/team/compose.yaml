# A team's server: nginx, two replicas, PostgreSQL and Redis. See docs/team-server.md.

x-hardened: &hardened
  restart: unless-stopped
  security_opt:
    - no-new-privileges:true
  logging:
    driver: local

x-replica: &replica
  <<: *hardened
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  environment:
    DAYSHIFT_PUBLIC_URL: "${DAYSHIFT_PUBLIC_URL:?Set DAYSHIFT_PUBLIC_URL to https://YOUR-HOST}"
    DAYSHIFT_OIDC_ISSUER: "${DAYSHIFT_OIDC_ISSUER:?Set DAYSHIFT_OIDC_ISSUER to your identity provider}"
    DAYSHIFT_DATABASE_URL: "postgres://dayshift:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to random hex}@postgres/dayshift?sslmode=disable"
    DAYSHIFT_REDIS_URL: "redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD to random hex}@redis"
    DAYSHIFT_LOG: "${DAYSHIFT_LOG:-info}"
    DAYSHIFT_LOG_FORMAT: "${DAYSHIFT_LOG_FORMAT:-json}"
    DAYSHIFT_BEHIND_PROXY: "on"
    # Prometheus scrapes each replica by the name of its service.
    DAYSHIFT_ALLOWED_HOSTS: "replica-1,replica-2,${DAYSHIFT_ALLOWED_HOSTS:-}"
    DAYSHIFT_WORKSPACE: "${DAYSHIFT_WORKSPACE:-default}"
    # These are passed on if they are set.
    DAYSHIFT_OIDC_AUDIENCE:
    DAYSHIFT_OIDC_CLIENT_ID:
    DAYSHIFT_OIDC_DEFAULT_ROLE:
    DAYSHIFT_OIDC_ROLES_CLAIM:
    DAYSHIFT_OIDC_ROLE_MAP:
    DAYSHIFT_OIDC_SCOPES:
    DAYSHIFT_OIDC_WEB_CLIENT_ID:
    DAYSHIFT_OIDC_WEB_CLIENT_SECRET:
    DAYSHIFT_TOKEN:
    DAYSHIFT_TOOLSETS:
    DAYSHIFT_MAX_CALLS:
    DAYSHIFT_MAX_CONNECTIONS:
    DAYSHIFT_DATABASE_CONNECTIONS:
    DAYSHIFT_DATABASE_QUEUE:
    DAYSHIFT_DATABASE_TIMEOUT_SECONDS:
    DEFAULT_TIMEZONE:
    RATE_LIMIT:
    RATE_LIMIT_WINDOW:
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started
  healthcheck:
    test: ["CMD", "/usr/local/bin/dayshift", "health"]
    interval: 10s
    timeout: 10s
    start_period: 10s
    retries: 3
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL

services:
  nginx:
    <<: *hardened
    image: nginx:1.28-alpine
    ports:
      - "${DAYSHIFT_PORT:-443}:443"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./replicas.conf:/etc/nginx/replicas.conf:ro
      - ./tls:/etc/nginx/tls:ro
    depends_on:
      - replica-1
      - replica-2
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "--insecure", "https://127.0.0.1/healthz"]
      interval: 10s
      timeout: 5s
      retries: 3

  replica-1: *replica

  replica-2: *replica

  postgres:
    <<: *hardened
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: dayshift
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD}"
      POSTGRES_INITDB_ARGS: --data-checksums
    shm_size: 256mb
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the image first sets the database up.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "dayshift"]
      interval: 5s
      timeout: 5s
      start_period: 30s
      retries: 3

  redis:
    <<: *hardened
    image: redis:7.2-alpine
    # It holds only the counts of recent calls, so nothing is saved.
    command: ["redis-server", "--save", "", "--maxmemory", "64mb", "--maxmemory-policy", "volatile-ttl", "--requirepass", "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: "${REDIS_PASSWORD}"
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 10s
      timeout: 5s
      retries: 3

volumes:
  database:
