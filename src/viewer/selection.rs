//! Choosing primitives and objects of a 3D scene, and moving them.

use std::collections::BTreeSet;

use super::navigation;
use crate::math::{Bounds, DVec2, DVec3};
use crate::scene::{AnimationTime, Node, Pose, Scene, SceneCamera, World};

/// Gives an id to each node whose move can be saved. Those can be selected.
pub fn assign_ids(Scene { world: World { graph, .. }, source_map, .. }: &mut Scene) {
    for &root in [&source_map.primitives, &source_map.objects, &source_map.groups].into_iter().flatten() {
        graph.nodes[root].id = graph.nodes.position(root) as u32 + 1;
    }
}

/// The ids of the selected nodes.
#[derive(Default)]
pub struct Selection(pub BTreeSet<u32>);

/// A move of the selection that is under way.
pub struct Grab {
    /// Where the pointer was, in heights of the picture.
    pub start: DVec2,
    /// An axis, and whether the move is across it instead of along it.
    pub constraint: Option<(usize, bool)>,
}

impl Selection {
    pub fn toggle_all(&mut self, world: &World) {
        let ids = world.graph.nodes.values().map(|node| node.id);
        self.0 = ids.filter(|&id| id != 0 && self.0.is_empty()).collect();
    }

    fn holds(&self, node: &Node) -> bool {
        self.0.contains(&node.id)
    }

    /// The scene with all else hidden.
    pub fn alone(&self, scene: &Scene) -> Scene {
        let mut scene = Scene { starfield: None, ..scene.clone() };
        for node in scene.world.graph.nodes.values_mut().filter(|node| node.parent.is_none()) {
            node.is_visible = self.holds(node);
        }
        scene
    }

    /// The world as it was before the grab, with the selection moved to follow the pointer.
    pub fn moved(&self, before: &Scene, grab: &Grab, camera: &SceneCamera, pointer: DVec2) -> World {
        let (graph, pose) = (&before.world.graph, Pose::new(&before.world.graph, &AnimationTime::REST));
        let centres = pose.shapes(graph).filter(|(_, shape)| self.0.contains(&shape.id)).map(|(_, shape)| {
            let of_mesh = shape.geometry.mesh().map(|mesh| mesh.origin + mesh.bounds.centre());
            let in_object =
                of_mesh.or(shape.geometry.splats().map(|splats| splats.bulk.centre())).unwrap_or_default();
            shape.transform.transform_point3(in_object)
        });
        let centre = Bounds::of(centres).centre();
        let shift = grab
            .constrained(navigation::across_view(camera, centre, pointer - grab.start), camera.axes().z_axis);
        // Finer steps than a pixel's would only fill the file with digits.
        let decimals = 3.5 - libm::log10(navigation::across_view(camera, centre, DVec2::X).length());
        let shifted = |from: DVec3| {
            DVec3::select(
                shift.cmpeq(DVec3::ZERO),
                from,
                (from + shift).map(|value| rounded(value, decimals as i32)),
            )
        };

        let mut world = before.world.clone();
        for node in world.graph.nodes.values_mut().filter(|node| self.holds(node)) {
            *node.transform.translation_mut() = shifted(node.transform.translation());
        }
        world
    }
}

impl Grab {
    /// The allowed move that looks most like `free` to a camera that looks along `forward`.
    fn constrained(&self, free: DVec3, forward: DVec3) -> DVec3 {
        let Some((axis, is_across)) = self.constraint else { return free };
        let (unit, along, slant) = (DVec3::AXES[axis], free[axis], forward[axis]);
        match is_across {
            false => unit * along / (1.0 - slant * slant).max(0.05),
            true if slant.abs() > 0.15 => (free - forward * (along / slant)) * (1.0 - unit),
            true => free * (1.0 - unit),
        }
    }
}

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = libm::exp10(decimals.clamp(0, 15).into()).round();
    (value * scale).round() / scale + 0.0
}
