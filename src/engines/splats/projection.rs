//! From splats to their depths and their footprints (Zwicker et al., "EWA Splatting", 2002).

use std::f32::consts::LOG2_E;
use std::ops::Range;

use super::footprint::FAINTEST;
use super::order::Key;
use crate::geometry::splats::SplatLanes;
use crate::math::functions::log2;
use crate::math::lanes::*;
use crate::math::{DVec2, DVec3, Mat3, Vec3, Vec3s};
use crate::picture::Camera;
use crate::picture::tone::encoded;
use crate::prepared::PlacedSplats;

/// The variance of the pixel filter, in pixels squared.
const DILATION: f32 = 0.3;
/// Farther to the side than this many half pictures, the projection is linearised as it is there.
const GUARD_BAND: f32 = 1.3;
/// Splats are left out if their centres are nearer than this depth, or than this share of a small capture's size.
const NEAR: [f64; 2] = [0.2, 0.05];
/// A footprint ends within so many standard deviations.
const REACH: f32 = 3.34;

/// What one sweep draws.
#[derive(Clone, Copy)]
pub struct SplatFrame<'a> {
    pub clouds: &'a [PlacedSplats],
    pub camera: Camera,
    /// In place of their own.
    pub colour: Option<Vec3>,
    /// Hides those that have another id.
    pub only_id: Option<u32>,
}

/// One cloud, as the camera sees it.
pub struct SeenCloud<'a> {
    pub placed: &'a PlacedSplats,
    /// The number of its first splat among all.
    pub first: u32,
    frame: &'a SplatFrame<'a>,
    /// In the cloud's space.
    eye: Vec3,
    forward: Vec3,
    to_camera: Mat3,
    /// The most that this lengthens a vector.
    stretch: f32,
    depths: [f32; 2],
    /// Of the angle from the view axis at which a warped lens ends.
    least_cosine: f64,
    /// The first and the last column of the pixels that are drawn, and the same rows.
    window: [f32; 4],
}

/// Where eight points of the camera's space appear, and the gradients of their columns and rows.
struct Linearised<S: Simd> {
    pixel: [Floats<S>; 2],
    gradients: [Vec3s<S>; 2],
}

impl<'a> SplatFrame<'a> {
    /// The first and the last column of these pixels that are in the picture, and the same rows.
    pub fn window(&self, [columns, rows]: [Range<usize>; 2]) -> [f32; 4] {
        let (width, height) = self.camera.size;
        let ends = [columns.end.min(width as usize), rows.end.min(height as usize)];
        [columns.start, ends[0] - 1, rows.start, ends[1] - 1].map(|pixel| pixel as f32)
    }

    pub fn seen_clouds(&'a self, pixels: [Range<usize>; 2]) -> Vec<SeenCloud<'a>> {
        let (Camera { eye, rotation, optics, .. }, mut count) = (self.camera, 0);
        let window = self.window(pixels);
        let least_cosine = optics.least_cosine();
        let seen = |placed: &'a PlacedSplats| {
            let (matrix, to_cloud) = (placed.transform.matrix3, placed.transform.inverse());
            let size = placed.splats.bulk.transformed(&placed.transform).diagonal();
            let near = if optics.is_ortho() { 0.0 } else { NEAR[0].min(NEAR[1] * size) };
            // No eigenvalue of a matrix is greater than its greatest sum of a row.
            let squared_stretch = ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element();
            count += placed.splats.records.len() as u32;
            SeenCloud {
                placed,
                first: count - placed.splats.records.len() as u32,
                frame: self,
                eye: to_cloud.transform_point3(eye).as_vec3(),
                forward: to_cloud.transform_vector3(rotation.row(2)).normalize_or_zero().as_vec3(),
                to_camera: (rotation * matrix).as_mat3(),
                stretch: squared_stretch.sqrt() as f32,
                depths: [near.max(optics.near) as f32, optics.far as f32],
                least_cosine,
                window,
            }
        };
        self.clouds.iter().filter(|placed| self.only_id.is_none_or(|id| id == placed.id)).map(seen).collect()
    }
}

