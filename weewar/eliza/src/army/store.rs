//! Memories on disk: a folder for each server and account, and in it a small file for each game.

use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempi_files::{json, text};

use super::memory::Memory;
use crate::Server;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');

/// Room for a capture on every hex of the largest map.
const MAX_BYTES: usize = 8_000_000;

/// One account's folder.
pub(super) struct Store(PathBuf);

impl Store {
    pub fn new(root: &Path, server: &Server, account: &str) -> Self {
        // Notes from before pages' addresses were understood are under the address as it was written.
        let older = server.address_as_written().map(|address| Self::at(root, address, account));
        older
            .filter(|store| store.0.is_dir())
            .unwrap_or_else(|| Self::at(root, server.address(), account))
    }

    fn at(root: &Path, server: &str, account: &str) -> Self {
        let server = server.split_once("://").map_or(server, |(_, rest)| rest);
        let name = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let server = name(&server.replace(['.', ':', '/'], "-"));
        Self(root.join(server).join(name(&account.to_ascii_lowercase())))
    }

    fn file(&self, game: u32) -> PathBuf {
        self.0.join(format!("{game}.json"))
    }

    pub fn load(&self, game: u32) -> io::Result<Option<Memory>> {
        let memory: Memory = match tempi_files::read(&self.file(game), MAX_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => json::parse(&text::decode(&bytes?).map_err(io::Error::other)?)?,
        };
        if memory.version > Memory::VERSION {
            return Err(io::Error::other("it was written by a newer Tempi"));
        }
        Ok(Some(memory))
    }

    pub fn save(&self, game: u32, memory: &Memory) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        tempi_files::write(&self.file(game), serde_json::to_vec(memory)?)
    }

    /// Deletes the memories of games that are over. What cannot be deleted is tried next time.
    pub fn keep_only(&self, live: impl Fn(u32) -> bool) {
        for path in fs::read_dir(&self.0).into_iter().flatten().flatten().map(|it| it.path()) {
            // A kill can leave a draft, such as `.7.json.Ab12Cd`.
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut parts = name.trim_start_matches('.').split('.');
            let game = parts.next().and_then(|game| game.parse().ok());
            if matches!(parts.next(), Some("json" | "new")) && game.is_some_and(|game| !live(game))
            {
                let _ = fs::remove_file(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = include_str!("../../tests/stored/notes-released.json");

    fn load(bytes: &[u8]) -> io::Result<Option<Memory>> {
        let folder = tempfile::tempdir()?;
        let store = Store(folder.path().into());
        fs::write(store.file(1), bytes)?;
        store.load(1)
    }

    #[test]
    fn notes_that_the_release_wrote_open_whole() {
        let memory = load(RELEASED.as_bytes()).unwrap();
        assert_eq!(serde_json::to_string(&memory).unwrap(), RELEASED);
    }

    #[test]
    fn damaged_notes_never_panic() {
        let full = include_str!("../../tests/stored/memory-1.json");
        tempi_fuzz::files(1000, |_, dice| load(&tempi_fuzz::damage::text(full, dice)).is_ok());
    }
}
