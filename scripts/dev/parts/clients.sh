# The official MCP SDKs and the conformance scenarios.

OUTSIDE_PARTS+=" clients"

clients_needs() {
  need_node_modules
  need_python clients
}

clients_steps() {
  step "TypeScript clients and conformance" node_tests 1 'tests/clients/*.test.js'
  step "Python client" python_tests clients tests/clients
}
