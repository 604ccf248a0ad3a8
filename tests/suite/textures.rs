//! Textures and normal maps, in every engine.

use glam::DVec3;
use rushlight::{Engine, Pass, Picture, Scene, Settings};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{centre, count_differing, pixel, pixels};
use crate::support::{assert_mentions, assert_near, draw, scene_with, sized, try_scene};

const SQUARE: &str =
    "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";
const QUARTERS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];

fn ppm(width: usize, height: usize, texel: impl Fn(usize, usize) -> [u8; 3]) -> String {
    let texels = (0..width * height).map(|at| texel(at % width, at / width));
    format!("P3 {width} {height} 255\n")
        + &texels.map(|[r, g, b]| format!("{r} {g} {b}\n")).collect::<String>()
}

fn mapped(key: &str, picture: &str, rest: &str) -> Scene {
    scene_with(
        &format!("MATERIAL; NAME DEFAULT; {key} p.ppm; {rest}"),
        &[("p.ppm", picture), ("square.obj", SQUARE)],
    )
}

fn albedo(scene: &Scene, settings: Settings) -> Picture {
    draw(scene, &settings.pass(Pass::Albedo))
}

#[test]
fn a_picture_is_upright_and_unmirrored_on_every_shape() {
    let picture = ppm(64, 64, |x, y| QUARTERS[x / 32 + y / 32 * 2]);
    for shape in [
        "OBJECT; FILE square.obj",
        "PRIMITIVE; TYPE sphere",
        "PRIMITIVE; TYPE box; SIZE 2 3 1.5",
        "PRIMITIVE; TYPE disk; NORMAL 0 -1 0",
        "PRIMITIVE; TYPE cylinder; LIMIT 1",
        "REPEAT 0.5; PRIMITIVE; TYPE plane; NORMAL 0 -1 0; LOC -1 0 1",
    ] {
        for engine in ENGINES {
            let drawn = albedo(&mapped("TEXTURE", &picture, shape), sized(100, 100).engine(engine));
            let corners = [(42, 42), (58, 42), (42, 58), (58, 58)].map(|(x, y)| pixel(&drawn, x, y));
            assert_eq!(corners.map(|[r, g, b, _]| [r, g, b]), QUARTERS, "{shape} in {engine:?}");
        }
    }
}

#[test]
fn the_nearest_filter_shows_only_the_pictures_own_colours() {
    let picture = ppm(2, 2, |x, y| QUARTERS[x + y * 2]);
    for engine in ENGINES {
        let is_pure = |filter: &str| {
            let scene = mapped("TEXTURE", &picture, &format!("FILTER {filter}; OBJECT; FILE square.obj"));
            let drawn = albedo(&scene, sized(100, 100).samples(1).engine(engine));
            (40..60).all(|x| QUARTERS.iter().any(|quarter| pixel(&drawn, x, x).starts_with(quarter)))
        };
        assert!(is_pure("nearest") && !is_pure("smooth"), "{engine:?}");
    }
}

#[test]
fn texture_coordinates_are_right_in_perspective() {
    let scene = mapped(
        "TEXTURE",
        &ppm(256, 1, |x, _| [x as u8, 0, 0]),
        "CAMERA; LOC 0 -2 0; FOV 90; OBJECT; FILE square.obj; ROTATE 0 0 50",
    );
    let (sine, cosine) = 50_f64.to_radians().sin_cos();
    for engine in ENGINES {
        let drawn = albedo(&scene, sized(400, 400).engine(engine));
        for x in (120..240).step_by(7) {
            let slope = (f64::from(x) + 0.5) / 200.0 - 1.0;
            let along = 2.0 * slope / (cosine - slope * sine);
            assert_near(pixel(&drawn, x, 200)[0].into(), (along + 1.0) * 128.0 - 1.0, 1.5);
        }
    }
}

