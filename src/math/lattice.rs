//! Fixed places for a pixel's samples, for engines that take one sample of every pixel at a time.

/// A pixel has 2 to this power of steps each way.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// Puts the places of a pixel's samples in `pattern`, in steps from its top left.
///
/// They are a lattice with one point in each row and each column; four make the usual rotated grid. They go
/// round the centre, so that an edge divides them into two runs.
pub fn lay_out(samples: u32, pattern: &mut Vec<[i32; 2]>) {
    let (count, period) = (u64::from(samples), u64::from(samples) + 1);
    let is_coprime = |&stride: &u64| (2..=stride).all(|factor| stride % factor != 0 || period % factor != 0);
    let stride = (period.isqrt().max(2)..).find(is_coprime).unwrap_or(1);
    let place = |step: u64| ((2 * step - 1) * SUBPIXELS as u64 / (2 * count)) as i32;
    pattern.clear();
    pattern.extend((1..period).map(|step| [place(step), place(step * stride % period)]));
    pattern.sort_unstable_by_key(|&[x, y]| {
        let (right, down) = (x - SUBPIXELS / 2, y - SUBPIXELS / 2);
        let around = right * 4096 / (right.abs() + down.abs()).max(1);
        (down < 0, if down < 0 { -around } else { around }, x, y)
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
                let mut steps: Vec<i32> = pattern.iter().map(|place| place[axis]).collect();
                steps.sort_unstable();
                let middles =
                    (0..samples as i32).map(|cell| (2 * cell + 1) * SUBPIXELS / (2 * samples as i32));
                assert_eq!(steps, middles.collect::<Vec<_>>(), "{samples} samples");
            }
        }
    }
}
