# Each `need_` function finds a tool or gets it. What is not a system package goes in $CACHE.

CACHE=${DAYSHIFT_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dayshift-dev}
RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
NODE_VERSION=22.22.3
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
  ((EUID == 0)) || { have sudo && sudo -p "To install $1, sudo needs your password: " true; } ||
    die "Missing: $1." "Installing it takes root, which sudo did not give. Have it installed, then try again."
  [[ -n $APT_UPDATED ]] || as_root apt-get update -qq >&2 || say "Using the old package lists"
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
  rust_is_ready && return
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
  cargo "$1" --version >/dev/null 2>&1 && return
  if have rustup; then rustup component add "$2" >&2; else apt_install "$2" "$3"; fi
}

need_rustfmt() { need_cargo_tool fmt rustfmt rustfmt-web; }

need_clippy() { need_cargo_tool clippy clippy rust-web-clippy; }

need_cargo_deny() {
  need_rust
  have cargo-deny || conda_install cargo-deny "$CARGO_DENY_VERSION" ||
    cargo install --locked --quiet "cargo-deny@$CARGO_DENY_VERSION"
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
    [[ -x $LLVM/llvm-cov ]] && return
  done
  if conda_install llvm-tools "${version%.*}"; then
    LLVM=$(dirname "$(command -v llvm-cov)")
  elif have rustup && rustup component add llvm-tools >&2; then
    LLVM=$component
  else
    apt_install "llvm-cov $major" "llvm-$major"
  fi
}

need_node() {
  have node && have npm && at_least "$(node -p process.versions.node)" 22 && return
  conda_install nodejs "$NODE_VERSION" ||
    die "Missing: Node.js 22 or newer, with npm. The MCP conformance suite needs it." \
      "Debian 12 and Ubuntu 24.04 package an older one. Do one of these, then try again:" \
      "- install Node.js from nodejs.org, or with: snap install node --classic --channel=22" \
      "- install micromamba, and this script will get Node.js with it"
}

# need_node_modules FOLDER: installs what the folder's lock file pins.
need_node_modules() {
  need_node
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed-from" && return
  say "Installing the npm packages of $1"
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund >&2)
  cp "$1/package-lock.json" "$1/node_modules/.installed-from"
}

python_is_ready() {
  python3 -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# need_venv REQUIREMENTS...: sets VENV to the programs of an environment with those packages.
need_venv() {
  python_is_ready || apt_install "Python 3.11 or newer" python3 python3-venv ca-certificates
  python_is_ready || die "Missing: Python 3.11 or newer, as python3, with its venv module."
  local folder
  folder=$CACHE/python-$({ python3 -VV && cat "$@"; } | cksum | cut -d ' ' -f 1)
  VENV=$folder/bin
  [[ -e $folder/.complete ]] && return
  say "Installing the Python packages of $*"
  python3 -m venv --clear "$folder"
  "$VENV/pip" install -q --disable-pip-version-check "${@/#/--requirement=}" >&2
  touch "$folder/.complete"
}

# need_venv_of FOLDER: the packages that the folder's scripts pin, or else the common ones.
need_venv_of() {
  local files=("$1"/*requirements.txt)
  [[ -e ${files[0]} ]] || files=(scripts/requirements.txt)
  need_venv "${files[@]}"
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

need_shellcheck() { have shellcheck || apt_install ShellCheck shellcheck; }

need_postgres() {
  have openssl || apt_install OpenSSL openssl
  have initdb || [[ -x $(pg_config --bindir 2>/dev/null)/initdb ]] ||
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install PostgreSQL postgresql
}

need_pgbouncer() { have pgbouncer || [[ -x /usr/sbin/pgbouncer ]] || apt_install PgBouncer pgbouncer; }

need_redis() { have redis-server || apt_install Redis redis-server; }

need_deploy_tools() {
  have systemd-analyze || apt_install systemd-analyze systemd
  have buildah || apt_install Buildah buildah
  docker compose version >/dev/null 2>&1 || have docker-compose ||
    conda_install docker-compose "$COMPOSE_VERSION" ||
    apt_install "Docker Compose" docker-compose python3-setuptools
}

# Cargo's target folder, wherever its settings put it.
target_folder() {
  cargo metadata --no-deps --format-version=1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}
