//! The entry that `unlisted-skill` adds to a README looks like its neighbours, and clears the finding.

use super::Editor;
use crate::fixes::is_fixable;
use analysis::testing::Tree;
use analysis::workspace::Mode;

const LISTED: [&str; 4] = ["anchor", "berths", "fuel-dock", "tides"];
const NEW: &str = "-- skills/crew-list/ --\ndescription: Names who is aboard. Use before sailing.\n";

fn harbour(new: &str) -> Tree {
    Tree::new(&(LISTED.map(|name| format!("-- skills/{name}/ --\n")).concat() + new))
}

/// In `page`, `«old¦new»` marks what the fix changes.
#[track_caller]
fn adds(new: &str, page: &str) {
    let marks = regex::Regex::new("(?s)«(.*?)¦(.*?)»").unwrap();
    for ending in ["\n", "\r\n"] {
        let [before, after] = ["$1", "$2"].map(|side| marks.replace_all(page, side));
        let tree = harbour(new);
        tree.write("README.md", before.replace('\n', ending));

        tree.fix("to the list in README.md");
        assert_eq!(tree.read("README.md"), after.replace('\n', ending));
        assert_eq!(tree.findings(), [""; 0]);
    }
}

/// A sorted list of entries like `old`, in which `NAME` stands for each name, gets `new` in its place.
#[track_caller]
fn adds_among(opening: &str, old: &str, new: &str) {
    let [a, b, c, d] = LISTED.map(|name| old.replace("NAME", name));
    adds(NEW, &format!("## Skills\n\n{opening}{a}{b}«¦{new}»{c}{d}\n## Licence\n\nMIT\n"));
}

#[test]
fn an_item_has_the_markup_of_its_neighbours() {
    for (old, new) in [
        ("- `NAME`\n", "- `crew-list`\n"),
        ("* **NAME**: Does it.\n", "* **crew-list**: Names who is aboard.\n"),
        ("- `/NAME [day]` — Does it\n", "- `/crew-list` — Names who is aboard\n"),
        (
            "+ [NAME](./skills/NAME/) - Does it\n",
            "+ [crew-list](./skills/crew-list/) - Names who is aboard\n",
        ),
        (
            "- **[Our NAME's](skills/NAME/SKILL.md#top)**\n\n",
            "- **[Our crew-list](skills/crew-list/SKILL.md)**\n\n",
        ),
        ("- `NAME`\n  Does\n  it.\n", "- `crew-list`\n  Names who is aboard.\n"),
        ("> - [`NAME`](skills/NAME/SKILL.md)\n", "> - [`crew-list`](skills/crew-list/SKILL.md)\n"),
        (
            "- NAME: Does it ([docs](skills/NAME/SKILL.md))\n",
            "- crew-list: Names who is aboard ([docs](skills/crew-list/SKILL.md))\n",
        ),
        (
            "### NAME\n\nDoes it.\n\n**Path:** `skills/NAME/SKILL.md`\n\n",
            "### crew-list\n\nNames who is aboard.\n\n**Path:** `skills/crew-list/SKILL.md`\n\n",
        ),
        ("### `NAME`\n\nCall `Skill(NAME)` for it.\n\n", "### `crew-list`\n\nNames who is aboard.\n\n"),
        ("### [NAME](skills/NAME/)\n\n---\n\n", "### [crew-list](skills/crew-list/)\n\n---\n\n"),
        ("1. `NAME`\n", "1. `crew-list`\n"),
        (
            "**[NAME](skills/NAME/SKILL.md):** Does it.\n\n",
            "**[crew-list](skills/crew-list/SKILL.md):** Names who is aboard.\n\n",
        ),
        (
            "### NAME\n\nDoes it.\n\n[Read on](skills/NAME/SKILL.md)\n\n",
            "### crew-list\n\nNames who is aboard.\n\n[Read on](skills/crew-list/SKILL.md)\n\n",
        ),
    ] {
        adds_among("", old, new);
    }
}

