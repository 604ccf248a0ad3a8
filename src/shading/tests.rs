//! Sampling routines against their pdfs, and the two strategies for finding light against each other.

use std::f32::consts::{PI, TAU};

use super::bsdf::{self, Bsdf};
use super::lights::{EnvironmentSampler, PrefilteredEnvironment};
use super::{ColourPipeline, SurfaceInteraction};
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::math::{DVec3, Level, Vec3, Vec3s, dispatch};
use crate::scene::{ColourParam, Environment, Material, ScalarParam, TextureBinding, TextureSlot};
use crate::texture::Texture;
use crate::{Engine, Renderer, Scene, Settings};

const CELLS: usize = 12;
const DRAWS: usize = 80_000;

/// Holds chosen directions against π × a pdf, in cells of equal area over the whole sphere.
#[track_caller]
fn assert_chi_squared<S: Simd>(
    simd: S,
    case: &str,
    sample: impl Fn((Floats<S>, Floats<S>)) -> Vec3s<S>,
    pdf: impl Fn(Vec3s<S>) -> Floats<S>,
) {
    const FINE: usize = CELLS * 40;
    let (mut found, mut expected) = ([0.0_f32; CELLS * CELLS], [0.0; CELLS * CELLS]);
    for first in (0..DRAWS).step_by(LANES) {
        let sampler =
            Sampler { x: ints(simd, 0), y: ints(simd, 0), index: lane_numbers(simd) + first as i32, seed: 1 };
        let directions = sample((sampler.chance(0), sampler.chance(1)));
        for Vec3 { x, y, z } in (0..LANES).map(|lane| directions.lane(lane)) {
            let [row, column] = [(z + 1.0) / 2.0, (y.atan2(x) / TAU).rem_euclid(1.0)]
                .map(|fraction| ((fraction * CELLS as f32) as usize).min(CELLS - 1));
            found[row * CELLS + column] += 1.0;
        }
    }
    for at in (0..FINE * FINE).step_by(LANES) {
        let z = ((at / FINE) as f32 + 0.5) / FINE as f32 * 2.0 - 1.0;
        let around: [_; LANES] =
            std::array::from_fn(|lane| (((at % FINE + lane) as f32 + 0.5) / FINE as f32 * TAU).sin_cos());
        let out = (1.0 - z * z).sqrt();
        let directions = Vec3s::load(
            simd,
            &[around.map(|(_, cosine)| cosine * out), around.map(|(sine, _)| sine * out), [z; LANES]],
        );
        let fraction = pdf(directions).iter().sum::<f32>() / PI * (4.0 * PI) / (FINE * FINE) as f32;
        expected[at / FINE / 40 * CELLS + at % FINE / 40] += fraction * DRAWS as f32;
    }
    let cells: Vec<(f32, f32)> =
        found.into_iter().zip(expected).filter(|&(found, expected)| found.max(expected) > 8.0).collect();
    let (sum, freedom) = (
        cells.iter().map(|(found, expected)| (found - expected).powi(2) / expected).sum::<f32>(),
        cells.len() as f32,
    );
    assert!(sum < freedom + 4.0 * (2.0 * freedom).sqrt(), "{case}: {sum} with {freedom} degrees of freedom");
}

/// A surface that faces +z, whose grain is askew. A normal other than +z stands for a normal map's.
fn surface_of<S: Simd>(
    simd: S,
    material: &Material,
    normal: Vec3,
    wo: Vec3,
    facing: f32,
) -> SurfaceInteraction<S> {
    let (mut surface, mut material) = (SurfaceInteraction::blank(simd), material.clone());
    if normal != Vec3::Z {
        let map = Texture::new(1, &[[0; 4]], Default::default());
        material.textures = [TextureBinding::new(TextureSlot::Normal { scale: 1.0 }, map.into())].into();
    }
    (surface.geometric_normal, surface.shading_normal) =
        (Vec3s::splat(simd, Vec3::Z), Vec3s::splat(simd, normal));
    surface.parameters.load(&material, ColourPipeline::Linear);
    surface.parameters.grain = Vec3s::splat(simd, Vec3::new(0.96, 0.28, 0.0));
    surface.apply_modes(&material, surface.shading_normal, (Vec3s::splat(simd, -wo), floats(simd, facing)));
    surface
}

