//! A bundle as a `.tar.gz`. The same files always give the same bytes.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use tar::{Archive, Builder, EntryType, Header};

use super::{File, Files, MAX_BYTES, MAX_FILES, require_plain};
use syntax::text::{WorkspacePath, path};

/// Bounds what the reader keeps by itself, such as long names, and entries that are passed over.
const MAX_STREAM_BYTES: u64 = 2 * MAX_BYTES;

pub fn write(top: &str, files: &Files) -> anyhow::Result<Vec<u8>> {
    let mut archive = Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, file) in files.iter() {
        let mut header = Header::new_gnu();
        header.set_entry_type(EntryType::Regular);
        header.set_size(file.bytes.len() as u64);
        header.set_mode(if file.is_executable { 0o755 } else { 0o644 });
        header.set_uid(0);
        header.set_gid(0);

        header.set_mtime(0);
        archive.append_data(&mut header, path::child(top, name), file.bytes.as_slice())?;
    }

    Ok(archive.into_inner()?.finish()?)
}

/// Reads into memory. A link becomes a copy of what it leads to.
pub(super) fn read(archive: &Path) -> anyhow::Result<Files> {
    const DAMAGED: &str = "it is not a .tar.gz archive, or is damaged";
    let mut saved = BufReader::new(fs::File::open(archive)?);
    ensure!(saved.fill_buf()?.starts_with(&[0x1f, 0x8b]), "it is not a .tar.gz archive");

    let mut archive = Archive::new(MultiGzDecoder::new(saved).take(MAX_STREAM_BYTES));
    let (mut files, mut links) = (Files::default(), Vec::new());
    for entry in archive.entries().context(DAMAGED)? {
        let mut entry = entry.context(DAMAGED)?;
        let written = String::from_utf8(entry.path_bytes().into()).context("an entry's name is not UTF-8")?;
        let name = written.trim_start_matches("./").trim_end_matches('/');
        let kind = entry.header().entry_type();
        if kind.is_pax_global_extensions() || (kind.is_dir() && ["", "."].contains(&name)) {
            continue;
        }

        require_plain(name)?;
        match kind {
            EntryType::Directory => {}
            // The tar of macOS keeps extended attributes in these.
            EntryType::Regular if path::file_name(name).starts_with("._") => {}
            EntryType::Regular => {
                files.require_room(name, entry.size())?;
                let is_executable = entry.header().mode().context(DAMAGED)? & 0o100 != 0;
                let mut bytes = Vec::new();
                entry.read_to_end(&mut bytes).context(DAMAGED)?;
                ensure!(bytes.len() as u64 == entry.size(), DAMAGED);
                files.insert(name, File { bytes, is_executable })?;
            }
            EntryType::Symlink | EntryType::Link => {
                let target = entry.link_name_bytes().unwrap_or_default();
                let target = String::from_utf8_lossy(&target);
                let from = if kind.is_symlink() { path::parent(name) } else { "" };
                let inside =
                    WorkspacePath::new(from).join(&target).filter(|_| !target.starts_with(['/', '\\']));
                let inside = inside.with_context(|| format!("the link `{name}` leaves the bundle"))?;
                ensure!(links.len() < MAX_FILES, "a bundle holds at most {MAX_FILES} files");

                links.push((name.to_owned(), inside.to_string()));
            }
            _ => bail!("`{name}` is not a file, a folder or a link"),
        }
    }

    // The checksum comes last.
    let mut rest = archive.into_inner();
    std::io::copy(&mut rest, &mut std::io::sink()).context(DAMAGED)?;
    ensure!(rest.limit() > 0, "it unpacks to more than {} MiB", MAX_BYTES >> 20);

    copy_targets(&mut files, &links)?;
    Ok(files)
}

/// Unpacked in a scratch folder, an archive is read like any other. Returns its top.
pub(super) fn unpack(files: &Files, archive: &Path, scratch: &Path) -> anyhow::Result<PathBuf> {
    let stem = archive.file_name().unwrap_or_default().to_string_lossy();
    let stem = stem.split('.').find(|part| !part.is_empty()).unwrap_or("skill");
    let folder = scratch.join(stem);

    for (name, file) in files.iter() {
        let save = || {
            fs::create_dir_all(folder.join(path::parent(name)))?;
            let mut options = fs::File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if file.is_executable { 0o700 } else { 0o600 },
            );

            std::io::Write::write_all(
                &mut options.write(true).create_new(true).open(folder.join(name))?,
                &file.bytes,
            )
        };
        save().with_context(|| format!("cannot unpack `{name}`"))?;
    }

    let top = files.iter().next().and_then(|(name, _)| name.split_once('/')).map(|(top, _)| top);
    let top = top.filter(|top| files.iter().all(|(name, _)| path::is_within(name, top)));
    Ok(top.map_or_else(|| folder.clone(), |top| folder.join(top)))
}

fn copy_targets(files: &mut Files, links: &[(String, String)]) -> anyhow::Result<()> {
    let mut waiting: Vec<_> = links.iter().collect();

    // A link may lead to another.
    for _ in 0..8 {
        for link @ (name, target) in std::mem::take(&mut waiting) {
            let copies = files.iter().filter_map(|(file, content)| {
                Some((path::child(name, path::below(file, target)?), content.clone()))
            });
            let copies: Vec<_> = copies.collect();
            if copies.is_empty() || path::is_within(name, target) {
                waiting.push(link);
                continue;
            }

            copies.into_iter().try_for_each(|(copy, content)| files.insert(&copy, content))?;
        }
    }

    match waiting.first() {
        Some((name, _)) => bail!("the link `{name}` leaves the bundle, or leads nowhere"),
        None => Ok(()),
    }
}
