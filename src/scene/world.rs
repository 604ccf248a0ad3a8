//! A 3D scene: its graph, what surrounds it, and the summaries that deciding a frame needs.

use std::sync::Arc;

use super::animation::{Animation, AnimationTime};
use super::arena::Version;
use super::camera::SceneCamera;
use super::clip::{Clip, ClipTime, Property, Track};
use super::dials::MaterialDial;
use super::fog::Fog;
use super::graph::{GeometryVersion, SceneGraph};
use super::hull;
use super::material::{Material, ScalarParam, ShadingModel};
use super::pose::Pose;
use crate::geometry::{Field, Geometry};
use crate::math::{Bounds, DVec3, Vec3};
use crate::memo::Memo;
use crate::picture::{Environment, colour};
use crate::texture::Texture;

#[derive(Clone, Debug)]
pub struct World {
    pub graph: SceneGraph,
    /// If it is a model by itself, which is framed anew for each picture: the direction that is up in it.
    pub model_up: Option<DVec3>,
    /// Unless one is named, the studio lights physical materials and nothing lights classic ones.
    pub environment: Option<Environment>,
    /// A cube map that the camera sees in place of the background.
    pub skybox: Option<Arc<Texture>>,
    pub background: Vec3,
    pub ambient: Vec3,
    pub fog: Option<Fog>,
    /// RT's depth budget: a reflection spends 2 of it and a refraction 1.
    pub max_depth: u32,
    /// Whether a program has given it a light.
    pub has_added_lights: bool,
    /// It changes with each edit that a program makes. There is none if it is as it was read.
    pub edition: Option<Version>,
    summaries: Summaries,
}

/// Each is computed once for a version of the graph, so that a frame which changes nothing makes no pass over it.
#[derive(Clone, Debug, Default)]
struct Summaries {
    usage: Memo<[Version; 3], MaterialUsage>,
    rough_bounds: Memo<GeometryVersion, Bounds>,
    hull: Memo<GeometryVersion, (Arc<[DVec3]>, usize)>,
    clip_hull: Memo<(GeometryVersion, Option<String>), Arc<[DVec3]>>,
}

/// What the materials that shapes use ask of the renderer.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaterialUsage {
    pub has_physical: bool,
    /// Points and lines without normals count as unlit too, if their material is physical.
    pub has_unlit: bool,
    pub has_lit: bool,
    pub has_see_through: bool,
    pub has_emissive: bool,
    pub has_fixed_function: bool,
    /// Whether any material is not a fixed-function one.
    pub has_other_models: bool,
    /// A shadow catcher counts for none of the fields above.
    pub has_shadow_catcher: bool,
    /// Nor do splats, which have no use for a material.
    pub has_splats: bool,
    /// Whether it is all points without normals, and whether they also lack colours.
    pub is_flat_points: bool,
    pub is_bare_points: bool,
}

impl Default for World {
    fn default() -> Self {
        Self {
            graph: SceneGraph::default(),
            model_up: None,
            environment: None,
            skybox: None,
            background: Vec3::splat(0.5),
            ambient: Vec3::ZERO,
            fog: None,
            max_depth: 1,
            has_added_lights: false,
            edition: None,
            summaries: Summaries::default(),
        }
    }
}

impl World {
    /// One that is framed and lit as a model by itself is.
    pub fn of_model(graph: SceneGraph, up: DVec3) -> Self {
        let background = colour::from_bytes([0x29, 0x2B, 0x33]);
        Self { graph, model_up: Some(up), background, max_depth: 8, ..Self::default() }
    }

    /// The coordinate axis that is nearest to its up, without its sign.
    pub fn up_axis(&self) -> DVec3 {
        let up = self.camera().map(|camera| camera.up).or(self.model_up).unwrap_or(DVec3::Z);
        DVec3::AXES[up.abs().max_position()]
    }

    /// The azimuth of its front, in degrees.
    pub fn front(&self) -> f64 {
        let only = self
            .graph
            .geometries
            .values()
            .next()
            .filter(|_| self.edition.is_none() && self.model_up.is_some());
        if only.and_then(Geometry::splats).is_some_and(|splats| splats.faces_away) { 180.0 } else { 0.0 }
    }

    /// Whether it has no shape.
    pub fn is_empty(&self) -> bool {
        self.graph.shapes.is_empty()
    }

    /// The camera that it is seen from, unless it is a model by itself.
    pub fn camera(&self) -> Option<SceneCamera> {
        self.model_up.is_none().then(|| self.camera_at(0, None).unwrap_or_default())
    }

    /// One of the file's cameras, which a clip may move.
    pub fn camera_at(&self, index: usize, clip: Option<&ClipTime>) -> Option<SceneCamera> {
        let attached = self.graph.cameras.values().nth(index)?;
        let Some(node) = attached.node else { return Some(attached.camera) };
        let pose = Pose::new(&self.graph, &AnimationTime { clip: clip.cloned(), ..AnimationTime::REST });
        Some(pose.camera(&self.graph, node, attached))
    }

