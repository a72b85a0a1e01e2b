//! ELIZA, Weewar's bot protocol: its [messages](wire), a [`Client`], and an [`Army`] that plays on
//! many accounts at once.
//!
//! To put a bot of your own on a server, give it an account in an army. The army answers
//! invitations, reads each game, asks the bot for orders and deals with whatever the network does.
//!
//! ```
//! use tempi_bots::Bot;
//! use tempi_eliza::{Account, Army, Login, Server, Until};
//! use tempi_rules::{Action, Game};
//!
//! /// Attacks whenever it can.
//! struct Brawler;
//!
//! impl Bot for Brawler {
//!     fn act(&mut self, game: &Game) -> Action {
//!         let attack = |action: &Action| matches!(action, Action::Attack { .. });
//!         game.actions().into_iter().find(attack).unwrap_or(Action::EndTurn)
//!     }
//! }
//!
//! let login = Login::new("ai_brawler", "TOKEN")?;
//! let army = Army::new(Server::new("http://127.0.0.1:8151")?)
//!     .with_account(Account::with_own_bot(login, "brawler", || Brawler).with_max_games(5))?
//!     .until(Until::Idle);
//! # if false {
//! let status = army.start()?.wait();
//! println!("{} wins", status.accounts[0].wins);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What happens is logged through `tracing`. Tokens never are.
//!
//! Without the feature `client`, which is on by default, the crate has only [`wire`], and needs no
//! HTTP and no TLS.

#[cfg(feature = "client")]
mod army;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod config;
#[cfg(feature = "client")]
mod error;
pub mod wire;

#[cfg(feature = "client")]
pub use {
    army::{Account, AccountStatus, Army, GameStatus, Matchmaking, Running, Status, Until},
    client::{Client, ClientError, Login, Server},
    config::ConfigError,
    error::SettingError,
};
