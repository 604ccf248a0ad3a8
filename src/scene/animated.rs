//! The mark of a material, a light or a camera that follows clips.

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Animated {
    /// What the tracks for it have as their target.
    pub target: usize,
    /// What lengths in those tracks are multiplied by, once its model has been resized.
    pub scale: f64,
}

impl Animated {
    pub fn by(target: usize) -> Self {
        Self { target, scale: 1.0 }
    }
}
