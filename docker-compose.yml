# Ringtrace with Neo4j. The first start, which docs/deployment.md explains:
#
#   install -m 600 .env.example .env                 then set NEO4J_PASSWORD in it
#   docker compose run --rm app users add NAME       the app does not start without a user
#   docker compose up --detach --wait                http://localhost:8000
name: ringtrace

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-ringtrace: &ringtrace
  <<: *confined
  build:
    context: .
    args:
      EXTRAS: ${RINGTRACE_EXTRAS:-cluster}
  init: true
  read_only: true
  tmpfs: [/tmp]

x-inbox: &inbox ${RINGTRACE_INBOX:-./inbox}:/inbox:ro

services:
  app:
    <<: *ringtrace
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?copy .env.example to .env, and set a password in it}
      RINGTRACE_HOSTS: ${RINGTRACE_HOSTS:-localhost}
      RINGTRACE_PROXY: ${RINGTRACE_PROXY:-}
      RINGTRACE_KEY: ${RINGTRACE_KEY:-}
    ports: ["127.0.0.1:${RINGTRACE_PORT:-8000}:8000"]
    networks: [default, graph]
    volumes: ["workspace:/data", "backups:/backups", *inbox]
    depends_on:
      neo4j:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          from http.client import HTTPConnection; app = HTTPConnection('127.0.0.1', 8000, timeout=8);
          app.request('GET', '/login'); raise SystemExit(app.getresponse().status != 200)
      interval: 15s
      timeout: 10s
      start_period: 10m  # it refills a lost graph before it answers
    stop_grace_period: 30s

  neo4j:
    <<: *confined
    image: neo4j:5.26.30-community
    user: "7474:7474"
    # scripts/neo4j.py gives these settings to the tests' server too. In a name, _ is a dot and __ an underscore.
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?copy .env.example to .env, and set a password in it}
      NEO4J_server_config_strict__validation_enabled: "true"
      NEO4J_dbms_security_auth__enabled: "true"
      NEO4J_server_http_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      # It matches no plug-in. The image would ignore an empty list.
      NEO4J_dbms_security_procedures_allowlist: "none"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      # The casefile is the record, and old logs would keep what was erased.
      NEO4J_db_tx__log_rotation_retention__policy: "keep_none"
      NEO4J_server_memory_heap_initial__size: "${NEO4J_HEAP:-2g}"
      NEO4J_server_memory_heap_max__size: "${NEO4J_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "${NEO4J_PAGECACHE:-1g}"
      NEO4J_db_memory_transaction_max: "${NEO4J_TRANSACTION_MEMORY:-1g}"
    networks: [graph]
    volumes: ["neo4j-data:/data", "neo4j-logs:/logs"]
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/7687"]
      interval: 10s
      timeout: 5s
      start_period: 3m
    stop_grace_period: 1m

  # Whoever reaches Dask can run code in it, so it has a network of its own, and no workspace or password.
  scheduler:
    <<: *ringtrace
    profiles: [dask]
    entrypoint: [dask]
    command: [scheduler, --port, "8786", --no-dashboard]
    networks: [dask]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from distributed import Client; Client('tcp://127.0.0.1:8786', timeout=10).close()
      interval: 30s
      timeout: 20s
      start_period: 1m

  worker:
    <<: *ringtrace
    profiles: [dask]
    entrypoint: [dask]
    # Dask would allow it one core's share of the memory, which on many cores is less than torch takes.
    command:
      [worker, "tcp://scheduler:8786", --nthreads, "1", --memory-limit, 3GB, --worker-port, "8788", --no-dashboard]
    environment:
      OMP_NUM_THREADS: "1"
      POLARS_MAX_THREADS: "1"
    deploy:
      replicas: ${DASK_WORKERS:-2}
    networks: [dask]
    depends_on:
      scheduler:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import socket; socket.create_connection((socket.gethostname(), 8788), 5).close()
      interval: 30s
      timeout: 10s
      start_period: 1m

  # For `docker compose run --rm batch classify ...`. It is not started with the rest.
  batch:
    <<: *ringtrace
    profiles: [batch]
    restart: "no"
    command: [classify, --help]
    networks: [dask]
    volumes: ["results:/results", *inbox]

networks:
  graph:
    internal: true
  dask:
    internal: true

volumes:
  workspace:
  backups:
  results:
  neo4j-data:
  neo4j-logs:
