//! From features to the logits of kernels, by a U-Net (Ronneberger et al., 2015) whose skip connections are added.

use std::sync::OnceLock;

use super::convolution::{Activation, Convolution};
use super::features::FEATURES;
use super::grid::Grid;
use crate::embedded::Embedded;
use crate::error::{Error, Result};
use crate::job::Job;

/// How many channels each level has, from the finest.
const WIDTHS: [usize; 5] = [32, 32, 48, 64, 64];
pub const LEVELS: usize = WIDTHS.len();
/// Each kernel's logits have this many channels, not all of which are used.
pub const KERNEL: usize = 16;
/// The layers in the order in which they run, as little-endian 16-bit integers.
const WEIGHTS: Embedded = Embedded::new("denoiser.bin", include_bytes!("weights.bin"));
const WEIGHT_STEP: f32 = 1.0 / 4096.0;

pub struct Network {
    entry: Convolution,
    /// From the finest level.
    encoders: Vec<Convolution>,
    /// From the coarsest.
    decoders: Vec<Decoder>,
}

struct Decoder {
    mixer: Convolution,
    /// It gives a kernel for each lobe, and at the finest level one more, for the finished colour.
    head: Convolution,
    to_finer: Option<Convolution>,
}

impl Network {
    pub fn shared() -> Result<&'static Self> {
        static NETWORK: OnceLock<Network> = OnceLock::new();
        let weights = WEIGHTS
            .content()
            .ok_or_else(|| Error::settings("the denoiser's weights have not been fetched"))?;
        Ok(NETWORK.get_or_init(|| Self::read(weights)))
    }

    fn read(weights: &[u8]) -> Self {
        let mut numbers =
            weights.as_chunks().0.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)) * WEIGHT_STEP);
        let mut layer = |inputs, outputs, side| Convolution::read(&mut numbers, [inputs, outputs], side);
        let entry = layer(FEATURES, WIDTHS[0], 1);
        let encoders =
            (0..LEVELS).map(|level| layer(WIDTHS[level.saturating_sub(1)], WIDTHS[level], 3)).collect();
        let decoder = |level: usize| Decoder {
            mixer: layer(WIDTHS[level], WIDTHS[level], 3),
            head: layer(WIDTHS[level], KERNEL * if level > 0 { 2 } else { 3 }, 1),
            to_finer: (level > 0).then(|| layer(WIDTHS[level], WIDTHS[level - 1], 3)),
        };
        Self { entry, encoders, decoders: (0..LEVELS).rev().map(decoder).collect() }
    }

    /// For each level, from the coarsest. Each grid is dropped as soon as it can be, since the finest are large.
    pub fn logits(&self, mut values: Grid, job: Job<'_>) -> Vec<Grid> {
        let rectified = |layer: &Convolution, input: &Grid| layer.apply(input, Activation::Rectified, job);
        values = rectified(&self.entry, &values);
        values = rectified(&self.encoders[0], &values);
        let (mut skips, mut logits) = (Vec::new(), Vec::new());
        for encoder in &self.encoders[1..] {
            let coarser = rectified(encoder, &values.halved(job));
            skips.push(std::mem::replace(&mut values, coarser));
        }
        for Decoder { mixer, head, to_finer } in &self.decoders {
            values = rectified(mixer, &values);
            logits.push(head.apply(&values, Activation::Linear, job));
            if let Some((to_finer, mut skip)) = to_finer.as_ref().zip(skips.pop()) {
                skip.add_doubled(&rectified(to_finer, &values), job);
                values = skip;
            }
        }
        logits
    }
}
