//! What `docs/reference/limits.md` promises. Each limit is set on the child alone.

mod client;
mod disk;
mod input;
mod output;
mod writers;

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{Run, Scratch};

fn skill(name: &str, keys: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n{keys}\n---\n")
}

/// Caps memory and processor time, far above what is needed and far below what a blow-up takes.
fn capped(scratch: &Scratch, arguments: &[&str], file_bytes: Option<libc::rlim_t>) -> Command {
    let mut command = scratch.command(arguments);
    let limits = [
        (libc::RLIMIT_DATA, Some(512 << 20)),
        (libc::RLIMIT_CPU, Some(60)),
        (libc::RLIMIT_FSIZE, file_bytes),
    ];

    let restrict = move || {
        for (resource, most) in limits {
            // SAFETY: the pointer outlives the call.
            let set =
                |most| unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
            if most.is_some_and(|most| set(most) != 0) {
                return Err(std::io::Error::last_os_error());
            }
        }

        // Without CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH, root obeys file modes as others do.
        for capability in [1 as libc::c_ulong, 2] {
            // SAFETY: it takes no pointers.
            unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability, 0, 0, 0) };
        }
        Ok(())
    };

    // SAFETY: `restrict` only makes system calls.
    unsafe { command.pre_exec(restrict) };

    // Stacks count as data, so the cap must not depend on the number of processors.
    command.env("RAYON_NUM_THREADS", "2");
    command
}

#[track_caller]
fn finish(mut command: Command) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code().is_some() && !stderr.contains("panicked"), "{}: {stderr}", output.status);
    Run { code: output.status.code().unwrap(), stdout, stderr }
}
