# PostgreSQL for SUCRE, which only this machine can reach:
#
#     docker compose up --detach --wait
#     export SUCRE_DB=postgresql://sucre:sucre@127.0.0.1:5432/sucre
#
# The default password is for development. To choose one, set SUCRE_POSTGRES_PASSWORD before the
# first start: the volume keeps it from then on.
#
# The profile `cluster` adds a Dask scheduler and its workers:
#
#     docker compose --profile cluster up --detach --wait --scale worker=4
#     sucre decode ... --scheduler tcp://127.0.0.1:8786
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

  scheduler:
    profiles: [cluster]
    build: .
    command: dask scheduler --port 8786 --no-dashboard
    ports:
      # Whoever reaches a scheduler can run any code on its workers.
      - "127.0.0.1:${SUCRE_SCHEDULER_PORT:-8786}:8786"

  worker:
    profiles: [cluster]
    build: .
    command: dask worker tcp://scheduler:8786 --nthreads 1 --no-dashboard
    environment:
      # The command's URL names the server as the host sees it.
      SUCRE_WORKER_POSTGRES: postgres:5432
    scale: 2
    depends_on:
      scheduler:
        condition: service_started
      postgres:
        condition: service_healthy

volumes:
  postgres-data:
