//! Shapes and solids, read from their dataclasses.

use pyo3::prelude::*;
use rushlight::{Matrix, Shape, Solid};

use crate::fields::number;
use crate::material;

pub enum Shaped {
    Plain(Shape),
    Solid(Solid),
}

/// Its `_kind` says which of the other fields it has.
pub fn read(dataclass: &Bound<'_, PyAny>) -> PyResult<Shaped> {
    let members = || -> PyResult<Vec<_>> {
        dataclass.getattr("members")?.try_iter()?.map(|member| solid(&member?)).collect()
    };
    Ok(Shaped::Solid(match &*dataclass.getattr("_kind")?.extract::<String>()? {
        "lathe" => Solid::lathe(
            dataclass.call_method0("_points")?.extract::<Vec<[f64; 2]>>()?,
            dataclass.getattr("smooth")?.is_truthy()?,
        ),
        "union" => Solid::union(members()?),
        "intersection" => Solid::intersection(members()?),
        "difference" => Solid::difference(members()?),
        "member" => {
            // A union of one keeps the pose and the material that the shape has already.
            let whole = Solid::union([solid(&dataclass.getattr("shape")?)?]);
            let pose: Option<Matrix> = dataclass.call_method0("_rows")?.extract()?;
            let material: Option<Bound<'_, PyAny>> = dataclass.getattr("material")?.extract()?;
            let material = material.as_ref().map(material::read).transpose()?;
            material.iter().fold(pose.into_iter().fold(whole, Solid::pose), Solid::material)
        }
        kind => return plain(dataclass, kind).map(Shaped::Plain),
    }))
}

fn solid(dataclass: &Bound<'_, PyAny>) -> PyResult<Solid> {
    Ok(match read(dataclass)? {
        Shaped::Plain(shape) => shape.into(),
        Shaped::Solid(solid) => solid,
    })
}

fn plain(dataclass: &Bound<'_, PyAny>, kind: &str) -> PyResult<Shape> {
    let number = |name| number(dataclass, name);
    let (radius, height) = (|| number("radius"), || number("height"));
    let caps = || dataclass.getattr("caps")?.is_truthy();
    let sides = || dataclass.call_method0("_sides")?.extract();
    Ok(match kind {
        "sphere" => Shape::Sphere { radius: radius()? },
        "hemisphere" => Shape::Hemisphere { radius: radius()? },
        "box" => Shape::Box { size: sides()? },
        "rounded box" => Shape::RoundedBox { size: sides()?, rounding: number("rounding")? },
        "rectangle" => Shape::Rectangle { width: number("width")?, length: number("length")? },
        "disk" => Shape::Disk { radius: radius()? },
        "cylinder" => Shape::Cylinder { radius: radius()?, height: height()?, caps: caps()? },
        "cone" => Shape::Cone { radius: radius()?, height: height()?, caps: caps()? },
        "cut cone" => Shape::CutCone { bottom: number("bottom")?, top: number("top")?, height: height()? },
        "capsule" => Shape::Capsule { radius: radius()?, height: height()? },
        "torus" => Shape::Torus { radius: radius()?, tube: number("tube")? },
        _ => Shape::Plane,
    })
}
