//! The game's priority queue. Its way with equal keys decides between equally good paths, which
//! is why the standard library's will not do.

/// A binary min-heap of node numbers.
#[derive(Default)]
pub(super) struct Heap {
    entries: Vec<(i32, usize)>,
}

impl Heap {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { entries: Vec::with_capacity(nodes) }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push(&mut self, node: usize, key: i32) {
        self.entries.push((key, node));
        self.rise(self.entries.len() - 1);
    }

    /// Lowers the key of a node, or adds the node if it is not in the heap.
    pub fn improve(&mut self, node: usize, key: i32) {
        match self.entries.iter().position(|entry| entry.1 == node) {
            Some(place) => {
                self.entries[place].0 = key;
                self.rise(place);
            }
            None => self.push(node, key),
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let (_, node) = (!self.entries.is_empty()).then(|| self.entries.swap_remove(0))?;
        let mut place = 0;
        loop {
            let left = 2 * place + 1;
            let child = left
                + usize::from(
                    self.entries.get(left + 1).is_some_and(|right| right.0 < self.entries[left].0),
                );
            if self.entries.get(child).is_none_or(|child| child.0 >= self.entries[place].0) {
                return Some(node);
            }
            self.entries.swap(place, child);
            place = child;
        }
    }

    /// An entry rises past its equals too, so the newest of them comes out first.
    fn rise(&mut self, mut place: usize) {
        while place > 0 && self.entries[(place - 1) / 2].0 >= self.entries[place].0 {
            self.entries.swap(place, (place - 1) / 2);
            place = (place - 1) / 2;
        }
    }
}
