//! A 2D light prepared for one frame: its emission in `f32`, and the shadows that it casts.

use super::shadow::{EVERYWHERE, HalfPlanes, NOWHERE, Shadow, ShadowBuilder};
use crate::budget::{Budget, Meter, Refusal};
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Emission, Footprint, Light, ShadowCaster};

#[derive(Default)]
pub struct Light2d {
    pub position: DVec2,
    pub colour: Vec3,
    pub emission: Emission<f32>,
    /// The radius of the source; 0 for a point light.
    pub size: f32,
    /// Half-planes that bound its cone.
    pub cone_bounds: HalfPlanes,
    /// The index of the opaque caster that encloses it. It lights only that caster's pixels.
    pub enclosing_caster: Option<i32>,
    /// Opaque shadows first, nearest first. Then the tinted ones, grouped by caster.
    pub shadows: Vec<Shadow>,
}

impl Light2d {
    pub fn prepare(
        &mut self,
        light: &Light,
        casters: &[ShadowCaster],
        (width, height): (u32, u32),
        budget: &Budget,
    ) -> Result<(), Refusal> {
        let position = DVec2::from(light.position);
        let encloses = |caster: &ShadowCaster| {
            let [low, high] = caster.bounds;
            low.cmple(position).all()
                && high.cmpge(position).all()
                && caster.tint == Vec3::ZERO
                && caster.height >= light.height
                && caster.contains(position)
        };
        let enclosing_caster = casters.iter().rposition(encloses);
        let [low, high] = enclosing_caster
            .map_or([DVec2::ZERO, DVec2::new(width.into(), height.into())], |enclosing_caster| {
                casters[enclosing_caster].bounds
            });
        let emission = light.emission();
        // Nothing lies beyond the far corner of the stage, or of the enclosing caster.
        let range = emission.range.min((position - low).abs().max((position - high).abs()).length() + 1.0);

        self.position = position;
        self.colour = Vec3::from(light.colour) * light.intensity as f32;
        self.emission = Emission { range, ..emission }.as_f32();
        self.size = light.size as f32;
        self.enclosing_caster = enclosing_caster.map(|enclosing_caster| enclosing_caster as i32);
        self.bound_cone(light);
        self.cast_shadows(light, casters, range, &mut Meter::new(budget, "the shadows"))
    }

    fn bound_cone(&mut self, light: &Light) {
        let axis = DVec2::from(light.direction).normalize_or_zero();
        let (sine, cosine) = libm::sincos(light.angle.to_radians());
        let side = |side: f64| {
            if light.angle <= 90.0 { (axis * sine + axis.perp() * (side * cosine), 0.0) } else { EVERYWHERE }
        };
        self.cone_bounds = HalfPlanes::new([side(1.0), side(-1.0), EVERYWHERE, EVERYWHERE], [NOWHERE; 4]);
    }

    /// Stops soon after there are more than a whole stage may have.
    fn cast_shadows(
        &mut self,
        light: &Light,
        casters: &[ShadowCaster],
        range: f64,
        meter: &mut Meter,
    ) -> Result<(), Refusal> {
        let (position, limit_squared) = (self.position, (range + light.size) * (range + light.size));
        self.shadows.clear();
        for (caster_id, caster) in casters.iter().enumerate() {
            let gap = (caster.bounds[0] - position).max(position - caster.bounds[1]).max(DVec2::ZERO);
            if gap.length_squared() >= limit_squared
                || caster.height == 0.0
                || self.enclosing_caster == Some(caster_id as i32)
            {
                continue;
            }
            let builder = ShadowBuilder { light, caster, caster_id, range };
            match &caster.footprint {
                Footprint::Circle { centre, radius } => {
                    self.shadows.push(builder.of_circle(centre - position, *radius))
                }
                Footprint::Edges { edges, is_oriented, .. } => {
                    for [from, to] in edges.iter().map(|edge| edge.map(|end| end - position)) {
                        let before = self.shadows.len();
                        self.shadows.extend(builder.of_edge(from, to));
                        if !is_oriented {
                            self.shadows.extend(builder.of_edge(to, from));
                        }
                        meter.add(size_of_val(&self.shadows[before..]))?;
                        if self.shadows.len() > limits::STAGE_SHADOWS {
                            return Ok(());
                        }
                    }
                }
            }
        }
        self.shadows.sort_unstable_by_key(|shadow| {
            if shadow.tint == Vec3::ZERO {
                (0, shadow.distance.to_bits())
            } else {
                (1, shadow.caster_id as u32)
            }
        });
        Ok(())
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [self.position - f64::from(self.emission.range), self.position + f64::from(self.emission.range)]
    }
}
