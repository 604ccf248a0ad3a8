//! The PRIMITIVE block. A shape reads only the keys that it uses, since RT saves `nan` in the others.

use super::document::Block;
use super::material::Materials;
use crate::geometry::primitive::{Cone, Cuboid, Cylinder, Disk, Hemisphere, Plane, Sphere};
use crate::geometry::{Geometry, Primitive};
use crate::math::{self, DVec3};
use crate::scene::{Node, NodeId, SceneGraph, Transform};

type ShapeReader = fn(&Block<'_>) -> Primitive;

const SHAPES: &[(&str, ShapeReader)] = &[
    ("sphere", sphere),
    ("hemi_sphere", hemisphere),
    ("hemisphere", hemisphere),
    ("plane", |block| Plane { normal: axis(block, "NORMAL") }.into()),
    ("disk", |block| Disk { normal: axis(block, "NORMAL"), radius: radius(block) }.into()),
    ("cylinder", |block| {
        Cylinder { axis: axis(block, "DIR"), radius: radius(block), limit: limit(block) }.into()
    }),
    ("cone", cone),
    ("box", cuboid),
];

pub fn read(block: &Block<'_>, materials: &Materials<'_>, graph: &mut SceneGraph) -> NodeId {
    let primitive = block.choice("TYPE", SHAPES).unwrap_or(sphere)(block);
    if !matches!(primitive, Primitive::Cuboid(_)) {
        block.warn_of_unused(&["SIZE", "ROTATE"], "only a box has it");
    }
    let position = block.vector("LOC").unwrap_or(DVec3::ZERO);
    let material = materials.chosen_by(block).unwrap_or_else(|| materials.default_for(block));
    let node = graph.nodes.insert(Node::new(None, Transform::of_translation(position)));
    graph.add_shape(node, Geometry::Primitive(primitive), Some(material));
    node
}

fn sphere(block: &Block<'_>) -> Primitive {
    Sphere { radius: radius(block) }.into()
}

fn hemisphere(block: &Block<'_>) -> Primitive {
    Hemisphere { radius: radius(block), axis: axis(block, "DIR") }.into()
}

fn cone(block: &Block<'_>) -> Primitive {
    let angle = block.number_that("ANGLE", "between 0 and 90 degrees", |angle| angle > 0.0 && angle < 90.0);
    let slope = libm::tan(angle.unwrap_or(30.0).to_radians());
    Cone { axis: axis(block, "DIR"), slope, limit: limit(block), is_double: true }.into()
}

fn cuboid(block: &Block<'_>) -> Primitive {
    Cuboid {
        size: block.vector_that("SIZE", "more than 0", |side| side > 0.0).unwrap_or(DVec3::ONE),
        rotation: math::rotation(block.vector("ROTATE").unwrap_or(DVec3::ZERO)),
    }
    .into()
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
