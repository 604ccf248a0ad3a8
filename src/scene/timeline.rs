//! What a scene file makes depend on time. For each frame that part is worked out again, and put in place of the first.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::arena::Handle;
use super::graph::{GraphVersion, SceneGraph, Shape};
use super::light::Light;
use super::node::{Node, NodeId};
use super::stage::{self, Stage};
use super::world::World;
use crate::error::Result;
use crate::memo::Memo;

pub trait Script: Send + Sync + RefUnwindSafe {
    /// It has all the surroundings and the camera, but only the things that depend on time.
    fn at(&self, seconds: f64) -> Result<Moment>;
}

pub struct Moment {
    pub world: World,
    pub stage: Option<Stage>,
    pub parts: TimedParts,
}

/// Which things of a scene depend on time.
#[derive(Clone, Default)]
pub struct TimedParts {
    pub nodes: Vec<NodeId>,
    pub shapes: Vec<Handle<Shape>>,
    pub lights: Vec<Handle<Light>>,
    /// For each of a stage's maps, sprites, occluders and lights: its rank in the file, and whether it does.
    pub on_stage: [Vec<(usize, bool)>; 4],
}

pub struct Timeline {
    script: Box<dyn Script>,
    /// The whole scene at time 0.
    start: Moment,
    /// A frame that is drawn in slices must keep its versions.
    moment: Memo<u64, Result<Arc<Moment>>>,
    graph: Memo<(u64, GraphVersion), SceneGraph>,
}

impl Timeline {
    pub fn new(script: impl Script + 'static, start: Moment) -> Self {
        Self { script: Box::new(script), start, moment: Memo::default(), graph: Memo::default() }
    }

    /// From time 0 to this one. What a program has changed stays so, unless it depends on time.
    pub fn advance(&self, seconds: f64, world: &mut World, stage: Option<&mut Stage>) -> Result<()> {
        let moment = self.moment.get(seconds.to_bits(), || self.script.at(seconds).map(Arc::new))?;
        let (start, now) = (&self.start.world, &moment.world);
        follow(&mut world.background, start.background, now.background);
        follow(&mut world.ambient, start.ambient, now.ambient);
        follow(&mut world.max_depth, start.max_depth, now.max_depth);
        follow(&mut world.fog, start.fog, now.fog);
        world.graph =
            self.graph.get((seconds.to_bits(), world.graph.version()), || self.patched(&world.graph, now));
        if let (Some(stage), Some(start), Some(now)) = (stage, &self.start.stage, &moment.stage) {
            follow(&mut stage.floor, start.floor, now.floor);
            follow(&mut stage.ambient, start.ambient, now.ambient);
            follow(&mut stage.rays, start.rays, now.rays);
            follow(&mut stage.camera, start.camera, now.camera);
            follow(&mut stage.viewer, start.viewer, now.viewer);
            let ranks = |list: usize| [&self.start.parts.on_stage[list][..], &moment.parts.on_stage[list]];
            let mut own_texture = |light: &stage::Light| stage::Light {
                texture: light.texture.map(|at| stage.add_light_texture(now.light_textures[at].clone())),
                ..*light
            };
            let lights = Vec::from_iter(now.lights.iter().map(&mut own_texture));
            splice(&mut stage.maps, &now.maps, ranks(0));
            splice(&mut stage.sprites, &now.sprites, ranks(1));
            splice(&mut stage.occluders, &now.occluders, ranks(2));
            splice(&mut stage.lights, &lights, ranks(3));
        }
        Ok(())
    }

    /// The new things take the handles of the old, in order, and so keep their ids and show their flow.
    fn patched(&self, graph: &SceneGraph, now: &World) -> SceneGraph {
        let (TimedParts { nodes, shapes, lights, .. }, new, mut graph) =
            (&self.start.parts, &now.graph, graph.clone());
        if let Some(camera) = now.camera().filter(|camera| Some(*camera) != self.start.world.camera()) {
            graph
                .cameras
                .values_mut()
                .filter(|own| own.node.is_none())
                .take(1)
                .for_each(|own| own.camera = camera);
        }
        let find_place = |(at, node): (usize, &Node)| {
            let old = nodes.get(at).copied().filter(|&old| graph.nodes.find(old).is_some());
            // One that a program has removed stays away.
            old.unwrap_or_else(|| graph.nodes.insert(Node { is_visible: at >= nodes.len(), ..node.clone() }))
        };
        let places = Vec::from_iter(new.nodes.values().enumerate().map(find_place));
        let place_of = |node| places[new.nodes.position(node)];
        for (&place, node) in places.iter().zip(new.nodes.values()) {
            let pose = (node.parent.map(place_of), node.transform);
            if (graph.nodes[place].parent, graph.nodes[place].transform) != pose {
                (graph.nodes[place].parent, graph.nodes[place].transform) = pose;
            }
        }
        let timed = foldhash::HashSet::from_iter(nodes);
        graph.animations.retain(|animation| !animation.nodes().iter().any(|node| timed.contains(node)));
        for animation in new.animations.values() {
            graph.animations.insert(animation.moved(place_of));
        }
        let moved =
            Vec::from_iter(new.lights.values().map(|light| Light { node: place_of(light.node), ..*light }));
        graph.lights.replace(lights, moved);
        let mut materials = foldhash::HashMap::default();
        let copy = |shape: &Shape| Shape {
            material: shape.material.map(|own| {
                *materials.entry(own).or_insert_with(|| graph.materials.insert(new.materials[own].clone()))
            }),
            ..shape.moved(graph.geometries.insert(new.geometries[shape.geometry].clone()), place_of)
        };
        let copies = Vec::from_iter(new.shapes.values().map(copy));
        graph.shapes.replace(shapes, copies);
        graph
    }
}

fn follow<T: PartialEq>(value: &mut T, start: T, now: T) {
    if now != start {
        *value = now;
    }
}

/// Puts the new items in place of the timed ones. Any that have no rank were added later, and stay last.
fn splice<T: Clone>(items: &mut Vec<T>, new: &[T], [ranks, new_ranks]: [&[(usize, bool)]; 2]) {
    let ranks = ranks.iter().copied().chain(std::iter::repeat((usize::MAX, false)));
    let mut all = Vec::from_iter(ranks.zip(items.drain(..)).filter(|((_, is_timed), _)| !is_timed));
    all.extend(new_ranks.iter().copied().zip(new.iter().cloned()));
    all.sort_by_key(|((rank, _), _)| *rank);
    items.extend(all.into_iter().map(|(_, item)| item));
}