/// Materials of this grey whose lobes all have a pdf.
fn opaque_materials(grey: f32) -> Vec<(&'static str, Material)> {
    use ScalarParam::*;
    bsdf::prepare(Level::new());
    bsdf::prepare_anisotropy(Level::new());
    let plastic = || Material::pbr(Vec3::splat(grey));
    vec![
        ("diffuse", plastic().with(Specular, 0.0)),
        ("plastic", plastic()),
        ("metal", plastic().with(Metallic, 1.0).with(Roughness, 0.6)),
        ("rough metal", plastic().with(Metallic, 1.0).with(Roughness, 1.0)),
        ("coated", plastic().with(Clearcoat, 1.0).with(ClearcoatRoughness, 0.45).with(Roughness, 0.8)),
        ("sheen", plastic().with(ColourParam::Sheen, Vec3::ONE).with(SheenRoughness, 0.5)),
        ("brushed", plastic().with(Metallic, 1.0).with(Roughness, 0.45).with(Anisotropy, 0.75)),
        ("leaf", plastic().with(DiffuseTransmission, 0.4)),
        ("filmed", plastic().with(Iridescence, 1.0).with(FilmThickest, 3000.0)),
    ]
}

/// Each direction to the viewer, with and without a normal map of 50°.
fn views() -> impl Iterator<Item = (Vec3, Vec3)> {
    let normals = [Vec3::Z, Vec3::new(0.766, 0.0, 0.643).normalize()];
    normals
        .into_iter()
        .flat_map(|normal| [Vec3::new(0.6, 0.0, 0.8), Vec3::new(0.0, -0.96, 0.28)].map(|wo| (normal, wo)))
}

fn white<S: Simd>(simd: S) -> Vec3s<S> {
    Vec3s::splat(simd, Vec3::ONE)
}

/// The mean over many samples of their weight times `seen` of their direction.
fn mean_weight<S: Simd>(simd: S, bsdf: &Bsdf<'_, S>, seen: impl Fn(Vec3) -> bool) -> Vec3 {
    let mut sum = DVec3::ZERO;
    for first in (0..DRAWS).step_by(LANES) {
        let sampler =
            Sampler { x: ints(simd, 0), y: ints(simd, 0), index: lane_numbers(simd) + first as i32, seed: 1 };
        let sample = bsdf.sample(simd, (sampler.chance(0), sampler.chance(1)), white(simd));
        let lanes = LaneSet::of(sample.weight.sum().simd_gt(0.0)).filter(|&lane| seen(sample.wi.lane(lane)));
        sum += lanes.map(|lane| sample.weight.lane(lane).as_dvec3()).sum::<DVec3>();
    }
    (sum / DRAWS as f64).as_vec3()
}

#[test]
fn bsdfs_sample_directions_by_their_pdfs() {
    for (case, material) in opaque_materials(0.3) {
        for (normal, wo) in views() {
            dispatch!(Level::new(), simd => {
                let surface = surface_of(simd, &material, normal, wo, 1.0);
                let (bsdf, case) = (Bsdf::new(simd, &surface, Vec3s::splat(simd, wo)), format!("{case}, {normal}, {wo}"));
                assert_chi_squared(simd, &case, |point| bsdf.sample(simd, point, white(simd)).wi, |wi| bsdf.eval_pdf(wi).1);
            });
        }
    }
}

fn glass(is_volume: bool, roughness: f32) -> Material {
    Material { is_volume, ..Material::pbr(Vec3::ONE) }
        .with(ScalarParam::Transmission, 1.0)
        .with(ScalarParam::Roughness, roughness)
}

#[test]
fn white_materials_give_back_all_the_light_that_they_get() {
    let glasses = [
        ("sheet", glass(false, 0.5)),
        ("solid", glass(true, 0.5)),
        ("prism", glass(true, 0.0).with(ScalarParam::Dispersion, 5.0)),
    ];
    for (case, material) in opaque_materials(1.0).into_iter().chain(glasses) {
        for ((normal, wo), facing) in views().flat_map(|view| [(view, 1.0), (view, -1.0)]) {
            let albedo = dispatch!(Level::new(), simd => {
                let surface = surface_of(simd, &material, normal, wo, facing);
                mean_weight(simd, &Bsdf::new(simd, &surface, Vec3s::splat(simd, wo)), |_| true)
            });
            assert!(albedo.abs_diff_eq(Vec3::ONE, 0.03), "{case}, {normal}, {wo}, {facing}: {albedo}");
        }
    }
}

