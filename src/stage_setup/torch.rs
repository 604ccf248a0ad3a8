//! A light for one frame: how much of it reaches a pixel, and the shadows that it casts.

use super::shadow::{Casting, EVERYWHERE, Fence, NOWHERE, Shadow};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec2, Vec3, Vec3s};
use crate::scene::stage::{Blocker, Footing, Light};

#[derive(Default)]
pub struct Torch {
    pub position: DVec2,
    pub colour: Vec3,
    pub height: f32,
    pub size: f32,
    pub reach: f32,
    /// Around its cone.
    pub fence: Fence,
    /// For distances in the stage's units.
    pub falloff: [f32; 3],
    pub cone: Option<Cone>,
    /// The blocker that it is shut inside, which is all that it lights.
    pub captor: Option<i32>,
    /// The opaque ones first, nearest first. Then the tinted ones, blocker by blocker.
    pub shadows: Vec<Shadow>,
}

#[derive(Clone, Copy, Default)]
pub struct Cone {
    pub axis: Vec2,
    pub edge_cosine: f32,
    /// One over the difference of cosines across which the light fades.
    pub sharpness: f32,
}

impl Torch {
    pub fn light(&mut self, light: &Light, blockers: &[Blocker], (width, height): (u32, u32)) {
        let (position, [constant, linear, quadratic]) = (DVec2::from(light.position), light.falloff);
        let is_captor = |blocker: &Blocker| {
            let [low, high] = blocker.bounds;
            low.cmple(position).all()
                && high.cmpge(position).all()
                && blocker.tint == Vec3::ZERO
                && blocker.height >= light.height
                && blocker.contains(position)
        };
        let captor = blockers.iter().rposition(is_captor);
        let [low, high] = captor
            .map_or([DVec2::ZERO, DVec2::new(width.into(), height.into())], |captor| blockers[captor].bounds);
        let reach = light.reach().min((position - low).abs().max((position - high).abs()).length() + 1.0);

        self.position = position;
        self.colour = Vec3::from(light.colour) * light.intensity as f32;
        (self.height, self.size, self.reach) = (light.height as f32, light.size as f32, reach as f32);
        self.falloff = [constant, linear / light.radius, quadratic / light.radius / light.radius]
            .map(|term| term.min(1e20) as f32);
        self.captor = captor.map(|captor| captor as i32);
        self.aim(light);
        self.cast_shadows(light, blockers, reach);
    }

    fn aim(&mut self, light: &Light) {
        let axis = DVec2::from(light.direction).normalize_or_zero();
        self.cone = light.cone_cosines().map(|[core, edge]| Cone {
            axis: axis.as_vec2(),
            edge_cosine: edge as f32,
            sharpness: (core - edge).max(1e-7).recip() as f32,
        });
        let (sine, cosine) = libm::sincos(light.angle.to_radians());
        let side = |side: f64| {
            if light.angle <= 90.0 { (axis * sine + axis.perp() * (side * cosine), 0.0) } else { EVERYWHERE }
        };
        self.fence = Fence::new([side(1.0), side(-1.0), EVERYWHERE, EVERYWHERE], [NOWHERE; 4]);
    }

    fn cast_shadows(&mut self, light: &Light, blockers: &[Blocker], reach: f64) {
        let (position, range) = (self.position, (reach + light.size) * (reach + light.size));
        self.shadows.clear();
        for (owner, blocker) in blockers.iter().enumerate() {
            let gap = (blocker.bounds[0] - position).max(position - blocker.bounds[1]).max(DVec2::ZERO);
            if gap.length_squared() >= range || blocker.height == 0.0 || self.captor == Some(owner as i32) {
                continue;
            }
            let casting = Casting { light, blocker, owner, reach };
            match &blocker.footing {
                Footing::Circle { centre, radius } => {
                    self.shadows.push(casting.of_circle(centre - position, *radius))
                }
                Footing::Edges { edges, is_oriented, .. } => {
                    for [from, to] in edges.iter().map(|edge| edge.map(|end| end - position)) {
                        self.shadows.extend(casting.of_edge(from, to));
                        if !is_oriented {
                            self.shadows.extend(casting.of_edge(to, from));
                        }
                    }
                }
            }
        }
        self.shadows.sort_unstable_by_key(|shadow| {
            if shadow.tint == Vec3::ZERO { (0, shadow.distance.to_bits()) } else { (1, shadow.owner as u32) }
        });
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [self.position - f64::from(self.reach), self.position + f64::from(self.reach)]
    }

    #[inline(always)]
    pub fn glow(&self) -> Glow {
        Glow { height: self.height, reach: self.reach, falloff: self.falloff, cone: self.cone }
    }
}

/// What of a torch decides how bright it is at a pixel.
#[derive(Clone, Copy)]
pub struct Glow {
    height: f32,
    reach: f32,
    falloff: [f32; 3],
    cone: Option<Cone>,
}

impl Glow {
    /// The share of its colour that pixels with these normals get, shadows apart. They are measured from the light.
    #[inline(always)]
    pub fn strength<S: Simd>(&self, x: Floats<S>, y: Floats<S>, normal: Vec3s<S>) -> Floats<S> {
        let ([constant, linear, quadratic], across) = (self.falloff, x * x + y * y);
        let (squared, facing) =
            (across + self.height * self.height, normal.z * self.height - normal.x * x - normal.y * y);
        let distance = squared.sqrt();
        let mut strength =
            facing / (distance * (squared * quadratic + distance * linear + constant).max(1.0));
        if let Some(cone) = &self.cone {
            let inside = saturate(
                ((x * cone.axis.x + y * cone.axis.y) / across.sqrt() - cone.edge_cosine) * cone.sharpness,
            );
            strength *= inside * inside * (inside * -2.0 + 3.0);
        }
        only(facing.simd_gt(0.0) & across.simd_lt(self.reach * self.reach), strength)
    }
}
