# The web pages in real Chromium and Firefox.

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

need_firefox() {
  if have firefox-esr || have firefox; then return; fi
  apt_install Firefox firefox-esr
}

web_needs() {
  team_needs
  need_chromium
  need_firefox
}

web_steps() {
  step "web pages" node_tests 2 'tests/web/*.test.js'
}
