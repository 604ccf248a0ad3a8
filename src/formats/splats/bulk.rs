//! Finding what was captured, among the far surroundings and the strays that most captures have.
//!
//! The order of the splats plays no part, unless they are very many, so a capture is framed alike in every format.

use crate::geometry::splats::{Record, Splat};
use crate::math::{Bounds, Mat3, Vec3};

/// Of more splats than this, an even sample is taken.
const SURVEYED: usize = 1 << 18;
/// A long, thin thing reaches this many times the median distance from its middle.
const REACH: f32 = 5.0;
/// A splat's box reaches so many standard deviations.
const DEVIATIONS: f32 = 1.5;
/// This share of all that the splats hide is left out at each side.
const TAIL: f64 = 0.004;
const BINS: usize = 4096;

pub fn bulk_of(records: &[Record]) -> Bounds {
    let sample = records.iter().step_by(records.len().div_ceil(SURVEYED));
    let middle = Vec3::from([0, 1, 2].map(|axis| median(sample.clone().map(|record| record.centre()[axis]))));
    let reach = REACH * median(sample.clone().map(|record| record.centre().distance(middle)));
    let usual_size = libm::exp2f(median(sample.clone().map(|record| record.octaves().max_element())));
    let room = 2.0 * (reach + DEVIATIONS * usual_size);

    // For the low and the high side of each axis, how much ends at each step outward from the middle.
    let (mut ends, mut whole) = (vec![[[0.0; 3]; 2]; BINS], 0.0);
    for record in sample.filter(|record| record.centre().distance(middle) <= reach) {
        let Splat { centre, rotation, octaves, opacity, .. } = record.unpacked();
        let sizes = octaves.map(libm::exp2f);
        let Mat3 { x_axis, y_axis, z_axis } =
            Mat3::from_quat(rotation.as_quat()) * Mat3::from_diagonal(sizes);
        let half = (x_axis * x_axis + y_axis * y_axis + z_axis * z_axis).map(f32::sqrt) * DEVIATIONS;
        let widest_side = sizes.as_dvec3().element_product() / f64::from(sizes.min_element());
        let weight = f64::from(opacity.max(1e-6)) * widest_side;
        for (side, outward) in [middle - centre + half, centre - middle + half].into_iter().enumerate() {
            let bins = (outward / room * BINS as f32).to_array().map(|bin| (bin as usize).min(BINS - 1));
            (0..3).for_each(|axis| ends[bins[axis]][side][axis] += weight);
        }
        whole += weight;
    }
    let [below, above] = [0, 1].map(|side| {
        let distance = |axis: usize| {
            let mut passed = 0.0;
            let bin = ends.iter().rposition(|weights| {
                passed += weights[side][axis];
                passed >= TAIL * whole
            });
            (bin.unwrap_or(0) + 1) as f32 / BINS as f32 * room
        };
        Vec3::from([0, 1, 2].map(distance)).as_dvec3()
    });
    Bounds { min: middle.as_dvec3() - below, max: middle.as_dvec3() + above }
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let rank = values.len() / 2;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
