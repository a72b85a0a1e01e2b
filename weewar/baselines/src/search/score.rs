//! What a whole plan is worth: our attacks with their exact odds, then the enemy's best reply.

use super::problem::{AFAR, MOST_PIECES, Problem, Stance, Strike};
use crate::script::GANG_UP;
use crate::sense::{Approach, Axial, Damage, Odds, attack_strength, chance, whole};

/// A choice for each piece, and the order in which they act.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    pub picks: [u8; MOST_PIECES],
    /// Pieces from first to last. One that is in another's way goes sooner than its place here.
    pub priority: [u8; MOST_PIECES],
}

impl Plan {
    /// The pieces in the order in which they can act, attackers first; none if two wait for each other.
    #[inline]
    pub fn sequence(&self, problem: &Problem) -> Option<[u8; MOST_PIECES]> {
        let choice = |piece: usize| &problem.pieces[piece].choices[usize::from(self.picks[piece])];
        let (mut sequence, mut count, mut done) = ([0; MOST_PIECES], 0, 0_u32);
        for attackers in [true, false] {
            for &first in &self.priority[..problem.pieces.len()] {
                if choice(first.into()).strike.is_some() != attackers {
                    continue;
                }
                let (start, mut chain, mut next) = (count, 0_u32, Some(usize::from(first)));
                while let Some(piece) = next.filter(|piece| done & 1 << piece == 0) {
                    if chain & 1 << piece != 0 {
                        return None;
                    }
                    chain |= 1 << piece;
                    sequence[count] = piece as u8;
                    count += 1;
                    next = choice(piece).after;
                }
                sequence[start..count].reverse();
                done |= chain;
            }
        }
        Some(sequence)
    }
}

/// A unit whose fate is uncertain.
#[derive(Clone, Copy)]
struct Health {
    alive: f32,
    /// The mean quantity if it is alive.
    quantity: f32,
}

impl Health {
    fn of(quantity: u8) -> Self {
        Self { alive: 1.0, quantity: quantity.into() }
    }

    /// Takes harm that comes with the chance `likely`.
    #[inline]
    fn suffer(&mut self, harm: Damage, likely: f32) {
        let survives = 1.0 - likely * harm.kill;
        self.quantity =
            ((self.quantity - likely * harm.mean) / survives.max(0.02)).clamp(1.0, self.quantity);
        self.alive *= survives;
    }
}

/// An enemy while our attacks go in.
#[derive(Clone, Copy)]
struct Target {
    /// The chance of each quantity.
    chances: [f32; 11],
    /// The gang-up bonus for the next attack from each side.
    bonus: [u8; 7],
    health: Health,
}

/// One of our units while the enemy's attacks come in.
#[derive(Clone, Copy)]
struct Victim<'a> {
    stance: &'a Stance,
    health: Health,
    gang_up: f32,
    /// The enemies that can attack it and have yet to choose.
    attackers: u8,
}

/// Scores plans for one problem, reusing its buffers.
pub(super) struct Scorer<'a> {
    problem: &'a Problem,
    odds: &'static Odds,
    fresh: Vec<Target>,
    targets: Vec<Target>,
    victims: Vec<Victim<'a>>,
    /// Each attack open to the enemy, as a victim and a way, foe by foe.
    openings: Vec<(u8, Approach)>,
    /// For each foe that can reply: where its openings end, and where it can go.
    repliers: Vec<(usize, usize, u128)>,
    taken: Vec<Axial>,
}

