//! The calls that change a manager.

use crate::{Budget, GasWorkers, Ingredients, Manager, PatchUse, Point, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::manager) enum Call {
    Release(UnitId),
    Refused(UnitId),
    Spreading(bool),
    Budget(Budget),
    GasWorkers(GasWorkers),
    RefineryWorkers(UnitId, Option<GasWorkers>),
    FarMining(bool),
    Close(UnitId),
    Reopen(UnitId),
    Pin(UnitId, Option<UnitId>),
    PatchUse(UnitId, PatchUse),
    Walk(UnitId, Point),
    EndWalk(UnitId),
}

const USES: [PatchUse; 3] = [PatchUse::Mine, PatchUse::Avoid, PatchUse::Clear];

impl Call {
    /// Its number, and its arguments.
    pub(super) fn row(self) -> [i32; 4] {
        let gas = |workers| match workers {
            None => (0, 0),
            Some(GasWorkers::Exactly(count)) => (1, count as i32),
            Some(GasWorkers::AsManyAsPay) => (2, 0),
        };
        match self {
            Self::Release(worker) => [1, worker.0, 0, 0],
            Self::Refused(worker) => [2, worker.0, 0, 0],
            Self::Spreading(is_on) => [3, is_on.into(), 0, 0],
            Self::Budget(Budget { work_per_frame, commands_per_frame, mut ingredients }) => {
                let switches = (0..).zip(switches(&mut ingredients));
                let off = switches.map(|(bit, is_on)| i32::from(!*is_on) << bit).sum();
                [4, work_per_frame as i32, commands_per_frame as i32, off]
            }
            Self::GasWorkers(workers) => [5, 0, gas(Some(workers)).0, gas(Some(workers)).1],
            Self::RefineryWorkers(id, workers) => [6, id.0, gas(workers).0, gas(workers).1],
            Self::FarMining(is_on) => [7, is_on.into(), 0, 0],
            Self::Close(depot) => [8, depot.0, 0, 0],
            Self::Reopen(depot) => [9, depot.0, 0, 0],
            Self::Pin(id, depot) => [10, id.0, depot.is_some().into(), depot.map_or(0, |it| it.0)],
            Self::PatchUse(patch, usage) => [11, patch.0, usage as i32, 0],
            Self::Walk(worker, spot) => [12, worker.0, spot.x, spot.y],
            Self::EndWalk(worker) => [13, worker.0, 0, 0],
        }
    }

    pub(super) fn from_row([number, first, second, third]: [i32; 4]) -> Option<Self> {
        let unit = UnitId(first);
        let gas = [None, Some(GasWorkers::Exactly(third as u32)), Some(GasWorkers::AsManyAsPay)];
        Some(match number {
            1 => Self::Release(unit),
            2 => Self::Refused(unit),
            3 => Self::Spreading(first != 0),
            4 => {
                let mut ingredients = Ingredients::default();
                for (bit, is_on) in (0..).zip(switches(&mut ingredients)) {
                    *is_on = third >> bit & 1 == 0;
                }
                let (work_per_frame, commands_per_frame) = (first as u32, second as u32);
                Self::Budget(Budget { work_per_frame, commands_per_frame, ingredients })
            }
            5 => Self::GasWorkers((*gas.get(second as usize)?)?),
            6 => Self::RefineryWorkers(unit, *gas.get(second as usize)?),
            7 => Self::FarMining(first != 0),
            8 => Self::Close(unit),
            9 => Self::Reopen(unit),
            10 => Self::Pin(unit, (second != 0).then_some(UnitId(third))),
            11 => Self::PatchUse(unit, *USES.get(second as usize)?),
            12 => Self::Walk(unit, Point::new(second, third)),
            13 => Self::EndWalk(unit),
            _ => return None,
        })
    }

    /// Makes the call again. Only calls that succeeded are recorded, so the results say nothing.
    pub(super) fn repeat(self, manager: &mut Manager) {
        match self {
            Self::Release(worker) => _ = manager.release(worker),
            Self::Refused(worker) => _ = manager.command_refused(worker),
            Self::Spreading(is_on) => manager.set_spreading(is_on),
            Self::Budget(budget) => manager.set_budget(budget),
            Self::GasWorkers(workers) => manager.set_gas_workers(workers),
            Self::RefineryWorkers(id, workers) => _ = manager.set_refinery_workers(id, workers),
            Self::FarMining(is_on) => manager.set_far_mining(is_on),
            Self::Close(depot) => _ = manager.close_base(depot),
            Self::Reopen(depot) => _ = manager.reopen_base(depot),
            Self::Pin(worker, depot) => _ = manager.pin(worker, depot),
            Self::PatchUse(patch, usage) => _ = manager.set_patch_use(patch, usage),
            Self::Walk(worker, spot) => _ = manager.walk(worker, spot),
            Self::EndWalk(worker) => manager.end_walk(worker),
        }
    }
}

/// In the order of their bits in the file. A new ingredient goes at the end.
fn switches(ingredients: &mut Ingredients) -> impl Iterator<Item = &mut bool> {
    let Ingredients { returns, timed_clicks, detours, holds, patch_choice, timer_pooling, moves } =
        ingredients;
    [returns, timed_clicks, detours, holds, patch_choice, timer_pooling, moves].into_iter()
}
