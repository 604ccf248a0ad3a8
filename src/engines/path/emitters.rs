//! Choosing points on the surfaces that glow.

use std::f32::consts::PI;

use super::tree::{Glow, LightTree};
use crate::engines::Shot;
use crate::math::lanes::*;
use crate::math::sampling::on_disk;
use crate::math::{Vec3, Vec3s};
use crate::scene::{Alpha, Material, Role};
use crate::shading::Surface;
use crate::visibility::{Hits, NOTHING, PlacedGeometry, Rays, Solid};

/// A triangle, or the sphere around a primitive.
#[derive(Clone, Copy)]
struct Emitter {
    glow: Glow,
    /// A corner, or the centre.
    corner: Vec3,
    sides: [Vec3; 2],
    radius: f32,
    instance: usize,
    triangle: usize,
}

#[derive(Default)]
pub struct Emitters {
    pub tree: LightTree,
    /// Two records for each emitter, in the tree's order. See [`Shapes::of`].
    records: [Vec<[f32; LANES]>; 2],
    /// Where each body's triangles start in `numbers`, if they are among the emitters.
    starts: Vec<Option<usize>>,
    numbers: Vec<i32>,
}

/// Light from a chosen direction, and π times the density of that direction.
pub struct Arrival<S: Simd> {
    pub toward: Vec3s<S>,
    pub distance: Floats<S>,
    pub light: Vec3s<S>,
    pub density: Floats<S>,
}

struct Shapes<S: Simd> {
    corner: Vec3s<S>,
    sides: [Vec3s<S>; 2],
    radius: Floats<S>,
    light: Vec3s<S>,
    /// What the back gives of the light: 0 or 1. It is −1 where only the surface itself knows its light.
    back: Floats<S>,
    instance: Ints<S>,
    triangle: Ints<S>,
}

impl Emitters {
    pub fn prepare(&mut self, shot: &Shot<'_>) {
        let (mut all, mut count) = (Vec::new(), 0);
        self.starts.clear();
        for (number, instance) in shot.scene_bvh.table.instances.iter().enumerate() {
            let brightness = mean_light(&shot.shader.materials[instance.material]);
            let bounds = instance.bounds.filter(|_| brightness > 0.0);
            self.starts.push(bounds.map(|_| count));
            let Some(bounds) = bounds else { continue };
            let PlacedGeometry::Mesh(placed) = &instance.geometry else {
                let (corner, radius) = (
                    bounds.centre().as_vec3(),
                    match instance.geometry {
                        PlacedGeometry::Primitive(
                            Solid::Sphere { radius_squared, .. } | Solid::Disk { radius_squared, .. },
                        ) => radius_squared.sqrt(),
                        _ => bounds.size().length() as f32 / 2.0,
                    },
                );
                let glow = Glow { centre: corner, power: brightness * 4.0 * radius * radius };
                all.push(Emitter {
                    glow,
                    corner,
                    sides: [Vec3::ZERO; 2],
                    radius,
                    instance: number,
                    triangle: 0,
                });
                count += 1;
                continue;
            };
            all.extend((0..placed.mesh.triangles.len()).map(|triangle| {
                let [a, b, c] =
                    placed.mesh.corners(triangle).map(|corner| placed.to_render * corner + placed.position);
                let sides = if placed.is_mirrored { [c - a, b - a] } else { [b - a, c - a] };
                let glow = Glow {
                    centre: (a + b + c) / 3.0,
                    power: brightness * sides[0].cross(sides[1]).length() / 2.0,
                };
                Emitter { glow, corner: a, sides, radius: 0.0, instance: number, triangle }
            }));
            count += placed.mesh.triangles.len();
        }
        all.retain(|emitter| emitter.glow.power.is_normal());
        self.tree.build(&mut all, |emitter| emitter.glow);
        self.numbers.clear();
        self.numbers.resize(count, NOTHING);
        self.records.iter_mut().for_each(Vec::clear);
        for (number, Emitter { corner, sides: [b, c], radius, instance, triangle, .. }) in (0..).zip(all) {
            self.numbers[self.starts[instance].unwrap_or(0) + triangle] = number;
            let Material { emit, alpha, is_one_sided, ref maps, .. } =
                shot.shader.materials[shot.scene_bvh.table.instances[instance].material];
            let is_even =
                radius == 0.0 && alpha == Alpha::Opaque && maps.iter().all(|map| map.role != Role::Emit);
            let (back, [instance, triangle]) = (
                if is_even { f32::from(!is_one_sided) } else { -1.0 },
                [instance, triangle].map(|number| f32::from_bits(number as u32)),
            );
            self.records[0].push([corner.x, corner.y, corner.z, b.x, b.y, b.z, radius, back]);
            self.records[1].push([c.x, c.y, c.z, emit.x, emit.y, emit.z, instance, triangle]);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.records[0].is_empty()
    }

    #[simd]
    pub fn choose<S: Simd>(
        &self,
        simd: S,
        shot: &Shot<'_>,
        points: Vec3s<S>,
        (mut u, v): (Floats<S>, Floats<S>),
        active: Mask<S>,
    ) -> Arrival<S> {
        let (numbers, chance) = self.tree.choose(points, &mut u);
        let (shapes, root) = (Shapes::of(self, numbers), u.sqrt());
        let way =
            shapes.corner + shapes.sides[0] * (root * (-v + 1.0)) + shapes.sides[1] * (root * v) - points;
        let mut distance = way.length_squared().sqrt();
        let (mut toward, mut found) = (way * distance.recip(), active);
        let is_round = active & shapes.radius.simd_gt(0.0);
        if is_round.any_true() {
            let drop = u * shapes.cap(points);
            let (x, y) = on_disk((drop * (-drop + 2.0), v));
            toward = Vec3s::select(is_round, Vec3s::new(x, y, -drop + 1.0).around(toward).unit(), toward);
            let (rays, mut waiting) = (Rays { origin: points, direction: toward }, LaneSet::of(is_round));
            found &= !is_round;
            while let Some(lane) = waiting.first() {
                let lanes = is_round & shapes.instance.simd_eq(shapes.instance[lane]);
                waiting.remove(LaneSet::of(lanes));
                if let PlacedGeometry::Primitive(solid) =
                    &shot.scene_bvh.table.instances[shapes.instance[lane] as usize].geometry
                    && let Some(intersection) = solid.cross(&rays, lanes, false)
                {
                    (distance, found) = (
                        intersection.lanes.select(intersection.distance, distance),
                        found | intersection.lanes,
                    );
                }
            }
        }
        let is_front = shapes.sides[0].cross(shapes.sides[1]).dot(toward).simd_lt(0.0);
        let (mut light, is_uneven) =
            (shapes.light.only(is_front | shapes.back.simd_gt(0.0)), found & shapes.back.simd_lt(0.0));
        if is_uneven.any_true() {
            let hits = Hits {
                distance,
                instance: is_uneven.select(shapes.instance, ints(simd, NOTHING)),
                triangle: shapes.triangle,
            };
            let (mut surface, rays) = (Surface::blank(simd), Rays { origin: points, direction: toward });
            if shot.shader.find_surface(simd, &shot.scene_bvh.table, &rays, &hits, &mut surface)
                && let Some(finish) = &surface.finish
            {
                light = Vec3s::select(is_uneven, surface.emit * finish.opacity(), light);
            }
        }
        Arrival {
            toward,
            distance,
            light: light.only(found),
            density: chance * shapes.density(points, toward, distance),
        }
    }

    /// The density, times π, with which [`choose`](Self::choose) gives the hits of these rays.
    #[simd]
    pub fn density<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        hits: &Hits<S>,
        active: Mask<S>,
        primitives: usize,
    ) -> Floats<S> {
        let mut numbers = ints(simd, NOTHING);
        for lane in LaneSet::of(active) {
            let instance = hits.instance[lane] as usize;
            if let Some(start) = self.starts[instance] {
                numbers[lane] = self.numbers
                    [start + if instance < primitives { 0 } else { hits.triangle[lane] as usize }];
            }
        }
        let (is_listed, numbers) = (numbers.simd_gt(NOTHING), numbers.max(0));
        only(
            is_listed,
            self.tree.chance_of(numbers, rays.origin)
                * Shapes::of(self, numbers).density(rays.origin, rays.direction, hits.distance),
        )
    }
}

