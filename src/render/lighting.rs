//! Deciding how a world looks: what surrounds it, its variant, and how its light is shown.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::math::DVec3;
use crate::picture::ToneMap;
use crate::scene::{Environment, MaterialUsage, Panorama, World};
use crate::settings::{PointShape, Settings};

/// Beside a scene file's own lights, the studio is there only to give metal something to mirror.
const DIMMED_STUDIO: f32 = 0.25;
const MOST_STOPS: f64 = 40.0;

#[derive(Clone)]
pub struct Lighting {
    pub panorama: Option<Arc<Panorama>>,
    pub strength: f32,
    /// The direction of the scene that is up in the panorama.
    pub up: DVec3,
    pub is_sky_seen: bool,
    pub is_linear: bool,
    /// Whether glowing surfaces are the only lights that the scene was given, and light is linear.
    pub has_only_glow: bool,
    /// Whether unlit surfaces stand among lit ones, and are to keep their colours.
    pub spares_unlit: bool,
    /// As a factor, not in stops.
    pub exposure: f32,
    pub tone: ToneMap,
    pub variant: Option<Arc<str>>,
}

impl Lighting {
    pub fn new(world: &World, settings: &Settings) -> Result<Self> {
        if !(-MOST_STOPS..=MOST_STOPS).contains(&settings.exposure) {
            return Err(Error::settings(format!(
                "the exposure must be within ±{MOST_STOPS} stops, not {}",
                settings.exposure
            )));
        }
        if !settings.environment_rotation.is_finite() {
            return Err(Error::settings("the environment's rotation must be a finite number of degrees"));
        }
        let MaterialUsage { has_physical, has_lit, has_unlit, has_emissive, .. } = world.material_usage();
        let has_lit = has_lit || settings.point_shape == PointShape::Sphere;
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
        let is_linear = !world.is_empty()
            && (has_physical
                || environment.panorama.is_some()
                || settings.exposure != 0.0
                || settings.tone.is_some());
        let is_dimmed =
            chosen.is_none() && ((world.model_up.is_none() && has_own_light) || world.has_added_lights);
        let has_other_light =
            !world.graph.lights.is_empty() || (environment.panorama.is_some() && !is_dimmed);
        Ok(Self {
            is_linear,
            has_only_glow: is_linear && has_emissive && !has_other_light,
            spares_unlit: has_lit && has_unlit && settings.tone.is_none(),
            is_sky_seen: environment.is_visible && settings.background.is_none() && !world.is_empty(),
            panorama: environment.panorama,
            strength: if is_dimmed { DIMMED_STUDIO } else { 1.0 },
            up: along_axis.or(own_up).unwrap_or(DVec3::Y),
            exposure: libm::exp2(settings.exposure) as f32,
            tone: settings.tone.unwrap_or(if has_lit { ToneMap::Neutral } else { ToneMap::Linear }),
            variant: settings
                .variant
                .as_deref()
                .map(|name| variant_called(name.trim(), world))
                .transpose()?,
        })
    }
}

/// The one that has this name, in any letter case.
fn variant_called(name: &str, world: &World) -> Result<Arc<str>> {
    let alike = || world.variants().find(|known| known.to_lowercase() == name.to_lowercase());
    let found = world.variants().find(|known| ***known == *name).or_else(alike).cloned();
    found.ok_or_else(|| Error::unknown_name("variant", name, world.variants().map(|name| &**name)))
}
