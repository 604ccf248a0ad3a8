//! Cameras, and many of them in one call.

use glam::{DMat4, DVec3};
use rushlight::{Camera, Capture, Engine, Lens, Pass, Renderer, Settings, render};

use crate::support::gltf::{ENGINES, with_three_clips};
use crate::support::pixels::{assert_identical, places};
use crate::support::workshop::{self, camera, moved, rows};
use crate::support::{assert_mentions, assert_near, draw, sized};

const PASSES: [Pass; 9] = [
    Pass::Depth,
    Pass::Colour,
    Pass::Linear,
    Pass::Albedo,
    Pass::Normal,
    Pass::Position,
    Pass::Id,
    Pass::Mask,
    Pass::Uv,
];

fn lenses() -> [Camera; 4] {
    let with = |lens, distortion: &[f64]| camera(1.0).with_lens(lens, distortion).unwrap();
    [
        camera(1.0),
        with(Lens::Pinhole, &[-0.2, 0.05, 0.002, -0.001]),
        with(Lens::Fisheye, &[0.03, 0.01, 0.0, 0.0]),
        with(Lens::Panorama, &[]),
    ]
}

#[test]
fn each_shot_is_what_a_render_of_it_gives() {
    let (scene, cameras) =
        (workshop::scene(), [camera(-3.0), lenses()[1], camera(2.0).with_range(5.5, 8.0).unwrap()]);
    for engine in ENGINES {
        let (settings, mut renderer) =
            (Settings::default().engine(engine).samples(4).shadows(true), Renderer::new());
        let shots = [1, 2].map(|threads| {
            renderer
                .capture(&scene, Capture::new(&cameras, &PASSES), &settings.clone().threads(threads))
                .unwrap()
        });
        for (index, &camera) in cameras.iter().enumerate() {
            for (place, pass) in PASSES.into_iter().enumerate() {
                let alone = draw(&scene, &settings.clone().seen_by(camera).pass(pass));
                for shots in &shots {
                    assert_identical(
                        &shots[index].pictures[place],
                        &alone,
                        &format!("{engine} {pass:?} {index}"),
                    );
                }
            }
        }
    }
}

#[test]
fn the_point_in_each_pixel_projects_to_that_pixel() {
    for camera in lenses() {
        let picture = draw(&workshop::scene(), &Settings::default().seen_by(camera).pass(Pass::Position));
        let points = picture.to_linear();
        let hits = places(96, 72).zip(points.as_chunks::<3>().0).filter(|(_, point)| **point != [0.0; 3]);
        assert!(hits.clone().count() > 50);
        for ((x, y), point) in hits {
            let [column, row] = picture.camera().unwrap().project(point.map(f64::from)).unwrap();
            assert_near(column, x.into(), 0.01);
            assert_near(row, y.into(), 0.01);
        }
    }
}

#[test]
fn flow_leads_to_the_same_point_of_a_moved_or_deformed_surface() {
    let (model, passes) = (with_three_clips().scene(), [Pass::Flow, Pass::Uv, Pass::Mask]);
    let cameras = [Camera::look_at([0.0, 0.0, 9.0], [0.0; 3], [0.0, 1.0, 0.0], (200, 200), 45.0).unwrap()];
    for clip in ["Lean", "Spread"] {
        let [now, next] = [1, 2].map(|frame| {
            let settings = Settings::default().clip(clip).fps(5.0).frame(frame);
            let shot = Renderer::new()
                .capture(&model, Capture::new(&cameras, &passes), &settings)
                .unwrap()
                .remove(0);
            Vec::from_iter(shot.pictures.iter().map(|picture| picture.to_linear()))
        });
        let (mut kept, mut farthest) = (0, 0.0_f32);
        let hits = places(200, 200).enumerate().filter(|(at, _)| now[2][*at] > 0.0);
        for (at, (x, y)) in hits.clone() {
            let [right, down] = [0, 1].map(|axis| now[0][2 * at + axis]);
            let reached = (y as f32 + down).round() as usize * 200 + (x as f32 + right).round() as usize;
            kept += usize::from(
                (0..2).all(|axis| (now[1][2 * at + axis] - next[1][2 * reached + axis]).abs() < 0.03),
            );
            farthest = farthest.max(right.abs());
        }
        assert!(kept * 100 > hits.count() * 95 && farthest > 5.0, "{clip}: {kept} pixels, by {farthest}");
    }
    let still = Renderer::new().capture(&model, Capture::new(&cameras, &passes), &Settings::default());
    assert_mentions(still.unwrap_err(), &["needs motion"]);
}

#[test]
fn a_label_has_the_share_that_is_not_hidden() {
    let (mut scene, cameras) = (workshop::scene(), [camera(0.0)]);
    let labels = |scene: &_| {
        let capture = Capture::new(&cameras, &[Pass::Depth]).labels(true);
        Renderer::new().capture(scene, capture, &Settings::default()).unwrap().remove(0).labels
    };
    let sail = labels(&scene)[6];
    for name in ["1", "2", "3", "4", "5", "6"] {
        let node = scene.find(name).next().unwrap();
        scene.remove(node).unwrap();
    }
    let alone = labels(&scene)[0];
    assert!((alone.id, sail.id, alone.visible_fraction) == (7, 7, 1.0) && sail.pixels < alone.pixels);
    assert_eq!(sail.visible_fraction, sail.pixels as f64 / alone.pixels as f64);
}

#[test]
fn a_wrong_pose_of_a_camera_names_its_fault() {
    let sheared = DMat4::from_cols_array(&[
        1.0, 0.0, 0.0, 0.0, 0.3, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0,
    ]);
    for (pose @ [x, y, z, _], cause) in [
        (rows(DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0))), "mirror"),
        (rows(DMat4::from_scale(DVec3::splat(2.0))), "scale"),
        (rows(sheared), "shear"),
        (moved(f64::NAN, 0.0, 0.0), "NaN"),
    ] {
        assert_mentions(camera(0.0).with_pose(pose).unwrap_err(), &[cause]);
        assert_mentions(render(&workshop::scene(), &sized(8, 8).pose([x, y, z])).unwrap_err(), &[cause]);
    }
    let transposed = DMat4::from_translation(DVec3::ONE).to_cols_array_2d();
    assert_mentions(camera(0.0).with_pose(transposed).unwrap_err(), &["transposed"]);
}

#[test]
fn a_late_cancel_leaves_the_next_render_alone() {
    let (scene, mut renderer, settings) =
        (workshop::scene(), Renderer::new(), sized(8, 8).engine(Engine::Whitted));
    let progress = renderer.progress();
    renderer.render(&scene, &settings).unwrap();
    progress.cancel();
    renderer.render(&scene, &settings).unwrap();
}
