#!/bin/sh
# Installs what `npm run test:deploy` needs, on Debian or Ubuntu, as root. micromamba must be on PATH already.
set -eu
packages='ansible-core busybox-static cpio git iproute2 rpm systemd'
if [ "$(dpkg-query -W -f='${db:Status-Status}\n' $packages 2>&1 | sort -u)" != installed ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
fi
