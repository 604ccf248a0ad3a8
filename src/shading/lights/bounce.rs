//! An even light that stands for all that bounces about a room: radiosity's ambient term (Cohen et al., 1988).

use crate::math::{Bounds, DVec3, Vec3};
use crate::scene::{ColourParam, Material};
use crate::visibility::InstanceTable;

/// About this share of the light that leaves a surface meets another, even in a room, since rooms have openings.
const MOST_KEPT: f64 = 0.7;

/// `power` is the emitters' radiance times their area. The room is the box around all things, and each thing covers as
/// much of its walls as half of its own box would. One thing alone covers half, so only what is more than that counts. A
/// scene with an endless shape is no room.
pub fn bounced_radiance(power: Vec3, table: &InstanceTable, materials: &[Material]) -> Vec3 {
    let (mut room, mut area, mut reflecting) = (Bounds::EMPTY, 0.0, DVec3::ZERO);
    for instance in &table.instances {
        let Some(bounds) = instance.bounds else { return Vec3::ZERO };
        (room, area) = (room.union(bounds), area + bounds.half_area());
        reflecting += materials[instance.properties.material][ColourParam::Base].min(Vec3::ONE).as_dvec3()
            * bounds.half_area();
    }
    let walls = 2.0 * room.half_area();
    let enclosure = (2.0 * area / walls - 1.0).clamp(0.0, 1.0);
    // Coloured walls tint what is near them, so an even light that had all of their mean colour would look stained.
    let albedo = (reflecting + reflecting.element_sum() / 3.0) / (2.0 * area);
    let kept = albedo * (MOST_KEPT * enclosure);
    Some((power.as_dvec3() / walls * kept / (1.0 - kept)).as_vec3())
        .filter(|light| light.is_finite())
        .unwrap_or_default()
}
