//! The bank in the future, with what the bot means to buy.

use std::fmt;

use tempi_sim::{GAS_TIMER, LOAD};

use super::Manager;
use super::income::Source;
use super::outlook::{DEPLETED, Outlook};
use super::rates::Rates;
use super::spread::{WORTH_THE_TROUBLE, loads_after};
use crate::UnitId;

/// Nothing is forecast further ahead than this, about 12 hours.
const FURTHEST: u32 = 1 << 20;
/// A player has at most this many workers.
const MAX_WORKERS: u32 = 200;
/// Frames of a gas trip at a typical geyser, and the gas in it.
const TYPICAL_GAS_TRIP: f32 = 112.0;
const TYPICAL_GEYSER: f32 = 5000.0;
/// Frames that a new worker loses by starting at rest, and on the far side of its depot.
const FIRST_STEPS: f32 = 15.0;

/// A sum of minerals and gas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// The minerals.
    pub minerals: u32,
    /// The gas.
    pub gas: u32,
}

impl Resources {
    /// So many minerals, and so much gas.
    pub const fn new(minerals: u32, gas: u32) -> Self {
        Self { minerals, gas }
    }
}

/// What the workers bring in one frame, on average.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct IncomeRate {
    /// Minerals a frame.
    pub minerals: f64,
    /// Gas a frame.
    pub gas: f64,
}

/// Something that the bot means to buy, and what that does to its workers.
///
/// In a list of purchases, the first has the first claim on the money. Each is paid as soon as it
/// can be without delaying any that is listed before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Purchase {
    /// Its price.
    pub cost: Resources,
    /// It is not paid before this frame.
    pub earliest: u32,
    /// Whether it also waits until the purchase listed just before it is paid, as in a build order.
    pub after_previous: bool,
    /// Frames from its payment until it is finished.
    pub duration: u32,
    /// The building that makes it, and makes nothing else meanwhile. New workers start at this
    /// building if it is a depot.
    pub producer: Option<UnitId>,
    /// The workers that it adds once it is finished. If negative, those that it uses up when it is
    /// paid: -1 for a Zerg building.
    pub workers: i32,
    /// Frames from its payment for which one worker does not mine, as an SCV that builds it.
    pub builder_away: u32,
    /// For a refinery, the workers that go from minerals to gas once it is finished.
    pub gas_workers: u32,
}

impl Purchase {
    /// Something that only costs money.
    pub fn new(minerals: u32, gas: u32) -> Self {
        Self { cost: Resources::new(minerals, gas), ..Self::default() }
    }

    /// A worker for 50 minerals, which takes 300 frames. `depot` trains one at a time; for a larva,
    /// which keeps no building busy, give `None`.
    pub fn worker(depot: Option<UnitId>) -> Self {
        Self { duration: 300, producer: depot, workers: 1, ..Self::new(50, 0) }
    }

    /// A worker that is paid for already, and is finished in `frames`. List these first.
    pub fn worker_in_training(depot: Option<UnitId>, frames: u32) -> Self {
        Self { cost: Resources::default(), duration: frames, ..Self::worker(depot) }
    }

    /// The same, but not paid before `frame`.
    #[must_use]
    pub fn not_before(self, frame: u32) -> Self {
        Self { earliest: frame, ..self }
    }
}

/// The bank from now on, made by [`Manager::forecast`].
#[derive(Clone)]
pub struct Forecast {
    now: u32,
    bank: Resources,
    outlook: Outlook,
    /// For each purchase, the frames from now to its payment.
    paid_in: Vec<Option<u32>>,
    /// The same for those that are paid, with their prices, soonest first.
    payments: Vec<(u32, Resources)>,
    /// Income comes in steps of this size. With whole loads, a price that needs part of one more is
    /// reached when that load is as likely to have come as not.
    step: f32,
}

impl Forecast {
    /// The most purchases that a forecast takes account of. Later ones count as never paid.
    pub const MAX_PURCHASES: usize = 256;

    /// The bank on `frame`, after all that is paid by then.
    pub fn bank_at(&self, frame: u32) -> Resources {
        let [minerals, gas] = self.bank_in(frame.saturating_sub(self.now));
        let whole = |sum: i64| sum.clamp(0, u32::MAX.into()) as u32;
        Resources::new(whole(minerals), whole(gas))
    }

    /// All that the workers deliver from now to `frame`.
    pub fn income_by(&self, frame: u32) -> Resources {
        self.income_in(frame.saturating_sub(self.now))
    }

    /// The frame on which the purchase with this index in the list is paid. `None` if it never is.
    pub fn paid_on(&self, purchase: usize) -> Option<u32> {
        self.now.checked_add((*self.paid_in.get(purchase)?)?)
    }

