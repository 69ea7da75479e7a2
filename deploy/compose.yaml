# From the project's folder, with Compose 2.24 or newer:
#   echo "REDIS_PASSWORD=$(openssl rand -hex 16)" >> .env
#   docker compose --env-file .env -f deploy/compose.yaml up --build --scale dealer=4
# Then, in any terminal:
#   docker compose -f deploy/compose.yaml exec coordinator barlang feed examples/players.csv
name: barlang

x-service: &service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  # So Redis stops last, after the aggregator has written its checkpoint.
  depends_on: [redis]
  # Settings come from .env, and the files that it names from the project's folder.
  env_file:
    - path: ../.env
      required: false
  environment:
    BARLANG_REDIS_URL: redis://:${REDIS_PASSWORD:-}@redis:6379/0
    BARLANG_LOG_DIR: /den/logs
  working_dir: /project
  volumes:
    - ..:/project:ro
    # The den itself: its log and its checkpoint. `down --volumes` deletes it.
    - logs:/den/logs

services:
  redis:
    image: redis:7
    restart: unless-stopped
    environment:
      REDIS_PASSWORD: ${REDIS_PASSWORD:-}
    # The container asks for the password, since Compose would ask for it at every command.
    command:
      - sh
      - -c
      - >-
        exec docker-entrypoint.sh redis-server /etc/redis.conf --bind 0.0.0.0
        --requirepass "$${REDIS_PASSWORD:?put one in .env, and start with --env-file .env}"
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - data:/data
  coordinator:
    <<: *service
    command: [serve, coordinator, --default-dealers, examples/dealers.csv]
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
  jobs:
    <<: *service
    command: [serve, jobs]
  web:
    <<: *service
    command: [serve, web, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
  lobby:
    <<: *service
    command: [serve, lobby, --lobby-host, 0.0.0.0, --lobby-port, "5021"]
    ports: ["${BARLANG_LOBBY_HOST:-127.0.0.1}:5021:5021"]

volumes:
  data:
  logs:
