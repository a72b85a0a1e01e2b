//! Trace files, which are usually gzipped.

use std::io::{self, ErrorKind, Read};

use flate2::read::MultiGzDecoder;
use tempi_sim::{Trace, TraceError};

const GZIP_MAGIC: &[u8] = &[0x1F, 0x8B];

/// Why a trace file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceFileError {
    /// It does not unpack to text.
    #[error("it is neither text nor whole gzipped text: {0}")]
    Unreadable(io::Error),
    /// The text is not a trace.
    #[error(transparent)]
    Trace(#[from] TraceError),
}

/// Reads the contents of a trace file, gzipped or plain.
///
/// # Errors
///
/// If it is cut off, too large, or not a trace.
pub fn parse_trace(bytes: &[u8]) -> Result<Trace, TraceFileError> {
    let plain: Box<dyn Read> = if bytes.starts_with(GZIP_MAGIC) {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    let mut unpacked = Vec::new();
    let length = plain.take(Trace::MAX_BYTES as u64 + 1).read_to_end(&mut unpacked);
    if length.map_err(TraceFileError::Unreadable)? > Trace::MAX_BYTES {
        return Err(TraceError::TooLarge.into());
    }
    let not_text =
        |error| TraceFileError::Unreadable(io::Error::new(ErrorKind::InvalidData, error));
    Ok(Trace::parse(&tempi_files::text::decode(&unpacked).map_err(not_text)?)?)
}
