# shellcheck shell=bash
# Sourced by the tests of terminal editors and of runners: a copy of the demo, an empty home, and the server on PATH.
set -euo pipefail

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir -p "$scratch/bin" "$scratch/home"
ln -s "$(realpath "${SKILLSIGHT:?name the server binary}")" "$scratch/bin/skillsight"
cp -R "$repository/fixtures/demo" "$scratch/demo"
mkdir "$scratch/demo/.git"
cd "$scratch/demo"

export HOME="$scratch/home" PATH="$scratch/bin:$PATH"
export XDG_CONFIG_HOME="$HOME/config" XDG_DATA_HOME="$HOME/data" XDG_STATE_HOME="$HOME/state" XDG_CACHE_HOME="$HOME/cache"

# Two skills in Claude Code's own folder: one that it lists, and one that a key hides.
add_host_skills() {
  mkdir -p .claude/skills/{harbour,release}
  printf '%s\n' --- 'name: harbour' 'description: Finds a free berth at the harbour.' --- '' 'Ask the office.' \
    >.claude/skills/harbour/SKILL.md
  printf '%s\n' --- 'name: release' 'description: Tags a version.' 'disable-model-invocation: true' --- '' 'Tag it.' \
    >.claude/skills/release/SKILL.md
}

# The scaffold has written each missing kind of test and left the existing one whole, and the
# rename has then moved the skill and everything that names it.
assert_scaffolded_and_renamed() {
  local skill=skills/meeting-rooms
  test ! -e skills/room-booking
  grep -qx 'name: meeting-rooms' "$skill/SKILL.md"
  grep -qF '| `skills/meeting-rooms/SKILL.md` |' skills/RESOLVER.md
  grep -qE '"expected_skill": ?"meeting-rooms"' "$skill/routing-eval.jsonl"
  grep -q SKILLIFY_STUB "$skill"/tests/*integration*.py
  grep -q SKILLIFY_STUB "$skill"/tests/*e2e*.py
  cmp "$skill/tests/test_rooms.py" "$repository/fixtures/demo/skills/room-booking/tests/test_rooms.py"
}
