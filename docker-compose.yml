# The full stack on one host, behind Caddy or the host's own proxy. docs/operating.md says what to put in .env.

x-room: &room
  build: .
  environment:
    STEELWHEEL_URL: ${STEELWHEEL_URL:?set it in .env to the https address of the room}
    SECRET_KEY: ${SECRET_KEY:?set it in .env to 50 or more random characters}
    SECRET_KEY_FALLBACKS: ${SECRET_KEY_FALLBACKS:-}
    DATABASE_URL: postgresql://steelwheel:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/steelwheel
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    STEELWHEEL_METRICS_TOKEN: ${STEELWHEEL_METRICS_TOKEN:-}
    STEELWHEEL_PUSH_NETWORKS: ${STEELWHEEL_PUSH_NETWORKS:-}
    STEELWHEEL_WEBHOOK_NETWORKS: ${STEELWHEEL_WEBHOOK_NETWORKS:-}
    STEELWHEEL_BACKUPS_KEPT: ${STEELWHEEL_BACKUPS_KEPT:-}
    # Caddy's private address varies, as does that of Docker's gateway, from which a proxy on the host arrives.
    STEELWHEEL_PROXIES: ${STEELWHEEL_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
  volumes: ["backups:/data"]  # migrate and slow-worker write them, and web sends them
  depends_on:
    migrate: {condition: service_completed_successfully}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &rotated
    driver: local

x-sparingly: &sparingly  # each of these checks starts the whole of Python and Django
  interval: 60s
  timeout: 30s
  start_period: 30s

services:
  postgres:
    image: postgres:15
    # By default PostgreSQL logs a failing statement and its row, which may hold players' details.
    command: postgres -c log_error_verbosity=terse -c log_min_error_statement=panic -c max_connections=200
    environment:
      POSTGRES_USER: steelwheel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=steelwheel]
      interval: 5s
      start_period: 60s
    restart: unless-stopped
    logging: *rotated

  redis:
    image: redis:7
    # It saves nothing: the room needs nothing in it.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
    restart: unless-stopped
    logging: *rotated

  migrate:
    <<: *room
    command: steelwheel migrate
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    restart: "no"

  web:
    <<: *room
    command: steelwheel serve --host 0.0.0.0 --port 8000
    scale: ${WEB_PROCESSES:-1}
    # For Prometheus, or a proxy on the host. A lone process has 8000. With WEB_PROCESSES, each takes any of the four.
    ports: ["127.0.0.1:8000${WEB_PROCESSES:+-8003}:8000"]
    ulimits:
      nofile: 65536
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 30s

  caddy:
    image: caddy:2
    profiles: [caddy]  # a host that has its own proxy needs these ports for that
    # Caddy would take a slash at the end of the address for a path, and serve nothing else.
    command: [sh, -c, 'STEELWHEEL_URL=$${STEELWHEEL_URL%/} exec caddy run --config /etc/caddy/Caddyfile']
    environment:
      STEELWHEEL_URL: ${STEELWHEEL_URL:?set it in .env to the https address of the room}
      STEELWHEEL_WEB_HOST: web
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    ulimits:
      nofile: 65536
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    logging: *rotated

  worker:
    <<: *room
    command: celery -A casino worker --pool=threads --concurrency=2 --queues=celery
    healthcheck:
      <<: *sparingly
      test: [CMD-SHELL, "celery -A casino inspect ping --timeout=10 --destination=celery@$$(hostname)"]

  slow-worker:  # mail, webhooks and backups, which must never hold up the clock
    <<: *room
    command: celery -A casino worker --pool=threads --concurrency=4 --queues=slow --hostname=slow@%h
    healthcheck:
      <<: *sparingly
      test: [CMD-SHELL, "celery -A casino inspect ping --timeout=10 --destination=slow@$$(hostname)"]

  beat:
    <<: *room
    command: celery -A casino beat
    healthcheck:
      <<: *sparingly
      test: [CMD, steelwheel, ready]

volumes:
  database:
  backups:
  certificates:
