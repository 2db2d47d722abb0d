# Neo4j from its official image, and kb as a loader beside it. See docs/server.md.
name: japanese-isa-kb

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${KB_NEO4J_PASSWORD:?choose a password of at least 8 characters, without a slash}
      NEO4J_server_memory_heap_max__size: ${KB_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${KB_NEO4J_PAGE_CACHE:-1g}
      NEO4J_db_checkpoint_interval_time: 1m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      # The image reads every NEO4J_* variable as a setting, so these two are set only here.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"
      interval: 15s
      timeout: 30s
      retries: 5
      start_period: 2m

  kb:
    # The profile keeps `up` from starting it; `run` does.
    profiles: [loader]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      KB_NEO4J_URI: bolt://neo4j:7687
      KB_NEO4J_USER: neo4j
      KB_NEO4J_PASSWORD: ${KB_NEO4J_PASSWORD}
    volumes:
      - home:/home/kb
      - ${KB_INPUT:-.}:/input:ro

volumes:
  graph:
  home:
