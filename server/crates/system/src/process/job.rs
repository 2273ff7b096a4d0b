//! On Windows a program runs in a job, which the system ends when it is closed, even if we were killed.

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

use super::{End, Terms, input_file};

pub(super) struct Group {
    leader: Child,
    job: Job,
}

impl Group {
    pub fn start(mut command: Command, terms: &Terms, stdout: File, stderr: File) -> io::Result<Group> {
        if terms.writable.is_some() {
            return Err(io::Error::other("this system cannot confine a program"));
        }
        command.stdin(input_file(terms)?).stdout(stdout).stderr(stderr);

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let group = Group { leader: command.spawn()?, job };

        // This fails for a program that has already ended, which is no fault.
        _ = group.job.assign_process(group.leader.as_raw_handle() as isize);
        Ok(group)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<End>> {
        Ok(self.leader.try_wait()?.map(End::Exited))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.leader.kill();
        _ = self.leader.wait();
    }
}
