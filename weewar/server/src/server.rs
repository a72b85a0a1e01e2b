//! Starting and stopping.

use std::net::SocketAddr;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use axum::http::Uri;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use crate::error::{Error, Result};
use crate::host::{self, Host, Storage};
use crate::{Options, http, signals};

/// A server that runs on threads of its own. Dropping it stops it.
pub struct Server {
    host: Host,
    running: Option<(Runtime, JoinHandle<()>)>,
}

impl Server {
    /// Opens the data folder and starts to answer. Call it outside any async runtime.
    ///
    /// On a disk that is full or read-only it serves what it has, and takes changes once it can.
    ///
    /// # Errors
    /// If the database is damaged or has a server already, the address is not free, or a house bot
    /// cannot have its name.
    pub fn start(mut options: Options) -> Result<Self> {
        options.public_url = options.public_url.as_deref().map(origin).transpose()?;
        options.local_play &= options.listen.ip().is_loopback() && options.public_url.is_none();
        host::check_house_names(&mut options.house)?;
        let runtime = Runtime::new().map_err(Error::internal)?;
        #[cfg(unix)]
        {
            let _within = runtime.enter();
            signals::survive_file_size_limit().map_err(Error::internal)?;
            allow_many_files();
        }
        let mut storage = Storage::open(&options)?;

        let address = options.listen;
        let unusable =
            |error: std::io::Error| Error::Listen { address, problem: error.to_string() };
        let listener = runtime.block_on(TcpListener::bind(address)).map_err(unusable)?;
        options.listen = listener.local_addr().map_err(unusable)?;
        storage.announce(options.listen);

        let host = Host::new(storage, options);
        runtime.block_on(host.add_house_accounts());
        runtime.spawn(host.clone().keep_time());
        let serving = runtime.spawn(http::serve(listener, host.clone()));
        Ok(Self { host, running: Some((runtime, serving)) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.host.options().listen
    }

    /// Serves until Ctrl-C, SIGTERM or SIGHUP, and then stops. Under `nohup`, SIGHUP stays ignored.
    pub fn run_until_signal(self) {
        if let Err(error) = self.announce_and_run(|| Ok::<_, Error>(())) {
            tracing::error!("{error}");
        }
    }

    /// As [`Server::run_until_signal`], and calls `announce` once a signal would stop it cleanly.
    ///
    /// # Errors
    /// If `announce` fails, or the signals cannot be caught. The server is then stopped.
    pub fn announce_and_run<E: From<Error>>(
        self,
        announce: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((runtime, _)) = &self.running else { return Ok(()) };
        let stop_requested = {
            let _within = runtime.enter();
            signals::stop_requested().map_err(Error::internal)?
        };
        announce()?;
        runtime.block_on(stop_requested);
        tracing::info!("stopping");
        Ok(())
    }

    /// Answers the requests in hand, and closes the database.
    pub fn stop(self) {}
}

// Only its own threads change its state, so a panic of the caller's leaves nothing half done.
impl UnwindSafe for Server {}
impl RefUnwindSafe for Server {}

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
