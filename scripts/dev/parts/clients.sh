# The official MCP SDKs and the conformance scenarios.

OUTSIDE_PARTS+=" clients"

clients_needs() { need_node_modules tests/clients; }

clients_steps() {
  step "TypeScript clients and conformance" \
    node_tests 1 'tests/clients/*.test.js'
  step "Python client" "$VENV/python" -m unittest discover -s tests/clients
}
