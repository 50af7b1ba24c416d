# A whole site on one machine. Settings come from .env: see .env.example and docs/operating.md.
name: hotpod

x-hotpod: &hotpod
  image: hotpod
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    HOTPOD_URL: ${HOTPOD_URL:?Set it in .env}
    HOTPOD_SECRET_KEY: ${HOTPOD_SECRET_KEY:?Set it in .env}
    HOTPOD_SIGNING_KEY: ${HOTPOD_SIGNING_KEY:?Set it in .env}
    DATABASE_URL: ${DATABASE_URL:-postgres://hotpod@postgres/hotpod}
    PGPASSWORD: ${POSTGRES_PASSWORD} # Outside the URL, where any character may stand.
    REDIS_URL: ${REDIS_URL:-redis://redis}
    HOTPOD_ALIVE_FILE: /tmp/alive
  volumes: [data:/data]

x-background: &background
  <<: *hotpod
  depends_on:
    web: {condition: service_healthy} # It migrates the database.
    redis: {condition: service_healthy}
  healthcheck:
    test: find /tmp/alive -mmin -1 | grep -q .
    interval: 10s
    start_period: 1m

services:
  web:
    <<: *hotpod
    build: .
    command: hotpod serve --host 0.0.0.0 --no-clock --no-admin-link
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: no_proxy=127.0.0.1 python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"
      timeout: 10s
      interval: 10s
      start_period: 2m

  clock:
    <<: *background
    command: hotpod clock

  reveal:
    <<: *background
    command: hotpod worker --queue rounds

  # The only service that reaches a container engine.
  gate:
    <<: *background
    command: hotpod worker --queue gate
    scale: ${GATE_WORKERS:-1}
    group_add: ["${DOCKER_GROUP:?Set it in .env}"]
    volumes:
      - data:/data
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: hotpod
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username hotpod
      interval: 5s
      start_period: 1m

  # It carries only job ids, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${HOTPOD_REDIS_PASSWORD:?Set it in .env}"]
    environment:
      REDISCLI_AUTH: ${HOTPOD_REDIS_PASSWORD}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

volumes:
  data:
  postgres:
