//! Checking splats as a file has them, and packing them.

use std::f32::consts::LOG2_E;
use std::sync::Arc;

use super::bulk::bulk_of;
use crate::budget::Budget;
use crate::formats::defects::Defects;
use crate::formats::failure::Outcome;
use crate::geometry::splats::{Record, SIZE_OCTAVES, Splat};
use crate::geometry::{Geometry, Splats};
use crate::limits;
use crate::math::{Bounds, DQuat, DVec3, DVec4, Vec3};
use crate::scene::Model;

/// The value of the spherical harmonic of degree 0.
pub const MEAN_HARMONIC: f32 = 0.282_094_8;
/// Higher degrees are left out.
const MOST_DEGREE: usize = 3;
/// Among at least so many splats, one is enormous if it is so many times as large as the box around them all.
const ENORMOUS: (usize, f64) = (8, 10.0);

pub struct RawSplat {
    pub centre: Vec3,
    /// A quaternion of any length: x, y, z and w.
    pub rotation: [f32; 4],
    /// The natural logarithms of its standard deviations.
    pub log_scale: Vec3,
    pub opacity: f32,
    /// The mean over all directions.
    pub colour: Vec3,
}

pub struct SplatList<'a> {
    records: Vec<Record>,
    harmonics: Vec<Record>,
    degree: usize,
    defects: &'a Defects,
    budget: &'a Budget,
}

/// How many harmonics there are up to this degree, without the constant one.
pub fn coefficients(degree: usize) -> usize {
    degree * (degree + 2)
}

pub fn sigmoid(logit: f32) -> f32 {
    (1.0 + libm::expf(-logit)).recip()
}

/// Without any splat, it has nothing to draw.
pub fn model_of(splats: Option<Splats>, up: DVec3) -> Model {
    let mut model = Model { up, ..Model::default() };
    if let Some(splats) = splats {
        model.graph.add_shape(model.root, Geometry::Splats(Arc::new(splats)), None);
    }
    model
}

impl<'a> SplatList<'a> {
    /// With room for so many splats, each with so many harmonics beyond the constant one.
    pub fn new(count: usize, harmonics: usize, defects: &'a Defects, budget: &'a Budget) -> Outcome<Self> {
        let degree = (0..=MOST_DEGREE).rfind(|&degree| coefficients(degree) <= harmonics).unwrap_or(0);
        if count > limits::SPLATS {
            return Err(format!("its {count} splats are past the limit of {}", limits::SPLATS));
        } else if harmonics > coefficients(degree) {
            defects.warn(format!("its spherical harmonics above degree {degree} are left out"));
        }
        drop(budget.claim(count, (1 + degree) * size_of::<Record>(), "the splats")?);
        Ok(Self {
            records: Vec::with_capacity(count),
            harmonics: Vec::with_capacity(count * degree),
            degree,
            defects,
            budget,
        })
    }

    /// `harmonic` gives the value for a coefficient, counted from the first of degree 1, and a channel.
    #[inline]
    pub fn add(&mut self, number: usize, splat: RawSplat, harmonic: impl Fn(usize, usize) -> f32) -> Outcome {
        let (mut all, mut is_finite) = ([0.0; 45], true);
        let values = &mut all[..3 * coefficients(self.degree)];
        for (coefficient, rgb) in values.as_chunks_mut().0.iter_mut().enumerate() {
            *rgb = [0, 1, 2].map(|channel| harmonic(coefficient, channel));
            is_finite &= Vec3::from(*rgb).is_finite();
        }
        let RawSplat { centre, log_scale, opacity, colour, .. } = splat;
        let (rotation, octaves) =
            (DVec4::from(splat.rotation.map(f64::from)).try_normalize(), log_scale * LOG2_E);
        is_finite &= centre.is_finite() && colour.is_finite() && !octaves.is_nan() && !opacity.is_nan();
        let fault = match rotation.filter(|_| is_finite) {
            None => "a splat with a number that is not finite, or with no rotation, is left out",
            Some(_) if octaves.max_element() <= -SIZE_OCTAVES => "a splat of no size is left out",
            Some(_) if octaves.max_element() >= SIZE_OCTAVES => "a splat of enormous size is left out",
            Some(_) if f64::from(centre.abs().max_element()) > limits::MAGNITUDE => {
                "a splat that is enormously far away is left out"
            }
            Some(rotation) => {
                let rotation = DQuat::from_vec4(rotation);
                self.records.push(
                    Splat { centre, rotation, octaves, opacity: opacity.clamp(0.0, 1.0), colour }.packed(),
                );
                self.harmonics.extend(Record::of_harmonics(values));
                return if number.is_multiple_of(1 << 14) { Ok(self.budget.check()?) } else { Ok(()) };
            }
        };
        self.defects.note(fault, || format!("splat {number}"));
        Ok(())
    }

    /// For splats that were added from the last to the first.
    pub fn reverse(&mut self) {
        self.records.reverse();
        self.harmonics.reverse();
        self.harmonics.chunks_mut(self.degree.max(1)).for_each(<[_]>::reverse);
    }

    pub fn finish(self) -> Option<Splats> {
        let Self { mut records, mut harmonics, degree, .. } = self;
        let whole = Bounds::of(records.iter().map(|record| record.centre().as_dvec3())).diagonal();
        if records.len() >= ENORMOUS.0 && whole > 0.0 {
            let (most, mut kept) = (libm::log2(whole * ENORMOUS.1) as f32, 0);
            for at in 0..records.len() {
                if records[at].octaves().max_element() > most {
                    self.defects
                        .note("a splat that is far larger than the whole capture is left out", || {
                            format!("splat {at}")
                        });
                    continue;
                } else if kept < at {
                    records[kept] = records[at];
                    harmonics.copy_within(at * degree..(at + 1) * degree, kept * degree);
                }
                kept += 1;
            }
            records.truncate(kept);
            harmonics.truncate(kept * degree);
        }
        let bulk = (!records.is_empty()).then(|| bulk_of(&records))?;
        Some(Splats::new(records, harmonics, bulk))
    }
}

/// A unit quaternion from the three components that are not its largest, and the place of that one.
pub fn with_largest(others: [f32; 3], place: usize) -> [f32; 4] {
    let mut all =
        [others[0], others[1], others[2], (1.0 - Vec3::from(others).length_squared()).max(0.0).sqrt()];
    all[place..].rotate_right(1);
    all
}
