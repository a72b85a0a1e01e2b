//! Keeping some games of an account going, by creating them.
//!
//! Nothing is stored. The account's own games are known in its list by their names, and each
//! request has a key that is made from that list. So after a lost reply or a restart, either the
//! list shows the new game, or the same key is sent and the server does not create it twice.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use tempi_rules::Map;
use tracing::{info, warn};

use super::Until;
use super::context::{Context, Session};
use crate::ClientError;
use crate::wire::{Listing, NewGame, Phase};

/// The wait after the server refuses a game, as when the opponent has no account yet.
const WAIT_AFTER_REFUSAL: Duration = Duration::from_secs(30);
/// The wait after an opponent declines, which doubles each time that they do.
const WAIT_AFTER_DECLINE: Duration = Duration::from_secs(60);
const MOST_DOUBLINGS: u32 = 6;

/// The games that an account creates for itself. Only Tempi's server lets it.
///
/// ```
/// let mut ladder = tempi_eliza::Matchmaking::against(["ai_two", "house:scripted"]);
/// ladder.games = 4;
/// # let login = tempi_eliza::Login::new("ai_one", "TOKEN")?;
/// let account = tempi_eliza::Account::new(login, Default::default()).with_matchmaking(ladder);
/// # Ok::<(), tempi_eliza::SettingError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matchmaking {
    /// Accounts' names, or `house:BOT` for a bot that the server plays. Its own name is passed over.
    pub opponents: Vec<String>,
    /// How many games to keep going, over all opponents.
    pub games: usize,
    /// Whether they count for the ladder.
    pub rated: bool,
    /// The round after which they are drawn.
    pub round_limit: Option<u32>,
    /// Seconds for a turn, or 0 for no clock.
    pub pace: u32,
}

impl Matchmaking {
    /// The most games that a server lets one person have unfinished.
    pub const MAX_GAMES: usize = 500;

    /// One rated game at a time, of up to 100 rounds, with a day for each turn.
    pub fn against(opponents: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let opponents = opponents.into_iter().map(|name| name.as_ref().trim().to_owned()).collect();
        Self { opponents, games: 1, rated: true, round_limit: Some(100), pace: 86_400 }
    }
}

struct Opponent {
    name: String,
    /// What games against them are called, in lower case.
    game_name: String,
    /// Counts the games, to take the maps and the seats in rotation.
    turn: usize,
    /// The latest game against them that has been seen, and the latest that was called off.
    latest: u32,
    called_off: u32,
    declines: u32,
    not_before: Option<Instant>,
    refusal: Option<String>,
}

pub(super) struct Matchmaker {
    settings: Matchmaking,
    maps: Vec<String>,
    /// How the names of its games begin, in lower case.
    prefix: String,
    opponents: Vec<Opponent>,
    /// The latest of its games in the list, once that has been read.
    latest: Option<u32>,
    /// The game that the last request gave, until the list shows a change. If it never does, that
    /// game is an old one which has been taken off the list, and the next key must differ.
    answered: u32,
    /// How many more games an army that is to end may create.
    quota: Option<usize>,
}

/// What a request for a game came to, if it did not fail on the way.
pub(super) enum Created {
    Against(String),
    Refused,
}

impl Matchmaker {
    pub fn new(account: &str, settings: Matchmaking, maps: Option<Vec<String>>) -> Self {
        let prefix = format!("{account} v ").to_lowercase();
        let mut opponents: Vec<Opponent> = Vec::new();
        for name in &settings.opponents {
            let game_name = prefix.clone() + &name.to_lowercase();
            let is_new = opponents.iter().all(|known| known.game_name != game_name);
            if is_new && name.to_lowercase() != account.to_lowercase() {
                opponents.push(Opponent {
                    name: name.clone(),
                    game_name,
                    turn: 0,
                    latest: 0,
                    called_off: 0,
                    declines: 0,
                    not_before: None,
                    refusal: None,
                });
            }
        }
        let maps = maps.unwrap_or_else(|| DUEL_MAPS.clone());
        Self { settings, maps, prefix, opponents, latest: None, answered: 0, quota: None }
    }

    pub fn is_own(&self, game: &Listing) -> bool {
        !game.invited && game.name.to_lowercase().starts_with(&self.prefix)
    }

    /// Why games against some opponent could not be created at the last try.
    pub fn problem(&self) -> Option<String> {
        self.opponents.iter().find_map(|opponent| opponent.refusal.clone())
    }