    /// The first frame on which `cost` can be paid without delaying any of the purchases. `None` if
    /// it never can.
    pub fn frame_when(&self, cost: Resources) -> Option<u32> {
        self.now.checked_add(self.affordable_in(cost, 0)?)
    }

    fn income_in(&self, frames: u32) -> Resources {
        let sum = |sources: &[Source]| {
            sources
                .iter()
                .map(|source| source.delivered(frames as f32, self.step))
                .sum::<f32>()
                .round() as u32
        };
        Resources::new(sum(&self.outlook.minerals), sum(&self.outlook.gas))
    }

    fn bank_in(&self, frames: u32) -> [i64; 2] {
        let wide = |sum: Resources| [i64::from(sum.minerals), i64::from(sum.gas)];
        let (bank, income) = (wide(self.bank), wide(self.income_in(frames)));
        let paid = self.payments.iter().take_while(|payment| payment.0 <= frames);
        paid.fold([bank[0] + income[0], bank[1] + income[1]], |left, &(_, cost)| {
            [left[0] - wide(cost)[0], left[1] - wide(cost)[1]]
        })
    }

    /// The fewest frames, from `soonest` on, after which the bank never again falls below `cost`.
    fn affordable_in(&self, cost: Resources, soonest: u32) -> Option<u32> {
        let is_enough = |frames| {
            let [minerals, gas] = self.bank_in(frames);
            minerals.max(0) >= cost.minerals.into() && gas.max(0) >= cost.gas.into()
        };
        let later = self.payments.iter().rev().map(|it| it.0).take_while(|&at| at > soonest);
        let mut low = later.into_iter().find(|&at| !is_enough(at)).unwrap_or(soonest);
        let mut high = FURTHEST;
        while low < high {
            let middle = low.midpoint(high);
            if is_enough(middle) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        (low < FURTHEST).then_some(low)
    }
}

impl fmt::Debug for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forecast").field("now", &self.now).finish_non_exhaustive()
    }
}

impl Manager {
    /// The bank from now on, if the bot buys `purchases` and nothing else.
    ///
    /// ```
    /// # use tempi_gather::*;
    /// # let map = Map::new(64, 64, &vec![true; 256 * 256], &vec![0; 64 * 64])?;
    /// # let mut manager = Manager::new(Technique::Lock, &map);
    /// # let (mut game, depot) = (Snapshot::default(), UnitId(0));
    /// # game.depots.push(Depot::new(depot, Point::new(640, 656), Race::Terran));
    /// # game.patches.push(Patch::new(UnitId(1), Point::new(448, 656), 1500));
    /// # game.workers.push(Worker::new(UnitId(2), Point::new(592, 712)));
    /// game.minerals = 50;
    /// manager.step(&game);
    /// let forecast = manager.forecast(&[Purchase::worker(Some(depot)), Purchase::new(100, 0)]);
    /// assert_eq!(forecast.paid_on(0), Some(0));
    /// assert!(forecast.paid_on(1) < manager.frame_when(150), "the new worker helps");
    /// assert_eq!(forecast.frame_when(Resources::new(0, 100)), None, "nobody gathers gas");
    /// # Ok::<(), MapError>(())
    /// ```
    ///
    /// It never promises more than the patches hold. It does not foresee a new base, nor the slowing
    /// as patches run out one by one.
    pub fn forecast(&self, purchases: &[Purchase]) -> Forecast {
        self.forecast_from(self.outlook(), purchases)
    }

    /// What the present workers bring in a frame.
    pub fn income_rate(&self) -> IncomeRate {
        let Outlook { minerals, gas } = self.outlook();
        let sum = |sources: Vec<Source>| sources.iter().fold(0.0, |sum, it| sum + it.rate()).into();
        IncomeRate { minerals: sum(minerals), gas: sum(gas) }
    }

    /// The minerals in the bank on `frame`, if nothing is spent and the workers stay the same.
    pub fn bank_at(&self, frame: u32) -> u32 {
        self.mean_forecast().bank_at(frame).minerals
    }

    /// The first frame on which the bank will hold `minerals`, if nothing is spent and the workers
    /// stay the same. `None` if it never will.
    pub fn frame_when(&self, minerals: u32) -> Option<u32> {
        self.mean_forecast().frame_when(Resources::new(minerals, 0))
    }

    /// With nothing spent, and not rounded to whole loads.
    fn mean_forecast(&self) -> Forecast {
        Forecast { step: 1.0, ..self.forecast(&[]) }
    }

