# The HTTP API against its OpenAPI document, by Schemathesis.

OUTSIDE_PARTS+=" api"

api_needs() { need_python api; }

task_api-search() {
  need_release_build
  with_python api python tests/api/check.py "$@"
}

api_steps() { step "the API against its document" with_python api python tests/api/check.py; }
