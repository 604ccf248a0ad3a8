//! From Python's dataclasses to a stage.

use pyo3::prelude::*;
use rushlight::stage;

use super::shared::Cells;
use super::values::{Colour, Layers, Picture, Point, Shape};
use crate::fields::with;

#[derive(FromPyObject)]
pub struct Stage {
    size: [u32; 2],
    floor: Colour,
    ambient: Colour,
    rays: u32,
    camera: Camera,
    maps: Vec<TileMap>,
    sprites: Vec<Sprite>,
    occluders: Vec<Occluder>,
    lights: Vec<Light>,
    viewer: Option<Viewer>,
}

#[derive(FromPyObject)]
struct Camera {
    offset: Point,
    zoom: f64,
    rotation: f64,
    snaps: bool,
}

#[derive(FromPyObject)]
struct Viewer {
    position: Point,
    range: f64,
    ignores: Layers,
}

#[derive(FromPyObject)]
struct TileMap {
    #[pyo3(attribute("_cells"))]
    cells: Py<Cells>,
    position: Point,
    layer: u8,
    tint: Colour,
    opacity: f32,
    unlit: bool,
    gloss: f32,
    casts_shadow: bool,
    depth: f64,
}

#[derive(FromPyObject)]
pub struct Tile {
    image: Picture,
    rect: [u32; 4],
    normal_map: Option<Picture>,
    offset: Point,
    frames: Vec<(u32, f64)>,
    occluders: Vec<Occluder>,
}

#[derive(FromPyObject)]
struct Sprite {
    image: Picture,
    position: Point,
    normal_map: Option<Picture>,
    green_down: bool,
    size: Option<Point>,
    repeat: bool,
    rotation: f64,
    flip: [bool; 2],
    nearest: bool,
    unlit: bool,
    casts_shadow: bool,
    height: f64,
    depth: f64,
    layer: u8,
    rect: Option<[u32; 4]>,
    frames: u32,
    rate: f64,
    tint: Colour,
    opacity: f32,
    additive: bool,
    emission_map: Option<Picture>,
    gloss: f32,
}

#[derive(FromPyObject)]
struct Occluder {
    shape: Shape,
    position: Point,
    colour: Option<Colour>,
    height: f64,
    tint: Colour,
    layer: u8,
    depth: f64,
}

#[derive(FromPyObject)]
struct Light {
    position: Point,
    height: f64,
    colour: Colour,
    intensity: f64,
    radius: f64,
    falloff: [f64; 3],
    size: f64,
    direction: Point,
    angle: f64,
    sun: Option<f64>,
    texture: Option<Picture>,
    casts_shadows: bool,
    layers: Option<Layers>,
    ignores: Layers,
}

impl Stage {
    pub fn converted(self, py: Python<'_>) -> stage::Stage {
        let (mut made, camera) =
            (with!(stage::Stage::new(self.size[0], self.size[1]), self: rays), self.camera);
        (made.floor, made.ambient) = (self.floor.0, self.ambient.0);
        made.camera = with!(stage::Camera::default(), camera: offset, zoom, rotation, snaps);
        made.sprites = self.sprites.into_iter().map(Sprite::converted).collect();
        made.occluders = self.occluders.into_iter().map(Occluder::converted).collect();
        for own in self.maps {
            let start = own.cells.borrow(py).0.clone();
            let mut map = with!(start, own: position, layer, opacity, unlit, gloss, casts_shadow, depth);
            map.tint = own.tint.0;
            made.maps.push(map);
        }
        for own in self.lights {
            let start = stage::Light::at(own.position);
            let mut light = with!(start, own: height, intensity, radius, falloff, size, direction, angle, sun, casts_shadows);
            (light.colour, light.ignores) = (own.colour.0, own.ignores.0);
            light.layers = own.layers.map_or(light.layers, |layers| layers.0);
            light.texture = own.texture.map(|texture| made.add_light_texture(texture.0));
            made.lights.push(light);
        }
        made.viewer = self.viewer.map(|own| {
            let mut viewer = with!(stage::Viewer::at(own.position), own: range);
            viewer.ignores = own.ignores.0;
            viewer
        });
        made
    }
}

impl Tile {
    pub fn converted(self) -> stage::Tile {
        let mut tile = with!(stage::Tile::new(self.image.0, self.rect), self: offset, frames);
        tile.normal_map = self.normal_map.map(|map| map.0);
        tile.occluders = self.occluders.into_iter().map(Occluder::converted).collect();
        tile
    }
}

impl Sprite {
    fn converted(self) -> stage::Sprite {
        let start = match self.rect {
            Some(rect) => stage::Sprite::from_sheet(self.image.0, rect, self.position),
            None if self.frames > 1 => stage::Sprite::from_strip(self.image.0, self.frames, self.position),
            None => stage::Sprite::new(self.image.0, self.position),
        };
        let start =
            with!(start, self: green_down, repeat, rotation, flip, nearest, unlit, casts_shadow, height);
        let mut sprite = with!(start, self: depth, layer, frames, rate, opacity, additive, gloss);
        [sprite.normal_map, sprite.emission_map] =
            [self.normal_map, self.emission_map].map(|map| Some(map?.0));
        (sprite.size, sprite.tint) = (self.size.unwrap_or(sprite.size), self.tint.0);
        sprite
    }
}

impl Occluder {
    fn converted(self) -> stage::Occluder {
        let mut occluder = with!(self.shape.0, self: position, height, layer, depth);
        (occluder.colour, occluder.tint) = (self.colour.map(|colour| colour.0), self.tint.0);
        occluder
    }
}
