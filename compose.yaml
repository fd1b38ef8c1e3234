# One machine, with separate processes. Put POSTGRES_PASSWORD (letters and digits) and any JANGBU_* setting in .env.
x-jangbu: &jangbu
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    JANGBU_DATA_DIR: /data
    JANGBU_DATABASE_URL: postgres://jangbu:${POSTGRES_PASSWORD:?set it in .env}@postgres/jangbu
    JANGBU_BROKER_URL: redis://redis/0
  volumes: [data:/data]
  depends_on: [postgres, redis]

services:
  web:
    <<: *jangbu
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s
  worker:
    <<: *jangbu
    command: [worker]
  sweeper:
    <<: *jangbu
    command: [sweeper]
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: jangbu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
