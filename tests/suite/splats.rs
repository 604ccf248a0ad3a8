//! Drawing Gaussian splats.

use glam::{DMat4, DQuat, DVec3};
use rushlight::{
    Camera, Capture, Lens, Object, Pass, Picture, Renderer, Scene, Settings, Shape, SimdLevel, ToneMap,
};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{assert_identical, centre, decibels, pixel, pixels};
use crate::support::splats::{Gaussian, oracle, scene};
use crate::support::workshop::{moved, rows};
use crate::support::{assert_near, draw, sized};

fn camera(eye: [f64; 3], size: (u32, u32)) -> Camera {
    Camera::look_at(eye, [0.0; 3], [0.0, 1.0, 0.0], size, 50.0).unwrap()
}

fn through(camera: Camera) -> Settings {
    Settings::default().seen_by(camera).background([0; 3])
}

fn ahead() -> Settings {
    through(camera([0.0, 0.0, 5.0], (65, 65)))
}

#[track_caller]
fn assert_as_the_oracle(picture: &Picture, splats: &[Gaussian]) {
    let bytes = |colour: DVec3| colour.extend(1.0).to_array().map(|value| (value * 255.0) as u8);
    let expected: Vec<_> = oracle(splats, picture.camera().unwrap()).into_iter().map(bytes).collect();
    assert!(expected.iter().filter(|pixel| pixel[..3] != [0; 3]).count() > expected.len() / 4);
    let agreement = decibels(&pixels(picture), &expected);
    assert!(agreement > 50.0, "{agreement} dB");
}

#[test]
fn every_degree_agrees_with_the_oracle_from_outside_and_inside() {
    for degree in 0..=3 {
        let splats = Gaussian::random(degree as u64, 1500, degree);
        for eye in [[3.0, 2.0, 5.0], [-0.5, 0.9, -1.0]] {
            assert_as_the_oracle(&draw(&scene(&splats), &through(camera(eye, (101, 70)))), &splats);
        }
    }
}

#[test]
fn more_splats_than_a_batch_agree_with_the_oracle() {
    let fainter =
        |splat: Gaussian| Gaussian { opacity: splat.opacity / 8.0, scale: splat.scale / 4.0, ..splat };
    let splats: Vec<_> = Gaussian::random(7, 40_000, 1).into_iter().map(fainter).collect();
    assert_as_the_oracle(&draw(&scene(&splats), &through(camera([1.0, 2.0, 6.0], (40, 24)))), &splats);
}

#[test]
fn posed_captures_are_sorted_together() {
    let (own, turn, shift) = (Gaussian::random(1, 400, 0), DQuat::from_rotation_x(0.7), DVec3::X * 0.4);
    let mut both = scene(&own);
    both.add(Object::from(&scene(&own)).pose(rows(DMat4::from_scale_rotation_translation(
        DVec3::splat(0.5),
        turn,
        shift,
    ))))
    .unwrap();
    let posed = own.iter().map(|splat| Gaussian {
        centre: turn * splat.centre * 0.5 + shift,
        rotation: turn * splat.rotation,
        scale: splat.scale * 0.5,
        ..splat.clone()
    });
    assert_as_the_oracle(&draw(&both, &ahead()), &own.iter().cloned().chain(posed).collect::<Vec<_>>());
}

/// A red splat in front of a ball's left half, and a large green one behind the ball.
fn ball_between_splats() -> Scene {
    let splats = [
        Gaussian::round([-0.5, 0.0, 2.0], 0.12, 0.999, [1.0, 0.0, 0.0]),
        Gaussian::round([0.0, 0.0, -2.0], 9.0, 0.999, [0.0, 0.6, 0.0]),
    ];
    let mut world = Scene::new();
    world.add(Object::from(&scene(&splats)).id(3)).unwrap();
    world.add(Object::from(Shape::Sphere { radius: 1.0 }).id(4)).unwrap();
    world
}

