//! Fog, as a scene describes it.

use crate::limits;

/// It veils what the camera sees, in mirrors and through glass too. It does not dim the light that falls on a surface.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Fog {
    /// What it looks like where nothing shows through it, in sRGB from 0 to 1.
    pub colour: [f32; 3],
    /// After this distance, 37% of a thing still shows.
    pub distance: f64,
    /// It thins to 37% with each such rise along the scene's up. By default it is the same everywhere.
    pub height: f64,
    /// The level at which `distance` holds; 0 by default.
    pub base: f64,
    /// How brightly lights show in it, in the path tracer; 1 by default.
    pub scatter: f32,
}

impl Fog {
    /// One that is the same everywhere.
    pub fn new(colour: [f32; 3], distance: f64) -> Self {
        Self { colour, distance, height: f64::INFINITY, base: 0.0, scatter: 1.0 }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let lengths = limits::MAGNITUDE.recip()..=limits::MAGNITUDE;
        if !(lengths.contains(&self.distance)
            && self.height >= *lengths.start()
            && self.base.abs() <= limits::MAGNITUDE)
        {
            Err("the fog's distance and height must be from 1e-12 to 1e12, and its base a number")
        } else if !(self.colour.iter().all(|value| (0.0..=1.0).contains(value))
            && (0.0..=1e6).contains(&self.scatter))
        {
            Err("the fog's colour must be from 0 to 1, and its scatter 0 or more")
        } else {
            Ok(())
        }
    }
}
