# Installing by each route of docs/install.md, and using the programs as a new user who is not root.

OUTSIDE_PARTS+=" install"

LARGEST_CRATE_BYTES=10000000

# crates published|programs: names of the workspace's crates.
crates() { with_python base python -m workspace "$1"; }

install_needs() {
  need_python base
  desktop_needs
  director_needs
  have git || apt_install git git
  have espeak-ng || apt_install "eSpeak NG" espeak-ng
  have man || apt_install man man-db
  have zsh || apt_install Zsh zsh
  have fish || apt_install fish fish
}

# new_prefix: sets INSTALL_PREFIX to a temporary folder that anyone may read. It ends with its step.
new_prefix() {
  umask 022
  INSTALL_PREFIX=$(mktemp -d "/tmp/dayshift install.XXXXXX")
  trap 'rm -rf "$INSTALL_PREFIX"' EXIT
  chmod 755 "$INSTALL_PREFIX"
}

# use_installed FILE...: runs those files of tests/install on what is installed in $INSTALL_PREFIX.
use_installed() {
  DAYSHIFT_PREFIX=$INSTALL_PREFIX node_tests 1 "${@/#/tests/install/}"
}

# files_to_package FOLDER: all but what a test run may leave behind.
files_to_package() {
  ls README.md LICENSE-*
  cd "$1" && sources '*' | cut -c 3- | grep -Ev '\.(profraw|snap\.new|pending-snap)$'
}

# package_crates FOLDER: writes the .crate files there, and checks that each holds what it must.
package_crates() {
  local name crate missing packages=()
  rm -rf "${1:?}/package"
  # Online, it would ask the registry about every dependency for each crate.
  cargo fetch --quiet --locked --target "$(host_target)"
  for name in $(crates published); do packages+=(--package "$name"); done
  cargo package --quiet --frozen "${packages[@]}" --no-verify --allow-dirty --target-dir "$1"
  for name in $(crates published); do
    crate=$(compgen -G "$1/package/$name-[0-9]*.crate") || die "$name was not packaged."
    (($(wc -c <"$crate") < LARGEST_CRATE_BYTES)) || die "$name is too large for crates.io."
    missing=$(comm -23 <(files_to_package "crates/$name" | sort -u) <(tar -tf "$crate" | cut -d / -f 2- | sort))
    [[ -z $missing ]] || die "The package of $name lacks:" "$missing"
  done
}

# cargo_install ARGUMENTS...: with only the two settings that the manual gives for whisper.cpp.
cargo_install() {
  WHISPER_DONT_GENERATE_BINDINGS=1 GGML_LLAMAFILE=ON \
    cargo install --locked --root "$INSTALL_PREFIX" "${INSTALL_FLAGS[@]}" "$@"
}

check_git_route() {
  new_prefix
  # shellcheck disable=SC2046 # It is a list of names.
  cargo_install --git "file://$ROOT" --rev "$(git rev-parse HEAD)" $(crates programs)
  use_installed programs.test.js
}

# The unpacked crates find one another by a patch, where published ones would use the registry.
check_crates_route() {
  local unpacked=$CACHE/unpacked-crates crate name
  new_prefix
  package_crates "$INSTALL_TARGET"
  rm -rf "$unpacked"
  mkdir -p "$unpacked"
  cp Cargo.lock "$unpacked"
  printf '[workspace]\nresolver = "3"\nmembers = ["dayshift*"]\n[patch.crates-io]\n' >"$unpacked/Cargo.toml"
  for crate in "$INSTALL_TARGET"/package/*.crate; do
    name=${crate##*/}
    name=${name%-[0-9]*}
    mkdir "$unpacked/$name"
    # With today's dates, or Cargo would take an earlier build for this one.
    tar -xmf "$crate" -C "$unpacked/$name" --strip-components=1
    echo "$name = { path = \"$name\" }" >>"$unpacked/Cargo.toml"
  done
  cargo update --quiet --workspace --manifest-path "$unpacked/Cargo.toml"
  for name in $(crates programs); do cargo_install --path "$unpacked/$name"; done
  use_installed programs.test.js
}

# check_archive FILE: its checksum is in SHA256SUMS beside it.
check_archive() {
  local line
  new_prefix
  line=$(cd "$(dirname "$1")" && sha256sum "${1##*/}")
  grep -qxF "$line" "$(dirname "$1")/SHA256SUMS" || die "$1 does not match the SHA256SUMS beside it."
  tar -xf "$1" -C "$INSTALL_PREFIX" --strip-components=1 --no-overwrite-dir
  use_installed archive.test.js programs.test.js
}

check_archive_route() {
  build_archive "$INSTALL_PROFILE" "$INSTALL_TARGET/dist"
  check_archive "$INSTALL_TARGET"/dist/*.tar.gz
}

task_check-install() {
  local routes=() archive="" route
  INSTALL_PROFILE=release
  while (($#)); do
    case $1 in
      --debug) INSTALL_PROFILE=debug ;;
      git | crates | archive) routes+=("$1") ;;
      *.tar.gz) archive=$(cd "$CALLER_FOLDER" && realpath -e -- "$1") ;;
      *) die "There is no route '$1'." "Choose from: git crates archive, or give a .tar.gz file" ;;
    esac
    shift
  done
  [[ -n $archive || ${#routes[@]} != 0 ]] || routes=(git crates archive)
  install_needs
  [[ -z $archive ]] || step "${archive##*/}" check_archive "$archive"
  ((${#routes[@]} == 0)) || prepare_install_builds
  for route in "${routes[@]}"; do step "install from $route" "check_${route}_route"; done
  summary
}

prepare_install_builds() {
  need_rust
  need_system_libraries
  INSTALL_TARGET=$(target_folder)/check-install
  # Built apart, since a whisper.cpp for this processor alone must never reach a release archive.
  INSTALL_FLAGS=(--target-dir "$INSTALL_TARGET" --config "build.build-dir='$INSTALL_TARGET'")
  # With the checkout's own settings, what is already built serves.
  [[ $INSTALL_PROFILE == release ]] ||
    INSTALL_FLAGS=(--debug --target-dir "$(target_folder)" --config "$ROOT/.cargo/config.toml"
      --config profile.dev.debug=false)
}

check_test_archive() {
  need_test_archive
  check_archive "$COVERAGE"/dist/*.tar.gz
}

install_steps() {
  step "the packaged crates" package_crates "$COVERAGE"
  step "the archive, as a new user" check_test_archive
}