    /// Those of a model that is used twice come once.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        let mut seen = std::collections::HashSet::new();
        let lists = self.graph.animations.values().filter_map(Animation::clips);
        lists.filter(move |clips| seen.insert(clips.as_ptr() as usize)).flat_map(|clips| &**clips)
    }

    /// The names of the materials' variants, each once.
    pub fn variants(&self) -> impl Iterator<Item = &Arc<str>> {
        let mut seen = std::collections::HashSet::new();
        let names = self
            .graph
            .materials
            .values()
            .flat_map(|material| &*material.variants)
            .map(|variant| &variant.name);
        names.filter(move |name| seen.insert(&***name))
    }

    /// The length of the longest clip that plays at this time, if any does.
    pub fn clip_seconds(&self, time: &ClipTime) -> Option<f64> {
        let lists = self.graph.animations.values().filter_map(Animation::clips);
        lists.filter_map(|clips| time.choose(clips)).map(Clip::seconds).reduce(f64::max)
    }

    pub fn material_usage(&self) -> MaterialUsage {
        let SceneGraph { shapes, geometries, materials, .. } = &self.graph;
        self.summaries.usage.get([shapes.version(), geometries.version(), materials.version()], || {
            let surfaces = shapes.values().filter(|shape| geometries[shape.geometry].splats().is_none());
            let has_splats = surfaces.clone().count() < shapes.len();
            let meshes = || shapes.values().map(|shape| geometries[shape.geometry].mesh());
            let is_flat_points =
                meshes().all(|mesh| mesh.is_some_and(|mesh| mesh.is_points() && !mesh.has_normals));
            let is_bare_points = is_flat_points && !meshes().flatten().any(|mesh| mesh.has_colours());
            let used = surfaces.flat_map(|shape| {
                let takes_light = self.graph.geometries[shape.geometry].takes_light();
                self.graph.material_of(shape).with_variants().map(move |material| {
                    (
                        material,
                        material.model == ShadingModel::Unlit || (material.is_physical() && !takes_light),
                    )
                })
            });
            let turns_to_glass = |track: &Track| {
                track.property == Property::Material(MaterialDial::Scalar(ScalarParam::Transmission))
                    && track.numbers.iter().any(|&number| number > 0.0)
            };
            let has_see_through = self.clips().flat_map(|clip| &clip.tracks).any(turns_to_glass);
            let catches = |material: &Material| material.model == ShadingModel::ShadowCatcher;
            let has_shadow_catcher = shapes.values().any(|shape| catches(self.graph.material_of(shape)));
            used.filter(|(material, _)| !catches(material)).fold(
                MaterialUsage {
                    has_see_through,
                    has_shadow_catcher,
                    has_splats,
                    is_flat_points,
                    is_bare_points,
                    ..Default::default()
                },
                |usage, (material, is_unlit)| MaterialUsage {
                    has_physical: usage.has_physical || material.is_physical(),
                    has_lit: usage.has_lit || !is_unlit,
                    has_unlit: usage.has_unlit || is_unlit,
                    has_see_through: usage.has_see_through || material.is_see_through(),
                    has_emissive: usage.has_emissive || material.is_emissive(),
                    has_fixed_function: usage.has_fixed_function
                        || material.model == ShadingModel::FixedFunction,
                    has_other_models: usage.has_other_models || material.model != ShadingModel::FixedFunction,
                    ..usage
                },
            )
        })
    }

    /// The name of each value that its meshes have, with the least and the greatest.
    pub fn value_ranges(&self) -> Vec<(String, [f64; 2])> {
        let (mut ranges, mut places) = (Vec::new(), foldhash::HashMap::default());
        let fields = self.graph.geometries.values().filter_map(Geometry::mesh).flat_map(|mesh| &mesh.fields);
        for Field { name, range, .. } in fields.filter(|field| field.range[0].is_finite()) {
            let place = *places.entry(Field::plain_name(name)).or_insert(ranges.len());
            if place == ranges.len() {
                ranges.push((name.to_string(), range.map(f64::from)));
            }
            let [low, high] = &mut ranges[place].1;
            (*low, *high) = (low.min(range[0].into()), high.max(range[1].into()));
        }
        ranges
    }

    /// A box around all that is not endless, at rest. It is loose around rotated shapes.
    pub fn rough_bounds(&self) -> Bounds {
        self.summaries.rough_bounds.get(self.graph.geometry_version(), || {
            let pose = Pose::new(&self.graph, &AnimationTime::REST);
            let boxes =
                pose.shapes(&self.graph).filter_map(|(_, shape)| shape.geometry.bounds(&shape.transform));
            boxes.fold(Bounds::EMPTY, Bounds::union)
        })
    }

    fn hull_at_rest(&self) -> (Arc<[DVec3]>, usize) {
        self.summaries.hull.get(self.graph.geometry_version(), || {
            let (points, strays) = hull::at_rest(&self.graph);
            (points.into(), strays)
        })
    }

    /// How many vertices lie so far from the rest that its hull at rest leaves them out.
    pub fn strays(&self) -> usize {
        self.hull_at_rest().1
    }

    /// Points whose convex hull holds the world closely: at rest, or throughout the clip that plays.
    pub fn hull(&self, clip: Option<&ClipTime>) -> Arc<[DVec3]> {
        let (graph, version) = (&self.graph, self.graph.geometry_version());
        match clip {
            None => self.hull_at_rest().0,
            Some(ClipTime { name, .. }) => self
                .summaries
                .clip_hull
                .get((version, name.clone()), || hull::through_clip(graph, name).into()),
        }
    }
}
