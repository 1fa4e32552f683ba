x-currencicombo: &currencicombo
  build: .
  environment:
    # The address in the browser. The console's changes are refused from any other.
    PUBLIC_URL: ${PUBLIC_URL:-http://127.0.0.1:8080}
    DATABASE_URL: postgres://currencicombo@postgres/currencicombo
    # Apart from the URL, where some of a password's characters would need encoding.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    # With no value here, each is passed on from the shell or from .env, if it is set there.
    OIDC_ISSUER:
    OIDC_CLIENT_ID:
    OIDC_CLIENT_SECRET:
    OIDC_TRUST_EMAIL:
    SMTP_URL:
    MAIL_FROM:
    MAIL_SIGN_IN:
    BANK_URL:
    BANK_TOKEN:
    BANK_TENANT:
    WEBHOOK_ALLOW_PRIVATE:
    LOG_LEVEL:
  volumes:
    # The SSH and PGP keys of connections to banks.
    - ./keys:/keys:ro

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: currencicombo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username currencicombo
      interval: 2s
      retries: 30
    restart: unless-stopped

  migrate:
    <<: *currencicombo
    command: migrate
    depends_on:
      postgres: { condition: service_healthy }

  service:
    <<: *currencicombo
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      migrate: { condition: service_completed_successfully }
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:8080/ready').then(({ ok }) => process.exit(ok ? 0 : 1))",
        ]
      interval: 10s
      start_period: 30s
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  postgres:
