//! What the JSON pointers of `KHR_animation_pointer` lead to.

use super::outcome::Outcome;
use super::properties::{self, Setting};
use super::schema::Root;
use crate::scene::clip::Property;

/// A list of the file whose items can be animated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    Nodes,
    Materials,
    Cameras,
    Lights,
}

/// The list, the index in it, and the rest of the pointer.
pub fn split<'p>(root: &Root, pointer: &'p str) -> Outcome<Option<(List, usize, &'p str)>> {
    let lists = [
        (List::Nodes, "/nodes/", root.nodes.len()),
        (List::Materials, "/materials/", root.materials.len()),
        (List::Cameras, "/cameras/", root.cameras.len()),
        (List::Lights, "/extensions/KHR_lights_punctual/lights/", root.extensions.lights.lights.len()),
    ];
    let Some((list, count, rest)) =
        lists.into_iter().find_map(|(list, start, count)| Some((list, count, pointer.strip_prefix(start)?)))
    else {
        return Ok(None);
    };
    let found = rest.split_once('/').and_then(|(index, path)| {
        Some((list, index.parse().ok().filter(|&index: &usize| index < count)?, path))
    });
    found.map(Some).ok_or_else(|| format!("its pointer {pointer:?} leads to nothing"))
}

/// A node's property, and how many numbers make a value of it if that is fixed.
pub fn of_node(root: &Root, node: usize, path: &str) -> Option<(Property, Option<usize>)> {
    Some(match path {
        "translation" => (Property::Translation, Some(3)),
        "rotation" => (Property::Rotation, Some(4)),
        "scale" => (Property::Scale, Some(3)),
        "weights" => (Property::Weights, None),
        "extensions/KHR_node_visibility/visible" => (Property::Visibility, Some(1)),
        _ => {
            let target = path.strip_prefix("weights/")?.parse().ok()?;
            root.meshes.get(root.nodes[node].mesh?)?.primitives.first()?.targets.get(target)?;
            (Property::Weight(target), Some(1))
        }
    })
}

/// Every dial of an item, in the order in which they are turned. A node has none.
pub fn dials(root: &Root, list: List, index: usize) -> Vec<Setting<Property>> {
    fn of<Dial>(settings: Vec<Setting<Dial>>, property: fn(Dial) -> Property) -> Vec<Setting<Property>> {
        settings
            .into_iter()
            .map(|Setting { path, dial, value }| Setting { path, dial: property(dial), value })
            .collect()
    }
    match list {
        List::Nodes => Vec::new(),
        List::Materials => of(properties::of_material(&root.materials[index]), Property::Material),
        List::Cameras => of(properties::of_camera(&root.cameras[index]), Property::Camera),
        List::Lights => of(properties::of_light(&root.extensions.lights.lights[index]), Property::Light),
    }
}

/// Cameras keep the picture's proportions, so these have no effect.
pub fn is_proportion(path: &str) -> bool {
    matches!(path, "perspective/aspectRatio" | "orthographic/xmag")
}
