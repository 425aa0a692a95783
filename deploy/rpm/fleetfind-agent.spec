# Packs the tree that build.mjs lays out. Run `npm run rpm`, not rpmbuild.

# What EL7's rpm can read.
%global _binary_payload w6.gzdio
%global _build_id_links none
%global debug_package %{nil}
%global __os_install_post %{nil}
%global units /usr/lib/systemd/system

Name: fleetfind-agent
Version: %{fleetfind_version}
Release: 1
Summary: Makes this host searchable by fleetfind
License: MIT and Apache-2.0 and Unicode-3.0 and Zlib and Unlicense and GPL-3.0-only WITH GCC-exception-3.1
# Its own libraries must never stand in for the system's.
AutoReqProv: no
Requires: glibc >= 2.17, systemd, util-linux
Requires(pre): shadow-utils

%description
The fleetfind agent, with its own Node.js and ripgrep. It only reads files,
only dials out, and needs no network to install.

%install
mkdir -p "%{buildroot}"
cp -a "%{tree}/." "%{buildroot}"

%pre
getent group fleetfind >/dev/null || groupadd -r fleetfind
getent passwd fleetfind >/dev/null ||
  useradd -r -g fleetfind -d /var/lib/fleetfind-agent -s /sbin/nologin -c 'fleetfind agent' fleetfind

%post
if [ "$(systemctl --version | sed -n '1s/^systemd \([0-9]*\).*/\1/p')" -lt 232 ]; then
  for unit in fleetfind-agent fleetfind-agent@; do
    mkdir -p "%{units}/$unit.service.d"
    ln -sf /usr/lib/fleetfind-agent/old-systemd.conf "%{units}/$unit.service.d/"
  done
fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || :
  if [ "$(cat /proc/sys/fs/inotify/max_user_watches)" -lt 1048576 ]; then
    sysctl -q -p /usr/lib/sysctl.d/30-fleetfind-agent.conf || :
  fi
fi

%preun
if [ "$1" = 0 ]; then
  systemctl disable --quiet fleetfind-agent.service || :
  if [ -d /run/systemd/system ]; then systemctl stop fleetfind-agent.service 'fleetfind-agent@*' || :; fi
fi

%postun
if [ "$1" = 0 ]; then rm -rf "%{units}/fleetfind-agent.service.d" "%{units}/fleetfind-agent@.service.d"; fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || :
  if [ "$1" != 0 ]; then systemctl try-restart fleetfind-agent.service 'fleetfind-agent@*' || :; fi
fi

%files
%defattr(-, root, root, 0755)
/usr/bin/fleetfind
/usr/lib/fleetfind-agent
/usr/lib/sysctl.d/30-fleetfind-agent.conf
%{units}/fleetfind-agent.service
%{units}/fleetfind-agent@.service
%license /usr/share/licenses/fleetfind-agent
%dir /etc/fleetfind
%config(noreplace) %attr(0640, root, fleetfind) /etc/fleetfind/agent.yaml
%dir %attr(0700, fleetfind, fleetfind) /var/lib/fleetfind-agent
