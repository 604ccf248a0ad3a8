//! What the user has done to the look of a stage without editing it: the camera, and the light that the pointer carries.

use std::borrow::Cow;
use std::time::Duration;

use crate::error::Result;
use crate::render::ResolvedSettings;
use crate::scene::stage::{Camera, Light};
use crate::scene::{Scene, Thing};
use crate::settings::Settings;

/// A pointer that rests this long has put its light there.
const REST: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct StageView {
    /// The offset and the zoom.
    pub camera: Option<([f64; 2], f64)>,
    pub carried_to: Option<[f64; 2]>,
}

/// On its way to a button the pointer passes over the stage, so its light goes back to where it was last put.
#[derive(Default)]
pub struct Carrying {
    pub pointer: Option<[f64; 2]>,
    pub put: Option<[f64; 2]>,
    /// Where an update last saw the pointer, and since when.
    seen: Option<([f64; 2], Duration)>,
}

impl StageView {
    pub fn camera_over(self, own: Camera) -> Camera {
        self.camera.map_or(own, |(offset, zoom)| Camera { offset, zoom, ..own })
    }

    pub fn applied_to<'a>(self, scene: &'a Scene, settings: &Settings) -> Result<Cow<'a, Scene>> {
        if self == Self::default() {
            return Ok(Cow::Borrowed(scene));
        }
        let mut scene = scene.at(ResolvedSettings::new(scene, settings)?.when.time)?;
        let carried = self.carried_to.map(|position| carried_light(&scene, position));
        if let Some(stage) = &mut scene.to_mut().stage {
            stage.camera = self.camera_over(stage.camera);
            stage.lights.extend(carried);
        }
        Ok(scene)
    }
}

/// The number of the first light that is no sun, from a LIGHT block if there is one.
pub fn first_lamp(scene: &Scene) -> Option<usize> {
    let lights = &scene.stage.as_ref()?.lights;
    let of_blocks = scene.source_map.origins.iter().filter_map(|origin| match origin.thing {
        Thing::StageLight(number) => Some(number),
        _ => None,
    });
    of_blocks
        .chain(0..lights.len())
        .find(|&number| lights.get(number).is_some_and(|light| light.sun.is_none()))
}

/// A plain lamp like the first one.
pub fn carried_light(scene: &Scene, position: [f64; 2]) -> Light {
    let first = scene.stage.as_ref().zip(first_lamp(scene)).map(|(stage, number)| stage.lights[number]);
    let Light { height, colour, intensity, radius, falloff, size, .. } = first.unwrap_or(Light::at(position));
    Light { height, colour, intensity, radius, falloff, size, ..Light::at(position) }
}

impl Carrying {
    pub fn position(&self) -> Option<[f64; 2]> {
        self.pointer.or(self.put)
    }

    pub fn advance(&mut self, now: Duration) {
        self.seen = self.pointer.map(|at| self.seen.filter(|seen| seen.0 == at).unwrap_or((at, now)));
        if self.seen.is_some_and(|(_, since)| now >= since + REST) {
            self.put = self.pointer;
        }
    }

    /// When the light will count as put, if the pointer stays.
    pub fn due(&self) -> Option<Duration> {
        self.seen.filter(|&(at, _)| self.put != Some(at)).map(|(_, since)| since + REST)
    }
}
