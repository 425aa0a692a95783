- name: Restart the agent
  ansible.builtin.command: systemctl try-restart fleetfind-agent.service fleetfind-agent@*
  when: fleetfind_systemd.stat.exists
