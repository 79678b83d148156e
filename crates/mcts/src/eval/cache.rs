//! A network's recent predictions, which all its threads and games share.
//!
//! The key is the whole of the inputs, after the board was turned. So a hit is exactly what the
//! network would have said, and no game depends on what the cache holds. The key names the
//! player too: one that lived off its opponent's work would seem cheaper than it is, and on a clock stronger.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::HashMap;
use foldhash::fast::RandomState;

use super::Prediction;

/// Each has its own lock, so that threads seldom meet.
const SHARDS: usize = 32;
/// The table's and the allocator's own bytes for an entry, roughly.
const OVERHEAD: usize = 200;

/// A [player](super::Leaf::player), and what it asks.
pub(super) type Key<I> = (u64, I);

/// A network's hold on its cache, whose memory is freed with the last evaluator.
pub(super) struct Slot<I>(Mutex<Weak<Cache<I>>>);

impl<I> Slot<I> {
    pub(super) fn new() -> Self {
        Slot(Mutex::default())
    }

    pub(super) fn get(&self) -> Arc<Cache<I>> {
        let mut weak = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = weak.upgrade().unwrap_or_else(|| {
            let shard = |_| Mutex::new(Shard { predictions: HashMap::default(), bytes: 0 });
            Arc::new(Cache { hasher: RandomState::default(), shards: std::array::from_fn(shard) })
        });
        *weak = Arc::downgrade(&cache);
        cache
    }
}

pub(super) struct Cache<I> {
    hasher: RandomState,
    shards: [Mutex<Shard<I>>; SHARDS],
}

struct Shard<I> {
    predictions: HashMap<Key<I>, Arc<Prediction>>,
    bytes: usize,
}

impl<I: Eq + Hash> Cache<I> {
    fn shard(&self, key: &Key<I>) -> MutexGuard<'_, Shard<I>> {
        let shard = &self.shards[self.hasher.hash_one(key) as usize % SHARDS];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, key: &Key<I>) -> Option<Arc<Prediction>> {
        self.shard(key).predictions.get(key).cloned()
    }

    /// A shard that would outgrow its part of `most_bytes` starts afresh. Most hits are on the last
    /// few searches' positions, so that loses few.
    pub(super) fn insert(&self, key: Key<I>, prediction: Arc<Prediction>, most_bytes: usize) {
        let floats = prediction.policy.capacity() + prediction.ownership.capacity();
        // The inputs take at most as much as the policy.
        let bytes = OVERHEAD + 4 * (floats + prediction.policy.len());
        let mut shard = self.shard(&key);
        if shard.bytes + bytes > most_bytes / SHARDS {
            shard.predictions.clear();
            shard.bytes = 0;
        }
        shard.predictions.insert(key, prediction);
        shard.bytes += bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Inputs;

    #[test]
    fn it_keeps_the_latest_and_stays_within_its_bytes() {
        let (cache, most) = (Slot::new().get(), 1 << 20);
        let inputs = |number: u16| (1, Inputs { planes: vec![number; 361], ..Inputs::default() });
        for number in 0..5000 {
            let prediction = Prediction { policy: vec![number.into(); 362], ..Default::default() };
            cache.insert(inputs(number), Arc::new(prediction), most);
            assert_eq!(cache.get(&inputs(number)).unwrap().policy[0], f32::from(number));
        }
        let kept = (0..5000).filter(|&number| cache.get(&inputs(number)).is_some()).count();
        assert!((most / 8..most).contains(&(kept * (2 * 361 + 4 * 362))), "{kept}");
        let other_komi = Inputs { globals: [0.5; Inputs::GLOBALS], ..inputs(4999).1 };
        assert!(cache.get(&(1, other_komi)).is_none());
    }
}
