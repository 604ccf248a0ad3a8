//! FBX's stacks of animation, as clips. The library bakes their layers and curves into plain keys.

use std::collections::HashMap;

use super::deformers::{channels, weights_at};
use super::values::{Allowance, number_of};
use crate::formats::defects::Defects;
use crate::formats::failure::Outcome;
use crate::scene::Clip;
use crate::scene::clip::{Interpolation, Property, Track};

/// For each blend channel's element: the nodes whose meshes have it, and the number of its first morph target there.
type Channels<'a> = HashMap<u32, (&'a ufbx::BlendChannel, Vec<(usize, usize)>)>;

pub fn read(scene: &ufbx::Scene, allowance: &Allowance, defects: &Defects) -> Outcome<Vec<Clip>> {
    let mut by_element = Channels::new();
    for node in &scene.nodes {
        let mut first = 0;
        for channel in node.mesh.as_deref().into_iter().flat_map(channels) {
            allowance.spend(size_of::<[usize; 2]>())?;
            by_element
                .entry(channel.element.element_id)
                .or_insert((channel, Vec::new()))
                .1
                .push((number_of(node), first));
            first += channel.keyframes.len();
        }
    }
    let mut clips = Vec::new();
    for stack in &scene.anim_stacks {
        allowance.budget.check()?;
        let options = ufbx::BakeOpts {
            temp_allocator: allowance.allocator(),
            result_allocator: allowance.allocator(),
            trim_start_time: true,
            ..Default::default()
        };
        let baked =
            ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| allowance.explain(&error))?;
        let mut tracks = Vec::new();
        let mut add = |track: Track| {
            if !track.times.iter().chain(&track.numbers).all(|number| number.is_finite())
                || !track.times.is_sorted()
            {
                defects.warn(format!(
                    "keys of {:?} that are not finite numbers are left out",
                    &*stack.element.name
                ));
            } else if !track.times.is_empty() {
                tracks.push(trimmed(track, baked.playback_duration));
            }
            allowance.spend(
                tracks.last().map_or(0, |track| size_of::<Track>() + 2 * size_of_val(&track.numbers[..])),
            )
        };
        baked
            .nodes
            .iter()
            .filter(|node| node.typed_id > 0)
            .flat_map(tracks_of_node)
            .try_for_each(&mut add)?;
        for (element, property) in baked
            .elements
            .iter()
            .flat_map(|element| element.props.iter().map(|property| (element.element_id, property)))
        {
            let (own, keys) = (
                &scene.elements[element as usize],
                property.keys.iter().map(|key| (key.time, [key.value.x])),
            );
            if property.name == "Visibility" && own.type_ == ufbx::ElementType::Node {
                add(Track {
                    interpolation: Interpolation::Step,
                    ..track(own.typed_id as usize, Property::Visibility, keys)
                })?;
            } else if let Some((channel, uses)) =
                by_element.get(&element).filter(|_| property.name == "DeformPercent")
            {
                allowance.spend(
                    property.keys.len().saturating_mul(channel.keyframes.len().pow(2)).saturating_mul(8),
                )?;
                let keys = keys_of_channel(channel, &property.keys);
                for (&(node, first), shape) in
                    uses.iter().flat_map(|used| (0..channel.keyframes.len()).map(move |shape| (used, shape)))
                {
                    add(track(
                        node,
                        Property::Weight(first + shape),
                        keys.iter().map(|(time, weights)| (*time, [weights[shape]])),
                    ))?;
                }
            }
        }
        if !tracks.is_empty() {
            clips.push(Clip { name: stack.element.name.to_string(), tracks });
        }
    }
    Ok(clips)
}

fn track<const N: usize>(
    target: usize,
    property: Property,
    keys: impl Iterator<Item = (f64, [f64; N])>,
) -> Track {
    let (times, values): (_, Vec<_>) = keys.unzip();
    Track { target, property, interpolation: Interpolation::Linear, times, numbers: values.into_flattened() }
}

fn tracks_of_node(node: &ufbx::BakedNode) -> [Track; 3] {
    let (target, vector) =
        (node.typed_id as usize, |key: &ufbx::BakedVec3| (key.time, [key.value.x, key.value.y, key.value.z]));
    let rotations =
        node.rotation_keys.iter().map(|key| (key.time, [key.value.x, key.value.y, key.value.z, key.value.w]));
    [
        track(target, Property::Translation, node.translation_keys.iter().map(vector)),
        track(target, Property::Rotation, rotations),
        track(target, Property::Scale, node.scale_keys.iter().map(vector)),
    ]
}

/// The times and the weights of a channel's shapes. There is a key wherever it passes one of them.
fn keys_of_channel(channel: &ufbx::BlendChannel, percents: &[ufbx::BakedVec3]) -> Vec<(f64, Vec<f64>)> {
    let mut keys: Vec<_> = percents.iter().map(|key| (key.time, key.value.x / 100.0)).collect();
    for pair in percents.windows(2) {
        let (from, to) = (pair[0].value.x / 100.0, pair[1].value.x / 100.0);
        let passed = channel
            .keyframes
            .iter()
            .map(|key| key.target_weight)
            .filter(|stop| (stop - from) * (stop - to) < 0.0);
        keys.extend(
            passed.map(|stop| {
                (pair[0].time + (pair[1].time - pair[0].time) * (stop - from) / (to - from), stop)
            }),
        );
    }
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    keys.into_iter().map(|(time, along)| (time, weights_at(channel, along))).collect()
}

/// Takes often share long curves, and each plays a stretch of them.
fn trimmed(track: Track, seconds: f64) -> Track {
    if !(seconds > 0.0 && seconds.is_finite()) {
        return track;
    }
    let width = track.numbers.len() / track.times.len();
    let keys = track
        .times
        .iter()
        .zip(track.numbers.chunks(width))
        .filter(|(time, _)| **time > 0.0 && **time < seconds);
    let times = [0.0].into_iter().chain(keys.clone().map(|(&time, _)| time)).chain([seconds]).collect();
    let numbers = track
        .at(0.0)
        .into_iter()
        .chain(keys.flat_map(|(_, value)| value).copied())
        .chain(track.at(seconds))
        .collect();
    Track { times, numbers, ..track }
}