    pub(super) fn forecast_from(&self, outlook: Outlook, purchases: &[Purchase]) -> Forecast {
        let (now, bank) = (self.frame(), self.bank);
        let mut forecast =
            Forecast { now, bank, outlook, paid_in: vec![], payments: vec![], step: LOAD as f32 };
        let mut moves_left = 4 * MAX_WORKERS;
        for (index, purchase) in purchases.iter().enumerate().take(Forecast::MAX_PURCHASES) {
            let paid_in = soonest(&purchases[..=index], &forecast)
                .and_then(|soonest| forecast.affordable_in(purchase.cost, soonest));
            forecast.paid_in.push(paid_in);
            if let Some(frames) = paid_in {
                let place = forecast.payments.partition_point(|payment| payment.0 <= frames);
                forecast.payments.insert(place, (frames, purchase.cost));
                self.move_workers(&mut forecast.outlook, purchase, frames as f32, &mut moves_left);
            }
        }
        forecast
    }

    /// Changes the crews as `purchase` does if it is paid in `paid` frames. `moves_left` bounds the
    /// work that absurd numbers can cause.
    fn move_workers(
        &self,
        outlook: &mut Outlook,
        purchase: &Purchase,
        paid: f32,
        moves_left: &mut u32,
    ) {
        let finished = paid + purchase.duration as f32;
        let mut times = |count: u32| {
            let count = count.min(*moves_left).min(MAX_WORKERS);
            *moves_left -= count;
            0..count
        };
        for _ in times(purchase.workers.max(0).unsigned_abs()) {
            if let Some((place, walk)) = self.base_for_new_worker(outlook, purchase, finished) {
                outlook.minerals[place].join(finished + FIRST_STEPS + walk);
            }
        }
        for _ in times(purchase.workers.min(0).unsigned_abs()) {
            take_miner(outlook, paid);
        }
        if purchase.builder_away > 0
            && let Some(place) = take_miner(outlook, paid)
        {
            outlook.minerals[place].join(paid + purchase.builder_away as f32);
        }
        if purchase.gas_workers > 0 {
            let total = |crew: f32| (crew / TYPICAL_GAS_TRIP).min(1.0 / f32::from(GAS_TIMER));
            let rates = Rates::from_totals(&[1.0, 2.0, 3.0, 4.0].map(total));
            let mut refinery = Source::new(rates, TYPICAL_GEYSER, DEPLETED, Vec::new());
            for _ in times(purchase.gas_workers) {
                if take_miner(outlook, finished).is_some() {
                    refinery.join(finished + f32::from(GAS_TIMER));
                }
            }
            outlook.gas.push(refinery);
        }
    }

    /// The site that a worker made by `purchase` goes to, as it is chosen for a real one, and the
    /// frames of its walk there.
    fn base_for_new_worker(
        &self,
        outlook: &Outlook,
        purchase: &Purchase,
        frame: f32,
    ) -> Option<(usize, f32)> {
        let home = purchase.producer.and_then(|id| self.site(id));
        let open = self.sites.iter().enumerate().filter(|(_, site)| site.takes_miners());
        let choices = open.filter_map(|(place, site)| {
            let (walk, trouble) = match home.filter(|home| home.id() != site.id()) {
                Some(home) => {
                    let from = home.seen.depot.position;
                    (site.routes.frames_from(from, self.layout.terrain())?, WORTH_THE_TROUBLE)
                }
                None => (0.0, 0.0),
            };
            let loads = loads_after(walk, site, outlook.minerals[place].crew(frame)) - trouble;
            Some((if self.settings.spreads || home.is_none() { loads } else { -walk }, place, walk))
        });
        choices.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place, walk)| (place, walk))
    }
}

/// The frames until the last of `purchases` may be paid, money aside. `None` if it waits for one
/// that never is.
fn soonest(purchases: &[Purchase], forecast: &Forecast) -> Option<u32> {
    let (purchase, before) = purchases.split_last()?;
    let mut soonest = purchase.earliest.saturating_sub(forecast.now);
    if let Some(&previous) = forecast.paid_in.last().filter(|_| purchase.after_previous) {
        soonest = soonest.max(previous?);
    }
    let shares_producer = |it: &Purchase| it.producer.is_some() && it.producer == purchase.producer;
    if let Some(index) = before.iter().rposition(shares_producer) {
        soonest = soonest.max(forecast.paid_in[index]?.saturating_add(before[index].duration));
    }
    Some(soonest)
}

/// Takes a worker from the largest crew, and gives that crew's place.
fn take_miner(outlook: &mut Outlook, frame: f32) -> Option<usize> {
    let sources = outlook.minerals.iter_mut().enumerate();
    let (place, source) = sources.max_by_key(|(_, source)| source.crew(frame))?;
    source.leave(frame).then_some(place)
}
