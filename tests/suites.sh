# shellcheck shell=bash
# The suites of tests/run: what each needs, what it fetches and what it runs.

basic_suites=(server grammars extension)
real_suites=(kernel workflows packages runners report neovim helix emacs vscode hosts macos windows)
# These compile everything again or fetch a model, so they run only when they are named.
slow_suites=(zig model)

programs_of() {
  case $1 in
    server) echo cargo cc git python3 pytest node openssl ;;
    grammars) echo npm ;;
    extension) echo cargo npm ;;
    kernel) echo cargo unshare ;;
    workflows) echo actionlint ;;
    packages) echo cargo npm python3 curl ;;
    runners) echo go rspec ;;
    report) echo npm chromium ;;
    neovim) echo nvim hx ;;
    helix) echo hx tmux ;;
    emacs) echo emacs ;;
    vscode) echo npm code-server chromium ;;
    hosts) echo npm git python3 pytest unshare ;;
    macos) echo cargo micromamba ;;
    windows) echo cargo micromamba wine x86_64-w64-mingw32-gcc ;;
    zig) echo cargo micromamba python3 readelf ;;
    model) echo llama-server python3 pytest ;;
  esac
}

# What a suite itself puts in the cache, the first time that it runs.
downloads_of() {
  case $1 in
    packages) echo "maturin, uv and pre-commit" ;;
    hosts) echo "Claude Code, Codex, Gemini CLI, OpenCode and Hermes, over a gigabyte in all" ;;
    macos) echo "a Rust compiler with the library for macOS" ;;
    windows) echo "Rust's library for Windows" ;;
    zig) echo "zig, glibc 2.17, and a Rust compiler with the library for macOS" ;;
    model) echo "SmolLM2-135M-Instruct, 270 MB, and the Python packages that convert it" ;;
  esac
}

# Why this system cannot run a suite, whatever is installed.
obstacle_to() {
  case $1 in
    kernel) unshare --user true 2>/dev/null || echo "this system allows no user namespace" ;;
    hosts) unshare --map-root-user --net true 2>/dev/null ||
      echo "this system allows no network namespace, and the agents never run without one" ;;
  esac
}

# The editors and agents get a copy outside the checkout, as a user has.
need_binary() {
  if [ -z "${SKILLSIGHT:-}" ]; then
    # As the tests build it, so that nothing is compiled twice.
    cargo test --quiet --locked --no-run
    cp "${CARGO_TARGET_DIR:-target}/debug/skillsight" "$scratch/skillsight"
    SKILLSIGHT=$scratch/skillsight
  fi

  [[ $SKILLSIGHT = /* ]] || SKILLSIGHT=$PWD/$SKILLSIGHT
  export SKILLSIGHT
}

run_server() {
  # OpenClaw's preset makes this folder, even for a stand-in.
  local locks=/tmp/openclaw-state-locks-$UID was_there=true
  [ -e "$locks" ] || was_there=false

  SKILLSIGHT_TEST_SESSIONS=${SKILLSIGHT_TEST_SESSIONS:-128} cargo test --locked
  $was_there || rmdir "$locks" 2>/dev/null || true

  cargo package --workspace --quiet --locked --allow-dirty --no-verify
}

run_grammars() { in_package syntaxes npm test; }

run_extension() {
  need_binary
  in_package editors/vscode node test/extension.mjs
}

# The tests that need a user namespace, or Landlock.
run_kernel() { cargo test --locked --test binary -- --ignored; }

run_workflows() { actionlint .github/workflows/*.yml; }

# The later suites use the program that this installs.
run_packages() {
  tests/packages/install-from-git "$scratch/installed"
  export SKILLSIGHT=$scratch/installed/bin/skillsight
  in_package editors/vscode "$PWD/tests/packages/run" "$@"
}

run_runners() {
  need_binary
  tests/runners
}

run_report() {
  need_binary
  in_package editors/vscode node test/report.mjs
}

run_neovim() {
  need_binary
  tests/editors/neovim
  tests/editors/queries neovim
}

run_helix() {
  need_binary
  tests/editors/helix
  tests/editors/queries helix
}

run_emacs() {
  need_binary
  tests/editors/emacs
}

run_vscode() {
  need_binary
  in_package editors/vscode "$PWD/tests/editors/vscode" "$@"
}

run_hosts() {
  need_binary
  tests/hosts/run "$@"
}

run_macos() { tests/packages/macos-check; }

run_windows() { tests/windows/run "$@"; }

run_zig() {
  tests/packages/old-glibc
  tests/packages/macos-link
}

run_model() {
  need_binary
  tests/model/run "$@"
}

# build_ahead SUITE...: editors and agents leave the processor idle for much of their time. This compiles in the gaps.
build_ahead() {
  local suite
  for suite; do
    case $suite in
      macos) nice -n 19 tests/packages/macos-check ;;
      windows) nice -n 19 tests/windows/cargo test --locked --no-run --package skillsight --test binary ;;
    esac
  done
}
