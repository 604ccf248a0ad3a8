//! Which controls apply, and the selection, drag or move that is under way.

use super::grab::Grab;
use super::key::Key;
use super::selection::Selection;
use crate::math::DVec2;
use crate::scene::Thing;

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
    /// The thing of a stage that the pointer holds, and its position relative to the pointer.
    pub dragged: Option<(Thing, DVec2)>,
    /// The origin of what lay under the pointer when the button went down on a stage.
    pub pressed: Option<usize>,
    /// The key that goes on changing a value while it is held.
    pub adjusted: Option<Key>,
}
