//! The geometry and material at eight hits, and where new rays start from them.

use super::Shader;
use super::mesh_point::MeshPoint;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::{Form, Hits, Layout, Rays};

/// New rays start this far off a surface, as a share of the size of the numbers that located it.
/// It is about 16 rounding errors, so it holds at any scale.
const CLEARANCE: f32 = 1.0 / (1 << 20) as f32;

/// Lanes without a hit hold arbitrary values.
pub struct Surface<S: Simd> {
    /// Drawn back along the ray by the clearance, so that in a corner it is inside both walls.
    pub position: Vec3s<S>,
    /// The true normal, facing the ray.
    pub face: Vec3s<S>,
    /// The interpolated normal, on the same side.
    pub normal: Vec3s<S>,
    /// The normal that lights see: RT lights a glass mesh by its file's normal, even from behind.
    pub lit_normal: Vec3s<S>,
    /// Only where the ray came from outside the curve.
    bulge: Option<Vec3s<S>>,
    clearance: Floats<S>,
    pub diffuse: Vec3s<S>,
    pub specular: Vec3s<S>,
    pub emit: Vec3s<S>,
    pub reflect: Floats<S>,
    pub refract: Floats<S>,
    pub ior: Floats<S>,
}

impl Shader {
    /// `None` if no ray hit anything.
    ///
    /// Neighbouring rays mostly hit the same body, so it works on one body at a time and merges the lanes.
    #[inline(always)]
    pub fn surface<S: Simd>(&self, layout: &Layout, rays: &Rays<S>, hits: &Hits<S>) -> Option<Surface<S>> {
        let points = rays.at(hits.distance);
        let mut waiting = LaneSet::of(hits.found());
        let mut all: Option<Surface<S>> = None;
        while let Some(lane) = waiting.first() {
            let lanes = hits.body.simd_eq(hits.body[lane]);
            waiting.remove(LaneSet::of(lanes));
            let one = self.surface_of_body(
                layout,
                hits.body[lane] as usize,
                rays,
                points,
                hits.triangle & lanes.to_vector(),
            );
            all = Some(match all {
                Some(others) => Surface::select(lanes, one, others),
                None => one,
            });
        }
        let mut surface = all?;
        surface.clearance = (surface.clearance + rays.origin.magnitude() + points.magnitude()) * CLEARANCE;
        surface.position = points - rays.direction * surface.clearance;
        Some(surface)
    }

    #[inline(always)]
    fn surface_of_body<S: Simd>(
        &self,
        layout: &Layout,
        body: usize,
        rays: &Rays<S>,
        points: Vec3s<S>,
        triangles: Ints<S>,
    ) -> Surface<S> {
        let (simd, body) = (points.simd(), &layout.bodies[body]);
        let material = &self.materials[body.material];
        let (face, normal, lit_normal, bulge) = match &body.form {
            Form::Solid(solid) => {
                let outward = solid.normal(points);
                let face = outward.times_sign_of(-outward.dot(rays.direction));
                (face, face, face, None)
            }
            Form::Mesh(instance) => {
                let point = MeshPoint::new(simd, instance, triangles, &points, self.shading);
                let face = point.face.times_sign_of(-point.face.dot(rays.direction));
                let side = point.normal.dot(face);
                let normal = point.normal.times_sign_of(side);
                let lit_normal = if material.refract > 0.0 { point.normal } else { normal };
                (face, normal, lit_normal, Some(point.bulge.only(side.simd_gt(0.0))))
            }
        };
        Surface {
            position: points,
            face,
            normal,
            lit_normal,
            bulge,
            clearance: floats(simd, body.magnitude),
            diffuse: Vec3s::splat(simd, material.diffuse),
            specular: Vec3s::splat(simd, material.specular),
            emit: Vec3s::splat(simd, material.emit),
            reflect: floats(simd, material.reflect),
            refract: floats(simd, material.refract),
            ior: floats(simd, material.ior),
        }
    }
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    fn select(lanes: Mask<S>, yes: Self, no: Self) -> Self {
        let zero = Vec3s::zero(lanes.token());
        Self {
            position: yes.position,
            face: Vec3s::select(lanes, yes.face, no.face),
            normal: Vec3s::select(lanes, yes.normal, no.normal),
            lit_normal: Vec3s::select(lanes, yes.lit_normal, no.lit_normal),
            bulge: match (yes.bulge, no.bulge) {
                (None, None) => None,
                (yes, no) => Some(Vec3s::select(lanes, yes.unwrap_or(zero), no.unwrap_or(zero))),
            },
            clearance: lanes.select(yes.clearance, no.clearance),
            diffuse: Vec3s::select(lanes, yes.diffuse, no.diffuse),
            specular: Vec3s::select(lanes, yes.specular, no.specular),
            emit: Vec3s::select(lanes, yes.emit, no.emit),
            reflect: lanes.select(yes.reflect, no.reflect),
            refract: lanes.select(yes.refract, no.refract),
            ior: lanes.select(yes.ior, no.ior),
        }
    }

    /// Where a ray in this direction starts: clear of the surface, on the side that it leaves by.
    #[inline(always)]
    pub fn origin_toward(&self, direction: Vec3s<S>) -> Vec3s<S> {
        self.off_surface(self.face.dot(direction).simd_gt(0.0))
    }

    /// Where a shadow ray starts. Under grazing light that is on the curved surface which a coarse mesh
    /// stands for, or else its facets would shadow each other in steps.
    #[inline(always)]
    pub fn shadow_origin(&self, toward: Vec3s<S>) -> Vec3s<S> {
        let rise = self.face.dot(toward);
        let Some(bulge) = self.bulge else { return self.off_surface(rise.simd_gt(0.0)) };
        let is_lifted = self.normal.dot(toward).simd_gt(0.0) & bulge.magnitude().simd_gt(0.0);
        self.off_surface(rise.simd_gt(0.0) | is_lifted) + bulge * only(is_lifted, saturate(rise * -3.0 + 1.5))
    }

    #[inline(always)]
    fn off_surface(&self, near_side: Mask<S>) -> Vec3s<S> {
        // The far side needs twice as much, because the position was drawn back.
        self.position + self.face * near_side.select(self.clearance, self.clearance * -2.0)
    }
}
