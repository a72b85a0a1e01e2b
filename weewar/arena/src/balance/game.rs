//! One game of a balance test, which ends as soon as it is clear who will win.

use std::sync::Arc;

use tempi_rules::{Game, MAX_QUANTITY, Map, Replay, Seat, Settings};

use super::BalanceOptions;
use crate::{Match, MatchError};

/// A seat is winning if it is worth this many times all the others together.
const WINNING_RATIO: f64 = 1.5;
/// It has won once that has held at the start of so many rounds in a row.
const WINNING_ROUNDS: u32 = 2;
/// Before this round one purchase or capture can make such a lead.
const FIRST_ROUND_TO_JUDGE: u32 = 5;
/// How many turns of its income a seat's worth includes.
const TURNS_OF_INCOME: u64 = 3;
/// Added to every seat's worth, so that a lead of a Trooper or two is none.
const LEAST_WORTH: u64 = 300;

/// One game of a [`super::BalanceTest`].
pub struct TestGame {
    game: Match,
    play_out: bool,
    /// The seat that is winning, and for how many rounds it has been.
    leader: Option<(Seat, u32)>,
}

impl TestGame {
    pub(super) fn new(
        map: &Arc<Map>,
        settings: &Settings,
        options: &BalanceOptions,
        seed: u64,
    ) -> Self {
        let bots = vec![options.bot.clone(); settings.seats.len()];
        let game = Match::new(map.clone(), settings.clone(), &bots, seed);
        let game = game.expect("the test has set up a game like this");
        Self { game, play_out: options.play_out, leader: None }
    }

    /// Plays one player's turn. Returns false, having done nothing, once the result is known.
    ///
    /// # Errors
    /// If the bot breaks a rule.
    pub fn play_turn(&mut self) -> Result<bool, MatchError> {
        let round = self.replay().game().round();
        if self.winner().is_some() || !self.game.play_turn()? {
            return Ok(false);
        }
        let now = self.replay().game().round();
        if now != round && now >= FIRST_ROUND_TO_JUDGE && !self.play_out {
            let rounds = |seat| self.leader.filter(|it| it.0 == seat).map_or(0, |it| it.1);
            self.leader = self.winning_seat().map(|seat| (seat, rounds(seat) + 1));
        }
        Ok(true)
    }

    /// A seat that starts richer may be meant to, so only the lead that it gains on top counts.
    fn winning_seat(&self) -> Option<Seat> {
        let (start, game) = (self.replay().start(), self.replay().game());
        let first_credits = |seat| self.replay().settings().credits_of(seat).0.into();
        // Credits that pile up cannot be spent.
        let spendable = |seat| {
            u64::from(game.credits(seat).0).min(TURNS_OF_INCOME * u64::from(game.income(seat).0))
        };
        let all_credits = |seat| game.credits(seat).0.into();
        game.players().find(|&seat| {
            let needed = WINNING_RATIO * ratio(start, seat, first_credits).max(1.0);
            // A rival's savings may yet be spent, though.
            let credits = |of| if of == seat { spendable(of) } else { all_credits(of) };
            ratio(game, seat, credits) > needed
        })
    }

    pub(super) fn replay(&self) -> &Replay {
        self.game.replay()
    }

    pub(super) fn winner(&self) -> Option<Seat> {
        match self.replay().game().ending() {
            Some(ending) => ending.winner(),
            None => self.leader.filter(|it| it.1 >= WINNING_ROUNDS).map(|it| it.0),
        }
    }
}

/// A seat's army, credits and income, over those of all the other players.
fn ratio(game: &Game, seat: Seat, credits: impl Fn(Seat) -> u64) -> f64 {
    let worth = |seat| {
        let units = game.units_of(seat).map(|it| it.kind.cost().0 * u32::from(it.quantity));
        let army = units.map(u64::from).sum::<u64>() / u64::from(MAX_QUANTITY);
        LEAST_WORTH + army + credits(seat) + TURNS_OF_INCOME * u64::from(game.income(seat).0)
    };
    let others: u64 = game.players().filter(|&other| other != seat).map(worth).sum();
    worth(seat) as f64 / others as f64
}
