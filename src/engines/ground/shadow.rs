//! How much of the light that would reach the ground is kept off it.
//!
//! The sky is stood for by 1,024 fixed directions, picked by its brightness. Each cell of a square of 8×8 tries 16 of them,
//! so a blur over such squares leaves no noise (Keller and Heidrich, "Interleaved Sampling", 2001). Any 4×4 cells cover the
//! sky evenly too, which lets a narrower blur keep the edges of shadows.

use super::receivers::{Ground, Receivers};
use crate::geometry::Rays;
use crate::math::distribution::Distribution2d;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, on_disk};
use crate::math::{Vec2, Vec3, Vec3s};
use crate::shading::lights::PunctualLight;
use crate::shading::{OcclusionTester, ShadingContext};
use crate::visibility::{QUERIES, Queries, Query, QueryKind};

/// The side of that square.
pub const PERIOD: usize = 8;
const DIRECTIONS: usize = PERIOD * PERIOD * QUERIES;
/// The columns and rows in which the sky's brightness is tabulated.
const TABLE: [usize; 2] = [128, 128];
/// Where there is no sky, an even one of this radiance gives the shadow its shape.
const FAINTEST_SKY: f32 = 1e-6;
/// The sky counts as giving at least this share of what punctual lights give, as light from a room's walls would.
const LEAST_FILL: f32 = 0.3;
/// The steps of a Fibonacci lattice of 256 points, and its two shortest vectors.
const LATTICE: Vec2 = Vec2::new(0.618_034, 1.0 / 256.0);
const SHORTEST: [Vec2; 2] = [Vec2::new(0.034_44, 13.0 / 256.0), Vec2::new(-0.055_73, 8.0 / 256.0)];
const THROUGH_GLASS: QueryKind = QueryKind::Transmittance { through_glass: true };

/// Each direction, and its radiance divided by its pdf and by the count that a cell tries.
pub struct SkyDirections(Vec<(Vec3, Vec3)>);

/// The irradiance over π that is kept off eight points, and all that they would get.
pub struct Irradiance<S: Simd> {
    pub blocked: Vec3s<S>,
    pub whole: Vec3s<S>,
}

/// An area-preserving map from the unit square to the sphere.
#[inline(always)]
fn on_sphere<S: Simd>(turns: Floats<S>, down: Floats<S>, up: Vec3) -> Vec3s<S> {
    let height = down * -2.0 + 1.0;
    let (x, y) = on_disk((saturate(-height * height + 1.0), turns));
    Vec3s::new(x, y, height).around(Vec3s::splat(down.simd, up))
}

/// It is slightly blurred, so that the table misses no small sun.
#[inline(always)]
fn sky<S: Simd>(shading: &ShadingContext, direction: Vec3s<S>) -> Vec3s<S> {
    let simd = direction.simd();
    shading.environment.radiance(simd, direction, floats(simd, 0.2), first_lanes(simd, LANES))
        + (shading.ambient + FAINTEST_SKY)
}

/// The point of the unit square for one of the directions, which are in the order of the cells' places. Each quarter of the
/// square of cells has the same lattice, shifted by half a step.
fn lattice_point(direction: usize) -> Vec2 {
    let (place, half) = (direction / QUERIES, PERIOD / 2);
    let (x, y) = (place % PERIOD, place / PERIOD);
    let index = direction % QUERIES * half * half + y % half * half + x % half;
    let shift = (SHORTEST[0] * (x / half) as f32 + SHORTEST[1] * (y / half) as f32) / 2.0;
    (LATTICE * (index as f32 + 0.25) + shift).fract_gl()
}

impl SkyDirections {
    #[simd]
    pub fn new<S: Simd>(simd: S, shading: &ShadingContext, ground: &Ground) -> Self {
        // A shadow catcher may face any way.
        let (up, sideways) = (ground.up.as_vec3(), if ground.has_catchers { 0.15 } else { 0.0 });
        let mut weights = Vec::new();
        for first in (0..TABLE[0] * TABLE[1]).step_by(LANES) {
            let across = (lane_numbers(simd) + (first % TABLE[0]) as i32).to_float::<Floats<S>>() + 0.5;
            let down = floats(simd, ((first / TABLE[0]) as f32 + 0.5) / TABLE[1] as f32);
            let direction = on_sphere(across / TABLE[0] as f32, down, up);
            weights.extend(*(sky(shading, direction).sum() * (saturate(direction.dot(up)) + sideways)));
        }
        let (table, mut directions) =
            (Distribution2d::new(TABLE, |x, y| weights[y * TABLE[0] + x].into()), Vec::new());
        for first in (0..DIRECTIONS).step_by(LANES) {
            let [mut u, mut v] = [floats(simd, 0.0); 2];
            for lane in 0..LANES {
                [u[lane], v[lane]] = lattice_point(first + lane).into();
            }
            let ([u, v], pdf) = table.sample((u, v));
            let direction = on_sphere(u, v, up);
            let radiance = sky(shading, direction) * (pdf.recip() * (4.0 / QUERIES as f32));
            for lane in 0..LANES {
                directions.push((direction.lane(lane), radiance.lane(lane)));
            }
        }
        Self(directions)
    }