#[test]
fn glass_is_sampled_as_it_is_evaluated_under_punctual_lights() {
    const STEPS: usize = 400;
    bsdf::prepare(Level::new());
    let wo = Vec3::new(0.5, 0.0, 0.866).normalize();
    let is_counted = |wi: Vec3| wi.z < -0.5 && wi.x < -0.35;
    for (is_volume, facing) in [(false, 1.0), (true, 1.0), (true, -1.0)] {
        dispatch!(Level::new(), simd => {
            let surface = surface_of(simd, &glass(is_volume, 0.4), Vec3::Z, wo, facing);
            let bsdf = Bsdf::new(simd, &surface, Vec3s::splat(simd, wo));
            let directions = (0..STEPS * STEPS).map(|at| {
                let [z, turns] = [at / STEPS, at % STEPS].map(|step| (step as f32 + 0.5) / STEPS as f32);
                (glam::Vec2::from_angle(turns * TAU) * (1.0 - z * z).sqrt()).extend(-z)
            });
            let values = directions.filter(|&wi| is_counted(wi)).map(|wi| bsdf.eval_transmission(Vec3s::splat(simd, wi)).x[0]);
            let (integral, sampled) = (values.sum::<f32>() * 2.0 / (STEPS * STEPS) as f32, mean_weight(simd, &bsdf, is_counted).x);
            assert!(sampled > 0.2 && (integral - sampled).abs() < 0.025, "{is_volume}, {facing}: {integral} and {sampled}");
        });
    }
}

/// Albedo scaling and the compensation for multiple scattering depend on the viewer's angle alone. So the lobes are
/// reciprocal between directions at one angle from the normal, and at any angles once those factors are 1.
#[test]
fn lobes_are_reciprocal() {
    let mut dice = fastrand::Rng::with_seed(1);
    for ((case, material), (normal, _)) in
        opaque_materials(0.5).iter().flat_map(|it| views().map(move |view| (it, view)))
    {
        for _ in 0..20 {
            let mut around = |cosine: f32| {
                let across = glam::Vec2::from_angle(dice.f32() * TAU) * (1.0 - cosine * cosine).sqrt();
                glam::Quat::from_rotation_arc(Vec3::Z, normal) * across.extend(cosine)
            };
            let is_plain = matches!(*case, "diffuse" | "leaf" | "brushed");
            let material =
                if is_plain { material.clone().with(ScalarParam::Specular, 0.0) } else { material.clone() };
            let material = if *case == "brushed" {
                material.with(ColourParam::Base, Vec3::splat(0.01))
            } else {
                material
            };
            let (a, b) = (around(0.8), around(if is_plain { 0.9 } else { 0.8 }));
            let [there, back] = [(a, b), (b, a)].map(|(wo, wi)| {
                dispatch!(Level::new(), simd => {
                    let (surface, none) = (surface_of(simd, &material, normal, wo, 1.0), first_lanes(simd, 0));
                    let bsdf = Bsdf::new(simd, &surface, Vec3s::splat(simd, wo));
                    bsdf.eval_widened(Vec3s::splat(simd, wi), floats(simd, 0.0), none).lane(0) / wi.dot(normal)
                })
            });
            assert!(
                there.min_element() > 0.0 && (there / back).abs_diff_eq(Vec3::ONE, 0.005),
                "{case}: {there}, {back}"
            );
        }
    }
}

/// Radiance is concentrated by the square of the index of refraction.
#[test]
fn glass_is_reciprocal() {
    bsdf::prepare(Level::new());
    for (is_volume, normal) in [false, true].into_iter().flat_map(|it| views().map(move |view| (it, view.0)))
    {
        let material = glass(is_volume, 0.5).with(ScalarParam::Specular, 0.0);
        let turn = glam::Quat::from_rotation_arc(Vec3::Z, normal);
        let (outer, inner) =
            (turn * Vec3::new(0.4, 0.2, 0.9).normalize(), turn * Vec3::new(-0.2, 0.0, -0.9).normalize());
        let [inward, outward] = [(outer, inner, 1.0), (-inner, -outer, -1.0)].map(|(wo, wi, facing)| {
            dispatch!(Level::new(), simd => {
                let surface = surface_of(simd, &material, normal, wo, facing);
                Bsdf::new(simd, &surface, Vec3s::splat(simd, wo)).eval_transmission(Vec3s::splat(simd, wi)).x[0] / -wi.dot(normal)
            })
        });
        let ratio = inward / outward / if is_volume { 1.5 * 1.5 } else { 1.0 };
        assert!(inward > 0.1 && (ratio - 1.0).abs() < 1e-3, "{is_volume}, {normal}: {inward} and {outward}");
    }
}

