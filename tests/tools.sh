# shellcheck shell=bash
# Finds or installs the programs that tests drive. Sourced by tests/run and .ci/run.

tool_cache=${SKILLSIGHT_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skillsight-tests}
skipped=()

# Only the wanted program goes on PATH: code-server's folder has a Node of its own.
PATH="$PATH:$tool_cache/bin"

# conda_create PREFIX PACKAGE...
conda_create() {
  micromamba create --quiet --yes --root-prefix "$tool_cache/mamba" --override-channels --channel conda-forge --prefix "$@"
}

install_from_conda() {
  local program=$1 package=$2 prefix=$tool_cache/$2
  command -v micromamba >/dev/null || return 1
  echo "Installing $package into $prefix"
  conda_create "$prefix" "$package" || return 1
  mkdir -p "$tool_cache/bin"
  printf '#!/bin/sh\nPATH="%s/bin:$PATH" exec "%s/bin/%s" "$@"\n' "$prefix" "$prefix" "$program" >"$tool_cache/bin/$program"
  chmod +x "$tool_cache/bin/$program"
}

# This changes the system, so it is for root alone, as in a container.
install_from_apt() {
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null || return 1
  echo "Installing $1"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

provide() {
  command -v "$1" >/dev/null && return
  case $1 in
    nvim | code-server | actionlint) install_from_conda "$1" "$1" ;;
    pytest) install_from_conda pytest pytest || install_from_apt python3-pytest ;;
    node | npm) install_from_conda node nodejs && install_from_conda npm nodejs ;;
    hx) install_from_conda hx helix ;;
    llama-server) install_from_conda llama-server llama.cpp ;;
    openssl) install_from_conda openssl openssl ;;
    emacs) install_from_apt emacs-nox elpa-eglot elpa-markdown-mode --no-install-recommends ;;
    go) install_from_apt golang-go --no-install-recommends ;;
    rspec) install_from_apt ruby ruby-minitest ruby-rspec --no-install-recommends ;;
    wine) install_from_apt wine wine64 --no-install-recommends ;;
    x86_64-w64-mingw32-gcc) install_from_apt gcc-mingw-w64-x86-64-win32 --no-install-recommends ;;
    tmux) install_from_apt tmux || install_from_conda tmux tmux ;;
    chromium) install_from_apt chromium ;;
    *) return 1 ;;
  esac
}

# in_package FOLDER COMMAND...: runs the command there. A run installs each package once, child scripts included.
in_package() {
  if [[ " ${SKILLSIGHT_INSTALLED:-} " != *" $1 "* ]]; then
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error)
    export SKILLSIGHT_INSTALLED="${SKILLSIGHT_INSTALLED:-} $1"
  fi
  (cd "$1" && "${@:2}")
}

skip() {
  skipped+=("$1")
  echo "!!! SKIPPED $1" >&2
}

# suite NAME "PROGRAM..." COMMAND...: runs the command, or notes the program that it lacks.
suite() {
  local name=$1 programs=$2 program
  shift 2
  for program in $programs; do
    if ! provide "$program"; then
      skip "$name: $program is not on PATH and could not be installed"
      return
    fi
  done
  echo "== $name"
  "$@"
  echo "== $name passed"
}

report_skips() {
  [ ${#skipped[@]} = 0 ] && return
  printf '\n!!! SKIPPED %s' "${skipped[@]}" >&2
  printf '\n!!! Provide what is missing (micromamba installs most programs), and run again.\n' >&2
  # In CI a skip is a failure.
  [ -z "${CI:-}" ]
}
