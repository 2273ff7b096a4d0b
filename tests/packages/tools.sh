# shellcheck shell=bash
# The toolchains that only packaging needs. Each function puts one first on PATH.

# shellcheck source=tests/tools.sh
source tests/tools.sh

# use_python_tools REQUIREMENTS...: installs those files into one environment.
use_python_tools() {
  local venv=$tool_cache/packaging
  [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${@/#/--requirement=}"

  PATH=$venv/bin:$PATH
}

# A standard library works only with its own compiler, and conda-forge has none for macOS at 1.95.
use_rust_for_macos() {
  local version=1.96.0 host prefix
  host=$(rustc --print host-tuple)
  prefix=$tool_cache/rust-$version-for-macos

  # Without its dependencies, which are a whole C toolchain.
  [ -d "$prefix/lib/rustlib/aarch64-apple-darwin" ] ||
    conda_create "$prefix" --no-deps "rust=$version" "rust-std-$host=$version" "rust-std-aarch64-apple-darwin=$version"

  PATH=$prefix/bin:$PATH
}
