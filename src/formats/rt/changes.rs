//! What has been edited in a scene, as values of its file's keys.

use super::vocabulary::Kind;
use crate::math::DVec3;
use crate::picture::colour::hex;
use crate::scene::stage::Light;
use crate::scene::{Scene, SceneCamera, Starfield, Thing};

/// Keys with their values.
pub(super) type Keys = Vec<(&'static str, Vec<String>)>;

#[derive(Default)]
pub struct Changes(pub(super) Vec<(Target, Keys)>);

#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The block whose first word is here.
    At(usize),
    /// It is added if there is none.
    Last(Kind),
    New(Kind),
}

impl Changes {
    /// Only what the viewer can edit is compared.
    pub fn between(old: &Scene, new: &Scene) -> Self {
        let origins = old.source_map.origins.iter().filter(|origin| may_differ(origin.thing, old, new));
        let things = origins
            .map(|origin| (Target::At(origin.start), [old, new].map(|scene| keys_of(origin.thing, scene))));
        let keys_of_stars = |field: &Starfield| {
            let speed = words(&[(field.speed / Starfield::FPS) as f32]);
            vec![("SPEED", speed), ("COUNT", words(&[field.count])), ("SEED", words(&[field.seed]))]
        };
        let stars = [old, new].map(|scene| scene.starfield.iter().flat_map(keys_of_stars).collect());
        Self::of(things.chain([(Target::Last(Kind::Starfield), stars)]))
    }

    pub fn of_camera(old: &SceneCamera, new: &SceneCamera) -> Self {
        let keys = |&SceneCamera { eye, target, up, fov, .. }: &SceneCamera| {
            vec![("LOC", triple(eye)), ("DIR", triple(target)), ("UP", triple(up)), ("FOV", words(&[fov]))]
        };
        Self::of([(Target::Last(Kind::Camera), [old, new].map(keys))])
    }

    /// Each is an offset and a zoom.
    pub fn of_stage_camera(cameras: [([f64; 2], f64); 2]) -> Self {
        let keys = cameras.map(|(offset, zoom)| vec![("OFFSET", words(&offset)), ("ZOOM", words(&[zoom]))]);
        Self::of([(Target::Last(Kind::Stage), keys)])
    }

    pub fn of_new_light(light: &Light) -> Self {
        // No light is at NaN, so a new one always gets its LOC.
        let keys = [&Light::at([f64::NAN; 2]), light].map(|light| keys_of_light(light).into());
        Self::of([(Target::New(Kind::StageLight), keys)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From blocks' old keys and their new ones.
    fn of(blocks: impl IntoIterator<Item = (Target, [Keys; 2])>) -> Self {
        let changed = |(target, [old, mut new]): (Target, [Keys; 2])| {
            new.retain(|key| !old.contains(key));
            (!new.is_empty()).then_some((target, new))
        };
        Self(blocks.into_iter().filter_map(changed).collect())
    }
}

/// It spares spelling out the numbers of every shape.
fn may_differ(thing: Thing, old: &Scene, new: &Scene) -> bool {
    let Thing::Node(node) = thing else { return true };
    old.world.graph.nodes[node].transform != new.world.graph.nodes[node].transform
}

fn keys_of(thing: Thing, Scene { world, stage, .. }: &Scene) -> Keys {
    match (thing, stage) {
        (Thing::Node(node), _) => {
            let [scale, angles, translation] = world.graph.nodes[node].transform.placement();
            let scale = if scale == DVec3::splat(scale.x) { words(&[scale.x]) } else { triple(scale) };
            vec![("SCALE", scale), ("ROTATE", triple(angles)), ("LOC", triple(translation))]
        }
        (Thing::Light(light), _) => {
            let light = &world.graph.lights[light];
            let position = world.graph.nodes[light.node].transform.translation();
            vec![("LOC", triple(position)), ("DIR", triple(light.direction))]
        }
        (Thing::Sprite(at), Some(stage)) => vec![("LOC", words(&stage.sprites[at].position))],
        (Thing::Occluder(at), Some(stage)) => vec![("LOC", words(&stage.occluders[at].position))],
        (Thing::StageLight(at), Some(stage)) => keys_of_light(&stage.lights[at]).into(),
        (_, None) => Keys::new(),
    }
}

fn triple(vector: DVec3) -> Vec<String> {
    words(&vector.to_array())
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
