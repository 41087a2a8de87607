# From the top of the checkout: docker build --file deploy/Dockerfile --tag holdover-server .
FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package holdover-server

FROM debian:bookworm-slim
COPY --from=build /source/target/release/holdover-server /usr/local/bin/
RUN install --directory --owner 10001 --group 10001 --mode 700 /data
USER 10001:10001
ENV HOLDOVER_DATA_DIR=/data
VOLUME /data
EXPOSE 27115/udp 27116/udp
ENTRYPOINT ["holdover-server"]
