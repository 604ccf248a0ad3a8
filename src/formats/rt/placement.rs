//! The keys that place a shape, a model or a group.

use super::document::Block;
use crate::limits;
use crate::math::DVec3;
use crate::scene::{Animation, NodeId, SceneGraph, Transform};

#[derive(Clone, Copy)]
pub struct Placement {
    pub scale: DVec3,
    pub angles: DVec3,
    pub spin: DVec3,
    pub translation: DVec3,
}

impl Placement {
    pub fn read(block: &Block<'_>) -> Self {
        let is_usable = |factor: f64| factor.abs() >= limits::MAGNITUDE.recip();
        let scale = block.vector_that("SCALE", "other than 0", is_usable).unwrap_or(DVec3::ONE);
        let [angles, spin, translation] =
            ["ROTATE", "SPIN", "LOC"].map(|key| block.vector(key).unwrap_or(DVec3::ZERO));
        Self { scale, angles, spin, translation }
    }

    pub fn transform(&self) -> Transform {
        let Self { scale, angles, translation, .. } = *self;
        Transform::Euler { scale, angles, translation }
    }

    pub fn give_to(&self, node: NodeId, graph: &mut SceneGraph) {
        graph.nodes[node].transform = self.transform();
        if self.spin != DVec3::ZERO {
            graph.animations.insert(Animation::Spin { node, degrees_per_second: self.spin });
        }
    }
}
