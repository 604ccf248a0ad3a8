//! Shapes and lights, read from their dataclasses.

use pyo3::prelude::*;
use rushlight::{FixedFunctionLight, Light, LightKind, Shape};

use crate::calls::SettingsError;
use crate::fields::{self, with};

/// Its `_kind` says which of the other fields it has.
pub fn shape(dataclass: &Bound<'_, PyAny>) -> PyResult<Shape> {
    let (radius, height) = (|| number(dataclass, "radius"), || number(dataclass, "height"));
    let caps = || dataclass.getattr("caps")?.is_truthy();
    Ok(match &*dataclass.getattr("_kind")?.extract::<String>()? {
        "sphere" => Shape::Sphere { radius: radius()? },
        "hemisphere" => Shape::Hemisphere { radius: radius()? },
        "box" => Shape::Box { size: dataclass.call_method0("_sides")?.extract()? },
        "rectangle" => {
            Shape::Rectangle { width: number(dataclass, "width")?, length: number(dataclass, "length")? }
        }
        "disk" => Shape::Disk { radius: radius()? },
        "cylinder" => Shape::Cylinder { radius: radius()?, height: height()?, caps: caps()? },
        "cone" => Shape::Cone { radius: radius()?, height: height()?, caps: caps()? },
        "capsule" => Shape::Capsule { radius: radius()?, height: height()? },
        _ => Shape::Plane,
    })
}

fn number(dataclass: &Bound<'_, PyAny>, name: &str) -> PyResult<f64> {
    let value = dataclass.getattr(name)?;
    value.extract().map_err(|_| SettingsError::new_err(format!("{name} must be a number, not {value:?}")))
}

#[derive(FromPyObject)]
struct LightFields {
    #[pyo3(attribute("_kind"))]
    kind: String,
    colour: [f32; 3],
    intensity: f32,
    direction: [f64; 3],
    radius: f64,
    range: f64,
    shadows: bool,
    fixed_function: Option<FixedFunction>,
}

#[derive(FromPyObject)]
struct FixedFunction {
    ambient: [f32; 3],
    specular: [f32; 3],
    attenuation: [f32; 3],
    exponent: f32,
}

pub fn light(dataclass: &Bound<'_, PyAny>) -> PyResult<Light> {
    let own: LightFields = fields::read(dataclass, "the light")?;
    let number = |name| number(dataclass, name);
    let kind = match &*own.kind {
        "spot" => {
            LightKind::Spot { inner_angle: number("inner_angle")?, outer_angle: number("outer_angle")? }
        }
        "sun" => LightKind::Sun,
        "area" => LightKind::Area { width: number("width")?, height: number("height")? },
        _ => LightKind::Point,
    };
    let mut light = with!(Light::new(kind, own.intensity), own: colour, direction, radius, range, shadows);
    light.fixed_function =
        own.fixed_function.map(|FixedFunction { ambient, specular, attenuation, exponent }| {
            FixedFunctionLight { ambient, specular, attenuation, exponent }
        });
    Ok(light)
}
