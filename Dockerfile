# An image with the static program and nothing else: see docs/install.md.
FROM docker.io/library/rust:1.95 AS build
WORKDIR /source
COPY . .
RUN cargo rustc --release --locked -p tlcrs --bin tlcrs -- -C target-feature=+crt-static -C strip=symbols \
    && install -D target/release/tlcrs /image/usr/bin/tlcrs \
    && install -d -m 1777 /image/tmp /image/specs

FROM scratch
COPY --from=build /image /
ENV XDG_CACHE_HOME=/tmp
WORKDIR /specs
ENTRYPOINT ["/usr/bin/tlcrs"]
