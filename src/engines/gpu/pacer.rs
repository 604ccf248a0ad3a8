//! Sizing batches so that each takes a small part of what a desktop's watchdog allows, which is about two seconds.

use std::time::Duration;

const AIM: Duration = Duration::from_millis(30);

/// Work is counted in steps: a box, a triangle, a sprite or a shadow against one pixel.
pub struct Pacer {
    pub allowance: f64,
}

impl Default for Pacer {
    /// Even a software adapter does this within a second.
    fn default() -> Self {
        Self { allowance: 4e6 }
    }
}

impl Pacer {
    pub fn learn(&mut self, steps: f64, time: Duration) {
        let fitting = steps * AIM.div_duration_f64(time).min(4.0);
        // A small batch is mostly waiting, so it says nothing against larger ones.
        self.allowance = if time > AIM { fitting } else { fitting.max(self.allowance) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_settle_at_the_aim_on_slow_and_fast_devices() {
        for steps_a_second in [2e7, 1e9, 1e12] {
            let (mut pacer, mut seconds) = (Pacer::default(), 0.0);
            for _ in 0..12 {
                seconds = pacer.allowance / steps_a_second + 2e-4;
                assert!(seconds < 0.25);
                pacer.learn(pacer.allowance, Duration::from_secs_f64(seconds));
            }
            assert!((seconds - AIM.as_secs_f64()).abs() < 1e-3, "{seconds}");
        }
    }
}
