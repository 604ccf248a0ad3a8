//! Structures that shaders read. Each has a namesake in WGSL, and a test checks that their layouts match.

use super::constants::{ALBEDO, COLOUR, DEPTH, MASK, NORMAL};
use crate::math::{Mat3, Vec4};
use crate::settings::Pass;

/// Declares records. Fields named `spare` are the padding that WGSL's alignment rules add.
macro_rules! records {
    ($(struct $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $(pub $field: $kind),* }
        )*

        #[cfg(test)]
        pub const LAYOUTS: &[super::record::Layout] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$kind>())),*],
        )),*];
    };
}

pub(super) use records;

/// A record's name and size, and each field's name, offset and size.
#[cfg(test)]
pub type Layout = (&'static str, usize, &'static [(&'static str, usize, usize)]);

/// A matrix as WGSL lays out a `mat3x3f`.
pub fn columns(matrix: Mat3) -> [Vec4; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.extend(0.0))
}

/// How shaders name the pass.
pub fn number_of(pass: Pass) -> u32 {
    match pass {
        Pass::Colour | Pass::Linear => COLOUR,
        Pass::Depth => DEPTH,
        Pass::Normal => NORMAL,
        Pass::Mask => MASK,
        Pass::Albedo => ALBEDO,
        Pass::Position | Pass::Id | Pass::Uv | Pass::Flow | Pass::Light | Pass::Visibility => {
            unreachable!("the renderer keeps {pass} from the GPU")
        }
    }
}
