//! Which block of a scene's file each thing came from, so that the viewer can write edits back.

use super::arena::Handle;
use super::light::Light;
use super::node::NodeId;

#[derive(Clone, Default)]
pub struct SourceMap {
    /// The members of groups are not among them.
    pub origins: Vec<Origin>,
    /// Whether the file is a Tiled map.
    pub is_map: bool,
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub thing: Thing,
    /// Where the block's first word is in the text. Included files follow the main one.
    pub start: usize,
    pub is_timed: bool,
}

/// What a block made. A number is a place in a list of the stage.
#[derive(Clone, Copy, PartialEq)]
pub enum Thing {
    Node(NodeId),
    Light(Handle<Light>),
    Sprite(usize),
    Occluder(usize),
    StageLight(usize),
}

impl SourceMap {
    /// The number of the thing's origin.
    pub fn find(&self, thing: Thing) -> Option<usize> {
        self.origins.iter().position(|origin| origin.thing == thing)
    }
}
