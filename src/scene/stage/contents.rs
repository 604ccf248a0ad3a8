//! The stage itself: its floor, and its lists of sprites, occluders and lights.

use super::checks::are_colours;
use super::light::Light;
use super::occluder::Occluder;
use super::sprite::Sprite;
use crate::error::{Error, Result};
use crate::limits;

/// A floor with sprites, occluders and lights on it.
///
/// Lengths are pixels at [`size`](Self::size), from the top left with y down; heights are above the floor. Angles
/// are degrees, clockwise. Colours are display values from 0 to 1, with no conversion to linear light. Everything is
/// validated when the stage is used.
///
/// ```
/// use rushlight::stage::{Light, Occluder, Stage};
///
/// let mut stage = Stage::new(320, 200);
/// stage.lights.push(Light::at([80.0, 100.0]));
/// stage.occluders.push(Occluder::circle([160.0, 100.0], 20.0));
/// let picture = rushlight::render(&stage.into(), &rushlight::Settings::default())?;
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The width and height. A picture of another size shows the same, scaled.
    pub size: (u32, u32),
    /// The colour of the bare floor.
    pub floor: [f32; 3],
    /// Light that reaches every pixel.
    pub ambient: [f32; 3],
    /// How many rays each light sends out in a ray diagram. With 0 the stage is drawn lit.
    pub rays: u32,
    /// Later ones lie on top.
    pub sprites: Vec<Sprite>,
    /// Those with a colour are painted over the sprites.
    pub occluders: Vec<Occluder>,
    /// Their light adds up.
    pub lights: Vec<Light>,
}

impl Stage {
    /// An empty white floor in the dark.
    pub fn new(width: u32, height: u32) -> Self {
        let (sprites, occluders, lights) = Default::default();
        Self {
            size: (width, height),
            floor: [1.0; 3],
            ambient: [0.0; 3],
            rays: 0,
            sprites,
            occluders,
            lights,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        fn each<T>(kind: &str, items: &[T], check: fn(&T) -> Result<(), &'static str>) -> Result<()> {
            let fault = items.iter().enumerate().find_map(|(index, item)| Some((index, check(item).err()?)));
            fault.map_or(Ok(()), |(index, cause)| Err(Error::settings(format!("{kind} {index}: {cause}"))))
        }
        limits::check_picture_size(self.size.0, self.size.1).map_err(Error::settings)?;
        if !are_colours(&[self.floor, self.ambient]) {
            return Err(Error::settings("the floor and the ambient light need colours of 0 or more"));
        }
        each("sprite", &self.sprites, Sprite::check)?;
        each("occluder", &self.occluders, Occluder::check)?;
        each("light", &self.lights, Light::check)
    }
}
