//! Directional albedos, `E(wo) = ∫ f cos θi dwi`, tabulated by cos θo and roughness (Karis, "Real Shading in Unreal
//! Engine 4", 2013).

use std::sync::OnceLock;

use super::ggx::{Ggx, schlick_weight};
use super::sheen::charlie;
use crate::math::lanes::*;
use crate::math::sampling::{by_cosine, fraction};
use crate::math::{Level, Vec3, Vec3s, dispatch};

const SIDE: usize = 24;
const SAMPLES: i32 = 512;

/// For each cell of a grid over √cosine and roughness, two indices at each of its corners.
pub struct Table(Vec<[f32; LANES]>);

/// GGX's albedo is F0 times the first number, plus F90 times the second.
pub static GGX: OnceLock<Table> = OnceLock::new();
/// The sheen's albedo, and the factor that holds it to 1.
pub static SHEEN: OnceLock<Table> = OnceLock::new();

pub fn prepare(level: Level) {
    GGX.get_or_init(|| {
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
        let coordinate = |step: usize| step as f32 / SIDE as f32;
        let node = |at: usize| {
            value(
                (coordinate(at % (SIDE + 1)) * coordinate(at % (SIDE + 1))).max(0.01),
                coordinate(at / (SIDE + 1)),
            )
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
    let (wo, normal) = (
        Vec3s::splat(simd, Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine)),
        Vec3s::splat(simd, Vec3::Z),
    );
    let (ggx, mut sums) = (Ggx::new(normal, wo, floats(simd, roughness)), [floats(simd, 0.0); 2]);
    // The sheen is broad, so a quarter of the samples will do.
    let samples = if is_sheen { SAMPLES / 4 } else { SAMPLES };
    for first in (0..samples).step_by(LANES) {
        let indices = lane_numbers(simd) + first;
        let point = (
            (indices.to_float::<Floats<S>>() + 0.5) / samples as f32,
            fraction(indices.cast_unsigned() * 0x9E37_79B9),
        );
        if is_sheen {
            let wi = by_cosine(point);
            sums[0] += charlie(floats(simd, roughness), (wo + wi).unit().z, wo.z, wi.z);
        } else {
            let half_vector = ggx.sample_visible_normal(wo, point);
            let (cos_i, schlick) =
                ((-wo).reflected(half_vector).dot(ggx.normal), schlick_weight(half_vector.dot(wo)));
            let weight = only(cos_i.simd_gt(0.0), ggx.g2_over_g1(cos_i));
            sums = [sums[0] + weight * (-schlick + 1.0), sums[1] + weight * schlick];
        }
    }
    [*sums[0], *sums[1]].map(|lanes| lanes.iter().sum::<f32>() / samples as f32)
}
