//! A turn under way, as a series of decisions: one for each unit, and then one for each building.

use std::cell::OnceCell;

use tempi_rules::{Action, Game, Hex, Stage, Terrain, UnitKind};

use super::area::{Axial, RADIUS};
use super::army::{Approach, Coverage, Piece};
use super::matchups::{Matchup, Target, strike_distance};
use super::survey::{Aim, OURS, Survey, THEIRS};

/// Who decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    /// One of our units, by its place in the survey's list.
    Unit(usize),
    /// One of our buildings.
    Building(Hex),
}

/// One answer to a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// An action of the rules.
    Act(Action),
    /// The unit stays as it is, or the building builds nothing.
    Pass,
    /// The unit decides again after the others.
    Wait,
    /// Nothing more is built in this turn, so as to afford this kind later.
    SaveFor(UnitKind),
}

impl Choice {
    /// Its action, if it has one.
    pub fn action(self) -> Option<Action> {
        if let Self::Act(action) = self { Some(action) } else { None }
    }

    /// Whether it spends or destroys something, and does not merely place a unit.
    pub(crate) fn is_weighty(self) -> bool {
        matches!(
            self,
            Self::Act(Action::Attack { .. } | Action::Capture { .. } | Action::Build { .. })
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Ready,
    Waiting,
    /// It stands where it will end the turn.
    Settled,
}

/// What has changed since the [`Survey`], and who is yet to decide.
#[derive(Clone)]
pub struct Turn {
    /// As in the survey, by side. A unit that is destroyed stays, with a quantity of 0.
    pub(crate) pieces: [Vec<Piece>; 2],
    pub(crate) progress: Vec<Progress>,
    /// Each enemy's coverage with our settled units in its way.
    threats: Vec<OnceCell<Coverage>>,
    /// The units yet to decide, the next one last, and then those that wait.
    queue: Vec<usize>,
    waiting: Vec<usize>,
    /// The buildings yet to decide, the next one last.
    pub(crate) factories: Vec<Hex>,
    /// What has been built in this turn.
    pub(crate) built: Built,
}

/// How many units of each kind.
pub(crate) type Built = [u16; UnitKind::ALL.len()];

impl Turn {
    /// The rest of the turn of the player whose survey it is.
    pub fn new(game: &Game, survey: &Survey) -> Self {
        let pieces = survey.armies.each_ref().map(|army| army.pieces.clone());
        let is_free = |piece: &Piece| piece.unit.stage != Stage::Done && !piece.unit.is_capturing();
        let ready = (0..pieces[OURS].len()).filter(|&index| is_free(&pieces[OURS][index]));
        let mut ranked: Vec<_> = ready.map(|index| (rank(game, survey, index), index)).collect();
        ranked.sort_unstable();
        let mut factories: Vec<_> =
            survey.sites.iter().filter(|site| site.holder == Some(OURS)).collect();
        // Dear units first, and then from the front to the rear.
        factories.sort_by_key(|site| {
            (site.terrain == Terrain::Base, (site.races[THEIRS].fighter * 12.0) as u32)
        });
        let progress = |piece| if is_free(piece) { Progress::Ready } else { Progress::Settled };
        Self {
            progress: pieces[OURS].iter().map(progress).collect(),
            threats: vec![OnceCell::new(); pieces[THEIRS].len()],
            queue: ranked.into_iter().rev().map(|entry| entry.1).collect(),
            waiting: Vec::new(),
            factories: factories.into_iter().rev().map(|site| site.hex).collect(),
            built: Built::default(),
            pieces,
        }
    }

    /// Who decides next; none once the turn should end.
    pub fn next_actor(&mut self, game: &Game) -> Option<Actor> {
        self.queue.truncate(
            self.queue
                .iter()
                .rposition(|&index| self.progress[index] != Progress::Settled)
                .map_or(0, |last| last + 1),
        );
        if self.queue.is_empty() && !self.waiting.is_empty() {
            self.queue.extend(self.waiting.drain(..).rev());
            return self.next_actor(game);
        }
        while self.queue.is_empty() && game.builds(*self.factories.last()?).next().is_none() {
            self.factories.pop();
        }
        self.queue.last().map(|&index| Actor::Unit(index)).or(self
            .factories
            .last()
            .copied()
            .map(Actor::Building))
    }

    /// Our unit that stands on a hex.
    pub fn unit_on(&self, hex: Hex) -> Option<Actor> {
        let here = |piece: &Piece| piece.unit.hex == hex && piece.unit.quantity > 0;
        self.pieces[OURS].iter().position(here).map(Actor::Unit)
    }

    /// Where an actor stands now.
    pub fn hex_of(&self, actor: Actor) -> Hex {
        match actor {
            Actor::Unit(index) => self.pieces[OURS][index].unit.hex,
            Actor::Building(hex) => hex,
        }
    }

    /// Whether a unit may put its decision off.
    pub(crate) fn may_wait(&self, index: usize) -> bool {
        let fresh = self.pieces[OURS][index].unit.stage == Stage::Ready;
        fresh
            && self.progress[index] == Progress::Ready
            && self.queue.len() + self.waiting.len() > 1
    }

    /// Takes in a choice. If it is an action, `game` is as that has left it.
    pub fn record(&mut self, game: &Game, survey: &Survey, actor: Actor, choice: Choice) {
        match (actor, choice) {
            (Actor::Building(_), Choice::SaveFor(_)) => self.factories.clear(),
            (Actor::Building(hex), _) => {
                if let Some(place) = self.factories.iter().rposition(|&other| other == hex) {
                    self.factories.remove(place);
                }
                if let Choice::Act(Action::Build { unit, .. }) = choice {
                    self.built[unit.index()] += 1;
                }
            }
            (Actor::Unit(index), Choice::Wait) => {
                self.progress[index] = Progress::Waiting;
                self.waiting.extend(self.queue.pop());
            }
            (Actor::Unit(index), Choice::Act(action)) => self.acted(game, survey, index, action),
            (Actor::Unit(index), _) => self.settle(survey, index),
        }
    }

    fn acted(&mut self, game: &Game, survey: &Survey, index: usize, action: Action) {
        let piece = &mut self.pieces[OURS][index];
        let to = match action {
            Action::Move { to, .. } | Action::Attack { to, .. } | Action::Capture { to, .. } => to,
            _ => piece.unit.hex,
        };
        match game.unit(to) {
            Some(unit) => *piece = Piece::new(game, unit, 1.0),
            None => piece.unit.quantity = 0,
        }
        if piece.unit.quantity == 0 || piece.unit.stage != Stage::Second {
            self.settle(survey, index);
        }
        if let Action::Attack { target, .. } = action
            && let Some(enemy) = survey.armies[THEIRS].index_of(Axial::of(game.board(), target))
        {
            self.pieces[THEIRS][enemy].unit.quantity =
                game.unit(target).map_or(0, |unit| unit.quantity);
        }
    }

    fn settle(&mut self, survey: &Survey, index: usize) {
        self.progress[index] = Progress::Settled;
        let at = self.pieces[OURS][index].at;
        survey.armies[THEIRS].near(at, RADIUS).for_each(|enemy| {
            let piece = &self.pieces[THEIRS][enemy];
            if (piece.at - at).length() <= strike_distance(piece.unit.kind) + 1 {
                self.threats[enemy].take();
            }
        });
    }

    /// What an enemy covers, with those of our units in its way that will not move again.
    #[inline]
    pub(crate) fn threat(&self, game: &Game, survey: &Survey, enemy: usize) -> &Coverage {
        self.threats[enemy].get_or_init(|| {
            let piece = &self.pieces[THEIRS][enemy];
            let stands = |&index: &usize| {
                self.progress[index] == Progress::Settled
                    && self.pieces[OURS][index].unit.quantity > 0
            };
            let near = survey.armies[OURS].near(piece.at, RADIUS + 2).filter(stands);
            Coverage::new(game, piece, near.map(|index| &self.pieces[OURS][index].unit))
        })
    }
}

/// Fire from afar goes first, as it adds to the gang-up of all that follows. Then come the other
/// attacks, the capturers, and the rest of the army from its front to its rear.
fn rank(game: &Game, survey: &Survey, index: usize) -> (u8, i32) {
    let [ours, theirs] = &survey.armies;
    let piece = &ours.pieces[index];
    let (kind, mut best) = (piece.unit.kind, None::<(u8, i32)>);
    for enemy in theirs.nearest(&theirs.pieces, piece.at, strike_distance(kind)) {
        let enemy = &theirs.pieces[enemy];
        let fire = Matchup::of(kind, Target::of(&enemy.unit));
        if let Some(approach) =
            ours.opposed(game, index, theirs).approach(fire, enemy.at - piece.at)
        {
            let dealt = (piece.quantity() * fire.on(enemy.terrain)).min(enemy.quantity());
            let rank =
                (u8::from(approach != Approach::Afar), -(dealt * survey.worth(enemy)) as i32);
            best = Some(best.map_or(rank, |best| best.min(rank)));
        }
    }
    best.unwrap_or_else(|| match survey.goals[OURS][index].assigned {
        Some((_, turns)) => (2, (12.0 * turns) as i32),
        None => {
            let turns = survey.way(OURS, Aim::Enemy, kind).from(piece.unit.hex);
            (3, (12.0 * turns) as i32 * strike_distance(kind))
        }
    })
}
