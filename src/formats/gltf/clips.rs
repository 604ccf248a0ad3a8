//! glTF's animations.

use super::buffers::Buffers;
use super::outcome::{Outcome, item};
use super::schema::{Animation, Root};
use crate::scene::clip::{Clip, Interpolation, Property, Track};

/// The tracks' targets are the file's nodes. A broken animation is left out with a warning, since the model can be
/// shown without it.
pub fn read(buffers: &Buffers<'_>, warnings: &mut Vec<String>) -> Vec<Clip> {
    let mut clips = Vec::new();
    for (number, animation) in buffers.root.animations.iter().enumerate() {
        let name = Some(animation.name.trim().to_owned())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| number.to_string());
        match tracks(buffers, animation, warnings) {
            Ok(tracks) if tracks.is_empty() => {}
            Ok(tracks) => clips.push(Clip { name, tracks }),
            Err(cause) => warnings.push(format!("the animation {name:?} is left out: {cause}")),
        }
    }
    clips
}

fn tracks(buffers: &Buffers<'_>, animation: &Animation, warnings: &mut Vec<String>) -> Outcome<Vec<Track>> {
    let mut tracks = Vec::new();
    for channel in &animation.channels {
        let pointer = channel.target.extensions.pointer.as_ref().map(|pointer| pointer.pointer.as_str());
        let target = pointer.map_or(Ok((channel.target.node, channel.target.path.as_str())), |pointer| {
            node_and_path(buffers.root, pointer)
        })?;
        let (node, property, width) = match target {
            (Some(node), "translation") => (node, Property::Translation, Some(3)),
            (Some(node), "rotation") => (node, Property::Rotation, Some(4)),
            (Some(node), "scale") => (node, Property::Scale, Some(3)),
            (Some(node), "weights") => (node, Property::Weights, None),
            _ => {
                // Other targets belong to extensions, which have their own warning.
                warnings.extend(pointer.map(|pointer| {
                    format!("{pointer:?} stays still, since only nodes' places and weights are animated")
                }));
                continue;
            }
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

/// The node that a JSON pointer leads to, if any, and the rest of its way.
fn node_and_path<'p>(root: &Root, pointer: &'p str) -> Outcome<(Option<usize>, &'p str)> {
    let lists = [
        ("/nodes/", root.nodes.len()),
        ("/materials/", root.materials.len()),
        ("/cameras/", root.cameras.len()),
        ("/meshes/", root.meshes.len()),
        ("/extensions/KHR_lights_punctual/lights/", root.extensions.lights.lights.len()),
    ];
    let Some((list, count, rest)) =
        lists.into_iter().find_map(|(list, count)| Some((list, count, pointer.strip_prefix(list)?)))
    else {
        return Ok((None, pointer));
    };
    let found = rest
        .split_once('/')
        .and_then(|(index, path)| Some((index.parse().ok().filter(|&index: &usize| index < count)?, path)));
    let (index, path) = found.ok_or_else(|| format!("its pointer {pointer:?} leads to nothing"))?;
    Ok(((list == "/nodes/").then_some(index), path))
}
