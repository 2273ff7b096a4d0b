//! Git in a scratch tree, with none of the user's settings.

use std::process::Command;

use super::Scratch;

pub fn committed(scratch: Scratch) -> Scratch {
    for arguments in ["init", "add .", "-c user.name=test -c user.email=test@example.com commit -m start"] {
        git(&scratch, arguments);
    }
    scratch
}

pub fn git(scratch: &Scratch, arguments: &str) -> String {
    let mut git = Command::new("git");
    let output = git.args(arguments.split(' ')).current_dir(&scratch.root).env("HOME", scratch.home.path());
    let output = output.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
