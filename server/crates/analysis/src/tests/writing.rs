//! Faults in the text of a skill, its pages and its scripts.

use crate::testing::{Tree, check};

#[track_caller]
fn check_body(body: &str, expected: &[&str]) {
    check(&format!("-- skills/a/ --\n---\n{body}\n"), expected);
}

#[test]
fn a_tag_is_stray_only_if_nothing_opens_it() {
    check_body("Steep.</content>\n</invoke>", &["warning stray-markup skills/a/SKILL.md: </content>"]);
    for fine in ["<Tea hot>\n</tea>", "End with </answer>", "```\n</a>\n```", "---\nNote: hot\n---"] {
        check_body(fine, &[]);
    }
    check_body("\n---\nname: b\n---", &["warning stray-markup skills/a/SKILL.md: ---"]);
}

#[test]
fn invisible_characters_with_a_job_are_not_hidden_text() {
    for run in ["\u{e0068}\u{e0069}", "\u{202e}", "\u{200b}", "\u{e0100}\u{e0101}\u{e0102}\u{e0103}"] {
        check_body(&format!("St{run}eep."), &[&format!("warning hidden-text skills/a/SKILL.md: {run}")]);
    }
    check_body(
        "👨\u{200d}🍳 1\u{fe0f}\u{20e3} 🏴\u{e0067}\u{e0062}\u{e007f} می\u{200c}روم \u{200b}``` [\u{200b}](#)",
        &[],
    );

    let script =
        |code| format!("-- skills/a/ --\n---\nSee `scripts/go.py`.\n-- skills/a/scripts/go.py --\n{code}\n");
    check(&script("# \u{202e}"), &["warning hidden-text skills/a/scripts/go.py: \u{202e}"]);
    check(&script("strip('\u{feff}')"), &[]);
}

#[test]
fn what_follows_a_nested_fence_is_still_read() {
    let fence = "info unclosed-fence skills/a/SKILL.md: ```";
    let body =
        "```md\n```sh\ngo\n```\n[sample](x.md)\n```\n\n# Pour\n\nRead [this](gone.md), then [pour](#pour).";
    check_body(body, &[fence, "error missing-file skills/a/SKILL.md: gone.md"]);

    check_body("```sh\ngo\n\n```sh\nstop\n```\n\n```\n[sample](x.md)\n```", &[fence]);
    for fine in ["````md\n```sh\n```\n````", "> ```\n> go\n> ```", "```\n    ```sh\n    ```\n```"] {
        check_body(fine, &[]);
    }
}

#[test]
fn steps_are_compared_within_their_section() {
    check_body("## Step 1\n### 1. Fill\n## Step 3", &["info step-numbering skills/a/SKILL.md: Step 3"]);
    for fine in [
        "## Step 1\nSee elsewhere for step 2.\n## Step 3",
        "## Step 2\n## Step 2.5\n## Step 2b\n## Step 3-4\n## Step 5",
        "## Tea\n### 1. Boil\n## Milk\n### 3. Pour",
        "## Step 1: Boil\n## Step 1 checklist\n## Step 2: Pour\n## Step 2 -> 3",
        "## Phase 1 gate\n## Phase 3 gate",
        "## Week 1\n## Week 3",
    ] {
        check_body(fine, &[]);
    }
}

#[test]
fn a_body_is_long_by_its_lines_or_its_tokens() {
    check_body(&"Steep.\n".repeat(500), &[]);
    for long in ["Steep.\n".repeat(501), "Steep. ".repeat(3000)] {
        check_body(&long, &["info long-skill skills/a/SKILL.md: a"]);
    }
}

#[test]
fn a_page_answers_for_a_call_that_its_skill_does_not_make() {
    let call = "Run `./scripts/go.sh --all`.";
    let tree = |body| {
        format!(
            "-- skills/a/ --\n---\n{body}\n-- skills/a/how.md --\n{call}\n\nDone.\n-- skills/a/scripts/go.sh --\n"
        )
    };
    check(&tree(""), &["warning script-not-callable skills/a/how.md: scripts/go.sh"]);
    check(&tree(call), &["warning script-not-callable skills/a/SKILL.md: scripts/go.sh"]);
}

#[test]
fn a_script_may_hold_a_home_folder() {
    let script =
        |code| format!("-- skills/a/ --\n---\nSee `scripts/go.py`.\n-- skills/a/scripts/go.py --\n{code}\n");
    check(
        &script("A = '/Users/ishmael/log'"),
        &["info unportable-path skills/a/scripts/go.py: /Users/ishmael"],
    );
    check(&script("A = '/home/vscode/log'\nB = f'{URL}/home/news/1'\n# '/Users/ishmael/log'"), &[]);
}

#[test]
fn examples_are_no_routes_and_a_prompt_file_reaches_a_script() {
    check(
        "-- deck/skills/a/ --\n-- CLAUDE.md --\n| Part | Example |\n|---|---|\n| Skills | `skills/a/SKILL.md` |\n",
        &[],
    );
    check(
        "-- .github/skills/a/ --\n-- .github/skills/a/scripts/go.sh --\n-- .github/prompts/b.prompt.md --\nRun `sh .github/skills/a/scripts/go.sh`.\n",
        &[],
    );
}

#[test]
fn a_link_dangles_only_where_its_target_should_be_here() {
    let tree = Tree::new(
        "-- skills/a/ --\n-- .claude/skills/b -> ../../skills/b --\n-- skills/a/how.md -> gone.md --
-- skills/c -> ../fetched/c --\n-- skills/d -> /elsewhere/d --\n-- docs/e.md -> gone.md --\n",
    );
    assert_eq!(
        tree.findings(),
        ["warning skill-file-name .claude/skills/b:", "warning skill-file-name skills/a/how.md:"]
    );
}
