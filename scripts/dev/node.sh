# Node.js, and the packages of package.json.

NODE_VERSION=22.22.3
NPM_VERSION=10.9.8
NODE_CHECKSUMS="\
bca9e31a700eb62c1100002af484dd5bb5ef42cec78c8a4962767568af10f95f  node-linux-x64-22.22.3.tgz
84e19d7542ce788e3ab244fbf33487cdca73a4e9584a3bbec17adca67e8f53eb  node-linux-arm64-22.22.3.tgz
3e68f9b5fcaf1a94ba0e37e6a565c920b2be6bd98998c50970385d6a692af780  npm-10.9.8.tgz"
NPM_BIN=$ROOT/node_modules/.bin

# Debian 12 and Ubuntu 24.04 package Node.js 18, but their npm can fetch a newer one into $1.
# It fetches npm too, since theirs runs only on their Node.js.
fetch_node() (
  local package
  case $(uname -sm) in
    "Linux x86_64") package=node-linux-x64 ;;
    "Linux aarch64") package=node-linux-arm64 ;;
    *) die "Missing: Node.js 22 or newer, with npm." "Install it, then try again." ;;
  esac
  have npm || apt_install "npm, to fetch Node.js 22" npm ca-certificates
  say "Installing Node.js $NODE_VERSION in $1"
  rm -rf "$1"
  mkdir -p "$1/lib/node_modules/npm"
  cd "$1" || exit
  npm pack --loglevel=error "$package@$NODE_VERSION" "npm@$NPM_VERSION" >/dev/null
  sha256sum --check --quiet --ignore-missing <<<"$NODE_CHECKSUMS" ||
    die "The Node.js or npm that was fetched is not the pinned one."
  tar -xf "$package-$NODE_VERSION.tgz" --strip-components=1 package/bin/node package/LICENSE
  tar -xf "npm-$NPM_VERSION.tgz" --strip-components=1 -C lib/node_modules/npm
  ln -s ../lib/node_modules/npm/bin/npm-cli.js bin/npm
  rm ./*.tgz
  touch .complete
)

need_node() {
  if have node && have npm && at_least "$(node -p process.versions.node)" 22; then return; fi
  if conda_install nodejs "$NODE_VERSION"; then return; fi
  local folder=$CACHE/node-$NODE_VERSION
  [[ -e $folder/.complete ]] || fetch_node "$folder"
  PATH=$folder/bin:$PATH
}

# install_node_modules usual|all NPM_FLAG: a copy of the lock file records what is installed.
install_node_modules() {
  need_node
  if cmp -s package-lock.json node_modules/.installed-all; then return; fi
  if cmp -s package-lock.json "node_modules/.installed-$1"; then return; fi
  say "Installing the npm packages ($1)"
  npm ci --no-audit --no-fund "$2" >&2
  cp package-lock.json "node_modules/.installed-$1"
}

need_node_modules() { install_node_modules usual --omit=dev; }

# With the real agents, Backlog.md and CLDR, which take nearly 2 GB.
need_all_node_modules() { install_node_modules all --include=dev; }
