//! The moment that a frame shows.

/// `frame / fps` seconds. The two stay apart because their quotient loses the fraction when it is large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    pub frame: u64,
    pub fps: f64,
}

impl Time {
    pub const START: Self = Self { frame: 0, fps: 30.0 };

    /// `rate` × seconds, less whole `period`s, as precise at the last frame as at the first.
    pub fn wrapped(self, rate: f64, period: f64) -> f64 {
        // Doubling and taking a remainder are both exact, so only the sum of small terms is rounded.
        let period = period * self.fps;
        let (mut sum, mut term, mut bits) = (0.0, rate % period, self.frame);
        while bits != 0 && term != 0.0 {
            if bits & 1 != 0 {
                sum = (sum + term) % period;
            }
            (term, bits) = (term * 2.0 % period, bits >> 1);
        }
        sum / self.fps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_agrees_with_whole_number_arithmetic_at_any_frame() {
        for frame in [0, 1, 29, 1_000_003, (1 << 53) + 1, u64::MAX] {
            let expected = (u128::from(frame) * 37 % (360 * 24)) as f64 / 24.0;
            let time = Time { frame, fps: 24.0 };
            assert_eq!((time.wrapped(37.0, 360.0), time.wrapped(-37.0, 360.0)), (expected, -expected));
        }
    }
}
