- name: Check the role's variables
  ansible.builtin.assert:
    that: [fleetfind_url | length > 0, fleetfind_rpm | length > 0]
    fail_msg: Set fleetfind_url to the gateway, and fleetfind_rpm to the file that `npm run rpm` built.
    quiet: true

- name: Copy the RPM
  ansible.builtin.copy:
    src: '{{ fleetfind_rpm }}'
    dest: /var/cache/fleetfind-agent.rpm
    mode: '0644'
  register: fleetfind_copied

- name: Look for the package
  ansible.builtin.command: rpm -q fleetfind-agent
  register: fleetfind_installed
  changed_when: false
  failed_when: false
  check_mode: false

- name: Read the RPM's version
  ansible.builtin.command: rpm -qp /var/cache/fleetfind-agent.rpm
  register: fleetfind_offered
  changed_when: false

# rpm, unlike yum and dnf, asks no repository. EL7's and EL8's are gone.
- name: Install the RPM
  ansible.builtin.command:
    argv: "{{ ['rpm', '-U', '--replacepkgs', '--oldpackage'] + fleetfind_rpm_options + ['/var/cache/fleetfind-agent.rpm'] }}"
  when: fleetfind_copied is changed or fleetfind_installed.stdout != fleetfind_offered.stdout
  changed_when: true

- name: Write the configuration
  ansible.builtin.copy:
    content: "{{ fleetfind_agent_config | combine({'dataDir': '/var/lib/fleetfind-agent'}) | to_nice_yaml }}"
    dest: /etc/fleetfind/agent.yaml
    owner: root
    group: fleetfind
    mode: '0640'
  notify: Restart the agent

# A host that was revoked stays out, even if this run has a fresh token.
- name: See whether the host has enrolled
  ansible.builtin.command: grep -qs '"enrolled"' /var/lib/fleetfind-agent/identity.json
  register: fleetfind_enrolled
  changed_when: false
  failed_when: false
  check_mode: false

# The token goes by standard input, since `environment` would put it on a command line.
- name: Enrol
  ansible.builtin.command:
    argv:
      - sh
      - -c
      - read -r FLEETFIND_JOIN_TOKEN && export FLEETFIND_JOIN_TOKEN && exec /usr/bin/fleetfind agent --join "$0" --enrol-only
      - '{{ fleetfind_url }}'
    stdin: '{{ fleetfind_join_token }}'
  when: fleetfind_enrolled.rc != 0
  register: fleetfind_enrolment
  failed_when: false
  no_log: true

- name: Say why enrolment failed
  ansible.builtin.fail:
    msg: '{{ fleetfind_enrolment.stderr | default(fleetfind_enrolment.msg) }}'
  when: fleetfind_enrolment.rc | default(0) != 0

- name: See whether systemd runs, as it does not while an image is built
  ansible.builtin.stat:
    path: /run/systemd/system
  register: fleetfind_systemd

- name: Start the agent
  ansible.builtin.systemd:
    name: fleetfind-agent
    enabled: true
    state: started
  when: fleetfind_systemd.stat.exists
