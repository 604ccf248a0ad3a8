//! For an `Arc`. It is packed as its number, with its contents only the first time.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

// Serde passes no context down, so these hold the shared things of the call under way.
thread_local! {
    static PACKED: RefCell<HashMap<usize, usize>> = RefCell::default();
    static UNPACKED: RefCell<HashMap<usize, Box<dyn Any>>> = RefCell::default();
}

/// Ends a call.
pub(super) fn forget() {
    PACKED.take();
    UNPACKED.take();
}

pub fn serialize<T: Serialize + ?Sized, S: Serializer>(value: &Arc<T>, out: S) -> Result<S::Ok, S::Error> {
    let (number, is_new) = PACKED.with_borrow_mut(|packed| {
        let next = packed.len();
        let number = *packed.entry(Arc::as_ptr(value).addr()).or_insert(next);
        (number, number == next)
    });
    (number, is_new.then_some(&**value)).serialize(out)
}

pub fn deserialize<'a, T: ?Sized + 'static, D: Deserializer<'a>>(input: D) -> Result<Arc<T>, D::Error>
where
    Arc<T>: Deserialize<'a>,
{
    let (number, contents) = <(usize, Option<Arc<T>>)>::deserialize(input)?;
    UNPACKED.with_borrow_mut(|unpacked| {
        unpacked.extend(contents.map(|value| (number, Box::new(value) as _)));
        let known = unpacked.get(&number).and_then(|value| value.downcast_ref().cloned());
        known.ok_or_else(|| D::Error::custom("a shared part is missing"))
    })
}
