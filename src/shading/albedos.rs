//! How much light the glossy lobes give back in all, by the angle of view and the roughness.

use std::sync::OnceLock;

use super::ggx::{Ggx, grazing};
use super::lobes::velvet;
use crate::math::lanes::*;
use crate::math::sampling::{by_cosine, fraction};
use crate::math::{Level, Vec3, Vec3s, dispatch};

const SIDE: usize = 24;
const SAMPLES: i32 = 512;

/// For each cell of a grid over √cosine and roughness, two numbers at each of its corners.
pub struct Table(Vec<[f32; LANES]>);

/// GGX's albedo is the reflectance head-on times the first number, plus that edge-on times the second.
pub static GLOSS: OnceLock<Table> = OnceLock::new();
/// The sheen's albedo, and the factor that holds it to 1.
pub static SHEEN: OnceLock<Table> = OnceLock::new();

pub fn prepare(level: Level) {
    GLOSS.get_or_init(|| {
        Table::new(|cosine, roughness| dispatch!(level, simd => integrate(simd, cosine, roughness, false)))
    });
    SHEEN.get_or_init(|| {
        Table::new(|cosine, roughness| {
            let [albedo, _] = dispatch!(level, simd => integrate(simd, cosine, roughness, true));
            [albedo.min(1.0), albedo.max(1.0).recip()]
        })
    });
}

impl Table {
    fn new(value: impl Fn(f32, f32) -> [f32; 2]) -> Self {
        let place = |step: usize| step as f32 / SIDE as f32;
        let node = |at: usize| {
            value((place(at % (SIDE + 1)) * place(at % (SIDE + 1))).max(0.01), place(at / (SIDE + 1)))
        };
        let nodes: Vec<[f32; 2]> = (0..(SIDE + 1) * (SIDE + 1)).map(node).collect();
        let cell = |cell: usize| {
            bytemuck::cast([0, 1, SIDE + 1, SIDE + 2].map(|corner| nodes[cell + cell / SIDE + corner]))
        };
        Self((0..SIDE * SIDE).map(cell).collect())
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, cosine: Floats<S>, roughness: Floats<S>) -> [Floats<S>; 2] {
        let (x, y) = (saturate(cosine).sqrt() * SIDE as f32, saturate(roughness) * SIDE as f32);
        let (column, row) = (x.floor().min(SIDE as f32 - 1.0), y.floor().min(SIDE as f32 - 1.0));
        let corners = gather(&self.0, (row * SIDE as f32 + column).to_int());
        let (right, down, mut values) = (x - column, y - row, [x; 2]);
        for (at, value) in values.iter_mut().enumerate() {
            let upper = corners[at] + (corners[at + 2] - corners[at]) * right;
            *value = upper + (corners[at + 4] + (corners[at + 6] - corners[at + 4]) * right - upper) * down;
        }
        values
    }
}

#[simd]
fn integrate<S: Simd>(simd: S, cosine: f32, roughness: f32, is_sheen: bool) -> [f32; 2] {
    let (view, normal) = (
        Vec3s::splat(simd, Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine)),
        Vec3s::splat(simd, Vec3::Z),
    );
    let (ggx, mut sums) = (Ggx::new(normal, view, floats(simd, roughness)), [floats(simd, 0.0); 2]);
    // The sheen is broad, so a quarter of the samples will do.
    let samples = if is_sheen { SAMPLES / 4 } else { SAMPLES };
    for first in (0..samples).step_by(LANES) {
        let numbers = lane_numbers(simd) + first;
        let point = (
            (numbers.to_float::<Floats<S>>() + 0.5) / samples as f32,
            fraction(numbers.cast_unsigned() * 0x9E37_79B9),
        );
        if is_sheen {
            let toward = by_cosine(point);
            sums[0] += velvet(floats(simd, roughness), (view + toward).unit().z, view.z, toward.z);
        } else {
            let facet = ggx.facet(view, point);
            let (cos_light, edge) = ((-view).reflected(facet).dot(ggx.normal), grazing(facet.dot(view)));
            let weight = only(cos_light.simd_gt(0.0), ggx.unmasked(cos_light));
            sums = [sums[0] + weight * (-edge + 1.0), sums[1] + weight * edge];
        }
    }
    [*sums[0], *sums[1]].map(|lanes| lanes.iter().sum::<f32>() / samples as f32)
}
