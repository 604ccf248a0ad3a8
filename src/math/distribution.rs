//! A piecewise-constant distribution over the unit square, sampled by inverting its CDFs.

use std::hint::select_unpredictable;

use super::lanes::*;

#[derive(Default, Clone)]
pub struct Distribution2d {
    /// The conditional CDF of each row, and the marginal CDF of the rows.
    columns: Vec<f32>,
    rows: Vec<f32>,
    /// The length of a row's CDF.
    stride: usize,
}

impl Distribution2d {
    /// From the weight of the cell in each column and row. They must not all be 0.
    pub fn new([width, height]: [usize; 2], weight: impl Fn(usize, usize) -> f64) -> Self {
        let (mut columns, mut rows) = (Vec::with_capacity((width + 1) * height), Vec::new());
        let of_row =
            |y: usize| append_cdf(&(0..width).map(|x| weight(x, y)).collect::<Vec<_>>(), &mut columns);
        append_cdf(&(0..height).map(of_row).collect::<Vec<_>>(), &mut rows);
        Self { columns, rows, stride: width + 1 }
    }

    /// Warps uniform points, and gives the pdf at each. The searches go step by step together, so that their loads overlap.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, (u, v): (Floats<S>, Floats<S>)) -> ([Floats<S>; 2], Floats<S>) {
        let (rows, down, of_rows) = invert(&self.rows, ([0; LANES], self.rows.len() - 1), v);
        let (_, across, of_columns) =
            invert(&self.columns, (rows.map(|row| row * self.stride), self.stride - 1), u);
        ([across, down], of_rows * of_columns)
    }

    #[inline(always)]
    pub fn pdf(&self, [u, v]: [f32; 2]) -> f32 {
        let (row, of_row) = pdf_at(&self.rows, v);
        of_row * pdf_at(&self.columns[row * self.stride..][..self.stride], u).1
    }
}

/// Appends the CDF of some weights, and returns their total.
fn append_cdf(weights: &[f64], cdf: &mut Vec<f32>) -> f64 {
    let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
    cdf.push(0.0);
    for weight in weights {
        sum += weight;
        cdf.push(if total > 0.0 { (sum / total) as f32 } else { 1.0 });
    }
    total
}

/// For the CDFs of so many cells that start at these places: the cell in which each reaches its fraction, the position
/// from 0 to 1 where it does, and the pdf there.
#[inline(always)]
fn invert<S: Simd>(
    cdfs: &[f32],
    (starts, cells): ([usize; LANES], usize),
    fractions: Floats<S>,
) -> ([usize; LANES], Floats<S>, Floats<S>) {
    let (mut places, mut candidates) = (starts, cells);
    while candidates > 1 {
        let half = candidates / 2;
        for (place, fraction) in places.iter_mut().zip(*fractions) {
            *place = select_unpredictable(cdfs[*place + half] <= fraction, *place + half, *place);
        }
        candidates -= half;
    }
    let (simd, found) = (fractions.simd, std::array::from_fn(|lane| places[lane] - starts[lane]));
    let (before, after) = (
        load(simd, &places.map(|place| cdfs[place]), 0),
        load(simd, &places.map(|place| cdfs[place + 1]), 0),
    );
    let (cell, width) = (load(simd, &found.map(|cell| cell as i32 as f32), 0), after - before);
    (found, (cell + saturate((fractions - before) / width)) / cells as f32, width * cells as f32)
}

#[inline(always)]
fn pdf_at(cdf: &[f32], position: f32) -> (usize, f32) {
    let cell = ((position * (cdf.len() - 1) as f32) as usize).min(cdf.len() - 2);
    (cell, (cdf[cell + 1] - cdf[cell]) * (cdf.len() - 1) as f32)
}
