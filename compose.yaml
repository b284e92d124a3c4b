# The service, two workers and PostgreSQL. Put POSTGRES_PASSWORD into a file .env beside this one.
x-errand: &errand
  build: .
  restart: unless-stopped
  shm_size: 1gb
  environment:
    ERRAND_DATABASE: postgres://errand@database/errand
    PGPASSWORD: ${POSTGRES_PASSWORD:?put it into .env}
    ERRAND_MODEL:
    ERRAND_MODEL_URL:
    ERRAND_MODEL_KEY:
    ERRAND_CONTEXT:
    ERRAND_CALLS:
  # With this, a model's server on the host is at http://host.docker.internal:PORT on Linux too.
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    database:
      condition: service_healthy

services:
  errand:
    <<: *errand
    ports: ["127.0.0.1:7327:7327"]
    volumes: ["home:/data"]
  worker:
    <<: *errand
    command: [worker]
    deploy:
      replicas: 2
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: errand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it into .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=errand]
      interval: 3s

volumes:
  home:
  database:
