//! Deciding what surrounds a world, and whether it is lit in linear light.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::math::DVec3;
use crate::scene::{Environment, MaterialUsage, Panorama, World};
use crate::settings::Settings;

/// Beside a scene file's own lights, the studio is there only to give metal something to mirror.
const DIMMED_STUDIO: f32 = 0.25;
const MOST_STOPS: f64 = 40.0;

#[derive(Clone)]
pub struct Lighting {
    pub panorama: Option<Arc<Panorama>>,
    pub strength: f32,
    /// The panorama's.
    pub up: DVec3,
    pub is_sky_seen: bool,
    pub is_linear: bool,
    /// A factor.
    pub exposure: f32,
}

impl Lighting {
    pub fn new(world: &World, settings: &Settings) -> Result<Self> {
        if !(-MOST_STOPS..=MOST_STOPS).contains(&settings.exposure) {
            return Err(Error::settings(format!(
                "the exposure must be within ±{MOST_STOPS} stops, not {}",
                settings.exposure
            )));
        }
        let MaterialUsage { has_physical, has_emissive, .. } = world.material_usage();
        let chosen = settings.environment.as_ref().or(world.environment.as_ref());
        let environment = chosen.cloned().unwrap_or_else(if has_physical {
            Environment::studio
        } else {
            Environment::none
        });
        let has_own_light = !world.graph.lights.is_empty() || has_emissive;
        let own_up = world.model_up.or(world.camera().map(|camera| camera.up));
        // Any other up only tilts the camera.
        let along_axis =
            settings.up.map(DVec3::from).filter(|up| up.abs().element_sum() == up.abs().max_element());
        Ok(Self {
            is_linear: !world.is_empty()
                && (has_physical || environment.panorama.is_some() || settings.exposure != 0.0),
            is_sky_seen: environment.is_visible && settings.background.is_none() && !world.is_empty(),
            panorama: environment.panorama,
            strength: if chosen.is_none()
                && ((world.model_up.is_none() && has_own_light) || world.has_added_lights)
            {
                DIMMED_STUDIO
            } else {
                1.0
            },
            up: along_axis.or(own_up).unwrap_or(DVec3::Y),
            exposure: libm::exp2(settings.exposure) as f32,
        })
    }
}
