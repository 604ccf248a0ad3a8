//! Choosing primitives and objects of a 3D scene, and moving them.

use std::collections::BTreeSet;

use super::navigation;
use crate::math::{Bounds, DVec2, DVec3};
use crate::scene::{Camera, Scene, Time, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Primitive(usize),
    /// All the meshes of one OBJECT block.
    Object(usize),
}

impl Item {
    /// Bodies are the primitives and then the objects.
    pub fn of_body(world: &World, body: usize) -> Self {
        body.checked_sub(world.primitives.len())
            .map_or(Self::Primitive(body), |object| Self::Object(world.objects[object].block))
    }
}

#[derive(Default)]
pub struct Selection(pub BTreeSet<Item>);

/// A move of the selection that is under way.
pub struct Grab {
    /// Where the pointer was, in heights of the picture.
    pub start: DVec2,
    /// An axis, and whether the move is across it instead of along it.
    pub constraint: Option<(usize, bool)>,
}

impl Selection {
    pub fn toggle_all(&mut self, world: &World) {
        let bodies = if self.0.is_empty() { world.primitives.len() + world.objects.len() } else { 0 };
        self.0 = (0..bodies).map(|body| Item::of_body(world, body)).collect();
    }

    /// The scene with nothing else in it.
    pub fn alone(&self, scene: &Scene) -> Scene {
        let (mut scene, mut numbers) = (Scene { starfield: None, ..scene.clone() }, 0..);
        scene
            .world
            .primitives
            .retain(|_| numbers.next().is_some_and(|number| self.0.contains(&Item::Primitive(number))));
        scene.world.objects.retain(|object| self.0.contains(&Item::Object(object.block)));
        scene
    }

    /// The world as it was before the grab, with the selection moved to follow the pointer.
    pub fn moved(&self, before: &Scene, grab: &Grab, camera: &Camera, pointer: DVec2) -> World {
        let chosen = self.alone(before).world;
        let objects = chosen
            .objects
            .iter()
            .map(|object| object.transform(Time::START).transform_point3(object.mesh.bounds.centre()));
        let centre =
            Bounds::of(chosen.primitives.iter().map(|primitive| primitive.position).chain(objects)).centre();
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
        for (_, primitive) in world
            .primitives
            .iter_mut()
            .enumerate()
            .filter(|(number, _)| self.0.contains(&Item::Primitive(*number)))
        {
            primitive.position = shifted(primitive.position);
        }
        for object in world.objects.iter_mut().filter(|object| self.0.contains(&Item::Object(object.block))) {
            object.placement.position = shifted(object.placement.position);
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
