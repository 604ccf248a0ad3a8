//! 2D stages, read from the dataclasses of `rushlight.stage`.

use std::path::PathBuf;

use pyo3::prelude::*;
use rushlight::stage;

use crate::calls::raised;
use crate::fields::with;

pub type Point = [f64; 2];
type Colour = [f32; 3];

#[pyclass(frozen, module = "rushlight._native")]
pub struct Image(stage::Image);

#[pymethods]
impl Image {
    #[new]
    fn new(width: u32, height: u32, rgba: &[u8]) -> PyResult<Self> {
        stage::Image::from_rgba(width, height, rgba).map(Self).map_err(raised)
    }

    /// A file's height, width and RGBA bytes.
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<(u32, u32, Vec<u8>)> {
        let picture = rushlight::Picture::open(path).map_err(raised)?;
        Ok((picture.height(), picture.width(), picture.to_rgba8()))
    }
}

#[derive(FromPyObject)]
pub struct Stage {
    size: [u32; 2],
    floor: Colour,
    ambient: Colour,
    rays: u32,
    sprites: Vec<Sprite>,
    occluders: Vec<Occluder>,
    lights: Vec<Light>,
}

#[derive(FromPyObject)]
struct PythonImage {
    #[pyo3(attribute("_native"))]
    image: Py<Image>,
}

#[derive(FromPyObject)]
struct Sprite {
    image: PythonImage,
    position: Point,
    normal_map: Option<PythonImage>,
    green_down: bool,
    size: Option<Point>,
    repeat: bool,
    rotation: f64,
    flip: [bool; 2],
    nearest: bool,
    unlit: bool,
    casts_shadow: bool,
    height: f64,
}

#[derive(FromPyObject)]
struct Occluder {
    shape: Shape,
    position: Point,
    colour: Option<Colour>,
    height: f64,
    tint: Colour,
}

/// The names of the fields tell the shapes apart.
#[derive(FromPyObject)]
enum Shape {
    Circle { radius: f64 },
    Polygon { corners: Vec<Point> },
    Line { points: Vec<Point> },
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
}

impl Stage {
    pub fn converted(self) -> stage::Stage {
        let mut made = with!(stage::Stage::new(self.size[0], self.size[1]), self: floor, ambient, rays);
        for own in self.sprites {
            let start = stage::Sprite::new(own.image.image.get().0.clone(), own.position);
            let mut sprite =
                with!(start, own: green_down, repeat, rotation, flip, nearest, unlit, casts_shadow, height);
            sprite.normal_map = own.normal_map.map(|map| map.image.get().0.clone());
            sprite.size = own.size.unwrap_or(sprite.size);
            made.sprites.push(sprite);
        }
        for own in self.occluders {
            let start = match own.shape {
                Shape::Circle { radius } => stage::Occluder::circle(own.position, radius),
                Shape::Polygon { corners } => stage::Occluder::polygon(corners),
                Shape::Line { points } => stage::Occluder::line(points),
            };
            made.occluders.push(with!(start, own: position, colour, height, tint));
        }
        for own in self.lights {
            let start = stage::Light::at(own.position);
            made.lights
                .push(with!(start, own: height, colour, intensity, radius, falloff, size, direction, angle));
        }
        made
    }
}
