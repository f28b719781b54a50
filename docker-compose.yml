name: throughline

services:
  server:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      DATABASE_URL: postgres://throughline@localhost/throughline?host=/var/run/postgresql
    ports:
      # This machine only. To serve others, put TLS in front: see docs/production.md.
      - 127.0.0.1:${THROUGHLINE_PORT:-4000}:4000
    volumes:
      - keys:/var/lib/throughline
      - socket:/var/run/postgresql
    depends_on:
      postgres:
        condition: service_healthy

  # It has no network. The only way in is the socket that it shares with the server, so there is no password to keep.
  postgres:
    image: postgres:17
    restart: unless-stopped
    network_mode: none
    shm_size: 256mb
    environment:
      POSTGRES_USER: throughline
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --data-checksums --auth-local=trust --auth-host=scram-sha-256
    # The image insists on a password, so it gets a random one that nobody learns.
    command:
      - sh
      - -c
      - POSTGRES_PASSWORD=$$(head -c 24 /dev/urandom | base64) exec docker-entrypoint.sh postgres
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, because the socket already answers while the image is still setting the database up.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=throughline]
      interval: 5s
      timeout: 5s
      start_period: 60s

volumes:
  keys:
  database:
  socket:
