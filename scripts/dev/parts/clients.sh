# The official MCP SDKs and the conformance scenarios.

OUTSIDE_PARTS+=" clients"

clients_needs() { need_node_modules tests/clients; }

clients_steps() {
  step "TypeScript clients and conformance" \
    node --test --test-timeout=600000 --test-concurrency=1 --test-reporter=spec 'tests/clients/*.test.js'
  step "Python client" "$VENV/python" -m unittest discover -s tests/clients
}
