//! Keyframed motion, as glTF defines it.

use super::dials::{CameraDial, LightDial, MaterialDial};
use crate::math::{DQuat, DVec4};

/// One of a model's animations. It loops.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Clip {
    pub name: String,
    pub tracks: Vec<Track>,
}

/// The keyframes of one property.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Track {
    /// Which of the animation's nodes it moves, or for a dial, what is [marked](super::Animated) with this number.
    pub target: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds, in order. There is at least one.
    pub times: Vec<f64>,
    /// For each time a value; if cubic, the tangent in, the value and the tangent out.
    pub numbers: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    /// That of one morph target.
    Weight(usize),
    Visibility,
    Material(MaterialDial),
    Light(LightDial),
    Camera(CameraDial),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// Which clip plays, and for how long it has played.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipTime {
    /// Its name or number. Without one, each model plays its first.
    pub name: Option<String>,
    pub seconds: f64,
}

impl ClipTime {
    pub fn choose<'a>(&self, clips: &'a [Clip]) -> Option<&'a Clip> {
        Clip::called(self.name.as_deref(), clips)
    }
}

impl Clip {
    /// The one that has this name, in any letter case, or else this number. Without a name it is the first.
    pub fn called<'a>(name: Option<&str>, clips: &'a [Self]) -> Option<&'a Self> {
        let Some(name) = name.map(str::trim) else { return clips.first() };
        (clips.iter().find(|clip| clip.name == name))
            .or_else(|| clips.iter().find(|clip| clip.name.to_lowercase() == name.to_lowercase()))
            .or_else(|| clips.get(name.parse::<usize>().ok()?))
    }

    pub fn seconds(&self) -> f64 {
        self.tracks.iter().filter_map(|track| track.times.last()).copied().fold(0.0, f64::max)
    }

    /// The time within it after playing this long. At its very end it still shows its last pose.
    pub fn looped(&self, played: f64) -> f64 {
        // Files keep times in f32, which can put the end a little before the frame that it was meant for.
        let seconds = self.seconds();
        if played <= seconds * (1.0 + 1e-6) || seconds == 0.0 { played } else { played % seconds }
    }

    /// Enough times to show all that it does.
    pub fn survey(&self) -> Vec<f64> {
        const MOST: usize = 120;
        let mut keys: Vec<f64> = self.tracks.iter().flat_map(|track| &track.times).copied().collect();
        keys.sort_by(f64::total_cmp);
        keys.dedup();
        let (seconds, stride) = (self.seconds(), keys.len().div_ceil(MOST).max(1));
        let steps = ((seconds * 30.0) as usize).clamp(MOST / 3, MOST);
        (0..=steps)
            .map(|step| seconds * step as f64 / steps as f64)
            .chain(keys.into_iter().step_by(stride))
            .collect()
    }
}

impl Property {
    pub fn is_dial(self) -> bool {
        matches!(self, Self::Material(_) | Self::Light(_) | Self::Camera(_))
    }
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

impl Track {
    /// One that keeps this value.
    pub fn held(target: usize, property: Property, value: &[f64]) -> Self {
        Self { target, property, interpolation: Interpolation::Step, times: vec![0.0], numbers: value.into() }
    }

    /// Before the first key and after the last, it holds still.
    pub fn at(&self, seconds: f64) -> Vec<f64> {
        let per_key = self.interpolation.values_per_key();
        let width = self.numbers.len() / self.times.len() / per_key;
        let stored = |number: usize| &self.numbers[number * width..][..width];
        let value = |key: usize| stored(key * per_key + per_key / 2);
        let next = self.times.partition_point(|&time| time <= seconds + seconds * 1e-7);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1)).into();
        }
        let (from, to, span) = (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let t = ((seconds - self.times[next - 1]) / span).max(0.0);
        if self.interpolation == Interpolation::Cubic {
            let (leaving, arriving, rest) = (stored(next * 3 - 1), stored(next * 3), 1.0 - t);
            let hermite = |at: usize| {
                rest * rest * (from[at] * (1.0 + 2.0 * t) + leaving[at] * span * t)
                    + t * t * (to[at] * (1.0 + 2.0 * rest) - arriving[at] * span * rest)
            };
            (0..width).map(hermite).collect()
        } else if self.property == Property::Rotation {
            rotation(from).slerp(rotation(to), t).to_array().into()
        } else {
            from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect()
        }
    }
}

/// From the four numbers of a quaternion of any length.
pub fn rotation(numbers: &[f64]) -> DQuat {
    DQuat::from_vec4(DVec4::from_slice(numbers).normalize_or(DVec4::W))
}
