# Checks that are expected to fail. One that starts to pass fails the run.
server:
  # These two call a tool named `test_missing_capability`. No tool here needs a client capability.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # This calls a test tool that asks the user a question. No tool here asks one.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  # This calls a test tool that logs. Dayshift sends no log messages over MCP.
  - server-stateless:sep-2575-server-no-log-without-loglevel
