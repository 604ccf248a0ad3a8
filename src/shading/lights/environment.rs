//! An environment, prefiltered by the GGX lobe of each roughness: one half of the split-sum approximation (Karis, "Real
//! Shading in Unreal Engine 4", 2013). The other half is the BSDF's directional albedo.

use std::f32::consts::PI;
use std::sync::Arc;

use crate::math::functions::turns_of;
use crate::math::lanes::*;
use crate::math::{DVec3, Level, Mat3, Vec3, Vec3s, dispatch};
use crate::scene::{Orbit, Panorama, Sun};

/// The heights of the levels for roughness 0.2, 0.4 and so on. The last is also the light on a diffuse surface.
const HEIGHTS: [usize; 5] = [64, 24, 16, 16, 16];

#[derive(Clone, Default)]
pub struct PrefilteredEnvironment {
    pub panorama: Option<Arc<Panorama>>,
    levels: Arc<[BlurLevel]>,
    /// From the scene's axes to the panorama's.
    pub to_panorama: Mat3,
    pub strength: f32,
}

/// With a border of one texel, each of four floats.
struct BlurLevel {
    width: usize,
    height: usize,
    values: Vec<f32>,
}

impl PrefilteredEnvironment {
    /// The memory that preparing for this panorama takes, with that of sampling it.
    pub fn bytes_for(&self, panorama: Option<&Arc<Panorama>>) -> usize {
        let is_new = |new: &&Arc<Panorama>| !self.panorama.as_ref().is_some_and(|own| Arc::ptr_eq(own, new));
        panorama.filter(is_new).map_or(0, |new| new.texels.len().saturating_mul(size_of::<[f32; 5]>()))
    }

    pub fn prepare(&mut self, panorama: Option<&Arc<Panorama>>, strength: f32, up: DVec3, level: Level) {
        let [right, up, front] = Orbit::axes(up).map(|axis| axis.as_vec3());
        (self.to_panorama, self.strength) = (Mat3::from_cols(right, up, front).transpose(), strength);
        if panorama.map(Arc::as_ptr) == self.panorama.as_ref().map(Arc::as_ptr) {
            return;
        }
        (self.panorama, self.levels) = (panorama.cloned(), Arc::default());
        let Some(panorama) = panorama else { return };
        let slightly = resized(panorama, HEIGHTS[0]);
        let blurs = HEIGHTS.into_iter().zip(1..).skip(1).map(|(height, index)| {
            BlurLevel::new(
                &dispatch!(level, simd => convolved(simd, &resized(&slightly, height), index as f32 / 5.0)),
            )
        });
        self.levels =
            [BlurLevel::new(panorama), BlurLevel::new(&slightly)].into_iter().chain(blurs).collect();
    }

    /// After [`prepare`](Self::prepare): turns it counter-clockwise, as seen from above.
    pub fn turn(&mut self, degrees: f64) {
        if degrees != 0.0 {
            let (sine, cosine) = libm::sincosf((degrees % 360.0).to_radians() as f32);
            let back = Mat3::from_cols(Vec3::new(cosine, 0.0, sine), Vec3::Y, Vec3::new(-sine, 0.0, cosine));
            self.to_panorama = back * self.to_panorama;
        }
    }

    /// The panorama's sun, if it has one, in the scene's axes and at its strength.
    pub fn sun(&self) -> Option<Sun> {
        let Sun { toward, irradiance } = self.panorama.as_ref()?.sun?;
        Some(Sun { toward: self.to_panorama.transpose() * toward, irradiance: irradiance * self.strength })
    }

    /// The radiance from unit directions, as a mirror of this roughness averages it.
    #[simd]
    pub fn radiance<S: Simd>(
        &self,
        simd: S,
        direction: Vec3s<S>,
        roughness: Floats<S>,
        active: Mask<S>,
    ) -> Vec3s<S> {
        let (mut sum, level) = (Vec3s::zero(simd), roughness * HEIGHTS.len() as f32);
        if self.levels.is_empty() {
            return sum;
        }
        let (u, v) = self.uv_of(direction);
        // Neighbours mostly need the same two levels, so each is read in all lanes.
        let sharpest = active.select(level, floats(simd, HEIGHTS.len() as f32)).reduce_min() as i32;
        let roughest = only(active, level).ceil().reduce_max() as i32;
        for (index, blur) in (0..roughest + 1).zip(&*self.levels).skip(sharpest as usize) {
            let weight = saturate(-(level - index as f32).abs() + 1.0);
            if (active & weight.simd_gt(0.0)).any_true() {
                sum += blur.at(u, v) * (weight * self.strength);
            }
        }
        sum
    }

