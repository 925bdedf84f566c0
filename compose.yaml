# Warpost with PostgreSQL. Put DISCORD_TOKEN and POSTGRES_PASSWORD in .env: see docs/hosting.md.
services:
  warpost:
    build: .
    restart: unless-stopped
    stop_grace_period: 15s
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put the token of the bot in .env}
      DATABASE_URL: postgres://warpost:${POSTGRES_PASSWORD}@database/warpost
    volumes:
      - backups:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: warpost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password of letters and digits in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "warpost"]
      interval: 5s
      retries: 12

volumes:
  backups:
  database:
