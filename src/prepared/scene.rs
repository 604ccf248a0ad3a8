//! Bringing the prepared scene up to date for a frame.
//!
//! Each part remembers what it was made from, and is made again only if that differs. No part depends on what was drawn
//! before, so a scene gives the same bytes however it was reached. A move of the camera shifts the instances to the
//! new origin, and builds no more than the light buffer of a mesh that has come near.

use std::sync::Arc;

use super::flatten::FlatScene;
use super::overrides::Overrides;
use super::textures::{self, TextureNeeds};
use crate::error::Result;
use crate::geometry::PointStyle;
use crate::job::Job;
use crate::math::{DAffine3, DVec3, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{
    AlphaMode, Animation, AnimationTime, ColourParam, GeometryVersion, LightKind, Panorama, Pose,
    ScalarParam, Sun, Time, Version, World,
};
use crate::shading::lights::{LightSampler, PunctualLight};
use crate::shading::{ShadingContext, ShadingOptions, bsdf};
use crate::visibility::{Instance, InstanceTable, Occlusion, SceneBvh, View};

#[derive(Default, Clone)]
pub struct PreparedScene {
    pub scene_bvh: SceneBvh,
    pub shading: ShadingContext,
    pub light_sampler: LightSampler,
    pub flat: FlatScene,
    made_from: MadeFrom,
}

/// A bare number is the version of the instance table.
#[derive(Default, Clone)]
struct MadeFrom {
    table: Option<(GeometryVersion, Version, AnimationTime, Overrides)>,
    hidden: Option<(u64, bool, Option<u32>)>,
    materials: Option<(u64, bool, bool)>,
    textures: TextureNeeds,
    uv_projections: Option<(u64, DVec3)>,
    lights: Option<LightsKey>,
    emitters: Option<(u64, bool)>,
    emitter_positions: Option<(u64, bool)>,
}

/// The table's version and the lights', whether light is linear, whether emitters are sampled, the turn, and the sun.
type LightsKey = (u64, Version, bool, bool, Option<DAffine3>, Option<Sun>);

/// What one frame needs of it.
pub struct FrameNeeds<'a> {
    pub when: &'a AnimationTime,
    pub overrides: Overrides,
    /// The eye and its view. Ray queries have none, and leave the instances around the anchor.
    pub camera: Option<(DVec3, &'a View)>,
    pub options: ShadingOptions,
    pub points: PointStyle,
    /// The environment's panorama, its strength, its up, and the degrees that it is turned about that.
    pub environment: (Option<&'a Arc<Panorama>>, f32, DVec3, f64),
    pub textures: TextureNeeds,
    /// How the lights and the environment are carried around, if they follow a turntable's camera.
    pub light_turn: Option<DAffine3>,
    pub shows_shadow_catchers: bool,
    /// Hides the instances that have another id.
    pub only_id: Option<u32>,
    pub traces_rays: bool,
    /// How many samples of the picture will send rays to every punctual light.
    pub shadowed_samples: u64,
    pub samples_lights: bool,
}

/// Notes what a part is about to be made from, and says whether that is new.
fn is_stale<K: PartialEq>(made_from: &mut Option<K>, key: K) -> bool {
    let is_new = made_from.as_ref() != Some(&key);
    *made_from = Some(key);
    is_new
}

impl PreparedScene {
    /// After an error it holds nothing.
    pub fn update(&mut self, world: &World, needs: &FrameNeeds<'_>, job: Job<'_>) -> Result<()> {
        self.update_parts(world, needs, job).inspect_err(|_| self.forget_scene())
    }

    /// The environment stays, since the next scene may have it too. The table's versions go on, since the engines know
    /// by them what they have built.
    pub fn forget_scene(&mut self) {
        let InstanceTable { version, placement_version, .. } = self.scene_bvh.table;
        let environment = std::mem::take(&mut self.shading.environment);
        *self = Self::default();
        self.shading.environment = environment;
        (self.scene_bvh.table.version, self.scene_bvh.table.placement_version) = (version, placement_version);
    }

    fn update_parts(&mut self, world: &World, needs: &FrameNeeds<'_>, job: Job<'_>) -> Result<()> {
        // An instance, and its share of the top-level BVH and of the lists that shading and the engines keep.
        const INSTANCE_BYTES: usize = size_of::<Instance>() + 640;
        let (graph, room) = (&world.graph, self.scene_bvh.table.instances.capacity());
        let bytes = Pose::bytes_for(graph).saturating_add(graph.shapes.len().saturating_mul(INSTANCE_BYTES));
        let claim = job.budget.claim((graph.shapes.len() > room).into(), bytes, "the instances")?;
        self.shading.budget = job.budget.clone();
        self.update_table(world, needs)?;
        drop(claim);
        drop(job.budget.claim(
            1,
            self.shading.environment.bytes_for(needs.environment.0),
            "the environment",
        )?);
        self.update_shading(world, needs, job);

        // These are built around the anchor, so they may move the table's origin there.
        let Self { scene_bvh, shading, light_sampler, made_from, .. } = self;
        let is_linear = needs.options.pipeline.is_linear();
        if needs.traces_rays {
            scene_bvh.build(job)?;
            let hard_lights =
                shading.lights.iter().filter(|light| light.radius == 0.0 && light.casts_shadows);
            scene_bvh.build_light_buffers(
                hard_lights.map(|light| light.in_scene),
                needs.shadowed_samples,
                &|bounds| {
                    needs.camera.map_or(1.0, |(eye, view)| {
                        view.share_of_ball(bounds.diagonal() / 2.0, bounds.centre().distance(eye))
                    })
                },
                job.workers,
            );
        }
        let samples_emitters = needs.samples_lights || needs.options.samples_glow;
        if samples_emitters && is_stale(&mut made_from.emitters, (scene_bvh.table.version, is_linear)) {
            scene_bvh.table.rebase_to_anchor();
            light_sampler.emitters.collect(&scene_bvh.table, shading)?;
        }

        if needs.options.samples_glow {
            shading.ambient += light_sampler.emitters.bounced_radiance;
        }

        if let Some((eye, view)) = needs.camera {
            scene_bvh.table.rebase(eye);
            scene_bvh.table.face(view, needs.points);
            shading.lights.iter_mut().for_each(|light| light.placed = light.in_scene.relative_to(eye));
        }
        if needs.traces_rays {
            scene_bvh.follow_table();
        }
        if needs.samples_lights {
            light_sampler.prepare(shading);
        }
        if samples_emitters
            && is_stale(&mut made_from.emitter_positions, (scene_bvh.table.placement_version, is_linear))
        {
            light_sampler.emitters.fit(&scene_bvh.table, &shading.materials);
        }
        Ok(())
    }

    fn update_table(&mut self, world @ World { graph, .. }: &World, needs: &FrameNeeds<'_>) -> Result<()> {
        let spins = graph.animations.values().any(|animation| matches!(animation, Animation::Spin { .. }));
        let when = AnimationTime {
            time: if spins { needs.when.time } else { Time::START },
            clip: needs.when.clip.clone(),
        };
        let key = (graph.geometry_version(), graph.materials.version(), when, needs.overrides.clone());
        let table = &mut self.scene_bvh.table;
        if self.made_from.table.as_ref() != Some(&key) {
            self.made_from.table = None;
            self.flat.flatten(world, &key.2, &needs.overrides, (table, &self.shading.budget))?;
            self.made_from.table = Some(key);
            self.shading.has_alpha =
                self.flat.materials.iter().any(|material| material.alpha != AlphaMode::Opaque);
            self.shading.has_alpha_tested = table
                .instances
                .iter()
                .any(|instance| instance.properties.occlusion == Occlusion::AlphaTested);
        }
        if is_stale(&mut self.made_from.hidden, (table.version, needs.shows_shadow_catchers, needs.only_id)) {
            for Instance { properties, .. } in &mut table.instances {
                let catches = properties.occlusion == Occlusion::ShadowCatcher;
                properties.is_hidden = (catches && !needs.shows_shadow_catchers)
                    || needs.only_id.is_some_and(|id| id != properties.id);
            }
        }
        Ok(())
    }

    fn update_shading(&mut self, world: &World, needs: &FrameNeeds<'_>, job: Job<'_>) {
        let Self { scene_bvh: SceneBvh { table, .. }, shading, flat, made_from, .. } = self;
        let pipeline = needs.options.pipeline;
        let decoded = |colour: Vec3| if pipeline.is_linear() { colour.map(to_linear) } else { colour };
        (shading.options, shading.ambient) = (needs.options, decoded(world.ambient));
        let (panorama, strength, up, degrees) = needs.environment;
        shading.environment.prepare(panorama, strength, up, job.level);
        shading.environment.turn(degrees);
        if let Some(turn) = needs.light_turn {
            shading.environment.to_panorama *= turn.matrix3.transpose().as_mat3();
        }
        if pipeline.has_bsdf() && needs.camera.is_some() {
            bsdf::prepare(job.level);
        }

        let is_glass_opaque = pipeline.has_bsdf() && !needs.options.traces_reflections;
        if is_stale(&mut made_from.materials, (table.version, pipeline.is_linear(), is_glass_opaque)) {
            shading.materials.clone_from(&flat.materials);
            for material in shading.materials.iter_mut().filter(|material| !material.is_physical()) {
                for colour in [ColourParam::Base, ColourParam::Specular, ColourParam::Emission] {
                    material[colour] = decoded(material[colour]);
                }
                if is_glass_opaque {
                    material[ScalarParam::Refract] = 0.0;
                }
            }
            made_from.textures = TextureNeeds::default();
            if shading.materials.iter().any(|material| material[ScalarParam::Anisotropy] > 0.0) {
                bsdf::prepare_anisotropy(job.level);
            }
        }
        if !needs.textures.is_within(made_from.textures) {
            made_from.textures = needs.textures;
            textures::load(shading, needs.textures, job);
        }

        let up = world.up_axis();
        if is_stale(&mut made_from.uv_projections, (table.version, up)) {
            shading.uv_projections.clear();
            shading
                .uv_projections
                .extend(table.primitives.iter().map(|primitive| primitive.uv_projection(up)));
        }

        self.update_lights(world, needs);
    }

    fn update_lights(&mut self, world @ World { graph, .. }: &World, needs: &FrameNeeds<'_>) {
        let Self { scene_bvh: SceneBvh { table, .. }, shading, flat, made_from, .. } = self;
        let (pipeline, sun) = (needs.options.pipeline, shading.environment.sun());
        // The lights in a model's own file are parts of the model.
        let turn = needs.light_turn.filter(|_| world.model_up.is_none() || world.has_added_lights);
        let key =
            (table.version, graph.lights.version(), pipeline.is_linear(), needs.samples_lights, turn, sun);
        if is_stale(&mut made_from.lights, key) {
            shading.lights.clear();
            // Where emitters are sampled, an area light's rectangle needs nothing to stand in for it.
            let lights = graph
                .lights
                .values()
                .filter(|light| !(needs.samples_lights && matches!(light.kind, LightKind::Area { .. })));
            let unshadowed = lights.clone().filter(|light| !light.casts_shadows);
            for light in unshadowed.chain(lights.filter(|light| light.casts_shadows)) {
                let Some(transform) = flat.pose.transform_of(graph, light.node) else { continue };
                // An area light stays with its rectangle.
                let turn = turn.filter(|_| !matches!(light.kind, LightKind::Area { .. }));
                shading.lights.extend(PunctualLight::new(
                    shading.lights.len(),
                    &flat.pose.light(graph, *light),
                    &turn.map_or(transform, |turn| turn * transform),
                    pipeline.is_linear(),
                ));
            }
            shading.lights.extend(sun.map(|sun| PunctualLight::of_sun(shading.lights.len(), sun)));
        }
    }
}
