//! Pictures of many channels.

use crate::job::Job;

/// A convolution makes this many pixels of a row at once.
pub const RUN: usize = 4;

/// A pixel's channels lie side by side. There is a border of zeros one pixel wide, and rows have room for whole runs.
pub struct Grid {
    pub size: [usize; 2],
    pub channels: usize,
    stride: usize,
    values: Vec<f32>,
}

impl Grid {
    /// `fill` gets each row's number and its zeros. Rows are left so once the job is cancelled.
    pub fn by_rows(
        size @ [width, height]: [usize; 2],
        channels: usize,
        job: Job<'_>,
        fill: &(dyn Fn(usize, &mut [f32]) + Sync),
    ) -> Self {
        let stride = (width.next_multiple_of(RUN) + 2) * channels;
        let mut values = vec![0.0; stride * (height + 2)];
        job.workers.each_run(&mut values[stride..][..stride * height], stride, |first, row| {
            if !job.is_cancelled() {
                fill(first / stride, &mut row[channels..][..width * channels]);
            }
        });
        Self { size, channels, stride, values }
    }

    /// The rest of a row from this pixel on. The coordinates count the border, so the first pixel is at (1, 1).
    #[inline(always)]
    pub fn bordered(&self, x: usize, y: usize) -> &[f32] {
        &self.values[y * self.stride..][..self.stride][x * self.channels..]
    }

    #[inline(always)]
    pub fn pixel(&self, x: usize, y: usize) -> &[f32] {
        &self.bordered(x + 1, y + 1)[..self.channels]
    }

    /// The means of its squares of four pixels. Its sides must be even.
    pub fn halved(&self, job: Job<'_>) -> Self {
        Self::by_rows(self.size.map(|side| side / 2), self.channels, job, &|y, row| {
            for (x, means) in row.chunks_exact_mut(self.channels).enumerate() {
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|corner| self.pixel(2 * x + corner % 2, 2 * y + corner / 2));
                for (mean, ((a, b), (c, d))) in means.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
                    *mean = (a + b + (c + d)) * 0.25;
                }
            }
        })
    }

    /// Adds each pixel of a grid of half its size to the four that it covers.
    pub fn add_doubled(&mut self, coarse: &Self, job: Job<'_>) {
        let Self { size: [width, height], channels, stride, .. } = *self;
        job.workers.each_run(&mut self.values[stride..][..stride * height], stride, |first, row| {
            for (x, sums) in row[channels..].chunks_exact_mut(channels).take(width).enumerate() {
                sums.iter_mut()
                    .zip(coarse.pixel(x / 2, first / stride / 2))
                    .for_each(|(sum, more)| *sum += more);
            }
        });
    }
}
