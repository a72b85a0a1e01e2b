//! Reading a file of bounded size, and writing one so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use atomic_write_file::OpenOptions;

/// The contents of a file, unless it has more than `limit` bytes.
pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    read_from(&File::open(path)?, limit)
}

/// The same for a file that is open.
pub fn read_from(file: &File, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // A pipe has no length, so what is read is counted too.
    if file.metadata()?.len() > limit as u64
        || file.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit
    {
        let problem = format!("the file is too large: it is over the limit of {}", size(limit));
        return Err(io::Error::new(ErrorKind::FileTooLarge, problem));
    }
    Ok(bytes)
}

fn size(bytes: usize) -> String {
    let units = [(1_000_000, "MB"), (1 << 20, "MiB"), (1000, "kB"), (1 << 10, "KiB")];
    let unit = units.into_iter().find(|&(unit, _)| bytes.is_multiple_of(unit));
    let (unit, name) = unit.unwrap_or((1, "bytes"));
    format!("{} {name}", bytes / unit)
}

/// Writes a file. After a kill, a power cut or a full disk it is the old one or the new one.
///
/// A file that is replaced keeps its permissions and the symbolic links that lead to it. A device
/// or a pipe, such as `/dev/stdout`, is written to and not replaced.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path, &mut contents.as_ref(), &OpenOptions::new())
}

/// The same for a file that only its owner may read. The contents may be too large for memory.
pub fn write_private(path: &Path, mut contents: impl Read) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        use atomic_write_file::unix::OpenOptionsExt as _;
        use std::os::unix::fs::OpenOptionsExt as _;
        options.preserve_mode(false).mode(0o600);
    }
    replace(path, &mut contents, &options)
}

fn replace(path: &Path, contents: &mut dyn Read, options: &OpenOptions) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => {
            return io::copy(contents, &mut File::create(path)?).map(drop);
        }
        // A rename would get round the file's own permissions.
        Ok(_) => drop(File::options().write(true).open(path)?),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let mut file = options.open(behind_links(path))?;
    io::copy(contents, &mut file)?;
    file.commit()
}

/// Unlike `canonicalize`, this follows a link to a file that is not there yet.
fn behind_links(path: &Path) -> PathBuf {
    match fs::read_link(path) {
        Ok(target) => behind_links(&path.with_file_name("").join(target)),
        Err(_) => path.into(),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_reader_of_the_old_file_never_sees_the_new_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write(&path, "old").unwrap();
        let old = File::open(&path).unwrap();
        write(&path, "new").unwrap();
        assert_eq!(read_from(&old, 3).unwrap(), b"old");
        assert_eq!(read(&path, 3).unwrap(), b"new");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn links_and_permissions_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, circle] = ["file", "link", "circle"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        write_private(&link, &b"secret"[..]).unwrap();
        assert_eq!(mode(&file), 0o600);
        write(&link, "more").unwrap();
        assert!(link.is_symlink());
        assert_eq!((read(&file, 9).unwrap(), mode(&file)), (b"more".into(), 0o600));
        symlink("circle", &circle).unwrap();
        assert!(write(&circle, "").is_err());
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        std::thread::scope(|scope| {
            scope.spawn(|| write(&pipe, "through").unwrap());
            assert_eq!(read(&pipe, 9).unwrap(), b"through");
        });
        assert!(pipe.metadata().unwrap().file_type().is_fifo());
    }

    #[test]
    fn an_endless_file_is_refused_at_the_limit() {
        let error = read(Path::new("/dev/zero"), 64_000).unwrap_err();
        assert_eq!(error.to_string(), "the file is too large: it is over the limit of 64 kB");
    }
}
