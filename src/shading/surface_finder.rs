//! From hits to their surface interactions.

use super::context::ShadingContext;
use super::interaction::{HitGroup, SurfaceInteraction};
use super::mesh_point::MeshPoint;
use super::options::{Detail, ShadingOptions};
use super::patterns;
use super::texturing::TextureMapping;
use super::triangle_lanes::TriangleLanes;
use crate::geometry::primitive::Intersect;
use crate::geometry::{PixelFootprint, PlacedPrimitive, Rays, RenderTransform};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::tone::encoded;
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam};
use crate::settings::Shading;
use crate::visibility::{Hits, InstanceTable, PlacedGeometry, PlacedMesh};

/// New rays start this far off a surface, as a fraction of the magnitude of the numbers that located it. It is about 16
/// rounding errors, so it holds at any scale.
pub const RAY_OFFSET: f32 = 1.0 / (1 << 20) as f32;

/// How wide rays are where they hit, which chooses mip levels.
#[derive(Clone, Copy)]
pub enum Cones<'a, S: Simd> {
    OfPixels,
    /// A rough surface has widened them by these angles.
    Widened(&'a Floats<S>),
    /// In these lanes a bounce has spread the path so widely that no detail of a texture can show.
    Diffused(&'a Mask<S>),
}

impl ShadingContext {
    /// Gives each group its surface.
    ///
    /// From a triangle's index to its normal is one long chain of dependent loads. Taking two groups through each step
    /// before the next lets the processor overlap them. More at once gain nothing.
    #[simd]
    pub fn find_surfaces<S: Simd>(
        &self,
        simd: S,
        table: &InstanceTable,
        detail: Detail,
        groups: &mut [HitGroup<S>],
    ) {
        let (mut gathered, mut latest) = ([TriangleLanes::blank(simd), TriangleLanes::blank(simd)], 0);
        for groups in groups.chunks_mut(gathered.len()) {
            let mut meshes = [None; 2];
            for (mesh, HitGroup { rays, hits, .. }) in meshes.iter_mut().zip(&*groups) {
                let Some(lane) = LaneSet::of(hits.found()).first() else { continue };
                let first = InstanceHits::new(rays, hits, lane);
                let Some(placed) = table.instances[first.instance].mesh() else { continue };
                // On a large triangle, one group after another needs the same corners.
                if !gathered[latest].are(first.instance, first.triangles) {
                    latest ^= 1;
                    gathered[latest].gather((first.instance, placed), first.triangles);
                }
                *mesh = Some((placed, latest));
            }
            let mut points = [None, None];
            for ((point, mesh), HitGroup { rays, .. }) in points.iter_mut().zip(meshes).zip(&*groups) {
                if let Some((placed, slot)) = mesh {
                    *point = Some(MeshPoint::new(placed, &gathered[slot], rays));
                }
            }
            for (point, HitGroup { rays, hits, spread, surface, .. }) in points.iter().zip(groups) {
                let cones = if let Some(spread) = spread { Cones::Widened(spread) } else { Cones::OfPixels };
                self.describe(table, detail, (rays, hits, cones), point.as_ref(), surface);
            }
        }
    }

    /// The same for one group. The surface is too large to return.
    #[inline(always)]
    pub fn find_surface<S: Simd>(
        &self,
        simd: S,
        table: &InstanceTable,
        detail: Detail,
        (rays, hits): (&Rays<S>, &Hits<S>),
        surface: &mut SurfaceInteraction<S>,
    ) {
        self.find_surface_with_cones(simd, table, detail, (rays, hits, Cones::OfPixels), surface);
    }

    #[simd]
    pub fn find_surface_with_cones<S: Simd>(
        &self,
        _simd: S,
        table: &InstanceTable,
        detail: Detail,
        rays: (&Rays<S>, &Hits<S>, Cones<'_, S>),
        surface: &mut SurfaceInteraction<S>,
    ) {
        self.describe(table, detail, rays, None, surface);
    }

    /// Neighbouring rays mostly hit the same instance, so it works on one instance at a time and merges the lanes.
    /// `point` is on the first, if that is a mesh whose triangles have been gathered.
    #[inline(always)]
    fn describe<S: Simd>(
        &self,
        table: &InstanceTable,
        detail: Detail,
        (rays, hits, cones): (&Rays<S>, &Hits<S>, Cones<'_, S>),
        mut point: Option<&MeshPoint<'_, S>>,
        surface: &mut SurfaceInteraction<S>,
    ) {
        if !hits.found().any_true() {
            return;
        }
        let (mut waiting, mut spare, mut is_first) = (LaneSet::of(hits.found()), None, true);
        while let Some(lane) = waiting.first() {
            let hits = InstanceHits { detail, cones, ..InstanceHits::new(rays, hits, lane) };
            waiting.remove(LaneSet::of(hits.lanes));
            if !is_first && spare.is_none() {
                spare = Some(SurfaceInteraction::blank(hits.distance.simd));
            }
            self.describe_instance(table, &hits, point.take(), spare.as_mut().unwrap_or(surface));
            if let Some(other) = &spare {
                surface.merge(hits.lanes, other, self.options.pipeline);
            }
            is_first = false;
        }
        surface.ray_offset =
            (surface.ray_offset + rays.origin.magnitude() + surface.position.magnitude()) * RAY_OFFSET;
        surface.position = surface.position - rays.direction * surface.ray_offset;
    }

    #[inline(always)]
    fn describe_instance<S: Simd>(
        &self,
        table: &InstanceTable,
        hits: &InstanceHits<'_, S>,
        point: Option<&MeshPoint<'_, S>>,
        surface: &mut SurfaceInteraction<S>,
    ) {
        let (simd, instance) = (hits.distance.simd, &table.instances[hits.instance]);
        let material = &self.materials[instance.properties.material];
        surface.parameters.load(material, self.options.pipeline);
        (surface.ray_offset, surface.terminator_offset) = (floats(simd, instance.magnitude), None);
        surface.position = hits.rays.at(hits.distance);
        match (&instance.geometry, point) {
            (PlacedGeometry::Primitive(placed), _) => {
                let outward = placed.normal(surface.position, hits.triangles);
                let normal = outward.times_sign_of(-outward.dot(hits.rays.direction));
                (surface.geometric_normal, surface.shading_normal, surface.phong_normal) =
                    (normal, normal, normal);
                if hits.detail.needs_textures(material)
                    || material.pattern.is_some()
                    || self.options.pipeline.has_modes()
                {
                    self.finish_primitive(simd, (material, placed), outward, hits, surface);
                }
            }
            (PlacedGeometry::Mesh(_), Some(point)) => {
                self.describe_mesh(simd, material, point, hits, surface)
            }
            (PlacedGeometry::Mesh(placed), None) => {
                self.gather_and_describe_mesh(simd, material, placed, hits, surface)
            }
        }
    }

    #[simd]
    fn finish_primitive<S: Simd>(
        &self,
        simd: S,
        (material, placed): (&Material, &PlacedPrimitive),
        outward: Vec3s<S>,
        hits: &InstanceHits<'_, S>,
        surface: &mut SurfaceInteraction<S>,
    ) {
        let (side, mut coat) = (outward.dot(surface.geometric_normal), outward);
        surface.shading_normal = outward;
        self.apply_pattern(material, (&placed.transform, Vec3::ZERO), hits, surface);
        if hits.detail.needs_textures(material) {
            let (transform, footprint) = (&placed.transform, self.footprint(material, surface, hits));
            let uv = match &material.projection {
                Some(projection) => projection
                    .at(simd, transform.points_to_object(surface.position))
                    .in_render_space(transform),
                None => placed.uv(&self.uv_projections[hits.instance], surface.position, outward),
            };
            TextureMapping::new(uv, footprint, hits.lanes).apply(material, (self, hits.detail), surface);
            coat = surface.clearcoat_normal;
        }
        surface.shading_normal = surface.shading_normal.times_sign_of(side);
        surface.phong_normal = surface.shading_normal;
        if self.options.pipeline.has_modes() {
            surface.apply_modes(material, coat.times_sign_of(side), (hits.rays.direction, side));
        }
    }

    #[simd]
    fn gather_and_describe_mesh<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        placed: &PlacedMesh,
        hits: &InstanceHits<'_, S>,
        surface: &mut SurfaceInteraction<S>,
    ) {
        let mut triangles = TriangleLanes::blank(simd);
        triangles.gather((hits.instance, placed), hits.triangles);
        self.describe_mesh(simd, material, &MeshPoint::new(placed, &triangles, hits.rays), hits, surface);
    }

    #[simd]
    fn describe_mesh<S: Simd>(
        &self,
        simd: S,
        material: &Material,
        point: &MeshPoint<'_, S>,
        hits: &InstanceHits<'_, S>,
        surface: &mut SurfaceInteraction<S>,
    ) {
        let (options, rays, pipeline) = (&self.options, hits.rays, self.options.pipeline);
        let front = point.triangles.front;
        let facing = -front.dot(rays.direction);
        surface.geometric_normal = front.times_sign_of(facing);
        if options.has_inexact_hits {
            surface.position = point.position();
        }
        let is_smooth = point.placed.has_normals() && options.normals == Shading::Smooth;
        let interpolated = if is_smooth { point.normal() } else { front };
        let side = interpolated.dot(surface.geometric_normal);
        if is_smooth && self.casts_shadow_rays() {
            surface.terminator_offset = Some(point.terminator_offset().only(side.simd_gt(0.0)));
        }
        surface.shading_normal = interpolated;
        let mut coat = interpolated;
        self.apply_pattern(
            material,
            (&point.placed.transform, point.placed.mesh.origin.as_vec3()),
            hits,
            surface,
        );
        if hits.detail.needs_textures(material) {
            let footprint = self.footprint(material, surface, hits);
            let mapping = match &material.projection {
                Some(projection) => TextureMapping::new(point.projected(projection), footprint, hits.lanes),
                None => point.mapping(interpolated, footprint, hits.lanes),
            };
            mapping.apply(material, (self, hits.detail), surface);
            coat = surface.clearcoat_normal;
        }
        if point.has_colours() && !material.ignores_vertex_colours {
            let (colour, alpha) = point.colour(simd);
            surface.parameters[ColourParam::Base] *=
                if pipeline.is_linear() { colour } else { encoded(colour) };
            if pipeline.has_modes() {
                surface.parameters[ScalarParam::Opacity] *= alpha;
            }
        }
        let outward = surface.shading_normal;
        surface.shading_normal = outward.times_sign_of(side);
        surface.phong_normal =
            if material[ScalarParam::Refract] > 0.0 { outward } else { surface.shading_normal };
        if pipeline.has_modes() {
            surface.apply_modes(material, coat.times_sign_of(side), (rays.direction, facing));
        }
        if options.wireframe {
            let footprint =
                PixelFootprint::new(front, rays.direction, options.ray_cone.width(rays, hits.distance));
            surface.draw_wire(saturate(-point.edge_distance(&footprint) + 1.0), pipeline);
        }
    }

    #[inline(always)]
    fn apply_pattern<S: Simd>(
        &self,
        material: &Material,
        space: (&RenderTransform, Vec3),
        hits: &InstanceHits<'_, S>,
        surface: &mut SurfaceInteraction<S>,
    ) {
        if let Some(pattern) = &material.pattern {
            let (pattern, footprint) =
                ((&**pattern, self.options.pipeline.is_linear()), self.footprint(material, surface, hits));
            patterns::apply(hits.distance.simd, pattern, space, &footprint, surface);
        }
    }

    #[inline(always)]
    fn footprint<S: Simd>(
        &self,
        material: &Material,
        surface: &SurfaceInteraction<S>,
        hits: &InstanceHits<'_, S>,
    ) -> PixelFootprint<S> {
        let (ShadingOptions { ray_cone, sample_width, .. }, normal) =
            (&self.options, surface.geometric_normal);
        let (width, direction) =
            (ray_cone.width(hits.rays, hits.distance) * *sample_width, hits.rays.direction);
        match hits.cones {
            Cones::OfPixels => PixelFootprint::new(normal, direction, width),
            // Opacity and emission must be read as samples of the lights read them, or MIS would be biased.
            Cones::Diffused(_)
                if material.alpha != AlphaMode::Opaque || material[ColourParam::Emission] != Vec3::ZERO =>
            {
                PixelFootprint::new(normal, direction, width)
            }
            Cones::Widened(&spread) => PixelFootprint::new(normal, direction, width + spread * hits.distance),
            // Such a lane takes what a pixel would cover there if it were seen head-on, so neighbours read one mip level.
            Cones::Diffused(&lanes) => {
                let seen =
                    ray_cone.width(&Rays { origin: surface.position, direction }, floats(width.simd, 0.0));
                PixelFootprint::new(
                    normal,
                    Vec3s::select(lanes, normal, direction),
                    lanes.select(seen, width),
                )
                .vague_in(lanes)
            }
        }
    }
}

/// Rays, of which some hit one instance.
pub(super) struct InstanceHits<'a, S: Simd> {
    rays: &'a Rays<S>,
    detail: Detail,
    cones: Cones<'a, S>,
    pub instance: usize,
    pub distance: Floats<S>,
    /// The other lanes repeat one of these lanes' triangles, so that all can be gathered.
    pub triangles: Ints<S>,
    pub lanes: Mask<S>,
}

impl<'a, S: Simd> InstanceHits<'a, S> {
    /// Of the instance that this lane hits.
    #[inline(always)]
    pub fn new(rays: &'a Rays<S>, hits: &Hits<S>, lane: usize) -> Self {
        let lanes = hits.instance.simd_eq(hits.instance[lane]);
        let triangles = lanes.select(hits.triangle, ints(lanes.token(), hits.triangle[lane]));
        Self {
            rays,
            detail: Detail::Whole,
            cones: Cones::OfPixels,
            instance: hits.instance[lane] as usize,
            distance: hits.distance,
            triangles,
            lanes,
        }
    }
}