#[test]
fn a_link_in_angle_brackets_keeps_them() {
    for path in ["skills/NAME/SKILL.md", "./skills/NAME/"] {
        let new = format!("- [crew-list](<{}>) - Names who is aboard\n", path.replace("NAME", "crew-list"));
        adds_among("", &format!("- [NAME](<{path}> \"Title\") - Does it\n"), &new);
    }
}

#[test]
fn an_item_that_wraps_without_an_indent_stays_whole() {
    for rest in ["wraps", "`wraps` too", "<b>wraps</b> too"] {
        adds_among("", &format!("- `NAME` does it and\n{rest}\n"), "- `crew-list` Names who is aboard\n");
    }

    for end in ["## Licence\n", "<!-- end -->\n", "</details>\n", "**Tools**\n- Rope\n"] {
        let old = "# Skills\n- `tides`\n- `berths`\n- `anchor`\n- `fuel-dock`\nand oil\n";
        adds(NEW, &format!("{old}«¦- `crew-list`\n»{end}"));
    }
}

#[test]
fn a_line_break_stands_between_each_two_entries() {
    let line = |name: &str| format!("[{name}](skills/{name}/SKILL.md) - Does it");
    let ([a, b, c, d], new) = (LISTED.map(line), line("crew-list").replace("Does it", "Names who is aboard"));

    for end in ["<br>", " <BR />", "  ", "\\"] {
        adds_among("", &format!("{}{end}\n", line("NAME")), &format!("{new}{end}\n"));
        adds(NEW, &format!("{d}{end}\n{a}{end}\n{b}{end}\n{c}«¦{end}\n{new}»\n"));
        adds(NEW, &format!("{d}{end}\n{a}{end}\n{b}{end}\n{c}{end}\n«¦{new}{end}\n»"));
    }
    adds_among("", "- `NAME`<br>\n  Does it.\n", "- `crew-list`<br>\n  Names who is aboard.\n");
}

#[test]
fn the_words_that_lead_to_a_link_stay_if_the_neighbours_share_them() {
    for (old, new) in [
        ("Does it. See LINK.", "Names who is aboard. See LINK."),
        ("Does it.\n\nRead more in LINK.", "Names who is aboard.\n\nRead more in LINK."),
        ("Does it (see LINK).", "Names who is aboard (see LINK)."),
        ("Does it. More on NAME in LINK.", "Names who is aboard. LINK."),
        ("Does what is in LINK.", "Names who is aboard. LINK."),
    ] {
        let section =
            |words: &str| format!("### NAME\n\n{words}\n\n").replace("LINK", "[docs](skills/NAME/SKILL.md)");
        adds_among("", &section(old), &section(new).replace("NAME", "crew-list"));
    }
}

#[test]
fn a_layout_that_cannot_be_copied_gets_no_fix() {
    for entry in [
        "<details>\n<summary>NAME</summary>\n\n[NAME](skills/NAME/SKILL.md) does it\n\n</details>\n\n",
        "<details>\n<summary>NAME</summary>\n\n- [NAME](skills/NAME/SKILL.md)\n\n</details>\n\n",
        "<details>\n<summary>More</summary>\n\n### [NAME](skills/NAME/SKILL.md)\n\n</details>\n\n",
        "- [NAME][NAME] does it\n",
        "- [`NAME`] does it\n",
        "<li><a href=\"skills/NAME/SKILL.md\">NAME</a></li>\n",
    ] {
        let each = |text: &str| LISTED.map(|name| text.replace("NAME", name)).concat();
        let definitions = each("[NAME]: skills/NAME/SKILL.md\n[`NAME`]: skills/NAME/SKILL.md\n");
        let tree = harbour(NEW);
        tree.write("README.md", format!("# Skills\n\n{}\n{definitions}", each(entry)));

        let workspace = tree.open(Mode::Once);
        let finding = workspace.findings().into_iter().find(|it| it.message.contains("leaves out"));
        let fixes = super::built_fixes(&workspace, finding.expect(entry));
        assert!(fixes.iter().all(|fix| !fix.title.contains("to the list")), "{entry}{fixes:?}");
    }
}

