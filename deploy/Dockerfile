# From the top of the checkout: docker build --file deploy/Dockerfile --tag holdover-server .
# scripts/image puts a folder of its own in the place of the first stage, and so pulls nothing.

# Not the slim image, which lacks the C++ compiler that meshopt needs.
FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN scripts/image /out

FROM scratch
COPY --from=build /out/holdover-server /usr/local/bin/
COPY --from=build --chown=10001:10001 /out/data /data
COPY --from=build /out/licences /usr/share/doc/holdover
USER 10001:10001
ENV HOLDOVER_DATA_DIR=/data
VOLUME /data
# The only place that can be written, so that is where `--record replays` should lead.
WORKDIR /data
EXPOSE 27115/udp 27116/udp
ENTRYPOINT ["/usr/local/bin/holdover-server"]
