//! The state of the war at the start of a turn: what things are worth, and who goes for what.

mod crowding;
mod errands;
mod front;
mod summary;

use std::cell::OnceCell;
use std::sync::Arc;

pub(crate) use crowding::domain;
pub(crate) use errands::Errand;
pub(crate) use summary::{SUMMARY, Summary, active};
use tempi_rules::{Game, Hex, Seat, Terrain, Unit, UnitKind};

use crate::network::Exploration;
use crate::sense::{KINDS, Metric, TurnDistances, TurnField, Worth, stride};
use crate::weights::Weights;

/// A building, as a prize.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub hex: Hex,
    /// What it is worth to have it change hands.
    pub stake: f32,
    /// Our share of the force that can get there soon.
    pub control: f32,
    /// What one more credit of force on the spot would be worth.
    pub leverage: f32,
    /// Whether it is another's, and no capturer of ours is on it or on its way.
    pub open: bool,
}

/// One player's view of the board, which holds for a turn.
#[derive(Clone)]
pub(crate) struct Assessment {
    pub me: Seat,
    pub weights: Arc<Weights>,
    pub distances: Arc<TurnDistances>,
    /// In the order of the board's buildings.
    pub sites: Vec<Site>,
    pub errands: Vec<Errand>,
    /// Our strength over the strongest rival's.
    pub lead: f32,
    /// What the pace of every unit is multiplied by.
    pub urge: f32,
    /// What a Base pays, or a stand-in where Bases pay nothing and must still be taken.
    pub pay: f32,
    /// What we can spend on each of our buildings.
    pub budget: f32,
    /// By domain, how many of our units are hemmed in by their own army.
    pub hemmed_in: [f32; 4],
    /// For the networks, if the weights have any.
    pub summary: Option<Arc<Summary>>,
    /// Where each kind is headed; see `front.rs`.
    fronts: [OnceCell<TurnField>; KINDS],
    airfields: OnceCell<TurnField>,
}

/// How much of its force a unit brings to bear on a place that is so many turns away.
#[inline]
pub(crate) fn nearness(turns: f32) -> f32 {
    1.0 / (1.0 + 0.3 * turns * turns)
}

impl Assessment {
    /// What varies and notes the choices, in a turn of practice.
    #[inline]
    pub fn practice(&self) -> Option<&Exploration> {
        self.summary
            .as_ref()?
            .exploration
            .as_deref()
            .filter(|exploration| exploration.is_practice())
    }

    /// The state of the board, with no errands given out yet.
    pub fn new(
        game: &Game,
        weights: Arc<Weights>,
        metric: Metric,
        exploration: Option<Arc<Exploration>>,
    ) -> Self {
        let me = game.current();
        let pay = (game.side(me).per_base.0 as f32).max(50.0);
        let mut strength = Seat::ALL.map(|seat| 200.0 + 2.0 * game.income(seat).0 as f32);
        for unit in game.units() {
            strength[unit.owner.index()] += weights.worth_of(unit.kind).at(unit.quantity);
        }
        let rivals = game.players().filter(|&seat| seat != me);
        let lead =
            strength[me.index()] / rivals.map(|seat| strength[seat.index()]).fold(1.0, f32::max);
        let lateness = (game.round() as f32 / 50.0).min(2.0);
        let mut assessment = Self {
            me,
            distances: TurnDistances::of(game.map(), metric),
            sites: Vec::new(),
            errands: Vec::new(),
            lead,
            urge: libm::powf(lead.clamp(0.8, 4.0), weights.urge)
                * (1.0 + weights.impatience * lateness),
            pay,
            budget: game.credits(me).0 as f32 / game.buildings_of(me).count().max(1) as f32,
            hemmed_in: crowding::hemmed_in(game),
            summary: None,
            fronts: Default::default(),
            airfields: OnceCell::new(),
            weights,
        };
        assessment.survey(game);
        if let Some(networks) = assessment.weights.networks.clone() {
            assessment.summary =
                Some(Arc::new(Summary::new(game, &assessment, networks, exploration)));
        }
        assessment
    }

    /// The same, but with the ways to the enemy to be drawn again from where it now stands.
    pub fn with_new_fronts(&self) -> Self {
        Self { fronts: Default::default(), ..self.clone() }
    }

    /// Whether a unit belongs to another player who is still in the game.
    #[inline]
    pub fn is_hostile(&self, game: &Game, unit: &Unit) -> bool {
        unit.owner != self.me && game.is_playing(unit.owner)
    }

    /// Whether we have a building of this kind.
    pub fn owns(&self, game: &Game, terrain: Terrain) -> bool {
        game.buildings_of(self.me).any(|hex| game.board().terrain(hex) == terrain)
    }

