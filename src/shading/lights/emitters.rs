//! Sampling emissive surfaces: triangles by area, and primitives by the cone of the sphere around them.
//!
//! Pdfs are by solid angle. That of a triangle is `distance² / (area × |cos θ|)`, and that of a cone is
//! `1 / (2π (1 − cos θmax))`.

use std::f32::consts::PI;

use super::bounce::bounced_radiance;
use super::tree::{self, LightBounds, LightTree};
use crate::budget::Meter;
use crate::error::Result;
use crate::geometry::Rays;
use crate::geometry::primitive::Intersect;
use crate::math::lanes::*;
use crate::math::sampling::on_disk;
use crate::math::{Vec3, Vec3s};
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, TextureBinding, TextureSlot};
use crate::shading::context::ShadingContext;
use crate::shading::interaction::SurfaceInteraction;
use crate::shading::options::Detail;
use crate::visibility::{Hits, InstanceTable, NOTHING, PlacedGeometry};

#[derive(Default, Clone)]
pub struct Emitters {
    pub tree: LightTree,
    /// An estimate of their light after its first bounce, for the integrator that follows none.
    pub bounced_radiance: Vec3,
    /// In the order of the tree's leaves.
    list: Vec<Emitter>,
    /// The same for gathering into lanes. See [`EmitterLanes::gather`].
    records: [Vec<[f32; LANES]>; 2],
    /// Where each instance's triangles start in `indices`, if they are emitters.
    starts: Vec<Option<usize>>,
    /// For each such triangle, its place in the list.
    indices: Vec<i32>,
}

/// A triangle, or the sphere around a primitive.
#[derive(Clone, Copy, Default)]
struct Emitter {
    instance: usize,
    triangle: usize,
    mean_radiance: f32,
    bounds: LightBounds,
    /// A triangle's first corner, or the sphere's centre.
    corner: Vec3,
    sides: [Vec3; 2],
    /// It is 0 for a triangle.
    radius: f32,
}

/// Radiance that arrives from the direction `wi`, and the pdf of that direction.
pub struct LightSample<S: Simd> {
    pub wi: Vec3s<S>,
    pub distance: Floats<S>,
    pub radiance: Vec3s<S>,
    pub pdf: Floats<S>,
}

struct EmitterLanes<S: Simd> {
    corner: Vec3s<S>,
    sides: [Vec3s<S>; 2],
    radius: Floats<S>,
    radiance: Vec3s<S>,
    /// It is 1 if both sides emit that radiance, 0 if only the front does, and −1 if the radiance varies over the surface.
    emission_kind: Floats<S>,
    instance: Ints<S>,
    triangle: Ints<S>,
}

impl Emitters {
    /// Lists the emitters and puts them in order. [`fit`](Self::fit) must follow.
    pub fn collect(&mut self, table: &InstanceTable, shading: &ShadingContext) -> Result<()> {
        // The list, the records and the tree.
        const BYTES: usize = 3 * size_of::<Emitter>();
        let (mut count, mut meter) = (0, Meter::new(&shading.budget, "the glowing triangles"));
        self.list.clear();
        self.starts.clear();
        for (index, instance) in table.instances.iter().enumerate() {
            let mean_radiance = mean_radiance(&shading.materials[instance.properties.material], shading);
            // Endless shapes, points and lines are found only by BSDF sampling.
            let parts = instance.mesh().map_or(1, |placed| placed.mesh.triangles.len());
            let parts = if instance.bounds.is_some() && mean_radiance > 0.0 { parts } else { 0 };
            self.starts.push((parts > 0).then_some(count));
            count += parts;
            meter.add(parts.saturating_mul(BYTES))?;
            let emitter = |triangle| {
                Emitter { instance: index, triangle, mean_radiance, ..Emitter::default() }.placed(table)
            };
            self.list.extend((0..parts).map(emitter).filter(|emitter| emitter.bounds.power.is_normal()));
        }
        drop(meter);
        let _claim = shading.budget.claim(count, BYTES, "the glowing triangles")?;
        tree::arrange(&mut self.list, &|emitter| emitter.bounds.centre);
        let power = |emitter: &Emitter| {
            let colour = shading.materials[table.instances[emitter.instance].properties.material]
                [ColourParam::Emission];
            colour * (emitter.bounds.power * 3.0 / colour.element_sum())
        };
        self.bounced_radiance =
            bounced_radiance(self.list.iter().map(power).sum(), table, &shading.materials);
        self.indices.clear();
        self.indices.resize(count, NOTHING);
        for (index, emitter) in (0..).zip(&self.list) {
            self.indices[self.starts[emitter.instance].unwrap_or(0) + emitter.triangle] = index;
        }
        Ok(())
    }