    /// Takes in the account's list, and creates one game if one is missing.
    pub fn top_up(
        &mut self,
        context: &Context,
        session: &Session,
        games: &[Listing],
        may_create: bool,
    ) -> Option<Result<Created, ClientError>> {
        let own: Vec<_> = games.iter().filter(|game| self.is_own(game)).collect();
        let missing =
            self.settings.games.saturating_sub(own.iter().filter(|it| it.is_live()).count());
        if self.latest.is_none() && context.until != Until::Stopped {
            self.quota = Some(missing);
        }
        self.update(session, &own);
        if !may_create || missing == 0 || self.quota == Some(0) || self.maps.is_empty() {
            return None;
        }
        let (now, opponents) = (Instant::now(), &self.opponents);
        let going = |opponent: &Opponent| against(opponent, &own).filter(|it| it.is_live()).count();
        let ready =
            (0..opponents.len()).filter(|&at| opponents[at].not_before.is_none_or(|it| it <= now));
        let chosen = ready.min_by_key(|&at| (going(&opponents[at]), opponents[at].latest))?;
        Some(self.create(context, session, chosen))
    }

    fn update(&mut self, session: &Session, own: &[&Listing]) {
        let (name, server) = (session.client.name(), session.client.server().address());
        let known = self.latest;
        for game in own.iter().filter(|game| known.is_some_and(|known| game.id > known)) {
            info!("{name} creates {server}/game/{}: {}", game.id, game.name);
            self.quota = self.quota.map(|left| left.saturating_sub(1));
        }
        self.latest = Some(own.last().map_or(0, |game| game.id));
        if self.latest != known {
            self.answered = 0;
        }
        for (index, opponent) in self.opponents.iter_mut().enumerate() {
            let games: Vec<_> = against(opponent, own).collect();
            // Opponents begin on different maps.
            opponent.turn += if known.is_none() { 2 * index } else { 0 };
            opponent.turn += games.iter().filter(|game| game.id > opponent.latest).count();
            opponent.latest = opponent.latest.max(games.last().map_or(0, |game| game.id));
            let seen = opponent.called_off;
            for game in games.into_iter().filter(|game| game.id > seen) {
                if game.phase == Phase::Running || game.result.is_some() {
                    opponent.declines = 0;
                } else if game.phase == Phase::Finished {
                    opponent.called_off = game.id;
                    if known.is_some() {
                        let wait =
                            WAIT_AFTER_DECLINE * (1 << opponent.declines.min(MOST_DOUBLINGS));
                        opponent.declines += 1;
                        opponent.not_before = Some(Instant::now() + wait);
                        let (id, other, minutes) = (game.id, &opponent.name, wait.as_secs() / 60);
                        warn!(
                            "{name}, game {id}: it was declined or called off, so {other} is not invited for {minutes} min"
                        );
                    }
                }
            }
        }
    }

    fn create(
        &mut self,
        context: &Context,
        session: &Session,
        chosen: usize,
    ) -> Result<Created, ClientError> {
        let (name, opponent) = (session.client.name(), &mut self.opponents[chosen]);
        // Each map is played from both sides before the next.
        let mut players = [name, &opponent.name];
        players.rotate_left(opponent.turn % 2);
        let mut game = NewGame::new(&self.maps[opponent.turn / 2 % self.maps.len()], players);
        game.name = Some(format!("{name} v {}", opponent.name));
        game.key = Some(format!("army-{}-{}", self.latest.unwrap_or(0), self.answered));
        (game.rated, game.round_limit) = (self.settings.rated, self.settings.round_limit);
        game.pace = Some(self.settings.pace);
        let reason = match context.ask(session, |client| client.new_game(&game)) {
            Ok(id) => {
                (self.answered, opponent.refusal) = (id, None);
                return Ok(Created::Against(opponent.name.clone()));
            }
            Err(ClientError::Refused(text)) => text,
            Err(ClientError::Status(404 | 405 | 501)) => {
                "This server does not let bots create games.".into()
            }
            Err(error) => return Err(error),
        };
        let refusal = Some(format!("cannot create a game against {}: {reason}", opponent.name));
        if let Some(new) = refusal.as_ref().filter(|_| refusal != opponent.refusal) {
            warn!("{name}: {new}");
        }
        // The map may be what is wrong.
        opponent.turn += 2;
        (opponent.refusal, opponent.not_before) =
            (refusal, Some(Instant::now() + WAIT_AFTER_REFUSAL));
        Ok(Created::Refused)
    }
}

fn against<'a>(opponent: &Opponent, own: &[&'a Listing]) -> impl Iterator<Item = &'a Listing> {
    own.iter().copied().filter(|game| game.name.to_lowercase() == opponent.game_name)
}

/// The bundled maps for two players.
static DUEL_MAPS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let is_duel = |name: &&str| Map::bundled(name).is_ok_and(|map| map.seats().len() == 2);
    Map::bundled_names().filter(is_duel).map(str::to_owned).collect()
});