    /// How many units are stuck in the queue that a kind would join.
    pub fn queue(&self, kind: UnitKind) -> f32 {
        let on_land = if kind == UnitKind::Hovercraft { 0.7 * self.hemmed_in[0] } else { 0.0 };
        self.hemmed_in[domain(kind)] + on_land
    }

    /// The building on a hex.
    pub fn site(&self, hex: Hex) -> Option<&Site> {
        self.sites.binary_search_by_key(&hex, |site| site.hex).ok().map(|index| &self.sites[index])
    }

    /// What a unit is worth, with the capture that it has under way.
    pub fn worth(&self, game: &Game, unit: &Unit) -> Worth {
        let worth = self.weights.worth_of(unit.kind);
        if !game.is_playing(unit.owner) {
            // It only stands in the way.
            return Worth { point: worth.point * 0.1, life: 20.0 };
        }
        let Some(site) = unit.is_capturing().then(|| self.site(unit.hex)).flatten() else {
            return worth;
        };
        // Wounds do not slow a capture; they count only towards a kill in a later turn.
        match unit.capture_left {
            1 => Worth { point: 0.005 * site.stake, life: site.stake },
            _ => Worth { point: 0.055 * site.stake, life: 0.35 * site.stake },
        }
    }

    fn survey(&mut self, game: &Game) {
        let (board, weights) = (game.board(), &self.weights);
        let (has_airfield, has_harbor) =
            (self.owns(game, Terrain::Airfield), self.owns(game, Terrain::Harbor));
        let fighters =
            game.units().iter().filter(|unit| game.is_playing(unit.owner) && !unit.is_capturing());
        let fighters: Vec<_> =
            fighters.map(|unit| (unit, weights.worth_of(unit.kind).at(unit.quantity))).collect();
        for (index, &hex) in board.buildings().iter().enumerate() {
            let owner = game.owner(hex).filter(|&owner| game.is_playing(owner));
            let share = match board.terrain(hex) {
                Terrain::Base => 1.0,
                Terrain::Airfield if !has_airfield => weights.port,
                Terrain::Harbor if !has_harbor => weights.port,
                _ => weights.port * 0.5,
            };
            let stake =
                self.pay * weights.horizon * share * owner.map_or(1.0, |_| weights.conquest);
            // A building defends itself with what it builds.
            let mut force = [30.0, 30.0];
            if let Some(owner) = owner {
                force[usize::from(owner != self.me)] += self.pay;
            }
            for &(unit, worth) in &fighters {
                let turns = self.distances.rough_march(unit.kind, index).turns(unit.hex);
                force[usize::from(unit.owner != self.me)] += worth * nearness(turns);
            }
            let taking =
                game.unit(hex).is_some_and(|unit| unit.owner == self.me && unit.is_capturing());
            let open = owner != Some(self.me) && !taking;
            let total = force[0] + force[1];
            let leverage = stake * force[0] * force[1] / (total * total * (total + 200.0));
            self.sites.push(Site { hex, stake, control: force[0] / total, leverage, open });
        }
    }

    /// What a turn nearer to its goal is worth to a unit.
    pub fn pace(&self, game: &Game, unit: &Unit) -> f32 {
        if let Some(errand) = self.errand(unit.hex).filter(|_| unit.kind.can_capture()) {
            return errand.pace;
        }
        let gun = if unit.kind.attacks_after_move() { 1.0 } else { self.weights.gun_pace };
        let fitness = self.worth(game, unit).at(unit.quantity) * f32::from(unit.quantity) / 10.0;
        self.weights.pace * self.urge * gun * fitness
    }

    /// How much the enemy's next turn counts for a unit, given the forces around it.
    pub fn caution(&self, game: &Game, unit: &Unit) -> f32 {
        let mut force = [1.0, 1.0];
        for other in game.units().iter().filter(|other| game.is_playing(other.owner)) {
            let hostile = other.owner != self.me;
            // The fight will be ahead of us, so enemies count from farther off.
            let radius = if hostile { 7 + stride(unit.kind) } else { 7 };
            let nearness = radius.saturating_sub(game.board().distance(unit.hex, other.hex)).min(4);
            if nearness > 0 && !other.is_capturing() {
                let worth = self.weights.worth_of(other.kind).at(other.quantity);
                force[usize::from(hostile)] += worth * nearness as f32;
            }
        }
        let odds = 0.5 * (2.0 * force[1] / (force[0] + force[1])) + 0.5 * (2.0 / (1.0 + self.lead));
        let queue = 1.0 + self.weights.restlessness * self.queue(unit.kind).min(20.0);
        self.weights.caution * libm::powf(odds.min(1.25), self.weights.courage) / queue
    }
}
