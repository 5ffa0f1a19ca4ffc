# Clippy for Windows and macOS, from Linux. Nothing is linked or run.

# The oldest release, from ours on, for which conda-forge has both standard libraries.
CROSS_RUST_VERSION=1.96.0

cross_target() {
  case $1 in
    windows) echo x86_64-pc-windows-msvc ;;
    macos) echo aarch64-apple-darwin ;;
    *) die "There is no system '$1'." "Choose from: windows macos" ;;
  esac
}

need_cross_rust() {
  local targets=("$(cross_target windows)" "$(cross_target macos)") libraries
  need_clippy
  libraries=("${targets[@]/#/rust-std-}")
  libraries+=("rust-std-$(host_target)")
  if conda_install rust "$CROSS_RUST_VERSION" --no-deps "${libraries[@]/%/=$CROSS_RUST_VERSION}"; then
    return
  fi
  have rustup || die "Missing: Rust's libraries for Windows and macOS." "Install rustup or micromamba."
  rustup target add "${targets[@]}" >&2
}

# cross_clippy TARGET
cross_clippy() {
  local stand_in=$ROOT/scripts/dev/no-compiler built clang_headers
  built=$(target_folder)/cross
  if [[ $1 == *windows* ]]; then
    # whisper.cpp's ready-made bindings do not fit Windows. Leaving the checkout's settings behind
    # has them generated, for which FILE is all that is needed of the system's headers.
    dpkg -s libclang-dev >/dev/null 2>&1 || apt_install libclang libclang-dev
    mkdir -p "$built/include"
    echo 'typedef struct _iobuf FILE;' >"$built/include/stdio.h"
    clang_headers=(/usr/lib/llvm-*/lib/clang/*/include/stdbool.h)
    export BINDGEN_EXTRA_CLANG_ARGS="-ffreestanding -I '$built/include' -I ${clang_headers[0]%/*}"
    cd ..
  fi
  # DOCS_RS is how whisper.cpp's crate is told not to run CMake.
  env "CC_$1=$stand_in" "AR_$1=$stand_in" DOCS_RS=1 \
    cargo clippy --locked --keep-going --manifest-path "$ROOT/Cargo.toml" --workspace \
    --target "$1" --target-dir "$built" -- -D warnings
}

task_cross() {
  local system
  (($#)) || set -- windows macos
  for system; do cross_target "$system" >/dev/null; done
  need_cross_rust
  for system; do step "clippy for $system" cross_clippy "$(cross_target "$system")"; done
  summary
}
