# FLEETFIND_JOIN_TOKEN=... ansible-playbook -i INVENTORY deploy/ansible/agents.yml \
#   -e fleetfind_url=https://find.example.com -e fleetfind_rpm=$PWD/fleetfind-agent-0.1.0-1.x86_64.rpm
- name: Make hosts searchable by fleetfind
  hosts: all
  become: true
  gather_facts: false
  roles:
    - fleetfind_agent
