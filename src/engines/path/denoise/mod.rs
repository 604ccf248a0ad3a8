//! The denoiser: a small convolutional network that guesses each pixel's shading, and picks the neighbours that correct it.
//!
//! It predicts kernels (Bako et al., "Kernel-Predicting Convolutional Networks", 2017) at five scales (Vogels et al., 2018),
//! so all light comes from samples. `tools/denoiser` makes its weights, and has its twin in PyTorch.

mod blocks;
mod convolution;
mod evidence;
mod features;
mod filter;
mod grid;
mod network;
#[cfg(test)]
mod tests;

pub use blocks::{REACH, bytes_for, denoise};
pub use evidence::Block;
#[cfg(feature = "commands")]
pub use evidence::Evidence;
