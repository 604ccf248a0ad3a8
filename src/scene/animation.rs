//! What moves the nodes of a scene graph.

use std::sync::Arc;

use super::clip::Clip;
use super::node::NodeId;
use super::time::Time;
use crate::math::DVec3;

#[derive(Clone, Debug)]
pub enum Animation {
    /// The Euler angles of a node grow by these degrees each second, for ever.
    Spin { node: NodeId, degrees_per_second: DVec3 },
    /// A model's clips, of which one plays at a time. Their tracks index `targets`.
    Clips { clips: Arc<[Clip]>, targets: Arc<[NodeId]> },
}

/// The moment at which a scene is posed.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationTime {
    pub time: Time,
    /// Without one, models are at rest.
    pub clip: Option<ClipTime>,
}

/// Which clip plays, and for how long it has played.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipTime {
    /// Its name or number. Without one, each model plays its first.
    pub name: Option<String>,
    pub seconds: f64,
}

impl AnimationTime {
    pub const REST: Self = Self { time: Time::START, clip: None };
}

impl Animation {
    pub fn clips(&self) -> Option<&Arc<[Clip]>> {
        match self {
            Self::Spin { .. } => None,
            Self::Clips { clips, .. } => Some(clips),
        }
    }
}

impl ClipTime {
    /// The clip that has this name, in any letter case, or else this number.
    pub fn choose<'a>(&self, clips: &'a [Clip]) -> Option<&'a Clip> {
        let Some(name) = self.name.as_deref().map(str::trim) else { return clips.first() };
        (clips.iter().find(|clip| clip.name == name))
            .or_else(|| clips.iter().find(|clip| clip.name.to_lowercase() == name.to_lowercase()))
            .or_else(|| clips.get(name.parse::<usize>().ok()?))
    }
}
