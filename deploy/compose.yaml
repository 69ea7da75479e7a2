# export REDIS_PASSWORD=$(openssl rand -hex 16)
# docker compose -f deploy/compose.yaml up --build --scale dealer=4
# docker compose -f deploy/compose.yaml exec coordinator barlang feed examples/players.csv
name: barlang

x-service: &service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  environment:
    BARLANG_REDIS_URL: redis://:${REDIS_PASSWORD:?choose a password}@redis:6379/0
    BARLANG_DEALERS: examples/dealers.csv

services:
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, /etc/redis.conf, --bind, 0.0.0.0, --requirepass, "${REDIS_PASSWORD}"]
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - data:/data
  coordinator:
    <<: *service
    command: [serve, coordinator]
  security:
    <<: *service
    command: [serve, security]
  dealer:
    <<: *service
    command: [serve, dealer]
    scale: 2
  aggregator:
    <<: *service
    command: [serve, aggregator]
    volumes: [logs:/den/logs]
  jobs:
    <<: *service
    command: [serve, jobs]
    volumes: [logs:/den/logs]
  web:
    <<: *service
    command: [serve, web, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]

volumes:
  data:
  logs:
