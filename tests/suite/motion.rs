//! glTF animation and turntables. A frame is held against a still file of the pose that it should show.

use glam::DQuat;
use rushlight::viewer::Viewer;
use rushlight::{Engine, Pass, Renderer, Scene, Settings};
use serde_json::{Value, json};

use crate::support::gltf::*;
use crate::support::pixels::{assert_identical, count_differing, pixels, places};
use crate::support::user::User;
use crate::support::{assert_mentions, draw, sized};

fn fixed() -> Settings {
    sized(64, 64).samples(1).eye([0.0, 0.0, 14.0]).target([0.0; 3]).fps(4.0)
}

#[track_caller]
fn assert_shows(moving: &Gltf, settings: Settings, change: impl Fn(&mut Value)) {
    let mut still = moving.clone();
    still.json["animations"] = json!([]);
    change(&mut still.json["nodes"]);
    for engine in ENGINES {
        let found = draw(&moving.scene(), &settings.clone().engine(engine));
        let expected = draw(&still.scene(), &fixed().engine(engine));
        assert!(count_differing(&pixels(&found), &pixels(&expected), 2) <= 2, "{settings:?}");
    }
}

#[test]
fn keys_are_interpolated_as_the_specification_says_and_the_clip_loops() {
    let along_x = |values: &[f32]| values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
    // At a quarter, the Hermite weights are 27/32, 9/64, 5/32 and −3/64, and the tangents count twice for the span.
    let cubic = 5.0 / 32.0 * 2.0 + 2.0 * (9.0 / 64.0 * 4.0 - 3.0 / 64.0 * -8.0);
    for (how, values, frames) in [
        ("LINEAR", &[0.0, 2.0][..], &[(0, 0.0), (6, 0.5), (12, 2.0), (18, 0.5)][..]),
        ("STEP", &[-1.0, 2.0], &[(0, -1.0), (11, -1.0), (12, 2.0)]),
        ("CUBICSPLINE", &[9.0, 0.0, 4.0, -8.0, 2.0, 9.0], &[(6, cubic), (12, 2.0)]),
    ] {
        let mut gltf = Gltf::quartered();
        gltf.animate("", (0, "translation", how), &[1.0, 3.0], &along_x(values));
        for &(frame, x) in frames {
            assert_shows(&gltf, fixed().frame(frame), |nodes| nodes[0]["translation"] = json!([x, 0, 0]));
        }
    }
}

#[test]
fn a_parent_turns_the_short_way_at_a_steady_rate() {
    let mut gltf = Gltf::quartered();
    let parent = gltf.add("nodes", json!({"children": [0]}));
    (gltf.json["scenes"][0]["nodes"], gltf.json["nodes"][0]["translation"]) =
        (json!([parent]), json!([2, 0, 0]));
    let turn = |degrees: f64| DQuat::from_rotation_z(degrees.to_radians());
    let keys = [turn(0.0), -turn(160.0)].map(|key| key.as_quat().to_array());
    gltf.animate("", (parent, "rotation", "LINEAR"), &[0.0, 1.0], keys.as_flattened());
    assert_shows(&gltf, fixed().frame(1), |nodes| nodes[parent]["rotation"] = json!(turn(40.0).to_array()));
}

#[test]
fn skins_morphs_and_hidden_nodes_follow_the_chosen_clip() {
    let (gltf, half) = (with_three_clips(), || fixed().frame(2));
    assert_shows(&gltf, half(), |nodes| nodes[2]["translation"] = json!([2, 1, 0]));
    assert_shows(&gltf, half().clip("spread"), |nodes| nodes[0]["weights"] = json!([0.5]));
    assert_shows(&gltf, half().clip("2"), |nodes| nodes[3]["scale"] = json!([0.5, 0.5, 0.5]));
    assert_shows(&gltf, fixed(), |_| {});
    assert_mentions(
        rushlight::render(&gltf.scene(), &half().clip("Run")).unwrap_err(),
        &["Run", "Lean", "Grow"],
    );
}

