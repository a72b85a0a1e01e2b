//! One account of an army: its bot and its rules for invitations.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use tempi_bots::{Bot, BotSpec};

use super::Matchmaking;
use crate::Login;

/// An account, with the bot that plays it. Until it is given rules, it accepts every invitation.
#[derive(Clone)]
pub struct Account {
    pub(super) login: Login,
    pub(super) bot_name: String,
    /// It is given a seed.
    pub(super) make_bot: Arc<dyn Fn(u64) -> Box<dyn Bot> + Send + Sync>,
    /// In lower case.
    pub(super) accept_from: Option<BTreeSet<String>>,
    /// Ids and names.
    pub(super) maps: Option<Vec<String>>,
    pub(super) matchmaking: Option<Matchmaking>,
    pub(super) max_games: usize,
}

impl Account {
    /// An account played by one of Tempi's bots.
    pub fn new(login: Login, bot: BotSpec) -> Self {
        Self::with_seeded_bot(login, &bot.to_string(), move |seed| bot.build(seed))
    }

    /// An account played by a bot of your own, which `make` is asked for once for each game.
    ///
    /// If the bot fails, panics or gives an order that the rules forbid, it is made anew and asked
    /// again. If that happens twice in a turn, the turn is ended for it.
    pub fn with_own_bot<B: Bot + 'static>(
        login: Login,
        bot_name: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        Self::with_seeded_bot(login, bot_name, move |_| make())
    }

    /// As [`Account::with_own_bot`], with a seed that depends only on the account and the game.
    pub fn with_seeded_bot<B: Bot + 'static>(
        login: Login,
        bot_name: &str,
        make: impl Fn(u64) -> B + Send + Sync + 'static,
    ) -> Self {
        Self {
            login,
            bot_name: bot_name.to_owned(),
            make_bot: Arc::new(move |seed| Box::new(make(seed))),
            accept_from: None,
            maps: None,
            matchmaking: None,
            max_games: usize::MAX,
        }
    }

    /// Declines a game unless one of these players is in it, with nobody but them and the army.
    ///
    /// ELIZA does not say who sent an invitation, so the players stand for the sender.
    #[must_use]
    pub fn with_accept_from(mut self, players: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let lower = players.into_iter().map(|name| name.as_ref().trim().to_lowercase());
        self.accept_from = Some(lower.collect());
        self
    }

    /// Declines games on any map but those with these ids.
    #[must_use]
    pub fn with_maps(self, ids: impl IntoIterator<Item = u32>) -> Self {
        self.with_named_maps(ids.into_iter().map(|id| id.to_string()))
    }

    /// The same for maps given by id, by title or by the name of a bundled map, in any letter case.
    #[must_use]
    pub fn with_named_maps(mut self, maps: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.maps = Some(maps.into_iter().map(|map| map.as_ref().trim().to_owned()).collect());
        self
    }

    /// Has it create games, on its [maps](Account::with_maps) or else on the bundled ones for two.
    ///
    /// An army that [ends by itself](super::Until) creates those that are missing when it starts,
    /// and does not replace them.
    #[must_use]
    pub fn with_matchmaking(mut self, matchmaking: Matchmaking) -> Self {
        self.matchmaking = Some(matchmaking);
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
