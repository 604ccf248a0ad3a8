//! The blocks of a 2D scene: STAGE, SPRITE, OCCLUDER and LIGHT.

use super::document::{Block, Document, Entry};
use super::textures::Pictures;
use super::vocabulary::Kind;
use crate::formats::files::Files;
use crate::limits::{self, STAGE_MAGNITUDE};
use crate::scene::stage::{Image, Light, Occluder, Shape, Sprite, Stage};
use crate::scene::{Scene, World};
use crate::settings::Settings;

/// Reads the sprites, occluders and lights in file order. The settings' size moves into the stage.
pub fn read(
    block: &Block<'_>,
    document: &Document<'_>,
    files: &dyn Files,
    world: &World,
    settings: &mut Settings,
) -> Stage {
    let globals = &document.globals;
    let global_ambient = globals.entry("AMBIENT").map(|_| world.ambient);
    globals.warn_of_unused(
        &["MAXDEPTH", "SHADING", "CULL", "ENGINE", "DENOISE", "CLAMP", "REGULARISE"],
        "it is for 3D scenes",
    );
    (settings.shading, settings.cull, settings.engine) = (None, None, None);
    if document.last(Kind::Starfield).is_none() {
        globals.warn_of_unused(&["BACKGROUND"], "give the STAGE a COLOUR for its floor");
    }
    let (width, height) = settings.size.take().unwrap_or(Scene::SIZE);
    let mut stage = Stage::new(width, height);
    stage.floor = block.colour("COLOUR").map_or(stage.floor, Into::into);
    stage.ambient = block.colour("AMBIENT").or(global_ambient).map_or(stage.ambient, Into::into);
    stage.rays = block.whole("RAYS", 0..=limits::RAYS).unwrap_or(stage.rays);
    let mut images = Pictures::new(files);
    for block in &document.blocks {
        match block.kind {
            Kind::Sprite => stage.sprites.extend(read_sprite(block, &mut images, stage.size)),
            Kind::Occluder => stage.occluders.extend(read_occluder(block)),
            Kind::StageLight => stage.lights.push(read_light(block, stage.size)),
            _ => {}
        }
    }
    stage
}

fn read_sprite(block: &Block<'_>, images: &mut Pictures<'_, Image>, size: (u32, u32)) -> Option<Sprite> {
    block.require("FILE");
    let (image, normal_map) = (images.named_by(block, "FILE"), images.named_by(block, "NORMALMAP"));
    // A placeholder lets the other keys be checked even if the picture is missing.
    let image = image.or_else(|| Image::from_rgba(1, 1, &[0; 4]).ok())?;
    let default = Sprite::new(image, centre_of(size));
    if let (Some(map), false) = (&normal_map, block.log.has_errors()) {
        warn_of_aspect_mismatch(block, &default.image, map);
    }
    let casts_shadow = block.choice("SHADOW", &[("outline", true), ("none", false)]).unwrap_or(false);
    if !casts_shadow {
        block.warn_of_unused(&["HEIGHT"], "this sprite casts no shadow; add SHADOW outline");
    }
    Some(Sprite {
        normal_map,
        green_down: block.choice("GREEN", &[("up", false), ("down", true)]).unwrap_or(false),
        position: block.pair("LOC").unwrap_or(default.position),
        size: read_size(block).unwrap_or(default.size),
        repeat: block.flag("REPEAT"),
        rotation: block.within("ROTATE", -STAGE_MAGNITUDE..=STAGE_MAGNITUDE).unwrap_or(0.0),
        flip: read_flip(block).unwrap_or(default.flip),
        nearest: block.choice("FILTER", &[("nearest", true), ("smooth", false)]).unwrap_or(false),
        unlit: block.flag("UNLIT"),
        casts_shadow,
        height: block.amount("HEIGHT").unwrap_or(default.height),
        ..default
    })
}

fn warn_of_aspect_mismatch(block: &Block<'_>, image: &Image, map: &Image) {
    let [[width, height], [map_width, map_height]] =
        [image, map].map(|picture| [picture.width(), picture.height()].map(u64::from));
    // Allow for a scaled copy, each of whose sides was rounded by less than a texel.
    if (width * map_height).abs_diff(height * map_width) >= width.max(height).max(map_width.max(map_height)) {
        let message = format!(
            "the normal map is {map_width}x{map_height} and its picture is {width}x{height}, so it is stretched to fit"
        );
        block.log.warn(block.place_of("NORMALMAP"), message);
    }
}

