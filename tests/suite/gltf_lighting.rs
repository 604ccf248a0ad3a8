//! glTF's lights and its materials' response to them, against the specification's formulas.

use std::convert::identity;
use std::f64::consts::PI;

use glam::DVec3;
use rushlight::{Engine, Environment, Settings};
use serde_json::{Value, json};

use crate::support::assert_near;
use crate::support::gltf::*;
use crate::support::pixels::count_differing;

const CENTRE: [f64; 2] = [0.0; 2];

/// The square under π lux, from so many degrees off its normal.
pub fn sunlit(material: Value, degrees: f64) -> Gltf {
    let mut gltf = Gltf::square(material);
    gltf.light(json!({"type": "directional", "intensity": PI}), json!({"rotation": turn(DVec3::Y, degrees)}));
    gltf
}

fn in_studio(settings: Settings) -> Settings {
    settings.environment(Environment::studio())
}

pub fn surface(colour: [f64; 3], metallic: f64, roughness: f64, extensions: Value) -> Value {
    let [red, green, blue] = colour;
    let core = json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": metallic, "roughnessFactor": roughness});
    json!({"pbrMetallicRoughness": core, "extensions": extensions})
}

/// Appendix B's D·V, times the light that [`sunlit`] gives, seen along the normal.
fn highlight(roughness: f64, degrees: f64) -> f64 {
    let (alpha2, light, half) =
        (roughness.powi(4), degrees.to_radians().cos(), (degrees / 2.0).to_radians().cos());
    let distribution = alpha2 / (PI * (half * half * (alpha2 - 1.0) + 1.0).powi(2));
    let visibility = 0.5 / (light + (alpha2 + (1.0 - alpha2) * light * light).sqrt());
    distribution * visibility * PI * light
}

/// The highlight of this reflectance, with Turquin's compensation for light that bounces more than once.
fn gloss(reflectance: f64, roughness: f64, degrees: f64) -> f64 {
    let ring = |degrees: f64| {
        2.0 * highlight(roughness, degrees) * degrees.to_radians().sin() * 0.1_f64.to_radians()
    };
    let albedo: f64 = (0..900).map(|step| ring((f64::from(step) + 0.5) / 10.0)).sum();
    reflectance * highlight(roughness, degrees) * (1.0 + reflectance * (1.0 / albedo - 1.0))
}

#[test]
fn a_directional_light_shines_down_its_nodes_minus_z() {
    assert_light(&sunlit(matte(1.0), 0.0).scene(), CENTRE, [1.0; 3]);
    assert_light(&sunlit(matte(1.0), 120.0).scene(), CENTRE, [0.0; 3]);
    let mut gltf = sunlit(matte(0.8), 60.0);
    let coloured = json!({"type": "directional", "intensity": PI, "color": [0.5, 0.25, 0]});
    gltf.light(coloured, json!({"scale": [3, 3, 3]}));
    assert_light(&gltf.scene(), CENTRE, [0.8, 0.6, 0.4]);
    assert_eq!(gltf.scene().info().lights, 2);
}

#[test]
fn a_point_light_fades_with_the_square_of_distance_and_ends_at_its_range() {
    let lit = |light: Value| {
        let mut gltf = Gltf::square(matte(1.0));
        gltf.light(light, json!({"translation": [0.75, 0, 1]}));
        gltf.scene()
    };
    let endless = lit(json!({"type": "point", "intensity": PI}));
    assert_light(&endless, [0.75, 0.0], [1.0; 3]);
    assert_light(&endless, CENTRE, [1.25_f64.powi(-3); 3]);
    let ranged = lit(json!({"type": "point", "intensity": PI, "range": 1.2}));
    assert_light(&ranged, [0.75, 0.0], [1.0 - 1.2_f64.powi(-4); 3]);
    assert_light(&ranged, CENTRE, [0.0; 3]);
}

