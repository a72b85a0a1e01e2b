//! Tries moving one patch or geyser at a time by a tile or two, to even out the starts.
//!
//! Every legal shift at the poorest and at the richest start gets a short trial. The few that look
//! best are then measured as the survey itself was, and the best of those is kept.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;
use tempi_gather::Technique;
use tempi_sim::{Base, BaseKind, Point, Race, Rect, Resource, geyser_box, patch_box};

use super::{Balance, Survey, trips};
use crate::map::{CLEARANCE, FOOTPRINT, TILE, extents, sort_patches};
use crate::placement::worker_positions;
use crate::tally::Cargo;
use crate::{Setup, SetupError};

/// The furthest that a resource is moved, in tiles along each axis.
const REACH: i32 = 2;
/// A gap under this share is within the noise of the seeds.
const EVEN: f64 = 0.005;
/// Shifts are not worth making unless they narrow the gap by this share.
const WORTHWHILE: f64 = 0.001;
const TRIAL_FRAMES: u32 = 3600;
/// How many shifts at each of the two starts are measured in full.
const FINALISTS: usize = 3;

/// What a map maker can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ResourceKind {
    /// A mineral patch.
    Patch,
    /// A geyser.
    Geyser,
}

impl ResourceKind {
    fn cargo(self) -> Cargo {
        if self == Self::Patch { Cargo::Minerals } else { Cargo::Gas }
    }

    pub(crate) fn bounds(self, at: Point) -> Rect {
        if self == Self::Patch { patch_box(at) } else { geyser_box(at) }
    }

    fn of(self, base: &mut Base) -> &mut [Resource] {
        if self == Self::Patch { &mut base.patches } else { &mut base.geysers }
    }
}

impl fmt::Display for ResourceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Patch { "patch" } else { "geyser" })
    }
}

/// A move of one resource that makes the starts more even.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// The name of its base.
    pub base: String,
    /// What is moved.
    pub resource: ResourceKind,
    /// Its centre now.
    pub from: Point,
    /// Its centre afterwards.
    pub to: Point,
    /// The gap between the starts in that resource, as a share and a mean over the races, with the
    /// earlier shifts made.
    pub gap_before: f64,
    /// The same with this shift made too.
    pub gap_after: f64,
}

impl fmt::Display for Shift {
    /// A sentence that says what to do and what comes of it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { base, resource, from, to, gap_before, gap_after } = self;
        let way = |pixels: i32, less: &str, more: &str| {
            let tiles =
                crate::describe::count((pixels / TILE).unsigned_abs() as usize, "tile", "tiles");
            (pixels != 0).then(|| format!("{tiles} {}", if pixels < 0 { less } else { more }))
        };
        let ways = [way(to.x - from.x, "left", "right"), way(to.y - from.y, "up", "down")];
        write!(
            f,
            "At {base}, move the {resource} at {},{} by {}, to {},{}: the gap in {} goes from {:.1}% to {:.1}%.",
            from.x,
            from.y,
            ways.into_iter().flatten().collect::<Vec<_>>().join(" and "),
            to.x,
            to.y,
            resource.cargo().name(),
            100.0 * gap_before,
            100.0 * gap_after,
        )
    }
}

/// What a base yields for each race.
type Income = [f64; Race::ALL.len()];

/// A start with one resource moved.
struct Candidate {
    /// Its place among the starts.
    start: usize,
    base: Base,
    from: Point,
    to: Point,
    income: Income,
}

impl Balance {
    /// Looks for up to `most` shifts of patches, and as many of geysers, that even out the starts.
    /// It plays some thousand short games, on all cores. Starts of different maps are left alone.
    ///
    /// # Errors
    ///
    /// If a game cannot be set up.
    pub fn try_shifts(&mut self, most: usize) -> Result<(), SetupError> {
        let by_base = self.survey.bases.iter().zip(self.rows.chunks(Race::ALL.len()));
        let starts: Vec<_> = by_base.filter(|(base, _)| base.kind == BaseKind::Start).collect();
        let mut shifts = Vec::new();
        if starts.iter().all(|(base, _)| base.map == starts[0].0.map) && starts.len() > 1 {
            for resource in [ResourceKind::Patch, ResourceKind::Geyser] {
                let income = |rows: &[super::BaseIncome]| {
                    std::array::from_fn(|race| rows[race].amount(resource.cargo()))
                };
                let search = Search {
                    survey: &self.survey,
                    resource,
                    starts: starts.iter().map(|&(base, _)| base.clone()).collect(),
                    incomes: starts.iter().map(|(_, rows)| income(rows)).collect(),
                    shifts: Vec::new(),
                };
                shifts.extend(search.run(most)?);
            }
        }
        for row in &mut self.rows {
            row.shifts = shifts.iter().filter(|shift| shift.base == row.base).cloned().collect();
        }
        self.shifts = shifts;
        Ok(())
    }

