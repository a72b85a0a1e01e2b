//! The bots that the server runs itself. They give orders like any player, and keep nothing that a
//! restart could lose.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use tempi_bots::{Bot, BotSpec, Level};
use tempi_rules::{Action, Battle, Coord, Departure, Fault, Forfeit, Game, Seat};

use super::house_programs::WaitingPrograms;
use super::thinking::{BotPools, QuotaOwner};
use super::{Host, lock};
use crate::error::{Denial, Error, Result};
use crate::model::{AccountId, GameId, Listing, Match, Order, Player};
use crate::model::{check_name, house_bot_of, name_key};
use crate::store::accounts;

/// What the page for a new game calls the seats that are not a bot's.
const RESERVED: [&str; 4] = ["me", "invite", "open", "nobody"];

pub(super) struct House {
    pub(super) pools: BotPools,
    /// The games in which a house bot is at work.
    busy: Mutex<HashSet<GameId>>,
    pub programs: WaitingPrograms,
    /// The bots that are not on offer, once the log has said that a game waits for them.
    missed: Mutex<HashSet<AccountId>>,
}

impl House {
    pub fn new(thinkers: NonZeroUsize) -> Self {
        Self {
            pools: BotPools::new(thinkers),
            busy: Mutex::default(),
            programs: WaitingPrograms::default(),
            missed: Mutex::default(),
        }
    }
}

/// Checks the names of the host's own bots, and puts them in their stored form.
pub(crate) fn check_house_names(bots: &mut [(String, BotSpec)]) -> Result<()> {
    let mut taken = HashSet::from(RESERVED.map(String::from));
    for (name, _) in bots {
        let refuse = |why| Error::Invalid(format!("a house bot cannot be called {name:?}: {why}"));
        let checked = check_name(name).map_err(|error| refuse(error.to_string()))?;
        if checked.parse::<BotSpec>().is_ok() || !taken.insert(name_key(&checked)) {
            return Err(refuse("the name is taken".into()));
        }
        *name = checked;
    }
    Ok(())
}

impl Host {
    /// Gives the host's own bots their accounts. A server on a full disk starts without them.
    pub async fn add_house_accounts(&self) {
        for (name, _) in self.options().house.clone() {
            let added = self.write(move |batch| accounts::house_account(batch.db, &name)).await;
            if let Err(error) = added {
                tracing::warn!("a house bot gets no account: {error}");
            }
        }
    }

    /// The host's own bot of a name, or none for a built-in bot or a stored personality.
    ///
    /// Text from the network gets no further than this comparison.
    fn own_bot(&self, name: &str) -> Result<Option<BotSpec>> {
        let own = &self.options().house;
        let found = own.iter().find(|bot| name_key(&bot.0) == name_key(name));
        match (found, name.parse::<BotSpec>()) {
            // A personality's name has its level in it.
            (None, Err(unknown)) if !name.contains(':') => {
                let others: String = own.iter().map(|bot| format!(", {}", bot.0)).collect();
                Err(Error::Invalid(format!("{unknown}{others}")))
            }
            _ => Ok(found.map(|bot| bot.1.clone())),
        }
    }

    /// Refuses a bot that the host offered once, but does not now.
    pub(super) fn check_house_bots(&self, players: &[Player]) -> Result<()> {
        players.iter().try_for_each(|player| match player {
            Player::House(name) => self.own_bot(name).map(drop),
            _ => Ok(()),
        })
    }

    pub(super) fn wake_house(&self, game: &Match) {
        self.0.house.programs.finish(game);
        if game.listing.waits_for_house() {
            self.start_house(game.listing.id);
        }
    }

    /// Plays the house's turns in a game, unless that is under way. If it fails, the clock calls again.
    pub(super) fn start_house(&self, id: GameId) {
        if !lock(&self.0.house.busy).insert(id) {
            return;
        }
        let host = self.clone();
        tokio::spawn(async move {
            tokio::select! {
                _ = async { while let Ok(true) = host.play_house_turn(id).await {} } => {}
                () = host.stopping() => {}
            }
            lock(&host.0.house.busy).remove(&id);
        });
    }

