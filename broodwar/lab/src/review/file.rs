//! The file that a recording goes to.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tempi_gather::Recording;

/// Makes the file for [`Manager::record`](tempi_gather::Manager::record).
///
/// # Errors
///
/// If it cannot be made, or a file that is not a recording is in its place.
pub fn create_recording(path: &Path) -> io::Result<File> {
    if path.is_file() {
        let mut beginning = Vec::new();
        File::open(path)?.take(16).read_to_end(&mut beginning)?;
        if !Recording::begins_like_one(&beginning) {
            let why = "a file that is not a recording is in its place";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, why));
        }
    }
    File::create(path)
}
