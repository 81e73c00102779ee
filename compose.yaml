services:
  bot:
    build: .
    env_file: .env
    environment:
      # These outrank .env, whose values are meant for a checkout.
      TTT_DATA_DIR: /data
      TTT_NETWORK: fann
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 20s

volumes:
  data:
