//! The geometry and material at eight hits, and where new rays start from them.

use super::chart::Patch;
use super::facets::Facets;
use super::maps::Mapping;
use super::mesh_point::MeshPoint;
use super::{Finish, Lit, Shader};
use crate::job::Shading;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::tone::encoded;
use crate::scene::{Material, Share};
use crate::visibility::{Form, Hits, Instance, Layout, Rays};

/// New rays start this far off a surface, as a share of the size of the numbers that located it.
/// It is about 16 rounding errors, so it holds at any scale.
const CLEARANCE: f32 = 1.0 / (1 << 20) as f32;
const OVERLAPPED: usize = 2;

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
    /// Only in a layered frame.
    pub finish: Option<Finish<S>>,
}

impl Shader {
    /// Gives each group its surface, and says whether any has a hit.
    ///
    /// From a triangle's number to its normal is one long chain of waits. Taking a few groups through each step
    /// before the next lets the processor overlap them.
    #[simd]
    pub fn find_surfaces<S: Simd>(&self, simd: S, layout: &Layout, groups: &mut [Lit<S>]) -> bool {
        let (mut has_hits, mut facets) = (false, [Facets::blank(simd); OVERLAPPED]);
        for groups in groups.chunks_mut(OVERLAPPED) {
            let mut instances = [None; OVERLAPPED];
            for ((facets, found), Lit { rays, hits, .. }) in
                facets.iter_mut().zip(&mut instances).zip(&*groups)
            {
                let Some(lane) = LaneSet::of(hits.found()).first() else { continue };
                let sight = Sight::new(rays, hits, lane);
                if let Form::Mesh(instance) = &layout.bodies[sight.body].form {
                    facets.gather(&instance.mesh, sight.triangles);
                    *found = Some(instance);
                }
            }
            for ((facets, instance), Lit { rays, .. }) in facets.iter_mut().zip(instances).zip(&*groups) {
                if let Some(instance) = instance {
                    facets.meet(&instance.rays_in_mesh(rays));
                }
            }
            for (facets, Lit { rays, hits, surface, .. }) in facets.iter().zip(groups) {
                has_hits |= self.describe(layout, rays, hits, Some(facets), surface);
            }
        }
        has_hits
    }

    /// Describes one group's hits in `surface`, which is too large to return, and says whether there is any.
    #[simd]
    pub fn find_surface<S: Simd>(
        &self,
        _simd: S,
        layout: &Layout,
        rays: &Rays<S>,
        hits: &Hits<S>,
        surface: &mut Surface<S>,
    ) -> bool {
        self.describe(layout, rays, hits, None, surface)
    }

    /// Neighbouring rays mostly hit the same body, so it works on one body at a time and merges the lanes.
    /// `facets` are those of the first, if it is a mesh and they are known.
    #[inline(always)]
    fn describe<S: Simd>(
        &self,
        layout: &Layout,
        rays: &Rays<S>,
        hits: &Hits<S>,
        mut facets: Option<&Facets<S>>,
        surface: &mut Surface<S>,
    ) -> bool {
        if !hits.found().any_true() {
            return false;
        }
        let (mut waiting, mut spare, mut is_first) = (LaneSet::of(hits.found()), None, true);
        while let Some(lane) = waiting.first() {
            let sight = Sight::new(rays, hits, lane);
            waiting.remove(LaneSet::of(sight.lanes));
            if !is_first && spare.is_none() {
                spare = Some(Surface::blank(hits.body.simd));
            }
            self.surface_of_body(layout, &sight, facets.take(), spare.as_mut().unwrap_or(surface));
            if let Some(other) = &spare {
                surface.take(sight.lanes, other);
            }
            is_first = false;
        }
        surface.clearance =
            (surface.clearance + rays.origin.magnitude() + surface.position.magnitude()) * CLEARANCE;
        surface.position = surface.position - rays.direction * surface.clearance;
        true
    }

