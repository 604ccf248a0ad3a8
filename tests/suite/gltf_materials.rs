//! glTF's textures, samplers, alpha modes, sides and normal maps.

use glam::DVec3;
use rushlight::Pass;
use serde_json::{Value, json};

use crate::support::gltf::*;
use crate::support::pixels::count_differing;

fn base_texture(gltf: &mut Gltf) -> &mut Value {
    &mut gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
}

fn with_alpha(mode: &str, colour: [f64; 4]) -> Value {
    let mut material = unlit(colour);
    material["alphaMode"] = mode.into();
    material
}

#[test]
fn texture_coordinates_start_at_the_top_left() {
    assert_quarters(&Gltf::quartered().scene(), QUARTERS);
}

#[test]
fn a_colour_texture_is_srgb_and_its_factor_is_linear() {
    let mut gltf = Gltf::square(unlit([1.0, 0.5, 0.5, 1.0]));
    *base_texture(&mut gltf) = json!({"index": gltf.texture(1, &[[128, 128, 255, 255]], json!({}))});
    assert_light(&gltf.scene(), [0.2, 0.0], [0.2159, 0.1079, 0.5]);
}

#[test]
fn each_texture_chooses_its_set_of_coordinates() {
    let mut gltf = Gltf::quartered();
    let mirrored = gltf.floats(&UPRIGHT.map(|[u, v]| [1.0 - u, v]));
    gltf.set_attribute("TEXCOORD_1", mirrored);
    base_texture(&mut gltf)["texCoord"] = 1.into();
    gltf.json["materials"][0]["emissiveTexture"] = json!({"index": 0});
    gltf.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    assert_quarters(&gltf.scene(), [GREEN, RED, YELLOW, BLUE]);
    assert_light(&gltf.scene(), [-0.5, 0.5], [1.0, 0.0, 0.0]);
}

#[test]
fn each_axis_repeats_clamps_or_mirrors() {
    // The texel that each mode reads at -0.75, -0.25, 1.25 and 1.75.
    let modes = [(10497, [0, 1, 0, 1]), (33071, [0, 0, 1, 1]), (33648, [1, 0, 1, 0])];
    let places = [-0.85, -0.5, 0.5, 0.85];
    let mut gltf = Gltf::quartered();
    let wide = gltf.floats(&UPRIGHT.map(|uv| uv.map(|part| 3.0 * part - 1.0)));
    gltf.set_attribute("TEXCOORD_0", wide);
    for (across, columns) in modes {
        for (down, rows) in modes {
            gltf.json["samplers"][0]["wrapS"] = across.into();
            gltf.json["samplers"][0]["wrapT"] = down.into();
            let at = |x: usize, y: usize| (places[x], -places[y], QUARTERS[columns[x] + 2 * rows[y]]);
            assert_albedo(&gltf.scene(), &Vec::from_iter((0..16).map(|index| at(index % 4, index / 4))));
        }
    }
}

#[test]
fn the_nearest_filter_keeps_a_step_and_the_linear_one_makes_a_ramp() {
    for (filter, expected) in [(NEAREST, [0.0, 1.0]), (9729, [0.3, 0.7])] {
        let mut gltf = Gltf::square(with_alpha("BLEND", [1.0; 4]));
        let texture = gltf.texture(2, &[[255, 255, 255, 0], WHITE], json!({"magFilter": filter}));
        *base_texture(&mut gltf) = json!({"index": texture});
        gltf.add_square(unlit([0.0, 0.0, 0.0, 1.0]), json!({"translation": [0, 0, -1]}));
        assert_light(&gltf.scene(), [-0.2, 0.0], [expected[0]; 3]);
        assert_light(&gltf.scene(), [0.2, 0.0], [expected[1]; 3]);
    }
}

#[test]
fn colours_are_filtered_in_linear_light() {
    let mut gltf = Gltf::square(unlit([1.0; 4]));
    *base_texture(&mut gltf) = json!({"index": gltf.texture(2, &[BLACK, WHITE], json!({}))});
    assert_light(&gltf.scene(), [-0.2, 0.0], [0.3; 3]);
}

#[test]
fn a_fine_black_and_white_checker_is_half_as_bright_as_white() {
    let checker: Vec<_> =
        (0..512 * 512).map(|at| if (at + at / 512) % 2 == 0 { BLACK } else { WHITE }).collect();
    let mut gltf = Gltf::square(unlit([1.0; 4]));
    *base_texture(&mut gltf) = json!({"index": gltf.texture(512, &checker, json!({}))});
    assert_albedo(&gltf.scene(), &[(0.3, 0.2, [188, 188, 188, 255])]);
}

