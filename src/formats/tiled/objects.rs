//! What an object layer puts on a stage.

use std::path::Path;

use serde_json::Value;

use super::placement::Placement;
use super::shapes::{self, LIGHTS, WALLS};
use super::sources::Sources;
use super::tilesets::Tilesets;
use super::tree::Node;
use crate::formats::failure::Outcome;
use crate::math::{DAffine2, DVec2};
use crate::scene::stage::{Occluder, Shape, Sprite, Stage, Tile, Tileset};

/// Tiled draws a tile that lies halfway between two pixels at the later one. This is more than a sprite's own bias.
const NUDGE: f64 = 1.0 / 256.0;

/// The object with what it leaves to its template, and with the properties of that and of its layer as defaults.
pub fn completed(
    object: Node<'_>,
    layer: Node<'_>,
    path: &Path,
    tilesets: &Tilesets,
    sources: &mut Sources<'_>,
) -> Outcome<Value> {
    let mut template = Value::Null;
    if object.get("template").is_some() {
        let (tree, path) = sources.tree("template", object.text("template"), path)?;
        template = tree["object"].clone();
        // Its tile's number counts from the start of its own tile set.
        if let (Some(set), Some(_)) = (Node(&tree).get("tileset"), Node(&template).get("gid")) {
            let first = tilesets
                .first_in(&sources.find("tile set", set.text("source"), &path)?)
                .ok_or("its template has a tile set that the map lacks")?;
            template["gid"] = Node(&template)
                .whole("gid", 0)?
                .wrapping_sub(set.whole("firstgid", 1)?)
                .wrapping_add(first)
                .into();
        }
    }
    let properties = Value::from_iter(
        [layer, Node(&template), object]
            .into_iter()
            .flat_map(|node| node.list("properties"))
            .map(|node| node.0.clone()),
    );
    let fields = [&template, object.0]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(key, value)| (key.clone(), value.clone()));
    Ok(fields.chain([("properties".into(), properties)]).collect())
}

pub fn add(
    object: Node<'_>,
    placement: &Placement,
    tilesets: &Tilesets,
    sources: &Sources<'_>,
    stage: &mut Stage,
) -> Outcome {
    let is_light = object.is_called(LIGHTS) || placement.are_lights;
    let is_wall = (object.is_called(WALLS) || placement.are_walls) && !is_light;
    let like = Occluder {
        height: placement.height,
        depth: placement.depth,
        layer: placement.layer,
        ..Occluder::circle([0.0; 2], 1.0)
    };
    let (size, cell) = (object.pair(["width", "height"])?, object.whole("gid", 0)?);
    let mut centre = placement.offset + shapes::placement(object)?.transform_point2(size / 2.0);
    if cell != 0 {
        let number = cell & Tileset::NUMBER_BITS;
        let tile = tilesets.all.of_cell(cell).ok_or_else(|| tilesets.all.lack_of(number))?;
        let own_size = DVec2::new(tile.rect[2].into(), tile.rect[3].into());
        let size = if size.min_element() > 0.0 { size } else { own_size };
        let middle = (0.5 - tilesets.anchor_of(number) + DVec2::from(tile.offset) / own_size) * size;
        centre = placement.offset + shapes::placement(object)?.transform_point2(middle);
        let shown = tile.frames.first().and_then(|(first, _)| tilesets.all.of_cell(*first)).unwrap_or(tile);
        let mut sprite = placement.styled(Sprite {
            position: (centre + NUDGE).into(),
            size: size.into(),
            ..shown.sprite(cell, [0.0; 2])
        });
        sprite.rotation += object.number("rotation", 0.0)?;
        if !animate(&mut sprite, &tile.frames, &tilesets.all) {
            sources.defects.warn("a tile object stands still, since its frames differ in length or do not follow each other in the sheet");
        }
        if placement.casts_shadow && !is_light {
            let to_stage = sprite.placement() * DAffine2::from_scale(own_size.recip());
            stage.occluders.extend(tile.occluders.iter().map(|own| Occluder {
                layer: like.layer,
                depth: like.depth,
                ..moved(own, &to_stage)
            }));
            sprite.casts_shadow = is_wall && tile.occluders.is_empty();
            (sprite.height, sprite.depth) =
                (Node(&object.properties()).number("height", like.height)?, like.depth);
        }
        stage.sprites.push(sprite);
    } else if object.get("text").is_some() {
        sources.defects.warn("text objects are left out");
    } else if is_wall && placement.casts_shadow {
        stage.occluders.extend(shapes::occluder(object, placement.offset, &like)?);
    }
    stage.lights.extend(is_light.then(|| shapes::light(object, centre)).transpose()?);
    Ok(())
}

/// Returns whether a sprite can show these frames. It must show the first already.
fn animate(sprite: &mut Sprite, frames: &[(u32, f64)], tileset: &Tileset) -> bool {
    let (Some(&(_, seconds)), Some(rect)) = (frames.first(), sprite.rect) else { return true };
    let is_in_step = |(frame, &(number, own)): (u32, &(u32, f64))| {
        let is_there = |tile: &Tile| {
            tile.image == sprite.image && tile.rect.map(u64::from) == sprite.rect_of(frame, rect)
        };
        own == seconds && tileset.of_cell(number).is_some_and(is_there)
    };
    let can_show = seconds >= 1e-6 && !rect[2..].contains(&0) && (0..).zip(frames).all(is_in_step);
    if can_show {
        (sprite.frames, sprite.rate) = (frames.len() as u32, seconds.recip());
    }
    can_show
}

/// A circle stays one, with the mean of its radii.
fn moved(occluder: &Occluder, transform: &DAffine2) -> Occluder {
    let all = |points: &[[f64; 2]]| {
        points.iter().map(|&point| transform.transform_vector2(point.into()).into()).collect()
    };
    let shape = match &occluder.shape {
        Shape::Circle(radius) => Shape::Circle(radius * transform.matrix2.determinant().abs().sqrt()),
        Shape::Polygon(corners) => Shape::Polygon(all(corners)),
        Shape::Line(points) => Shape::Line(all(points)),
    };
    Occluder { shape, position: transform.transform_point2(occluder.position.into()).into(), ..*occluder }
}