impl SeenCloud<'_> {
    /// Fills the start of `keys` with those of the splats from `first` onward that may show, and returns their count.
    #[simd]
    pub fn list<S: Simd>(&self, simd: S, first: usize, keys: &mut [Key]) -> usize {
        let (records, [left, right, top, bottom], mut count) = (&self.placed.splats.records, self.window, 0);
        for start in (first..first + keys.len()).step_by(LANES) {
            let indices = (lane_numbers(simd) + start as i32).min(records.len() as i32 - 1);
            let splats = SplatLanes::gather(records, indices);
            let point = (splats.centre() - self.eye).transformed(&self.to_camera);
            let depth = self.depth(point);
            let mut shows = depth.simd_gt(self.depths[0])
                & depth.simd_le(self.depths[1])
                & splats.opacity().simd_ge(1.0 / 255.0)
                & first_lanes(simd, first + keys.len() - start);
            if !self.frame.camera.optics.is_warped() {
                let Linearised { pixel: [x, y], gradients: [across, down] } = self.linearised(simd, point);
                let size = splats.size() * (self.stretch * REACH);
                let [half_width, half_height] =
                    [across.abs().sum() * size + 2.0, down.abs().sum() * size + 2.0];
                shows &= (x + half_width).simd_ge(left)
                    & (x - half_width).simd_le(right)
                    & (y + half_height).simd_ge(top)
                    & (y - half_height).simd_le(bottom);
            }
            let depths = depth.to_array();
            for lane in LaneSet::of(shows) {
                keys[count] =
                    Key::from(depths[lane].to_bits()) << 32 | Key::from(self.first + (start + lane) as u32);
                count += 1;
            }
        }
        count
    }

    /// A wide lens has no one axis, and measures from the eye.
    #[inline(always)]
    fn depth<S: Simd>(&self, point: Vec3s<S>) -> Floats<S> {
        if self.frame.camera.optics.is_wide() { point.length_squared().sqrt() } else { point.z }
    }

    /// The two halves of each [`Footprint`](super::footprint::Footprint), with the mean colour. One that shows nowhere
    /// gets a reach that is empty or NaN.
    #[inline(always)]
    pub fn footprints<S: Simd>(&self, indices: Ints<S>) -> [[Floats<S>; LANES]; 2] {
        let (simd, splats) = (indices.simd, SplatLanes::gather(&self.placed.splats.records, indices));
        let point = (splats.centre() - self.eye).transformed(&self.to_camera);
        let (Linearised { pixel: [x, y], gradients }, [a, b, c]) =
            (self.linearised(simd, point), splats.axes());
        let mut spans = gradients;
        for span in &mut spans {
            let gradient = span.transformed(&self.to_camera.transpose());
            *span = Vec3s::new(gradient.dot(a), gradient.dot(b), gradient.dot(c));
        }
        // The covariance in the picture is the Gram matrix of the spans, plus the filter's.
        let (wide, high, own) =
            (spans[0].length_squared(), spans[1].length_squared(), spans[0].cross(spans[1]).length_squared());
        let determinant = own + (wide + high + DILATION) * DILATION;
        let (wide, high, mut opacity) = (wide + DILATION, high + DILATION, splats.opacity());
        if self.placed.splats.is_antialiased {
            opacity *= (own / determinant).sqrt();
        }
        let (peak, per_variance) = (log2(opacity.max(1e-6)), 0.5 * LOG2_E);
        let (across, room) = ((high / determinant * per_variance).sqrt(), (peak - FAINTEST) / per_variance);
        let room = determinant.simd_lt(1e30).select(room, floats(simd, -1.0));
        let (half_width, half_height) = ((wide * room).sqrt(), (high * room).sqrt());
        let (shear, down) = (-(across * spans[0].dot(spans[1]) / high), (high.recip() * per_variance).sqrt());
        let (number, colour) = ((indices + self.first as i32).bitcast(), splats.mean_colour());
        let [left, right] = [(x - half_width).ceil(), (x + half_width).floor()];
        let [top, bottom] = [(y - half_height).ceil(), (y + half_height).floor()];
        [
            [x, y, across, shear, down, peak, self.depth(point), number],
            [colour.x, colour.y, colour.z, peak, left, right, top, bottom],
        ]
    }

    /// The display colours of these splats as the camera sees them.
    #[inline(always)]
    pub fn colours<S: Simd>(&self, indices: Ints<S>) -> Vec3s<S> {
        let (simd, cloud) = (indices.simd, &*self.placed.splats);
        if let Some(colour) = self.frame.colour {
            return Vec3s::splat(simd, colour);
        }
        let splats = SplatLanes::gather(&cloud.records, indices);
        let direction = match self.frame.camera.optics.is_ortho() {
            true => Vec3s::splat(simd, self.forward),
            false => (splats.centre() - self.eye).unit_or(Vec3s::splat(simd, self.forward)),
        };
        let Vec3s { x, y, z } = splats.mean_colour() + cloud.colour_shift(indices, direction);
        let colour = Vec3s::new(x.max(0.0), y.max(0.0), z.max(0.0));
        if cloud.is_linear { encoded(colour) } else { colour }
    }

    /// Whether [`colours`](Self::colours) gives more than the mean colour, clamped at black.
    pub fn needs_colouring(&self) -> bool {
        self.frame.colour.is_some() || self.placed.splats.degree > 0 || self.placed.splats.is_linear
    }

    #[inline(always)]
    fn linearised<S: Simd>(&self, simd: S, point: Vec3s<S>) -> Linearised<S> {
        let Camera { intrinsics: [fx, fy, cx, cy], size, optics, .. } = &self.frame.camera;
        if optics.is_warped() {
            let [x, y, a, b, c, d, e, f] = transpose(simd, self.through_warp(point.to_arrays()).each_ref());
            return Linearised { pixel: [x, y], gradients: [Vec3s::new(a, b, c), Vec3s::new(d, e, f)] };
        }
        let (zero, is_ortho) = (floats(simd, 0.0), optics.is_ortho());
        let per_depth = if is_ortho { floats(simd, 1.0) } else { point.z.recip() };
        let (mut pixel, mut scales, mut leans) = ([point.x, point.y], [zero; 2], [zero; 2]);
        for (axis, (focal, centre, side)) in [(fx, cx, size.0), (fy, cy, size.1)].into_iter().enumerate() {
            let (focal, centre, half) = (*focal as f32, *centre as f32, side as f32 / 2.0);
            scales[axis] = per_depth * focal;
            pixel[axis] = pixel[axis] * scales[axis] + centre;
            if !is_ortho {
                let held =
                    pixel[axis].max(half - 0.5 - half * GUARD_BAND).min(half - 0.5 + half * GUARD_BAND);
                leans[axis] = (-held + centre) * per_depth;
            }
        }
        Linearised {
            pixel,
            gradients: [Vec3s::new(scales[0], zero, leans[0]), Vec3s::new(zero, scales[1], leans[1])],
        }
    }

    /// For each point, its column, its row and their gradients, by differences. They are NaN beyond the lens.
    fn through_warp(&self, [x, y, z]: [[f32; LANES]; 3]) -> [[f32; LANES]; LANES] {
        let Camera { intrinsics: [fx, fy, ..], optics, .. } = self.frame.camera;
        let focal = DVec2::new(fx, fy);
        let linearise = |point: DVec3| {
            let (at, step) = (optics.project(point)?, point.length() * 1e-6);
            let slope = |axis: DVec3| {
                let shift = optics.project(point + axis * step).map_or(DVec2::NAN, |moved| moved - at);
                // A step across a panorama's seam is a whole turn too long.
                (shift.with_x(libm::remainder(shift.x, std::f64::consts::TAU)) * focal / step).as_vec2()
            };
            let ([a, b, c], pixel) = (DVec3::AXES.map(slope), self.frame.camera.pixel_at(at).as_vec2());
            (point.z >= self.least_cosine * point.length())
                .then_some([pixel.x, pixel.y, a.x, b.x, c.x, a.y, b.y, c.y])
        };
        std::array::from_fn(|lane| {
            linearise(Vec3::new(x[lane], y[lane], z[lane]).as_dvec3()).unwrap_or([f32::NAN; LANES])
        })
    }
}
