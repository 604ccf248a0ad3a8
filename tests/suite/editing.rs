//! Building and changing scenes.

use glam::{DMat4, DVec3};
use rushlight::bindings::{pack_scene, unpack_scene};
use rushlight::{ErrorKind, Node, Object, Pass, Picture, Ray, RayCaster, Renderer, Scene, Settings, Shape};

use crate::support::gltf::{ENGINES, with_three_clips};
use crate::support::pixels::assert_identical;
use crate::support::workshop::{self, camera, moved, rows};
use crate::support::{assert_mentions, assert_near, draw, scene, sized};

fn view() -> Settings {
    Settings::default().seen_by(camera(1.0)).samples(2).shadows(true)
}

fn named(scene: &Scene, name: &str) -> Node {
    scene.find(name).next().unwrap()
}

#[test]
fn a_renderer_follows_every_kind_of_edit() {
    let edits: [fn(&mut Scene) -> rushlight::Result<()>; 7] = [
        |scene| scene.set_pose(named(scene, "3"), rows(DMat4::from_scale(DVec3::new(-1.0, 2.0, 0.5)))),
        |scene| scene.set_visible(named(scene, "2"), false),
        |scene| scene.set_parent(named(scene, "5"), Some(named(scene, "4"))),
        |scene| scene.set_material(named(scene, "1"), &scene.materials(named(scene, "3"))?[0]),
        |scene| {
            scene.set_vertices(named(scene, "7"), &[[-2.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]], None)
        },
        |scene| scene.remove(named(scene, "4")),
        |scene| scene.add(Object::from(&scene.clone()).pose(moved(0.5, 1.0, -2.0))).map(drop),
    ];
    for engine in ENGINES {
        let (mut scene, mut renderer, settings) = (workshop::scene(), Renderer::new(), view().engine(engine));
        let mut last = renderer.render(&scene, &settings).unwrap();
        for (number, edit) in edits.iter().enumerate() {
            edit(&mut scene).unwrap();
            let picture = renderer.render(&scene, &settings).unwrap();
            assert_ne!(picture.to_rgba8(), last.to_rgba8(), "{engine}, edit {number}");
            let unpacked = unpack_scene(&pack_scene(&scene)).unwrap();
            assert_identical(&picture, &draw(&unpacked, &settings), &format!("{engine}, edit {number}"));
            last = picture;
        }
    }
}

#[test]
fn a_wrong_edit_names_its_cause_and_changes_nothing() {
    let mut scene = workshop::scene();
    let [ball, child, gone] = ["2", "3", "4"].map(|name| named(&scene, name));
    let stranger = Scene::new().add(Object::default()).unwrap();
    scene.set_parent(child, Some(ball)).unwrap();
    scene.remove(gone).unwrap();
    let (before, step) = (pack_scene(&scene), moved(1.0, 0.0, 0.0));
    for (outcome, cause) in [
        (scene.set_poses(&[ball, child], &[step, moved(f64::NAN, 0.0, 0.0)]), "NaN"),
        (scene.set_poses(&[ball, child], &[step]), "2 nodes"),
        (scene.set_poses(&[ball, gone], &[step; 2]), "removed"),
        (scene.set_poses(&[ball, stranger], &[step; 2]), "another scene"),
        (scene.set_parent(ball, Some(child)), "cycle"),
        (scene.add(Shape::Sphere { radius: -1.0 }).map(drop), "lengths"),
        (scene.add(Object::default().parent(gone)).map(drop), "removed"),
    ] {
        let error = outcome.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Settings);
        assert_mentions(error, &[cause]);
    }
    assert!(pack_scene(&scene) == before);
}

#[test]
fn each_use_of_a_model_has_its_own_moment() {
    let (model, mut scene) = (with_three_clips().scene(), Scene::new());
    let uses = [1, 2].map(|id| scene.add(Object::from(&model).id(id)).unwrap());
    scene.set_clip(uses[0], Some("Lean")).unwrap();
    scene.set_time(uses[0], Some(0.5)).unwrap();
    // The second has no time of its own, so it follows the frame.
    scene.set_clip(uses[1], Some("Spread")).unwrap();
    let places = Vec::from_iter(scene.nodes().map(|node| scene.pose_in_scene(node).unwrap()));
    assert_eq!(places.iter().filter(|&&pose| pose == moved(2.0, 1.0, 0.0)).count(), 1, "the leaning bone");
    assert_mentions(scene.set_clip(uses[0], Some("Fly")).unwrap_err(), &["Fly"]);
    let mask = Settings::default().seen_by(camera(0.0)).pass(Pass::Mask).fps(4.0).frame(1);
    for (shown, clip, frame) in [(0, "Lean", 2), (1, "Spread", 1)] {
        scene.set_visible(uses[shown], true).unwrap();
        scene.set_visible(uses[1 - shown], false).unwrap();
        assert_identical(&draw(&scene, &mask), &draw(&model, &mask.clone().clip(clip).frame(frame)), clip);
    }
}

#[test]
fn rays_follow_the_frame() {
    let (model, settings) = (with_three_clips().scene(), Settings::default().clip("Spread").fps(4.0));
    let mut caster = RayCaster::new(&model, &settings.clone().frame(0)).unwrap();
    let beside = [Ray::new([-1.5, -0.99, 3.0], [0.0, 0.0, -1.0])];
    let mut blocked = [true];
    caster.any_hits(&beside, &mut blocked).unwrap();
    assert_eq!(blocked, [false]);
    caster.update(&model, &settings.frame(2)).unwrap();
    caster.any_hits(&beside, &mut blocked).unwrap();
    assert_eq!(blocked, [true]);
}

#[test]
fn a_hits_body_does_not_shift_with_points() {
    let cloud = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n9 9 9\n";
    let files = [("dots.ply", cloud), ("sail.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")];
    let scene = crate::support::scene_with(
        "PRIMITIVE; LOC 5 0 0; OBJECT; FILE dots.ply; OBJECT; FILE sail.obj",
        &files,
    );
    let rays = [[5.0, 0.0, 3.0], [0.0, 0.0, 3.0]].map(|origin| Ray::new(origin, [0.0, 0.0, -1.0]));
    let mut hits = [None; 2];
    RayCaster::new(&scene, &Settings::default()).unwrap().first_surfaces(&rays, &mut hits).unwrap();
    let [ball, sail] = hits.map(Option::unwrap);
    assert_eq!((ball.hit.body(), sail.hit.body()), (0, 2));
    assert_near(ball.normal[2].into(), 1.0, 1e-6);
    assert_eq!(sail.barycentrics, [0.25, 0.25, 0.5]);
}

#[test]
fn parts_of_a_scene_before_and_after_an_edit_do_not_merge() {
    let mut ball = scene("LIGHT; PRIMITIVE");
    let part = |scene: &Scene, x| draw(scene, &sized(8, 4).region(x, 0, 4, 4));
    let (before, node) = (part(&ball, 0), ball.nodes().last().unwrap());
    ball.set_pose(node, moved(0.1, 0.0, 0.0)).unwrap();
    assert_mentions(Picture::merge([&before, &part(&ball, 4)]).unwrap_err(), &["different"]);
    Picture::merge([&part(&unpack_scene(&pack_scene(&ball)).unwrap(), 0), &part(&ball, 4)]).unwrap();
}

#[test]
fn a_snapshot_of_version_1_opens_and_a_damaged_one_is_refused() {
    let mut bytes = std::fs::read("tests/files/workshop-1.snapshot").unwrap();
    assert_identical(
        &draw(&unpack_scene(&bytes).unwrap(), &view()),
        &draw(&workshop::scene(), &view()),
        "version 1",
    );
    bytes[200] ^= 1;
    assert_mentions(unpack_scene(&bytes).unwrap_err(), &["damaged"]);
}
