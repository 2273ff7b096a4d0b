//! One question to the disk or to git, with a digest of its answer, and how it is stored.

use std::borrow::Cow;
use std::ffi::OsString;
use std::hash::Hash;
use std::io;
use std::num::NonZeroU64;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::digest;
use super::stamp::{self, Stamp};
use analysis::disk::history::Question;
use analysis::disk::{EntryKind, FileSystem, ReadError};
use syntax::text::WorkspacePath;
use system::{RealFiles, git};

/// A method of `FileSystem` or of `Git`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ask {
    Entries,
    KindAt,
    Metadata,
    Canonicalize,
    ReadLink,
    ReadStart,
    IsTop,
    MainCheckout,
    Settings,
    Tracked,
    History,
}

#[derive(PartialEq)]
pub struct Look<'a> {
    /// An absolute path.
    pub subject: Cow<'a, str>,
    pub ask: Ask,
    /// The method's other arguments.
    pub detail: Cow<'a, str>,
    pub answer: u64,
    /// Taken before the question was put.
    pub stamp: Stamp,
}

/// A digest of an answer, and whether that answer lasts for as long as its stamp.
pub struct Answer {
    pub digest: u64,
    pub is_lasting: bool,
}

impl Ask {
    const ALL: [Ask; 11] = [
        Ask::Entries,
        Ask::KindAt,
        Ask::Metadata,
        Ask::Canonicalize,
        Ask::ReadLink,
        Ask::ReadStart,
        Ask::IsTop,
        Ask::MainCheckout,
        Ask::Settings,
        Ask::Tracked,
        Ask::History,
    ];

    /// The rest cost no more to ask again.
    pub fn stamp(self, subject: &Path) -> Stamp {
        match self {
            Ask::Entries | Ask::ReadStart => stamp::of(subject),
            Ask::Tracked | Ask::History => stamp::of_all(&git::state_files(subject)?),
            _ => None,
        }
    }
}

impl Look<'_> {
    /// Where the stamp cannot tell, this asks again and takes a new stamp.
    pub fn still_holds(&mut self) -> bool {
        let stamp = self.ask.stamp(Path::new(&*self.subject));
        if stamp.is_some() && stamp == self.stamp {
            return true;
        }

        let Some(answer) = self.asked_again() else { return false };
        self.stamp = stamp.filter(|_| answer.is_lasting);
        answer.digest == self.answer
    }

    fn asked_again(&self) -> Option<Answer> {
        let (path, files) = (Path::new(&*self.subject), RealFiles);
        let git = files.git()?;

        Some(match self.ask {
            Ask::Entries => Answer::of_entries(&files.entries(path)),
            Ask::KindAt => Answer::of(&files.kind_at(path)),
            Ask::Metadata => Answer::of_result(&files.metadata(path)),
            Ask::Canonicalize => Answer::of_result(&files.canonicalize(path)),
            Ask::ReadLink => Answer::of_result(&files.read_link(path)),
            Ask::ReadStart => {
                // Merely opening a device can set it going.
                let bytes = match files.metadata(path).map(|found| found.kind) {
                    Ok(EntryKind::File) => files.read_start(path, self.detail.parse().ok()?),
                    Ok(_) => Err(ReadError::NotRegular),
                    Err(cause) => Err(cause.into()),
                };
                Answer::of_bytes(&bytes)
            }
            Ask::IsTop => Answer::of(&git.is_top(path)),
            Ask::MainCheckout => Answer::of(&git.main_checkout(path)),
            Ask::Settings => Answer::of(&git.settings(path)),
            Ask::Tracked => Answer::of(&git.tracked(path)),
            Ask::History => {
                Answer::of_history(&git.history(path, &mut questions_in(&self.detail)?.into_iter()))
            }
        })
    }
}

impl Answer {
    pub fn of(value: &impl Hash) -> Answer {
        Answer { digest: digest(value), is_lasting: true }
    }

    /// A failure may pass with no change to the file.
    pub fn of_result<T: Hash>(result: &io::Result<T>) -> Answer {
        Answer { digest: digest(result.as_ref().map_err(io::Error::kind)), is_lasting: result.is_ok() }
    }

    /// Their order says nothing.
    pub fn of_entries(entries: &io::Result<Vec<(OsString, EntryKind)>>) -> Answer {
        match entries {
            Ok(entries) => Answer::of(&entries.iter().map(digest).fold(0, u64::wrapping_add)),
            Err(_) => Answer::of_result(entries),
        }
    }

    pub fn of_bytes(bytes: &Result<Vec<u8>, ReadError>) -> Answer {
        Answer { digest: digest(bytes.as_deref().map(xxh3_64)), is_lasting: bytes.is_ok() }
    }

    /// Where a path has gone to depends on files that only git looks at.
    pub fn of_history(answers: &analysis::disk::history::Answers) -> Answer {
        Answer { digest: digest(answers), is_lasting: answers.as_ref().is_some_and(|gone| gone.is_empty()) }
    }
}

pub fn detail_of(questions: &[Question]) -> String {
    serde_json::Value::from_iter(questions.iter().map(|it| [it.file.as_str(), &it.text, it.path.as_str()]))
        .to_string()
}

fn questions_in(detail: &str) -> Option<Vec<Question>> {
    let question = |[file, text, path]: [String; 3]| Question {
        file: WorkspacePath::new(&file).into(),
        text: text.into(),
        path: WorkspacePath::new(&path).into(),
    };
    Some(serde_json::from_str::<Vec<_>>(detail).ok()?.into_iter().map(question).collect())
}

/// Each is the question's number, the answer, the stamp, and two texts with their lengths before them.
pub fn encode(looks: &[Look]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for look in looks {
        bytes.push(look.ask as u8);
        bytes.extend_from_slice(&look.answer.to_le_bytes());
        bytes.extend_from_slice(&look.stamp.map_or(0, NonZeroU64::get).to_le_bytes());

        for text in [&look.subject, &look.detail] {
            bytes.extend_from_slice(&(text.len() as u32).to_le_bytes());
            bytes.extend_from_slice(text.as_bytes());
        }
    }
    bytes
}

pub fn decode(mut bytes: &[u8]) -> Option<Vec<Look<'_>>> {
    let mut looks = Vec::new();
    while let Some(&number) = bytes.split_off_first() {
        looks.push(Look {
            ask: *Ask::ALL.get(usize::from(number))?,
            answer: u64::from_le_bytes(take(&mut bytes)?),
            stamp: NonZeroU64::new(u64::from_le_bytes(take(&mut bytes)?)),
            subject: take_text(&mut bytes)?,
            detail: take_text(&mut bytes)?,
        });
    }
    Some(looks)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Option<Cow<'a, str>> {
    let length = u32::from_le_bytes(take(bytes)?) as usize;
    str::from_utf8(bytes.split_off(..length)?).ok().map(Cow::Borrowed)
}
