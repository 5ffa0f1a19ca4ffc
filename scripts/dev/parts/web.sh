# The web pages in real Chromium.

OUTSIDE_PARTS+=" web"

web_needs() {
  have chromium || apt_install Chromium chromium fonts-liberation
  need_node_modules tests/team
  need_node_modules tests/web
}

web_steps() {
  step "web pages" node_tests 2 'tests/web/*.test.js'
}