#[test]
fn a_renderer_gives_each_frame_as_a_new_one_would() {
    let (scene, mut renderer) = (with_three_clips().scene(), Renderer::new());
    for (frame, engine) in [1, 2, 2, 0].into_iter().flat_map(|frame| ENGINES.map(|engine| (frame, engine))) {
        let settings = fixed().frame(frame).engine(engine);
        assert_identical(
            &renderer.render(&scene, &settings).unwrap(),
            &draw(&with_three_clips().scene(), &settings),
            "",
        );
    }
}

#[test]
fn a_model_moves_inside_a_scene_file_and_in_the_viewer() {
    let glb = with_three_clips().glb();
    let scene =
        Scene::from_files("s", [("s", &b"OBJECT\nFILE m.glb\nLOC -1 0 0"[..]), ("m.glb", &glb)]).unwrap();
    let covered = |frame| {
        let mask = draw(&scene, &fixed().up([0.0, 1.0, 0.0]).pass(Pass::Mask).clip("Spread").frame(frame));
        mask.to_linear().iter().sum::<f32>()
    };
    assert!((covered(4) / covered(0) - 2.0).abs() < 0.1);

    let mut user = User::at(|settings| Viewer::from_files("m.glb", [("m.glb", &glb[..])], settings));
    assert!(user.wait(0.5) >= 14);
}

#[test]
fn clips_carry_cameras_and_lights() {
    let mut gltf = Gltf::quartered();
    gltf.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}]);
    gltf.light(json!({"type": "point", "intensity": 30}), json!({"camera": 0, "translation": [0, 0, 4]}));
    gltf.animate("", (1, "translation", "LINEAR"), &[0.0, 1.0], &[0.0, 0.0, 4.0, 2.0, 0.0, 2.0]);
    let found = draw(&gltf.scene(), &sized(48, 48).camera(0).frame(15));
    gltf.json["nodes"][1]["translation"] = json!([1, 0, 3]);
    assert_eq!(
        count_differing(&pixels(&found), &pixels(&draw(&gltf.scene(), &sized(48, 48).camera(0))), 2),
        0
    );
}

#[test]
fn the_whole_motion_stays_in_view_and_nearly_fills_it() {
    let scene = with_three_clips().scene();
    for motion in [
        sized(120, 90).fps(12.0),
        sized(120, 90).turntable(12),
        sized(90, 120).turntable(12).clip("Lean").fps(12.0),
    ] {
        let mut least_margin = f64::INFINITY;
        for frame in 0..=12 {
            let mask = draw(
                &scene,
                &motion.clone().frame(frame).pass(Pass::Mask).cull(false).engine(Engine::Raster),
            );
            let (width, height) = (mask.width(), mask.height());
            for ((x, y), _) in places(width, height).zip(mask.to_linear()).filter(|(_, value)| *value > 0.0) {
                let margin = |at: u32, side: u32| f64::from(at.min(side - 1 - at)) / f64::from(side);
                least_margin = least_margin.min(margin(x, width).min(margin(y, height)));
            }
        }
        assert!((0.02..0.13).contains(&least_margin), "{least_margin} in {motion:?}");
    }
}

#[test]
fn a_turntable_steps_evenly_through_the_azimuths() {
    let (scene, small) = (Scene::open("demo:chess").unwrap(), || sized(64, 36).samples(1).pass(Pass::Albedo));
    let turned = draw(&scene, &small().azimuth(10.0).turntable(8).frame(11));
    assert!(count_differing(&pixels(&turned), &pixels(&draw(&scene, &small().azimuth(145.0))), 1) <= 2);
}

#[test]
fn a_broken_clip_is_left_out_with_a_warning() {
    for (times, numbers, cause) in
        [([1.0, 0.0], &[0.0; 6][..], "out of order"), ([0.0, 1.0], &[0.0; 3], "3 numbers for 2")]
    {
        let mut gltf = Gltf::quartered();
        gltf.animate("Limp", (0, "scale", "LINEAR"), &times, numbers);
        let scene = gltf.try_scene().unwrap();
        assert_mentions(&scene.warnings()[0], &["Limp", cause]);
        assert_eq!(scene.clips().count(), 0);
    }
}
