//! From hits to their surfaces.

use super::chart::Patch;
use super::facets::Facets;
use super::maps::Mapping;
use super::mesh_point::MeshPoint;
use super::{Finish, Lit, Shader, Surface};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::picture::tone::encoded;
use crate::scene::{Material, Share};
use crate::settings::Shading;
use crate::visibility::{Hits, InstanceTable, PlacedGeometry, PlacedMesh, Rays};

/// New rays start this far off a surface, as a share of the size of the numbers that located it.
/// It is about 16 rounding errors, so it holds at any scale.
const CLEARANCE: f32 = 1.0 / (1 << 20) as f32;
/// More groups at once gain nothing.
const OVERLAPPED: usize = 2;

impl Shader {
    /// Gives each group its surface, and says whether any has a hit.
    ///
    /// From a triangle's number to its normal is one long chain of waits. Taking a few groups through each step
    /// before the next lets the processor overlap them.
    #[simd]
    pub fn find_surfaces<S: Simd>(&self, simd: S, table: &InstanceTable, groups: &mut [Lit<S>]) -> bool {
        let (mut has_hits, mut facets) = (false, [Facets::blank(simd); OVERLAPPED]);
        for groups in groups.chunks_mut(OVERLAPPED) {
            let mut instances = [None; OVERLAPPED];
            for ((facets, found), Lit { rays, hits, .. }) in
                facets.iter_mut().zip(&mut instances).zip(&*groups)
            {
                let Some(lane) = LaneSet::of(hits.found()).first() else { continue };
                let sight = Sight::new(rays, hits, lane);
                if let PlacedGeometry::Mesh(placed) = &table.instances[sight.instance].geometry {
                    facets.gather(&placed.mesh, sight.triangles);
                    *found = Some(placed);
                }
            }
            for ((facets, placed), Lit { rays, .. }) in facets.iter_mut().zip(instances).zip(&*groups) {
                if let Some(placed) = placed {
                    facets.meet(&placed.rays_to_object(rays));
                }
            }
            for (facets, Lit { rays, hits, surface, .. }) in facets.iter().zip(groups) {
                has_hits |= self.describe(table, rays, hits, Some(facets), surface);
            }
        }
        has_hits
    }

    /// Describes one group's hits in `surface`, which is too large to return, and says whether there is any.
    #[simd]
    pub fn find_surface<S: Simd>(
        &self,
        _simd: S,
        table: &InstanceTable,
        rays: &Rays<S>,
        hits: &Hits<S>,
        surface: &mut Surface<S>,
    ) -> bool {
        self.describe(table, rays, hits, None, surface)
    }

    /// Neighbouring rays mostly hit the same body, so it works on one body at a time and merges the lanes.
    /// `facets` are those of the first, if it is a mesh and they are known.
    #[inline(always)]
    fn describe<S: Simd>(
        &self,
        table: &InstanceTable,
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
                spare = Some(Surface::blank(hits.instance.simd));
            }
            self.surface_of_body(table, &sight, facets.take(), spare.as_mut().unwrap_or(surface));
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
        table: &InstanceTable,
        sight: &Sight<'_, S>,
        facets: Option<&Facets<S>>,
        surface: &mut Surface<S>,
    ) {
        let (simd, instance) = (sight.distance.simd, &table.instances[sight.instance]);
        let material = &self.materials[instance.material];
        surface.coat(material);
        (surface.clearance, surface.bulge) = (floats(simd, instance.magnitude), None);
        surface.position = sight.rays.at(sight.distance);
        if self.style.is_layered {
            surface.finish = Some(Finish::new(simd, material));
        }
        match (&instance.geometry, facets) {
            (PlacedGeometry::Primitive(solid), _) => {
                let outward = solid.normal(surface.position);
                let face = outward.times_sign_of(-outward.dot(sight.rays.direction));
                (surface.face, surface.normal, surface.lit_normal) = (face, face, face);
                if material.has_maps() || self.style.is_layered {
                    self.finish_primitive(simd, material, outward, sight, surface);
                }
            }
            (PlacedGeometry::Mesh(placed), Some(facets)) => {
                let point = MeshPoint { placed, triangles: sight.triangles, facets };
                self.mesh_surface(simd, material, &point, sight, surface);
            }
            (PlacedGeometry::Mesh(placed), None) => {
                self.find_mesh_surface(simd, material, placed, sight, surface)
            }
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
                (self.wrappings[sight.instance].chart(surface.position, outward), self.patch(surface, sight));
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
        placed: &PlacedMesh,
        sight: &Sight<'_, S>,
        surface: &mut Surface<S>,
    ) {
        let (mut facets, triangles) = (Facets::blank(simd), sight.triangles);
        facets.gather(&placed.mesh, triangles);
        facets.meet(&placed.rays_to_object(sight.rays));
        let point = MeshPoint { placed, triangles, facets: &facets };
        self.mesh_surface(simd, material, &point, sight, surface);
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
        let (style, rays, placed) = (&self.style, sight.rays, point.placed);
        let front = point.face();
        let facing = -front.dot(rays.direction);
        surface.face = front.times_sign_of(facing);
        if style.has_rough_hits {
            surface.position = point.position();
        }
        let is_smooth = placed.mesh.has_normals && style.shading == Shading::Smooth;
        let own = if is_smooth { point.normal(front) } else { front };
        let side = own.dot(surface.face);
        if is_smooth && style.shadows {
            surface.bulge = Some(point.bulge().only(side.simd_gt(0.0)));
        }
        surface.normal = own;
        if material.has_maps() {
            self.apply_maps(material, &point.mapping(own, self.patch(surface, sight), sight.lanes), surface);
        }
        if !placed.mesh.colours.is_empty() {
            let (colour, alpha) = point.interpolated(simd, &placed.mesh.colours);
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
            let patch = Patch::new(front, rays.direction, style.ray_cone.width(rays, sight.distance));
            surface.ink(saturate(-point.edge_distance(&patch) + 1.0), style.is_linear);
        }
    }

    #[inline(always)]
    fn patch<S: Simd>(&self, surface: &Surface<S>, sight: &Sight<'_, S>) -> Patch<S> {
        let width = self.style.ray_cone.width(sight.rays, sight.distance) * self.style.sample_width;
        Patch::new(surface.face, sight.rays.direction, width)
    }
}

/// Rays, of which some hit one body.
struct Sight<'a, S: Simd> {
    rays: &'a Rays<S>,
    instance: usize,
    distance: Floats<S>,
    triangles: Ints<S>,
    lanes: Mask<S>,
}

impl<'a, S: Simd> Sight<'a, S> {
    /// Of the body that this lane hits.
    #[inline(always)]
    fn new(rays: &'a Rays<S>, hits: &Hits<S>, lane: usize) -> Self {
        let lanes = hits.instance.simd_eq(hits.instance[lane]);
        let triangles = lanes.select(hits.triangle, ints(lanes.token(), hits.triangle[lane]));
        Self { rays, instance: hits.instance[lane] as usize, distance: hits.distance, triangles, lanes }
    }
}
