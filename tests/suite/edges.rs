//! Creases, borders and outlines, against where a camera projects them.

use glam::{DVec2, DVec3};
use rushlight::{Camera, Lens, Picture, Scene, Settings, SimdLevel};

use crate::support::gltf::ENGINES;
use crate::support::meshes::Mesh;
use crate::support::pixels::{assert_identical, pixels, places};
use crate::support::{assert_mentions, assert_near, draw, open_first, scene, sized};

fn model(obj: &str) -> Scene {
    open_first(&[("m.obj", obj.as_bytes())]).unwrap()
}

/// Only the edges have any red.
fn inked(settings: Settings) -> Settings {
    settings.edges(true).edge_colour([255, 0, 0]).colour([0; 3]).background([0; 3]).exposure(-30.0)
}

fn ink(picture: &Picture) -> impl Iterator<Item = (DVec2, f64)> {
    let inks = pixels(picture).into_iter().map(|pixel| f64::from(pixel[0]) / 255.0);
    places(picture.width(), picture.height()).map(|(x, y)| DVec2::new(x.into(), y.into())).zip(inks)
}

#[test]
fn a_cube_shows_its_nine_near_edges_at_an_even_width_through_every_lens() {
    let (cube, size) = (Mesh::cube(), model(&Mesh::cube().obj()).info().bounds.unwrap().1[0]);
    let pinhole =
        Camera::look_at([3.0 * size, 2.4 * size, 4.0 * size], [0.0; 3], [0.0, 1.0, 0.0], (120, 100), 40.0)
            .unwrap();
    let corners =
        (0..8).map(|bits| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -size } else { size })));
    let near: Vec<_> = corners.filter(|corner| corner.max_element() > 0.0).collect();
    let edges = near
        .iter()
        .flat_map(|&a| near.iter().map(move |&b| (a, b)))
        .filter(|(a, b)| (b - a).element_sum() == 2.0 * size && a.distance(*b) == 2.0 * size);
    let on_edges: Vec<_> =
        edges.flat_map(|(a, b)| (0..=300).map(move |step| a.lerp(b, f64::from(step) / 300.0))).collect();
    assert_eq!(on_edges.len(), 9 * 301);
    let barrel = pinhole.with_lens(Lens::Pinhole, &[-0.6, 0.2, 0.0, 0.0]).unwrap();
    for (camera, engine) in ENGINES.map(|engine| (pinhole, engine)).into_iter().chain([(barrel, ENGINES[1])])
    {
        let projected: Vec<_> =
            on_edges.iter().map(|&point| DVec2::from(camera.project(point.into()).unwrap())).collect();
        let picture = draw(
            &model(&cube.obj()),
            &inked(Settings::default().seen_by(camera).engine(engine).samples(2)).edge_width(3.0),
        );
        for (place, ink) in ink(&picture) {
            let distance = projected.iter().map(|point| point.distance(place)).fold(f64::MAX, f64::min);
            // A hidden edge may show for less than a pixel where it leaves a corner.
            let is_at_corner = near
                .iter()
                .any(|&corner| DVec2::from(camera.project(corner.into()).unwrap()).distance(place) < 3.5);
            assert!(
                is_at_corner || (ink - (2.0 - distance).clamp(0.0, 1.0)).abs() < 0.08,
                "{engine} at {place}: {ink}, {distance}"
            );
        }
    }
}

#[test]
fn a_smooth_ball_has_only_its_outline_and_the_angle_decides_what_is_a_crease() {
    let ball = model(&Mesh::ball(3).obj());
    let settings = inked(sized(101, 101).ortho(true).edge_width(2.0));
    let radii: Vec<_> = ink(&draw(&ball, &settings))
        .filter(|(_, ink)| *ink > 0.5)
        .map(|(place, _)| place.distance(DVec2::splat(50.0)))
        .collect();
    let radius = radii.iter().sum::<f64>() / radii.len() as f64;
    assert!(radius > 40.0 && radii.iter().all(|other| (other - radius).abs() < 2.5));
    assert_near(radii.len() as f64 / (2.0 * std::f64::consts::TAU * radius), 1.0, 0.1);
    assert!(
        ink(&draw(&ball, &settings.edge_angle(1.0))).filter(|(_, ink)| *ink > 0.5).count() > 3 * radii.len()
    );
}

#[test]
fn a_flat_sheet_has_only_its_border_however_its_faces_are_split_wound_or_doubled() {
    let (corners, settings) =
        ("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nv -1 -1 0\nv 1 1 0\n", inked(sized(64, 64)));
    let plain = draw(&model(&format!("{corners}f 1 2 3 4")), &settings);
    assert!(
        ink(&plain).filter(|(_, ink)| *ink > 0.5).count() > 150
            && ink(&plain).all(|(place, ink)| ink == 0.0 || place.distance(DVec2::splat(32.0)) > 12.0)
    );
    for faces in ["f 1 2 3\nf 5 6 4", "f 1 2 3\nf 4 3 1", "f 1 2 3\nf 1 3 4\nf 3 2 1\nf 4 3 1"] {
        assert_eq!(pixels(&draw(&model(&format!("{corners}{faces}")), &settings)), pixels(&plain), "{faces}");
    }
}

#[test]
fn an_edge_that_passes_the_camera_is_cut_and_a_primitive_hides_edges() {
    let floor = model("v -1 0 -9\nv 1 0 -9\nv 1 0 9\nv -1 0 9\nf 1 2 3 4");
    let picture = draw(&floor, &inked(sized(65, 65).eye([0.0, 1.0, 0.0]).target([0.0, 1.0, -1.0]).fov(90.0)));
    assert!(ink(&picture).all(
        |(place, ink)| if place.y > 40.0 && (place.x - 32.0).abs() == place.y - 32.0 {
            ink > 0.95
        } else {
            place.y > 33.0 || ink == 0.0
        }
    ));
    let files = [("m.obj", &*Mesh::cube().obj())];
    let hidden =
        crate::support::scene_with("LIGHT; OBJECT; FILE m.obj; SCALE 0.2; PRIMITIVE; RADIUS 2", &files);
    let picture = draw(&hidden, &inked(sized(32, 32)));
    assert!(ink(&picture).all(|(_, ink)| ink == 0.0));
    assert_mentions(&picture.report().warnings[0], &["only meshes get edges"]);
    assert_mentions(
        &draw(&scene("LIGHT; PRIMITIVE"), &sized(8, 8).edge_width(2.0)).report().warnings[0],
        &["unless edges are drawn"],
    );
}

#[test]
fn threads_levels_and_regions_change_no_byte_of_a_technical_picture() {
    let (chess, settings) = (
        Scene::open("demo:chess").unwrap(),
        sized(301, 150).samples(1).edges(true).eye_dome(true).colour_by("x").colour_bar(true),
    );
    for engine in &ENGINES[..2] {
        let settings = settings.clone().engine(*engine);
        let expected = draw(&chess, &settings.clone().threads(1).simd(SimdLevel::Baseline));
        let parts = [[0, 0, 160, 150], [160, 0, 141, 64], [160, 64, 141, 86]]
            .map(|[x, y, w, h]| draw(&chess, &settings.clone().region(x, y, w, h).threads(3)));
        assert_identical(&Picture::merge(&parts).unwrap(), &expected, &engine.to_string());
    }
}
