//! Structures that shaders read. Each has a namesake in WGSL, and a test holds their layouts against each other.

use crate::job::Pass;
use crate::math::{Mat3, Vec4};

/// Stands for no number.
pub const NONE: u32 = u32::MAX;

/// Fields named `spare` fill the room that WGSL leaves for alignment.
macro_rules! records {
    ($(struct $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $(pub $field: $kind),* }
        )*

        #[cfg(test)]
        pub const LAYOUTS: &[super::tests::Layout] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$kind>())),*],
        )),*];
    };
}

pub(super) use records;

pub fn columns(matrix: Mat3) -> [Vec4; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.extend(0.0))
}

pub fn number_of(pass: Pass) -> u32 {
    match pass {
        Pass::Colour => 0,
        Pass::Depth => 1,
        Pass::Normal => 2,
        Pass::Mask => 3,
        Pass::Albedo => 4,
    }
}
