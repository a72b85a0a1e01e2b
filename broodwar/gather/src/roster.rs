//! What is remembered of each worker from one frame to the next.

use std::ops::{Deref, DerefMut};

use crate::{UnitId, Worker};

/// One `T` for each worker, in the order in which they were last observed.
pub(crate) struct Roster<T> {
    ids: Vec<UnitId>,
    entries: Vec<T>,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self { ids: Vec::new(), entries: Vec::new() }
    }
}

impl<T> Roster<T> {
    /// Lines the entries up with `workers`. A worker that joins gets one from `new`, and the entry
    /// of a worker that is missing is dropped.
    pub fn update<'a>(
        &mut self,
        workers: impl Iterator<Item = &'a Worker> + Clone,
        mut new: impl FnMut(&Worker) -> T,
    ) {
        if workers.clone().map(|worker| worker.id).eq(self.ids.iter().copied()) {
            return;
        }
        let mut before: Vec<_> = self.ids.drain(..).zip(self.entries.drain(..)).collect();
        for worker in workers {
            self.ids.push(worker.id);
            self.entries.push(match before.iter().position(|&(id, _)| id == worker.id) {
                Some(place) => before.swap_remove(place).1,
                None => new(worker),
            });
        }
    }

    pub fn get(&self, id: UnitId) -> Option<&T> {
        self.place(id).map(|place| &self.entries[place])
    }

    pub fn get_mut(&mut self, id: UnitId) -> Option<&mut T> {
        self.place(id).map(|place| &mut self.entries[place])
    }

    /// Drops a worker's entry before the next update would.
    pub fn remove(&mut self, id: UnitId) -> Option<T> {
        let place = self.place(id)?;
        self.ids.remove(place);
        Some(self.entries.remove(place))
    }

    fn place(&self, id: UnitId) -> Option<usize> {
        self.ids.iter().position(|&other| other == id)
    }
}

impl<T> Deref for Roster<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

impl<T> DerefMut for Roster<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Point;

    #[test]
    fn entries_follow_their_workers_and_leave_with_them() {
        let workers = |ids: [i32; 2]| ids.map(|id| Worker::new(UnitId(id), Point::default()));
        let mut roster = Roster::default();
        roster.update(workers([1, 2]).iter(), |worker| worker.id.0);
        roster.update(workers([3, 1]).iter(), |worker| -worker.id.0);
        assert_eq!(*roster, [-3, 1]);
        assert_eq!((roster.get(UnitId(1)), roster.get(UnitId(2))), (Some(&1), None));
    }
}