    /// The same at roughness 1, which is the irradiance over π on a surface with these normals.
    #[simd]
    pub fn diffuse_radiance<S: Simd>(&self, simd: S, normal: Vec3s<S>) -> Vec3s<S> {
        let Some(roughest) = self.levels.last() else { return Vec3s::zero(simd) };
        let (u, v) = self.uv_of(normal);
        roughest.at(u, v) * floats(simd, self.strength)
    }

    /// Across and down the panorama, from 0 to 1.
    #[inline(always)]
    pub fn uv_of<S: Simd>(&self, direction: Vec3s<S>) -> (Floats<S>, Floats<S>) {
        let Vec3s { x, y, z } = direction.transformed(&self.to_panorama);
        (saturate(turns_of(-z, x) + 0.5), saturate(turns_of(y, (x * x + z * z).sqrt()) * 2.0))
    }
}

impl BlurLevel {
    fn new(&Panorama { width, height, ref texels, .. }: &Panorama) -> Self {
        let mut values: Vec<[f32; 4]> = Vec::with_capacity((width + 2) * (height + 2));
        for y in 0..height + 2 {
            let row = &texels[(y.clamp(1, height) - 1) * width..][..width];
            for part in [&row[width - 1..], row, &row[..1]] {
                values.extend(part.iter().map(|texel| texel.extend(0.0).to_array()));
            }
        }
        Self { width, height, values: values.into_flattened() }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> Vec3s<S> {
        let (x, y, stride) =
            (u * self.width as i32 as f32 + 0.5, v * self.height as i32 as f32 + 0.5, self.width as i32 + 2);
        let offsets = y.to_int::<Ints<S>>() * stride + x.to_int::<Ints<S>>();
        let (simd, down, mut pairs) = (u.simd, *(y - y.floor()), [[0.0; LANES]; LANES]);
        // A texel and its right neighbour fill a vector. Mixing rows first leaves one set of them to transpose.
        for (lane, offset) in offsets.to_array().into_iter().enumerate() {
            let values = &self.values[offset as u32 as usize * 4..][..stride as u32 as usize * 4 + LANES];
            let (upper, lower) = (load(simd, values, 0), load(simd, values, stride as u32 as usize * 4));
            pairs[lane] = *(upper + (lower - upper) * down[lane]);
        }
        let [red, green, blue, _, next_red, next_green, next_blue, _] = transpose(simd, pairs.each_ref());
        Vec3s::new(red, green, blue).mixed(Vec3s::new(next_red, next_green, next_blue), x - x.floor())
    }
}

/// Each texel is the mean by solid angle of those whose middles it holds.
fn resized(source: &Panorama, height: usize) -> Panorama {
    let width = 2 * height;
    let span = |at: usize, of: usize, side: usize| {
        let [first, end] = [at, at + 1].map(|edge| (2 * edge * side + of - 1) / (2 * of));
        if first < end {
            first..end
        } else {
            (2 * at + 1) * side / (2 * of)..(2 * at + 1) * side / (2 * of) + 1
        }
    };
    let sines: Vec<f32> =
        (0..source.height).map(|row| libm::sinf((row as f32 + 0.5) / source.height as f32 * PI)).collect();
    let texel = |at: usize| {
        let (columns, rows) =
            (span(at % width, width, source.width), span(at / width, height, source.height));
        let sum: Vec3 = rows
            .clone()
            .map(|row| source.texels[row * source.width..][columns.clone()].iter().sum::<Vec3>() * sines[row])
            .sum();
        sum / (sines[rows].iter().sum::<f32>() * columns.len() as f32)
    };
    Panorama { width, height, texels: (0..width * height).map(texel).collect(), sun: None }
}

/// Blurs by the GGX lobe of a surface that is seen head-on.
#[simd]
fn convolved<S: Simd>(simd: S, source: &Panorama, roughness: f32) -> Panorama {
    let directions: Vec<Vec3> = Panorama::directions(source.width, source.height).collect();
    let areas: Vec<f32> =
        directions.iter().map(|direction| (1.0 - direction.y * direction.y).sqrt()).collect();
    let (alpha_squared, mut texels) = (roughness * roughness * (roughness * roughness), Vec::new());
    for normals in directions.as_chunks::<LANES>().0 {
        let normal = Vec3s::load(simd, &[0, 1, 2].map(|axis| normals.map(|normal| normal[axis])));
        let (mut sum, mut total) = (Vec3s::zero(simd), floats(simd, 0.0));
        for ((direction, area), light) in directions.iter().zip(&areas).zip(&source.texels) {
            let cosine = normal.dot(*direction).max(0.0);
            let spread = (cosine + 1.0) * (0.5 * (alpha_squared - 1.0)) + 1.0;
            let weight = cosine * *area / (spread * spread);
            (sum, total) = (sum + Vec3s::splat(simd, *light) * weight, total + weight);
        }
        let mean = sum * total.recip();
        for lane in 0..LANES {
            texels.push(mean.lane(lane));
        }
    }
    Panorama { texels, ..*source }
}
