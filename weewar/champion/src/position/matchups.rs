//! What each kind of unit does to each other kind, tabled once from the rules.

use std::sync::LazyLock;

use tempi_rules::{Class, Fight, Fighter, MAX_QUANTITY, Terrain, Unit, UnitKind};

pub const KINDS: usize = UnitKind::ALL.len();

/// What is shot at: a kind of unit, or any unit while it captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(usize);

impl Target {
    pub const CAPTURING: Self = Self(KINDS);

    #[inline]
    pub fn kind(kind: UnitKind) -> Self {
        Self(kind.index())
    }

    #[inline]
    pub fn of(unit: &Unit) -> Self {
        if unit.is_capturing() { Self::CAPTURING } else { Self::kind(unit.kind) }
    }
}

/// One kind's fire on one target.
#[derive(Clone, Copy, Debug, Default)]
pub struct Matchup {
    /// By the target's terrain, the chance of a hit in hundredths.
    chances: [u8; Terrain::ALL.len()],
    /// Whether it can fire on a neighbour.
    pub close: bool,
    /// The greatest distance at which it can fire; 0 if it cannot at all.
    pub range: u8,
}

impl Matchup {
    #[inline]
    pub fn of(shooter: UnitKind, target: Target) -> Self {
        static TABLE: LazyLock<[[Matchup; KINDS + 1]; KINDS]> = LazyLock::new(|| {
            UnitKind::ALL.map(|kind| std::array::from_fn(|target| Matchup::new(kind, target)))
        });
        TABLE[shooter.index()][target.0]
    }

    fn new(shooter: UnitKind, target: usize) -> Self {
        let kind = UnitKind::ALL.get(target).copied().unwrap_or(UnitKind::Trooper);
        let mut defender = Fighter::new(kind, MAX_QUANTITY, Terrain::Plains);
        defender.capturing = Target(target) == Target::CAPTURING;
        let Some(range) = shooter.range(defender.class()) else { return Self::default() };
        let attacker = Fighter::new(shooter, MAX_QUANTITY, Terrain::Plains);
        let chance = |terrain| {
            defender.terrain = terrain;
            let fight = Fight::new(attacker, defender, (*range.end()).into(), 0);
            fight.map_or(0, |fight| (100.0 * fight.dealt.hit_chance()).round() as u8)
        };
        Self { chances: Terrain::ALL.map(chance), close: range.contains(&1), range: *range.end() }
    }

    /// About the quantity that a target on `terrain` loses for each point of the shooter's.
    #[inline]
    pub fn on(self, terrain: Terrain) -> f32 {
        0.01 * f32::from(self.chances[terrain.index()])
    }

    /// The same on ground that neither helps nor hinders.
    #[inline]
    pub fn plain(self) -> f32 {
        self.on(Terrain::Plains)
    }
}

#[inline]
pub fn cost(kind: UnitKind) -> f32 {
    kind.cost().0 as f32
}

/// The hexes that a kind covers in one move over open ground.
#[inline]
pub fn stride(kind: UnitKind) -> i32 {
    let step = Terrain::Plains.move_cost(Class::Air).map_or(1, |points| points.0);
    (kind.stats().mobility.0 / step).into()
}

/// How far a kind can get in the move before it fires, over open ground.
#[inline]
pub fn approach(kind: UnitKind) -> i32 {
    if kind.attacks_after_move() { stride(kind) } else { 0 }
}

/// How far from its hex a kind can fire in one turn, over open ground.
#[inline]
pub fn strike_distance(kind: UnitKind) -> i32 {
    approach(kind) + i32::from(kind.stats().range_max)
}

/// The credits that a whole unit destroys in one attack, less those that the answer costs it.
#[inline]
pub fn trade(attacker: UnitKind, defender: UnitKind) -> f32 {
    let fire = Matchup::of(attacker, Target::kind(defender));
    let answer = Matchup::of(defender, Target::kind(attacker));
    let answered = fire.range > 0 && answer.range >= fire.range && (answer.close || fire.range > 1);
    fire.plain() * cost(defender) - f32::from(answered) * answer.plain() * cost(attacker)
}
