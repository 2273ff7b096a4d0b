use std::io::Read;

use super::path;
use crate::support::Scratch;

const RESOLVER: &str = "skills/RESOLVER.md";
const ROUTES: &str = "| Trigger | Skill |\n|---|---|\n| \"book a berth\" | `skills/berths/SKILL.md` |\n";

#[test]
fn each_file_and_the_route_arrive() {
    let (scratch, bundle) = (Scratch::empty(), path("bundle-v1.tar.gz"));
    scratch.write(RESOLVER, ROUTES);
    scratch.write("skills/berths/SKILL.md", "---\nname: berths\ndescription: Books a berth.\n---\n");

    scratch.succeeds(&["add", bundle.to_str().unwrap()]);
    let route = r#"| "high water", "tide times" | `skills/tides/SKILL.md` |"#;
    assert_eq!(scratch.read(RESOLVER), format!("{ROUTES}{route}\n"));

    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(std::fs::File::open(bundle).unwrap()));
    let mut arrived = 0;
    for mut entry in archive.entries().unwrap().map(Result::unwrap) {
        let file = entry.path().unwrap().strip_prefix("tides").unwrap().to_str().unwrap().to_owned();
        let mut packed = String::new();
        entry.read_to_string(&mut packed).unwrap();

        if !["skillpack.json", "skillsight-bundle.json"].contains(&file.as_str()) {
            assert_eq!(scratch.read(&file), packed, "{file}");
            arrived += 1;
        }
    }
    assert_eq!(arrived, 4);
}
