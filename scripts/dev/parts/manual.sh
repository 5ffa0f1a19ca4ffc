# The examples and links of the README and docs/.

OUTSIDE_PARTS+=" manual"

manual_needs() {
  need_python manual
  need_postgres
  local tool
  for tool in curl faketime git jq; do
    have "$tool" || apt_install "$tool" "$tool"
  done
}

manual_tests() { with_python manual scripts/with-postgres python -m unittest discover -s tests/manual; }

manual_steps() { step "the manual's examples and links" manual_tests; }
