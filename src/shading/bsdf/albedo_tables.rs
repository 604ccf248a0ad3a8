//! Directional albedos, `E(wo) = ∫ f cos θi dwi`, tabulated by cos θo and roughness (Karis, "Real Shading in Unreal
//! Engine 4", 2013).

use std::sync::OnceLock;

use super::anisotropy::AnisotropicGgx;
use super::ggx::Ggx;
use super::sheen::charlie;
use crate::math::functions::schlick_weight;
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
/// GGX's tables one after another: for each step of the anisotropy's strength, each step of the cosine between the grain
/// and the viewer's azimuth.
static ANISOTROPIC: OnceLock<Table> = OnceLock::new();
const STRENGTH_STEPS: usize = 6;
const AZIMUTH_STEPS: usize = 4;

pub fn prepare_anisotropy(level: Level) {
    let layer = |layer: usize| {
        let strength = (layer / (AZIMUTH_STEPS + 1)) as f32 / STRENGTH_STEPS as f32;
        let along = (layer % (AZIMUTH_STEPS + 1)) as f32 / AZIMUTH_STEPS as f32;
        Table::new(|cosine, roughness| dispatch!(level, simd => integrate_anisotropic(simd, cosine, roughness, strength, along))).0
    };
    ANISOTROPIC
        .get_or_init(|| Table((0..(STRENGTH_STEPS + 1) * (AZIMUTH_STEPS + 1)).flat_map(layer).collect()));
}

/// As [`GGX`] has them.
#[simd]
pub fn anisotropic_albedo<S: Simd>(simd: S, ggx: &AnisotropicGgx<S>, roughness: Floats<S>) -> [Floats<S>; 2] {
    let along = saturate(ggx.wo.x.abs() / (ggx.wo.x * ggx.wo.x + ggx.wo.y * ggx.wo.y).sqrt().max(1e-9));
    let (x, y) = (along * AZIMUTH_STEPS as f32, saturate(ggx.strength) * STRENGTH_STEPS as f32);
    let (column, row) =
        (x.floor().min(AZIMUTH_STEPS as f32 - 1.0), y.floor().min(STRENGTH_STEPS as f32 - 1.0));
    let mut sums = [floats(simd, 0.0); 2];
    for (column, row) in [(column, row), (column + 1.0, row), (column, row + 1.0), (column + 1.0, row + 1.0)]
    {
        let weight = (-(x - column).abs() + 1.0) * (-(y - row).abs() + 1.0);
        let first = (row * (AZIMUTH_STEPS + 1) as f32 + column) * (SIDE * SIDE) as f32;
        let values = ANISOTROPIC.wait().in_layer(Some(first), ggx.wo.z, roughness);
        sums = [sums[0] + values[0] * weight, sums[1] + values[1] * weight];
    }
    sums
}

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
        self.in_layer(None, cosine, roughness)
    }

    /// `first` is the index of the layer's first cell.
    #[inline(always)]
    fn in_layer<S: Simd>(
        &self,
        first: Option<Floats<S>>,
        cosine: Floats<S>,
        roughness: Floats<S>,
    ) -> [Floats<S>; 2] {
        let (x, y) = (saturate(cosine).sqrt() * SIDE as f32, saturate(roughness) * SIDE as f32);
        let (column, row) = (x.floor().min(SIDE as f32 - 1.0), y.floor().min(SIDE as f32 - 1.0));
        let mut cell = row * SIDE as f32 + column;
        if let Some(first) = first {
            cell += first;
        }
        let corners = gather(&self.0, cell.to_int());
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
        let point = lattice_points(simd, first, samples);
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

#[simd]
fn integrate_anisotropic<S: Simd>(
    simd: S,
    cosine: f32,
    roughness: f32,
    strength: f32,
    along: f32,
) -> [f32; 2] {
    const FEWER: i32 = SAMPLES / 2;
    let sine = (1.0 - cosine * cosine).sqrt();
    let wo = Vec3s::splat(simd, Vec3::new(sine * along, sine * (1.0 - along * along).sqrt(), cosine));
    let across = Ggx::new(Vec3s::splat(simd, Vec3::Z), wo, floats(simd, roughness));
    let ggx = AnisotropicGgx::new(across, wo, Vec3s::splat(simd, Vec3::X), floats(simd, strength));
    let mut sums = [floats(simd, 0.0); 2];
    for first in (0..FEWER).step_by(LANES) {
        let half_vector = ggx.sample_visible_normal(simd, lattice_points(simd, first, FEWER));
        let (value, pdf) = ggx.eval_pdf(simd, half_vector, (-wo).reflected(half_vector), floats(simd, 0.0));
        let (weight, schlick) = (only(pdf.simd_gt(0.0), value / pdf), schlick_weight(half_vector.dot(wo)));
        sums = [sums[0] + weight * (-schlick + 1.0), sums[1] + weight * schlick];
    }
    [*sums[0], *sums[1]].map(|lanes| lanes.iter().sum::<f32>() / FEWER as f32)
}

/// Eight of so many points of a Fibonacci lattice in the unit square.
#[inline(always)]
fn lattice_points<S: Simd>(simd: S, first: i32, count: i32) -> (Floats<S>, Floats<S>) {
    let indices = lane_numbers(simd) + first;
    ((indices.to_float::<Floats<S>>() + 0.5) / count as f32, fraction(indices.cast_unsigned() * 0x9E37_79B9))
}
