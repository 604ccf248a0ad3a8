//! A scene to trace rays through, for as long as the answers are wanted.

use super::scene_bvh::SceneBvh;

/// So much work is done before asking again whether to stop. A unit is roughly one test of a triangle.
const PATIENCE: u64 = 1 << 16;

/// Once the work is called off every ray misses, which soon ends every loop that follows rays.
#[derive(Clone, Copy)]
pub struct Tracer<'a> {
    pub scene_bvh: &'a SceneBvh,
    pub is_called_off: &'a (dyn Fn() -> bool + Sync),
}

/// The work that one thread may still do before it asks.
#[derive(Default)]
pub struct Patience(u64);

impl Tracer<'_> {
    /// Whether to leave this much work undone.
    #[inline(always)]
    pub fn gives_up(&self, work: u64, Patience(left): &mut Patience) -> bool {
        *left = match left.checked_sub(work) {
            Some(rest) => rest,
            None if (self.is_called_off)() => 0,
            None => PATIENCE,
        };
        *left == 0 && (self.is_called_off)()
    }
}
