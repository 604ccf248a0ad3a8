//! Saying why a picture is probably not what was meant.

use std::collections::BTreeSet;

use super::resolved::ResolvedSettings;
use crate::error::Diagnostic;
use crate::geometry::Mesh;
use crate::limits;
use crate::math::Vec3;
use crate::scene::{Material, ShadingModel, Stage, World};
use crate::settings::{Engine, Pass, PointShape, Scope, Settings};
use crate::shading::ShadingContext;
use crate::visibility::{Instance, InstanceTable};

pub fn of_framing(world: &World, settings: &Settings, resolved: &ResolvedSettings) -> Option<Diagnostic> {
    let is_placed = settings.eye.is_some() || settings.camera.is_some() || settings.seen_by.is_some();
    let is_framed = world.model_up.is_some() && !is_placed && resolved.when.clip.is_none();
    let strays = is_framed.then(|| world.strays()).filter(|&count| count > 0)?;
    Some(Diagnostic::new(format!(
        "it is framed without its stray vertices, which lie far from the rest: there are {strays}"
    )))
}

pub fn of_world(
    world: &World,
    shading: &ShadingContext,
    settings: &Settings,
    resolved: &ResolvedSettings,
    has_hits: bool,
) -> Option<&'static str> {
    let is_unlit =
        world.graph.lights.is_empty() && world.ambient == Vec3::ZERO && resolved.lighting.panorama.is_none();
    let mut materials =
        shading.materials.iter().filter(|material| material.model != ShadingModel::ShadowCatcher);
    let shows = |material: &Material| material.is_emissive() || material.model == ShadingModel::Unlit;
    if !has_hits {
        // Many a part of a good picture is empty.
        settings.region.is_none().then_some("nothing is in view, so the picture is all background")
    } else if resolved.pass == Pass::Id && world.graph.nodes.values().all(|node| node.id == 0) {
        Some("no node has an id, so every pixel is 0")
    } else if resolved.pass != Pass::Colour {
        None
    } else if is_unlit && !shading.materials.is_empty() && !materials.clone().any(shows) {
        Some("there is no LIGHT and no environment, so every surface is black")
    } else if is_unlit
        && resolved.engine != Engine::Path
        && !resolved.lighting.has_only_glow
        && !materials.all(shows)
    {
        Some("there is no LIGHT, and glowing surfaces light classic materials only in the path engine")
    } else if settings.given(&[Scope::Stage]).next().is_some() {
        Some("only a 2D stage has a ray diagram, so the count of rays has no effect")
    } else if resolved.engine != Engine::Path && settings.given(&[Scope::PathTracer]).next().is_some() {
        Some(
            "time, noise, denoising, clamping, regularising and bounces have no effect except in the path engine",
        )
    } else if settings.glass_alpha && !settings.transparent {
        Some("glass gets an alpha only if the background is transparent")
    } else if settings.still_lights && settings.turntable.is_none() {
        Some("the lights are kept still only on a turntable")
    } else if (settings.ground_strength.is_some() || settings.ground_reflection > 0.0)
        && !(settings.ground || world.material_usage().has_shadow_catcher)
    {
        Some("the ground's strength and reflection have no effect without a ground or a shadow catcher")
    } else if !settings.aperture.is_some_and(|radius| radius > 0.0) {
        None
    } else if resolved.engine == Engine::Raster || resolved.camera.is_ortho() {
        Some("the aperture has no effect in the rasterizer or in an orthographic view")
    } else if resolved.camera.optics.is_warped() {
        Some("the aperture has no effect with a wide or distorted lens")
    } else {
        (resolved.samples == 1).then_some("the aperture has no effect with one sample")
    }
}

/// Says which options for points, values and edges have no effect.
pub fn of_drafting(
    table: &InstanceTable,
    settings: &Settings,
    resolved: &ResolvedSettings,
) -> impl Iterator<Item = Diagnostic> {
    let has = |wanted: fn(&Mesh) -> bool| {
        table.instances.iter().filter_map(Instance::mesh).any(|placed| wanted(&placed.mesh))
    };
    let styles_points = settings.point_size.is_some() || settings.point_shape != PointShape::Square;
    let styles_values =
        settings.colour_map.is_some() || settings.colour_range.is_some() || settings.colour_bar;
    let styles_edges =
        settings.edge_colour.is_some() || settings.edge_width.or(settings.edge_angle).is_some();
    let warnings = [
        (
            styles_points && !has(Mesh::is_points),
            "there are no points, so their size and shape have no effect",
        ),
        (
            styles_values && settings.colour_by.is_none(),
            "a colour map, range or bar has no effect without a value to colour by",
        ),
        (
            settings.colour_bar && settings.colour_by.is_some() && !resolved.drafting.has_colour_bar,
            "the picture is too low for a colour bar",
        ),
        (settings.colour_by.is_some() && !has(|_| true), "only meshes and points are coloured by a value"),
        (
            styles_edges && !settings.edges,
            "the colour, width and angle of edges have no effect unless edges are drawn",
        ),
        (
            settings.edges && !(table.primitives.is_empty() && has(|mesh| !mesh.triangles.is_empty())),
            "only meshes get edges; primitives, points and splats have none",
        ),
    ];
    warnings.into_iter().filter(|(holds, _)| *holds).map(|(_, message)| Diagnostic::new(message))
}

/// One for each texture that turned out to be damaged.
pub fn of_textures(shading: &ShadingContext) -> impl Iterator<Item = Diagnostic> {
    let bindings = shading.materials.iter().flat_map(|material| &*material.textures);
    let causes: BTreeSet<String> = bindings.filter_map(|binding| binding.texture.damage()).collect();
    causes.into_iter().take(limits::DIAGNOSTICS).map(Diagnostic::new)
}

pub fn of_stage(stage: &Stage, settings: &Settings, is_lit: bool) -> Vec<Diagnostic> {
    let is_dark = stage.lights.is_empty()
        && stage.ambient == [0.0; 3]
        && !stage.maps.iter().any(|map| map.unlit)
        && !stage.sprites.iter().any(|sprite| sprite.unlit || sprite.emission_map.is_some());
    let is_turned = settings.given(&[Scope::Orbit]).next().is_some();
    let warnings = [
        (is_lit && is_dark).then_some("there is no LIGHT and no AMBIENT, so the stage is black"),
        is_turned.then_some("a 2D stage is always seen from above, so views and turntables have no effect"),
    ];
    let unused: Vec<_> = settings.given(&[Scope::World, Scope::Camera, Scope::PathTracer]).collect();
    let unused = (!unused.is_empty()).then(|| format!("a 2D stage has no use for {}", unused.join(", ")));
    warnings.into_iter().flatten().map(Diagnostic::new).chain(unused.map(Diagnostic::new)).collect()
}
