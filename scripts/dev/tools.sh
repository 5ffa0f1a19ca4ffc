# Each `need_` function finds a tool or gets it. What is not a system package goes in $CACHE.

CACHE=${DAYSHIFT_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dayshift-dev}
RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
COMPOSE_VERSION=5.5.1
CARGO_DENY_VERSION=0.19.0
CALLER_PATH=$PATH
APT_UPDATED=""

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# apt_prepare WHAT: updates the package lists once, or says that WHAT must be installed by hand.
apt_prepare() {
  have apt-get || die "Missing: $1." "Install it with your package manager, then try again."
  if ((EUID != 0)) && ! sudo -p "To install $1, sudo needs your password: " true; then
    die "Missing: $1." "Installing it takes root, which sudo did not give. Have it installed, then try again."
  fi
  if [[ -n $APT_UPDATED ]]; then return; fi
  as_root apt-get update -qq >&2 || say "Using the old package lists"
  APT_UPDATED=yes
}

# apt_install WHAT PACKAGE...
apt_install() {
  local what=$1
  shift
  apt_prepare "$what (on Debian and Ubuntu: $*)"
  say "Installing $what: $*"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null ||
    die "Missing: $what." "apt-get could not install: $*"
}

apt_offers() { apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null; }

# conda_install PACKAGE VERSION [MORE...]: puts a conda-forge package on PATH. Fails without micromamba.
conda_install() {
  local prefix=$CACHE/$1-$2
  if [[ ! -e $prefix/.complete ]]; then
    have micromamba || return 1
    say "Installing $1 $2 in $prefix"
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" -c conda-forge "$1=$2" "${@:3}" >&2 || return 1
    touch "$prefix/.complete"
  fi
  PATH=$prefix/bin:$PATH
}

# at_least HAVE WANT: compares two versions.
at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

rust_is_ready() {
  have cargo && at_least "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" "$RUST_VERSION"
}

need_rust() {
  have cc || apt_install "a C compiler" gcc libc6-dev
  have cargo || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  if rust_is_ready; then return; fi
  if ! have rustup; then
    apt_prepare "Rust $RUST_VERSION or newer (rustup installs it without root)"
    # Debian 12 has no rustup, but keeps a current compiler for its browsers.
    if apt_offers rustup; then
      apt_install Rust rustup ca-certificates
    else
      apt_install Rust rustc-web cargo-web ca-certificates
    fi
  fi
  if have rustup; then
    # The user's default toolchain is left as it is.
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
    rust_is_ready || rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update >&2
  fi
  hash -r
  rust_is_ready || die "Missing: Rust $RUST_VERSION or newer." "Install it with rustup, then try again."
}

# need_cargo_tool SUBCOMMAND RUSTUP_COMPONENT DEBIAN_PACKAGE
need_cargo_tool() {
  need_rust
  if cargo "$1" --version >/dev/null 2>&1; then return; fi
  if have rustup; then rustup component add "$2" >&2; else apt_install "$2" "$3"; fi
}

need_rustfmt() { need_cargo_tool fmt rustfmt rustfmt-web; }

need_clippy() { need_cargo_tool clippy clippy rust-web-clippy; }

need_cargo_deny() {
  need_rust
  if have cargo-deny; then return; fi
  if conda_install cargo-deny "$CARGO_DENY_VERSION"; then return; fi
  local folder=$CACHE/built-cargo-deny-$CARGO_DENY_VERSION
  if [[ ! -x $folder/bin/cargo-deny ]]; then
    say "Building cargo-deny in $folder. That takes a few minutes."
    cargo install --locked --quiet --root "$folder" "cargo-deny@$CARGO_DENY_VERSION"
  fi
  PATH=$folder/bin:$PATH
}

# Sets LLVM to the folder of an llvm-cov and llvm-profdata that read this compiler's profiles.
need_llvm() {
  need_rust
  local version major component
  version=$(rustc -vV | sed -n 's/^LLVM version: //p')
  major=${version%%.*}
  component=$(dirname "$(rustc --print target-libdir)")/bin
  # Debian's compiler links to the profiling runtime of its LLVM, which is packaged apart.
  if [[ $(rustc --print sysroot) == /usr && ! -d /usr/lib/llvm-$major/lib/clang/$major/lib ]]; then
    apt_install "LLVM's profiling runtime" "libclang-rt-$major-dev"
  fi
  for LLVM in "$component" "/usr/lib/llvm-$major/bin"; do
    if [[ -x $LLVM/llvm-cov ]]; then return; fi
  done
  if conda_install llvm-tools "${version%.*}"; then
    LLVM=$(dirname "$(command -v llvm-cov)")
  elif have rustup && rustup component add llvm-tools >&2; then
    LLVM=$component
  else
    apt_install "llvm-cov $major" "llvm-$major"
  fi
}

# What the programs outside the default build need, to be built and tested.
need_system_libraries() {
  need_desktop_libraries
  need_voice_libraries
}

need_desktop_libraries() {
  [[ $(uname) == Linux ]] || return 0
  pkg-config --exists webkit2gtk-4.1 dbus-1 2>/dev/null ||
    apt_install "WebKitGTK's headers" libwebkit2gtk-4.1-dev libdbus-1-dev pkg-config
}

need_voice_libraries() {
  have cmake || apt_install CMake cmake
  have make || apt_install Make make
  have c++ || apt_install "a C++ compiler" g++
  [[ $(uname) == Linux ]] || return 0
  have espeak-ng || apt_install "eSpeak NG" espeak-ng
  have pkg-config || apt_install pkg-config pkg-config
  pkg-config --exists alsa || apt_install "ALSA's headers" libasound2-dev
}

# The programs that the Rust tests run, other than servers.
need_rust_test_tools() {
  have git || apt_install git git
  have ps || apt_install ps procps
  have script || apt_install script bsdutils
  have ssh || apt_install ssh openssh-client
}

need_shellcheck() { have shellcheck || apt_install ShellCheck shellcheck; }

need_postgres() {
  have openssl || apt_install OpenSSL openssl
  if have initdb || [[ -x $(pg_config --bindir 2>/dev/null)/initdb ]]; then return; fi
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install PostgreSQL postgresql
}

need_pgbouncer() { have pgbouncer || [[ -x /usr/sbin/pgbouncer ]] || apt_install PgBouncer pgbouncer; }

need_redis() { have redis-server || apt_install Redis redis-server; }

# Cargo's target folder, wherever its settings put it.
target_folder() {
  cargo metadata --no-deps --format-version=1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}
