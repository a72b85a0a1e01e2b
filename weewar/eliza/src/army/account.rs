//! One account of an army: its bot and its rules for invitations.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use tempi_bots::{Bot, BotSpec};

use crate::Login;

/// An account, with the bot that plays it. Until it is given rules, it accepts every invitation.
#[derive(Clone)]
pub struct Account {
    pub(super) login: Login,
    pub(super) bot_name: String,
    pub(super) make_bot: Arc<dyn Fn() -> Box<dyn Bot> + Send + Sync>,
    /// In lower case.
    pub(super) accept_from: Option<BTreeSet<String>>,
    pub(super) maps: Option<BTreeSet<u32>>,
    pub(super) max_games: usize,
}

impl Account {
    /// An account played by one of Tempi's bots.
    pub fn new(login: Login, bot: BotSpec) -> Self {
        Self::with_own_bot(login, &bot.to_string(), move || bot.build(rand::random()))
    }

    /// An account played by a bot of your own, which `make` is asked for once for each game.
    ///
    /// If the bot panics or gives an order that the rules forbid, its turn is ended for it and it
    /// is made anew for the next.
    pub fn with_own_bot<B: Bot + 'static>(
        login: Login,
        bot_name: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        Self {
            login,
            bot_name: bot_name.to_owned(),
            make_bot: Arc::new(move || Box::new(make())),
            accept_from: None,
            maps: None,
            max_games: usize::MAX,
        }
    }

    /// Declines a game unless one of these players is in it, with nobody but them and the army.
    ///
    /// ELIZA does not say who sent an invitation, so the players stand for the sender.
    #[must_use]
    pub fn with_accept_from(mut self, players: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let lower = players.into_iter().map(|name| name.as_ref().trim().to_ascii_lowercase());
        self.accept_from = Some(lower.collect());
        self
    }

    /// Declines games on any map but those with these ids.
    #[must_use]
    pub fn with_maps(mut self, ids: impl IntoIterator<Item = u32>) -> Self {
        self.maps = Some(ids.into_iter().collect());
        self
    }

    /// Leaves invitations waiting while the account is in this many games.
    #[must_use]
    pub fn with_max_games(mut self, games: usize) -> Self {
        self.max_games = games;
        self
    }
}

impl fmt::Debug for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut account = f.debug_struct("Account");
        account
            .field("name", &self.login.name())
            .field("bot", &self.bot_name)
            .finish_non_exhaustive()
    }
}
