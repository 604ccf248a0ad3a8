//! A piecewise-constant distribution over the unit square, sampled by inverting its CDFs.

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

    /// Warps a uniform point, and gives the pdf there.
    #[inline(always)]
    pub fn sample(&self, [u, v]: [f32; 2]) -> ([f32; 2], f32) {
        let (row, down, of_row) = invert(&self.rows, v);
        let (_, across, of_column) = invert(&self.columns[row * self.stride..][..self.stride], u);
        ([across, down], of_row * of_column)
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

/// The cell in which a CDF reaches a value, the position from 0 to 1 where it does, and the pdf there.
#[inline(always)]
fn invert(cdf: &[f32], fraction: f32) -> (usize, f32, f32) {
    let (cells, cell) =
        ((cdf.len() - 1) as f32, cdf[1..cdf.len() - 1].partition_point(|&sum| sum <= fraction));
    let width = cdf[cell + 1] - cdf[cell];
    (cell, (cell as f32 + ((fraction - cdf[cell]) / width).min(1.0)) / cells, width * cells)
}

#[inline(always)]
fn pdf_at(cdf: &[f32], position: f32) -> (usize, f32) {
    let cell = ((position * (cdf.len() - 1) as f32) as usize).min(cdf.len() - 2);
    (cell, (cdf[cell + 1] - cdf[cell]) * (cdf.len() - 1) as f32)
}
