//! Storage with stable, typed handles, and a version that changes with every edit.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Names one state of some contents. Versions come from one counter for the whole process, so two scenes have the same
/// version only if one is an unchanged clone of the other. The default is that of an arena that was never filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Version(u64);

impl Version {
    pub fn next() -> Self {
        Self(next_stamp().get())
    }
}

fn next_stamp() -> NonZeroU64 {
    static STAMPS: AtomicU64 = AtomicU64::new(0);
    NonZeroU64::MIN.saturating_add(STAMPS.fetch_add(1, Relaxed))
}

/// Names one item for as long as it exists, in its arena and in that arena's clones. It never names another.
pub struct Handle<T> {
    key: NonZeroU64,
    /// Where the item was inserted. It stays there unless an earlier one is removed.
    hint: u32,
    kind: PhantomData<fn() -> T>,
}

/// Items in the order of their insertion, with no gaps. Clones share the items until one of them is edited.
#[derive(Clone, Debug)]
pub struct Arena<T> {
    /// Keys only grow, so they are sorted.
    items: Arc<Vec<(NonZeroU64, T)>>,
    version: Version,
}

impl<T> Arena<T> {
    pub fn version(&self) -> Version {
        self.version
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The item's place in the order, which indexes tables that are kept beside the arena. It must exist.
    #[inline]
    pub fn position(&self, handle: Handle<T>) -> usize {
        self.find(handle).expect("a handle in the scene graph names an item of it")
    }

    #[inline]
    pub fn find(&self, handle: Handle<T>) -> Option<usize> {
        match self.items.get(handle.hint as usize) {
            Some((key, _)) if *key == handle.key => Some(handle.hint as usize),
            _ => self.items.binary_search_by_key(&handle.key, |(key, _)| *key).ok(),
        }
    }

    pub fn at(&self, position: usize) -> &T {
        &self.items[position].1
    }

    pub fn handle_at(&self, position: usize) -> Handle<T> {
        Handle { key: self.items[position].0, hint: position as u32, kind: PhantomData }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Handle<T>, &T)> + Clone {
        (0..self.len()).map(|position| (self.handle_at(position), self.at(position)))
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.items.iter().map(|(_, item)| item)
    }
}

impl<T: Clone> Arena<T> {
    pub fn insert(&mut self, item: T) -> Handle<T> {
        let handle = Handle { key: next_stamp(), hint: self.len() as u32, kind: PhantomData };
        self.edit().push((handle.key, item));
        handle
    }

    /// Removes the other items. Nothing may still refer to them.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        if !self.values().all(&mut keep) {
            self.edit().retain(|(_, item)| keep(item));
        }
    }

    /// The same by a flag for each position.
    pub fn retain_marked(&mut self, marks: &[bool]) {
        if marks.contains(&false) {
            let mut marks = marks.iter();
            self.edit().retain(|_| marks.next() == Some(&true));
        }
    }

    /// Puts new items in the places of old ones, as far as both go. The other new ones are added, and the other old ones removed.
    pub fn replace(&mut self, old: &[Handle<T>], new: Vec<T>) {
        let mut stays = vec![true; self.len()];
        old.iter()
            .skip(new.len())
            .filter_map(|&handle| self.find(handle))
            .for_each(|position| stays[position] = false);
        for (at, item) in new.into_iter().enumerate() {
            match old.get(at).and_then(|&handle| self.find(handle)) {
                Some(position) => self.edit()[position].1 = item,
                None => _ = self.insert(item),
            }
        }
        stays.resize(self.len(), true);
        self.retain_marked(&stays);
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.edit().iter_mut().map(|(_, item)| item)
    }

    fn edit(&mut self) -> &mut Vec<(NonZeroU64, T)> {
        self.version = Version::next();
        Arc::make_mut(&mut self.items)
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { items: Arc::default(), version: Version::default() }
    }
}

impl<T> Index<Handle<T>> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: Handle<T>) -> &T {
        self.at(self.position(handle))
    }
}

impl<T: Clone> IndexMut<Handle<T>> for Arena<T> {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        let position = self.position(handle);
        &mut self.edit()[position].1
    }
}

// A handle is packed as its hint, so only an arena from which nothing was removed can be. Once unpacked, its keys are
// not yet its own, and it must be copied into another.
impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.hint.serialize(out)
    }
}

impl<'a, T> Deserialize<'a> for Handle<T> {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        u32::deserialize(input).map(|hint| Self { key: unpacked_key(hint.into()), hint, kind: PhantomData })
    }
}

impl<T: Serialize> Serialize for Arena<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.values())
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for Arena<T> {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        let items = (0..).map(unpacked_key).zip(Vec::deserialize(input)?).collect();
        Ok(Self { items: Arc::new(items), version: Version::next() })
    }
}

fn unpacked_key(position: u64) -> NonZeroU64 {
    NonZeroU64::MIN.saturating_add(position)
}

// Derived implementations would ask the same of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T> Eq for Handle<T> {}

impl<T> std::hash::Hash for Handle<T> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl<T> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{}", self.key)
    }
}

/// Tells a shared mesh or texture from all others, for as long as it is held.
pub fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn handles_outlive_removals_and_never_name_another_item() {
        let mut arena = Arena::default();
        let [a, b, c] = ['a', 'b', 'c'].map(|item| arena.insert(item));
        let before = arena.clone();
        assert_eq!(before.version(), arena.version());
        arena.retain(|&item| item != 'a');
        let d = arena.insert('d');
        assert_eq!((arena.find(a), arena[b], arena[c], arena[d]), (None, 'b', 'c', 'd'));
        assert_eq!((before[a], before.find(d)), ('a', None));
        assert_ne!(before.version(), arena.version());
    }
}
