//! Gaussian splats (Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering", 2023), packed small.

use crate::math::functions::exp2;
use crate::math::lanes::*;
use crate::math::{Bounds, DQuat, DVec3, Vec3, Vec3s};
use crate::packing;

/// Sizes lie between 2 to the minus this and 2 to this.
pub const SIZE_OCTAVES: f32 = 40.0;
/// Colours and their harmonics lie within ±8.
const COLOUR_STEP: f32 = 1.0 / 4096.0;
const UNIT_STEP: f32 = 1.0 / 32_767.0;

/// Eight words, which one load brings into lanes. Most hold two 16-bit numbers.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Record([u32; LANES]);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Splats {
    /// One for each, and there is at least one.
    #[serde(with = "packing::plain")]
    pub records: Vec<Record>,
    /// As many for each as the degree: red, green and blue of each coefficient after the constant one.
    #[serde(with = "packing::plain")]
    pub harmonics: Vec<Record>,
    /// From 0 to 3.
    pub degree: usize,
    /// Whether they were trained to fade as much as the pixel filter widens them.
    pub is_antialiased: bool,
    /// Whether the colours are linear, and not display values.
    pub is_linear: bool,
    /// Whether the front of the capture is toward −z.
    pub faces_away: bool,
    /// Around their centres.
    pub bounds: Bounds,
    /// Around what was captured, without the far surroundings and the strays that most captures have.
    pub bulk: Bounds,
}

#[derive(Clone, Copy)]
pub struct Splat {
    pub centre: Vec3,
    pub rotation: DQuat,
    /// The logarithms to base 2 of the standard deviations along its axes.
    pub octaves: Vec3,
    pub opacity: f32,
    /// The mean over all directions.
    pub colour: Vec3,
}

/// Eight splats.
pub struct SplatLanes<S: Simd>(pub [Floats<S>; LANES]);

impl Record {
    fn of_pairs(numbers: [i16; 2 * LANES]) -> Self {
        let word =
            |[low, high]: [i16; 2]| u32::from(low.cast_unsigned()) | u32::from(high.cast_unsigned()) << 16;
        Self(std::array::from_fn(|at| word(numbers.as_chunks().0[at])))
    }

    /// The records of a splat's harmonics, of which there are at most 45.
    pub fn of_harmonics(values: &[f32]) -> impl Iterator<Item = Self> {
        let step = |values: &[f32], at| values.get(at).map_or(0, |value| steps(value / COLOUR_STEP));
        values.chunks(2 * LANES).map(move |values| Self::of_pairs(std::array::from_fn(|at| step(values, at))))
    }

    pub fn centre(&self) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| f32::from_bits(self.0[axis])))
    }

    /// One of the 16-bit numbers after the centre.
    fn number(&self, at: usize) -> f32 {
        ((self.0[3 + at / 2] >> (at % 2 * 16)) as i16).into()
    }

    fn vector(&self, first: usize) -> Vec3 {
        Vec3::new(self.number(first), self.number(first + 1), self.number(first + 2))
    }

    pub fn octaves(&self) -> Vec3 {
        self.vector(3) * (UNIT_STEP * SIZE_OCTAVES)
    }

    pub fn unpacked(&self) -> Splat {
        let rodrigues = (self.vector(0) * UNIT_STEP).as_dvec3();
        Splat {
            centre: self.centre(),
            rotation: DQuat::from_vec4((rodrigues * 2.0).extend(1.0 - rodrigues.length_squared()))
                .normalize(),
            octaves: self.octaves(),
            opacity: self.number(6) * UNIT_STEP,
            colour: self.vector(7) * COLOUR_STEP,
        }
    }
}

/// The nearest whole number, or the nearest that fits. `round` would be a call on most processors.
fn steps(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

impl Splat {
    /// The rotation must be a unit quaternion. It is kept as its three modified Rodrigues parameters.
    pub fn packed(&self) -> Record {
        let turn = if self.rotation.w < 0.0 { -self.rotation } else { self.rotation };
        let rodrigues = (turn.xyz() / (1.0 + turn.w)).as_vec3() / UNIT_STEP;
        let [[a, b, c], [d, e, f], [red, green, blue]] =
            [rodrigues, self.octaves / (UNIT_STEP * SIZE_OCTAVES), self.colour / COLOUR_STEP].map(Vec3::into);
        let numbers =
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, a, b, c, d, e, f, self.opacity / UNIT_STEP, red, green, blue];
        let mut record = Record::of_pairs(numbers.map(steps));
        record.0[..3].copy_from_slice(&self.centre.to_array().map(f32::to_bits));
        record
    }

    /// The unit vector along which it is thinnest.
    pub fn normal(&self) -> DVec3 {
        self.rotation * DVec3::AXES[self.octaves.min_position()]
    }
}

impl Splats {
    pub fn new(records: Vec<Record>, harmonics: Vec<Record>, bulk: Bounds) -> Self {
        let (degree, bounds) = (
            harmonics.len() / records.len(),
            Bounds::of(records.iter().map(|record| record.centre().as_dvec3())),
        );
        Self {
            records,
            harmonics,
            degree,
            is_antialiased: false,
            is_linear: false,
            faces_away: false,
            bounds,
            bulk,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.records[..]) + size_of_val(&self.harmonics[..])
    }
}

