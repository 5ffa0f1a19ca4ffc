# The examples and links of the README and docs/.

OUTSIDE_PARTS+=" manual"

manual_needs() {
  (need_venv_of tests/manual)
  need_postgres
  local tool
  for tool in curl faketime git jq; do
    have "$tool" || apt_install "$tool" "$tool"
  done
}

manual_tests() {
  need_venv_of tests/manual
  scripts/with-postgres "$VENV/python" -m unittest discover -s tests/manual
}

manual_steps() { step "the manual's examples and links" manual_tests; }
