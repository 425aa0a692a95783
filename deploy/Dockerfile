# From the top of the checkout: docker build -f deploy/Dockerfile --target gateway .   (or --target agent)

FROM node:24-bookworm-slim AS package
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp && npm install --global --ignore-scripts /tmp/fleetfind-*.tgz

FROM quay.io/centos/centos:stream9 AS agent
RUN dnf install -y bzip2 libatomic libstdc++ xz zstd && dnf clean all
COPY --from=package /usr/local/bin/node /usr/local/bin/node
COPY --from=package /usr/local/lib/node_modules/fleetfind /usr/local/lib/node_modules/fleetfind
RUN ln -s ../lib/node_modules/fleetfind/dist/fleetfind.js /usr/local/bin/fleetfind
ENV FLEETFIND_DATA_DIR=/var/lib/fleetfind-agent
VOLUME /var/lib/fleetfind-agent
ENTRYPOINT ["fleetfind"]
CMD ["agent"]

FROM node:24-bookworm-slim AS gateway
COPY --from=package /usr/local/lib/node_modules/fleetfind /usr/local/lib/node_modules/fleetfind
RUN ln -s ../lib/node_modules/fleetfind/dist/fleetfind.js /usr/local/bin/fleetfind
USER node
EXPOSE 8080
ENTRYPOINT ["fleetfind"]
CMD ["gateway", "--listen", "0.0.0.0"]
