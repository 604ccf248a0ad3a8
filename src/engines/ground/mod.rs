//! The shadows and reflections on a ground that is itself unseen: the plane of `--ground`, and shadow catchers.
//!
//! They are drawn before the picture, into a layer that the film lays over the background. So they are the same in every
//! engine, and as smooth at one sample as at a thousand.

mod layer;
mod receivers;
mod reflection;
mod shadow;

pub use layer::draw;
pub use receivers::Ground;
