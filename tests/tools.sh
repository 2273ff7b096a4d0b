# shellcheck shell=bash
# Finds or installs the programs that tests drive. Sourced by tests/run and .ci/run.

tool_cache=${SKILLSIGHT_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skillsight-tests}

# Only the wanted program goes on PATH: code-server's folder has a Node of its own.
PATH="$PATH:$tool_cache/bin"
export npm_config_cache=$tool_cache/npm npm_config_update_notifier=false PIP_CACHE_DIR=$tool_cache/pip

has() { command -v "$1" >/dev/null; }

# source_of PROGRAM: `pip`, `conda` or `apt`, and then its packages. Nothing, if only the user can install it.
source_of() {
  case $1 in
    pytest) echo pip pytest==9.2.0 ;;
    nvim | code-server | actionlint | tmux) echo conda "$1" ;;
    hx) echo conda helix ;;
    llama-server) echo conda llama.cpp ;;
    chromium) echo apt chromium ;;
    emacs) echo apt emacs-nox elpa-eglot elpa-markdown-mode ;;
    go) echo apt golang-go ;;
    rspec) echo apt ruby ruby-minitest ruby-rspec ;;
    wine) echo apt wine wine64 ;;
    x86_64-w64-mingw32-gcc) echo apt gcc-mingw-w64-x86-64-win32 ;;
  esac
}

# conda_create PREFIX PACKAGE...
conda_create() {
  micromamba create --quiet --yes --root-prefix "$tool_cache/mamba" --override-channels --channel conda-forge --prefix "$@" ||
    { echo "micromamba could not install ${*:2}" >&2 && return 1; }
}

# install_in_cache PROGRAM: does nothing for one that comes from elsewhere.
install_in_cache() {
  local program=$1 kind package prefix
  read -r kind package <<<"$(source_of "$program")"
  prefix=$tool_cache/${package%%=*}
  mkdir -p "$tool_cache/bin"

  if [ "$kind" = pip ]; then
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install --quiet --disable-pip-version-check "$package"
  elif [ "$kind" = conda ] && has micromamba; then
    conda_create "$prefix" "$package"
  else
    return 0
  fi

  printf '#!/bin/sh\nPATH="%s/bin:$PATH" exec "%s/bin/%s" "$@"\n' "$prefix" "$prefix" "$program" >"$tool_cache/bin/$program"
  chmod +x "$tool_cache/bin/$program"
}

# install_on_system PACKAGE...
install_on_system() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")

  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# in_package FOLDER COMMAND...: runs the command there. A run installs each package once, child scripts included.
in_package() {
  if [[ " ${SKILLSIGHT_INSTALLED:-} " != *" $1 "* ]]; then
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
    export SKILLSIGHT_INSTALLED="${SKILLSIGHT_INSTALLED:-} $1"
  fi
  (cd "$1" && "${@:2}")
}
