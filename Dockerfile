# The scheduler and workers of docker-compose.yml. Python must be the minor version that runs the
# `sucre` command, since work is sent to them pickled.
ARG PYTHON=3.11
FROM python:${PYTHON}-slim

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY pyproject.toml README.md ./
COPY sucre sucre
COPY features features
COPY migrations migrations
RUN pip install --no-cache-dir '.[dask,spacy]' && python -m spacy download en_core_web_sm

RUN useradd --create-home sucre
USER sucre
WORKDIR /home/sucre
