//! The deliveries to come from one source: the patches of a base, or a refinery.
//!
//! Each worker's next delivery is known, and its later ones follow a trip apart. The length of a
//! trip depends on the size of the crew, so time is counted in trips as well as in frames.

use tempi_sim::LOAD;

use super::rates::Rates;
use crate::UnitId;

/// With each trip ahead, the moment of a delivery gets less certain by this share of a trip.
const BLUR: f32 = 0.14;

/// One worker's time at a source, in frames from now.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    /// `None` for one that is still to come.
    pub worker: Option<UnitId>,
    pub starts: f32,
    pub first_delivery: f32,
    pub ends: f32,
    /// The trips that it makes while the crew's average worker makes one.
    pub speed: f32,
}

impl Shift {
    pub fn new(worker: Option<UnitId>, starts: f32, first_delivery: f32) -> Self {
        Self { worker, starts, first_delivery, ends: f32::INFINITY, speed: 1.0 }
    }

    fn covers(&self, frame: f32) -> bool {
        (self.starts..self.ends).contains(&frame)
    }
}

/// A time in which the crew stays the same.
#[derive(Clone, Copy)]
struct Period {
    starts: f32,
    trips_before: f32,
    trips_a_frame: f32,
}

#[derive(Clone)]
pub(super) struct Source {
    rates: Rates,
    /// All that is in it, or being carried.
    stock: f32,
    /// The share of a load that a trip brings once the stock is gone.
    dregs: f32,
    shifts: Vec<Shift>,
    periods: Vec<Period>,
    /// Beside each shift, the trips that have passed by its first delivery.
    first_trips: Vec<f32>,
}

impl Source {
    pub fn new(rates: Rates, stock: f32, dregs: f32, shifts: Vec<Shift>) -> Self {
        let (periods, first_trips) = Default::default();
        let mut source = Self { rates, stock, dregs, shifts, periods, first_trips };
        source.update();
        source
    }

    fn update(&mut self) {
        let ends = self.shifts.iter().flat_map(|shift| [shift.starts, shift.ends]);
        let mut changes: Vec<f32> = ends.filter(|at| *at > 0.0 && at.is_finite()).collect();
        changes.sort_by(f32::total_cmp);
        changes.dedup();
        self.periods.clear();
        for starts in [0.0].into_iter().chain(changes) {
            let trips_a_frame = self.rates.trip(self.crew(starts)).map_or(0.0, f32::recip);
            self.periods.push(Period { starts, trips_before: self.trips(starts), trips_a_frame });
        }
        self.first_trips = self.shifts.iter().map(|it| self.trips(it.first_delivery)).collect();
    }

    /// The trips that a worker makes from now to `frame`.
    fn trips(&self, frame: f32) -> f32 {
        let period = self.periods.iter().rfind(|period| period.starts <= frame);
        period.map_or(0.0, |it| it.trips_before + (frame - it.starts) * it.trips_a_frame)
    }

    pub fn crew(&self, frame: f32) -> usize {
        self.shifts.iter().filter(|shift| shift.covers(frame)).count()
    }

    /// What its present crew brings in a frame.
    pub fn rate(&self) -> f32 {
        let share = if self.stock > 0.0 { 1.0 } else { self.dregs };
        self.rates.total(self.crew(0.0)) * LOAD as f32 * share
    }

    /// All that is delivered from now to `frame`, in steps of `step`.
    pub fn delivered(&self, frame: f32, step: f32) -> f32 {
        let trips = self.trips(frame);
        let loads = |(shift, first): (&Shift, &f32)| match frame.min(shift.ends) {
            last if last < shift.first_delivery => 0.0,
            // Whoever has just delivered will be chosen to leave, so its last load is sure.
            last if last < frame => ((self.trips(last) - first) * shift.speed).floor() + 1.0,
            _ => loads_within((trips - first) * shift.speed),
        };
        let all = self.shifts.iter().zip(&self.first_trips).map(loads).sum::<f32>() * LOAD as f32;
        let all = (all / step).round() * step;
        all.min(self.stock) + (all - self.stock).max(0.0) * self.dregs
    }

    /// Adds a worker that sets off for its first load on `frame`.
    pub fn join(&mut self, frame: f32) {
        let Some(trip) = self.rates.trip(self.crew(frame) + 1) else { return };
        self.shifts.push(Shift::new(None, frame, frame + trip));
        self.update();
    }

    /// Takes away, on `frame`, the worker that has delivered last. Says whether there was one.
    pub fn leave(&mut self, frame: f32) -> bool {
        let trips = self.trips(frame);
        let crew = self.shifts.iter_mut().zip(&self.first_trips).filter(|(it, _)| it.covers(frame));
        let phases =
            crew.map(|(shift, first)| (((trips - first) * shift.speed).rem_euclid(1.0), shift));
        let Some((_, shift)) = phases.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        shift.ends = frame;
        self.update();
        true
    }

    /// Takes away `worker` now, if it works here.
    pub fn remove(&mut self, worker: UnitId) {
        if self.shifts.extract_if(.., |shift| shift.worker == Some(worker)).count() > 0 {
            self.update();
        }
    }
}

/// The loads that a worker has brought `trips` after its first. Far ahead its phase is uncertain,
/// so the steps give way to their mean.
fn loads_within(trips: f32) -> f32 {
    let nearest = trips.round();
    if nearest < 1.0 {
        return 1.0;
    }
    nearest + ((trips - nearest) / (BLUR * nearest).min(1.0) + 0.5).clamp(0.0, 1.0)
}
