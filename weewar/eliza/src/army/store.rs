//! Memories on disk: a folder for each server and account, and in it a small file for each game.

use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::memory::Memory;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');

/// One account's folder.
pub(super) struct Store(PathBuf);

impl Store {
    pub fn new(root: &Path, server: &str, account: &str) -> Self {
        let server = server.split_once("://").map_or(server, |(_, rest)| rest);
        let name = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let server = name(&server.replace(['.', ':', '/'], "-"));
        Self(root.join(server).join(name(&account.to_ascii_lowercase())))
    }

    fn file(&self, game: u32) -> PathBuf {
        self.0.join(format!("{game}.json"))
    }

    pub fn load(&self, game: u32) -> io::Result<Option<Memory>> {
        let memory: Memory = match fs::read(self.file(game)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => serde_json::from_slice(&bytes?)?,
        };
        if memory.version > Memory::VERSION {
            return Err(io::Error::other("it was written by a newer Tempi"));
        }
        Ok(Some(memory))
    }

    /// The rename keeps the file whole if the process is killed. There is no wait for the disk:
    /// a memory lost to a power cut costs a worse guess for a turn, which is not worth one an order.
    pub fn save(&self, game: u32, memory: &Memory) -> io::Result<()> {
        let (file, draft) = (self.file(game), self.file(game).with_extension("new"));
        fs::create_dir_all(&self.0)?;
        fs::write(&draft, serde_json::to_vec(memory)?)?;
        fs::rename(draft, file)
    }

    /// Deletes the memories of games that are over. What cannot be deleted is tried next time.
    pub fn keep_only(&self, live: impl Fn(u32) -> bool) {
        for path in fs::read_dir(&self.0).into_iter().flatten().flatten().map(|it| it.path()) {
            let ours = path.extension().is_some_and(|ending| ending == "json" || ending == "new");
            let game = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if ours && game.is_some_and(|game| !live(game)) {
                let _ = fs::remove_file(path);
            }
        }
    }
}
