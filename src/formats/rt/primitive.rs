//! The PRIMITIVE block. A shape reads only the keys that it uses, since RT saves `nan` in the others.

use super::document::Block;
use crate::geometry::Primitive;
use crate::geometry::primitive::{Cone, Cuboid, Cylinder, Disk, Hemisphere, Plane, Sphere};
use crate::geometry::solid::Body;
use crate::math::{DMat3, DVec3};

/// A shape, before it is placed.
pub enum Form {
    Plain(Primitive),
    Solid(Body),
}

type Reader = fn(&Block<'_>) -> Option<Form>;

const SHAPES: &[(&str, Reader)] = &[
    ("sphere", |block| plain(sphere(block))),
    ("hemi_sphere", |block| capped(block, hemisphere(block))),
    ("hemisphere", |block| capped(block, hemisphere(block))),
    ("plane", |block| plain(Plane { normal: axis(block, "NORMAL") })),
    ("disk", |block| plain(Disk { normal: axis(block, "NORMAL"), radius: radius(block) })),
    ("cylinder", |block| {
        capped(
            block,
            Cylinder { axis: axis(block, "DIR"), radius: radius(block), limit: limit(block) }.into(),
        )
    }),
    ("cone", |block| capped(block, cone(block))),
    ("cut_cone", cut_cone),
    ("box", |block| cuboid(block, 0.0)),
    ("rounded_box", |block| cuboid(block, 0.1)),
    ("torus", torus),
    ("lathe", lathe),
];

/// The keys that only some shapes have, with the names of those.
const OWN_KEYS: [(&[&str], &[&str], &str); 4] = [
    (&["SIZE", "ROUND"], &["box", "rounded_box"], "only a box has it"),
    (&["CAPS"], &["hemi_sphere", "hemisphere", "cylinder", "cone", "cut_cone"], "this shape has no open end"),
    (&["TUBE"], &["torus"], "only a torus has it"),
    (&["POINTS", "SMOOTH"], &["lathe"], "only a lathe has it"),
];

pub fn read(block: &Block<'_>) -> Option<Form> {
    let numbered = Vec::from_iter(SHAPES.iter().map(|shape| (shape.0, shape)));
    let &(name, reader) = block.choice("TYPE", &numbered).unwrap_or(&SHAPES[0]);
    for (keys, _, reason) in
        OWN_KEYS.iter().filter(|(_, owners, _)| !owners.contains(&name) && !block.log.has_errors())
    {
        block.warn_of_unused(keys, reason);
    }
    reader(block)
}

fn plain(primitive: impl Into<Primitive>) -> Option<Form> {
    Some(Form::Plain(primitive.into()))
}

fn capped(block: &Block<'_>, open: Primitive) -> Option<Form> {
    if block.flag("CAPS") { open.filled().map(Form::Solid) } else { plain(open) }
}

fn cut_cone(block: &Block<'_>) -> Option<Form> {
    let radii = block.entry("RADIUS").and_then(|entry| {
        match entry.numbers(&[2], "two numbers: one for each end")?[..] {
            [bottom, top] if bottom.min(top) >= 0.0 && bottom + top > 0.0 => Some([bottom, top]),
            _ => entry.refuse("0 or more, and not both 0"),
        }
    });
    if block.entry("CAPS").is_some() && !block.flag("CAPS") {
        block.warn_of_unused(&["CAPS"], "a cut cone is always closed");
    }
    Some(Form::Solid(
        Body::frustum(radii.unwrap_or([1.0, 0.5]), block.positive("LIMIT").unwrap_or(1.0))
            .along(axis(block, "DIR")),
    ))
}

fn torus(block: &Block<'_>) -> Option<Form> {
    let radius = radius(block);
    Some(Form::Solid(
        Body::torus(radius, block.positive("TUBE").unwrap_or(radius / 4.0)).along(axis(block, "DIR")),
    ))
}

fn lathe(block: &Block<'_>) -> Option<Form> {
    let (first, lines) =
        (block.require("POINTS")?, block.entries.iter().filter(|entry| entry.name == "POINTS"));
    let numbers = lines.map(|entry| entry.all_numbers()).collect::<Option<Vec<_>>>()?.concat();
    let body = match numbers.as_chunks() {
        (points, []) => Body::lathe(points, block.flag("SMOOTH")),
        _ => Err(format!(
            "POINTS takes a radius and a height for each point, found an odd count of {}",
            numbers.len()
        )),
    };
    body.map(|body| Form::Solid(body.along(axis(block, "DIR"))))
        .map_err(|cause| block.log.error(first.key, cause))
        .ok()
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

/// Without ROUND, its rounding is this share of its least side.
fn cuboid(block: &Block<'_>, rounding: f64) -> Option<Form> {
    let size = block.vector_that("SIZE", "more than 0", |side| side > 0.0).unwrap_or(DVec3::ONE);
    match block.non_negative("ROUND").unwrap_or(rounding * size.min_element()) {
        0.0 => plain(Cuboid { size, rotation: DMat3::IDENTITY }),
        rounding => Some(Form::Solid(Body::block(size, rounding))),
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
