# Both check the whole workspace, since a change in one file can break a route in another.

# Builds skillsight from this repository on first use, with the cargo on PATH. pre-commit's own Rust
# support cannot install from a Cargo workspace.
- id: skillsight
  name: skillsight
  description: Check agent skills and their resolvers
  entry: .ci/pre-commit-check
  language: script
  pass_filenames: false
  always_run: true

# Uses the skillsight on PATH.
- id: skillsight-system
  name: skillsight
  description: Check agent skills and their resolvers
  entry: skillsight check
  language: system
  pass_filenames: false
  always_run: true