    #[inline(always)]
    fn surface_of_body<S: Simd>(
        &self,
        layout: &Layout,
        sight: &Sight<'_, S>,
        facets: Option<&Facets<S>>,
        surface: &mut Surface<S>,
    ) {
        let (simd, body) = (sight.distance.simd, &layout.bodies[sight.body]);
        let material = &self.materials[body.material];
        surface.coat(material);
        (surface.clearance, surface.bulge) = (floats(simd, body.magnitude), None);
        surface.position = sight.rays.at(sight.distance);
        if self.style.is_layered {
            surface.finish = Some(Finish::new(simd, material));
        }
        match (&body.form, facets) {
            (Form::Solid(solid), _) => {
                let outward = solid.normal(surface.position);
                let face = outward.times_sign_of(-outward.dot(sight.rays.direction));
                (surface.face, surface.normal, surface.lit_normal) = (face, face, face);
                if material.has_maps() || self.style.is_layered {
                    self.finish_primitive(simd, material, outward, sight, surface);
                }
            }
            (Form::Mesh(instance), Some(facets)) => {
                self.mesh_surface(
                    simd,
                    material,
                    &MeshPoint { instance, triangles: sight.triangles, facets },
                    sight,
                    surface,
                );
            }
            (Form::Mesh(instance), None) => self.find_mesh_surface(simd, material, instance, sight, surface),
        }
    }

    #[simd]
    fn finish_primitive<S: Simd>(
        &self,
        _simd: S,
        material: &Material,
        outward: Vec3s<S>,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let side = outward.dot(surface.face);
        if material.has_maps() {
            let (chart, patch) =
                (self.wrappings[sight.body].chart(surface.position, outward), self.patch(surface, sight));
            surface.normal = outward;
            self.apply_maps(
                material,
                &Mapping { chart, second_chart: None, axes: None, patch, lanes: sight.lanes },
                surface,
            );
            surface.normal = surface.normal.times_sign_of(side);
            surface.lit_normal = surface.normal;
        }
        surface.settle(material, surface.face, side);
    }

    #[simd]
    fn find_mesh_surface<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        instance: &Instance,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let (mut facets, triangles) = (Facets::blank(simd), sight.triangles);
        facets.gather(&instance.mesh, triangles);
        facets.meet(&instance.rays_in_mesh(sight.rays));
        self.mesh_surface(
            simd,
            material,
            &MeshPoint { instance, triangles, facets: &facets },
            sight,
            surface,
        );
    }

    #[simd]
    fn mesh_surface<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        point: &MeshPoint<'_, S>,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let (style, rays, instance) = (&self.style, sight.rays, point.instance);
        let front = point.face();
        let facing = -front.dot(rays.direction);
        surface.face = front.times_sign_of(facing);
        if style.has_rough_hits {
            surface.position = point.position();
        }
        let is_smooth = instance.mesh.has_normals && style.shading == Shading::Smooth;
        let own = if is_smooth { point.normal(front) } else { front };
        let side = own.dot(surface.face);
        if is_smooth && style.shadows {
            surface.bulge = Some(point.bulge().only(side.simd_gt(0.0)));
        }
        surface.normal = own;
        if material.has_maps() {
            self.apply_maps(material, &point.mapping(own, self.patch(surface, sight), sight.lanes), surface);
        }
        if !instance.mesh.colours.is_empty() {
            let (colour, alpha) = point.interpolated(simd, &instance.mesh.colours);
            surface.diffuse = surface.diffuse * if style.is_linear { colour } else { encoded(colour) };
            if let Some(finish) = &mut surface.finish {
                finish.scale(Share::Opacity, alpha);
            }
        }
        let unturned = surface.normal;
        surface.normal = unturned.times_sign_of(side);
        surface.lit_normal = if material.refract > 0.0 { unturned } else { surface.normal };
        surface.settle(material, own.times_sign_of(side), facing);
        if style.wireframe {
            let patch = Patch::new(front, rays.direction, style.footprint.width(rays, sight.distance));
            surface.ink(saturate(-point.edge_distance(&patch) + 1.0), style.is_linear);
        }
    }

    #[inline(always)]
    fn patch<S: Simd>(&self, surface: &Surface<S>, sight: &Sight<'_, S>) -> Patch<S> {
        let width = self.style.footprint.width(sight.rays, sight.distance) * self.style.sample_width;
        Patch::new(surface.face, sight.rays.direction, width)
    }
}

/// Rays, of which some hit one body.
struct Sight<'a, S: Simd> {
    rays: &'a Rays<S>,
    body: usize,
    distance: Floats<S>,
    triangles: Ints<S>,
    lanes: Mask<S>,
}

impl<'a, S: Simd> Sight<'a, S> {
    /// Of the body that this lane hits.
    #[inline(always)]
    fn new(rays: &'a Rays<S>, hits: &Hits<S>, lane: usize) -> Self {
        let lanes = hits.body.simd_eq(hits.body[lane]);
        let triangles = lanes.select(hits.triangle, ints(lanes.token(), hits.triangle[lane]));
        Self { rays, body: hits.body[lane] as usize, distance: hits.distance, triangles, lanes }
    }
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
            finish: None,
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

    /// Completes the finish, once the maps have been applied. `facing` is positive on the front.
    #[inline(always)]
    fn settle(&mut self, material: &Material, smooth_normal: Vec3s<S>, facing: Floats<S>) {
        let Some(finish) = &mut self.finish else { return };
        finish.smooth_normal = smooth_normal;
        finish.settle(material.alpha, facing.simd_ge(0.0));
        if material.physical.is_some_and(|physical| physical.is_unlit) {
            (self.emit, self.diffuse) = (self.diffuse, Vec3s::zero(facing.simd));
            for share in [Share::Metallic, Share::Specular, Share::Clearcoat] {
                finish.scale(share, floats(facing.simd, 0.0));
            }
        } else if material.is_one_sided {
            self.emit = self.emit.only(finish.is_front());
        }
    }

    /// Covers this share with a wireframe's line, which is dark on light colours and light on dark ones.
    #[inline(always)]
    fn ink(&mut self, share: Floats<S>, is_linear: bool) {
        let (simd, left) = (share.simd, -share + 1.0);
        let [dark, middle, light] = if is_linear { [0.005, 0.07, 0.7] } else { [0.06, 0.3, 0.85] };
        let is_light = (self.diffuse + self.emit).largest().simd_gt(middle);
        let ink = Vec3s::splat(simd, Vec3::ONE) * is_light.select(floats(simd, dark), floats(simd, light));
        self.emit = self.emit * left + ink * share;
        (self.diffuse, self.specular) = (self.diffuse * left, self.specular * left);
        (self.reflect, self.refract) = (self.reflect * left, self.refract * left);
    }

    #[inline(always)]
    fn take(&mut self, lanes: Mask<S>, other: &Self) {
        let zero = Vec3s::zero(lanes.token());
        if self.bulge.is_some() || other.bulge.is_some() {
            self.bulge = Some(Vec3s::select(lanes, other.bulge.unwrap_or(zero), self.bulge.unwrap_or(zero)));
        }
        self.position = Vec3s::select(lanes, other.position, self.position);
        self.face = Vec3s::select(lanes, other.face, self.face);
        self.normal = Vec3s::select(lanes, other.normal, self.normal);
        self.lit_normal = Vec3s::select(lanes, other.lit_normal, self.lit_normal);
        self.clearance = lanes.select(other.clearance, self.clearance);
        self.diffuse = Vec3s::select(lanes, other.diffuse, self.diffuse);
        self.specular = Vec3s::select(lanes, other.specular, self.specular);
        self.emit = Vec3s::select(lanes, other.emit, self.emit);
        self.reflect = lanes.select(other.reflect, self.reflect);
        self.refract = lanes.select(other.refract, self.refract);
        self.ior = lanes.select(other.ior, self.ior);
        if let (Some(finish), Some(other)) = (&mut self.finish, &other.finish) {
            finish.take(lanes, other);
        }
    }

    /// The normal to mirror rays in. Near a smooth mesh's outline, its own would send them into the surface.
    #[inline(always)]
    pub fn mirror_normal(&self, incoming: Vec3s<S>) -> Vec3s<S> {
        Vec3s::select(incoming.reflected(self.normal).dot(self.face).simd_gt(0.0), self.normal, self.face)
    }

    #[inline(always)]
    pub fn leaving(&self, direction: Vec3s<S>) -> Rays<S> {
        // One Newton step toward length 1 stops rounding errors from growing bounce by bounce.
        let direction = direction * (direction.length_squared() * -0.5 + 1.5);
        Rays { origin: self.origin_toward(direction), direction }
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
