# A team's server: sign-in with a real identity server, roles, remote clients and replicas.

OUTSIDE_PARTS+=" team"

team_needs() {
  need_node_modules
  need_postgres
  need_redis
  have nginx || [[ -x /usr/sbin/nginx ]] || apt_install nginx nginx
  have git || apt_install git git
  have script || apt_install script bsdutils
  have pgrep || apt_install pgrep procps
}

team_steps() {
  step "team server" node_tests 1 'tests/team/*.test.js'
}
