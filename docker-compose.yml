# Set any variable below in your shell or in a .env file beside this one; an empty one counts as unset.
# Make the first key with: docker compose exec searchroc searchroc keys create --role admin
name: searchroc

services:
  searchroc:
    build: .
    # Otherwise `up` would start the old image after an upgrade.
    pull_policy: build
    depends_on:
      database:
        condition: service_healthy
    environment:
      SEARCHROC_DATABASE_URL: postgresql://searchroc@database/searchroc
      # Kept out of the URL, so that it needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-searchroc}
      SEARCHROC_ADMIN_KEY: ${SEARCHROC_ADMIN_KEY:-}
      SEARCHROC_CORS_ORIGINS: ${SEARCHROC_CORS_ORIGINS:-}
      SEARCHROC_DATABASE_TIMEOUT: ${SEARCHROC_DATABASE_TIMEOUT:-}
      SEARCHROC_DEMO: ${SEARCHROC_DEMO:-}
      SEARCHROC_LOG_FORMAT: ${SEARCHROC_LOG_FORMAT:-}
      SEARCHROC_LOG_LEVEL: ${SEARCHROC_LOG_LEVEL:-}
      SEARCHROC_MAX_BODY_MB: ${SEARCHROC_MAX_BODY_MB:-}
      SEARCHROC_MAX_FILE_MB: ${SEARCHROC_MAX_FILE_MB:-}
      SEARCHROC_MAX_HEAVY_REQUESTS: ${SEARCHROC_MAX_HEAVY_REQUESTS:-}
      SEARCHROC_METRICS_WINDOW_DAYS: ${SEARCHROC_METRICS_WINDOW_DAYS:-}
      SEARCHROC_REPORTER_SECRET: ${SEARCHROC_REPORTER_SECRET:-}
      SEARCHROC_SNAPSHOT_MEMORY_MB: ${SEARCHROC_SNAPSHOT_MEMORY_MB:-}
      SEARCHROC_SUBMIT_RATE_LIMIT: ${SEARCHROC_SUBMIT_RATE_LIMIT:-}
      # A proxy on this machine reaches the container from the network's gateway, so that is trusted along with it.
      SEARCHROC_TRUSTED_PROXIES: ${SEARCHROC_TRUSTED_PROXIES:+${SEARCHROC_TRUSTED_PROXIES},${NETWORK_PREFIX:-172.30.83}.1}
    ports:
      - "127.0.0.1:8000:8000"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s

  # Runs and checks each engine file in ./engines that has a [watch] table, and idles while there is none.
  watch:
    build: .
    pull_policy: build
    command: ["searchroc", "watch", "/engines"]
    depends_on:
      searchroc:
        condition: service_healthy
    # For SEARCHROC_KEY, and each ${NAME} that the engine files use.
    env_file:
      - path: watch.env
        required: false
    environment:
      SEARCHROC_URL: http://searchroc:8000
      SEARCHROC_DASHBOARD: ${SEARCHROC_DASHBOARD:-http://127.0.0.1:8000}
      TZ: ${TZ:-UTC}
      XDG_STATE_HOME: /data
    volumes:
      - ./engines:/engines:ro
      - watch:/data
    extra_hosts: ["host.docker.internal:host-gateway"]
    # The image's own asks for the service, which this container does not run.
    healthcheck:
      disable: true
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  # No port is published: only the service can reach it.
  database:
    image: postgres:17-bookworm
    environment:
      POSTGRES_DB: searchroc
      POSTGRES_USER: searchroc
      # Read once, when the volume is new.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-searchroc}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the temporary server of the first start answers only on its socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "searchroc"]
      interval: 3s
      timeout: 5s
      retries: 20
    restart: unless-stopped

# Fixed, so that the gateway's address is known. Set NETWORK_PREFIX if your own network uses these addresses.
networks:
  default:
    ipam:
      config:
        - subnet: ${NETWORK_PREFIX:-172.30.83}.0/24
          gateway: ${NETWORK_PREFIX:-172.30.83}.1

volumes:
  database:
  watch:
