//! The geometry and material at eight hits, and where new rays start from them.

use super::Shader;
use super::chart::{Chart, Patch};
use super::mesh_point::MeshPoint;
use crate::job::Shading;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Material;
use crate::visibility::{Body, Form, Hits, Instance, Layout, Rays};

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
        let mut waiting = LaneSet::of(hits.found());
        let mut surface = self.next_surface(layout, rays, hits, waiting.first()?, &mut waiting).0;
        while let Some(lane) = waiting.first() {
            let (next, lanes) = self.next_surface(layout, rays, hits, lane, &mut waiting);
            surface = Surface::select(lanes, next, surface);
        }
        surface.clearance =
            (surface.clearance + rays.origin.magnitude() + surface.position.magnitude()) * CLEARANCE;
        surface.position = surface.position - rays.direction * surface.clearance;
        Some(surface)
    }

    /// The surface of the body that one lane hit, and all the lanes that hit it.
    #[inline(always)]
    fn next_surface<S: Simd>(
        &self,
        layout: &Layout,
        rays: &Rays<S>,
        hits: &Hits<S>,
        lane: usize,
        waiting: &mut LaneSet,
    ) -> (Surface<S>, Mask<S>) {
        let (simd, number) = (hits.body.simd, hits.body[lane]);
        let (body, lanes) = (&layout.bodies[number as usize], hits.body.simd_eq(number));
        waiting.remove(LaneSet::of(lanes));
        let (material, sight) =
            (&self.materials[body.material], Sight { rays, distance: hits.distance, lanes });
        let surface = match &body.form {
            Form::Solid(solid) => {
                let points = rays.at(hits.distance);
                let outward = solid.normal(points);
                let mut surface = Surface::plain(
                    body,
                    material,
                    points,
                    outward.times_sign_of(-outward.dot(rays.direction)),
                );
                if material.has_maps() {
                    self.map_primitive(simd, number as usize, material, outward, &sight, &mut surface);
                }
                surface
            }
            Form::Mesh(instance) => {
                let triangles = lanes.select(hits.triangle, ints(simd, hits.triangle[lane]));
                self.mesh_surface(simd, body, instance, triangles, &sight)
            }
        };
        (surface, lanes)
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
        body: &Body,
        instance: &Instance,
        triangles: Ints<S>,
        sight: &Sight<'_, S>,
    ) -> Surface<S> {
        let (material, style, rays) = (&self.materials[body.material], &self.style, sight.rays);
        let point = MeshPoint::new(instance, triangles, rays);
        let front = point.face();
        let position =
            if style.has_rough_hits && style.shadows { point.position() } else { rays.at(sight.distance) };
        let mut surface =
            Surface::plain(body, material, position, front.times_sign_of(-front.dot(rays.direction)));
        let is_smooth = instance.mesh.has_normals && style.shading == Shading::Smooth;
        let own = if is_smooth { point.normal(front) } else { front };
        let side = own.dot(surface.face);
        surface.normal = own.times_sign_of(side);
        if is_smooth && style.shadows {
            surface.bulge = Some(point.bulge().only(side.simd_gt(0.0)));
        }
        if material.has_maps() {
            self.apply_maps(simd, material, point.chart(), sight, &mut surface);
        }
        surface.lit_normal =
            if material.refract > 0.0 { surface.normal.times_sign_of(side) } else { surface.normal };
        if style.wireframe {
            let patch = Patch::new(front, rays.direction, style.footprint.width(rays, sight.distance));
            surface.ink(saturate(-point.edge_distance(&patch) + 1.0));
        }
        surface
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
    lanes: Mask<S>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    fn plain(body: &Body, material: &Material, position: Vec3s<S>, face: Vec3s<S>) -> Self {
        let simd = position.simd();
        Self {
            position,
            face,
            normal: face,
            lit_normal: face,
            bulge: None,
            clearance: floats(simd, body.magnitude),
            diffuse: Vec3s::splat(simd, material.diffuse),
            specular: Vec3s::splat(simd, material.specular),
            emit: Vec3s::splat(simd, material.emit),
            reflect: floats(simd, material.reflect),
            refract: floats(simd, material.refract),
            ior: floats(simd, material.ior),
        }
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
    fn select(lanes: Mask<S>, yes: Self, no: Self) -> Self {
        let zero = Vec3s::zero(lanes.token());
        Self {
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
