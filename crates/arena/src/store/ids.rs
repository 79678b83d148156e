//! A set of game ids.

use std::collections::BTreeMap;

/// Ids come in long runs, so blocks of bits hold a million of them in about 200 kB.
#[derive(Debug, Clone, Default)]
pub(crate) struct IdSet {
    blocks: BTreeMap<u64, [u64; 8]>,
    len: u64,
}

/// The block, word and bit of an id.
fn place(id: u64) -> (u64, usize, u64) {
    (id / 512, (id / 64 % 8) as usize, 1 << (id % 64))
}

impl IdSet {
    /// Adds an id, and says whether it is new.
    pub(crate) fn insert(&mut self, id: u64) -> bool {
        let (block, word, bit) = place(id);
        let word = &mut self.blocks.entry(block).or_default()[word];
        let new = *word & bit == 0;
        *word |= bit;
        self.len += u64::from(new);
        new
    }

    pub(crate) fn contains(&self, id: u64) -> bool {
        let (block, word, bit) = place(id);
        self.blocks.get(&block).is_some_and(|words| words[word] & bit != 0)
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{Rng, SeedableRng};

    use super::IdSet;

    #[test]
    fn it_agrees_with_a_hash_set() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let (mut set, mut reference) = (IdSet::default(), HashSet::new());
        for _ in 0..5000 {
            let id = [0, 10_000_000, u64::MAX - 2000][random.random_range(0..3)]
                + random.random_range(0..=2000);
            assert_eq!(set.contains(id), reference.contains(&id));
            assert_eq!(set.insert(id), reference.insert(id));
        }
        assert_eq!(set.len(), reference.len() as u64);
    }
}
