//! A network's recent predictions, which all its threads and games share.
//!
//! The key is the whole of the inputs, after the board was turned. So a hit is exactly what the
//! network would have said, and no game depends on what the cache holds. The key names the
//! player too: one that lived off its opponent's work would seem cheaper than it is, and on a clock stronger.
//!
//! Entries lie end to end. If each had memory of its own, freeing that long afterwards would miss
//! the processor's cache at every entry.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::HashMap;

use super::Prediction;

/// Each has its own lock, so that threads seldom meet.
const SHARDS: usize = 32;
/// The table's bytes for an entry, with its empty places.
const OVERHEAD: usize = 2 * size_of::<(u64, Entry)>();

/// A [player](super::Leaf::player) and what it asks, as bytes.
#[derive(Default)]
pub(super) struct Key(Vec<u8>);

impl Key {
    /// The `inputs` must hash every bit of themselves.
    pub(super) fn set(&mut self, player: u64, inputs: &impl Hash) -> &Key {
        self.0.clear();
        (player, inputs).hash(self);
        self
    }
}

/// It keeps what it is given.
impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(&self.0)
    }
}

/// A network's hold on its cache, whose memory is freed with the last evaluator.
#[derive(Default)]
pub(super) struct Slot(Mutex<Weak<Cache>>);

impl Slot {
    pub(super) fn get(&self) -> Arc<Cache> {
        let mut weak = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cache = weak.upgrade().unwrap_or_default();
        *weak = Arc::downgrade(&cache);
        cache
    }
}

#[derive(Default)]
pub(super) struct Cache([Mutex<Shard>; SHARDS]);

#[derive(Default)]
struct Shard {
    /// By the hash of the key. Of two keys with one hash, the later stays.
    entries: HashMap<u64, Entry>,
    keys: Vec<u8>,
    numbers: Vec<f32>,
}

/// A prediction, with the places of its parts in the shard.
struct Entry {
    key: Range<usize>,
    policy: Range<usize>,
    ownership: Range<usize>,
    value: f32,
    score: f32,
    error: Option<f32>,
}

impl Shard {
    fn get(&self, hash: u64, key: &Key) -> Option<Prediction> {
        let entry = self.entries.get(&hash).filter(|it| self.keys[it.key.clone()] == key.0)?;
        let [policy, ownership] =
            [&entry.policy, &entry.ownership].map(|part| self.numbers[part.clone()].to_vec());
        let Entry { value, score, error, .. } = *entry;
        Some(Prediction { policy, value, score, ownership, error, outside_seconds: 0.0 })
    }

    fn bytes(&self) -> usize {
        OVERHEAD * self.entries.len() + self.keys.len() + size_of_val(&self.numbers[..])
    }
}

impl Cache {
    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard> {
        self.0[hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A hit has taken no other thread's time.
    pub(super) fn get(&self, key: &Key) -> Option<Prediction> {
        let hash = key.finish();
        self.shard(hash).get(hash, key)
    }

    /// A shard that would outgrow its part of `most_bytes` starts afresh. Most hits are on the last
    /// few searches' positions, so that loses few.
    pub(super) fn insert(&self, key: &Key, prediction: &Prediction, most_bytes: usize) {
        let Prediction { ref policy, value, score, ref ownership, error, .. } = *prediction;
        let bytes = OVERHEAD + key.0.len() + size_of_val(&policy[..]) + size_of_val(&ownership[..]);
        let hash = key.finish();
        let shard = &mut *self.shard(hash);
        if shard.bytes() + bytes > most_bytes / SHARDS {
            shard.entries.clear();
            shard.keys.clear();
            shard.numbers.clear();
        }
        let key = append(&mut shard.keys, &key.0);
        let [policy, ownership] = [policy, ownership].map(|part| append(&mut shard.numbers, part));
        shard.entries.insert(hash, Entry { key, policy, ownership, value, score, error });
    }
}

fn append<T: Copy>(all: &mut Vec<T>, part: &[T]) -> Range<usize> {
    all.extend_from_slice(part);
    all.len() - part.len()..all.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Inputs;

    fn key(player: u64, number: u16, global: f32) -> Key {
        let mut key = Key::default();
        key.set(player, &Inputs { planes: vec![number; 361], globals: [global; Inputs::GLOBALS] });
        key
    }

    fn prediction(number: u16) -> Prediction {
        let it = f32::from(number);
        let (policy, ownership) = (vec![it; 362], vec![-it; usize::from(number % 2) * 361]);
        let error = number.is_multiple_of(3).then_some(it + 3.0);
        Prediction {
            policy,
            value: it + 1.0,
            score: it + 2.0,
            ownership,
            error,
            outside_seconds: 0.0,
        }
    }

    #[test]
    fn it_keeps_the_latest_and_stays_within_its_bytes() {
        let (cache, most) = (Cache::default(), 1 << 20);
        for number in 0..5000 {
            cache.insert(&key(1, number, 0.0), &prediction(number), most);
            assert_eq!(cache.get(&key(1, number, 0.0)), Some(prediction(number)));
        }
        let mut bytes = 0;
        for number in 0..5000 {
            let Some(kept) = cache.get(&key(1, number, 0.0)) else { continue };
            assert_eq!(kept, prediction(number));
            bytes += 2 * 361 + 4 * (kept.policy.len() + kept.ownership.len());
        }
        assert!((most / 8..most).contains(&bytes), "{bytes}");
        assert!(cache.get(&key(1, 4999, 0.5)).is_none(), "another komi");
        assert!(cache.get(&key(2, 4999, 0.0)).is_none(), "another player");
    }

    #[test]
    fn another_key_with_the_same_hash_is_no_hit() {
        let (cache, kept) = (Cache::default(), key(1, 1, 0.0));
        cache.insert(&kept, &prediction(1), 1 << 20);
        let (hash, shard) = (kept.finish(), cache.shard(kept.finish()));
        assert_eq!(shard.get(hash, &kept), Some(prediction(1)));
        assert_eq!(shard.get(hash, &key(1, 2, 0.0)), None);
    }
}
