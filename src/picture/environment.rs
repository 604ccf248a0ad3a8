//! Environment maps: light from infinitely far away in every direction.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use crate::math::Vec3;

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

/// An equirectangular map of linear radiance. With y up, its centre lies toward −z, and +x is to the right of that.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Panorama {
    pub width: usize,
    pub height: usize,
    /// In rows from the top.
    #[serde(with = "crate::packing::plain")]
    pub texels: Vec<Vec3>,
}

impl Environment {
    /// White softboxes around a grey dome. It lights physical materials unless another environment is chosen, and
    /// the camera never sees it.
    pub fn studio() -> Self {
        static STUDIO: LazyLock<Arc<Panorama>> = LazyLock::new(|| Arc::new(Panorama::studio()));
        Self { panorama: Some(STUDIO.clone()), is_visible: false }
    }

    /// No light at all.
    pub fn none() -> Self {
        Self { panorama: None, is_visible: false }
    }

    /// The one that `studio` or `none` stands for.
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        match &name.to_ascii_lowercase()[..] {
            b"studio" => Some(Self::studio()),
            b"none" => Some(Self::none()),
            _ => None,
        }
    }
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        (self.panorama.as_ref().map(Arc::as_ptr), self.is_visible)
            == (other.panorama.as_ref().map(Arc::as_ptr), other.is_visible)
    }
}

impl Panorama {
    /// The direction of each texel's centre in a panorama of this size, row by row.
    pub fn directions(width: usize, height: usize) -> impl Iterator<Item = Vec3> {
        let sin_cos_at_centres = |count: usize, range: f32| {
            (0..count).map(move |step| libm::sincosf((step as f32 + 0.5) / count as f32 * range))
        };
        let azimuths: Vec<_> = sin_cos_at_centres(width, TAU).collect();
        sin_cos_at_centres(height, PI).flat_map(move |(sin_theta, cos_theta)| {
            azimuths.clone().into_iter().map(move |(sin_phi, cos_phi)| {
                Vec3::new(-sin_phi * sin_theta, cos_theta, cos_phi * sin_theta)
            })
        })
    }

    fn studio() -> Self {
        // Each softbox's direction, its half width and half height at distance 1, and its radiance.
        let softboxes = [
            (Vec3::new(-0.45, 0.85, 0.75), [0.42, 0.32], Vec3::new(6.2, 5.9, 5.5)),
            (Vec3::new(1.0, 0.25, 0.1), [0.22, 0.5], Vec3::new(0.8, 0.92, 1.1)),
            (Vec3::new(-0.25, 0.55, -1.0), [0.55, 0.16], Vec3::splat(4.5)),
            (Vec3::new(-1.0, 0.1, -0.1), [0.12, 0.5], Vec3::splat(1.6)),
        ];
        let softboxes = softboxes.map(|(toward, half, radiance)| {
            let (toward, across) = (toward.normalize(), toward.cross(Vec3::Y).normalize());
            (toward, [across / half[0], across.cross(toward) / half[1]], radiance)
        });
        let radiance = |direction: Vec3| {
            let dome = 0.15 + 0.05 * direction.y + 0.17 * (direction.y * 4.0 + 0.5).clamp(0.0, 1.0);
            softboxes.iter().fold(Vec3::splat(dome), |sum, (toward, sides, radiance)| {
                let ahead = direction.dot(*toward).max(1e-3);
                let [x, y] =
                    sides.map(|side| ((1.1 - direction.dot(side).abs() / ahead) * 5.0).clamp(0.0, 1.0));
                sum + radiance * (x * y)
            })
        };
        Self { width: 256, height: 128, texels: Self::directions(256, 128).map(radiance).collect() }
    }
}

impl std::fmt::Debug for Panorama {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Panorama({}x{})", self.width, self.height)
    }
}
