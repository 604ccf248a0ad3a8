//! The numbers that the host and the shaders must agree on. Every shader starts with their WGSL declarations.

use crate::integrator::direct::LEAST_THROUGHPUT;
use crate::shading::lights::{NEGLIGIBLE, SHADOW_REACH};
use crate::shading::{MOST_TAPS, RAY_OFFSET, WIRE_GREYS};
use crate::stage_setup::shadow::MAX_INTERVALS;
use crate::stage_setup::{DiagramContext, TILE};
use crate::visibility::Bvh;

/// Declares each in both languages, and lists after them those that the processor's engines declare.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $kind:ident = $value:expr),*; $($other:ident: $other_kind:ident = $source:expr),* $(,)?) => {
        $($(#[$doc])* pub const $name: $kind = $value;)*

        pub fn declarations() -> String {
            [
                $(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($kind), $name),)*
                $(format!("const {}: {} = {:?};\n", stringify!($other), stringify!($other_kind), $source),)*
            ]
            .concat()
        }
    };
}

constants! {
    /// An absent index.
    NOTHING: u32 = u32::MAX,
    /// The height that stands for infinity, which WGSL need not support.
    ENDLESS: f32 = 1e18,
    /// The sides of the workgroups.
    STAGE_BLOCK: u32 = 16, WHITTED_BLOCK: u32 = 8,
    /// Shaders report their steps in groups of this many, so that the sum fits a word.
    STEPS_IN_WORK: u32 = 16,
    /// The lighter of two branches goes first and weighs at most half, so no more than ten ever wait beside it.
    MOST_BRANCHES: u32 = 11,
    // Passes.
    COLOUR: u32 = 0, DEPTH: u32 = 1, NORMAL: u32 = 2, MASK: u32 = 3, ALBEDO: u32 = 4,
    // The forms of instances.
    SPHERE: u32 = 0, HEMISPHERE: u32 = 1, PLANE: u32 = 2, DISK: u32 = 3, CYLINDER: u32 = 4, CONE: u32 = 5,
    BOX: u32 = 6, MESH: u32 = 7,
    // The roles of textures, and how they wrap.
    DIFFUSE_MAP: u32 = 0, EMIT_MAP: u32 = 1, SPECULAR_MAP: u32 = 2, NORMAL_MAP: u32 = 3,
    REPEATED: u32 = 0, CLAMPED: u32 = 1, MIRRORED: u32 = 2,
    // The kinds of shadow casters.
    CIRCLE: u32 = 0, OUTLINE: u32 = 1, LINE: u32 = 2;

    LEAF: u32 = Bvh::LEAF, MAX_DEPTH: u32 = Bvh::MAX_DEPTH,
    LEAST_THROUGHPUT: f32 = LEAST_THROUGHPUT, NEGLIGIBLE: f32 = NEGLIGIBLE, SHADOW_REACH: f32 = SHADOW_REACH,
    RAY_OFFSET: f32 = RAY_OFFSET, MOST_TAPS: f32 = MOST_TAPS,
    DARK_WIRE: f32 = WIRE_GREYS[0], MIDDLE_GREY: f32 = WIRE_GREYS[1], LIGHT_WIRE: f32 = WIRE_GREYS[2],
    TILE: u32 = TILE, MAX_INTERVALS: u32 = MAX_INTERVALS,
    RAY_OPACITY: f32 = DiagramContext::RAY_OPACITY, RIM: f32 = DiagramContext::RIM,
    RIM_WHITENESS: f32 = DiagramContext::RIM_WHITENESS, BULB_WHITENESS: f32 = DiagramContext::BULB_WHITENESS,
}
