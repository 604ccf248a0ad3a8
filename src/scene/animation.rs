//! What moves the nodes of a scene graph.

use std::sync::Arc;

use super::clip::{Clip, ClipTime};
use super::node::NodeId;
use super::time::Time;
use crate::math::DVec3;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Animation {
    /// The Euler angles of a node grow by these degrees each second, for ever.
    Spin { node: NodeId, degrees_per_second: DVec3 },
    /// A model's clips, of which one plays at a time. Their tracks index `targets`.
    Clips {
        #[serde(with = "crate::packing::shared")]
        clips: Arc<[Clip]>,
        targets: Arc<[NodeId]>,
    },
}

/// The moment at which a scene is posed.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationTime {
    pub time: Time,
    /// Without one, models are at rest.
    pub clip: Option<ClipTime>,
}

impl AnimationTime {
    pub const REST: Self = Self { time: Time::START, clip: None };
}

impl Animation {
    /// A copy for another graph, which has these copies of its nodes.
    pub(super) fn moved(&self, copy_of: impl Fn(NodeId) -> NodeId) -> Self {
        match self {
            &Self::Spin { node, degrees_per_second } => {
                Self::Spin { node: copy_of(node), degrees_per_second }
            }
            Self::Clips { clips, targets } => {
                Self::Clips { clips: clips.clone(), targets: targets.iter().copied().map(copy_of).collect() }
            }
        }
    }

    /// Those that it may move.
    pub fn nodes(&self) -> &[NodeId] {
        match self {
            Self::Spin { node, .. } => std::slice::from_ref(node),
            Self::Clips { targets, .. } => targets,
        }
    }

    pub fn clips(&self) -> Option<&Arc<[Clip]>> {
        match self {
            Self::Spin { .. } => None,
            Self::Clips { clips, .. } => Some(clips),
        }
    }
}