    /// For points that all have this place in their squares.
    #[simd]
    pub fn irradiance<S: Simd>(
        &self,
        simd: S,
        (receivers, place): (&Receivers<S>, usize),
        tester: &mut OcclusionTester<'_>,
    ) -> Irradiance<S> {
        let (shading, zero) = (tester.shading, Vec3s::zero(simd));
        let mut sum = Irradiance { blocked: zero, whole: zero };
        for light in shading.budget.while_it_lasts(&shading.lights) {
            add_punctual_light(simd, light, (receivers, place), &mut sum, tester);
        }
        let of_sky =
            shading.environment.diffuse_radiance(simd, receivers.normal) + (shading.ambient + FAINTEST_SKY);
        let fill = (sum.whole.sum() * LEAST_FILL / of_sky.sum()).max(1.0);

        let (directions, mut queries) = (&self.0[place * QUERIES..][..QUERIES], Queries::new());
        for &(direction, _) in directions {
            let rays = Rays { origin: receivers.position, direction: Vec3s::splat(simd, direction) };
            let lanes = receivers.presence.simd_gt(0.0) & receivers.normal.dot(direction).simd_gt(0.0);
            *tester.rays += LaneSet::of(lanes).size() as u64;
            queries.push(Query::new(rays, floats(simd, f32::INFINITY), lanes));
        }
        tester.trace(simd, &mut queries, THROUGH_GLASS);
        for (&(direction, radiance), query) in directions.iter().zip(&queries) {
            sum.add(Vec3s::splat(simd, radiance) * (saturate(receivers.normal.dot(direction)) * fill), query);
        }
        let lanes = receivers.presence.simd_gt(0.0) & sum.whole.sum().simd_lt(1e30);
        Irradiance { blocked: sum.blocked.only(lanes), whole: sum.whole.only(lanes) }
    }
}

impl<S: Simd> Irradiance<S> {
    #[inline(always)]
    fn add(&mut self, irradiance: Vec3s<S>, shadow: &Query<S>) {
        self.blocked += irradiance - irradiance * shadow.transmittance;
        self.whole += irradiance;
    }
}

#[inline(always)]
fn add_punctual_light<S: Simd>(
    simd: S,
    light: &PunctualLight,
    (receivers, place): (&Receivers<S>, usize),
    sum: &mut Irradiance<S>,
    tester: &mut OcclusionTester<'_>,
) {
    let to_centre = light.seen_from(receivers.position);
    let wi = to_centre.unit();
    let strength = light.attenuation(wi, to_centre.length_squared()) * saturate(receivers.normal.dot(wi));
    let lanes = receivers.presence.simd_gt(0.0) & strength.simd_gt(0.0);
    let irradiance = (Vec3s::splat(simd, light.colour) * strength).only(lanes);
    if !(light.casts_shadows && lanes.any_true()) {
        sum.whole += irradiance;
        return;
    }
    let (count, mut queries) = (if light.radius > 0.0 { QUERIES / 2 } else { 1 }, Queries::new());
    for part in 0..count {
        let (index, zero) = (ints(simd, (place * count + part) as i32), ints(simd, 0));
        let (x, y) = Sampler { x: zero, y: zero, index, seed: 0 }.disk(Purpose::Light(light.placed.index));
        let offset = Vec3s::new(x * light.radius, y * light.radius, floats(simd, 0.0)).around(wi);
        let (rays, t_max) = light.shadow_rays(receivers.position, to_centre + offset);
        queries.push(Query::new(rays, t_max, lanes));
    }
    *tester.rays += (count * LaneSet::of(lanes).size()) as u64;
    tester.trace(simd, &mut queries, THROUGH_GLASS);
    for query in &queries {
        sum.add(irradiance * floats(simd, (count as f32).recip()), query);
    }
}
