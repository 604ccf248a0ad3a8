//! Bringing the prepared scene up to date for a frame.
//!
//! Each part remembers what it was made from, and is made again only if that differs. No part depends on what was drawn
//! before, so a scene gives the same bytes however it was reached. A move of the camera builds nothing: it shifts the
//! instances to the new origin.

use std::sync::Arc;

use super::flatten::FlatScene;
use super::overrides::Overrides;
use crate::error::Result;
use crate::job::Job;
use crate::math::{DVec3, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{
    Animation, AnimationTime, ColourParam, GeometryVersion, Panorama, ScalarParam, Time, Version, World,
    address,
};
use crate::shading::lights::{LightSampler, PunctualLight};
use crate::shading::{ShadingContext, ShadingOptions, bsdf};
use crate::visibility::{Occlusion, SceneBvh, View};

#[derive(Default)]
pub struct PreparedScene {
    pub scene_bvh: SceneBvh,
    pub shading: ShadingContext,
    pub light_sampler: LightSampler,
    flat: FlatScene,
    made_from: MadeFrom,
}

/// A bare number is the version of the instance table.
#[derive(Default)]
struct MadeFrom {
    table: Option<(GeometryVersion, Version, AnimationTime, Overrides)>,
    materials: Option<(u64, bool, bool)>,
    uv_projections: Option<(u64, DVec3)>,
    lights: Option<(u64, Version, bool)>,
    emitters: Option<(u64, bool)>,
    emitter_positions: Option<(u64, bool)>,
}

/// What one frame needs of it.
pub struct FrameNeeds<'a> {
    pub when: &'a AnimationTime,
    pub overrides: Overrides,
    pub eye: DVec3,
    pub view: &'a View,
    pub options: ShadingOptions,
    /// The environment's panorama, its strength and its up.
    pub environment: (Option<&'a Arc<Panorama>>, f32, DVec3),
    pub shows_ground: bool,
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
    pub fn update(&mut self, world: &World, needs: &FrameNeeds<'_>, job: Job<'_>) -> Result<()> {
        self.update_table(world, needs)?;
        self.update_shading(world, needs, job);

        // These are built around the anchor, so they may move the table's origin there.
        let Self { scene_bvh, shading, light_sampler, made_from, .. } = self;
        let is_linear = needs.options.pipeline.is_linear();
        if needs.traces_rays {
            scene_bvh.build(job.level, job.workers);
            let hard_lights = shading.lights.iter().filter(|light| light.radius == 0.0);
            scene_bvh.build_light_buffers(
                hard_lights.map(|light| light.in_scene),
                needs.shadowed_samples,
                job.workers,
            );
        }
        if needs.samples_lights && is_stale(&mut made_from.emitters, (scene_bvh.table.version, is_linear)) {
            scene_bvh.table.rebase_to_anchor();
            light_sampler.emitters.collect(&scene_bvh.table, shading);
        }

        scene_bvh.table.rebase(needs.eye);
        scene_bvh.table.face(needs.view);
        shading.lights.iter_mut().for_each(|light| light.placed = light.in_scene.relative_to(needs.eye));
        if needs.traces_rays {
            scene_bvh.follow_table();
        }
        if needs.samples_lights {
            light_sampler.prepare(shading);
            if is_stale(&mut made_from.emitter_positions, (scene_bvh.table.placement_version, is_linear)) {
                light_sampler.emitters.fit(&scene_bvh.table, &shading.materials);
            }
        }
        Ok(())
    }

    fn update_table(&mut self, World { graph, .. }: &World, needs: &FrameNeeds<'_>) -> Result<()> {
        let spins = graph.animations.values().any(|animation| matches!(animation, Animation::Spin { .. }));
        let when = AnimationTime {
            time: if spins { needs.when.time } else { Time::START },
            clip: needs.when.clip.clone(),
        };
        let key = (graph.geometry_version(), graph.materials.version(), when, needs.overrides);
        let table = &mut self.scene_bvh.table;
        if self.made_from.table.as_ref() != Some(&key) {
            self.made_from.table = None;
            self.flat.flatten(graph, &key.2, &needs.overrides, table)?;
            self.made_from.table = Some(key);
            self.shading.has_alpha = table
                .instances
                .iter()
                .any(|instance| instance.properties.occlusion == Occlusion::AlphaTested);
        }
        if needs.overrides.ground.is_some() {
            table.instances[table.primitives.len() - 1].properties.occlusion =
                if needs.shows_ground { Occlusion::NoShadow } else { Occlusion::Hidden };
        }
        Ok(())
    }

    fn update_shading(&mut self, world: &World, needs: &FrameNeeds<'_>, job: Job<'_>) {
        let Self { scene_bvh: SceneBvh { table, .. }, shading, flat, made_from, .. } = self;
        let (pipeline, graph) = (needs.options.pipeline, &world.graph);
        let decoded = |colour: Vec3| if pipeline.is_linear() { colour.map(to_linear) } else { colour };
        (shading.options, shading.ambient) = (needs.options, decoded(world.ambient));
        let (panorama, strength, up) = needs.environment;
        shading.environment.prepare(panorama, strength, up, job.level);
        if pipeline.has_bsdf() {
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
            make_mip_maps(shading, job);
        }

        let up = world.camera().map(|camera| camera.up).or(world.model_up).unwrap_or(DVec3::Z);
        let up = DVec3::AXES[up.abs().max_position()];
        if is_stale(&mut made_from.uv_projections, (table.version, up)) {
            shading.uv_projections.clear();
            shading
                .uv_projections
                .extend(table.primitives.iter().map(|primitive| primitive.uv_projection(up)));
        }

        if is_stale(&mut made_from.lights, (table.version, graph.lights.version(), pipeline.is_linear())) {
            shading.lights.clear();
            for light in graph.lights.values() {
                let Some(transform) = flat.pose.transform_of(graph, light.node) else { continue };
                shading.lights.extend(PunctualLight::new(
                    shading.lights.len(),
                    light,
                    &transform,
                    pipeline.is_linear(),
                ));
            }
        }
    }
}

/// Makes the missing ones side by side. Left to the first tile that needs them, they would keep the other threads waiting.
fn make_mip_maps(shading: &ShadingContext, job: Job<'_>) {
    let bindings = shading.materials.iter().flat_map(|material| &*material.textures);
    let mut missing: Vec<_> = bindings
        .map(|binding| (&binding.texture, shading.options.pipeline.texel_space(binding.slot)))
        .filter(|(texture, space)| !texture.has_reduced_levels(*space))
        .collect();
    missing.sort_by_key(|(texture, space)| (address(texture), *space as usize));
    missing.dedup_by_key(|(texture, space)| (address(texture), *space));
    job.workers.each_run(&mut missing, 1, |_, run| _ = run[0].0.reduced_levels(run[0].1));
}
