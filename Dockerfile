# For amd64 and arm64: docker buildx build --platform linux/amd64,linux/arm64 .
FROM mambaorg/micromamba:2 AS micromamba

FROM golang:1.26-bookworm AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /src
# The libraries and modules change seldom, so they get a layer of their own.
COPY Makefile environment.yml go.mod go.sum ./
RUN make env && go mod download
COPY . .
RUN make install PREFIX=/usr/local DESTDIR=/out

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
 && useradd --system --uid 8420 facelive && install -d -m 700 -o facelive /data
COPY --from=build /out/ /
USER facelive
ENV FACELIVE_DATA_DIR=/data XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 8420/tcp 8420/udp
ENTRYPOINT ["facelive"]
CMD ["run", "--listen", ":8420"]
