//! glTF's animations.

use super::buffers::Buffers;
use super::outcome::{Outcome, item};
use super::schema::Animation;
use crate::scene::clip::{Clip, Interpolation, Property, Track};

/// The tracks' targets are the file's nodes. A broken animation is left out with a warning, since the model can be
/// shown without it.
pub fn read(buffers: &Buffers<'_>, warnings: &mut Vec<String>) -> Vec<Clip> {
    let mut clips = Vec::new();
    for (number, animation) in buffers.root.animations.iter().enumerate() {
        let name = Some(animation.name.trim().to_owned())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| number.to_string());
        match tracks(buffers, animation) {
            Ok(tracks) if tracks.is_empty() => {}
            Ok(tracks) => clips.push(Clip { name, tracks }),
            Err(cause) => warnings.push(format!("the animation {name:?} is left out: {cause}")),
        }
    }
    clips
}

fn tracks(buffers: &Buffers<'_>, animation: &Animation) -> Outcome<Vec<Track>> {
    let mut tracks = Vec::new();
    for channel in &animation.channels {
        // Other targets belong to extensions, which have their own warning.
        let (node, property, width) = match (channel.target.node, channel.target.path.as_str()) {
            (Some(node), "translation") => (node, Property::Translation, Some(3)),
            (Some(node), "rotation") => (node, Property::Rotation, Some(4)),
            (Some(node), "scale") => (node, Property::Scale, Some(3)),
            (Some(node), "weights") => (node, Property::Weights, None),
            _ => continue,
        };
        item(&buffers.root.nodes, node, "node")?;
        let keyframes = item(&animation.samplers, channel.sampler, "sampler")?;
        let interpolation = match keyframes.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => return Err(format!("{other:?} is not an interpolation")),
        };
        let [times, numbers] =
            [keyframes.input, keyframes.output].map(|accessor| buffers.accessor(accessor, true));
        let (times, numbers) = (times?.numbers, numbers?.numbers);
        buffers.spend(2 * (times.len() + numbers.len()))?;
        let values = times.len() * interpolation.values_per_key();
        if times.is_empty() || !times.is_sorted() {
            return Err("its times are missing or out of order".into());
        } else if numbers.len() != values * width.unwrap_or(numbers.len() / values) {
            return Err(format!("it has {} numbers for {} keyframes", numbers.len(), times.len()));
        }
        tracks.push(Track { target: node, property, interpolation, times, numbers });
    }
    Ok(tracks)
}
