# Two processes on PostgreSQL. docs/scaling.md shows how to start and upgrade them.
name: tictactoe-postgres

x-bot: &bot
  build: ..
  image: tictactoe-bot
  env_file: ../.env
  environment:
    # These outrank .env. The password travels by itself, so it may hold any character.
    TTT_DATABASE_URL: postgresql://tictactoe@postgres/tictactoe
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    TTT_NETWORK: fann
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  # Handing over takes about six seconds for each shard.
  stop_grace_period: 2m

services:
  # The replicas are two services because Compose would restart those of one service together.
  bot-a: *bot
  bot-b: *bot
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tictactoe
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tictactoe]
      interval: 5s
    restart: unless-stopped

volumes:
  postgres:
