//! The folder of a run: its checkpoint, and the gradients that its shards hand to each other.
//!
//! Each file is one line of JSON that says what it is, and then numbers with the low byte first.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempi_rules::UnitKind;

use super::TrainError;

const FORMAT: &str = "tempi-training";
const VERSION: u32 = 1;

/// Several times the size of a checkpoint.
const MAX_BYTES: usize = 32_000_000;

/// All that decides what a run learns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Terms {
    pub games: u32,
    pub seed: u64,
    /// A hash of the maps.
    pub maps: String,
    pub disabled: Vec<UnitKind>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    terms: Terms,
    step: u32,
    /// The length of what follows.
    bytes: usize,
}

pub(super) struct Folder {
    path: PathBuf,
    terms: Terms,
}

pub(super) fn wrong(path: &Path, problem: impl ToString) -> TrainError {
    TrainError::File { path: path.into(), problem: problem.to_string() }
}

impl Folder {
    pub fn open(path: &Path, terms: Terms) -> Result<Self, TrainError> {
        std::fs::create_dir_all(path).map_err(|error| wrong(path, error))?;
        Ok(Self { path: path.into(), terms })
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join("checkpoint")
    }

    pub fn gradient(&self, step: u32, shard: u64, shards: u64) -> PathBuf {
        self.path.join(format!("step-{step}-shard-{shard}-of-{shards}"))
    }

    pub fn write(&self, path: &Path, step: u32, numbers: Vec<u8>) -> Result<(), TrainError> {
        let (format, terms) = (FORMAT.into(), self.terms.clone());
        let header = Header { format, version: VERSION, terms, step, bytes: numbers.len() };
        let header = serde_json::to_vec(&header).expect("a header is strings and numbers");
        tempi_files::write(path, [header, vec![b'\n'], numbers].concat())
            .map_err(|error| wrong(path, error))
    }

    /// The step and the numbers of a file of this run; none if it is not there.
    pub fn read(&self, path: &Path) -> Result<Option<(u32, Vec<u8>)>, TrainError> {
        let mut bytes = match tempi_files::read(path, MAX_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| wrong(path, error))?,
        };
        let line = bytes.iter().position(|&byte| byte == b'\n');
        let numbers = bytes.split_off(line.map_or(bytes.len(), |end| end + 1));
        let header = serde_json::from_slice::<Header>(&bytes).ok();
        let header = header
            .filter(|header| (header.format.as_str(), header.version) == (FORMAT, VERSION))
            .ok_or_else(|| {
                wrong(path, format!("this is not a training file of version {VERSION}"))
            })?;
        let (now, then) = (&self.terms, &header.terms);
        let differences = [
            (now.games != then.games, format!("--games {}", then.games)),
            (now.seed != then.seed, format!("--seed {}", then.seed)),
            (now.maps != then.maps, "other maps".into()),
            (now.disabled != then.disabled, "other units disabled".into()),
        ];
        match differences.into_iter().find(|difference| difference.0) {
            Some((_, then)) => Err(wrong(
                path,
                format!("it is of a run with {then}; call it as before, or name another --folder"),
            )),
            None if numbers.len() != header.bytes => Err(wrong(path, "the file is cut short")),
            None => Ok(Some((header.step, numbers))),
        }
    }
}
