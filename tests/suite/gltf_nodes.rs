//! Where a glTF file puts things: nodes, scenes, instances, skins, morph targets and cameras.

use glam::{DVec3, Mat4, Vec3};
use rushlight::{Pass, Scene};
use serde_json::json;

use crate::support::gltf::*;
use crate::support::pixels::{centre, pixels};
use crate::support::{assert_mentions, assert_near, draw, sized};

#[test]
fn a_node_scales_then_turns_then_moves_and_its_matrix_goes_by_columns() {
    for node in [
        json!({"mesh": 0, "translation": [0.25, 0, -1], "rotation": turn(DVec3::Z, 90.0), "scale": [1.5, 1, 1]}),
        json!({"mesh": 0, "matrix": [0, 1.5, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0.25, 0, -1, 1]}),
    ] {
        let mut gltf = Gltf::quartered();
        gltf.json["nodes"][0] = node;
        assert_bounds(&gltf.scene(), [-0.75, -1.5, -1.0], [1.25, 1.5, -1.0]);
        assert_quarters(&gltf.scene(), [GREEN, YELLOW, RED, BLUE]);
    }
}

#[test]
fn a_child_is_placed_in_its_parents_frame() {
    let mut gltf = Gltf::square(json!({}));
    gltf.json["nodes"] = json!([
        {"translation": [10, 0, 0], "rotation": turn(DVec3::Y, 90.0), "children": [2]},
        {"mesh": 0, "translation": [3, 0, 0]},
        {"scale": [2, 1, 1], "children": [1]},
    ]);
    assert_bounds(&gltf.scene(), [10.0, -1.0, -8.0], [10.0, 1.0, -4.0]);
}

#[test]
fn only_the_default_scene_is_drawn_and_each_use_of_a_mesh_counts() {
    let mut gltf = Gltf::square(json!({}));
    let nodes = [3, 6].map(|x| gltf.add("nodes", json!({"mesh": 0, "translation": [x, 0, 0]})));
    gltf.json["scene"] = gltf.add("scenes", json!({"nodes": nodes})).into();
    assert_eq!(gltf.scene().info().triangles, 4);
    assert_bounds(&gltf.scene(), [2.0, -1.0, 0.0], [7.0, 1.0, 0.0]);
}

#[test]
fn a_negative_scale_mirrors_a_mesh_and_keeps_its_front() {
    for (parent, child, expected) in [
        ([1, 1, 1], [-1, 1, 1], [GREEN, RED, YELLOW, BLUE]),
        ([1, -1, 1], [1, 1, 1], [BLUE, YELLOW, RED, GREEN]),
        ([1, -1, 1], [-1, 1, 1], [YELLOW, BLUE, GREEN, RED]),
        ([1, 1, 1], [1, 1, -1], [BLACK; 4]),
    ] {
        let mut gltf = Gltf::quartered();
        gltf.json["nodes"] = json!([{"scale": parent, "children": [1]}, {"scale": child, "mesh": 0}]);
        assert_quarters(&gltf.scene(), expected);
    }
}

#[test]
fn normals_stay_perpendicular_under_an_uneven_or_mirroring_scale() {
    for stretch in [2.0, -2.0] {
        let mut gltf = Gltf::square(json!({}));
        gltf.json["nodes"] = json!([{"scale": [stretch, 1, 1], "children": [1]}, {"rotation": turn(DVec3::Y, 45.0), "mesh": 0}]);
        let normal = DVec3::new(1.0 / stretch, 0.0, 1.0).normalize();
        assert_pass(&gltf.scene(), Pass::Normal, [0.1, 0.3], &normal.to_array());
    }
}

#[test]
fn gpu_instances_are_placed_inside_their_node() {
    let mut gltf = Gltf::quartered();
    let attributes = json!({
        "TRANSLATION": gltf.floats(&[[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]]),
        "ROTATION": gltf.normalized(&[[0_i16, 0, 0, 32767], [0, 0, 32767, 0]], SHORT, "VEC4"),
        "SCALE": gltf.floats(&[[1.0; 3], [1.0, 2.0, 1.0]]),
    });
    gltf.json["nodes"][0] = json!({
        "mesh": 0, "scale": [0.5, 0.5, 0.5], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}},
    });
    let scene = gltf.scene();
    assert_eq!(scene.info().triangles, 4);
    assert_bounds(&scene, [-1.5, -1.0, 0.0], [1.5, 1.0, 0.0]);
    assert_albedo(&scene, &[(-1.25, 0.25, RED), (-1.25, 0.75, BLACK), (1.25, -0.75, RED), (0.0, 0.0, BLACK)]);
}

