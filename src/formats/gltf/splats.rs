//! `KHR_gaussian_splatting`: a primitive of points whose attributes make each a splat.

use super::buffers::Buffers;
use super::outcome::Outcome;
use super::schema::{GaussianSplatting, Primitive};
use crate::formats::splats::{MEAN_HARMONIC, RawSplat, SplatList};
use crate::geometry::Splats;
use crate::math::Vec3;

const PREFIX: &str = "KHR_gaussian_splatting:";

pub fn read(
    buffers: &Buffers<'_>,
    primitive: &Primitive,
    extension: &GaussianSplatting,
) -> Outcome<Option<Splats>> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
    if extension.kernel.as_deref().is_some_and(|kernel| kernel != "ellipse") {
        buffers.defects.warn("its splats have a kernel that is not known, and are drawn as ellipses");
    }
    let positions = buffers.raw_accessor(positions)?;
    let place = |name: &str| primitive.attributes.get(&format!("{PREFIX}{name}")).copied();
    // Floats take half the room of the accessors' numbers, of which there may be 59 for each splat.
    let floats = |name: &str, width: usize| -> Outcome<Vec<f32>> {
        let elements =
            buffers.raw_accessor(place(name).ok_or_else(|| format!("its splats lack {PREFIX}{name}"))?)?;
        if (elements.len(), elements.width) != (positions.len(), width) {
            return Err(format!(
                "{PREFIX}{name} must have {width} numbers for each of the {} positions",
                positions.len()
            ));
        }
        buffers.spend(elements.numbers.len())?;
        Ok(elements.numbers.iter().map(|&number| number as f32).collect())
    };
    let (rotations, scales, opacities) = (floats("ROTATION", 4)?, floats("SCALE", 3)?, floats("OPACITY", 1)?);
    let names = (1..=3)
        .flat_map(|degree| (0..=2 * degree).map(move |order| format!("SH_DEGREE_{degree}_COEF_{order}")));
    let harmonics = names
        .take_while(|name| place(name).is_some())
        .map(|name| floats(&name, 3))
        .collect::<Outcome<Vec<_>>>()?;
    let colours = floats("SH_DEGREE_0_COEF_0", 3)?;

    let mut list = SplatList::new(positions.len(), harmonics.len(), &buffers.defects, &buffers.budget)?;
    for number in 0..positions.len() {
        let splat = RawSplat {
            centre: positions.get(number).map(|at| at as f32).into(),
            rotation: rotations.as_chunks().0[number],
            log_scale: Vec3::from_slice(&scales[3 * number..]).abs().map(libm::logf),
            opacity: opacities[number],
            colour: Vec3::from_slice(&colours[3 * number..]) * MEAN_HARMONIC + 0.5,
        };
        list.add(number, splat, |coefficient, channel| harmonics[coefficient][3 * number + channel])?;
    }
    let is_linear = extension.color_space.as_deref().is_some_and(|space| space.starts_with("lin_"));
    Ok(list.finish().map(|splats| Splats { is_linear, ..splats }))
}
