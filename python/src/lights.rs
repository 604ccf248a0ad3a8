//! Lights, read from their dataclasses.

use pyo3::prelude::*;
use rushlight::{FixedFunctionLight, Light, LightKind};

use crate::fields::{self, number, with};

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

pub fn read(dataclass: &Bound<'_, PyAny>) -> PyResult<Light> {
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