#[test]
fn a_spot_light_fades_between_its_cones() {
    let mut gltf = Gltf::square(matte(1.0));
    let spot =
        json!({"type": "spot", "intensity": PI, "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.6}});
    gltf.light(spot, json!({"translation": [0, 0, 1]}));
    for x in [0.0_f64, 0.25, 0.45, 0.55, 0.75] {
        let cosine = x.atan().cos();
        let share = ((cosine - 0.6_f64.cos()) / (0.3_f64.cos() - 0.6_f64.cos())).clamp(0.0, 1.0);
        assert_light(&gltf.scene(), [x, 0.0], [share * share * cosine.powi(3); 3]);
    }
}

#[test]
fn an_unlit_material_ignores_lights_and_the_environment() {
    let scene = sunlit(unlit([0.2, 0.4, 0.6, 1.0]), 30.0).scene();
    for engine in ENGINES {
        let found = measure(&scene, engine, CENTRE, in_studio);
        found
            .into_iter()
            .zip([0.2, 0.4, 0.6])
            .for_each(|(found, expected)| assert_near(found.value, expected, 0.003 + found.noise));
    }
}

#[test]
fn emission_is_its_texture_times_its_factor_times_its_strength() {
    let mut gltf = Gltf::square(json!({"emissiveFactor": [1, 0.5, 0.25], "emissiveTexture": {"index": 0}}));
    gltf.texture(1, &[[128, 255, 255, 255]], json!({}));
    assert_light(&gltf.scene(), CENTRE, [0.2159, 0.5, 0.25]);
    gltf.json["materials"][0]["extensions"] =
        json!({"KHR_materials_emissive_strength": {"emissiveStrength": 8}});
    assert_light(&gltf.scene(), CENTRE, [1.727, 4.0, 2.0]);
}

#[test]
fn bytes_are_khronos_pbr_neutral_then_srgb() {
    // In the toe, in the straight part (less 0.04), and on the shoulder.
    for (light, expected) in [
        ([0.04; 3], [25, 25, 25, 255]),
        ([0.54, 0.24, 0.14], [188, 124, 89, 255]),
        ([1.0, 0.0, 0.0], [241, 33, 33, 255]),
    ] {
        let scene = Gltf::square(json!({"emissiveFactor": light})).scene();
        for engine in ENGINES {
            let found = centre_bytes(&scene, engine, identity);
            assert_eq!(count_differing(&[found], &[expected], 1), 0, "{found:?} in {engine:?}");
        }
    }
}

#[test]
fn metal_reflects_its_colour_in_a_ggx_highlight() {
    for (roughness, degrees) in [(0.3, 0.0), (0.3, 20.0), (0.5, 0.0), (0.5, 45.0)] {
        let colour = [0.9, 0.6, 0.2];
        let scene = sunlit(surface(colour, 1.0, roughness, json!({})), degrees).scene();
        assert_light(&scene, CENTRE, colour.map(|part| gloss(part, roughness, degrees)));
    }
}

#[test]
fn roughness_is_a_maps_green_and_metalness_its_blue_both_linear() {
    let mut gltf = sunlit(surface([0.5; 3], 1.0, 0.5, json!({})), 0.0);
    let map = gltf.texture(1, &[[0, 204, 102, 255]], json!({}));
    gltf.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = json!({"index": map});
    let (metal, plastic) = (gloss(0.5, 0.4, 0.0), 0.96 * 0.5 + gloss(0.04, 0.4, 0.0));
    assert_light(&gltf.scene(), CENTRE, [0.4 * metal + 0.6 * plastic; 3]);
}

#[test]
fn ior_and_specular_set_how_much_a_dielectric_reflects() {
    for (extensions, reflectance) in [
        (json!({}), [0.04; 3]),
        (json!({"KHR_materials_ior": {"ior": 2}}), [1.0 / 9.0; 3]),
        (json!({"KHR_materials_ior": {"ior": 1}}), [0.0; 3]),
        (json!({"KHR_materials_specular": {"specularFactor": 0.5}}), [0.02; 3]),
        (json!({"KHR_materials_specular": {"specularColorFactor": [2, 1, 0]}}), [0.08, 0.04, 0.0]),
    ] {
        let scene = sunlit(surface([0.5; 3], 0.0, 0.4, extensions), 0.0).scene();
        let diffuse = 0.5 * (1.0 - reflectance[0]);
        assert_light(&scene, CENTRE, reflectance.map(|part| diffuse + part * highlight(0.4, 0.0)));
    }
}

#[test]
fn a_clearcoat_adds_its_own_highlight_and_dims_what_is_under_it() {
    for (factor, degrees) in [(1.0, 0.0), (0.5, 0.0), (1.0, 40.0_f64)] {
        let mut material = matte(0.5);
        material["extensions"]["KHR_materials_clearcoat"] =
            json!({"clearcoatFactor": factor, "clearcoatRoughnessFactor": 0.3});
        let (coat, under) = (0.04 * factor, 0.5 * degrees.to_radians().cos());
        let expected = (1.0 - coat) * under + coat * highlight(0.3, degrees);
        assert_light(&sunlit(material, degrees).scene(), CENTRE, [expected; 3]);
    }
}

#[test]
fn sheen_shows_its_colour_under_grazing_light_and_not_head_on() {
    let mut velvet = matte(0.0);
    velvet["extensions"]["KHR_materials_sheen"] =
        json!({"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessFactor": 0.8});
    assert_light(&sunlit(velvet.clone(), 0.0).scene(), CENTRE, [0.0; 3]);
    for engine in ENGINES {
        let found = measure(&sunlit(velvet.clone(), 70.0).scene(), engine, CENTRE, identity);
        // The extension allows two visibility terms, which give 0.06 and 0.08 here.
        assert_near(found[0].value, 0.07, 0.025);
        assert_near(found[1].value, found[0].value / 2.0, 0.001);
        assert_near(found[2].value, 0.0, 0.001);
    }
}

#[test]
fn an_occlusion_map_dims_the_environment_and_not_the_lights() {
    let mut gltf = sunlit(matte(0.5), 0.0);
    let open = gltf.scene();
    let map = gltf.texture(1, &[[51, 255, 255, 255]], json!({}));
    gltf.json["materials"][0]["occlusionTexture"] = json!({"index": map, "strength": 0.5});
    for engine in ENGINES {
        let [open, occluded] =
            [&open, &gltf.scene()].map(|scene| measure(scene, engine, CENTRE, in_studio)[1].value - 0.5);
        assert!(open > 0.1, "the studio gives {open} in {engine:?}");
        // The map stands for shadows that the path tracer finds by itself.
        assert_near(occluded / open, if engine == Engine::Path { 1.0 } else { 0.6 }, 0.01);
    }
}

/// A slab of smooth glass from z = 1 to z = 0.5, before a glowing wall.
pub fn slab(colour: [f64; 3], mut extensions: Value) -> Gltf {
    extensions["KHR_materials_transmission"] = json!({"transmissionFactor": 1});
    let mut gltf = Gltf::new();
    gltf.add_square(surface(colour, 0.0, 0.0, extensions), json!({"translation": [0, 0, 1]}));
    gltf.root(json!({"mesh": 0, "translation": [0, 0, 0.5], "rotation": turn(DVec3::Y, 180.0)}));
    gltf.add_square(unlit([1.0; 4]), json!({"translation": [0, 0, -1]}));
    gltf
}

#[test]
fn a_thin_transmissive_wall_tints_what_is_behind_it() {
    let mut gltf = slab([1.0, 0.5, 0.25], json!({}));
    // These engines cull the slab's far side, whose back faces them. The path tracer culls only for camera rays.
    for engine in [Engine::Raster, Engine::Whitted] {
        assert_near(measure(&gltf.scene(), engine, [0.2, 0.0], identity)[1].value, 0.48, 0.005);
    }
    gltf.json["nodes"][1] = json!({});
    assert_light(&gltf.scene(), [0.2, 0.0], [0.96, 0.48, 0.24]);
    gltf.json["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 0.5.into();
    assert_light(&gltf.scene(), [0.2, 0.0], [0.48, 0.24, 0.12]);
    gltf.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 1.into();
    assert_light(&gltf.scene(), [0.2, 0.0], [0.0; 3]);
}

#[test]
fn a_volume_absorbs_by_beers_law() {
    let volume =
        json!({"thicknessFactor": 0.5, "attenuationDistance": 0.25, "attenuationColor": [1, 0.8, 0.5]});
    let gltf = slab([1.0; 3], json!({"KHR_materials_volume": volume, "KHR_materials_ior": {"ior": 1}}));
    assert_light(&gltf.scene(), [0.2, 0.0], [1.0, 0.64, 0.25]);
}

#[test]
fn the_tracers_bend_light_in_a_volume_by_snells_law() {
    let mut gltf = slab([1.0; 3], json!({"KHR_materials_volume": {"thicknessFactor": 0.5}}));
    gltf.json["nodes"][2]["translation"] = json!([-1, 0, -2]);
    let turned = gltf.add("nodes", json!({"rotation": turn(DVec3::Y, 45.0), "children": [0, 1]}));
    gltf.json["scenes"][0]["nodes"] = json!([2, turned]);
    gltf.json["nodes"][0]["translation"] = json!([0, 0, 0.25]);
    gltf.json["nodes"][1]["translation"] = json!([0, 0, -0.25]);
    // The slab shifts rays by 0.5 · sin(45° − 28.1°) / cos 28.1° = 0.165 towards -X, so the wall's edge,
    // at x = 0, is seen at x = 0.165.
    for engine in [Engine::Whitted, Engine::Path] {
        let green_at = |x: f64| measure(&gltf.scene(), engine, [x, 0.0], identity)[1].value;
        assert_near(green_at(0.15), 0.9, 0.07);
        assert_near(green_at(0.2), 0.0, 0.01);
    }
}
