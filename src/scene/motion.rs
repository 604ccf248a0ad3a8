//! Posing a world at a moment of its models' clips.

use std::collections::HashMap;
use std::sync::Arc;

use super::deformer::{Bending, Deformer};
use super::hull;
use super::rig::{self, Pose, Rig};
use super::{Camera, Clip, Mesh, World};
use crate::limits;
use crate::math::{DAffine3, DVec3};

/// How a rig moves one use of a mesh.
#[derive(Debug)]
pub struct Actor {
    pub rig: Arc<Rig>,
    pub node: usize,
    /// From the mesh to its node.
    pub instance: DAffine3,
    pub deformer: Option<Arc<Deformer>>,
    /// Each joint's node and its transform from the bind pose. If there are any, they place the mesh and its node does not.
    pub joints: Arc<[(usize, DAffine3)]>,
}

/// Which clip plays, and for how long it has.
#[derive(Clone, Debug)]
pub struct Moment {
    /// Without one, each model's first.
    pub clip: Option<String>,
    pub seconds: f64,
}

impl Actor {
    pub fn place(&self, pose: &Pose) -> DAffine3 {
        if self.joints.is_empty() { pose.places[self.node] * self.instance } else { self.instance }
    }

    /// `None` if it is rigid.
    pub fn mesh(&self, pose: &Pose) -> Option<Arc<Mesh>> {
        let joints = self.joints.iter().map(|&(node, bind)| pose.places[node] * bind);
        Some(
            self.deformer
                .as_ref()?
                .bent(Bending { weights: pose.weights[self.node].clone(), joints: joints.collect() }),
        )
    }
}

impl Moment {
    fn clip_of<'a>(&self, rig: &'a Rig) -> Option<&'a Clip> {
        Some(&rig.clips[rig.clip(self.clip.as_deref())?])
    }

    fn pose_of(&self, rig: &Rig) -> Pose {
        rig.pose(self.clip_of(rig).map(|clip| (clip, clip.looped(self.seconds))))
    }
}

impl World {
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.rigs.iter().flat_map(|rig| &rig.clips)
    }

    /// The length of the longest clip that plays at this moment, if any does.
    pub fn clip_seconds(&self, moment: &Moment) -> Option<f64> {
        self.rigs.iter().filter_map(|rig| moment.clip_of(rig)).map(Clip::seconds).reduce(f64::max)
    }

    /// What does not move keeps its mesh, and so its trees. A pose past the limit on coordinates is an error.
    pub fn posed(&self, moment: &Moment) -> Result<Self, String> {
        let poses: HashMap<_, _> =
            self.rigs.iter().map(|rig| (Arc::as_ptr(rig), moment.pose_of(rig))).collect();
        let mut world = self.clone();
        for object in &mut world.objects {
            let Some(actor) = &object.actor else { continue };
            let pose = &poses[&Arc::as_ptr(&actor.rig)];
            object.within_model = rig::invertible_or_speck(actor.place(pose));
            object.mesh = actor.mesh(pose).unwrap_or_else(|| object.mesh.clone());
            if !object.is_within_limit() {
                return Err(format!(
                    "its clip takes it past the limit of {:e} on coordinates",
                    limits::MAGNITUDE
                ));
            }
        }
        // A scene file takes no lights from its models.
        if let (Some(_), [rig]) = (&self.framing, &self.rigs[..]) {
            for (light, &node) in world.lights.iter_mut().zip(&rig.lights) {
                *light = light.placed(&poses[&Arc::as_ptr(rig)].places[node]);
            }
        }
        Ok(world)
    }

    /// One of a model's own cameras, which its clip may move.
    pub fn camera_at(&self, number: usize, moment: Option<&Moment>) -> Option<Camera> {
        let camera = *self.cameras().get(number)?;
        Some(match (&self.framing, &self.rigs[..], moment) {
            (Some(_), [rig], Some(moment)) => camera.placed(&moment.pose_of(rig).places[rig.cameras[number]]),
            _ => camera,
        })
    }

    /// Points whose convex hull holds a model throughout the clip. A scene file has none.
    pub fn hull_at(&self, moment: Option<&Moment>) -> Option<&[DVec3]> {
        let framing = self.framing.as_ref()?;
        let playing = self
            .rigs
            .first()
            .zip(moment)
            .and_then(|(rig, moment)| Some((rig, rig.clip(moment.clip.as_deref())?, moment)));
        let Some((rig, number, moment)) = playing else { return Some(&framing.hull) };
        Some(framing.clip_hulls[number].get_or_init(|| {
            let (moving, still): (Vec<_>, Vec<_>) =
                self.objects.iter().cloned().partition(|object| object.actor.is_some());
            let troupe = Self { objects: moving, rigs: vec![rig.clone()], ..Self::default() };
            let poses = rig.clips[number]
                .survey()
                .into_iter()
                .filter_map(|seconds| troupe.posed(&Moment { seconds, ..moment.clone() }).ok());
            let of_poses = poses.flat_map(|world| hull::of_objects(&world.objects, hull::QUICK));
            hull::of_points(&of_poses.chain(hull::of_objects(&still, hull::CLOSE)).collect::<Vec<_>>())
        }))
    }
}
