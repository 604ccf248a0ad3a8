//! The geometry and material at eight hits, and where new rays start from them.

use super::Shader;
use super::chart::{Chart, Patch};
use super::mesh_point::MeshPoint;
use crate::job::Shading;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Material;
use crate::visibility::{Form, Hits, Instance, Layout, Rays};

/// New rays start this far off a surface, as a share of the size of the numbers that located it.
/// It is about 16 rounding errors, so it holds at any scale.
const CLEARANCE: f32 = 1.0 / (1 << 20) as f32;

/// Lanes without a hit hold arbitrary values.
#[derive(Clone, Copy)]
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
    /// Describes the hits in `surface`, which is too large to return, and says whether there is any.
    ///
    /// Neighbouring rays mostly hit the same body, so it works on one body at a time and merges the lanes.
    #[inline(always)]
    pub fn find_surface<S: Simd>(
        &self,
        layout: &Layout,
        rays: &Rays<S>,
        hits: &Hits<S>,
        surface: &mut Surface<S>,
    ) -> bool {
        let (mut waiting, mut earlier) = (LaneSet::of(hits.found()), None);
        while let Some(lane) = waiting.first() {
            let lanes = hits.body.simd_eq(hits.body[lane]);
            waiting.remove(LaneSet::of(lanes));
            let triangles = lanes.select(hits.triangle, ints(lanes.token(), hits.triangle[lane]));
            self.surface_of_body(
                layout,
                hits.body[lane] as usize,
                &Sight { rays, distance: hits.distance, triangles, lanes },
                surface,
            );
            if let Some(earlier) = &earlier {
                surface.take(!lanes, earlier);
            }
            if waiting.size() == 0 {
                surface.clearance =
                    (surface.clearance + rays.origin.magnitude() + surface.position.magnitude()) * CLEARANCE;
                surface.position = surface.position - rays.direction * surface.clearance;
                return true;
            }
            earlier = Some(*surface);
        }
        false
    }

    #[inline(always)]
    fn surface_of_body<S: Simd>(
        &self,
        layout: &Layout,
        number: usize,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let (simd, body) = (sight.distance.simd, &layout.bodies[number]);
        let material = &self.materials[body.material];
        surface.coat(material);
        (surface.clearance, surface.bulge) = (floats(simd, body.magnitude), None);
        surface.position = sight.rays.at(sight.distance);
        match &body.form {
            Form::Solid(solid) => {
                let outward = solid.normal(surface.position);
                let face = outward.times_sign_of(-outward.dot(sight.rays.direction));
                (surface.face, surface.normal, surface.lit_normal) = (face, face, face);
                if material.has_maps() {
                    self.map_primitive(simd, number, material, outward, sight, surface);
                }
            }
            Form::Mesh(instance) => self.mesh_surface(simd, material, instance, sight, surface),
        }
    }

    #[simd]
    fn map_primitive<S: Simd>(
        &self,
        simd: S,
        number: usize,
        material: &Material,
        outward: Vec3s<S>,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let chart = self.wrappings[number].chart(surface.position, outward);
        self.apply_maps(simd, material, chart, sight, surface);
    }

    #[simd]
    fn mesh_surface<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        instance: &Instance,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let (style, rays) = (&self.style, sight.rays);
        let point = MeshPoint::new(instance, sight.triangles, rays);
        let front = point.face();
        surface.face = front.times_sign_of(-front.dot(rays.direction));
        if style.has_rough_hits && style.shadows {
            surface.position = point.position();
        }
        let is_smooth = instance.mesh.has_normals && style.shading == Shading::Smooth;
        let own = if is_smooth { point.normal(front) } else { front };
        let side = own.dot(surface.face);
        surface.normal = own.times_sign_of(side);
        if is_smooth && style.shadows {
            surface.bulge = Some(point.bulge().only(side.simd_gt(0.0)));
        }
        if material.has_maps() {
            self.apply_maps(simd, material, point.chart(), sight, surface);
        }
        surface.lit_normal =
            if material.refract > 0.0 { surface.normal.times_sign_of(side) } else { surface.normal };
        if style.wireframe {
            let patch = Patch::new(front, rays.direction, style.footprint.width(rays, sight.distance));
            surface.ink(saturate(-point.edge_distance(&patch) + 1.0));
        }
    }

    #[inline(always)]
    fn apply_maps<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        chart: Chart<S>,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let chart = Chart { u: chart.u.times(material.repeat[0]), v: chart.v.times(material.repeat[1]) };
        let width = self.style.footprint.width(sight.rays, sight.distance) * self.style.sample_width;
        let lookup = chart.lookup(&Patch::new(surface.face, sight.rays.direction, width), sight.lanes);
        if let Some(texture) = &material.texture {
            surface.diffuse = surface.diffuse * lookup.colour(simd, texture);
        }
        if let Some(map) = &material.normal_map {
            surface.normal = chart.tilted(surface.normal, lookup.colour(simd, map));
            surface.lit_normal = surface.normal;
        }
    }
}

/// Rays, of which some hit one body.
struct Sight<'a, S: Simd> {
    rays: &'a Rays<S>,
    distance: Floats<S>,
    triangles: Ints<S>,
    lanes: Mask<S>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (vector, number) = (Vec3s::zero(simd), floats(simd, 0.0));
        Self {
            position: vector,
            face: vector,
            normal: vector,
            lit_normal: vector,
            bulge: None,
            clearance: number,
            diffuse: vector,
            specular: vector,
            emit: vector,
            reflect: number,
            refract: number,
            ior: number,
        }
    }

    #[inline(always)]
    fn coat(&mut self, material: &Material) {
        let simd = self.ior.simd;
        self.diffuse = Vec3s::splat(simd, material.diffuse);
        self.specular = Vec3s::splat(simd, material.specular);
        self.emit = Vec3s::splat(simd, material.emit);
        self.reflect = floats(simd, material.reflect);
        self.refract = floats(simd, material.refract);
        self.ior = floats(simd, material.ior);
    }

    /// Covers this share with a wireframe's line, which is dark on light colours and light on dark ones.
    #[inline(always)]
    fn ink(&mut self, share: Floats<S>) {
        let (simd, left) = (share.simd, -share + 1.0);
        let is_light = (self.diffuse + self.emit).largest().simd_gt(0.3);
        let ink = Vec3s::select(
            is_light,
            Vec3s::splat(simd, Vec3::splat(0.06)),
            Vec3s::splat(simd, Vec3::splat(0.85)),
        );
        self.emit = self.emit * left + ink * share;
        (self.diffuse, self.specular) = (self.diffuse * left, self.specular * left);
        (self.reflect, self.refract) = (self.reflect * left, self.refract * left);
    }

    #[inline(always)]
    fn take(&mut self, lanes: Mask<S>, other: &Self) {
        let (zero, yes, no) = (Vec3s::zero(lanes.token()), other, &*self);
        *self = Self {
            position: Vec3s::select(lanes, yes.position, no.position),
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
        };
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
