//! 2D stages, read from the dataclasses of `rushlight.stage`, and lines of sight on them.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rushlight::stage::{self, Obstacle};

use crate::calls::{SettingsError, raised, rows};
use crate::scene::Scene;

type Point = [f64; 2];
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
struct Held {
    #[pyo3(attribute("_native"))]
    image: Py<Image>,
}

#[derive(FromPyObject)]
struct Sprite {
    image: Held,
    position: Point,
    normal_map: Option<Held>,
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

/// Copies fields of the same name, since the library's types cannot be written out from outside it.
macro_rules! with {
    ($start:expr, $from:ident: $($field:ident),+) => {{
        let mut made = $start;
        $(made.$field = $from.$field;)+
        made
    }};
}

impl Stage {
    /// An error names the innermost field, which the chain of causes would hide.
    pub fn of(dataclass: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = dataclass.py();
        dataclass.extract().map_err(|error: PyErr| {
            let causes = std::iter::successors(Some(error), |error| error.cause(py));
            let texts: Vec<_> = causes.map(|cause| cause.value(py).to_string()).collect();
            let field = texts.iter().rev().find_map(|text| text.strip_prefix("failed to extract field "));
            let reason = texts.last().and_then(|text| text.lines().next());
            SettingsError::new_err(format!(
                "{} is wrong: {}",
                field.unwrap_or("the stage"),
                reason.unwrap_or_default()
            ))
        })
    }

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

#[pyclass(frozen, module = "rushlight._native")]
pub struct Sightlines(stage::Sightlines);

#[derive(IntoPyObject)]
struct Hit {
    point: (f64, f64),
    distance: f64,
    normal: (f64, f64),
    occluder: Option<usize>,
    sprite: Option<usize>,
}

#[pymethods]
impl Sightlines {
    #[new]
    fn new(py: Python<'_>, scene: &Scene) -> PyResult<Self> {
        let stage = scene.0.stage().ok_or_else(|| SettingsError::new_err("the scene is not a 2D stage"))?;
        py.detach(|| stage::Sightlines::new(stage)).map(Self).map_err(raised)
    }

    /// Each row is a viewer and a target.
    fn can_see<'py>(
        &self,
        py: Python<'py>,
        pairs: PyReadonlyArrayDyn<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (pairs, answer) = (rows(&pairs)?, |[x, y, u, v]: [f64; 4]| self.0.can_see([x, y], [u, v]));
        Ok(py.detach(|| pairs.into_iter().map(answer).collect::<Vec<_>>()).into_pyarray(py))
    }

    fn light_at<'py>(
        &self,
        py: Python<'py>,
        points: PyReadonlyArrayDyn<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let points = rows(&points)?;
        Ok(py
            .detach(|| points.into_iter().flat_map(|point| self.0.light_at(point)).collect::<Vec<_>>())
            .into_pyarray(py))
    }

    fn region<'py>(&self, py: Python<'py>, viewer: Point) -> Bound<'py, PyArray1<f64>> {
        py.detach(|| self.0.region(viewer)).into_flattened().into_pyarray(py)
    }

    fn first_hit(&self, origin: Point, direction: Point) -> Option<Hit> {
        let stage::Hit { point, distance, normal, obstacle, .. } = self.0.first_hit(origin, direction)?;
        let occluder = if let Obstacle::Occluder(number) = obstacle { Some(number) } else { None };
        let sprite = if let Obstacle::Sprite(number) = obstacle { Some(number) } else { None };
        Some(Hit { point: point.into(), distance, normal: normal.into(), occluder, sprite })
    }
}
