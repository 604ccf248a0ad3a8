//! Renderers and ray casters as a program uses them.

use rushlight::{ErrorKind, Pass, Ray, RayCaster, Renderer};

use crate::support::meshes::Mesh;
use crate::support::pixels::assert_identical;
use crate::support::sketch::Sketch;
use crate::support::{assert_mentions, draw, scene, scene_with, sized};

#[test]
fn a_used_renderer_draws_what_a_new_one_draws() {
    let mut renderer = Renderer::new();
    // Each scene is dropped before the next, whose meshes may then lie at the same addresses.
    for (seed, count) in [(1, 40), (2, 8), (3, 40), (4, 1), (1, 40)] {
        let scene = Sketch::random(seed, count).scene();
        for settings in
            [sized(40, 30), sized(21, 45).samples(3).threads(2), sized(40, 30).eye([3.0, 9.0, 4.0])]
        {
            assert_identical(&renderer.render(&scene, &settings).unwrap(), &draw(&scene, &settings), "reuse");
        }
    }
}

#[test]
fn drawing_into_a_buffer_gives_the_pictures_bytes() {
    let (scene, mut renderer) = (Sketch::random(1, 8).scene(), Renderer::new());
    for pass in [Pass::Colour, Pass::Depth, Pass::Normal, Pass::Mask, Pass::Albedo] {
        for transparent in [false, true] {
            let settings = sized(37, 35).samples(3).fov(90.0).pass(pass).transparent(transparent);
            let mut rgba = vec![7; 37 * 35 * 4];
            renderer.render_into(&scene, &settings, &mut rgba).unwrap();
            assert!(rgba == draw(&scene, &settings).to_rgba8(), "{settings:?}");
        }
    }
    assert_mentions(renderer.render_into(&scene, &sized(2, 2), &mut [0; 15]).unwrap_err(), &["16 bytes"]);
}

#[test]
fn cancelling_stops_one_render_only() {
    let (scene, mut renderer) = (Sketch::random(1, 8).scene(), Renderer::new());
    let progress = renderer.progress();
    let error = std::thread::scope(|scope| {
        let render = scope.spawn(|| renderer.render(&scene, &sized(512, 512).samples(4096).threads(2)));
        while progress.fraction() == 0.0 && !render.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        render.join().unwrap().unwrap_err()
    });
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert!(progress.fraction() < 1.0);
    let settings = sized(40, 30).samples(5);
    assert_identical(
        &renderer.render(&scene, &settings).unwrap(),
        &draw(&scene, &settings),
        "after cancelling",
    );
    assert_eq!(progress.fraction(), 1.0);
}

#[test]
fn wrong_settings_are_errors_that_name_the_cause() {
    let scene = scene("LIGHT; PRIMITIVE");
    for (settings, cause) in [
        (sized(0, 4), "no pixels"),
        (sized(u32::MAX, u32::MAX), "too large"),
        (sized(4, 4).samples(0), "samples"),
        (sized(4, 4).threads(usize::MAX), "threads"),
        (sized(4, 4).up([0.0, 1.0, 0.0]), "parallel"),
        (sized(4, 4).eye([0.0; 3]), "no direction"),
        (sized(4, 4).eye([f64::NAN; 3]), "coordinates"),
        (sized(4, 4).fov(180.0), "field of view"),
        (sized(4, 4).aperture(-1.0), "aperture"),
    ] {
        let error = rushlight::render(&scene, &settings).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Settings);
        assert_mentions(error, &[cause]);
    }
}

#[test]
fn an_empty_or_unlit_picture_comes_with_a_warning() {
    for (text, cause) in [
        ("LIGHT", "nothing is in view"),
        ("LIGHT; PRIMITIVE; LOC 0 -20 0", "nothing is in view"),
        ("PRIMITIVE", "no LIGHT"),
        ("MATERIAL; NAME lamp; EMIT FFFFFF; PRIMITIVE; PRIMITIVE; LOC 3 0 0; MATERIAL lamp", "path engine"),
    ] {
        assert_mentions(&draw(&scene(text), &sized(8, 8)).report().warnings[0], &[cause]);
    }
}

#[test]
fn settings_for_the_other_kind_of_scene_come_with_a_warning() {
    for (text, settings, cause) in [
        ("STAGE; LIGHT", sized(8, 8).exposure(2.0).zoom(2.0), "no use for zoom, exposure"),
        ("LIGHT; PRIMITIVE", sized(8, 8).rays(10), "only a 2D stage"),
    ] {
        assert_mentions(&draw(&scene(text), &settings).report().warnings[0], &[cause]);
        assert_eq!(draw(&scene(text), &sized(8, 8)).report().warnings, []);
    }
}

#[test]
fn rays_meet_what_a_file_moves_with_time_where_it_is_in_that_frame() {
    let scene = scene("PRIMITIVE; LOC (5 + time) 0 0; RADIUS 1");
    for (frame, distance) in [(0, 4.0), (60, 6.0)] {
        let (caster, mut hits) = (RayCaster::new(&scene, &sized(1, 1).frame(frame)).unwrap(), [None]);
        caster.first_hits(&[Ray::new([0.0; 3], [1.0, 0.0, 0.0])], &mut hits).unwrap();
        assert!((hits[0].unwrap().distance() - distance).abs() < 1e-4, "frame {frame}");
    }
}

#[test]
fn a_hit_names_its_body_and_triangle() {
    let scene = scene_with("OBJECT; FILE m.obj; PRIMITIVE; LOC 5 0 0", &[("m.obj", &Mesh::ball(0).obj())]);
    let caster = RayCaster::new(&scene, &sized(1, 1)).unwrap();
    let rays = [
        Ray::new([3.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        Ray::new([0.0; 3], [-1.0, 1.0, -1.0]),
        Ray::new([0.0; 3], [0.0; 3]),
        Ray::new([f64::NAN; 3], [1.0; 3]),
    ];
    let mut hits = [None; 4];
    caster.first_hits(&rays, &mut hits).unwrap();
    assert_eq!(
        hits.map(|hit| hit.map(|hit| (hit.body(), hit.triangle()))),
        [Some((0, None)), Some((1, Some(3))), None, None]
    );
    assert_mentions(caster.first_hits(&rays, &mut hits[..2]).unwrap_err(), &["4 rays"]);
}
