//! Starting and stopping.

use std::fs::{File, TryLockError};
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use axum::http::Uri;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::{Options, http, store};

const LOCK_FILE: &str = "server.lock";
const ADDRESS_FILE: &str = "server.address";

/// A server that runs on threads of its own. Dropping it stops it.
pub struct Server {
    host: Host,
    running: Option<(Runtime, JoinHandle<()>)>,
    _lock: File,
}

impl Server {
    /// Opens the data folder and starts to answer. Call it outside any async runtime.
    ///
    /// # Errors
    /// If the folder cannot be opened or has a server already, or the address is not free.
    pub fn start(mut options: Options) -> Result<Self> {
        options.public_url = options.public_url.as_deref().map(origin).transpose()?;
        options.local_play &= options.listen.ip().is_loopback() && options.public_url.is_none();
        let db = store::open(&options.data)?;
        let lock = claim(&options.data, options.listen)?;

        #[cfg(unix)]
        allow_many_files();
        let runtime = Runtime::new().map_err(Error::internal)?;
        let address = options.listen;
        let unusable =
            |error: std::io::Error| Error::Listen { address, problem: error.to_string() };
        let listener = runtime.block_on(TcpListener::bind(address)).map_err(unusable)?;
        options.listen = listener.local_addr().map_err(unusable)?;
        // On a full disk games can still be read, so this is no reason not to start.
        let _ = std::fs::write(options.data.join(ADDRESS_FILE), options.listen.to_string());

        let host = Host::new(db, options);
        runtime.spawn(host.clone().keep_time());
        let serving = runtime.spawn(http::serve(listener, host.clone()));
        Ok(Self { host, running: Some((runtime, serving)), _lock: lock })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.host.options().listen
    }

    /// Serves until Ctrl-C or SIGTERM, and then stops.
    pub fn run_until_signal(self) {
        let Some((runtime, _)) = &self.running else { return };
        match runtime.block_on(signal()) {
            Ok(()) => tracing::info!("stopping"),
            Err(error) => tracing::error!("cannot wait for a signal: {error}"),
        }
    }

    /// Answers the requests in hand, and closes the database.
    pub fn stop(self) {}
}

impl Drop for Server {
    fn drop(&mut self) {
        self.host.stop();
        if let Some((runtime, serving)) = self.running.take() {
            let _ = runtime.block_on(serving);
            // A house bot may be deep in thought, and loses nothing if it is left there.
            runtime.shutdown_timeout(Duration::from_millis(500));
        }
        self.host.close();
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Server").field(self.host.options()).finish()
    }
}

/// Makes this the folder's one server, for as long as the file is open.
fn claim(folder: &Path, wanted: SocketAddr) -> Result<File> {
    let path = folder.join(LOCK_FILE);
    let file = File::create(&path).map_err(|error| Error::file(&path, error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(Error::file(&path, error)),
        Err(TryLockError::WouldBlock) => {
            let noted = std::fs::read_to_string(folder.join(ADDRESS_FILE)).unwrap_or_default();
            Err(Error::AlreadyServed { address: noted.parse().unwrap_or(wanted) })
        }
    }
}

/// A public URL in the form that a browser gives as a page's origin.
fn origin(url: &str) -> Result<String> {
    let parts = |uri: Uri| {
        let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
        let usual_port = if scheme == "http" { ":80" } else { ":443" };
        let host = uri.authority().filter(|host| !host.as_str().contains('@'))?.as_str();
        let host = host.strip_suffix(usual_port).unwrap_or(host);
        (uri.path() == "/" && uri.query().is_none()).then(|| format!("{scheme}://{host}"))
    };
    let found = url.trim().to_ascii_lowercase().parse().ok().and_then(parts);
    found.ok_or_else(|| {
        Error::invalid("write the public URL with no path, such as https://example.org")
    })
}

/// The usual limit of 1,024 open files is below the limit on connections, and the database needs some too.
#[cfg(unix)]
fn allow_many_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(2 * http::MAX_CONNECTIONS as u64);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

#[cfg(unix)]
async fn signal() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // With this caught, a limit on file size fails a write as a full disk does, and kills nothing.
    let _too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;
    tokio::select! {
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn signal() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}
