//! The light that reaches one point of a stage. Soft shadows are integrated numerically over the light's disk.

use super::geometry::StageGeometry;
use super::primitive::{Curve, EPSILON, Ray};
use super::viewpoint::Viewpoint;
use crate::math::{DVec2, DVec3, Vec3};
use crate::scene::stage::{Emission, Image, Light, ShadowCaster};

/// How many shadow rays sample the width of a light that has a size.
const SHADOW_RAYS: u32 = 128;
/// A sun is a lamp this far away.
const SUN_DISTANCE: f64 = 1e6;

pub struct LightQuery {
    light: Light,
    texture: Option<Image>,
    /// The opaque solid that encloses it. It lights only that solid's top.
    enclosing_solid: Option<i32>,
}

/// A point, and the highest caster that it lies on top of.
#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub point: DVec2,
    pub top: Option<&'a ShadowCaster>,
}

impl LightQuery {
    pub fn new(light: &Light, textures: &[Image], stage: &StageGeometry) -> Self {
        let position = DVec2::from(light.position);
        let touched = Viewpoint::new(stage, position, light.ignores).touched;
        let encloses = |&(index, caster): &(usize, &ShadowCaster)| {
            caster.contains(position)
                && casts_shadow_of(caster, light)
                && light.sun.is_none()
                && caster.spares_solid
                && caster.tint == Vec3::ZERO
                && caster.height >= light.height
                && touched.iter().all(|primitive| primitive.caster != index)
        };
        let enclosing_solid =
            stage.casters.iter().enumerate().rfind(encloses).map(|(_, caster)| caster.solid);
        Self { light: *light, texture: light.texture.map(|number| textures[number].clone()), enclosing_solid }
    }

    /// `stage` has the casters that cast shadows.
    pub fn light_at(&self, receiver @ Receiver { point, top }: Receiver<'_>, stage: &StageGeometry) -> DVec3 {
        let light = &self.light.as_lamp(point, SUN_DISTANCE);
        let (position, emission) = (DVec2::from(light.position), light.emission());
        let (offset, height) =
            (point - position, top.map(|top| top.height).filter(|height| height.is_finite()).unwrap_or(0.0));
        // The point right below the light has no direction, and counts as inside the cone.
        let emission = Emission { cone: emission.cone.filter(|_| offset.length_squared() > 0.0), ..emission };
        let irradiance = light.intensity
            * emission.irradiance([offset.x, offset.y, light.height - height], [0.0, 0.0, 1.0]);
        if irradiance == 0.0
            || self.enclosing_solid.is_some_and(|solid| top.is_none_or(|top| top.solid != solid))
        {
            return DVec3::ZERO;
        }
        let across = (-offset).normalize_or(DVec2::X).perp() * light.size;
        let rays = if light.size > 0.0 { SHADOW_RAYS } else { 1 };
        let (mut transmittance, mut area) = (DVec3::ZERO, 0.0);
        for offset in (0..rays).map(|ray| f64::from(2 * ray + 1) / f64::from(rays) - 1.0) {
            // Each ray is weighted by the height of its vertical strip of the disk.
            let strip = (1.0 - offset * offset).sqrt();
            transmittance += transmittance_to(position + across * offset, light, receiver, stage) * strip;
            area += strip;
        }
        let colour = self
            .texture
            .as_ref()
            .filter(|_| light.texture.is_some())
            .map_or(DVec3::ONE, |image| texel(image, light.texture_axes() * offset));
        Vec3::from(light.colour).as_dvec3() * colour * irradiance * transmittance / area
    }
}

fn casts_shadow_of(caster: &ShadowCaster, light: &Light) -> bool {
    light.casts_shadows && !caster.is_on_any(light.ignores)
}

/// The texel nearest to a place in the square from −½ to ½.
fn texel(image: &Image, place: DVec2) -> DVec3 {
    if place.abs().max_element() >= 0.5 {
        return DVec3::ZERO;
    }
    let DVec2 { x, y } = (place + 0.5) * DVec2::new(image.width().into(), image.height().into());
    let [rgb @ .., _] = image.texels().texel(x as usize, y as usize);
    DVec3::from(rgb.map(f64::from)) / 255.0
}

/// The RGB transmittance between a receiver and one `target` on the light.
fn transmittance_to(
    target: DVec2,
    light: &Light,
    Receiver { point, top }: Receiver<'_>,
    stage: &StageGeometry,
) -> DVec3 {
    let ((direction, length), z) =
        ((target - point).normalize_and_length(), top.map_or(0.0, |top| top.height.min(light.height)));
    let ray = Ray { origin: point, direction };
    let (mut transmittance, mut crossed, mut faded) = ([DVec3::ONE; 2], Vec::new(), 0.0_f64);
    stage.bvh.traverse(&ray, length, |primitive, t_max| {
        let caster = &stage.casters[primitive.caster];
        let is_own = top.is_some_and(|top| top.solid == caster.solid);
        if !casts_shadow_of(caster, light) || caster.height <= z || (is_own && caster.spares_solid) {
            return;
        }
        let is_exit = caster.is_boundary()
            && matches!(primitive.curve, Curve::Edge([from, to]) if (to - from).perp_dot(direction) < 0.0);
        // The ray climbs toward the light, so it clears a low caster beyond this distance.
        let cleared = length * ((caster.height - z) / (light.height - z)).min(1.0) - EPSILON;
        let distances = primitive.curve.intersect(&ray).into_iter().enumerate();
        for (side, distance) in distances.filter(|(_, distance)| *distance < cleared) {
            if is_exit {
                faded = faded.max(if is_own { (distance / caster.depth).min(1.0) } else { 0.0 });
            } else if !crossed.contains(&(caster.solid, caster.tint, side)) {
                crossed.push((caster.solid, caster.tint, side));
                transmittance[side] *= caster.tint.as_dvec3();
            }
        }
        if transmittance == [DVec3::ZERO; 2] {
            *t_max = -1.0;
        }
    });
    transmittance[0].max(transmittance[1]) * (1.0 - faded * faded * (3.0 - 2.0 * faded))
}
