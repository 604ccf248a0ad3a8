//! The LIGHT block.

use super::document::Block;
use crate::math::{DVec3, Vec3};
use crate::scene::{Fading, Light, Source};

/// A spot light is at full strength within this share of its angle.
const SPOT_CORE: f64 = 0.75;

#[derive(Clone, Copy)]
enum Type {
    Point,
    Sun,
    Spot,
}

pub fn read(block: &Block<'_>) -> Light {
    let position = || block.vector("LOC").unwrap_or(DVec3::new(0.0, 0.0, 5.0));
    let direction = || block.direction("DIR").unwrap_or(DVec3::NEG_Z);
    let source =
        match block.choice("TYPE", &[("point", Type::Point), ("sun", Type::Sun), ("spot", Type::Spot)]) {
            None | Some(Type::Point) => Source::Point { position: position() },
            Some(Type::Sun) => Source::Sun { direction: direction() },
            Some(Type::Spot) => {
                let is_right = |angle| angle > 0.0 && angle <= 180.0;
                let half_angle = block.number_that("ANGLE", "more than 0 and at most 180 degrees", is_right);
                let half_angle = half_angle.unwrap_or(30.0);
                Source::Spot {
                    position: position(),
                    direction: direction(),
                    core_angle: half_angle * SPOT_CORE,
                    half_angle,
                }
            }
        };
    match source {
        Source::Point { .. } => {
            block.warn_of_unused(&["DIR", "ANGLE"], "this light shines every way; try TYPE spot")
        }
        Source::Sun { .. } => {
            block.warn_of_unused(&["LOC", "HALF", "ANGLE"], "a sun has only a direction, DIR")
        }
        Source::Spot { .. } => {}
    }
    let (half, size) = match source {
        Source::Sun { .. } => {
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
    Light { source, colour, fading: Fading::Classic { half }, size: size.unwrap_or(0.0) }
}
