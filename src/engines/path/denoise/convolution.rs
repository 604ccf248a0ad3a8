//! One layer of the network.
//!
//! Lanes hold output channels, so each sum is added up in one order at every SIMD level.

use super::grid::{Grid, RUN};
use crate::job::Job;
use crate::math::dispatch;
use crate::math::lanes::*;

/// Every layer has a multiple of this many outputs.
const GROUP: usize = 2 * LANES;

pub struct Convolution {
    /// Of its kernel: 1 or 3.
    side: usize,
    /// For each group of outputs, by the kernel's row, its column and the input.
    weights: Vec<[f32; GROUP]>,
    biases: Vec<[f32; GROUP]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Activation {
    /// Negative results become 0.
    Rectified,
    Linear,
}

impl Convolution {
    /// Takes its weights by row, column, input and output, and then its biases.
    pub fn read(numbers: &mut impl Iterator<Item = f32>, [inputs, outputs]: [usize; 2], side: usize) -> Self {
        let (taps, groups) = (side * side * inputs, outputs / GROUP);
        let numbers: Vec<f32> = numbers.take((taps + 1) * outputs).collect();
        let (weights, biases) = numbers.as_chunks().0.split_at(taps * groups);
        let weights =
            (0..groups).flat_map(|group| weights[group..].iter().step_by(groups)).copied().collect();
        Self { side, weights, biases: biases.to_vec() }
    }

    pub fn apply(&self, input: &Grid, activation: Activation, job: Job<'_>) -> Grid {
        Grid::by_rows(input.size, self.biases.len() * GROUP, job, &|y, row| {
            dispatch!(job.level, simd => self.fill_row(simd, (input, y), activation, row.as_chunks_mut().0));
        })
    }

    #[simd]
    fn fill_row<S: Simd>(
        &self,
        simd: S,
        (input, y): (&Grid, usize),
        activation: Activation,
        row: &mut [[f32; GROUP]],
    ) {
        let (groups, length, inset) = (self.biases.len(), self.side * input.channels, 1 - self.side / 2);
        for (x, run) in (inset..).step_by(RUN).zip(row.chunks_mut(RUN * groups)) {
            for (group, kernel) in self.weights.chunks_exact(self.side * length).enumerate() {
                let mut sums = [WideFloats::simd_from(simd, self.biases[group]); RUN];
                for (y, weights) in (y + inset..).zip(kernel.chunks_exact(length)) {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|pixel| &input.bordered(x + pixel, y)[..length]);
                    for ((weights, (&a, &b)), (&c, &d)) in
                        weights.iter().zip(a.iter().zip(b)).zip(c.iter().zip(d))
                    {
                        let weights = WideFloats::simd_from(simd, *weights);
                        sums = [
                            sums[0] + weights * a,
                            sums[1] + weights * b,
                            sums[2] + weights * c,
                            sums[3] + weights * d,
                        ];
                    }
                }
                for (outputs, sum) in run.chunks_exact_mut(groups).zip(sums) {
                    outputs[group] = *if activation == Activation::Rectified { sum.max(0.0) } else { sum };
                }
            }
        }
    }
}
