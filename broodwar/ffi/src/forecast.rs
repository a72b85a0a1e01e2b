//! The bank in the future, and builders. The `unsafe` blocks all rest on the contract in the header.

use tempi_gather::{Builder, Forecast, Purchase, Resources};

use crate::manager::{TempiManager, with};
use crate::pointers::{Records, growing, put, read_all};
use crate::status::{Refusal, TempiStatus};
use crate::types::*;
use crate::workers::all_but;

/// The most purchases in one list.
pub const TEMPI_MAX_PURCHASES: u32 = 256;
const _: () = assert!(TEMPI_MAX_PURCHASES as usize <= Forecast::MAX_PURCHASES);

/// Something that you mean to buy, and what that does to your workers. Leave at 0 what does not apply.
///
/// In a list of purchases, the first has the first claim on the money. Each is paid as soon as it can
/// be without delaying any that is listed before it. List a worker that is in training first, with no
/// price and the frames that it has left.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiPurchase {
    /// `sizeof(TempiPurchase)`.
    pub size: u32,
    /// Its price in minerals.
    pub minerals: i32,
    /// Its price in gas.
    pub gas: i32,
    /// It is not paid before this frame.
    pub earliest: i32,
    /// 1 if it also waits until the purchase listed just before it is paid, as in a build order.
    pub after_previous: i32,
    /// Frames from its payment until it is finished.
    pub duration: i32,
    /// 1 if it keeps a building busy.
    pub has_producer: i32,
    /// The id of that building, which makes nothing else meanwhile. New workers start there.
    pub producer: i32,
    /// The workers that it adds once it is finished. If negative, those that it uses up when it is
    /// paid: -1 for a Zerg building.
    pub workers: i32,
    /// Frames from its payment for which one worker does not mine, as an SCV that builds it.
    pub builder_away: i32,
    /// For a refinery, the workers that go from minerals to gas once it is finished.
    pub gas_workers: i32,
}

/// The bank on some frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiForecast {
    /// `sizeof(TempiForecast)`.
    pub size: u32,
    /// The minerals that are left after all that is paid by then.
    pub minerals: i32,
    /// The gas that is left.
    pub gas: i32,
    /// The minerals that are delivered from now to then.
    pub mineral_income: i32,
    /// The gas that is delivered from now to then.
    pub gas_income: i32,
}

/// A building that needs a builder.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiBuilding {
    /// `sizeof(TempiBuilding)`.
    pub size: u32,
    /// Its centre, in pixels.
    pub x: i32,
    /// See `x`.
    pub y: i32,
    /// Its price in minerals.
    pub minerals: i32,
    /// Its price in gas.
    pub gas: i32,
}

/// A worker that can be on a spot just as the money is there. Every field is `TEMPI_NONE` if the money
/// never comes, or no worker can walk there.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiBuilder {
    /// `sizeof(TempiBuilder)`.
    pub size: u32,
    /// Who is to go, as things stand. Until it is time, the choice may change from frame to frame.
    pub worker: i32,
    /// The frame on which to give it the move command. It is the present frame once it is time.
    pub leaves: i32,
    /// The frame on which it gets there.
    pub arrives: i32,
    /// The frame on which the money is there, without that worker's mining.
    pub affordable: i32,
}

growing!(TempiPurchase: 44, TempiForecast: 20, TempiBuilding: 20, TempiBuilder: 20);

impl TempiPurchase {
    fn checked(&self) -> Result<Purchase, Refusal> {
        let mut purchase =
            Purchase::new(count("minerals", self.minerals)?, count("gas", self.gas)?);
        purchase.earliest = count("earliest", self.earliest)?;
        purchase.after_previous = flag("after_previous", self.after_previous)?;
        purchase.duration = count("duration", self.duration)?;
        let has_producer = flag("has_producer", self.has_producer)?;
        purchase.producer = has_producer.then(|| unit("producer", self.producer)).transpose()?;
        purchase.workers = within("workers", self.workers, -200..=200)?;
        purchase.builder_away = count("builder_away", self.builder_away)?;
        purchase.gas_workers = within("gas_workers", self.gas_workers, 0..=200)? as u32;
        Ok(purchase)
    }
}

