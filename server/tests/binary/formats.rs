use serde_json::{Value, json};

use crate::support::Scratch;

const SKILL: &str = "---\nname: tides\ndescription: Reads tide tables.\n---\n🌊 [ports](ports.md)\n";

fn sarif(scratch: &Scratch) -> Value {
    serde_json::from_str::<Value>(&scratch.run(&["check", "--format", "sarif"]).stdout).unwrap()["runs"][0]
        .take()
}

#[test]
fn sarif_counts_characters_escapes_paths_and_keeps_fingerprints() {
    let scratch = Scratch::empty();
    scratch.write("é #1/tides/SKILL.md", SKILL);
    let run = sarif(&scratch);
    let result = &run["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "%C3%A9%20%231/tides/SKILL.md");
    assert_eq!(place["region"], json!({ "startLine": 5, "startColumn": 11, "endLine": 5, "endColumn": 19 }));
    assert_eq!(run["columnKind"], "unicodeCodePoints");
    let index = result["ruleIndex"].as_u64().unwrap() as usize;
    assert_eq!(run["tool"]["driver"]["rules"][index]["id"], "missing-file");

    scratch.write("é #1/tides/SKILL.md", &SKILL.replace('🌊', "\nSee"));
    let fingerprint = result["partialFingerprints"]["skillsight/v1"].as_str().unwrap();
    assert_eq!(
        sarif(&scratch)["results"][0]["partialFingerprints"],
        json!({ "skillsight/v1": fingerprint, "primaryLocationLineHash": fingerprint })
    );
}

#[test]
fn sarif_has_related_locations() {
    let run = sarif(&Scratch::demo());
    let orphan = run["results"].as_array().unwrap().iter().find(|result| result["ruleId"] == "orphan-skill");
    let place = &orphan.unwrap()["relatedLocations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "skills/RESOLVER.md");
}

#[test]
fn annotations_are_placed_from_the_top_of_the_repository() {
    let scratch = Scratch::empty();
    scratch.write("pack/skillsight.toml", "");
    scratch.write("pack/tides/SKILL.md", SKILL);

    let start = "::error file=pack/tides/SKILL.md,line=5,endLine=5,col=11,endColumn=19,title=missing-file::\
        pack/tides/SKILL.md:5:11: [missing-file] ";
    let above = scratch.run(&["check", "pack", "--format", "github"]);
    assert!(above.code == 1 && above.stdout.starts_with(start), "{}", above.stdout);

    scratch.write(".git/HEAD", "");
    let mut inside = scratch.command(&["check", "--format", "github"]);
    assert_eq!(
        inside.current_dir(scratch.root.join("pack")).output().unwrap().stdout,
        above.stdout.as_bytes()
    );
}

#[cfg(unix)]
#[test]
fn no_name_or_text_becomes_a_workflow_command() {
    let scratch = Scratch::empty();
    let root = "a,b%0A\r\n::debug::x ##[debug]y";
    scratch.write(
        &format!("{root}/tides/SKILL.md"),
        &SKILL.replace("name: tides", r#"name: "a\n::debug::##[debug]""#),
    );

    let run = scratch.run(&["check", root, "--format", "github"]);
    assert!(run.stdout.contains("file=a%2Cb%250A%0D%0A%3A%3Adebug%3A%3Ax"), "{}", run.stdout);

    scratch.write(&format!("{root}/skillsight.toml"), "\"##[debug]\" = 1");
    let broken = scratch.run(&["check", root, "--format", "github"]);
    assert_eq!(broken.code, 2);

    for line in (run.stdout + &broken.stderr).split_terminator(['\r', '\n']) {
        let is_ours = ["::error file=", "::warning file=", "Checked ", "error: "]
            .iter()
            .any(|start| line.starts_with(start));
        assert!(is_ours && !line.contains("##["), "{line}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Scratch::empty().run(&["completions", shell]);
        assert!(run.code == 0 && run.stdout.contains("write-baseline"), "{shell}");
    }
}