impl<'a> Scorer<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let target = |quantity: u8| {
            let mut chances = [0.0; 11];
            chances[usize::from(quantity)] = 1.0;
            Target { chances, bonus: [0; 7], health: Health::of(quantity) }
        };
        Self {
            problem,
            odds: Odds::get(),
            fresh: problem.foes.iter().map(|foe| target(foe.unit.quantity)).collect(),
            targets: Vec::new(),
            victims: Vec::new(),
            openings: Vec::new(),
            repliers: Vec::new(),
            taken: Vec::new(),
        }
    }

    /// The plan's worth in credits. There is none if it cannot be played, or is sure to be below `bar`.
    pub fn score(&mut self, plan: &Plan, bar: f32) -> Option<f32> {
        let problem = self.problem;
        let sequence = plan.sequence(problem)?;
        self.targets.clone_from(&self.fresh);
        self.victims.clear();
        let mut score = 0.0;
        for &piece in &sequence[..problem.pieces.len()] {
            let choice = &problem.pieces[usize::from(piece)].choices
                [usize::from(plan.picks[usize::from(piece)])];
            let mut health = Health::of(choice.stance.unit.quantity);
            score += choice.order.place;
            if let Some(strike) = &choice.strike {
                for _ in 0..strike.shots {
                    score += self.attack(strike, &choice.stance, &mut health);
                }
            }
            self.victims.push(Victim {
                stance: &choice.stance,
                health,
                gang_up: 0.0,
                attackers: 0,
            });
        }
        if score < bar {
            return None;
        }
        let fixed = |stance: &'a Stance| Victim {
            stance,
            health: Health::of(stance.unit.quantity),
            gang_up: 0.0,
            attackers: 0,
        };
        self.victims.extend(problem.fixed.iter().take(200).map(fixed));
        self.find_openings();
        Some(score - self.reply())
    }

    /// Applies one of our attacks to every quantity that its target may have by now.
    fn attack(&mut self, strike: &Strike, stance: &Stance, health: &mut Health) -> f32 {
        let target = &mut self.targets[strike.foe];
        let quantity = whole(health.quantity);
        let aim = strike.aim + i32::from(target.bonus[usize::from(strike.side)]);
        let losses = self.odds.losses(quantity, aim);
        let (mut after, mut taken) = ([0.0; 11], Damage::default());
        for (before, &likely) in
            target.chances.iter().enumerate().skip(1).filter(|entry| *entry.1 > 0.003)
        {
            for left in 1..=before {
                after[left] += likely * losses[before - left];
            }
            if let Some(answer) = strike.answer {
                let harm = self.odds.harm(before as u8, answer, quantity);
                taken = Damage {
                    mean: taken.mean + likely * harm.mean,
                    kill: taken.kill + likely * harm.kill,
                };
            }
        }
        let alive: f32 = after.iter().sum();
        let mean: f32 =
            after.iter().zip(0_u8..).map(|(likely, left)| likely * f32::from(left)).sum();
        let dealt = Damage {
            mean: target.health.alive * target.health.quantity - mean,
            kill: target.health.alive - alive,
        };
        target.chances = after;
        target.health = Health { alive, quantity: mean / alive.max(1e-6) };
        for (side, bonus) in (0..).zip(&mut target.bonus) {
            *bonus += gang_up(strike.side, side);
        }
        health.suffer(taken, 1.0);
        self.problem.zeal * strike.prize.lost(dealt) - strike.care * stance.worth.lost(taken)
    }

    /// Moves each enemy as far as our units now let it, and lists what it can attack.
    fn find_openings(&mut self) {
        self.openings.clear();
        self.repliers.clear();
        let pieces = self.problem.pieces.len();
        for (index, foe) in self.problem.foes.iter().enumerate() {
            let Some(threat) =
                foe.threat.as_ref().filter(|_| self.targets[index].health.alive > 0.05)
            else {
                continue;
            };
            let (mut blocked, mut controlled) = (0, 0);
            if foe.unit.kind.attacks_after_move() {
                // A unit that is nearly dead screens nothing: the enemy clears it away first.
                for victim in self.victims[..pieces]
                    .iter()
                    .filter(|victim| victim.health.alive * victim.health.quantity > 2.0)
                {
                    let Stance { unit, at, .. } = victim.stance;
                    let (hex, zone) =
                        threat.obstacle(*at, (!unit.is_capturing()).then_some(unit.kind));
                    (blocked, controlled) = (blocked | hex, controlled | zone);
                }
            }
            let reach = threat.reach_past(blocked, controlled);
            for (number, victim) in (0..).zip(&mut self.victims) {
                if let Some(approach) =
                    threat.approach(reach, victim.stance.at, victim.stance.unit.class())
                {
                    victim.attackers = victim.attackers.saturating_add(1);
                    self.openings.push((number, approach));
                }
            }
            self.repliers.push((index, self.openings.len(), reach));
        }
    }

    /// What the enemy gains if each of its units in turn makes its best attack.
    fn reply(&mut self) -> f32 {
        self.taken.clear();
        let (mut cost, mut start) = (0.0, 0);
        for &(index, end, reach) in &self.repliers {
            let (foe, health) = (&self.problem.foes[index], self.targets[index].health);
            let Some(threat) = &foe.threat else { continue };
            let openings = &self.openings[std::mem::replace(&mut start, end)..end];
            let mut grab = 0.0_f32;
            if foe.unit.kind.can_capture() {
                let open = self
                    .problem
                    .prizes
                    .iter()
                    .filter(|prize| (prize.0 - threat.at).disc(0) & reach != 0);
                grab = open.map(|prize| prize.1 * health.quantity / 10.0).fold(0.0, f32::max);
            }
            let mut best = None;
            let mut bar = grab;
            if !openings.is_empty() {
                let taken = self.taken.iter().fold(0, |all, &at| all | (at - threat.at).disc(0))
                    & !Axial::CENTRE;
                let strength = whole(health.quantity);
                for (number, approach) in openings {
                    let victim = &mut self.victims[usize::from(*number)];
                    victim.attackers = victim.attackers.saturating_sub(1);
                    if approach.from & !taken == 0 {
                        continue;
                    }
                    let Stance { unit, terrain, defence_strength, worth, .. } = victim.stance;
                    let left = whole(victim.health.quantity);
                    let bonus = if approach.distance == 1 {
                        victim.gang_up
                    } else {
                        victim.gang_up / GANG_UP
                    };
                    let shots = if foe.unit.kind.attacks_twice() {
                        (strength + 6).min(10)
                    } else {
                        strength
                    };
                    let harm = self.odds.harm(
                        shots,
                        chance(approach.attack_strength, *defence_strength) + (bonus + 0.5) as i32,
                        left,
                    );
                    let mut gain = worth.lost(harm);
                    if !unit.is_capturing()
                        && unit.kind.can_hit(foe.unit.class(), approach.distance)
                    {
                        let answer = chance(
                            attack_strength(unit.kind, *terrain, foe.unit.class()),
                            approach.defence_strength,
                        );
                        gain -= foe.worth.lost(self.odds.harm(left, answer, strength));
                    }
                    let help = self.problem.follow_up
                        * f32::from(victim.attackers.min(3))
                        * (1.0 - harm.kill);
                    let appeal = victim.health.alive * (gain + help * worth.at(left));
                    if appeal > bar {
                        (bar, best) = (
                            appeal,
                            Some((*number, approach.from & !taken, approach.distance, harm, gain)),
                        );
                    }
                }
            }
            let Some((number, from, distance, harm, gain)) = best else {
                cost += health.alive * grab;
                continue;
            };
            let victim = &mut self.victims[usize::from(number)];
            cost += health.alive * victim.health.alive * victim.stance.caution * gain.max(0.0);
            victim.health.suffer(harm, health.alive);
            victim.gang_up += health.alive * if distance == 1 { GANG_UP } else { 1.0 };
            if distance == 1 && health.alive > 0.5 {
                self.taken.push(threat.at.place(if from & Axial::CENTRE != 0 {
                    Axial::CENTRE
                } else {
                    from
                }));
            }
        }
        cost
    }
}

/// What an attack from the side `earlier` adds to one from the side `later`.
#[inline]
fn gang_up(earlier: u8, later: u8) -> u8 {
    if earlier == AFAR || later == AFAR {
        1
    } else {
        [1, 1, 2, 3, 2, 1][usize::from(earlier.abs_diff(later))]
    }
}
