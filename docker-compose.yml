# PostgreSQL for SUCRE, which only this machine can reach:
#
#     docker compose up --detach --wait
#     export SUCRE_DB=postgresql://sucre:sucre@127.0.0.1:5432/sucre
#
# The default password is for development. To choose one, set SUCRE_POSTGRES_PASSWORD before the
# first start: the volume keeps it from then on.
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sucre
      POSTGRES_PASSWORD: ${SUCRE_POSTGRES_PASSWORD:-sucre}
      POSTGRES_DB: sucre
      POSTGRES_INITDB_ARGS: --encoding=UTF8
    ports:
      - "127.0.0.1:${SUCRE_POSTGRES_PORT:-5432}:5432"
    volumes:
      - postgres-data:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=sucre", "--dbname=sucre"]
      interval: 2s
      timeout: 5s
      retries: 30

volumes:
  postgres-data:
