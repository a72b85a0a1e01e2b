//! The games of a tournament so far, in memory and in a file of JSON lines.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tempi_files::{json, text};

use crate::record::Record;
use crate::stats::Sets;
use crate::terms::{MOST_GAMES, Terms};
use crate::{ArenaError, Report, Verdict};

const FORMAT: &str = "tempi-arena";
const VERSION: u32 = 2;

/// Room for a first line that lists 100,000 maps.
const LONGEST_LINE: usize = 16_000_000;

/// Room for [`Tournament::MOST_GAMES`](crate::Tournament::MOST_GAMES).
const MAX_BYTES: usize = 4_000_000_000;

/// Read before the rest of the first line, whose shape a later version may change.
#[derive(Serialize, Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Header<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    #[serde(flatten)]
    terms: &'a Terms,
}

/// The games of one tournament that have been played.
pub struct Results {
    pub(crate) terms: Terms,
    pub(crate) records: BTreeMap<u64, Record>,
    /// The sets that the sequential test has seen: all up to the first gap or its verdict.
    pub(crate) tested: Sets,
    file: Option<(File, PathBuf)>,
}

impl Results {
    pub(crate) fn new(terms: Terms, records: BTreeMap<u64, Record>) -> Result<Self, ArenaError> {
        terms.check()?;
        let mut results = Self { tested: Sets::new(terms.players), terms, records, file: None };
        results.test();
        Ok(results)
    }

    /// Reads a results file. A last line that a crash cut short is left out.
    ///
    /// # Errors
    /// Names the line that is wrong.
    pub fn read(path: &Path) -> Result<Self, ArenaError> {
        let bytes =
            tempi_files::read(path, MAX_BYTES).map_err(|error| ArenaError::file(path, error))?;
        let nothing = "the file is empty or its first line is cut short, so it holds no games; \
                       run the arena again with this file, or leave it out";
        parse(&bytes)
            .map_err(|problem| ArenaError::file(path, problem))?
            .0
            .ok_or_else(|| ArenaError::file(path, nothing))
    }

    /// Takes in the games that a file holds, and from now on appends each new game to it.
    ///
    /// # Errors
    /// If the file is of another tournament, is in use by another run, or cannot be written.
    pub fn keep_in(&mut self, path: &Path) -> Result<(), ArenaError> {
        let io = |error| ArenaError::file(path, error);
        let mut file =
            OpenOptions::new().read(true).append(true).create(true).open(path).map_err(io)?;
        // Some network file systems have no locks, and a cluster's shards must still run there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(ArenaError::file(
                path,
                "another run is writing to this file; give each shard its own",
            ));
        }
        let bytes = tempi_files::read_from(&file, MAX_BYTES).map_err(io)?;
        let (found, end) = parse(&bytes).map_err(|problem| ArenaError::file(path, problem))?;
        if found.is_some() && str::from_utf8(&bytes).is_err() {
            return Err(ArenaError::file(path, "games are added in UTF-8; save the file as UTF-8"));
        }
        let kept: Vec<_> = found.iter().flat_map(|found| found.records.keys().copied()).collect();
        let mut text = String::new();
        match found {
            Some(found) => {
                let games = self.terms.games;
                self.merge(found)
                    .map_err(|error| ArenaError::file(path, format!("{error}; name a new file")))?;
                self.terms.games = games;
            }
            None => {
                text = line(&Header {
                    stamp: Stamp { format: FORMAT.into(), version: self.terms.version() },
                    terms: &self.terms,
                })
            }
        }
        match end {
            End::Whole => {}
            End::Unterminated => text.insert(0, '\n'),
            End::CutShort(sound) => file.set_len(sound).map_err(io)?,
        }
        text.extend(
            self.records
                .values()
                .filter(|record| kept.binary_search(&record.game).is_err())
                .map(line),
        );
        file.write_all(text.as_bytes()).map_err(io)?;
        self.file = Some((file, path.into()));
        self.test_afresh();
        Ok(())
    }

    /// Takes in the games of another shard. A game that both have counts once.
    ///
    /// # Errors
    /// If it is of another tournament.
    pub fn merge(&mut self, other: Self) -> Result<(), ArenaError> {
        self.adopt(&Terms { games: other.terms.games.max(self.terms.games), ..other.terms })?;
        other.records.into_values().try_for_each(|record| self.add(record))
    }

    /// Checks that the terms differ at most in the number of games, and takes that number.
    pub(crate) fn adopt(&mut self, terms: &Terms) -> Result<(), ArenaError> {
        self.terms.check_same(terms)?;
        self.terms.games = terms.games;
        self.test_afresh();
        Ok(())
    }

    pub(crate) fn has(&self, game: u64) -> bool {
        self.records.contains_key(&game)
    }

    pub(crate) fn add(&mut self, record: Record) -> Result<(), ArenaError> {
        if self.has(record.game) {
            return Ok(());
        }
        if let Some((file, path)) = &mut self.file {
            file.write_all(line(&record).as_bytes())
                .map_err(|error| ArenaError::file(path, error))?;
        }
        self.records.insert(record.game, record);
        self.test();
        Ok(())
    }

    fn test_afresh(&mut self) {
        self.tested = Sets::new(self.terms.players);
        self.test();
    }

    fn test(&mut self) {
        while self.terms.sprt.is_some() && !self.is_decided() {
            let Some(points) = self.points_of_set(self.tested.games()) else { break };
            self.tested.add(points);
        }
    }

    /// The first bot's points in the set that starts with this game, once it is whole.
    pub(crate) fn points_of_set(&self, first: u64) -> Option<u16> {
        let record = |game| self.records.get(&game).filter(|_| self.terms.has(game));
        (first..first + u64::from(self.terms.players))
            .map(|game| Some(record(game)?.points()))
            .sum()
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.terms.sprt.is_some_and(|sprt| sprt.verdict(&self.tested) != Verdict::Undecided)
    }

    /// What the games show. It depends on which games there are, not on how they came in.
    pub fn report(&self) -> Report {
        Report::of(self)
    }
}

