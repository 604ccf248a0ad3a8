//! Glass, coats and the rarer lobes, against their formulas.

use std::convert::identity;
use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec3;
use rushlight::{Engine, Material, Scene};
use serde_json::{Value, json};

use crate::gltf_lighting::{slab, sunlit, surface};
use crate::support::gltf::*;
use crate::support::{assert_near, draw, scene, sized};

const CENTRE: [f64; 2] = [0.0; 2];

fn light_at(scene: &Scene, engine: Engine, x: f64) -> Vec<f64> {
    measure(scene, engine, [x, 0.0], identity).iter().map(|measured| measured.value).collect()
}

fn dull(mut extensions: Value) -> Value {
    extensions["KHR_materials_specular"] = json!({"specularFactor": 0});
    extensions
}

#[test]
fn a_coat_dims_emission_and_has_a_normal_map_of_its_own() {
    let coat = json!({"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3});
    let mut material = surface([0.0; 3], 0.0, 1.0, dull(json!({"KHR_materials_clearcoat": coat})));
    material["emissiveFactor"] = json!([1, 1, 1]);
    assert_light(&Gltf::square(material.clone()).scene(), CENTRE, [0.96; 3]);
    material["emissiveFactor"] = json!([0, 0, 0]);
    material["extensions"]["KHR_materials_clearcoat"]["clearcoatNormalTexture"] = json!({"index": 0});
    let highlight = |degrees| {
        let mut gltf = sunlit(material.clone(), degrees);
        gltf.texture(1, &[[171, 128, 247, 255]], json!({}));
        light_at(&gltf.scene(), Engine::Raster, 0.0)[0]
    };
    // The map leans 20°, so the peak of F / (4 α² cos 20°) is under a light at 40°.
    assert_near(highlight(40.0), 0.04 / (4.0 * 0.0081 * 0.94), 0.03);
    assert!(highlight(0.0) < 0.01);
}

#[test]
fn diffuse_transmission_takes_its_share_to_the_far_side() {
    let lobe = json!({"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [1, 0.4, 0]});
    let leaf = surface([0.8; 3], 0.0, 1.0, dull(json!({"KHR_materials_diffuse_transmission": lobe})));
    assert_light(&sunlit(leaf.clone(), 0.0).scene(), CENTRE, [0.6; 3]);
    assert_light(&sunlit(leaf, 120.0).scene(), CENTRE, [0.125, 0.05, 0.0]);
}

#[test]
fn a_light_glows_through_frosted_glass_once() {
    let frosted =
        surface([1.0; 3], 0.0, 0.5, json!({"KHR_materials_transmission": {"transmissionFactor": 1}}));
    let mut gltf = sunlit(frosted, 180.0);
    for engine in ENGINES {
        assert_near(light_at(&gltf.scene(), engine, 0.0)[0], 0.96 / (4.0 * 0.0625), 0.05);
    }
    gltf.root(json!({"mesh": 0, "translation": [0, 0, -0.1]}));
    // A second sheet blurs it further, and the first one adds no glow of its own.
    let [traced, exact] = [Engine::Whitted, Engine::Path].map(|engine| {
        let settings = front(engine).shadows(true).size(1, 1).fov(0.01).samples(4096);
        f64::from(crate::support::draw(&gltf.scene(), &settings).to_linear()[0])
    });
    assert!(exact < 2.0, "{exact}");
    assert_near(traced / exact, 1.0, 0.1);
}

#[test]
fn the_shadow_of_glass_has_its_maps_and_its_absorption() {
    let volume =
        json!({"thicknessFactor": 1, "attenuationDistance": 0.5, "attenuationColor": [1, 0.5, 0.25]});
    let clear =
        json!({"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume});
    let mut glass = surface([1.0; 3], 1.0, 0.0, dull(clear));
    glass["pbrMetallicRoughness"]["metallicRoughnessTexture"] = json!({"index": 0});
    let mut gltf = sunlit(matte(1.0), 60.0);
    gltf.texture(1, &[BLACK], json!({}));
    gltf.add_square(glass, json!({"translation": [3, 0, 2]}));
    gltf.root(json!({"mesh": 1, "translation": [3, 0, 1.5], "rotation": turn(DVec3::Y, 180.0)}));
    for engine in ENGINES {
        let found = measure(&gltf.scene(), engine, CENTRE, |settings| settings.shadows(true).bounces(1));
        for (found, expected) in found.iter().zip([0.5, 0.125, 0.03125]) {
            assert_near(found.value, expected, 0.002);
        }
    }
}

/// The slab, turned about y, before the glowing wall.
fn tilted_slab(degrees: f64, mut extensions: Value) -> Gltf {
    extensions["KHR_materials_volume"] = json!({"thicknessFactor": 0.5});
    let mut gltf = slab([1.0; 3], extensions);
    let turned = gltf.add("nodes", json!({"rotation": turn(DVec3::Y, degrees), "children": [0, 1]}));
    gltf.json["scenes"][0]["nodes"] = json!([2, turned]);
    for (node, z) in [(0, 0.25), (1, -0.25)] {
        gltf.json["nodes"][node]["translation"] = json!([0, 0, z]);
        gltf.json["nodes"][node]["scale"] = json!([8, 8, 1]);
    }
    gltf
}

#[test]
fn glass_reflects_as_much_on_the_way_out_as_on_the_way_in() {
    let mut gltf = tilted_slab(75.0, json!({}));
    gltf.json["nodes"][2] = json!({"mesh": 1, "translation": [0, 0, -20], "scale": [9, 9, 1]});
    let reflectance = 0.04 + 0.96 * (1.0 - 75_f64.to_radians().cos()).powi(5);
    for engine in [Engine::Whitted, Engine::Path] {
        assert_near(
            light_at(&gltf.scene(), engine, 0.0)[1],
            (1.0 - reflectance) / (1.0 + reflectance),
            0.015,
        );
    }
}

#[test]
fn dispersion_shifts_blue_farther_than_red() {
    let mut gltf = tilted_slab(45.0, dull(json!({"KHR_materials_dispersion": {"dispersion": 20}})));
    gltf.json["nodes"][2]["translation"] = json!([-1, 0, -3]);
    // The indices are 1.25, 1.5 and 1.75, which show the wall's edge at x = 0.111, 0.165 and 0.197.
    for engine in [Engine::Whitted, Engine::Path] {
        let at = |x| light_at(&gltf.scene(), engine, x).iter().map(|light| light.round()).collect::<Vec<_>>();
        assert_eq!([at(0.1), at(0.15), at(0.25)], [[1.0; 3], [0.0, 1.0, 1.0], [0.0; 3]]);
    }
}

#[test]
fn anisotropy_stretches_highlights_along_the_turned_tangent() {
    // Appendix B's D V cos for a light 40° toward +x, without the light that bounces more than once.
    let single = |along: f64, across: f64| {
        let ((sine, cosine), light) = (20_f64.to_radians().sin_cos(), 40_f64.to_radians());
        let distribution = 1.0 / (along * across * ((sine / along).powi(2) + cosine * cosine).powi(2));
        0.01 * distribution * 0.5 * light.cos() / (light.cos() + (along * light.sin()).hypot(light.cos()))
    };
    let (alpha, stretched) = (0.25, 0.25 + 0.75 * 0.64);
    let with = |lobe: Value| {
        let mut gltf = sunlit(surface([0.01; 3], 1.0, 0.5, json!({"KHR_materials_anisotropy": lobe})), 40.0);
        gltf.texture(1, &[[128, 255, 255, 255]], json!({}));
        gltf.scene()
    };
    let map = json!({"index": 0});
    for (lobe, expected) in [
        (json!({"anisotropyStrength": 0.8}), single(stretched, alpha)),
        (json!({"anisotropyStrength": 0.8, "anisotropyRotation": FRAC_PI_2}), single(alpha, stretched)),
        (json!({"anisotropyStrength": 0.8, "anisotropyTexture": map}), single(alpha, stretched)),
        (
            json!({"anisotropyStrength": 0.8, "anisotropyTexture": map, "anisotropyRotation": FRAC_PI_2}),
            single(stretched, alpha),
        ),
    ] {
        for engine in ENGINES {
            assert_near(light_at(&with(lobe.clone()), engine, 0.0)[0] / expected, 1.0, 0.02);
        }
    }
}

#[test]
fn a_thin_film_reflects_what_airys_formula_says() {
    let green = |thickness: f64| {
        let film =
            json!({"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": thickness});
        let gltf = sunlit(surface([0.0; 3], 0.0, 0.5, json!({"KHR_materials_iridescence": film})), 0.0);
        light_at(&gltf.scene(), Engine::Raster, 0.0)[1] * 4.0 * 0.0625
    };
    assert_near(green(0.0), 0.04, 0.002);
    for thickness in [35.0, 68.0, 136.0, 204.0] {
        let (outer, inner) = (-1.0 / 3.0, 0.5 / 3.5);
        let cross = 2.0 * outer * inner * (4.0 * PI * 2.0 * thickness / 545.0).cos();
        let airy = (outer * outer + inner * inner + cross) / (1.0 + (outer * inner).powi(2) + cross);
        assert_near(green(thickness), airy, 0.02);
    }
}

#[test]
fn a_scene_file_and_a_program_give_the_rare_effects_alike() {
    let keys = "ANISOTROPY 0.5; ANISOTROPY_ROTATION 30; IRIDESCENCE 0.75; IRIDESCENCE_IOR 1.8; IRIDESCENCE_THICKNESS 250; \
        DISPERSION 2; DIFFUSE_TRANSMISSION 0.25; DIFFUSE_TRANSMISSION_COLOUR FF0000";
    let read = scene(&format!("MATERIAL; NAME DEFAULT; DIFFUSE FFFFFF; REFRACT 0.5; {keys}; PRIMITIVE"));
    let mut material = Material::default();
    (material.transmission, material.anisotropy, material.anisotropy_rotation) = (0.5, 0.5, 30.0);
    (material.iridescence, material.iridescence_ior, material.iridescence_thickness) = (0.75, 1.8, 250.0);
    (material.dispersion, material.diffuse_transmission, material.diffuse_transmission_colour) =
        (2.0, 0.25, [1.0, 0.0, 0.0]);
    let mut edited = scene("MATERIAL; NAME DEFAULT; ROUGHNESS 0.5; PRIMITIVE");
    let (node, plain) = (edited.nodes().last().unwrap(), draw(&edited, &sized(24, 16)).to_rgba8());
    edited.set_material(node, &material).unwrap();
    let [read, edited] = [read, edited].map(|scene| draw(&scene, &sized(24, 16)).to_rgba8());
    assert!(read == edited && read != plain);
}
