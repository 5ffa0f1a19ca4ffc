# The web pages in real Chromium.

OUTSIDE_PARTS+=" web"

# Ubuntu has Chromium only as a snap, so there Playwright gets its own build, and apt its libraries.
fetch_chromium() {
  "$NPM_BIN/playwright-core" install --with-deps --no-shell chromium >&2
  ln -sf "$(node -p 'require("playwright-core").chromium.executablePath()')" "$1/chromium"
}

need_chromium() {
  local folder=$CACHE/chromium
  PATH=$PATH:$folder
  if have chromium; then return; fi
  apt_prepare Chromium
  if apt_offers chromium; then
    apt_install Chromium chromium fonts-liberation
  else
    mkdir -p "$folder"
    fetch_chromium "$folder"
  fi
}

web_needs() {
  need_node_modules
  need_chromium
}

web_steps() {
  step "web pages" node_tests 2 'tests/web/*.test.js'
}
