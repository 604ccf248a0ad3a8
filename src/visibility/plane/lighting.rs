//! The light that reaches one point of a flat floor. Soft shadows are integrated numerically over the light's disk.

use super::geometry::StageGeometry;
use super::primitive::{EPSILON, Ray};
use super::viewpoint::Viewpoint;
use crate::math::{DVec2, DVec3, Vec3};
use crate::scene::stage::{Emission, Light, ShadowCaster};

/// How many shadow rays sample the width of a light that has a size.
const SHADOW_RAYS: u32 = 128;

pub struct LightQuery {
    light: Light,
    emission: Emission<f64>,
    /// The indices of the opaque casters that enclose it. It lights only points inside all of them.
    enclosures: Vec<usize>,
}

impl LightQuery {
    pub fn new(light: &Light, stage: &StageGeometry) -> Self {
        let position = DVec2::from(light.position);
        let touched = Viewpoint::new(stage, position).touched;
        let encloses = |&index: &usize| {
            let caster = &stage.casters[index];
            contains(caster, position)
                && caster.tint == Vec3::ZERO
                && caster.height >= light.height
                && touched.iter().all(|primitive| primitive.caster != index)
        };
        Self {
            light: *light,
            emission: light.emission(),
            enclosures: (0..stage.casters.len()).filter(encloses).collect(),
        }
    }

    pub fn light_at(&self, point: DVec2, stage: &StageGeometry) -> DVec3 {
        let (light, position) = (&self.light, DVec2::from(self.light.position));
        let irradiance = self.irradiance(point - position);
        if irradiance == 0.0 || !self.enclosures.iter().all(|&index| contains(&stage.casters[index], point)) {
            return DVec3::ZERO;
        }
        let across = (position - point).normalize_or(DVec2::X).perp() * light.size;
        let rays = if light.size > 0.0 { SHADOW_RAYS } else { 1 };
        let (mut transmittance, mut area) = (DVec3::ZERO, 0.0);
        for offset in (0..rays).map(|ray| f64::from(2 * ray + 1) / f64::from(rays) - 1.0) {
            // Each ray is weighted by the height of its vertical strip of the disk.
            let strip = (1.0 - offset * offset).sqrt();
            transmittance += self.transmittance(point, position + across * offset, stage) * strip;
            area += strip;
        }
        Vec3::from(light.colour).as_dvec3() * irradiance * transmittance / area
    }

    /// The unshadowed irradiance of flat floor at this offset from the light.
    fn irradiance(&self, offset: DVec2) -> f64 {
        // The point right below the light has no direction, and counts as inside the cone.
        let cone = self.emission.cone.filter(|_| offset.length_squared() > 0.0);
        let emission = Emission { cone, ..self.emission };
        self.light.intensity * emission.irradiance(offset.x, offset.y, [0.0, 0.0, 1.0])
    }

    /// The RGB transmittance between `point` and one `target` on the light.
    fn transmittance(&self, point: DVec2, target: DVec2, stage: &StageGeometry) -> DVec3 {
        let (direction, length) = (target - point).normalize_and_length();
        let ray = Ray { origin: point, direction };
        let (mut transmittance, mut crossed) = ([DVec3::ONE; 2], Vec::new());
        stage.bvh.traverse(&ray, length, |primitive, t_max| {
            let caster = &stage.casters[primitive.caster];
            // The ray climbs toward the light, so it clears a low caster beyond this distance.
            let cleared = length * (caster.height / self.light.height).min(1.0) - EPSILON;
            for (side, distance) in primitive.curve.intersect(&ray).into_iter().enumerate() {
                if distance < cleared && !crossed.contains(&(primitive.caster, side)) {
                    crossed.push((primitive.caster, side));
                    if !contains(caster, point) {
                        transmittance[side] *= caster.tint.as_dvec3();
                    }
                }
            }
            if transmittance == [DVec3::ZERO; 2] {
                *t_max = -1.0;
            }
        });
        transmittance[0].max(transmittance[1])
    }
}

fn contains(caster: &ShadowCaster, point: DVec2) -> bool {
    point.cmpge(caster.bounds[0]).all() && point.cmple(caster.bounds[1]).all() && caster.contains(point)
}