/// The square's bottom follows joint 0, and its top follows both joints equally.
fn skinned(joint: serde_json::Value) -> Scene {
    let mut gltf = Gltf::square(json!({}));
    let joints = gltf.accessor(&[[0_u8; 4], [0; 4], [0, 1, 0, 0], [1, 0, 0, 0]], UNSIGNED_BYTE, "VEC4");
    let (whole, halves) = ([1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]);
    let weights = gltf.floats(&[whole, whole, halves, halves]);
    gltf.set_attribute("JOINTS_0", joints);
    gltf.set_attribute("WEIGHTS_0", weights);
    let unbind = [Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|matrix| matrix.to_cols_array());
    let unbind = gltf.accessor(&unbind, FLOAT, "MAT4");
    let tip = gltf.add("nodes", joint);
    let base = gltf.root(json!({"translation": [0, 0, -1], "children": [tip]}));
    gltf.add("skins", json!({"joints": [base, tip], "inverseBindMatrices": unbind}));
    // The specification says that a skinned mesh's own node does not move it.
    gltf.json["nodes"][0] = json!({"mesh": 0, "skin": 0, "translation": [50, 0, 0]});
    gltf.scene()
}

#[test]
fn a_skin_is_drawn_in_the_pose_of_its_joints() {
    assert_bounds(&skinned(json!({"translation": [0, 1, 0]})), [-1.0, -1.0, -1.0], [1.0, 1.0, -1.0]);
    let leaning = skinned(json!({"translation": [2, 2, 0]}));
    assert_bounds(&leaning, [-1.0, -1.0, -1.0], [2.0, 1.5, -1.0]);
    assert_albedo(&leaning, &[(1.5, 1.25, WHITE), (-0.75, 0.75, BLACK)]);
}

#[test]
fn morph_targets_take_the_nodes_weights_or_else_the_meshs() {
    let mut gltf = Gltf::square(json!({}));
    let right = gltf.floats(&[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0; 3]]);
    let (up, tilt) = (gltf.floats(&[[0.0, 2.0, 0.0]; 4]), gltf.floats(&[[2.0, 0.0, 0.0]; 4]));
    gltf.primitive()["targets"] = json!([{"POSITION": right, "NORMAL": tilt}, {"POSITION": up}]);
    assert_bounds(&gltf.scene(), [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    assert_bounds(&gltf.scene(), [-1.0, -0.5, 0.0], [1.5, 1.5, 0.0]);
    assert_pass(&gltf.scene(), Pass::Normal, [1.25, 1.25], &[0.707, 0.0, 0.707]);
    gltf.root(json!({"mesh": 0, "weights": [0, -1]}));
    assert_bounds(&gltf.scene(), [-1.0, -3.0, 0.0], [1.5, 1.5, 0.0]);
}

fn with_cameras() -> Scene {
    let mut gltf = Gltf::quartered();
    gltf.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": 2.0 * 0.5_f64.atan(), "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 4, "znear": 0.1, "zfar": 100}},
    ]);
    let lens = gltf.add("nodes", json!({"camera": 0, "translation": [0, 0, 3]}));
    gltf.root(json!({"translation": [0, 0, 1], "children": [lens]}));
    gltf.root(json!({"camera": 1, "translation": [0, 0, 7], "rotation": turn(DVec3::Z, 90.0)}));
    gltf.scene()
}

#[test]
fn a_files_cameras_have_their_place_roll_and_field() {
    let scene = with_cameras();
    for engine in ENGINES {
        for (camera, side, top_left, depth) in [(0, 40, RED, 4.0), (1, 20, BLUE, 7.0)] {
            let settings = sized(80, 80).engine(engine).samples(1).background([0; 3]).camera(camera);
            let drawn = pixels(&draw(&scene, &settings.clone().pass(Pass::Albedo)));
            assert_eq!(drawn.iter().filter(|&&pixel| pixel != BLACK).count(), side * side, "{engine:?}");
            assert_eq!(drawn[35 * 80 + 35], top_left, "camera {camera} in {engine:?}");
            assert_near(
                draw(&scene, &settings.pass(Pass::Depth)).to_linear()[35 * 80 + 35].into(),
                depth,
                1e-3,
            );
        }
    }
}

#[test]
fn a_camera_that_the_file_lacks_is_an_error() {
    assert_mentions(
        rushlight::render(&with_cameras(), &sized(8, 8).camera(5)).unwrap_err(),
        &["camera", "5"],
    );
}

#[test]
fn azimuth_0_looks_at_the_front_with_y_up() {
    let scene = Gltf::quartered().scene();
    let settings = sized(81, 81).samples(1).background([0; 3]).pass(Pass::Albedo).elevation(0.0);
    let drawn = pixels(&draw(&scene, &settings.clone().azimuth(0.0)));
    assert_eq!([(30, 30), (50, 30), (30, 50), (50, 50)].map(|(x, y)| drawn[y * 81 + x]), QUARTERS);
    assert_eq!(centre(&draw(&scene, &settings.azimuth(180.0))), BLACK);
}