/// The pdf comes from Walter et al. (2007) in f64. What a microfacet sends to the wrong side is mirrored back.
#[test]
fn glass_samples_directions_by_the_pdf_of_its_microfacets() {
    const ALPHA: f64 = 0.36;
    bsdf::prepare(Level::new());
    let cases = [(false, 1.0), (true, 1.0), (true, -1.0)];
    for ((is_volume, facing), (normal, wo)) in
        cases.into_iter().flat_map(|it| views().map(move |view| (it, view)))
    {
        let (n, o, eta) = (normal.as_dvec3(), wo.as_dvec3(), if facing > 0.0 { 1.0 / 1.5 } else { 1.5 });
        let visible = |h: DVec3| {
            let (cos_h, cos_o, squared) = (h.dot(n), o.dot(n), ALPHA * ALPHA);
            let d = squared / (cos_h * cos_h * (squared - 1.0) + 1.0).powi(2);
            let masking = 2.0 / (cos_o + (squared + (1.0 - squared) * cos_o * cos_o).sqrt());
            if cos_h > 0.0 { d * masking * h.dot(o).max(0.0) } else { 0.0 }
        };
        let reflected = |i: DVec3| visible((o + i).normalize()) / (4.0 * (o + i).normalize().dot(o));
        let crossing = |i: DVec3| {
            let sum = o * eta + i;
            let h = sum.normalize() * sum.dot(n).signum();
            if is_volume {
                visible(h) * (-h.dot(i)).max(0.0) / sum.length_squared()
            } else {
                reflected(i.reflect(n))
            }
        };
        let trapped = |i: DVec3| {
            let is_total = is_volume && eta * eta * (1.0 - (o + i).normalize().dot(o).powi(2)) > 1.0;
            if is_total { reflected(i) } else { 0.0 }
        };
        let pdf = |i: DVec3| {
            let lobe: &dyn Fn(DVec3) -> f64 = if i.z < 0.0 { &crossing } else { &trapped };
            (lobe(i) + lobe(i.reflect(DVec3::Z))) as f32
        };
        dispatch!(Level::new(), simd => {
            let material = glass(is_volume, ALPHA.sqrt() as f32).with(ScalarParam::Specular, 0.0);
            let surface = surface_of(simd, &material, normal, wo, facing);
            let (bsdf, case) = (Bsdf::new(simd, &surface, Vec3s::splat(simd, wo)), format!("{is_volume}, {facing}, {normal}, {wo}"));
            let pdfs = |wi: Vec3s<_>| std::array::from_fn::<_, LANES, _>(|lane| pdf(wi.lane(lane).as_dvec3())).simd_into(simd);
            assert_chi_squared(simd, &case, |point| bsdf.sample(simd, point, white(simd)).wi, pdfs);
        });
    }
}

#[test]
fn the_environment_samples_directions_by_its_pdf() {
    let (mut sky, mut environment, studio) =
        (EnvironmentSampler::default(), PrefilteredEnvironment::default(), Environment::studio().panorama);
    sky.prepare(studio.as_ref());
    environment.prepare(studio.as_ref(), 1.0, DVec3::Y, Level::new());
    dispatch!(Level::new(), simd => {
        assert_chi_squared(simd, "studio", |point| sky.sample(simd, &environment, point).0, |wi| sky.pdf(simd, &environment, wi));
    });
}

#[test]
fn choosing_by_light_by_material_and_by_both_converge_to_one_picture() {
    let text = "ENVIRONMENT studio; CAMERA; LOC 0 -7 5; MATERIAL; NAME DEFAULT; DIFFUSE B0B0B0; METALLIC 0.3; ROUGHNESS 0.6; \
        MATERIAL; NAME lamp; ROUGHNESS 1; EMIT FFC080 4; PRIMITIVE; TYPE plane; PRIMITIVE; LOC 0 0 0.6; RADIUS 0.6; \
        PRIMITIVE; LOC -3 0 2; MATERIAL lamp; PRIMITIVE; TYPE box; LOC 0 3 4; SIZE 2; MATERIAL lamp; \
        OBJECT; FILE t.obj; MATERIAL lamp; SCALE -1 1 1; LOC 2.5 0 0.5";
    let text = text.replace(';', "\n");
    let files =
        [("s", text.as_bytes()), ("t.obj", b"v 0 0 0\nv 0 2 0\nv 0 0 2\nv -1 -2 1\nf 1 2 3\nf 1 3 4")];
    let (scene, settings) = (
        Scene::from_files("s", files).unwrap(),
        Settings::default().engine(Engine::Path).size(4, 4).samples(65_536).threads(1),
    );
    let [both, by_light, by_material] = [[1.0, 1.0], [1.0, 0.0], [0.0, 1.0]].map(|weights| {
        let mut renderer = Renderer::new();
        renderer.painter.world.prepared.light_sampler.strategy_weights = weights;
        // Light sampling alone seldom finds the dim parts of the sky, so it needs several pictures' samples.
        let pictures = [0, 1, 2, 3]
            .map(|seed| renderer.render(&scene, &settings.clone().seed(seed)).unwrap().to_linear());
        Vec::from_iter(
            (0..pictures[0].len()).map(|at| pictures.iter().map(|picture| picture[at]).sum::<f32>()),
        )
    });
    for one in [by_light, by_material] {
        assert!(
            one != both && one.iter().zip(&both).all(|(one, both)| (one / both - 1.0).abs() < 0.025),
            "{one:?} and {both:?}"
        );
    }
}
