//! Sizing batches so that each takes a small part of the driver's watchdog timeout, which is about two seconds.

use std::time::Duration;

const TARGET: Duration = Duration::from_millis(30);

/// Work is counted in steps: one test of a box, a triangle, a sprite or a shadow against one pixel.
pub struct Pacer {
    /// How many steps the next batch may take.
    pub allowance: f64,
}

impl Default for Pacer {
    /// Even a software adapter takes this many steps within a second.
    fn default() -> Self {
        Self { allowance: 4e6 }
    }
}

impl Pacer {
    pub fn learn(&mut self, steps: f64, time: Duration) {
        let fitting = steps * TARGET.div_duration_f64(time).min(4.0);
        // A small batch's time is mostly latency, so it is no reason to shrink the next one.
        self.allowance = if time > TARGET { fitting } else { fitting.max(self.allowance) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_settle_at_the_aim_on_slow_and_fast_devices() {
        for steps_per_second in [2e7, 1e9, 1e12] {
            let (mut pacer, mut seconds) = (Pacer::default(), 0.0);
            for _ in 0..12 {
                seconds = pacer.allowance / steps_per_second + 2e-4;
                assert!(seconds < 0.25);
                pacer.learn(pacer.allowance, Duration::from_secs_f64(seconds));
            }
            assert!((seconds - TARGET.as_secs_f64()).abs() < 1e-3, "{seconds}");
        }
    }
}
