//! What a render says about itself.

use std::time::Duration;

use crate::error::Diagnostic;

/// The warnings and counts of one render.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Why the picture may not be what was meant: nothing is in view, say.
    pub warnings: Vec<Diagnostic>,
    /// Samples taken for each pixel, on average.
    pub samples: u32,
    /// Whether [`Progress::stop`](crate::Progress::stop) ended the render early.
    pub is_partial: bool,
    /// The name of the GPU that drew it, or `None` if the processor did.
    pub adapter: Option<String>,
    /// How long it took to copy the pixels back from that GPU.
    pub read_back: Duration,
    /// Threads that shared the work.
    pub threads: usize,
    /// Camera, reflected, refracted and shadow rays traced.
    pub rays: u64,
    /// Triangles that the rasterizer drew after culling, or all that rays could meet.
    pub triangles: u64,
}
