//! Moving, rotating and scaling the selection of a 3D scene with the pointer.

use glam::EulerRot;

use super::navigation;
use super::rounding::{decimals_for, rounded};
use super::selection::Selection;
use crate::geometry::{Geometry, Primitive};
use crate::math::{self, Bounds, DMat3, DVec2, DVec3};
use crate::scene::{
    AnimationTime, LightKind, NodeId, Pose, Scene, SceneCamera, SceneGraph, Thing, Transform, World,
};

/// For a drag as long as the picture is high.
const DEGREES: f64 = 200.0;
const DOUBLINGS: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Move,
    Rotate,
    Scale,
}

pub struct Grab {
    pub motion: Motion,
    /// Where the pointer was, in heights of the picture. If it was outside, the next press sets this.
    pub start: Option<DVec2>,
    /// An axis, and whether the other two are meant instead.
    pub constraint: Option<(usize, bool)>,
}

impl Motion {
    pub fn verb(self) -> &'static str {
        ["move", "rotate", "scale"][self as usize]
    }

    /// The keys that it writes for a thing, or why it does not apply.
    pub fn keys_for(
        self,
        thing: Thing,
        graph: &SceneGraph,
        is_alone: bool,
    ) -> Result<Vec<&'static str>, &'static str> {
        let light = if let Thing::Light(light) = thing { Some(graph.lights[light].kind) } else { None };
        let own = match (self, light) {
            (Self::Rotate, None) => Some("ROTATE"),
            (Self::Scale, None) => Some("SCALE"),
            (Self::Rotate, Some(LightKind::Sun | LightKind::Spot { .. })) => Some("DIR"),
            _ => None,
        };
        let has_place = (self == Self::Move || !is_alone) && light != Some(LightKind::Sun);
        match (own, self) {
            _ if has_place || !is_alone => {}
            (None, Self::Move) => return Err("a sun has only a direction, so rotate it"),
            (None, Self::Rotate) => return Err("it shines every way"),
            (None, Self::Scale) => return Err("it is a light"),
            _ => {}
        }
        Ok(own.into_iter().chain(has_place.then_some("LOC")).collect())
    }
}

impl Grab {
    /// The world as it was before the grab, with the selection changed by this drag.
    pub fn applied(
        &self,
        (selection, before): (&Selection, &Scene),
        camera: &SceneCamera,
        drag: DVec2,
    ) -> World {
        let (mut world, graph) = (before.world.clone(), &before.world.graph);
        let node_of = |thing| match thing {
            Thing::Node(node) => Some(node),
            Thing::Light(light) => Some(&graph.lights[light])
                .filter(|light| light.kind != LightKind::Sun)
                .map(|light| light.node),
            _ => None,
        };
        let places = selection
            .things(before)
            .filter_map(node_of)
            .map(|node| graph.nodes[node].transform.translation());
        let pivot = Bounds::of(places).centre();
        let seen = centre_of_shapes(selection, graph).unwrap_or(pivot);
        // Finer steps than a pixel's would only fill the file with digits.
        let decimals = decimals_for(navigation::across_view(camera, seen, DVec2::X).length(), 3.5);

        let (mut shift, mut turn, mut factors) = (DVec3::ZERO, DMat3::IDENTITY, DVec3::ONE);
        match self.motion {
            Motion::Move => {
                shift = self.constrained(navigation::across_view(camera, seen, drag), camera.axes().z_axis)
            }
            Motion::Rotate => {
                let axis = self.constraint.map_or(camera.up.normalize(), |(axis, _)| DVec3::AXES[axis]);
                turn = DMat3::from_axis_angle(axis, (drag.x * DEGREES).round().to_radians());
            }
            Motion::Scale => {
                factors += self.axes() * (libm::exp2((drag.x * DOUBLINGS).clamp(-10.0, 10.0)) - 1.0)
            }
        }
        if turn != DMat3::IDENTITY || factors != DVec3::splat(factors.x) {
            move_turns_to_nodes(selection, &mut world.graph);
        }
        for thing in selection.things(before) {
            if let Some(node) = node_of(thing) {
                let [scale, angles, from] = world.graph.nodes[node].transform.placement();
                let moved = turn * ((from - pivot) * factors) - (from - pivot) + shift;
                let translation = DVec3::select(
                    moved.cmpeq(DVec3::ZERO),
                    from,
                    (from + moved).map(|value| rounded(value, decimals)),
                );
                let scaled = (scale * factors).map(|value| rounded(value, decimals_for(value, 3.0).max(0)));
                world.graph.nodes[node].transform = match thing {
                    Thing::Node(_) => Transform::Euler {
                        scale: DVec3::select(factors.cmpeq(DVec3::ONE), scale, scaled),
                        angles: if turn == DMat3::IDENTITY {
                            angles
                        } else {
                            angles_of(turn * math::rotation(angles))
                        },
                        translation,
                    },
                    _ => Transform::of_translation(translation),
                };
            }
            if let Thing::Light(light) = thing
                && turn != DMat3::IDENTITY
                && graph.lights[light].kind != LightKind::Point
            {
                world.graph.lights[light].direction =
                    (turn * graph.lights[light].direction).map(|value| rounded(value, 4));
            }
        }
        world
    }

