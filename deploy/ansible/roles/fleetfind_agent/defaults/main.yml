# Required: the gateway, and the RPM's path on the control machine.
fleetfind_url: ''
fleetfind_rpm: ''
# Needed only by hosts that have not enrolled yet.
fleetfind_join_token: "{{ lookup('env', 'FLEETFIND_JOIN_TOKEN') }}"
fleetfind_rpm_options: []
# Any keys of agent.yaml, such as name, roots, labels and secrets.
fleetfind_agent_config: {}
