# The HTTP API against its OpenAPI document, by Schemathesis.

OUTSIDE_PARTS+=" api"

# In a subshell, so that VENV stays the common one.
api_needs() { (need_venv_of tests/api); }

check_api() {
  need_venv_of tests/api
  "$VENV/python" -B tests/api/check.py
}

api_steps() { step "the API against its document" check_api; }