#[test]
fn they_mix_by_depth_with_surfaces_in_every_engine_and_escape_the_tone_map() {
    let (world, mut ball) = (ball_between_splats(), Scene::new());
    ball.add(Shape::Sphere { radius: 1.0 }).unwrap();
    for engine in ENGINES {
        let settings = ahead().engine(engine).samples(4).tone(ToneMap::Aces);
        let picture = draw(&world, &settings);
        assert!(pixel(&picture, 20, 32)[0] > 250 && pixel(&picture, 20, 32)[1] < 6, "{engine}");
        assert_eq!(pixel(&picture, 38, 32), pixel(&draw(&ball, &settings), 38, 32), "{engine}");
        assert_eq!(pixel(&picture, 32, 52), [0, 149, 0, 255], "{engine}");
        // No pixel of the ball's rim shows the black background.
        assert!((32..65).all(|x| pixel(&picture, x, 40)[1] > 60), "{engine}");
    }
}

#[test]
fn the_passes_of_data_have_the_splat_at_which_a_pixel_gets_half_opaque() {
    let world = ball_between_splats();
    for engine in ENGINES {
        let passes = [Pass::Colour, Pass::Depth, Pass::Id, Pass::Mask, Pass::Position];
        let pictures =
            Renderer::new().render_passes(&world, &ahead().engine(engine).samples(1), &passes).unwrap();
        for (x, depth, id) in [(20, 3.0, 3), (32, 4.0, 4), (62, 7.0, 3)] {
            let at = 32 * 65 + x;
            assert_near(pictures[1].to_linear()[at].into(), depth, 1e-3);
            assert_eq!((pictures[2].to_ids().unwrap()[at], pictures[3].to_linear()[at]), (id, 1.0));
            assert_near(pictures[4].to_linear()[3 * at + 2].into(), 5.0 - depth, 1e-3);
        }
    }
    let veils = scene(&[2.0, 1.0, 0.0].map(|z| Gaussian::round([0.0, 0.0, z], 1.0, 0.3, [1.0; 3])));
    for (cutoff, depth) in [(0.0, 3.0), (0.5, 4.0), (0.6, 5.0), (0.7, 0.0)] {
        assert_eq!(
            draw(&veils, &ahead().pass(Pass::Depth).alpha_cutoff(cutoff)).to_linear()[32 * 65 + 32],
            depth
        );
    }
}

#[test]
fn a_flat_splat_has_a_normal_a_flow_and_a_label() {
    let flat = Gaussian {
        scale: DVec3::new(0.5, 0.5, 1e-3),
        rotation: DQuat::from_rotation_y(0.5),
        ..Gaussian::round([0.0; 3], 1.0, 0.9, [1.0; 3])
    };
    let mut world = Scene::new();
    let node = world.add(Object::from(&scene(&[flat])).id(9)).unwrap();
    let mut next = world.clone();
    next.set_pose(node, moved(0.5, 0.0, 0.0)).unwrap();
    let (cameras, middle) = ([camera([0.0, 0.0, 5.0], (65, 65))], 32 * 65 + 32);
    let capture = Capture::new(&cameras, &[Pass::Normal, Pass::Flow]).labels(true).next_scene(&next);
    let shot = Renderer::new().capture(&world, capture, &Settings::default()).unwrap().remove(0);
    assert_near(shot.pictures[0].to_linear()[3 * middle].into(), 0.5_f64.sin(), 1e-3);
    assert_near(shot.pictures[1].to_linear()[2 * middle].into(), cameras[0].intrinsics()[0] * 0.1, 1e-3);
    assert_eq!((shot.labels[0].id, shot.labels[0].visible_fraction), (9, 1.0));
}

#[test]
fn a_transparent_picture_has_their_opacity_and_their_own_colour() {
    let picture = draw(
        &scene(&[Gaussian::round([0.0; 3], 1.0, 0.402, [0.802, 0.402, 0.202])]),
        &ahead().transparent(true),
    );
    assert_eq!((centre(&picture), pixel(&picture, 0, 0)[3]), ([204, 102, 51, 102], 0));
}

