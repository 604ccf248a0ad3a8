//! Fixed sample positions within a pixel, for engines that take one sample of every pixel at a time.
//!
//! The pattern is a rank-1 lattice: of n samples, sample i (from 1) lies in column i and row i × stride mod (n + 1).
//! The stride is near √n and coprime to n + 1, so each row and each column has one sample (the n-rooks property).
//! Four samples give the usual rotated grid.

/// The bits of subpixel precision, in x and in y.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// Fills `pattern` with the samples' positions, in subpixels from the pixel's top left.
///
/// They are sorted by angle about the centre, so that an edge tends to divide them into two contiguous runs.
pub fn lay_out(samples: u32, pattern: &mut Vec<[i32; 2]>) {
    let (count, period) = (u64::from(samples), u64::from(samples) + 1);
    let is_coprime = |&stride: &u64| (2..=stride).all(|factor| stride % factor != 0 || period % factor != 0);
    let stride = (period.isqrt().max(2)..).find(is_coprime).unwrap_or(1);
    let position = |step: u64| ((2 * step - 1) * SUBPIXELS as u64 / (2 * count)) as i32;
    pattern.clear();
    pattern.extend((1..period).map(|step| [position(step), position(step * stride % period)]));
    pattern.sort_unstable_by_key(|&[x, y]| {
        let (right, down) = (x - SUBPIXELS / 2, y - SUBPIXELS / 2);
        let pseudo_angle = right * 4096 / (right.abs() + down.abs()).max(1);
        (down < 0, if down < 0 { -pseudo_angle } else { pseudo_angle }, x, y)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_is_centred_with_one_sample_in_each_row_and_column() {
        let mut pattern = Vec::new();
        for samples in 1..=64 {
            lay_out(samples, &mut pattern);
            for axis in 0..2 {
                let mut steps: Vec<i32> = pattern.iter().map(|position| position[axis]).collect();
                steps.sort_unstable();
                let middles =
                    (0..samples as i32).map(|cell| (2 * cell + 1) * SUBPIXELS / (2 * samples as i32));
                assert_eq!(steps, middles.collect::<Vec<_>>(), "{samples} samples");
            }
        }
    }
}