    /// What [`try_shifts`](Self::try_shifts) found: patches and then geysers, each in the order in
    /// which to move them.
    pub fn shifts(&self) -> &[Shift] {
        &self.shifts
    }
}

/// The search for one kind of resource. It holds the starts with the shifts so far made.
struct Search<'a> {
    survey: &'a Survey,
    resource: ResourceKind,
    starts: Vec<Base>,
    incomes: Vec<Income>,
    shifts: Vec<Shift>,
}

impl Search<'_> {
    fn run(mut self, most: usize) -> Result<Vec<Shift>, SetupError> {
        while self.shifts.len() < most && gap(&self.incomes) >= EVEN {
            let Some(Candidate { start, base, from, to, income }) = self.best_candidate()? else {
                break;
            };
            let gap_before = gap(&self.incomes);
            self.incomes[start] = income;
            let (name, gap_after) = (base.name.clone(), gap(&self.incomes));
            self.shifts.push(Shift {
                base: name,
                resource: self.resource,
                from,
                to,
                gap_before,
                gap_after,
            });
            self.starts[start] = base;
        }
        // While two starts tie for last, helping one leaves the gap as it is. That shift is worth
        // making only if the next one follows it up.
        while self.shifts.last().is_some_and(|last| last.gap_after > last.gap_before - WORTHWHILE) {
            self.shifts.pop();
        }
        Ok(self.shifts)
    }

    fn best_candidate(&self) -> Result<Option<Candidate>, SetupError> {
        let total = |start: &usize| self.incomes[*start].iter().sum::<f64>();
        let order = |a: &usize, b: &usize| total(a).total_cmp(&total(b));
        let all = 0..self.starts.len();
        let mut finalists = Vec::new();
        for start in all.clone().min_by(order).into_iter().chain(all.max_by(order)) {
            finalists.extend(self.finalists(start)?);
        }
        finalists.par_iter_mut().try_for_each(|candidate| {
            candidate.income = self.income(self.survey, &candidate.base)?;
            Ok(())
        })?;
        finalists.retain(|candidate| self.unevenness(candidate) < unevenness(&self.incomes));
        Ok(finalists.into_iter().min_by(|a, b| self.unevenness(a).total_cmp(&self.unevenness(b))))
    }

    /// The shifts at one start that do best in short games.
    fn finalists(&self, start: usize) -> Result<Vec<Candidate>, SetupError> {
        let first_seed = *self.survey.seeds.start();
        let frames = self.survey.setup.frames.min(TRIAL_FRAMES);
        let trial = Survey {
            bases: Vec::new(),
            // The planner would take minutes, and what is near for one technique is near for all.
            technique: if self.survey.technique == Technique::Tempi {
                Technique::Lock
            } else {
                self.survey.technique
            },
            seeds: first_seed..=first_seed.saturating_add(1),
            setup: Setup { frames, ..self.survey.setup },
            workers: self.survey.workers,
        };
        let unmoved = self.income(&trial, &self.starts[start])?;
        let mut candidates = self.legal_shifts(start);
        candidates.par_iter_mut().try_for_each(|candidate| {
            let moved = self.income(&trial, &candidate.base)?;
            for race in 0..moved.len() {
                candidate.income[race] += (moved[race] - unmoved[race])
                    * f64::from(self.survey.setup.frames)
                    / f64::from(frames);
            }
            Ok(())
        })?;
        candidates.sort_by(|a, b| self.unevenness(a).total_cmp(&self.unevenness(b)));
        // Walling a patch in would even things out too, but no map maker wants that.
        let walled_in = |base: &Base| {
            let trips = trips::to_patches(base, Race::Terran, &(first_seed..=first_seed));
            trips.map_or(usize::MAX, |trips| {
                trips.iter().filter(|it| it.trip_frames.is_none()).count()
            })
        };
        let allowed = walled_in(&self.starts[start]);
        Ok(candidates
            .into_iter()
            .filter(|it| walled_in(&it.base) <= allowed)
            .take(FINALISTS)
            .collect())
    }

    fn legal_shifts(&self, start: usize) -> Vec<Candidate> {
        let mut base = self.starts[start].clone();
        let is_moved = |at: Point| {
            self.shifts.iter().any(|it| it.base == self.starts[start].name && it.to == at)
        };
        let steps = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| Point::new(x, y)));
        // A base has many patches, so those take only the shorter steps.
        let steps = steps.filter(|step| match step.x.abs() + step.y.abs() {
            0 => false,
            tiles => tiles <= REACH || self.resource == ResourceKind::Geyser,
        });
        let mut candidates = Vec::new();
        for (index, resource) in self.resource.of(&mut base).iter().enumerate() {
            let from = resource.position;
            for step in steps.clone().filter(|_| !is_moved(from)) {
                let to = from + Point::new(step.x * TILE, step.y * TILE);
                let moved = moved(&self.starts[start], self.resource, index, to);
                let income = self.incomes[start];
                candidates.extend(moved.map(|base| Candidate { start, base, from, to, income }));
            }
        }
        candidates
    }

    fn income(&self, survey: &Survey, base: &Base) -> Result<Income, SetupError> {
        let cargo = self.resource.cargo();
        let [a, b, c] =
            Race::ALL.map(|race| Ok(survey.tally(base, race, cargo, &|| ())?.delivered(cargo)));
        Ok([a?, b?, c?])
    }

    fn unevenness(&self, candidate: &Candidate) -> f64 {
        let mut incomes = self.incomes.clone();
        incomes[candidate.start] = candidate.income;
        unevenness(&incomes)
    }
}

