# /etc/fleetfind/agent.yaml. After a change: systemctl restart fleetfind-agent

dataDir: /var/lib/fleetfind-agent

# All that may be searched on this host. No gateway or admin can widen it.
# Default: /etc, /home, /data, /opt, /srv, /usr/local, /var/log, /var/www and /usr/lib/os-release.
#roots:
#  - /etc
#  - /var/log

# Changes to the list of files whose contents are withheld.
#secrets:
#  add: ['/srv/app/config/*.yml']
#  allow: []

# Read once, at enrolment. Later an admin changes labels on the console's Fleet page.
#name: web-01
#labels:
#  role: web

# Searches at once in each process, until an admin sets another number there.
#concurrency: 4