impl<S: Simd> Shapes<S> {
    #[inline(always)]
    fn of(emitters: &Emitters, numbers: Ints<S>) -> Self {
        let [x, y, z, b_x, b_y, b_z, radius, back] = gather(&emitters.records[0], numbers);
        let [c_x, c_y, c_z, red, green, blue, instance, triangle] = gather(&emitters.records[1], numbers);
        let (sides, light) =
            ([Vec3s::new(b_x, b_y, b_z), Vec3s::new(c_x, c_y, c_z)], Vec3s::new(red, green, blue));
        Self {
            corner: Vec3s::new(x, y, z),
            sides,
            radius,
            light,
            back,
            instance: instance.bitcast(),
            triangle: triangle.bitcast(),
        }
    }

    /// One less the cosine of the half-angle of the cone in which a sphere is seen.
    #[inline(always)]
    fn cap(&self, points: Vec3s<S>) -> Floats<S> {
        let sine_squared = self.radius * self.radius / (self.corner - points).length_squared();
        sine_squared
            .simd_lt(1.0)
            .select(sine_squared / ((-sine_squared + 1.0).sqrt() + 1.0), floats(points.simd(), 2.0))
    }

    #[inline(always)]
    fn density(&self, points: Vec3s<S>, toward: Vec3s<S>, distance: Floats<S>) -> Floats<S> {
        let flat = distance * distance * (2.0 * PI) / self.sides[0].cross(self.sides[1]).dot(toward).abs();
        let is_round = self.radius.simd_gt(0.0);
        if is_round.any_true() { is_round.select((self.cap(points) * 2.0).recip(), flat) } else { flat }
    }
}

fn mean_light(material: &Material) -> f32 {
    let maps =
        material.maps.iter().filter(|map| map.role == Role::Emit).filter_map(|map| map.texture.levels.last());
    // The smallest level is one texel in a border of one.
    let share = maps
        .map(|mip| (f32::from(mip.texels[4][..3].iter().copied().fold(0, u8::max)) / 255.0).max(0.02))
        .product::<f32>();
    material.emit.element_sum() / 3.0 * share
}
