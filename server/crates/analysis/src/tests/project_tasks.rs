//! Calls of a project's package scripts, make targets and just recipes.

use crate::testing::check;

const PROJECT: &str = r#"
-- package.json --
{"scripts": {"tides:build": "true"}}
-- web/package.json --
{"scripts": {"preview": "true"}}
-- tests/package.json --
{"scripts": {"test:fog": "true"}}
-- Makefile --
include rules.mk
CHARTS := north
charts \
  soundings: x
%.o: %.c
-- rules.mk --
buoys::
-- justfile --
alias d := deck
@deck port="west":
"#;

fn stale(folder: &str, files: &str, body: &str, names: &[&str]) {
    let expected: Vec<String> =
        names.iter().map(|name| format!("warning stale-command {folder}/SKILL.md: {name}")).collect();
    check(
        &format!("{files}-- {folder}/ --\n---\n{body}\n"),
        &Vec::from_iter(expected.iter().map(String::as_str)),
    );
}

#[test]
fn each_runner_is_held_to_its_file() {
    let body = "```sh\nCI=1 npm run lint\nyarn tides:check\nmake -j2 charts fog V=1\njust galley\npnpm typecheck\n```";
    stale(".claude/skills/tides", PROJECT, body, &["lint", "tides:check", "fog", "galley", "typecheck"]);
    stale("plugin/skills/tides", PROJECT, body, &[]);
}

#[test]
fn what_is_there_or_cannot_be_known_is_left_alone() {
    let body = "`yarn tides:build`, `yarn eslint`, `yarn test:fog`, `npm run preview`, `npm run lint -w api`, `make soundings buoys`,\n\
        `make -C docs html`, `just d east`, `cd $APP && npm run lint`, `npm run <script>`. Add `\"serve\": \"vite\"` and `npm run serve`. Never run `make wipe`.\n\n\
        ```\nmake sure that it floats\n```";
    stale(".claude/skills/tides", PROJECT, body, &[]);

    for open in ["include $(wildcard *.mk)", "%:", "$(NAMES):", "include absent.mk"] {
        stale(".claude/skills/tides", &format!("-- Makefile --\n{open}\n"), "`make fog`", &[]);
    }
}
