# One image for the web, the clock and the workers. docs/operating.md says how to run it.
ARG PYTHON=python:3.13-slim

FROM ${PYTHON} AS build
RUN python -m venv /opt/hotpod
COPY requirements.txt /source/
RUN /opt/hotpod/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN /opt/hotpod/bin/pip install --no-cache-dir --no-deps /source

FROM ${PYTHON}
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home hotpod \
    && install --directory --owner=hotpod --mode=700 /data
COPY --from=build /opt/hotpod /opt/hotpod
ENV PATH=/opt/hotpod/bin:$PATH HOTPOD_DATA=/data HOTPOD_LOG_FORMAT=json HOTPOD_LOG_LEVEL=info
USER hotpod
WORKDIR /data
EXPOSE 8000
CMD ["hotpod", "serve", "--host", "0.0.0.0", "--no-admin-link"]
