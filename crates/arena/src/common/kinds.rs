//! What a file holds, by its name or else by its first bytes, and the files of a folder.

use std::path::{Path, PathBuf};

use oteai_core::{Encoding, sgf};

use super::packing::{self, ARCHIVES, COMPRESSED, Member, Stop, ends_in, is_litter};
use crate::{Error, Result};

/// Games, results and archives in formats that are not read.
const FOREIGN: [&str; 10] = ["ugz", "xml", "xls", "ods", "7z", "rar", "zst", "lzh", "lzma", "lz"];
/// The digit is the reduction of the handicaps.
const EGF: [&str; 10] = ["h0", "h1", "h2", "h3", "h4", "h5", "h6", "h7", "h8", "h9"];
/// The name of the records that `oteai review` writes, and how their first comment begins.
pub(crate) const REVIEW_SGF: &str = "review.sgf";
pub(crate) const REVIEWED_BY: &str = "Reviewed by ";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Game records: SGF, or a server's own format.
    Sgf,
    /// A copy of some games, with our own remarks.
    Review,
    Sheet,
    /// The `.dat` file of gogui-twogtp.
    Twogtp,
    /// The European Go Federation's table of results.
    Egf,
    /// A tournament of OpenGotha's.
    Gotha,
    Archive,
    Foreign,
    Other,
}

impl Kind {
    fn by_name(path: &Path) -> Option<Kind> {
        let named = [
            (Kind::Sgf, &["sgf", "sgfs", "gib", "ngf", "ugf", "ugi"][..]),
            (Kind::Sheet, &["csv", "tsv", "xlsx", "xlsm"]),
            (Kind::Archive, &ARCHIVES),
        ];
        let found = named.into_iter().find(|(_, extensions)| ends_in(path, extensions));
        found.map(|(kind, _)| kind).filter(|_| !path.ends_with(REVIEW_SGF))
    }

    pub(crate) fn of(member: &Member, encoding: Encoding) -> Kind {
        let by_name = Kind::by_name(member.path);
        if by_name == Some(Kind::Sgf) {
            return Kind::Sgf;
        }
        let (text, _) = encoding.decode(member.head);
        if member.path.ends_with(REVIEW_SGF) {
            let is_ours = text.contains("AP[Oteai:") && text.contains(&format!("C[{REVIEWED_BY}"));
            return if is_ours { Kind::Review } else { Kind::Sgf };
        }
        let tree = text.trim_start().strip_prefix('(').unwrap_or_default().trim_start();
        if matches!(tree.as_bytes(), [b';', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..])
            || by_name.is_none() && sgf::is_server_record(&text)
        {
            Kind::Sgf
        } else if text.trim_start().starts_with('<')
            && text.contains("<Tournament")
            && text.contains("<Players")
        {
            Kind::Gotha
        } else if by_name.is_none() && is_egf(member.path, &text) {
            Kind::Egf
        } else if ends_in(member.path, &FOREIGN) {
            Kind::Foreign
        } else if text.lines().any(|line| line.starts_with("#GAME") && line.contains("RES_B")) {
            Kind::Twogtp
        } else if by_name == Some(Kind::Sheet) {
            Kind::Sheet
        } else {
            Kind::Other
        }
    }

    /// Of a file on disk. A pipe is not opened, as what is read from it would be lost.
    pub(crate) fn of_file(path: &Path, encoding: Encoding) -> Kind {
        if let Some(kind) = Kind::by_name(path) {
            return kind;
        }
        // With no other extension it can only be told unpacked, and its reader will say if it is damaged.
        let is_bare = ends_in(path, &COMPRESSED) && path.with_extension("").extension().is_none();
        let mut kind = match path {
            _ if is_bare => return Kind::Archive,
            _ if path.ends_with(REVIEW_SGF) => Kind::Sgf,
            _ if ends_in(path, &FOREIGN) => Kind::Foreign,
            _ => Kind::Other,
        };
        if path.is_file() {
            // One that cannot be opened is what its name says.
            let _ = packing::members(path, &mut |member| {
                if !member.is_archived {
                    kind = Kind::of(&member, encoding);
                } else if ends_in(path, &COMPRESSED) {
                    kind = Kind::Archive;
                }
                Err(Stop::Enough)
            });
        }
        kind
    }
}

/// HDF's files are named `.h4` and `.h5` too, but are not text.
fn is_egf(path: &Path, text: &str) -> bool {
    let is_tag = |line: &str| {
        let remark = line.trim_start().strip_prefix(';').unwrap_or_default().trim_start();
        remark.starts_with("CL[") || remark.starts_with("EV[")
    };
    match ends_in(path, &EGF) {
        true => !(ends_in(path, &["h4", "h5"]) && text.contains('\0')),
        false => text.lines().take(10).any(is_tag),
    }
}

/// What a folder holds at any depth, in a fixed order: its files, and the folders that are to be
/// taken `whole`. Hidden entries and editors' backups are left out.
pub(crate) fn walk(folder: &Path, whole: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    if whole(folder) {
        return Ok(vec![folder.to_owned()]);
    }
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| Error::reading(folder, cause))?;
    entries.retain(|entry| !is_litter(entry.file_name().as_ref()));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries {
        // A link to a folder is not followed: it could lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(walk(&entry.path(), whole)?);
        } else {
            found.push(entry.path());
        }
    }
    Ok(found)
}