fn read_size(block: &Block<'_>) -> Option<[f64; 2]> {
    let size = block.pair("SIZE")?;
    if size.iter().all(|&side| side > 0.0) { Some(size) } else { block.entry("SIZE")?.refuse("more than 0") }
}

fn read_flip(block: &Block<'_>) -> Option<[bool; 2]> {
    let entry = block.entry("FLIP")?;
    let axes: Vec<u8> = entry.rest.values().flat_map(|word| word.bytes.to_ascii_lowercase()).collect();
    match &axes[..] {
        b"x" => Some([true, false]),
        b"y" => Some([false, true]),
        b"xy" | b"yx" => Some([true, true]),
        b"none" => Some([false, false]),
        _ => entry.refuse("x, y, xy or none"),
    }
}

#[derive(Clone, Copy)]
enum Type {
    Circle,
    Polygon,
    Line,
}

fn read_occluder(block: &Block<'_>) -> Option<Occluder> {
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
        colour: block.colour("COLOUR").map(Into::into),
        height: block.amount("HEIGHT").unwrap_or(default.height),
        tint: block.colour("TINT").map_or(default.tint, Into::into),
        shape: shape?,
    })
}

fn read_points(block: &Block<'_>, min_points: usize, too_few: &str) -> Option<Vec<[f64; 2]>> {
    block.warn_of_unused(&["RADIUS"], "only a circle has one");
    let entry = block.require("POINTS")?;
    let numbers = entry.coordinates(&[entry.rest.values().count()], "")?;
    let cause = match numbers.as_chunks() {
        (points, []) if points.len() >= min_points => return Some(points.to_vec()),
        (points, []) if points.len() == 2 => format!("{too_few}, found 2; for a wall, write TYPE line"),
        (points, []) => format!("{too_few}, found {}", points.len()),
        _ => format!("POINTS takes an x and a y for each point, found an odd count of {}", numbers.len()),
    };
    block.log.error(entry.key, cause);
    None
}

fn read_light(block: &Block<'_>, size: (u32, u32)) -> Light {
    let default = Light::at(centre_of(size));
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
    let angle = if block.entry("DIR").is_some() {
        let is_valid = |angle| angle > 0.0 && angle <= 180.0;
        block.number_that("ANGLE", "more than 0 and at most 180 degrees", is_valid).unwrap_or(30.0)
    } else {
        block.warn_of_unused(&["ANGLE"], "this light shines every way; give it a DIR");
        default.angle
    };
    let (position, height) = location.unwrap_or((default.position, default.height));
    Light {
        position,
        height,
        colour: block.colour("COLOUR").map_or(default.colour, Into::into),
        intensity: block.amount("INTENSITY").unwrap_or(default.intensity),
        radius: block.length("RADIUS").unwrap_or(default.radius),
        falloff: falloff.unwrap_or(default.falloff),
        size: block.amount("SIZE").unwrap_or(default.size),
        direction: direction.unwrap_or(default.direction),
        angle,
    }
}

fn centre_of((width, height): (u32, u32)) -> [f64; 2] {
    [width, height].map(|side| f64::from(side) / 2.0)
}

impl Entry<'_> {
    /// Numbers within the range that a stage allows.
    fn coordinates(&self, counts: &[usize], expected: &str) -> Option<Vec<f64>> {
        let numbers = self.numbers(counts, expected)?;
        match numbers.iter().all(|number| number.abs() <= STAGE_MAGNITUDE) {
            true => Some(numbers),
            false => self.refuse(&format!("within ±{STAGE_MAGNITUDE}")),
        }
    }
}

impl Block<'_> {
    fn pair(&self, name: &str) -> Option<[f64; 2]> {
        self.entry(name)?.coordinates(&[2], "two numbers")?.try_into().ok()
    }

    fn amount(&self, name: &str) -> Option<f64> {
        self.within(name, 0.0..=STAGE_MAGNITUDE)
    }

    fn length(&self, name: &str) -> Option<f64> {
        let needed = format!("more than 0 and at most {STAGE_MAGNITUDE}");
        self.number_that(name, &needed, |length| length > 0.0 && length <= STAGE_MAGNITUDE)
    }
}
