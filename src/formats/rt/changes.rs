//! What has been edited in a scene, as values of its file's keys.

use super::vocabulary::Kind;
use crate::picture::colour::hex;
use crate::scene::stage::Light;
use crate::scene::{Scene, SourceMap, Starfield};

/// Positions, the lights of a stage, and a starfield's speed and count. Nothing else is compared.
#[derive(Clone, Default, PartialEq)]
pub struct Changes(pub(super) Vec<Change>);

#[derive(Clone, PartialEq)]
pub(super) struct Change {
    pub kind: Kind,
    /// Among the literal blocks of its kind. One past them is new, and `None` is the last.
    pub block: Option<usize>,
    pub key: &'static str,
    pub words: Vec<String>,
}

impl Changes {
    pub fn between(old: &Scene, new: &Scene) -> Self {
        let mut changes = Vec::new();
        let mut note = |kind, block, key, old: Vec<String>, words: Vec<String>| {
            changes.extend((old != words).then_some(Change { kind, block, key, words }));
        };
        let SourceMap { primitives, objects, groups, occluders, lights, .. } = &old.source_map;
        for (kind, nodes) in [(Kind::Primitive, primitives), (Kind::Object, objects), (Kind::Group, groups)] {
            for (block, &node) in nodes.iter().enumerate() {
                let [from, to] =
                    [old, new].map(|scene| scene.world.graph.nodes[node].transform.translation());
                if from != to {
                    note(kind, Some(block), "LOC", Vec::new(), words(&to.to_array()));
                }
            }
        }
        if let Some((old, new)) = old.stage.as_ref().zip(new.stage.as_ref()) {
            for (number, &at) in occluders.iter().enumerate() {
                note(
                    Kind::Occluder,
                    Some(number),
                    "LOC",
                    words(&old.occluders[at].position),
                    words(&new.occluders[at].position),
                );
            }
            for (number, at) in lights.iter().copied().chain(old.lights.len()..new.lights.len()).enumerate() {
                // No light is at NaN, so a new one always gets its LOC.
                let (old, light) =
                    (old.lights.get(at).copied().unwrap_or(Light::at([f64::NAN; 2])), &new.lights[at]);
                for ((key, old), (_, new)) in keys_of_light(&old).into_iter().zip(keys_of_light(light)) {
                    note(Kind::StageLight, Some(number), key, old, new);
                }
            }
        }
        if let Some((old, new)) = old.starfield.as_ref().zip(new.starfield.as_ref()) {
            let speed = |field: &Starfield| words(&[(field.speed / Starfield::FPS) as f32]);
            note(Kind::Starfield, None, "SPEED", speed(old), speed(new));
            note(Kind::Starfield, None, "COUNT", words(&[old.count]), words(&[new.count]));
        }
        Self(changes)
    }
}

pub(super) fn keys_of_light(light: &Light) -> [(&'static str, Vec<String>); 8] {
    let [x, y] = light.position;
    let is_at_default_height = light.height == Light::at(light.position).height;
    [
        ("LOC", if is_at_default_height { words(&[x, y]) } else { words(&[x, y, light.height]) }),
        ("COLOUR", vec![hex(light.colour)]),
        ("INTENSITY", words(&[light.intensity])),
        ("RADIUS", words(&[light.radius])),
        ("FALLOFF", words(&light.falloff)),
        ("SIZE", words(&[light.size])),
        (
            "DIR",
            if light.angle < 180.0 || light.sun.is_some() || light.texture.is_some() {
                words(&light.direction)
            } else {
                Vec::new()
            },
        ),
        ("ANGLE", words(&[light.angle])),
    ]
}

pub(super) fn words(numbers: &[impl ToString]) -> Vec<String> {
    numbers.iter().map(ToString::to_string).collect()
}
