FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/kb \
 && /opt/kb/bin/pip install --no-cache-dir /source

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libgomp1 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 kb
COPY --from=build /opt/kb /opt/kb
ENV PATH=/opt/kb/bin:$PATH KB_HOME=/home/kb/base
USER kb
WORKDIR /input
ENTRYPOINT ["kb"]
CMD ["--help"]
