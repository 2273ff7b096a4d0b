//! Files that have no execute bit, and files that another program holds open.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use super::{BROKEN, SOUND, TIDES, findings, harbour};
use crate::support::Scratch;

const SHARE_READ_AND_WRITE: u32 = 3;

fn with_a_script() -> Scratch {
    let scratch = harbour(&format!("{SOUND}Run `./scripts/tides.sh`.\n"));
    scratch.write("skills/tides/scripts/tides.sh", "#!/bin/sh\necho 06:12\n");
    scratch
}

#[test]
fn no_execute_bit_is_asked_for() {
    assert_eq!(findings(&with_a_script(), &[]), [""; 0]);
}

#[test]
fn a_packed_script_can_be_run_on_other_systems() {
    let scratch = with_a_script();
    scratch.succeeds(&["pack", "tides"]);

    let packed = File::open(scratch.root.join("tides.tar.gz")).unwrap();
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(packed));
    let executable = archive.entries().unwrap().map(Result::unwrap).filter_map(|entry| {
        let name = String::from_utf8(entry.path_bytes().into()).unwrap();
        (entry.header().mode().unwrap() & 0o100 != 0).then_some(name)
    });
    assert_eq!(executable.collect::<Vec<_>>(), ["tides/skills/tides/scripts/tides.sh"]);
}

/// As most programs open a file: others may read and write it, but not replace it.
fn hold(scratch: &Scratch, file: &str) -> File {
    File::options().read(true).share_mode(SHARE_READ_AND_WRITE).open(scratch.root.join(file)).unwrap()
}

#[test]
fn a_file_that_is_held_open_is_named_and_nothing_is_written() {
    let scratch = harbour(BROKEN);
    let earlier = BROKEN.replace("tides", "berths");
    scratch.write("skills/berths/SKILL.md", &earlier);

    let held = hold(&scratch, TIDES);
    let run = scratch.run(&["check", "--fix"]);
    assert_eq!(run.code, 2);
    for part in [TIDES, "another program", "nothing was written"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
    assert_eq!((scratch.read(TIDES), scratch.read("skills/berths/SKILL.md")), (BROKEN.into(), earlier));
    assert_eq!(fs::read_dir(&scratch.root).unwrap().count(), 2);

    drop(held);
    scratch.succeeds(&["check", "--fix"]);
    assert_eq!(findings(&scratch, &[]), [""; 0]);
}

#[test]
fn a_report_that_is_held_open_is_kept() {
    let scratch = harbour(SOUND);
    scratch.write("report.html", "old");

    let held = hold(&scratch, "report.html");
    let run = scratch.run(&["report", "--output", "report.html"]);
    assert!(run.code == 2 && run.stderr.contains("another program"), "{}", run.stderr);
    assert_eq!(scratch.read("report.html"), "old");

    drop(held);
    scratch.succeeds(&["report", "--output", "report.html"]);
    assert!(scratch.read("report.html").contains("tides"));
}
