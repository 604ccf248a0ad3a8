//! glTF's animations.

use std::collections::BTreeMap;

use super::buffers::Buffers;
use super::outcome::{Outcome, item};
use super::pointers::{self, List};
use super::properties::Setting;
use super::schema::{Animation, Keyframes};
use crate::scene::clip::{Clip, Interpolation, Property, Track};

/// The tracks' targets are indices in the file's lists. A broken animation is left out with a warning, since the model can be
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
    // A clip that turns one dial of an item holds all of them, since some depend on others.
    let (root, mut tracks, mut dials) = (buffers.root, Vec::new(), BTreeMap::new());
    for channel in &animation.channels {
        let read = |target, property, width| {
            keyframes(
                buffers,
                item(&animation.samplers, channel.sampler, "sampler")?,
                (target, property),
                width,
            )
        };
        let pointer = channel.target.extensions.pointer.as_ref().map(|pointer| pointer.pointer.as_str());
        let target = match (pointer, channel.target.node) {
            (Some(pointer), _) => pointers::split(root, pointer)?,
            (None, Some(node)) => {
                Some((List::Nodes, item(&root.nodes, node, "node").map(|_| node)?, &*channel.target.path))
            }
            (None, None) => None,
        };
        if let Some((List::Nodes, node, path)) = target
            && let Some((property, width)) = pointers::of_node(root, node, path)
        {
            tracks.push(read(node, property, width)?);
            continue;
        } else if let Some((list, index, path)) = target {
            let settings = pointers::dials(root, list, index);
            let is_meant = |setting: &Setting<_>| path.strip_prefix(setting.path[0]) == Some(setting.path[1]);
            if let Some(at) = settings.iter().position(is_meant) {
                buffers.spend(settings.len() * size_of::<Track>() / 4)?;
                let held = || {
                    settings.iter().map(|setting| Track::held(index, setting.dial, &setting.value)).collect()
                };
                let own: &mut Vec<_> = dials.entry((list, index)).or_insert_with(held);
                own[at] = read(index, settings[at].dial, Some(settings[at].value.len()))?;
                continue;
            } else if pointers::is_proportion(path) {
                continue;
            }
        }
        // Any other target belongs to an extension, which has its own warning.
        warnings.extend(
            pointer.map(|pointer| format!("the pointer {pointer:?} leads to nothing that can be animated")),
        );
    }
    tracks.extend(dials.into_values().flatten());
    Ok(tracks)
}

fn keyframes(
    buffers: &Buffers<'_>,
    source: &Keyframes,
    (target, property): (usize, Property),
    width: Option<usize>,
) -> Outcome<Track> {
    let interpolation = match source.interpolation.as_deref() {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(other) => return Err(format!("{other:?} is not an interpolation")),
    };
    let [times, numbers] = [source.input, source.output].map(|accessor| buffers.accessor(accessor, true));
    let (times, numbers) = (times?.numbers, numbers?.numbers);
    buffers.spend(2 * (times.len() + numbers.len()))?;
    let values = times.len() * interpolation.values_per_key();
    if times.is_empty() || !times.is_sorted() {
        Err("its times are missing or out of order".into())
    } else if numbers.len() != values * width.unwrap_or(numbers.len() / values) {
        Err(format!("it has {} numbers for {} keyframes", numbers.len(), times.len()))
    } else {
        Ok(Track { target, property, interpolation, times, numbers })
    }
}
