services:
  dayshift:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    ports:
      # Dayshift speaks plain HTTP. Put a TLS proxy in front before you publish it further.
      - "127.0.0.1:7420:7420"
    environment:
      DAYSHIFT_TOKEN: "${DAYSHIFT_TOKEN:?Set DAYSHIFT_TOKEN to a long random secret}"
      # Other containers know this one by the name of its service.
      DAYSHIFT_ALLOWED_HOSTS: "dayshift,${DAYSHIFT_ALLOWED_HOSTS:-}"
      DAYSHIFT_TOOLSETS: "${DAYSHIFT_TOOLSETS:-}"
      DEFAULT_TIMEZONE: "${DEFAULT_TIMEZONE:-}"
      RATE_LIMIT: "${RATE_LIMIT:-}"
      RATE_LIMIT_WINDOW: "${RATE_LIMIT_WINDOW:-}"
    volumes:
      - data:/var/lib/dayshift
    healthcheck:
      test: ["CMD", "/usr/local/bin/dayshift", "health"]
      interval: 30s
      timeout: 10s
      start_period: 10s
      retries: 3
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
