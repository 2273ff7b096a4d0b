use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::Scratch;

/// Only ends a test that has already failed.
const PATIENCE: Duration = Duration::from_secs(60);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// By rename, so that no half-written state is seen.
fn save(scratch: &Scratch, file: &str, text: &str) {
    let draft = scratch.home.path().join("draft");
    std::fs::write(&draft, text).unwrap();
    // Windows refuses while the file is being read.
    crate::support::until("the save", || std::fs::rename(&draft, scratch.root.join(file)).is_ok());
}

#[test]
fn it_outlives_broken_settings_and_prints_only_what_differs() {
    let scratch = Scratch::empty();
    let skill = "---\nname: other\ndescription: Reads tide tables.\n---\n";
    scratch.write("tides/SKILL.md", skill);
    scratch.write("skillsight.toml", "host = []");

    let (reader, writer) = std::io::pipe().unwrap();
    let arguments = ["check", "--watch", "--format", "github"];
    let _running = Running(
        scratch.command(&arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap(),
    );
    let (sender, lines) = mpsc::channel();

    std::thread::spawn(move || {
        BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
    });

    let expect = |part: &str| {
        let line = lines.recv_timeout(PATIENCE).unwrap();
        assert!(line.contains(part), "{line}");
    };

    expect("unknown setting `host`");
    save(&scratch, "skillsight.toml", "");
    expect("name-mismatch");
    expect("1 warning");
    save(&scratch, "tides/SKILL.md", &format!("{skill}More prose.\n"));
    save(&scratch, "skillsight.toml", "rule = 1");

    expect("unknown setting `rule`");
    save(&scratch, "tides/SKILL.md", &skill.replace("other", "tides"));
    save(&scratch, "skillsight.toml", "");
    expect("no findings");
}

#[cfg(target_os = "linux")]
#[test]
fn it_ends_when_the_reader_leaves() {
    use std::io::Read;
    use std::process::Stdio;
    let scratch = Scratch::empty();
    let mut command = scratch.command(&["check", "--watch"]);
    let mut running = Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    BufReader::new(running.0.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();

    let mut stderr = running.0.stderr.take().unwrap();
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || sender.send(stderr.read_to_end(&mut Vec::new()).unwrap()));

    assert_eq!(ended.recv_timeout(PATIENCE), Ok(0));
    assert!(running.0.wait().unwrap().success());
}