#[test]
fn every_lens_puts_a_splat_where_it_projects_a_point() {
    let point = [1.1, 0.7, 1.0];
    let speck = scene(&[Gaussian::round(point, 0.1, 0.9, [1.0; 3])]);
    let pinhole = camera([0.0, 0.0, 5.0], (160, 80));
    let ortho = Camera::new((160, 80), [20.0, 20.0, 80.0, 40.0], pinhole.pose()).unwrap();
    for lens in [
        pinhole.with_lens(Lens::Pinhole, &[-0.3, 0.1, 0.0, 0.0]),
        pinhole.with_lens(Lens::Fisheye, &[0.1, 0.0, 0.0, 0.0]),
        pinhole.with_lens(Lens::Panorama, &[]),
        ortho.with_lens(Lens::Orthographic, &[]),
    ] {
        let picture = draw(&speck, &through(lens.unwrap()));
        let weighed = (0..)
            .zip(pixels(&picture))
            .map(|(at, pixel)| DVec3::new((at % 160).into(), (at / 160).into(), 1.0) * f64::from(pixel[0]));
        let (sum, [x, y]) = (weighed.sum::<DVec3>(), picture.camera().unwrap().project(point).unwrap());
        assert!((sum / sum.z).abs_diff_eq(DVec3::new(x, y, 1.0), 0.05), "{sum}, {x}, {y}");
    }
    let behind = scene(&[Gaussian::round([0.001, 0.0, 8.0], 0.5, 0.9, [1.0; 3])]);
    let panorama = draw(&behind, &through(pinhole.with_lens(Lens::Panorama, &[]).unwrap()));
    assert!(
        pixel(&panorama, 1, 40)[0] > 150
            && pixel(&panorama, 1, 40)[0].abs_diff(pixel(&panorama, 158, 40)[0]) < 3
    );
}

#[test]
fn threads_levels_regions_and_snapshots_change_no_byte() {
    let mut world = scene(&Gaussian::random(5, 3000, 3));
    world.add(Shape::Sphere { radius: 1.8 }).unwrap();
    let copy = rushlight::bindings::unpack_scene(&rushlight::bindings::pack_scene(&world)).unwrap();
    for (pass, engine) in
        [Pass::Colour, Pass::Depth].into_iter().flat_map(|pass| ENGINES.map(|engine| (pass, engine)))
    {
        let settings = sized(301, 77).pass(pass).engine(engine).samples(2);
        let expected = draw(&world, &settings.clone().threads(1).simd(SimdLevel::Baseline));
        for level in SimdLevel::available() {
            assert_identical(
                &draw(&copy, &settings.clone().threads(3).simd(level)),
                &expected,
                &format!("{level}"),
            );
        }
        let parts = [[0, 0, 140, 77], [140, 0, 161, 41], [140, 41, 161, 36]]
            .map(|[x, y, w, h]| draw(&world, &settings.clone().region(x, y, w, h)));
        assert_identical(&Picture::merge(&parts).unwrap(), &expected, &format!("{engine} {pass}"));
    }
}

#[test]
fn a_capture_is_framed_by_its_bulk_with_minus_y_up() {
    let mut splats = Gaussian::random(2, 2000, 0);
    splats.push(Gaussian::round([0.0, -2.0, 0.0], 0.3, 0.999, [8.0, 0.0, 0.0]));
    let covered = |splats: &[Gaussian]| {
        draw(&scene(splats), &sized(64, 64).pass(Pass::Mask)).to_linear().iter().sum::<f32>()
    };
    let alone = covered(&splats);
    let picture = draw(&scene(&splats), &sized(64, 64).elevation(0.0));
    let [_, row] = picture.camera().unwrap().project([0.0, -2.0, 0.0]).unwrap();
    assert!(row < 20.0 && alone > 800.0, "{row}, {alone}");
    splats.extend(
        Gaussian::random(3, 300, 0)
            .into_iter()
            .map(|far| Gaussian { centre: far.centre.normalize() * 90.0, ..far }),
    );
    assert_near(covered(&splats).into(), alone.into(), 60.0);
}