pub(crate) fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results are strings and numbers") + "\n"
}

/// How a file ends.
enum End {
    Whole,
    Unterminated,
    /// With part of a line after so many sound bytes.
    CutShort(u64),
}

fn parse(bytes: &[u8]) -> Result<(Option<Results>, End), String> {
    if is_cut_header(bytes) {
        return Ok((None, End::CutShort(0)));
    }
    let text = text::decode(bytes).map_err(|error| error.to_string())?;
    let unterminated = text.rsplit('\n').next().unwrap_or_default();
    let mut end = if unterminated.is_empty() { End::Whole } else { End::Unterminated };
    let (mut terms, mut records) = (None::<Terms>, BTreeMap::new());
    for (number, line) in text::filled_lines(&text) {
        let at = |problem: &str| format!("line {number}: {problem}");
        match &terms {
            _ if line.len() > LONGEST_LINE => {
                return Err(at("the line is over the limit of 16 MB"));
            }
            None => terms = Some(parse_header(line).map_err(|problem| at(&problem))?),
            Some(_) => match json::parse_line::<Record>(line) {
                Ok(record) if record.game < 6 * MOST_GAMES => {
                    drop(records.insert(record.game, record))
                }
                Ok(_) => return Err(at("no tournament has a game of this number")),
                Err(_) if std::ptr::eq(line, unterminated) => {
                    end = End::CutShort(bytes.len().saturating_sub(line.len()) as u64)
                }
                Err(problem) => return Err(at(&problem)),
            },
        }
    }
    let results = terms.map(|mut terms| {
        terms.check()?;
        // A later run may have added to the number of games in the first line.
        let played = records.keys().map(|&game| terms.games_up_to(game));
        terms.games = played.fold(terms.games, u64::max);
        Results::new(terms, records)
    });
    Ok((results.transpose().map_err(|error| format!("line 1: {error}"))?, end))
}

/// Whether this is the start of a first line and no more, as a kill or a full disk leaves it.
fn is_cut_header(bytes: &[u8]) -> bool {
    let (bytes, start) = (bytes.trim_ascii_end(), format!(r#"{{"format":"{FORMAT}","#));
    bytes.iter().zip(start.as_bytes()).all(|(found, expected)| found == expected)
        && serde_json::from_slice::<IgnoredAny>(bytes).is_err_and(|error| error.is_eof())
}

fn parse_header(line: &str) -> Result<Terms, String> {
    match json::parse::<Stamp>(line) {
        Ok(Stamp { format, version: 1..=VERSION }) if format == FORMAT => json::parse_line(line),
        Ok(Stamp { format, version }) if format == FORMAT => Err(format!(
            "these are results of version {version}, and this Tempi reads 1 to {VERSION}"
        )),
        _ => Err("this is not the start of an arena's results".into()),
    }
}