    /// Moves them to the table's origin, in the same order.
    pub fn fit(&mut self, table: &InstanceTable, materials: &[Material]) {
        self.records.iter_mut().for_each(Vec::clear);
        for emitter in &mut self.list {
            *emitter = emitter.placed(table);
            emitter.bounds.power = emitter.bounds.power.clamp(f32::MIN_POSITIVE, f32::MAX);
            let Emitter { corner, sides: [b, c], radius, instance, triangle, .. } = *emitter;
            let material = &materials[table.instances[instance].properties.material];
            let is_uniform = radius == 0.0
                && material.alpha == AlphaMode::Opaque
                && material[ScalarParam::Clearcoat] == 0.0
                && material.textures.iter().all(|texture| texture.slot != TextureSlot::EMISSION);
            let kind = if is_uniform { f32::from(!material.is_one_sided) } else { -1.0 };
            let [instance, triangle] = [instance, triangle].map(|index| f32::from_bits(index as u32));
            let [red, green, blue] = material[ColourParam::Emission].to_array();
            self.records[0].push([corner.x, corner.y, corner.z, b.x, b.y, b.z, radius, kind]);
            self.records[1].push([c.x, c.y, c.z, red, green, blue, instance, triangle]);
        }
        self.tree.fit(&self.list, &|emitter| emitter.bounds);
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Picks an emitter for each point, and a direction toward it. There must be one.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        (table, shading): (&InstanceTable, &ShadingContext),
        points: Vec3s<S>,
        (mut u, v): (Floats<S>, Floats<S>),
        active: Mask<S>,
    ) -> LightSample<S> {
        let (indices, pmf) = self.tree.sample(points, &mut u);
        let (mut emitters, root) = (EmitterLanes::gather(self, indices), u.sqrt());
        let to_light =
            emitters.corner + emitters.sides[0] * (root * (-v + 1.0)) + emitters.sides[1] * (root * v)
                - points;
        let mut distance = to_light.length_squared().sqrt();
        let (mut wi, mut found) = (to_light * distance.recip(), active);

        // A direction within a primitive's cone may still miss the primitive.
        let is_primitive = active & emitters.radius.simd_gt(0.0);
        if is_primitive.any_true() {
            let one_minus_cos = u * emitters.one_minus_cos_max(points);
            let (x, y) = on_disk((one_minus_cos * (-one_minus_cos + 2.0), v));
            wi = Vec3s::select(is_primitive, Vec3s::new(x, y, -one_minus_cos + 1.0).around(wi).unit(), wi);
            let (rays, mut waiting) = (Rays { origin: points, direction: wi }, LaneSet::of(is_primitive));
            found &= !is_primitive;
            while let Some(lane) = waiting.first() {
                let lanes = is_primitive & emitters.instance.simd_eq(emitters.instance[lane]);
                waiting.remove(LaneSet::of(lanes));
                if let PlacedGeometry::Primitive(placed) =
                    &table.instances[emitters.instance[lane] as usize].geometry
                    && let Some((hit, faces)) =
                        placed.intersect_faces((&rays, floats(simd, f32::MAX)), lanes, false)
                {
                    emitters.triangle =
                        hit.lanes.select(faces.unwrap_or(emitters.triangle), emitters.triangle);
                    (distance, found) = (hit.lanes.select(hit.distance, distance), found | hit.lanes);
                }
            }
        }

        let is_front = emitters.sides[0].cross(emitters.sides[1]).dot(wi).simd_lt(0.0);
        let mut radiance = emitters.radiance.only(is_front | emitters.emission_kind.simd_gt(0.0));
        let varies = found & emitters.emission_kind.simd_lt(0.0);
        if varies.any_true() {
            let instance = varies.select(emitters.instance, ints(simd, NOTHING));
            let hits = Hits { distance, instance, triangle: emitters.triangle };
            let mut surface = SurfaceInteraction::blank(simd);
            shading.find_surface(
                simd,
                table,
                Detail::Whole,
                (&Rays { origin: points, direction: wi }, &hits),
                &mut surface,
            );
            radiance = Vec3s::select(varies, surface.emission() * surface.opacity(), radiance);
        }
        LightSample {
            wi,
            distance,
            radiance: radiance.only(found),
            pdf: pmf * emitters.pdf(points, wi, distance),
        }
    }