impl<S: Simd> SplatLanes<S> {
    #[inline(always)]
    pub fn gather(records: &[Record], indices: Ints<S>) -> Self {
        Self(gather(bytemuck::cast_slice(records), indices))
    }

    /// One of the sixteen numbers of each record.
    #[inline(always)]
    fn number(&self, at: usize) -> Floats<S> {
        let word: Ints<S> = self.0[at / 2].bitcast();
        (if at.is_multiple_of(2) { word << 16 >> 16 } else { word >> 16 }).to_float()
    }

    #[inline(always)]
    fn vector(&self, first: usize, step: f32) -> Vec3s<S> {
        Vec3s::new(self.number(first) * step, self.number(first + 1) * step, self.number(first + 2) * step)
    }

    #[inline(always)]
    pub fn centre(&self) -> Vec3s<S> {
        Vec3s::new(self.0[0], self.0[1], self.0[2])
    }

    /// The greatest standard deviation.
    #[inline(always)]
    pub fn size(&self) -> Floats<S> {
        exp2(self.vector(9, UNIT_STEP * SIZE_OCTAVES).largest())
    }

    /// Its three axes, each as long as the standard deviation along it.
    #[inline(always)]
    pub fn axes(&self) -> [Vec3s<S>; 3] {
        let (rodrigues, octaves) = (self.vector(6, UNIT_STEP), self.vector(9, UNIT_STEP * SIZE_OCTAVES));
        // This is the unit quaternion times √2, which spares the matrix its factors of 2.
        let factor = (rodrigues.length_squared() + 1.0).recip() * std::f32::consts::SQRT_2;
        let (Vec3s { x, y, z }, w) =
            (rodrigues * (factor * 2.0), (-rodrigues.length_squared() + 1.0) * factor);
        [
            Vec3s::new(-(y * y + z * z) + 1.0, x * y + w * z, x * z - w * y) * exp2(octaves.x),
            Vec3s::new(x * y - w * z, -(x * x + z * z) + 1.0, y * z + w * x) * exp2(octaves.y),
            Vec3s::new(x * z + w * y, y * z - w * x, -(x * x + y * y) + 1.0) * exp2(octaves.z),
        ]
    }

    #[inline(always)]
    pub fn opacity(&self) -> Floats<S> {
        self.number(12) * UNIT_STEP
    }

    #[inline(always)]
    pub fn mean_colour(&self) -> Vec3s<S> {
        self.vector(13, COLOUR_STEP)
    }
}

impl Splats {
    /// What the harmonics of these splats add to their colours, when they are seen along these unit vectors.
    #[inline(always)]
    pub fn colour_shift<S: Simd>(&self, indices: Ints<S>, direction: Vec3s<S>) -> Vec3s<S> {
        match self.degree {
            0 => Vec3s::zero(indices.simd),
            1 => self.sum_harmonics::<S, 1>(indices, direction),
            2 => self.sum_harmonics::<S, 2>(indices, direction),
            _ => self.sum_harmonics::<S, 3>(indices, direction),
        }
    }

    #[inline(always)]
    fn sum_harmonics<S: Simd, const DEGREE: usize>(&self, indices: Ints<S>, direction: Vec3s<S>) -> Vec3s<S> {
        let (basis, mut sums) = (spherical_harmonics(direction), [floats(indices.simd, 0.0); 3]);
        for part in 0..DEGREE {
            let numbers = SplatLanes::gather(&self.harmonics, indices * DEGREE as i32 + part as i32);
            for at in 0..2 * LANES {
                let value = part * 2 * LANES + at;
                if value < 3 * DEGREE * (DEGREE + 2) {
                    sums[value % 3] += numbers.number(at) * basis[value / 3];
                }
            }
        }
        Vec3s::new(sums[0], sums[1], sums[2]) * floats(indices.simd, COLOUR_STEP)
    }
}

/// The real ones of degrees 1 to 3, by rising order, with the Condon–Shortley phase.
#[inline(always)]
fn spherical_harmonics<S: Simd>(Vec3s { x, y, z }: Vec3s<S>) -> [Floats<S>; 15] {
    let (xx, yy, zz) = (x * x, y * y, z * z);
    let tesseral = (zz * 5.0 - 1.0) * -0.457_045_8;
    [
        y * -0.488_602_5,
        z * 0.488_602_5,
        x * -0.488_602_5,
        x * y * 1.092_548_4,
        y * z * -1.092_548_4,
        (zz * 3.0 - 1.0) * 0.315_391_57,
        x * z * -1.092_548_4,
        (xx - yy) * 0.546_274_2,
        y * (xx * 3.0 - yy) * -0.590_043_6,
        x * y * z * 2.890_611_4,
        y * tesseral,
        z * (zz * 5.0 - 3.0) * 0.373_176_34,
        x * tesseral,
        z * (xx - yy) * 1.445_305_7,
        x * (xx - yy * 3.0) * -0.590_043_6,
    ]
}
