//! The values of a stage's fields that can be given in several ways.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rushlight::stage;

use super::shared::Image;

pub type Point = [f64; 2];

/// The rarer ways are left to these functions in Python.
fn helper<'py>(name: &str, value: Borrowed<'_, 'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    value.py().import("rushlight.stage._values")?.call_method1(name, (value,))
}

#[derive(Clone, Copy)]
pub struct Colour(pub [f32; 3]);

impl<'py> FromPyObject<'_, 'py> for Colour {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match value.extract::<[f32; 3]>() {
            Ok(colour) if value.is_instance_of::<PyTuple>() && colour.iter().all(|&part| part <= 1.0) => {
                Ok(Self(colour))
            }
            _ => helper("as_colour", value)?.extract().map(Self),
        }
    }
}

/// An `Image`, or a path.
pub struct Picture(pub stage::Image);

impl<'py> FromPyObject<'_, 'py> for Picture {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let held = |image: &Bound<'py, PyAny>| -> PyResult<Self> {
            Ok(Self(image.getattr(intern!(image.py(), "_native"))?.cast::<Image>()?.get().0.clone()))
        };
        held(&value).or_else(|_| held(&helper("as_image", value)?))
    }
}

/// A bit for each of some numbers.
#[derive(Default)]
pub struct Layers(pub u64);

impl<'py> FromPyObject<'_, 'py> for Layers {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let bit = |layer: PyResult<Bound<'py, PyAny>>| 1u64.checked_shl(layer.ok()?.extract().ok()?);
        let mask = value
            .try_iter()
            .ok()
            .and_then(|layers| layers.map(bit).try_fold(0, |mask, bit| Some(mask | bit?)));
        mask.map(Self).ok_or_else(|| {
            PyValueError::new_err(format!("expected a list of layers from 0 to 63, not {}", &*value))
        })
    }
}

/// An occluder at the origin.
pub struct Shape(pub stage::Occluder);

impl<'py> FromPyObject<'_, 'py> for Shape {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = value.py();
        Ok(Self(if let Some(radius) = value.getattr_opt(intern!(py, "radius"))? {
            stage::Occluder::circle([0.0; 2], radius.extract()?)
        } else if let Some(corners) = value.getattr_opt(intern!(py, "corners"))? {
            stage::Occluder::polygon(corners.extract::<Vec<Point>>()?)
        } else if let Some(points) = value.getattr_opt(intern!(py, "points"))? {
            stage::Occluder::line(points.extract::<Vec<Point>>()?)
        } else {
            return Err(PyTypeError::new_err(format!(
                "expected a Circle, a Polygon or a Line, not {}",
                value.get_type().name()?
            )));
        }))
    }
}