#[test]
fn every_srgb_byte_of_a_texture_comes_back_as_it_is() {
    let ramp: Vec<_> = (0..=255).map(|byte| [byte, byte, byte, 255]).collect();
    let mut gltf = Gltf::square(unlit([1.0; 4]));
    *base_texture(&mut gltf) = json!({"index": gltf.texture(16, &ramp, json!({"magFilter": NEAREST}))});
    let view = front(rushlight::Engine::Whitted)
        .pass(Pass::Albedo)
        .fov(2.0 * 0.01_f64.atan().to_degrees())
        .size(32, 32);
    let picture = crate::support::draw(&gltf.scene(), &view);
    for (at, texel) in (0..).zip(ramp) {
        assert_eq!(crate::support::pixels::pixel(&picture, at % 16 * 2, at / 16 * 2), texel);
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_offsets() {
    let quarter = std::f64::consts::FRAC_PI_2;
    for (transform, expected) in [
        (json!({"offset": [0.5, 0]}), [GREEN, RED, YELLOW, BLUE]),
        (json!({"offset": [0, 0.5], "scale": [1, 0.5]}), [BLUE, YELLOW, BLUE, YELLOW]),
        // A quarter turn takes (u, v) to (v, -u).
        (json!({"rotation": quarter}), [BLUE, RED, YELLOW, GREEN]),
        (json!({"offset": [0, 0.5], "rotation": quarter, "scale": [0.5, 1]}), [RED, RED, GREEN, GREEN]),
        (json!({"texCoord": 1}), [BLUE, YELLOW, RED, GREEN]),
    ] {
        let mut gltf = Gltf::quartered();
        let flipped = gltf.floats(&UPRIGHT.map(|[u, v]| [u, 1.0 - v]));
        gltf.set_attribute("TEXCOORD_1", flipped);
        base_texture(&mut gltf)["extensions"] = json!({"KHR_texture_transform": transform});
        assert_quarters(&gltf.scene(), expected);
    }
}

#[test]
fn alpha_is_ignored_cut_off_or_blended() {
    let alphas = [0, 102, 153, 255];
    for (mode, cutoff, factor, cover) in [
        ("OPAQUE", None, 0.5, [1.0; 4]),
        ("MASK", None, 1.0, [0.0, 0.0, 1.0, 1.0]),
        ("MASK", None, 0.6, [0.0, 0.0, 0.0, 1.0]),
        ("MASK", Some(0.25), 1.0, [0.0, 1.0, 1.0, 1.0]),
        ("MASK", Some(1.0), 1.0, [0.0, 0.0, 0.0, 1.0]),
        ("BLEND", None, 1.0, [0.0, 0.4, 0.6, 1.0]),
        ("BLEND", None, 0.5, [0.0, 0.2, 0.3, 0.5]),
    ] {
        let mut gltf = Gltf::square(with_alpha(mode, [1.0, 0.0, 0.0, factor]));
        let texture =
            gltf.texture(4, &alphas.map(|alpha| [255, 255, 255, alpha]), json!({"magFilter": NEAREST}));
        *base_texture(&mut gltf) = json!({"index": texture});
        if let Some(cutoff) = cutoff {
            gltf.json["materials"][0]["alphaCutoff"] = json!(cutoff);
        }
        gltf.add_square(unlit([0.0, 0.0, 1.0, 1.0]), json!({"translation": [0, 0, -1]}));
        for (x, cover) in [-0.75, -0.25, 0.25, 0.75].into_iter().zip(cover) {
            assert_light(&gltf.scene(), [x, 0.0], [cover, 0.0, 1.0 - cover]);
        }
    }
}

#[test]
fn a_vertexs_alpha_cuts_a_hole_in_depth_too() {
    let mut gltf = Gltf::square(with_alpha("MASK", [1.0; 4]));
    let colours = gltf.floats(&[0.0, 1.0, 1.0, 0.0].map(|alpha| [1.0, 1.0, 1.0, alpha]));
    gltf.set_attribute("COLOR_0", colours);
    assert_pass(&gltf.scene(), Pass::Depth, [-0.1, 0.3], &[0.0]);
    assert_pass(&gltf.scene(), Pass::Depth, [0.1, 0.3], &[100.0]);
}

#[test]
fn blended_layers_are_sorted_whatever_their_order_in_the_file() {
    let layers = [([1.0, 0.0, 0.0, 0.5], 1), ([0.0, 1.0, 0.0, 0.5], 0), ([1.0, 1.0, 1.0, 0.5], -2)];
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let mut gltf = Gltf::new();
        for (colour, z) in order.map(|layer| layers[layer]) {
            gltf.add_square(with_alpha("BLEND", colour), json!({"translation": [0, 0, z]}));
        }
        gltf.add_square(unlit([0.0, 0.0, 1.0, 1.0]), json!({"translation": [0, 0, -1]}));
        // The second place is on the edge that each square's triangles share.
        assert_light(&gltf.scene(), [0.5, 0.0], [0.5, 0.25, 0.25]);
        assert_light(&gltf.scene(), [0.0, 0.0], [0.5, 0.25, 0.25]);
    }
}

#[test]
fn blended_layers_that_cross_are_sorted_in_each_pixel() {
    let mut gltf = Gltf::square(with_alpha("BLEND", [1.0, 0.0, 0.0, 0.5]));
    gltf.add_square(with_alpha("BLEND", [0.0, 1.0, 0.0, 0.5]), json!({"rotation": turn(DVec3::Y, 30.0)}));
    gltf.add_square(unlit([0.0, 0.0, 1.0, 1.0]), json!({"translation": [0, 0, -1]}));
    assert_light(&gltf.scene(), [0.5, 0.0], [0.5, 0.25, 0.25]);
    assert_light(&gltf.scene(), [-0.5, 0.0], [0.25, 0.5, 0.25]);
}

#[test]
fn against_a_transparent_background_alpha_is_coverage_and_the_colour_is_whole() {
    for engine in ENGINES {
        let drawn = |alpha: f64| {
            let scene = Gltf::square(with_alpha("BLEND", [0.6, 0.3, 0.1, alpha])).scene();
            centre_bytes(&scene, engine, |settings| settings.transparent(true))
        };
        let ([red, green, blue, _], found) = (drawn(1.0), drawn(0.4));
        assert_eq!(count_differing(&[found], &[[red, green, blue, 102]], 1), 0, "{found:?} in {engine:?}");
    }
}

#[test]
fn a_back_is_seen_only_if_double_sided_and_is_lit_as_a_front() {
    let mut gltf = Gltf::new();
    gltf.add_square(matte(0.5), json!({"rotation": turn(DVec3::Y, 180.0)}));
    gltf.add_square(unlit([0.0, 0.0, 1.0, 1.0]), json!({"translation": [0, 0, -1]}));
    gltf.light(json!({"type": "directional", "intensity": std::f64::consts::PI}), json!({}));
    assert_light(&gltf.scene(), [0.2, 0.0], [0.0, 0.0, 1.0]);
    gltf.json["materials"][0]["doubleSided"] = true.into();
    assert_light(&gltf.scene(), [0.2, 0.0], [0.5; 3]);
}

/// A square whose normal map leans to (0.48, 0.6, 0.64), that is to the picture's right and top.
fn bumped() -> Gltf {
    let mut gltf = Gltf::square(json!({"normalTexture": {"index": 0}, "doubleSided": true}));
    gltf.texture(1, &[[189, 204, 209, 255]], json!({}));
    gltf
}

#[test]
fn a_normal_map_follows_mirrored_coordinates_with_or_without_tangents() {
    for (across, up) in [(1.0_f32, 1.0_f32), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)] {
        let mut gltf = bumped();
        let mirrored = gltf.floats(&UPRIGHT.map(|[u, v]| [across * u, up * v]));
        gltf.set_attribute("TEXCOORD_0", mirrored);
        let expected = [0.48 * f64::from(across), 0.6 * f64::from(up), 0.64];
        assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &expected);
        let tangents = gltf.floats(&[[across, 0.0, 0.0, across * up]; 4]);
        gltf.set_attribute("TANGENT", tangents);
        assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &expected);
    }
}

#[test]
fn a_files_own_tangents_overrule_its_texture_coordinates() {
    let mut gltf = bumped();
    let tangents = gltf.floats(&[[0.0, 1.0, 0.0, 1.0]; 4]);
    gltf.set_attribute("TANGENT", tangents);
    assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &[-0.6, 0.48, 0.64]);
}

#[test]
fn a_normal_map_is_mirrored_with_its_node_and_reversed_on_a_back() {
    for (scale, expected) in [([-1, 1, 1], [-0.48, 0.6, 0.64]), ([-1, 1, -1], [0.48, -0.6, 0.64])] {
        let mut gltf = bumped();
        gltf.json["nodes"][0]["scale"] = json!(scale);
        assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &expected);
        let tangents = gltf.floats(&[[1.0, 0.0, 0.0, 1.0]; 4]);
        gltf.set_attribute("TANGENT", tangents);
        assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &expected);
    }
}

#[test]
fn a_normal_maps_scale_flattens_it() {
    let mut gltf = bumped();
    gltf.json["materials"][0]["normalTexture"]["scale"] = 0.5.into();
    assert_pass(&gltf.scene(), Pass::Normal, [0.2, 0.0], &DVec3::new(0.24, 0.3, 0.64).normalize().to_array());
}
