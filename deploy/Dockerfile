# Build from the repository's root: docker build -f deploy/Dockerfile -t dayshift .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo install --locked --path crates/dayshift --root /out && mkdir /out/data

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin/dayshift /usr/local/bin/
COPY --from=build --chown=10001:10001 /out/data /var/lib/dayshift
ENV DAYSHIFT_HOME=/var/lib/dayshift DAYSHIFT_LISTEN=0.0.0.0:7420
USER 10001:10001
WORKDIR /var/lib/dayshift
VOLUME /var/lib/dayshift
EXPOSE 7420
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["/usr/local/bin/dayshift", "health"]
ENTRYPOINT ["/usr/local/bin/dayshift"]
CMD ["serve"]
