//! One try at a lesson.
//!
//! Nothing in it is left to chance. Every battle has its likeliest result, which is the one that
//! the card shows, and the enemy answers the same orders in the same way. So a right answer cannot
//! be unlucky, and a list of orders is all there is to know about an attempt.

use serde::Serialize;
use tempi_rules::{Action, Battle, Coord, Event, Fire, Game, Refusal, Seat};

use super::file::{Goal, Lesson};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Solved,
    Failed,
}

#[derive(Clone)]
pub(crate) struct Attempt<'a> {
    lesson: &'a Lesson,
    game: Game,
    /// What the learner has ordered.
    orders: Vec<Action<Coord>>,
    /// What both sides have done.
    events: Vec<Event>,
    verdict: Option<Verdict>,
}

impl<'a> Attempt<'a> {
    pub const LEARNER: Seat = Seat::Blue;

    /// The attempt after these orders. None can follow its verdict, which comes within the lesson's
    /// few turns, so the work is small however many there are.
    pub fn after(lesson: &'a Lesson, orders: &[Action<Coord>]) -> Result<Self, Refusal> {
        let game = lesson.start.clone();
        let mut attempt = Self { lesson, game, orders: vec![], events: vec![], verdict: None };
        orders.iter().try_for_each(|&order| attempt.order(order))?;
        Ok(attempt)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn orders(&self) -> &[Action<Coord>] {
        &self.orders
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// Plays an order, and after the end of a turn the enemy's answer.
    pub fn order(&mut self, order: Action<Coord>) -> Result<(), Refusal> {
        if self.verdict.is_some() {
            return Err(Refusal::GameOver);
        }
        let is_last_turn = self.game.round() >= self.lesson.file.turns;
        self.play(order.hexes(self.game.board())?)?;
        self.orders.push(order);
        while !is_last_turn && self.game.ending().is_none() && !self.is_learners_turn() {
            self.play(enemy_action(&self.game))?;
        }
        let is_stuck = || self.undoable() == 0 && self.has_nothing_to_do();
        if self.has_met_goal() {
            self.verdict = Some(Verdict::Solved);
        } else if !self.is_learners_turn() || (is_last_turn && is_stuck()) {
            self.verdict = Some(Verdict::Failed);
        }
        Ok(())
    }

    fn play(&mut self, action: Action) -> Result<(), Refusal> {
        let fight = self.game.check(action)?;
        let battle =
            fight.map(|it| Battle { dealt: likeliest(it.dealt), taken: likeliest(it.taken) });
        self.events.push(Event::Act { action: action.coords(self.game.board()), battle });
        self.game.play_unchecked(action, battle.unwrap_or_default());
        Ok(())
    }

    fn is_learners_turn(&self) -> bool {
        self.game.ending().is_none() && self.game.current() == Self::LEARNER
    }

    fn has_nothing_to_do(&self) -> bool {
        self.game.actions().iter().all(|&action| action == Action::EndTurn)
    }

    fn has_met_goal(&self) -> bool {
        let unit_at = |at| self.game.unit(self.game.board().hex(at)?);
        match &self.lesson.file.goal {
            Goal::Flags(flags) => {
                flags.iter().all(|&at| unit_at(at).is_some_and(|it| it.owner == Self::LEARNER))
            }
            Goal::Build => matches!(self.orders.last(), Some(Action::Build { .. })),
            Goal::Win => self.game.ending().and_then(|it| it.winner()) == Some(Self::LEARNER),
        }
    }

    /// How many of the last orders can be taken back. As in a game, those are the ones since the
    /// last attack or the start of the turn.
    pub fn undoable(&self) -> usize {
        let is_open = |order: &&_| !matches!(order, Action::Attack { .. } | Action::EndTurn);
        if self.verdict.is_some() {
            0
        } else {
            self.orders.iter().rev().take_while(is_open).count()
        }
    }

    /// The index of the tip that fits now. None if all that is left is to end the turn.
    pub fn tip(&self) -> Option<usize> {
        let given = self.orders.iter().rev().take_while(|&&it| it != Action::EndTurn).count();
        let now = (self.game.round(), given);
        let tip =
            self.lesson.file.tips.iter().rposition(|it| (it.round.unwrap_or(1), it.after) <= now);
        tip.filter(|_| given == 0 || !self.has_nothing_to_do())
    }

    /// What to tell the learner, once there is a verdict.
    pub fn comment(&self) -> Option<&'a str> {
        let file = &self.lesson.file;
        let mistake = file.mistakes.iter().find(|it| self.orders.starts_with(&it.orders));
        Some(match self.verdict? {
            Verdict::Solved => &file.learned,
            Verdict::Failed => mistake.map_or(&file.advice, |it| &it.why),
        })
    }

    /// The next order of a way to solve it from here, if there is one.
    ///
    /// It is the lesson's own solution for as long as the learner follows that. Otherwise it is
    /// searched for, among so few positions that anyone may be allowed to ask.
    pub fn hint(&self) -> Option<Action<Coord>> {
        match self.lesson.file.solution.strip_prefix(&self.orders[..]) {
            Some(rest) => rest.first().copied(),
            None => self.search(HINT_POSITIONS).flatten(),
        }
    }

    /// The first order of a solution, or that there is none. None if that takes more positions.
    pub(super) fn search(&self, mut positions: usize) -> Option<Option<Action<Coord>>> {
        self.first_of_solution(&mut positions)
    }

    fn first_of_solution(&self, positions: &mut usize) -> Option<Option<Action<Coord>>> {
        if self.verdict.is_some() {
            return Some(None);
        }
        for action in self.promising_actions() {
            *positions = positions.checked_sub(1)?;
            let (mut next, order) = (self.clone(), action.coords(self.game.board()));
            next.order(order).expect("the rules have offered it");
            if next.verdict == Some(Verdict::Solved) || next.first_of_solution(positions)?.is_some()
            {
                return Some(Some(order));
            }
        }
        Some(None)
    }

    /// Every action but those that cannot help in the last turn, where most of the work would be.
    fn promising_actions(&self) -> Vec<Action> {
        let (mut actions, board) = (self.game.actions(), self.game.board());
        let is_last_turn = self.game.round() >= self.lesson.file.turns;
        actions.retain(|action| match (action, &self.lesson.file.goal) {
            _ if !is_last_turn => true,
            (Action::Move { to, .. }, Goal::Flags(flags)) => flags.contains(&board.coord(*to)),
            (Action::Attack { .. }, Goal::Win) | (Action::Build { .. }, Goal::Build) => true,
            _ => false,
        });
        // An order that does something makes a better hint than a move, and ending the turn a worse.
        actions.sort_by_key(|it| (*it == Action::EndTurn, matches!(it, Action::Move { .. })));
        actions
    }
}

/// The most positions that are searched for one hint.
pub(super) const HINT_POSITIONS: usize = 5000;

/// The loss that has the highest chance.
pub(crate) fn likeliest(fire: Fire) -> u8 {
    (0..).zip(fire.chances()).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(loss, _)| loss)
}

/// The enemy makes every attack that it can, the best trade first and by the shortest way, and
/// does nothing else. So the red triangles on the board tell all that it will do.
fn enemy_action(game: &Game) -> Action {
    let cost = |action| {
        let Action::Attack { from, to, .. } = action else { return None };
        let fight = game.check(action).ok()??;
        Some((fight.taken.mean() - fight.dealt.mean(), game.board().distance(from, to), action))
    };
    let attacks = game.actions().into_iter().filter_map(cost);
    attacks
        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        .map_or(Action::EndTurn, |it| it.2)
}