#[test]
fn a_row_fills_only_the_cells_that_it_can() {
    adds_among(
        "| Skill | State | What it does | Install |\n|---|---|---|---|\n",
        "| [NAME](skills/NAME/SKILL.md) | beta | Does it. | `npx skills add NAME` |\n",
        "| [crew-list](skills/crew-list/SKILL.md) |  | Names who is aboard. | `npx skills add crew-list` |\n",
    );
    adds(
        NEW,
        "\
| # | Skill       | For                 |
| - | ----------- | ------------------- |
| 1 | `tides`     | High water          |
| 2 | `anchor`    | Holding ground      |
| 3 | `fuel-dock` | Diesel, by `berths` |
| 4 | `berths`    | A place to lie      |«¦
| 5 | `crew-list` | Names who is aboard |»",
    );
}

#[test]
fn numbers_run_on() {
    adds(NEW, "# Skills\n1) `anchor`\n2) `berths`\n«3¦3) `crew-list`\n4») `fuel-dock`\n«4¦5») `tides`\n");
    adds(
        NEW,
        "# Skills\n1. `tides`\n2. `berths`\n3. `anchor`\n4. `fuel-dock`\n   - more\n«¦5. `crew-list`\n»",
    );
}

#[test]
fn names_on_one_line_keep_their_and() {
    adds(NEW, "Related skills: `tides`, `berths`, `anchor`, `fuel-dock`«¦, `crew-list`».\n");
    let [a, b, c, d] = LISTED.map(|name| format!("[{name}](skills/{name}/SKILL.md)"));
    adds(NEW, &format!("We have {d}, {b}, {a}«¦, [crew-list](skills/crew-list/SKILL.md)» and {c}.\n"));
}

#[test]
fn a_title_and_an_emoji_are_not_copied() {
    let item = |title: &str, name: &str| format!("- {title}(skills/{name}/SKILL.md)\n");
    let old =
        [("🌊 [Sea]", "tides"), ("⚓ [Hook]", "anchor"), ("⛽ [Gas]", "fuel-dock"), ("🛏 [Bed]", "berths")];
    let old = old.map(|(title, name)| item(title, name)).concat();
    adds(NEW, &format!("{old}«¦{}»", item("[Crew List]", "crew-list")));
}

#[test]
fn the_likeliest_category_gets_it_and_its_words_stay_text() {
    let new = "-- skills/waves/ --\ndescription: Tides | <b>swell</b>, as in [this](a.md).\n";
    adds(
        new,
        "## Sea skills\n\n- `tides`: Water\n«¦- `waves`: Tides \\| \\<b>swell\\</b>, as in [this\\](a.md)\n»\n\
         ## Port skills\n\n- `anchor`: Hook\n- `berths`: Bed\n- `fuel-dock`: Gas\n",
    );
}

#[test]
fn one_finding_for_many_skills_is_cleared_at_once_but_never_in_bulk() {
    let names = Vec::from_iter((10..30).map(|number| format!("s{number}")));
    let tree = Tree::new(&names.iter().map(|name| format!("-- skills/{name}/ --\n")).collect::<String>());
    let page = |names: &[&String]| {
        let items = names.iter().zip(1..).map(|(name, number)| format!("{number}. `{name}`\n"));
        "# Skills\n\n".to_owned() + &items.collect::<String>()
    };

    let is_listed = |name: &&String| !["s10", "s11", "s20", "s29"].contains(&name.as_str());
    tree.write("README.md", page(&Vec::from_iter(names.iter().filter(is_listed))));
    let workspace = tree.open(Mode::Once);
    assert!(!is_fixable(&workspace, workspace.findings()[0]));

    tree.fix("Add 4 skills to the list");
    assert_eq!(tree.read("README.md"), page(&Vec::from_iter(&names)));

    let paths = Vec::from_iter(names.iter().filter(is_listed).map(|name| format!("./skills/{name}")));
    let plugin = serde_json::json!({ "name": "desk", "source": "./", "skills": paths });
    let manifest = serde_json::json!({ "name": "office", "owner": { "name": "Port" }, "plugins": [plugin] });
    tree.write(".claude-plugin/marketplace.json", manifest.to_string());

    tree.fix("Add 4 skills to marketplace.json");
    assert_eq!(tree.findings(), [""; 0]);
}