/// The base as it would be read from a map with resource `index` at `to`, if it may stand there.
fn moved(base: &Base, resource: ResourceKind, index: usize, to: Point) -> Option<Base> {
    let mut moved = base.clone();
    let from = std::mem::replace(&mut resource.of(&mut moved)[index].position, to);
    let (old, new, footprint) =
        (resource.bounds(from), resource.bounds(to), extents(base.depot, FOOTPRINT));
    // A lost depot must still be allowed back on its place.
    let is_too_near = new.grown(CLEARANCE).overlaps(footprint)
        && (!old.grown(CLEARANCE).overlaps(footprint) || new.gap(footprint) < old.gap(footprint));
    let is_too_far = new.gap(footprint) > old.gap(footprint).max(2 * CLEARANCE);
    let neighbours =
        moved.solids(Race::Terran).iter().filter(|it| it.bounds.overlaps(new)).count() - 1;
    let is_level = base.terrain.ground_height(to) == base.terrain.ground_height(from);
    if is_too_near || is_too_far || neighbours > 0 || !is_level || !base.terrain.fits(new) {
        return None;
    }
    sort_patches(&mut moved);
    if moved.validate().is_err() {
        for race in Race::ALL {
            let count = base.worker_positions(race).len();
            moved.set_worker_positions(race, worker_positions(&moved, race, Vec::new(), count));
        }
    }
    Some(moved)
}

/// Each start's shortfall from the best, as a share, for one race.
fn shortfalls(incomes: &[Income], race: usize) -> impl Iterator<Item = f64> {
    let best = incomes.iter().map(|income| income[race]).fold(0.0, f64::max);
    incomes.iter().map(move |income| (best - income[race]) / best.max(1.0))
}

fn mean_over_races(value: impl Fn(usize) -> f64) -> f64 {
    (0..Race::ALL.len()).map(value).sum::<f64>() / Race::ALL.len() as f64
}

fn gap(incomes: &[Income]) -> f64 {
    mean_over_races(|race| shortfalls(incomes, race).fold(0.0, f64::max))
}

/// The gap, and a little for the other starts, so that helping one of two that tie counts too.
fn unevenness(incomes: &[Income]) -> f64 {
    gap(incomes)
        + mean_over_races(|race| shortfalls(incomes, race).sum::<f64>())
            / incomes.len() as f64
            / 4.0
}
