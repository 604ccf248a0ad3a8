//! Whose sight the visibility pass shows.

use super::checks::{OUT_OF_RANGE, are_in_range, require};

/// An eye on a stage, for [`Pass::Visibility`](crate::Pass::Visibility). Everything that casts a shadow blocks its sight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// Where it stands.
    pub position: [f64; 2],
    /// How far it sees; without limit by default.
    pub range: f64,
    /// A bit for each layer that it sees through, such as its own body's.
    pub ignores: u64,
}

impl Viewer {
    /// One that stands here.
    pub fn at(position: [f64; 2]) -> Self {
        Self { position, range: f64::INFINITY, ignores: 0 }
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        require(are_in_range(&self.position), OUT_OF_RANGE)?;
        require(self.range >= 0.0, "its range must be 0 or more")
    }
}