    /// Returns whether there was a turn to play.
    async fn play_house_turn(&self, id: GameId) -> Result<bool> {
        let mut game = self.game(id).await?;
        let to_move = game.listing.to_move().filter(|place| place.is_house());
        let Some((seat, player)) =
            to_move.and_then(|place| Some((place.seat, place.player.as_ref()?)))
        else {
            return Ok(false);
        };
        let (account, name) = (player.id, house_bot_of(&player.name));
        let Ok(own) = self.own_bot(name) else {
            if lock(&self.0.house.missed).insert(account) {
                tracing::warn!(
                    "the games of {name} wait until the server is started with that bot"
                );
            }
            return Ok(false);
        };
        match self.play_seat(&mut game, seat, account, own).await {
            Ok(())
            | Err(Error::Denied(Denial::Stale | Denial::NotYourTurn | Denial::NotRunning)) => {}
            Err(error @ Error::Storage(_)) => return Err(error),
            // A bot that is broken must not hold up the others.
            Err(error) => {
                tracing::warn!("game {id}: the house bot of {seat} gives up its turn: {error}");
                let pass = Order::Act { actions: vec![Action::EndTurn], after: Some(game.events) };
                match self.order(id, account, pass).await {
                    Err(Error::Denied(Denial::HistoryFull)) => {
                        self.order(id, account, Order::Leave(Departure::Abandoned)).await?
                    }
                    passed => passed?,
                };
            }
        }
        Ok(true)
    }

    async fn play_seat(
        &self,
        game: &mut Arc<Match>,
        seat: Seat,
        account: AccountId,
        own: Option<BotSpec>,
    ) -> Result<()> {
        let id = game.listing.id;
        let wanted = game.house_wants_peace(seat);
        if wanted != game.game.side(seat).offers_peace {
            *game = self.order(id, account, Order::Peace(wanted)).await?.game;
        }
        let spec = match own {
            Some(spec) => spec,
            None => self.read(move |db| accounts::house_bot(db, account)).await?,
        };
        // Nobody knows how long a program thinks, so it counts among the slow bots.
        let level = if spec.is_program() { Some(Level::Deep) } else { spec.level() };
        // The permit is kept for the whole turn, or the bot would queue again after every battle.
        let permit = self.0.house.pools.acquire(quota_owner(&game.listing), level).await?;
        *game = self.game(id).await?;
        let programs = &self.0.house.programs;
        let mut bot = programs.take(id, seat).unwrap_or_else(|| spec.build(rand::random()));
        let (mut restarted, mut played) = (false, Ok(()));
        while played.is_ok() && game.listing.current == Some(seat) {
            let seen = game.game.seen_by(seat);
            let (thought, same_bot) = permit.run(move || (think(&mut bot, seen), bot)).await?;
            bot = same_bot;
            let order = match thought? {
                Ok(actions) => Order::Act { actions, after: Some(game.events) },
                // It may have been killed while it waited, through no fault of its own.
                Err(forfeit) if forfeit.cause == Fault::Crash && !restarted => {
                    tracing::warn!("game {id}: {seat} is started again: {}", for_log(&forfeit));
                    (bot, restarted) = (spec.build(rand::random()), true);
                    continue;
                }
                Err(forfeit) => {
                    tracing::warn!("game {id}: {seat} forfeits: {}", for_log(&forfeit));
                    return self
                        .order(id, account, Order::Leave(Departure::Abandoned))
                        .await
                        .map(drop);
                }
            };
            played = self.order(id, account, order).await.map(|outcome| *game = outcome.game);
        }
        if spec.is_program() {
            programs.keep(game, seat, bot);
        }
        played
    }

    /// What the bot would do for a player, after the orders of their draft.
    pub async fn hint(&self, id: GameId, by: AccountId) -> Result<Vec<Action<Coord>>> {
        let game = self.game(id).await?;
        game.check_turn(by)?;
        let (seat, spec) = (game.game.current(), BotSpec::default());
        let seen = game.board_for(Some(seat))?.seen_by(seat);
        let permit = self.0.house.pools.acquire(Some(by), spec.level()).await?;
        permit
            .run(move || think(&mut spec.build(rand::random()), seen))
            .await??
            .map_err(Error::internal)
    }
}

/// A game's thinking is charged to its maker. If the host made it, to its first player.
fn quota_owner(game: &Listing) -> QuotaOwner {
    let mut players = game.seats.iter().filter(|place| !place.is_house());
    game.creator.or_else(|| Some(players.next()?.player.as_ref()?.id))
}

/// One line, with whatever the program wrote escaped.
fn for_log(forfeit: &Forfeit) -> String {
    format!("{forfeit}; its standard error ended with {:?}", forfeit.stderr)
}

/// A bot's actions up to the first that needs dice or ends the turn, unless it fails.
fn think(bot: &mut impl Bot, mut seen: Game) -> Result<Result<Vec<Action<Coord>>, Forfeit>> {
    let mut actions = Vec::new();
    loop {
        let action = match bot.try_act(&seen) {
            Ok(action) => action,
            Err(forfeit) => return Ok(Err(forfeit)),
        };
        let fight = seen.check(action)?;
        actions.push(action.coords(seen.board()));
        if fight.is_some() || action == Action::EndTurn {
            return Ok(Ok(actions));
        }
        seen.play_unchecked(action, Battle::default());
    }
}
