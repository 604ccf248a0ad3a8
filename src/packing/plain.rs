//! For a `Vec` of plain numbers, which is packed as its bytes.

use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<T: bytemuck::Pod, S: Serializer>(values: &[T], out: S) -> Result<S::Ok, S::Error> {
    // MessagePack counts a string's bytes in 32 bits.
    out.collect_seq(bytemuck::cast_slice::<T, u8>(values).chunks(1 << 30).map(serde_bytes::Bytes::new))
}

pub fn deserialize<'a, T: bytemuck::Pod, D: Deserializer<'a>>(input: D) -> Result<Vec<T>, D::Error> {
    let parts = Vec::<&[u8]>::deserialize(input)?;
    Ok(bytemuck::pod_collect_to_vec(&parts.concat()))
}
