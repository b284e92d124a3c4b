FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build

FROM debian:bookworm-slim
# Chromium's sandbox needs namespaces that a container is not given by default, so the container takes its place.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-cjk tesseract-ocr tesseract-ocr-chi-sim tini \
 && rm -rf /var/lib/apt/lists/* \
 && echo 'export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --no-sandbox"' > /etc/chromium.d/container \
 && useradd --create-home --uid 10001 errand \
 && install -d -o errand -g errand -m 700 /data
COPY --from=build /src/bin/errand /usr/local/bin/errand
USER 10001
ENV ERRAND_HOME=/data ERRAND_HEADLESS=true ERRAND_LISTEN=0.0.0.0:7327
WORKDIR /data
VOLUME /data
EXPOSE 7327
ENTRYPOINT ["tini", "--", "errand"]
CMD ["serve"]
