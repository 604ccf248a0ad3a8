//! The size and the shape of points, eye-dome shading, and lines on surfaces.

use std::f64::consts::FRAC_PI_4;

use glam::DVec3;
use rushlight::{Engine, Mesh, Pass, PointShape, PointSize, Scene, Settings};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{pixel, pixels, places};
use crate::support::random::Dice;
use crate::support::{assert_mentions, assert_near, draw, sized};

fn cloud(points: impl Into<Vec<[f64; 3]>>) -> Scene {
    Scene::from_meshes(&[Mesh::new(points, [])]).unwrap()
}

/// A unit at the origin is 20 pixels.
fn front(distance: f64) -> Settings {
    sized(101, 101).eye([0.0, 0.0, distance]).target([0.0; 3]).intrinsics([
        20.0 * distance,
        20.0 * distance,
        50.0,
        50.0,
    ])
}

#[test]
fn a_point_has_the_size_and_the_shape_that_are_asked_for() {
    for (engine, is_ortho) in
        [(Engine::Raster, false), (Engine::Whitted, false), (Engine::Raster, true), (Engine::Whitted, true)]
    {
        let area = |z: f64, size, shape| {
            let settings = front(8.0)
                .engine(engine)
                .ortho(is_ortho)
                .pass(Pass::Mask)
                .point_size(size)
                .point_shape(shape);
            f64::from(draw(&cloud([[0.3, -0.2, z]]), &settings).to_linear().iter().sum::<f32>())
        };
        for (shape, share) in
            [(PointShape::Square, 1.0), (PointShape::Disc, FRAC_PI_4), (PointShape::Sphere, FRAC_PI_4)]
        {
            assert_near(area(-8.0, PointSize::Pixels(41.0), shape) / (41.0 * 41.0), share, 0.02);
            assert_near(area(0.0, PointSize::Units(2.05), shape) / (41.0 * 41.0), share, 0.02);
            assert_near(
                area(-8.0, PointSize::Units(2.05), shape) / (41.0 * 41.0),
                if is_ortho { share } else { share / 4.0 },
                0.02,
            );
        }
        assert_eq!(area(0.0, PointSize::Units(1e-6), PointShape::Square), 1.0);
    }
}

#[test]
fn a_sphere_has_a_spheres_depths_and_normals() {
    let ball = cloud([[0.0; 3]]);
    for engine in [Engine::Raster, Engine::Whitted] {
        let settings = front(8.0)
            .ortho(true)
            .engine(engine)
            .point_size(PointSize::Units(4.0))
            .point_shape(PointShape::Sphere);
        let [depths, normals] =
            [Pass::Depth, Pass::Normal].map(|pass| draw(&ball, &settings.clone().pass(pass)).to_linear());
        for (x, y) in places(101, 101) {
            let (across, at) =
                (DVec3::new(f64::from(x) - 50.0, 50.0 - f64::from(y), 0.0) / 40.0, (101 * y + x) as usize);
            if across.length() < 0.85 {
                let normal = across.with_z((1.0 - across.length_squared()).sqrt());
                assert_near(depths[at].into(), 8.0 - 2.0 * normal.z, 0.09);
                assert!(glam::Vec3::from_slice(&normals[3 * at..]).as_dvec3().dot(normal) > 0.998);
            }
        }
    }
}

#[test]
fn the_rasterizer_and_the_ray_tracer_see_the_same_round_points() {
    let mut dice = Dice::new(1);
    let scene = cloud((0..3000).map(|_| dice.vector(-2.0, 2.0).into()).collect::<Vec<_>>());
    for (shape, size) in
        [(PointShape::Disc, PointSize::Pixels(7.0)), (PointShape::Sphere, PointSize::Units(0.4))]
    {
        let settings = front(4.0).pass(Pass::Depth).point_size(size).point_shape(shape);
        let [raster, whitted] = [Engine::Raster, Engine::Whitted]
            .map(|engine| draw(&scene, &settings.clone().engine(engine)).to_linear());
        assert!(
            raster.iter().zip(&whitted).filter(|(a, b)| (*a - *b).abs() > 0.01).count() < 60,
            "{shape:?}"
        );
    }
}

#[test]
fn eye_dome_shading_darkens_what_lies_just_behind_and_is_usual_only_for_bare_points() {
    let step = |at: i32| {
        [f64::from(at % 81 - 40) / 16.0, f64::from(at / 81 - 40) / 16.0, if at % 81 < 40 { 0.5 } else { 0.0 }]
    };
    let mut mesh = Mesh::new((0..81 * 81).map(step).collect::<Vec<_>>(), []);
    let bare = Scene::from_meshes(std::slice::from_ref(&mesh)).unwrap();
    mesh.colours = vec![[200; 3]; 81 * 81];
    let grey = Scene::from_meshes(&[mesh]).unwrap();
    for engine in ENGINES {
        let settings = front(8.0).engine(engine).samples(1).point_size(PointSize::Pixels(3.0));
        let row = |scene, settings: &Settings| {
            pixels(&draw(scene, settings))[50 * 101 + 20..][..60]
                .iter()
                .map(|pixel| pixel[0])
                .collect::<Vec<_>>()
        };
        let shaded = row(&grey, &settings.clone().eye_dome(true));
        assert_eq!(row(&grey, &settings), [200; 60]);
        assert!(
            shaded[..29] == [200; 29]
                && shaded[35..] == [200; 25]
                && shaded[29..35].iter().any(|&grey| grey < 140),
            "{shaded:?}"
        );
        assert_ne!(row(&bare, &settings), row(&bare, &settings.eye_dome(false)));
    }
}

#[test]
fn a_line_in_a_concave_corner_shows_whole() {
    let corners = [[0.0, -2.0, 0.0], [0.0, 2.0, 0.0], [-2.0, 0.0, 3.0], [2.0, 0.0, 3.0]];
    let mut line = Mesh::new(&corners[..2], []);
    (line.lines, line.colours) = (vec![[0, 1]], vec![[255, 0, 0]; 2]);
    let in_corner = Scene::from_meshes(&[Mesh::new(corners, [[0, 1, 2], [1, 0, 3]]), line.clone()]).unwrap();
    let alone = Scene::from_meshes(&[line]).unwrap();
    for (engine, is_ortho) in ENGINES.into_iter().flat_map(|engine| [(engine, false), (engine, true)]) {
        let settings = front(8.0).engine(engine).ortho(is_ortho).samples(1).up([0.2, 1.0, 0.0]);
        let red = |scene| {
            pixels(&draw(scene, &settings))
                .into_iter()
                .map(|pixel| if pixel[0] > 200 && pixel[1] < 9 { pixel } else { [0; 4] })
                .collect::<Vec<_>>()
        };
        assert!(pixel(&draw(&in_corner, &settings), 50, 50)[1] < 9);
        // In the path tracer the line also lights the walls.
        let is_lost = |(shown, own): (&[u8; 4], &[u8; 4])| own[3] > 0 && shown != own;
        assert!(!red(&in_corner).iter().zip(&red(&alone)).any(is_lost), "{engine}");
    }
}

#[test]
fn a_wrong_or_idle_size_is_named() {
    let error = rushlight::render(&cloud([[0.0; 3]]), &sized(8, 8).point_size(PointSize::Pixels(f64::NAN)))
        .unwrap_err();
    assert_mentions(error, &["size of points"]);
    let picture = draw(&Scene::open("demo:cube").unwrap(), &sized(8, 8).point_shape(PointShape::Disc));
    assert_mentions(&picture.report().warnings[0], &["no points"]);
}
