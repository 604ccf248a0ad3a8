//! The sides from which `--views` shows a model.

use crate::settings::Settings;

const NAMED: [(&str, [f64; 2]); 6] = [
    ("front", [0.0, 0.0]),
    ("right", [90.0, 0.0]),
    ("back", [180.0, 0.0]),
    ("left", [-90.0, 0.0]),
    ("top", [0.0, 90.0]),
    ("bottom", [0.0, -90.0]),
];

/// A side to look from. The default is the view that the other flags give.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// For `{view}`.
    pub(crate) name: String,
    /// The azimuth and the elevation.
    angles: Option<[f64; 2]>,
}

impl View {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let text = text.split_whitespace().collect::<String>().to_lowercase();
        let named = NAMED.iter().find(|(name, _)| *name == text).map(|&(_, angles)| angles);
        let given = || {
            text.split_once(':')
                .and_then(|(azimuth, elevation)| Some([azimuth.parse().ok()?, elevation.parse().ok()?]))
        };
        let angles = named
            .or_else(given)
            .ok_or("expected front, back, left, right, top, bottom, or two angles such as 45:20")?;
        Ok(Self { name: text.replace(':', "_"), angles: Some(angles) })
    }

    pub(crate) fn applied_to(&self, settings: &Settings) -> Settings {
        self.angles.iter().fold(settings.clone(), |settings, &[azimuth, elevation]| {
            settings.azimuth(azimuth).elevation(elevation)
        })
    }
}
