# Both check the whole workspace, since a change in one file can break a route in another.
# Without `stages` they would run for every kind of git hook, and could fail a checkout.

# On first use, downloads the release's archive, or compiles a revision that has none. pre-commit's own
# Python and Rust support would always compile.
- id: skillsight
  name: skillsight
  description: Check agent skills and their resolvers
  entry: .ci/pre-commit-check
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

# Uses the skillsight on PATH.
- id: skillsight-system
  name: skillsight
  description: Check agent skills and their resolvers
  entry: skillsight check --tracked
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
