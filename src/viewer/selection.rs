//! The things that the user has chosen.

use std::collections::BTreeSet;

use crate::scene::{Scene, Thing};

/// Each thing that has an origin gets that origin's number plus one as its id, so that a click can find it.
pub fn assign_ids(Scene { world, source_map, .. }: &mut Scene) {
    for (origin, id) in source_map.origins.iter().zip(1..) {
        let node = match origin.thing {
            Thing::Node(node) => node,
            Thing::Light(light) => world.graph.lights[light].node,
            _ => continue,
        };
        world.graph.nodes[node].id = id;
    }
}

/// The selected things, as indices into the source map's origins.
#[derive(Default)]
pub struct Selection(pub BTreeSet<usize>);

impl Selection {
    pub fn things<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Thing> + Clone + 'a {
        self.0.iter().map(|&number| scene.source_map.origins[number].thing)
    }

    pub fn has_id(&self, id: u32) -> bool {
        id.checked_sub(1).is_some_and(|number| self.0.contains(&(number as usize)))
    }

    /// The scene with all else hidden, if any shape is selected.
    pub fn alone(&self, scene: &Scene) -> Option<Scene> {
        self.things(scene).find(|thing| matches!(thing, Thing::Node(_)))?;
        let mut scene = Scene { starfield: None, ..scene.clone() };
        for node in scene.world.graph.nodes.values_mut().filter(|node| node.parent.is_none()) {
            node.is_visible = self.has_id(node.id);
        }
        Some(scene)
    }
}
