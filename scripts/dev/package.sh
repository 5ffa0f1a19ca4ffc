# The release archive, and the files that go with each program.

PROGRAMS=(dayshift director mcp-web dayshift-voice)

need_packaging_tools() {
  have help2man || apt_install help2man help2man
  need_python base
}

host_target() { rustc -vV | sed -n 's/^host: //p'; }

# add_desktop_entry PREFIX COMMAND: what puts mcp-web in a desktop's menu.
add_desktop_entry() {
  local entry=$1/share/applications/mcp-web.desktop line
  mkdir -p "${entry%/*}" "$1/share/icons/hicolor/scalable/apps"
  while IFS= read -r line; do
    [[ $line != Exec=* ]] || line=Exec=$2
    printf '%s\n' "$line"
  done <crates/dayshift-desktop/packaging/mcp-web.desktop >"$entry"
  cp crates/dayshift-web/assets/icon.svg "$1/share/icons/hicolor/scalable/apps/mcp-web.svg"
}

# stage_release BUILT PREFIX: lays out the programs in the folder BUILT as an installation.
stage_release() {
  local built=$1 prefix=$2 share=$2/share program
  mkdir -p "$prefix/bin" "$share"/{man/man1,doc/dayshift} \
    "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
  for program in "${PROGRAMS[@]}"; do
    install -m 755 "$built/$program" "$prefix/bin/$program"
    help2man --no-info --name="$("$built/$program" --help | head -n 1)" \
      --output="$share/man/man1/$program.1" "$built/$program"
  done
  "$built/dayshift" completions bash >"$share/bash-completion/completions/dayshift"
  "$built/dayshift" completions zsh >"$share/zsh/site-functions/_dayshift"
  "$built/dayshift" completions fish >"$share/fish/vendor_completions.d/dayshift.fish"
  # In their own folders, where the links lead.
  cp -R --parents README.md CHANGELOG.md ARCHITECTURE.md NOTICE.md LICENSE-* docs crates/*/data/NOTICE-*.md \
    "$share/doc/dayshift"
  with_python base python scripts/licences.py "$(host_target)" >"$share/doc/dayshift/LICENSES-OF-CRATES.txt"
  add_desktop_entry "$prefix" mcp-web
}

# make_archive BUILT FOLDER: writes the archive and its checksum there.
make_archive() {
  local name
  name=dayshift-$("$1/dayshift" --version | cut -d ' ' -f 2)-$(host_target)
  rm -rf "${2:?}"/dayshift-*
  stage_release "$1" "$2/$name"
  (
    cd "$2" || exit
    tar --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX -cf - "$name" |
      gzip -n >"$name.tar.gz"
    rm -rf "$name"
    sha256sum "$name.tar.gz" >SHA256SUMS
  )
  say "Wrote $2/$name.tar.gz"
}

# build_archive release|debug FOLDER
build_archive() {
  cargo build --locked --profile "${1/debug/dev}" --workspace --bins
  make_archive "$(target_folder)/$1" "$2"
}

task_package() {
  [[ $(uname) == Linux ]] || die "The release archive is made on Linux only." "Here, run: ./dev install"
  need_rust
  need_system_libraries
  need_packaging_tools
  build_archive release "$(target_folder)/dist"
}
