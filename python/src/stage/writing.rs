//! From a stage to dictionaries with the fields of Python's dataclasses.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rushlight::stage::{self, Occluder, Shape, Sprite, Stage, Tile};

use super::shared::{Cells, Image};

type Fields<'py> = PyResult<Bound<'py, PyAny>>;

/// Fields that go as they are, and then those that need converting.
macro_rules! fields {
    ($py:ident, $from:ident: $($field:ident),* $(; $($name:ident = $value:expr),+)?) => {{
        let fields = PyDict::new($py);
        $(fields.set_item(stringify!($field), &$from.$field)?;)*
        $($(fields.set_item(stringify!($name), $value)?;)+)?
        Ok(fields.into_any())
    }};
}

fn each<'py, T>(items: &[T], fields_of: impl Fn(&T) -> Fields<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items.iter().map(fields_of).collect()
}

fn layers(mask: u64) -> Vec<u32> {
    (0..u64::BITS).filter(|layer| mask >> layer & 1 == 1).collect()
}

fn held(image: &Option<stage::Image>) -> Option<Image> {
    image.clone().map(Image)
}

pub fn fields_of<'py>(py: Python<'py>, stage: &Stage) -> Fields<'py> {
    let camera = |own: &stage::Camera| -> Fields<'py> { fields!(py, own: offset, zoom, rotation, snaps) };
    let viewer = |own: &stage::Viewer| -> Fields<'py> {
        fields!(py, own: position, range; ignores = layers(own.ignores))
    };
    let map = |own: &stage::TileMap| fields!(py, own: position, layer, tint, opacity, unlit, gloss, casts_shadow, depth; cells = Cells(own.clone()));
    let light = |own: &stage::Light| {
        let texture = own.texture.and_then(|number| stage.light_textures.get(number).cloned());
        fields!(py, own: position, height, colour, intensity, radius, falloff, size, direction, angle, sun, casts_shadows;
            texture = held(&texture), layers = (own.layers != u64::MAX).then(|| layers(own.layers)), ignores = layers(own.ignores))
    };
    fields!(py, stage: size, floor, ambient, rays;
        camera = camera(&stage.camera)?, viewer = stage.viewer.as_ref().map(viewer).transpose()?,
        maps = each(&stage.maps, map)?, lights = each(&stage.lights, light)?,
        sprites = each(&stage.sprites, |own| of_sprite(py, own))?, occluders = each(&stage.occluders, |own| of_occluder(py, own))?)
}

fn of_sprite<'py>(py: Python<'py>, own: &Sprite) -> Fields<'py> {
    fields!(py, own: position, green_down, size, repeat, rotation, flip, nearest, unlit, casts_shadow, height, depth, layer,
        rect, frames, rate, tint, opacity, additive, gloss;
        image = Image(own.image.clone()), normal_map = held(&own.normal_map), emission_map = held(&own.emission_map))
}

fn of_occluder<'py>(py: Python<'py>, own: &Occluder) -> Fields<'py> {
    let shape = match &own.shape {
        Shape::Circle(radius) => ("Circle", radius).into_pyobject(py)?,
        Shape::Polygon(corners) => ("Polygon", corners).into_pyobject(py)?,
        Shape::Line(points) => ("Line", points).into_pyobject(py)?,
        other => unreachable!("the package lacks the shape {other:?}"),
    };
    fields!(py, own: position, colour, height, tint, layer, depth; shape = shape)
}

pub fn fields_of_tile<'py>(py: Python<'py>, own: &Tile) -> Fields<'py> {
    fields!(py, own: rect, offset, frames;
        image = Image(own.image.clone()), normal_map = held(&own.normal_map), occluders = each(&own.occluders, |own| of_occluder(py, own))?)
}
