//! Playing on many accounts at once.

mod account;
mod account_state;
mod context;
mod deadline;
mod failures;
mod matchmaking;
mod memory;
mod order;
mod player;
mod poll;
mod refused;
mod running;
mod schedule;
mod status;
mod store;
mod turn;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use tracing::{info, warn};

pub use account::Account;
pub use matchmaking::Matchmaking;
pub use running::Running;
pub use status::{AccountStatus, GameStatus, Status};

use crate::{Client, Server, SettingError};
use context::{Context, Session};
use matchmaking::Matchmaker;
use schedule::{Policy, Schedule};
use store::Store;

/// When an army ends. It also ends if the server turns away every account from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Until {
    /// When [`Running::stop`] is called.
    #[default]
    Stopped,
    /// When no turn or invitation waits for it. Its opponents may still be thinking.
    Idle,
    /// When, besides, every game that it has joined is over.
    Finished,
}

/// Accounts that play on one server. See the [front page](crate) for an example.
#[derive(Clone, Debug)]
pub struct Army {
    server: Server,
    accounts: Vec<Account>,
    names: HashMap<String, usize>,
    until: Until,
    threads: Option<NonZeroUsize>,
    poll_gap: Duration,
    patience: Duration,
    data: Option<PathBuf>,
}

impl Army {
    /// The most accounts in one army.
    pub const MAX_ACCOUNTS: usize = 10_000;
    /// The most threads that think.
    pub const MAX_THREADS: usize = 256;

    /// An army with no accounts yet.
    pub fn new(server: Server) -> Self {
        Self {
            server,
            accounts: Vec::new(),
            names: HashMap::new(),
            until: Until::default(),
            threads: None,
            poll_gap: Duration::from_secs(2),
            patience: Duration::from_secs(60),
            data: None,
        }
    }

    /// Adds an account.
    ///
    /// # Errors
    /// If the army has one of that name, or is full.
    pub fn with_account(mut self, account: Account) -> Result<Self, SettingError> {
        let (name, count) = (account.login.name(), self.accounts.len());
        if count == Self::MAX_ACCOUNTS {
            return Err(SettingError::new(format!("an army has at most {count} accounts")));
        } else if self.names.insert(name.to_lowercase(), count).is_some() {
            return Err(SettingError::new(format!("the account {name} is given twice")));
        }
        self.accounts.push(account);
        Ok(self)
    }

    /// The server that it plays on.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// Plays on another server, or on the same one with other settings.
    #[must_use]
    pub fn with_server(mut self, server: Server) -> Self {
        self.server = server;
        self
    }

    /// Sets when it ends.
    #[must_use]
    pub fn until(mut self, until: Until) -> Self {
        self.until = until;
        self
    }

    /// Lets this many bots think at once, up to [`Army::MAX_THREADS`]. The default is one a core.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Looks for an idle account's turns this often, from 10 ms to a day. The default is 2 seconds.
    ///
    /// The gap is widened where looking would take over half of the request rate.
    #[must_use]
    pub fn with_poll_gap(mut self, gap: Duration) -> Self {
        self.poll_gap = gap.clamp(Duration::from_millis(10), Duration::from_secs(86_400));
        self
    }

    /// Under [`Until::Idle`] or [`Until::Finished`], stops waiting for an account or a game that has
    /// failed for this long. In any case, gives up an order over which the server has failed for
    /// half as long. The default is a minute.
    #[must_use]
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Keeps what it remembers of games under `memory` in this folder, in place of the user's own
    /// data folder.
    #[must_use]
    pub fn with_data(mut self, folder: impl Into<PathBuf>) -> Self {
        self.data = Some(folder.into());
        self
    }

    /// Begins to play, on threads of its own.
    ///
    /// # Errors
    /// If the data folder or the threads cannot be made.
    pub fn start(self) -> io::Result<Running> {
        let Self { server, accounts, names, until, threads, poll_gap, patience, data } = self;
        let usual = || Some(directories::BaseDirs::new()?.data_local_dir().join("tempi"));
        let data = data
            .or_else(usual)
            .ok_or(io::Error::other("there is no home folder; name a data folder"))?;
        let folder = data.join("memory");
        fs::create_dir_all(&folder).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot make {}: {error}", folder.display()))
        })?;

        let threads = threads.or(std::thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZeroUsize::get).min(Self::MAX_THREADS);
        let thinkers = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let thinkers = thinkers.thread_name(|index| format!("thinker {index}")).build();
        // Enough that the thinkers have work while other turns wait for the network.
        let turns_at_once = (2 * threads).max(16);
        let poll_gap =
            poll_gap.max(Duration::from_secs_f64(2.0 * accounts.len() as f64 / server.rate()));
        info!(
            "playing on {}: accounts {}, thinking threads {threads}, requests a second {}, poll every {:.1} s, memory in {}",
            server.address(),
            accounts.len(),
            (server.rate() * 100.0).round() / 100.0,
            poll_gap.as_secs_f64(),
            folder.display(),
        );
        if server.is_exposed() {
            warn!("the address begins with http://, so tokens cross the network unencrypted");
        }

        let schedule =
            Schedule::new(accounts.len(), Policy { until, poll_gap, turns_at_once, patience });
        let session = |account: Account| Session {
            client: Client::new(server.clone(), account.login.clone()),
            store: Store::new(&folder, &server, account.login.name()),
            counts: Default::default(),
            matchmaker: account.matchmaking.clone().map(|settings| {
                Matchmaker::new(account.login.name(), settings, account.maps.clone()).into()
            }),
            account,
        };
        let context = Context {
            sessions: accounts.into_iter().map(session).collect(),
            names,
            until,
            patience,
            bot_pool: thinkers.map_err(io::Error::other)?,
            stopping: false.into(),
            warned_of_disk: false.into(),
            lost_in_a_row: 0.into(),
            maps: Default::default(),
        };
        Running::start(server.address().to_owned(), context, schedule)
    }
}
