//! Reads a repository's objects one at a time, from a git that stays running.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::command::Reader;

pub(super) struct Objects {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

pub(super) struct Object {
    pub id: String,
    pub bytes: Vec<u8>,
}

impl Objects {
    pub fn open(git: &Reader) -> io::Result<Objects> {
        let mut command = git.command(&["cat-file", "--batch"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;

        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(ErrorKind::BrokenPipe)?;
        Ok(Objects { child, input, output: BufReader::new(output) })
    }

    /// What git knows by a name such as `HEAD~3`, with at most `limit` of its bytes.
    pub fn read(&mut self, name: &str, limit: usize) -> io::Result<Option<Object>> {
        self.input.write_all(format!("{name}\n").as_bytes())?;

        // The answer is `id kind size`, then the content and a line break. Or it is the name and `missing`.
        let mut header = String::new();
        if self.output.read_line(&mut header)? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let mut words = header.split_whitespace();
        let Some((id, size)) = words.next().zip(words.nth(1).and_then(|size| size.parse::<u64>().ok()))
        else {
            return Ok(None);
        };

        let mut bytes = Vec::new();
        self.output.by_ref().take(size.min(limit as u64)).read_to_end(&mut bytes)?;
        io::copy(&mut self.output.by_ref().take(size + 1 - bytes.len() as u64), &mut io::sink())?;
        Ok(Some(Object { id: id.into(), bytes }))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}
