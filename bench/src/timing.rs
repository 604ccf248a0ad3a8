//! Timing on a noisy machine.

use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 5;
const LEAST_TIME: Duration = Duration::from_secs(2);

/// Runs the contenders in turn, round after round, and returns each one's best time in seconds.
///
/// Taking turns exposes all to the same noise, and noise only ever adds time.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (started, mut rounds) = (Instant::now(), 0);
    let mut best = [f64::INFINITY; N];
    while rounds < LEAST_ROUNDS || started.elapsed() < LEAST_TIME {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    best
}
