//! The LIGHT block.

use super::document::Block;
use crate::math::{DVec3, Vec3};
use crate::scene::{Falloff, Handle, Light, LightKind, Node, NodeId, SceneGraph, Transform};

/// A spot light is at full strength within this fraction of its angle.
const SPOT_CORE: f64 = 0.75;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Point,
    Sun,
    Spot,
}

pub fn read(block: &Block<'_>, parent: Option<NodeId>, graph: &mut SceneGraph) -> Handle<Light> {
    let types = [("point", Type::Point), ("sun", Type::Sun), ("spot", Type::Spot)];
    let chosen = block.choice("TYPE", &types).unwrap_or(Type::Point);
    let kind = match chosen {
        Type::Point => {
            block.warn_of_unused(&["DIR", "ANGLE"], "this light shines every way; try TYPE spot");
            LightKind::Point
        }
        Type::Sun => {
            block.warn_of_unused(&["LOC", "HALF", "ANGLE"], "a sun has only a direction, DIR");
            LightKind::Sun
        }
        Type::Spot => {
            let is_right = |angle| angle > 0.0 && angle <= 180.0;
            let angle =
                block.number_that("ANGLE", "more than 0 and at most 180 degrees", is_right).unwrap_or(30.0);
            LightKind::Spot { inner_angle: angle * SPOT_CORE, outer_angle: angle }
        }
    };
    let position =
        if chosen == Type::Sun { None } else { block.vector("LOC") }.unwrap_or(DVec3::new(0.0, 0.0, 5.0));
    let direction = if chosen == Type::Point { None } else { block.direction("DIR") }.unwrap_or(DVec3::NEG_Z);
    let (half, size) = match chosen {
        Type::Sun => {
            (None, block.number_that("SIZE", "from 0 to 60 degrees", |size| (0.0..=60.0).contains(&size)))
        }
        _ => (block.non_negative("HALF"), block.non_negative("SIZE")),
    };
    if half == Some(0.0) {
        block.log.warn(
            block.place_of("HALF"),
            "HALF 0 gives no light; leave HALF out for a light that never fades",
        );
    }
    let colour =
        block.colour("COLOUR").unwrap_or(Vec3::ONE) * block.non_negative("INTENSITY").unwrap_or(1.0) as f32;
    let node = graph.nodes.insert(Node::new(parent, Transform::of_translation(position)));
    let (falloff, size) = (Falloff::Classic { half }, size.unwrap_or(0.0));
    graph.lights.insert(Light {
        node,
        kind,
        direction,
        colour,
        falloff,
        size,
        casts_shadows: true,
        animated: None,
    })
}