    /// 1 for each axis that may change.
    fn axes(&self) -> DVec3 {
        self.constraint.map_or(DVec3::ONE, |(axis, is_across)| {
            if is_across { 1.0 - DVec3::AXES[axis] } else { DVec3::AXES[axis] }
        })
    }

    /// The allowed move that looks most like `free` to a camera that looks along `forward`.
    fn constrained(&self, free: DVec3, forward: DVec3) -> DVec3 {
        let Some((axis, is_across)) = self.constraint else { return free };
        let (along, slant) = (free[axis], forward[axis]);
        self.axes()
            * match is_across {
                false => free / (1.0 - slant * slant).max(0.05),
                true if slant.abs() > 0.15 => free - forward * (along / slant),
                true => free,
            }
    }
}

fn centre_of_shapes(selection: &Selection, graph: &SceneGraph) -> Option<DVec3> {
    let pose = Pose::new(graph, &AnimationTime::REST);
    let centres = pose.shapes(graph).filter(|(_, shape)| selection.has_id(shape.id)).map(|(_, shape)| {
        let of_mesh = shape.geometry.mesh().map(|mesh| mesh.origin + mesh.bounds.centre());
        let in_object =
            of_mesh.or(shape.geometry.splats().map(|splats| splats.bulk.centre())).unwrap_or_default();
        shape.transform.transform_point3(in_object)
    });
    Some(Bounds::of(centres)).filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.centre())
}

/// A plain box holds the ROTATE of its block itself, and here gives it back to its node.
fn move_turns_to_nodes(selection: &Selection, graph: &mut SceneGraph) {
    let is_selected = |node: NodeId| selection.has_id(graph.nodes[node].id);
    let shapes = Vec::from_iter(
        graph.shapes.values().map(|shape| (shape.node, shape.geometry)).filter(|shape| is_selected(shape.0)),
    );
    for (node, geometry) in shapes {
        if let Geometry::Primitive(Primitive::Cuboid(cuboid)) = &mut graph.geometries[geometry]
            && let Transform::Euler { angles, .. } = &mut graph.nodes[node].transform
            && cuboid.rotation != DMat3::IDENTITY
        {
            *angles = angles_of(std::mem::replace(&mut cuboid.rotation, DMat3::IDENTITY));
        }
    }
}

/// Of the two sets of angles that give a rotation, the smaller.
fn angles_of(rotation: DMat3) -> DVec3 {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    let [x, y, z] = [x, y, z].map(f64::to_degrees);
    let tidy =
        |angles: DVec3| angles.map(|angle| rounded(180.0 - (180.0 - rounded(angle, 3)).rem_euclid(360.0), 3));
    let [first, second] = [DVec3::new(x, y, z), DVec3::new(x + 180.0, 180.0 - y, z + 180.0)].map(tidy);
    if second.abs().element_sum() < first.abs().element_sum() { second } else { first }
}
