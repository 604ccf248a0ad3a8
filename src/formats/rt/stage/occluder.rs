//! The OCCLUDER block.

use crate::formats::rt::document::Block;
use crate::scene::stage::{Occluder, Shape};

#[derive(Clone, Copy)]
enum Type {
    Circle,
    Polygon,
    Line,
}

pub fn read(block: &Block<'_>) -> Option<Occluder> {
    let types = [("circle", Type::Circle), ("polygon", Type::Polygon), ("line", Type::Line)];
    let kind = match (block.entry("TYPE"), block.entry("POINTS")) {
        (Some(_), _) => block.choice("TYPE", &types),
        (None, Some(_)) => Some(Type::Polygon),
        (None, None) => Some(Type::Circle),
    };
    let shape = kind.and_then(|kind| match kind {
        Type::Circle => {
            block.warn_of_unused(&["POINTS"], "a circle has a LOC and a RADIUS");
            block.require("RADIUS");
            block.length("RADIUS").map(Shape::Circle)
        }
        Type::Polygon => read_points(block, 3, "a polygon needs three points or more").map(Shape::Polygon),
        Type::Line => read_points(block, 2, "a line needs two points or more").map(Shape::Line),
    });
    let default = Occluder::circle([0.0; 2], 0.0);
    Some(Occluder {
        position: block.pair("LOC").unwrap_or(default.position),
        colour: block.rgb("COLOUR"),
        height: block.amount("HEIGHT").unwrap_or(default.height),
        tint: block.tint().unwrap_or(default.tint),
        layer: block.layer(),
        depth: block.length("DEPTH").unwrap_or(default.depth),
        shape: shape?,
    })
}

fn read_points(block: &Block<'_>, min_points: usize, too_few: &str) -> Option<Vec<[f64; 2]>> {
    block.warn_of_unused(&["RADIUS"], "only a circle has one");
    let entry = block.require("POINTS")?;
    let numbers = entry.coordinates(&[entry.all_numbers()?.len()], "")?;
    let cause = match numbers.as_chunks() {
        (points, []) if points.len() >= min_points => return Some(points.to_vec()),
        (points, []) if points.len() == 2 => format!("{too_few}, found 2; for a wall, write TYPE line"),
        (points, []) => format!("{too_few}, found {}", points.len()),
        _ => format!("POINTS takes an x and a y for each point, found an odd count of {}", numbers.len()),
    };
    block.log.error(entry.key, cause);
    None
}
