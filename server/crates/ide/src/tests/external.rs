//! Adding a name to `external` clears its finding, and leaves the settings as their author laid them out.

use super::Editor;
use crate::fixes::is_fixable;
use analysis::settings::FILE;
use analysis::testing::Tree;
use analysis::workspace::Mode;

const CALLER: &str = "-- skills/a/ --\n---\nCall `Skill(pdf-forms)` first.\n";
const TITLE: &str = "Add `pdf-forms` to `external`";

#[test]
fn it_clears_each_kind_of_reference_and_is_never_applied_in_bulk() {
    for files in [
        CALLER,
        "-- skills/a/ --\n---\n| Skill | Lane |\n|---|---|\n| this skill | tides |\n| `pdf-forms` | forms |\n",
        "-- skills/a/ --\n-- skills/RESOLVER.md --\n| Trigger | Skill |\n|---|---|\n| \"high water\" | `a` |\n| \"fill it in\" | `pdf-forms` |\n",
        "-- skills/a/ --\n-- .claude/agents/clerk.md --\n---\nname: clerk\ndescription: Files.\nskills: [a, pdf-forms]\n---\nFile it.\n",
    ] {
        let tree = Tree::new(files);
        let workspace = tree.open(Mode::Once);
        assert!(workspace.findings().iter().all(|finding| !is_fixable(&workspace, finding)), "{files}");

        tree.fix(TITLE);
        assert_eq!((tree.read(FILE), tree.findings()), ("external = [\"pdf-forms\"]\n".into(), vec![]));
    }
}

#[test]
fn a_near_name_is_still_the_first_guess() {
    let tree = Tree::new(&format!("{CALLER}-- skills/pdf-form/ --\n"));
    let workspace = tree.open(Mode::Once);
    let fixes = super::built_fixes(&workspace, workspace.findings()[0]);

    assert!(fixes[0].title == "Change to `pdf-form`" && fixes[1].title.starts_with(TITLE), "{fixes:?}");
    assert!(is_fixable(&workspace, workspace.findings()[0]));
}

#[test]
fn the_settings_keep_their_style_and_comments() {
    let marks = regex::Regex::new("(?s)«(.*?)»").unwrap();
    for settings in [
        "external = [«\"pdf-forms\"»] # none yet\n",
        "external = [ 'x'«, 'pdf-forms'» ]\n",
        "external = [\"x\",\"y\"«,\"pdf-forms\"»]\n",
        "external = [\n  \"x\", # one\n  \"y\", # two\n«  \"pdf-forms\",\n»]\n",
        "external = [\n\t\"x\"«,» # one\n«\t\"pdf-forms\"\n»]\n",
        "# Ours.\n«external = [\"pdf-forms\"]\n»",
        "# Ours.\n\n«external = [\"pdf-forms\"]\n\n»# Quiet.\n[rules]\nlong-skill = \"off\"\n",
        "#:schema x.json\n«external = [\"pdf-forms\"]\n\n»[rules]\n",
        "\n# Ours,\n# all of it.\n«external = [\"pdf-forms\"]\n\n»[rules]\n",
        "# Ours.\nversion = 1\n«external = [\"pdf-forms\"]\n»\n# [rules]\n",
    ] {
        for ending in ["\n", "\r\n"] {
            let [before, after] =
                ["", "$1"].map(|side| marks.replace_all(settings, side).replace('\n', ending));
            let tree = Tree::new(CALLER);
            tree.write(FILE, before);

            tree.fix(TITLE);
            assert_eq!((tree.read(FILE), tree.findings()), (after, vec![]));
        }
    }
}
