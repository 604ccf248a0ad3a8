//! Which controls apply, and the selection, drag or move that is under way.

use super::selection::{Grab, Selection};
use crate::math::DVec2;

/// The kind of scene on show, which decides the key bindings.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    World,
    Diagram,
    Lit,
    Stars,
}

/// The interaction that is under way.
#[derive(Default)]
pub struct Controls {
    pub selection: Selection,
    pub grab: Option<Grab>,
    /// How far the pointer has moved since the left button went down. `None` if that press cannot become a click or
    /// an orbit.
    pub drag_distance: Option<f64>,
    pub dragged: Option<Dragged>,
    /// On a lit stage the first light is shown here, under the pointer. The document is not changed.
    pub pointer_light: Option<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub enum Dragged {
    Light(usize),
    /// Its index, and its position relative to the pointer.
    Occluder(usize, DVec2),
}
