//! Remembering one value that is costly to compute.

use std::sync::Mutex;

/// It never waits for its lock, which makes it safe in a forked process, where the lock's holder may be gone.
#[derive(Debug)]
pub struct Memo<K, V>(Mutex<Option<(K, V)>>);

impl<K: Clone + PartialEq, V: Clone> Memo<K, V> {
    /// The remembered value if it was computed for this key, and otherwise a new one.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some((_, value)) = self.entry().filter(|(known, _)| *known == key) {
            return value;
        }
        let value = compute();
        if let Ok(mut entry) = self.0.try_lock() {
            *entry = Some((key, value.clone()));
        }
        value
    }

    fn entry(&self) -> Option<(K, V)> {
        self.0.try_lock().ok()?.clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: Clone + PartialEq, V: Clone> Clone for Memo<K, V> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.entry()))
    }
}
