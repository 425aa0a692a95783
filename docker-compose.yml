# A whole fleet on one machine: Redis, two gateways behind nginx, and CentOS Stream agents.
#   printf 'FLEETFIND_ADMIN_TOKEN=%s\nFLEETFIND_REDIS_PASSWORD=%s\n' $(openssl rand -hex 32) $(openssl rand -hex 32) > .env
#   docker compose up --build --scale agent=5
# Then open https://localhost:8443 and sign in with the admin token.
name: fleetfind

x-admin-token: &admin-token '${FLEETFIND_ADMIN_TOKEN:?make one with openssl rand -hex 32 and put it in .env}'

x-gateway-image: &gateway-image
  build: { context: ., dockerfile: deploy/Dockerfile, target: gateway }
  init: true

services:
  # The CA's key stays in a volume of its own. Only Redis's user and root can read the server's key.
  certificates:
    <<: *gateway-image
    user: root
    entrypoint: [sh, -ec]
    command:
      - |
        fleetfind certificate /ca nginx redis localhost 127.0.0.1
        install -m 644 /ca/ca.crt /ca/server.crt /tls
        install -m 600 -o 999 /ca/server.key /tls
    volumes: ['ca:/ca', 'tls:/tls']

  redis:
    image: valkey/valkey:8
    user: '999'
    environment:
      PASSWORD: '${FLEETFIND_REDIS_PASSWORD:?make one with openssl rand -hex 32 and put it in .env}'
    entrypoint: [sh, -ec]
    # The configuration goes by standard input, which keeps the password off the command line.
    command:
      - |
        exec valkey-server - <<END
        port 0
        tls-port 6379
        tls-cert-file /tls/server.crt
        tls-key-file /tls/server.key
        tls-auth-clients no
        requirepass "$$PASSWORD"
        dir /data
        appendonly yes
        save ""
        maxmemory 2gb
        maxmemory-policy noeviction
        END
    healthcheck:
      test: 'REDISCLI_AUTH=$$PASSWORD valkey-cli --tls --cacert /tls/ca.crt ping | grep -q PONG'
      interval: 2s
      retries: 60
    volumes: ['redis:/data', 'tls:/tls:ro']
    depends_on:
      certificates: { condition: service_completed_successfully }
    restart: unless-stopped

  gateway:
    <<: *gateway-image
    command: [gateway, --listen, 0.0.0.0, --behind-proxy]
    scale: 2
    # Any other setting, such as a model's.
    env_file: [{ path: .env, required: false }]
    environment:
      FLEETFIND_ADMIN_TOKEN: *admin-token
      FLEETFIND_REDIS_URL: 'rediss://:${FLEETFIND_REDIS_PASSWORD}@redis:6379'
      FLEETFIND_REDIS_CA: /tls/ca.crt
      FLEETFIND_TLS_CA: /tls/ca.crt
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      retries: 24
    volumes: ['tls:/tls:ro']
    read_only: true
    cap_drop: [ALL]
    depends_on:
      redis: { condition: service_healthy }
    restart: unless-stopped

  nginx:
    image: nginx:1.28
    ports: ['127.0.0.1:8443:443']
    volumes:
      - ./deploy/nginx/fleetfind.conf:/etc/nginx/conf.d/default.conf:ro,z
      - ./deploy/nginx/compose-gateways.conf:/etc/nginx/conf.d/gateways.conf:ro,z
      - tls:/etc/fleetfind/tls:ro
    healthcheck:
      test: curl -fsS --cacert /etc/fleetfind/tls/ca.crt https://localhost/api/health
      interval: 5s
      retries: 24
    depends_on:
      gateway: { condition: service_healthy }
    restart: unless-stopped

  # Runs at every `docker compose up`, so agents added later find a fresh token. They never see the admin's.
  join-token:
    <<: *gateway-image
    user: root
    environment:
      FLEETFIND_URL: https://nginx
      FLEETFIND_TOKEN: *admin-token
      FLEETFIND_CA: /tls/ca.crt
    entrypoint: [sh, -ec]
    command:
      - |
        umask 077
        fleetfind join-token --token-only > /join/token.new
        mv /join/token.new /join/token
    volumes: ['tls:/tls:ro', 'join:/join']
    depends_on:
      nginx: { condition: service_healthy }

  agent:
    build: { context: ., dockerfile: deploy/Dockerfile, target: agent }
    init: true
    scale: 3
    entrypoint: [sh, -ec]
    # An enrolled agent is given no token, or a restart would undo its revocation.
    command:
      - |
        grep -qs '"enrolled"' "$$FLEETFIND_DATA_DIR/identity.json" || export FLEETFIND_JOIN_TOKEN="$$(cat /join/token)"
        exec fleetfind agent --join https://nginx
    volumes: ['join:/join:ro']
    read_only: true
    cap_drop: [ALL]
    cap_add: [DAC_READ_SEARCH]
    mem_limit: 1g
    stop_grace_period: 1m
    depends_on:
      join-token: { condition: service_completed_successfully }
    restart: unless-stopped

volumes:
  ca:
  tls:
  redis:
  join:
