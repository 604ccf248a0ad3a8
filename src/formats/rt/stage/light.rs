//! The LIGHT block of a stage.

use crate::formats::rt::document::Block;
use crate::scene::stage::Light;

pub fn read(block: &Block<'_>, centre: [f64; 2], texture: Option<usize>) -> Light {
    let default = Light::at(centre);
    let sun =
        block.number_that("SUN", "more than 0 and at most 90 degrees", |angle| angle > 0.0 && angle <= 90.0);
    if sun.is_some() {
        block.warn_of_unused(&["LOC", "RADIUS", "FALLOFF", "TEXTURE"], "a sun shines alike everywhere");
    }
    let location = block.entry("LOC").and_then(|entry| {
        match entry.coordinates(&[2, 3], "an x, a y and perhaps a height")?[..] {
            [x, y] => Some(([x, y], default.height)),
            [x, y, height] if height >= 0.0 => Some(([x, y], height)),
            _ => entry.refuse("at a height of 0 or more"),
        }
    });
    let falloff = block.entry("FALLOFF").and_then(|entry| {
        match entry.coordinates(&[3], "three numbers: constant, linear and quadratic")?[..] {
            [constant, linear, quadratic] if constant.min(linear).min(quadratic) >= 0.0 => {
                Some([constant, linear, quadratic])
            }
            _ => entry.refuse("0 or more"),
        }
    });
    let direction = block.pair("DIR").and_then(|direction| match direction == [0.0; 2] {
        true => block.entry("DIR")?.refuse("a direction with some length"),
        false => Some(direction),
    });
    let angle = if sun.is_some() {
        block.warn_of_unused(&["ANGLE"], "a sun has no cone");
        default.angle
    } else if block.entry("DIR").is_some() {
        let is_valid = |angle| angle > 0.0 && angle <= 180.0;
        block
            .number_that("ANGLE", "more than 0 and at most 180 degrees", is_valid)
            .unwrap_or(if texture.is_some() { default.angle } else { 30.0 })
    } else {
        block.warn_of_unused(&["ANGLE"], "this light shines every way; give it a DIR");
        default.angle
    };
    let (position, height) = location.unwrap_or((default.position, default.height));
    Light {
        position,
        height,
        colour: block.rgb("COLOUR").unwrap_or(default.colour),
        intensity: block.amount("INTENSITY").unwrap_or(default.intensity),
        radius: block.length("RADIUS").unwrap_or(default.radius),
        falloff: falloff.unwrap_or(default.falloff),
        size: if sun.is_some() { block.within("SIZE", 0.0..=30.0) } else { block.amount("SIZE") }
            .unwrap_or(default.size),
        direction: direction.unwrap_or(default.direction),
        angle,
        sun,
        texture,
        casts_shadows: block.switch("SHADOW").unwrap_or(default.casts_shadows),
        layers: block.layers("LAYERS").unwrap_or(default.layers),
        ignores: block.layers("IGNORE").unwrap_or(default.ignores),
    }
}
