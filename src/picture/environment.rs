//! The light around a scene, and the environments that are built in.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::panorama::Panorama;
use super::sky::clear_sky;
use super::studio::Studio;
use crate::error::{Error, Result};

/// The elevation and the azimuth of the sun in a `sky` that gives none.
const USUAL_SUN: [f64; 2] = [50.0, -35.0];

/// The light that surrounds a 3D scene. Clones share their pixels, and only clones are equal.
///
/// ```
/// use rushlight::{Environment, Scene, Settings};
///
/// let scene = Scene::from_text("PRIMITIVE\n TYPE sphere")?;
/// let picture = rushlight::render(&scene, &Settings::default().size(32, 32).environment(Environment::studio()))?;
/// assert!(picture.report().warnings.is_empty());
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Environment {
    pub(crate) panorama: Option<Arc<Panorama>>,
    /// Whether the camera sees it where nothing is hit.
    pub(crate) is_visible: bool,
}

impl Environment {
    pub(crate) const NAMES: &str = "studio, studio-soft, studio-dark, sky and none";

    /// White softboxes around a grey dome. It lights physical materials unless another environment is chosen, and
    /// the camera never sees it.
    pub fn studio() -> Self {
        static PANORAMA: LazyLock<Arc<Panorama>> = LazyLock::new(|| Studio::USUAL.panorama().into());
        Self::unseen(&PANORAMA)
    }

    /// A studio like a white tent, whose even light leaves faint shadows.
    pub fn soft_studio() -> Self {
        static PANORAMA: LazyLock<Arc<Panorama>> = LazyLock::new(|| Studio::SOFT.panorama().into());
        Self::unseen(&PANORAMA)
    }

    /// A black studio with strips of light, which suits glass and metal on a dark background.
    pub fn dark_studio() -> Self {
        static PANORAMA: LazyLock<Arc<Panorama>> = LazyLock::new(|| Studio::DARK.panorama().into());
        Self::unseen(&PANORAMA)
    }

    fn unseen(panorama: &Arc<Panorama>) -> Self {
        Self { panorama: Some(panorama.clone()), is_visible: false }
    }

    /// A clear sky, and a sun that stands from 0 to 90 degrees high, at this azimuth to the right of the front. The sky is
    /// seen as the background too.
    pub fn sky(elevation: f64, azimuth: f64) -> Result<Self> {
        // Frame after frame may name the same sky, and a renderer knows it by its address.
        static LATEST: Mutex<Option<([f64; 2], Arc<Panorama>)>> = Mutex::new(None);
        if !((0.0..=90.0).contains(&elevation) && azimuth.is_finite()) {
            return Err(Error::settings(format!(
                "the sun needs an elevation from 0 to 90 degrees and an azimuth, not {elevation} and {azimuth}"
            )));
        }
        let (mut latest, angles) =
            (LATEST.lock().unwrap_or_else(PoisonError::into_inner), [elevation, azimuth]);
        latest.take_if(|(known, _)| *known != angles);
        let (_, panorama) = latest.get_or_insert_with(|| (angles, clear_sky(elevation, azimuth).into()));
        Ok(Self { panorama: Some(panorama.clone()), is_visible: true })
    }

    /// No light at all.
    pub fn none() -> Self {
        Self { panorama: None, is_visible: false }
    }

    /// The one that `studio`, `studio-soft`, `studio-dark`, `sky`, `sky:ELEVATION,AZIMUTH` or `none` stands for.
    /// Any other name gives `None`.
    pub fn named(name: impl AsRef<[u8]>) -> Option<Result<Self>> {
        let sky = |angles: &str| {
            let (elevation, azimuth) = angles.split_once(',')?;
            Some(Self::sky(elevation.trim().parse().ok()?, azimuth.trim().parse().ok()?))
        };
        let malformed =
            || Err(Error::settings("a sky needs the sun's elevation and azimuth, such as sky:40,-35"));
        Some(match &*String::from_utf8_lossy(name.as_ref()).to_ascii_lowercase() {
            "studio" => Ok(Self::studio()),
            "studio-soft" => Ok(Self::soft_studio()),
            "studio-dark" => Ok(Self::dark_studio()),
            "none" => Ok(Self::none()),
            "sky" => Self::sky(USUAL_SUN[0], USUAL_SUN[1]),
            other => sky(other.strip_prefix("sky:")?).unwrap_or_else(malformed),
        })
    }
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        (self.panorama.as_ref().map(Arc::as_ptr), self.is_visible)
            == (other.panorama.as_ref().map(Arc::as_ptr), other.is_visible)
    }
}