unsafe fn read(purchases: *const TempiPurchase, count: u32) -> Result<Vec<Purchase>, Refusal> {
    // SAFETY: the contract.
    let given = unsafe { read_all(purchases, count, TEMPI_MAX_PURCHASES, "purchases")? };
    let check = |(index, purchase): (usize, TempiPurchase)| {
        let locate = |Refusal(status, why)| Refusal(status, format!("purchases[{index}]: {why}"));
        purchase.checked().map_err(locate)
    };
    given.enumerate().map(check).collect()
}

/// The bank on `frame`, if you buy `purchases` and nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_forecast(
    manager: *mut TempiManager,
    purchases: *const TempiPurchase,
    purchase_count: u32,
    frame: i32,
    forecast: *mut TempiForecast,
) -> TempiStatus {
    let narrow = |sum: Resources| [sum.minerals, sum.gas].map(|n| n.try_into().unwrap_or(i32::MAX));
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let (out, frame) = (Records::new(forecast, "forecast")?, count("frame", frame)?);
            let future = state.manager.forecast(&read(purchases, purchase_count)?);
            let [minerals, gas] = narrow(future.bank_at(frame));
            let [mineral_income, gas_income] = narrow(future.income_by(frame));
            out.write(0, TempiForecast { size: 0, minerals, gas, mineral_income, gas_income });
            Ok(())
        })
    }
}

/// The frame on which each of `purchases` is paid, or `TEMPI_NONE` for one that never is. `frames` has
/// room for as many numbers as there are purchases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_schedule(
    manager: *mut TempiManager,
    purchases: *const TempiPurchase,
    purchase_count: u32,
    frames: *mut i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let future = state.manager.forecast(&read(purchases, purchase_count)?);
            (0..purchase_count as usize).try_for_each(|index| {
                put(frames.wrapping_add(index), "frames", frame_or_none(future.paid_on(index)))
            })
        })
    }
}

/// The minerals and the gas that the present workers bring in one frame, on average.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_income_rate(
    manager: *mut TempiManager,
    minerals: *mut f64,
    gas: *mut f64,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let rate = state.manager.income_rate();
            put(minerals, "minerals", rate.minerals)?;
            put(gas, "gas", rate.gas)
        })
    }
}

/// Who is to leave for `building`, and on which frame, to be there just as it can be paid for.
/// `purchases` have the first claim on the money, and the workers in `excluded` are passed over.
///
/// Ask on every frame. Once `leaves` is the present frame, release the worker and move it there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_plan_builder(
    manager: *mut TempiManager,
    building: *const TempiBuilding,
    purchases: *const TempiPurchase,
    purchase_count: u32,
    excluded: *const i32,
    excluded_count: u32,
    builder: *mut TempiBuilder,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let out = Records::new(builder, "builder")?;
            let TempiBuilding { x, y, minerals, gas, .. } =
                Records::new(building, "building")?.read(0);
            let plan = state.manager.plan_builder(
                spot(x, y, state.area)?,
                Resources::new(count("minerals", minerals)?, count("gas", gas)?),
                &read(purchases, purchase_count)?,
                all_but(excluded, excluded_count)?,
            );
            let frame = |of: fn(Builder) -> u32| frame_or_none(plan.map(of));
            let answer = TempiBuilder {
                size: 0,
                worker: id_or_none(plan.map(|it| it.worker)),
                leaves: frame(|it| it.leaves),
                arrives: frame(|it| it.arrives),
                affordable: frame(|it| it.affordable),
            };
            out.write(0, answer);
            Ok(())
        })
    }
}
