//! The SPRITE block.

use crate::formats::rt::document::Block;
use crate::formats::rt::textures::Pictures;
use crate::limits::STAGE_MAGNITUDE;
use crate::scene::stage::{Image, Sprite};

pub fn read(block: &Block<'_>, images: &mut Pictures<'_, Image>, centre: [f64; 2]) -> Option<Sprite> {
    block.require("FILE");
    let (image, normal_map) = (images.named_by(block, "FILE"), images.named_by(block, "NORMALMAP"));
    // A placeholder lets the other keys be checked even if the picture is missing.
    let image = image.or_else(|| Image::from_rgba(1, 1, &[0; 4]).ok())?;
    let default = read_frames(block, image, centre);
    if let (Some(map), false) = (&normal_map, block.log.has_errors()) {
        warn_of_aspect_mismatch(block, &default.image, map);
    }
    let casts_shadow = block.choice("SHADOW", &[("outline", true), ("none", false)]).unwrap_or(false);
    if !casts_shadow {
        block.warn_of_unused(&["HEIGHT", "DEPTH"], "this sprite casts no shadow; add SHADOW outline");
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
        depth: block.length("DEPTH").unwrap_or(default.depth),
        layer: block.layer(),
        rate: block.within("RATE", 0.0..=1e6).unwrap_or(default.rate),
        tint: block.tint().unwrap_or(default.tint),
        opacity: block.fraction("OPACITY").unwrap_or(default.opacity),
        additive: block.choice("BLEND", &[("add", true), ("over", false)]).unwrap_or(false),
        emission_map: images.named_by(block, "EMISSIONMAP"),
        gloss: block.fraction("GLOSS").unwrap_or(default.gloss),
        ..default
    })
}

/// A sprite of the part of the picture that the block asks for.
fn read_frames(block: &Block<'_>, image: Image, centre: [f64; 2]) -> Sprite {
    let rect = block.entry("RECT").and_then(|entry| {
        let numbers: [f64; 4] =
            entry.coordinates(&[4], "a left, a top, a width and a height")?.try_into().ok()?;
        let rect = numbers.map(|number| number as u32);
        if rect.map(f64::from) == numbers { Some(rect) } else { entry.refuse("whole numbers of 0 or more") }
    });
    let (sprite, key) = match (rect, block.whole("FRAMES", 1..=u32::MAX)) {
        (Some(rect), frames) => {
            (Sprite { frames: frames.unwrap_or(1), ..Sprite::from_sheet(image, rect, centre) }, "RECT")
        }
        (None, Some(frames)) => (Sprite::from_strip(image, frames, centre), "FRAMES"),
        (None, None) => return Sprite::new(image, centre),
    };
    if sprite.check().is_err() && !block.log.has_errors() {
        let (width, height) = (sprite.image.width(), sprite.image.height());
        block.log.error(
            block.place_of(key),
            format!("every frame must be a rectangle within the picture, which is {width}x{height}"),
        );
    }
    sprite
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