    /// The pdf with which [`sample`](Self::sample) gives the hits of these rays.
    #[simd]
    pub fn pdf<S: Simd>(
        &self,
        simd: S,
        table: &InstanceTable,
        rays: &Rays<S>,
        hits: &Hits<S>,
        active: Mask<S>,
    ) -> Floats<S> {
        let mut indices = ints(simd, NOTHING);
        for lane in LaneSet::of(active) {
            let instance = hits.instance[lane] as usize;
            if let Some(start) = self.starts[instance] {
                let triangle =
                    if instance < table.primitives.len() { 0 } else { hits.triangle[lane] as usize };
                indices[lane] = self.indices[start + triangle];
            }
        }
        let (is_listed, indices) = (indices.simd_gt(NOTHING), indices.max(0));
        let pdf = EmitterLanes::gather(self, indices).pdf(rays.origin, rays.direction, hits.distance);
        only(is_listed, self.tree.pmf(indices, rays.origin) * pdf)
    }
}

impl Emitter {
    /// With its shape in the table's render space.
    fn placed(self, table: &InstanceTable) -> Self {
        let instance = &table.instances[self.instance];
        match &instance.geometry {
            PlacedGeometry::Mesh(placed) => {
                let [a, b, c] =
                    placed.mesh.corners(self.triangle).map(|corner| placed.transform.point_to_render(corner));
                let sides = if placed.transform.is_mirrored { [c - a, b - a] } else { [b - a, c - a] };
                let power = self.mean_radiance * sides[0].cross(sides[1]).length() / 2.0;
                Self { bounds: LightBounds { centre: (a + b + c) / 3.0, power }, corner: a, sides, ..self }
            }
            PlacedGeometry::Primitive(placed) => {
                let Some(bounds) = instance.bounds else { return self };
                let radius = placed.bounding_radius().unwrap_or(bounds.size().length() as f32 / 2.0);
                let (centre, power) = (bounds.centre().as_vec3(), self.mean_radiance * 4.0 * radius * radius);
                Self { bounds: LightBounds { centre, power }, corner: centre, radius, ..self }
            }
        }
    }
}

impl<S: Simd> EmitterLanes<S> {
    #[inline(always)]
    fn gather(emitters: &Emitters, indices: Ints<S>) -> Self {
        let [x, y, z, b_x, b_y, b_z, radius, emission_kind] = gather(&emitters.records[0], indices);
        let [c_x, c_y, c_z, red, green, blue, instance, triangle] = gather(&emitters.records[1], indices);
        Self {
            corner: Vec3s::new(x, y, z),
            sides: [Vec3s::new(b_x, b_y, b_z), Vec3s::new(c_x, c_y, c_z)],
            radius,
            radiance: Vec3s::new(red, green, blue),
            emission_kind,
            instance: instance.bitcast(),
            triangle: triangle.bitcast(),
        }
    }

    /// Of the cone in which a sphere is seen. From inside, the cone is every direction.
    #[inline(always)]
    fn one_minus_cos_max(&self, points: Vec3s<S>) -> Floats<S> {
        let sine_squared = self.radius * self.radius / (self.corner - points).length_squared();
        sine_squared
            .simd_lt(1.0)
            .select(sine_squared / ((-sine_squared + 1.0).sqrt() + 1.0), floats(points.simd(), 2.0))
    }

    #[inline(always)]
    fn pdf(&self, points: Vec3s<S>, wi: Vec3s<S>, distance: Floats<S>) -> Floats<S> {
        let of_triangle = distance * distance * (2.0 * PI) / self.sides[0].cross(self.sides[1]).dot(wi).abs();
        let is_primitive = self.radius.simd_gt(0.0);
        if !is_primitive.any_true() {
            return of_triangle;
        }
        is_primitive.select((self.one_minus_cos_max(points) * 2.0).recip(), of_triangle)
    }
}

/// An estimate, which only steers sampling.
fn mean_radiance(material: &Material, shading: &ShadingContext) -> f32 {
    let textures = material.textures.iter().filter(|binding| binding.slot == TextureSlot::EMISSION);
    let smallest = |binding: &TextureBinding| {
        let (texture, space) = (&binding.texture, shading.options.pipeline.texel_space(binding.slot));
        Some(texture.level(texture.level_count() - 1, space, &shading.budget)?.texel(0, 0))
    };
    let factor = textures
        .filter_map(smallest)
        .map(|[red, green, blue, _]| (f32::from(red.max(green).max(blue)) / 255.0).max(0.02))
        .product::<f32>();
    material[ColourParam::Emission].element_sum() / 3.0 * factor
}
