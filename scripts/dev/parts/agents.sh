# The real Codex, Gemini CLI and OpenCode, against a scripted model.

OUTSIDE_PARTS+=" agents"

agents_needs() {
  need_all_node_modules
  have git || apt_install git git
}

agents_steps() { step "real agents" node_tests 1 'tests/agents/*.test.js'; }
