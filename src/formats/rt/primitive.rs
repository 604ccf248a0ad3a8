//! The PRIMITIVE block. A shape reads only the keys that it uses, since RT saves `nan` in the others.

use super::document::Block;
use super::material::Materials;
use crate::math::{self, DVec3};
use crate::scene::{Primitive, Shape};

type ShapeReader = fn(&Block<'_>) -> Shape;

const SHAPES: &[(&str, ShapeReader)] = &[
    ("sphere", sphere),
    ("hemi_sphere", hemisphere),
    ("hemisphere", hemisphere),
    ("plane", |block| Shape::Plane { normal: axis(block, "NORMAL") }),
    ("disk", |block| Shape::Disk { normal: axis(block, "NORMAL"), radius: radius(block) }),
    ("cylinder", |block| Shape::Cylinder {
        axis: axis(block, "DIR"),
        radius: radius(block),
        limit: limit(block),
    }),
    ("cone", cone),
    ("box", cuboid),
];

pub fn read(block: &Block<'_>, materials: &Materials<'_>) -> Primitive {
    let shape = block.choice("TYPE", SHAPES).unwrap_or(sphere)(block);
    if !matches!(shape, Shape::Box { .. }) {
        block.warn_of_unused(&["SIZE", "ROTATE"], "only a box has it");
    }
    Primitive {
        shape,
        position: block.vector("LOC").unwrap_or(DVec3::ZERO),
        material: materials.chosen_by(block).unwrap_or_else(|| materials.default_for(block)),
    }
}

fn sphere(block: &Block<'_>) -> Shape {
    Shape::Sphere { radius: radius(block) }
}

fn hemisphere(block: &Block<'_>) -> Shape {
    Shape::Hemisphere { radius: radius(block), axis: axis(block, "DIR") }
}

fn cone(block: &Block<'_>) -> Shape {
    let angle = block.number_that("ANGLE", "between 0 and 90 degrees", |angle| angle > 0.0 && angle < 90.0);
    let slope = libm::tan(angle.unwrap_or(30.0).to_radians());
    Shape::Cone { axis: axis(block, "DIR"), slope, limit: limit(block) }
}

fn cuboid(block: &Block<'_>) -> Shape {
    Shape::Box {
        size: block.vector_that("SIZE", "more than 0", |side| side > 0.0).unwrap_or(DVec3::ONE),
        rotation: math::rotation(block.vector("ROTATE").unwrap_or(DVec3::ZERO)),
    }
}

fn axis(block: &Block<'_>, name: &str) -> DVec3 {
    block.direction(name).unwrap_or(DVec3::Z)
}

fn radius(block: &Block<'_>) -> f64 {
    block.positive("RADIUS").unwrap_or(1.0)
}

fn limit(block: &Block<'_>) -> f64 {
    let limit =
        block.number_that("LIMIT", "more than 0, or -1 for endless", |limit| limit > 0.0 || limit == -1.0);
    limit.filter(|&limit| limit > 0.0).unwrap_or(f64::INFINITY)
}
