//! Packing values into MessagePack, with large arrays as bytes and shared things once.

pub mod plain;
pub mod shared;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Fields go by name, so that a later release can add some.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    let bytes = rmp_serde::to_vec_named(value).expect("plain data always packs into memory");
    shared::forget();
    bytes
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let value = rmp_serde::from_slice(bytes).map_err(|cause| cause.to_string());
    shared::forget();
    value
}
