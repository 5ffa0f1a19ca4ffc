# mcp-web, from the release archive, in a real window.

OUTSIDE_PARTS+=" desktop"

desktop_needs() {
  need_node_modules
  need_packaging_tools
  local tool
  for tool in WebKitWebDriver Xvfb dbus-daemon dunst openbox wmctrl xdotool desktop-file-validate; do
    have "$tool" || apt_install "a desktop to test on" webkit2gtk-driver xvfb dbus dunst openbox \
      wmctrl xdotool desktop-file-utils fonts-dejavu-core
  done
  # dunstctl reads the notifications through these.
  have busctl || apt_install busctl systemd
  have dbus-send || apt_install dbus-send dbus
}

need_test_archive() { [[ -e $COVERAGE/dist/SHA256SUMS ]] || make_archive "$COVERAGE" "$COVERAGE/dist"; }

unpack_archive() {
  need_test_archive
  cd "$COVERAGE/dist" || return
  mkdir unpacked
  tar -xf dayshift-*.tar.gz -C unpacked --strip-components=1
}

desktop_steps() {
  step "the release archive" unpack_archive
  DAYSHIFT_PREFIX=$COVERAGE/dist/unpacked step "the desktop app" \
    node_tests 1 'tests/desktop/*.test.js'
}
