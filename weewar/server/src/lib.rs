//! A Weewar server: ELIZA for bots, a site for people, and one SQLite file under both.
//!
//! ```
//! use tempi_rules::Map;
//! use tempi_server::{Data, NewGame, Options, Player, Server};
//!
//! let folder = tempfile::tempdir()?;
//! let server = Server::start(Options::new(folder.path()).listen("127.0.0.1:0".parse()?))?;
//!
//! // The data folder can be changed while it is served.
//! let data = Data::open(folder.path())?;
//! let (account, token) = data.add_account("ai_one")?;
//! let map = data.add_map(&*Map::bundled("lake")?)?;
//! let players = vec![Player::Account(account.name), Player::House("scripted".into())];
//! let game = data.new_game(NewGame::new(map, players))?;
//!
//! println!("ai_one:{token} is invited to http://{}/game/{game}", server.address());
//! server.stop();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Requests come in through `http` to `eliza` or `site`. Both call `host`, which has `model` judge
// each order and `store` keep it. `data` reaches `store` directly, for the owner's commands.
mod blocking;
mod data;
mod eliza;
mod error;
mod host;
mod http;
mod lesson;
mod model;
mod options;
mod rate;
mod review;
mod server;
mod signals;
mod site;
mod store;

pub use data::Data;
pub use error::{Denial, Error};
pub use model::{
    Account, CallOff, ChatLine, Kind, Listing, NewGame, Occupant, Place, Player, Results, State,
    Verdict,
};
pub use options::Options;
pub use server::Server;
pub use site::replay_page;
pub use store::backup::Restored;
pub use store::check::Contents;