#[test]
fn detail_finer_than_a_pixel_fades_to_its_mean_and_coarser_detail_stays() {
    let checks = ppm(64, 64, |x, y| [if (x + y) % 2 == 0 { 255 } else { 0 }; 3]);
    for engine in ENGINES {
        let range = |repeat: f64| {
            let scene = mapped(
                "TEXTURE",
                &checks,
                &format!("REPEAT {repeat}; CAMERA; LOC 0 -3 9; PRIMITIVE; TYPE plane"),
            );
            let greys =
                pixels(&albedo(&scene, sized(64, 64).engine(engine))).into_iter().map(|pixel| pixel[0]);
            (greys.clone().min().unwrap(), greys.max().unwrap())
        };
        assert!(matches!(range(1.0), (127.., ..=128)), "{engine:?}");
        assert!(matches!(range(0.02), (..=20, 235..)), "{engine:?}");
    }
}

#[test]
fn a_normal_map_tilts_toward_the_pictures_right_and_up() {
    let (map, tilt) =
        (ppm(1, 1, |_, _| [204, 166, 230]), (DVec3::new(204.0, 166.0, 230.0) / 127.5 - 1.0).normalize());
    for (shape, right, up) in [
        ("OBJECT; FILE square.obj", DVec3::X, DVec3::Z),
        ("OBJECT; FILE square.obj; SCALE -1 1 3", DVec3::NEG_X, DVec3::Z),
        ("OBJECT; FILE square.obj; ROTATE 0 90 0", DVec3::NEG_Z, DVec3::X),
        ("PRIMITIVE; TYPE sphere", DVec3::X, DVec3::Z),
        ("PRIMITIVE; TYPE box", DVec3::X, DVec3::Z),
    ] {
        for engine in ENGINES {
            let normals =
                draw(&mapped("NORMALMAP", &map, shape), &sized(1, 1).engine(engine).pass(Pass::Normal))
                    .to_linear();
            let found = glam::Vec3::from_slice(&normals).as_dvec3();
            assert!(
                found.distance(right * tilt.x + up * tilt.y - DVec3::Y * tilt.z) < 1e-3,
                "{found} on {shape} in {engine:?}"
            );
        }
    }
}

/// The path engine leaves the albedo and normal passes to the ray tracer, so only colour shows its own use of maps.
#[test]
fn the_path_tracer_lights_maps_as_the_ray_tracer_does() {
    let colours = ppm(64, 64, |x, y| QUARTERS[x / 32 + y / 32 * 2]);
    let normals = ppm(64, 64, |x, y| [96 + x as u8, 96 + y as u8, 240]);
    for (key, picture) in [("TEXTURE", &colours), ("NORMALMAP", &normals)] {
        for shape in
            ["OBJECT; FILE square.obj", "PRIMITIVE; TYPE sphere", "PRIMITIVE; TYPE box; SIZE 2 3 1.5"]
        {
            let scene = mapped(key, picture, &format!("LIGHT; LOC 2 -9 3; INTENSITY 0.2; {shape}"));
            let settings = sized(24, 24).fov(16.0).samples(256).background([0; 3]);
            let [path, whitted] = [settings.clone().engine(Engine::Path).bounces(1), settings]
                .map(|settings| pixels(&draw(&scene, &settings)));
            assert!(whitted.iter().filter(|pixel| pixel[..3] != [0; 3]).count() > 150, "{key} on {shape}");
            // Only a pixel on an edge is noisy: its standard error is at most 255 / (2 √256) = 8.
            assert!(count_differing(&path, &whitted, 3) <= 12, "{key} on {shape}");
            assert_eq!(count_differing(&path, &whitted, 24), 0, "{key} on {shape}");
        }
    }
}

#[test]
fn a_texture_multiplies_the_diffuse_colour() {
    let scene = mapped("TEXTURE", &ppm(3, 5, |_, _| [200, 100, 50]), "DIFFUSE FF8000; PRIMITIVE");
    assert_eq!(centre(&albedo(&scene, sized(9, 9))), [200, 50, 0, 255]);
}

#[test]
fn a_missing_or_damaged_picture_is_an_error_at_its_line() {
    let text = "MATERIAL; NAME m; TEXTURE wood.png";
    assert_mentions(try_scene(text, &[]).unwrap_err(), &["scene:3", "cannot find `wood.png`"]);
    assert_mentions(
        try_scene(text, &[("wood.png", "oak")]).unwrap_err(),
        &["scene:3", "cannot read the picture"],
    );
}
