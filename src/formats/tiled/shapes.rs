//! Objects as occluders and as lights.

use std::f64::consts::TAU;

use super::tree::Node;
use crate::formats::failure::Outcome;
use crate::math::{DAffine2, DVec2};
use crate::scene::stage::{Light, Occluder, rotation};

/// The classes and names that make an object, a tile or a whole layer cast shadows.
pub const WALLS: &[&str] = &["wall", "occluder", "collision", "shadow"];
pub const LIGHTS: &[&str] = &["light"];
const ELLIPSE_CORNERS: u32 = 32;

/// From its own coordinates to those of its layer. It turns about its `x` and `y`.
pub fn placement(object: Node<'_>) -> Outcome<DAffine2> {
    Ok(DAffine2::from_mat2_translation(rotation(object.number("rotation", 0.0)?), object.pair(["x", "y"])?))
}

/// `None` if it has no extent. Its properties stand in for the defaults of `like`.
pub fn occluder(object: Node<'_>, offset: DVec2, like: &Occluder) -> Outcome<Option<Occluder>> {
    let (size, placement) =
        (object.pair(["width", "height"])?, DAffine2::from_translation(offset) * placement(object)?);
    let points = |key| object.list(key).map(|point| point.pair(["x", "y"])).collect::<Outcome<Vec<_>>>();
    let placed = |points: &[DVec2]| {
        Vec::from_iter(points.iter().map(|&point| placement.transform_vector2(point).to_array()))
    };
    let on_ellipse = |step| {
        let (sine, cosine) = libm::sincos(f64::from(step) * TAU / f64::from(ELLIPSE_CORNERS));
        (DVec2::new(cosine, sine) + 1.0) * size / 2.0
    };
    let (Occluder { shape, .. }, origin) = match (points("polygon")?, points("polyline")?) {
        (corners, _) if corners.len() >= 3 => (Occluder::polygon(placed(&corners)), DVec2::ZERO),
        (_, points) if points.len() >= 2 => (Occluder::line(placed(&points)), DVec2::ZERO),
        _ if size.min_element() <= 0.0 || object.get("text").is_some() => return Ok(None),
        _ if !object.flag("ellipse", false) => {
            (Occluder::polygon(placed(&[DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)])), DVec2::ZERO)
        }
        _ if size.x == size.y => (Occluder::circle([0.0; 2], size.x / 2.0), size / 2.0),
        _ => (Occluder::polygon(placed(&Vec::from_iter((0..ELLIPSE_CORNERS).map(on_ellipse)))), DVec2::ZERO),
    };
    let properties = object.properties();
    let own = Node(&properties);
    Ok(Some(Occluder {
        shape,
        position: placement.transform_point2(origin).into(),
        height: own.number("height", like.height)?,
        depth: own.number("depth", like.depth)?,
        tint: own.colour("tint")?.map_or(like.tint, |(tint, _)| tint.into()),
        ..*like
    }))
}

/// A light at this point. Unless a property says otherwise, it reaches about as far as the object does.
pub fn light(object: Node<'_>, position: DVec2) -> Outcome<Light> {
    let (default, properties) = (Light::at(position.into()), object.properties());
    let (own, reach) = (Node(&properties), object.pair(["width", "height"])?.max_element() / 2.0);
    let radius = own
        .number("radius", if reach > 0.0 && object.get("gid").is_none() { reach } else { default.radius })?;
    Ok(Light {
        colour: own.colour("colour")?.map_or(default.colour, |(colour, _)| colour.into()),
        intensity: own.number("intensity", default.intensity)?,
        radius,
        height: own.number("height", default.height / default.radius * radius)?,
        size: own.number("size", default.size)?,
        direction: placement(object)?.matrix2.x_axis.into(),
        angle: own.number("angle", default.angle)?,
        casts_shadows: own.flag("shadow", default.casts_shadows),
        ..default
    })
}
