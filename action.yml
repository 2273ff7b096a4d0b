name: skillsight
description: Check a tree of agent skills, and annotate what is wrong

inputs:
  paths:
    description: Show only what is in these files or folders, one to a line
    default: .
  strict:
    description: Fail on warnings too (true or false)
    default: "false"
  baseline:
    description: A file from --write-baseline, whose findings are hidden
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF
    default: ""
  against:
    description: Review only what has changed since this commit. Give an empty text to check everything
    default: ${{ github.event.pull_request.base.sha }}
  working-directory:
    description: The folder to run in, to which the other paths are relative
    default: .

runs:
  using: composite
  steps:
    - name: Install skillsight
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: sh "$GITHUB_ACTION_PATH/packaging/install" "$ACTION_REPOSITORY" "$ACTION_REF" "$RUNNER_TEMP/skillsight"

    # A checkout is shallow by default, and only the history tells a path that has moved from an example.
    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GIT_TERMINAL_PROMPT: "0"
        INPUT_AGAINST: ${{ inputs.against }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository 2> /dev/null)" = true ]; then
          git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$(git rev-parse HEAD)" ||
            echo "::warning::The history could not be fetched, so stale paths go unseen. Check out with fetch-depth: 0."
        fi
        # A checkout of a pull request's own head lacks the commits that its base has gained since.
        if [[ "$INPUT_AGAINST" =~ ^[0-9a-f]{40,}$ ]] && ! git cat-file -e "$INPUT_AGAINST" 2> /dev/null; then
          git fetch --quiet --no-tags --no-recurse-submodules origin "$INPUT_AGAINST" || true
        fi

    - name: Check skills
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs go through the environment: in the script's text they would be run.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_AGAINST: ${{ inputs.against }}
      run: |
        skillsight="$RUNNER_TEMP/skillsight/bin/skillsight"
        arguments=()
        case "$INPUT_STRICT" in
          true) arguments+=(--strict) ;;
          false) ;;
          *) echo "::error::strict must be true or false"; exit 2 ;;
        esac
        if [ -n "$INPUT_BASELINE" ]; then arguments+=("--baseline=$INPUT_BASELINE"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$INPUT_PATHS"
        if [ -n "$INPUT_SARIF_FILE" ]; then
          # It has the old findings too, or their alerts would close. Findings fail the step below.
          "$skillsight" check --format sarif "${arguments[@]}" > "$INPUT_SARIF_FILE" || [ $? -eq 1 ] || exit 2
        fi
        if [ -n "$INPUT_AGAINST" ]; then arguments=("--against=$INPUT_AGAINST" "${arguments[@]}"); fi
        "$skillsight" check --format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ] || exit 2
        "$skillsight" check --format github "${arguments[@]}"
