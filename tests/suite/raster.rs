//! The rasterizer: coverage against mathematics, and everything else against the ray tracer.

use glam::{DVec2, DVec3};
use rushlight::{Engine, Pass, Scene, Settings, Shading};

use crate::support::meshes::Mesh;
use crate::support::pixels::{count_differing, pixel, pixels, places};
use crate::support::random::Dice;
use crate::support::sketch::Sketch;
use crate::support::{assert_mentions, assert_near, draw, scene_with, sized, words};

fn raster(width: u32, height: u32) -> Settings {
    sized(width, height).engine(Engine::Raster)
}

fn values(scene: &Scene, settings: &Settings, pass: Pass) -> Vec<f32> {
    draw(scene, &settings.clone().pass(pass)).to_linear()
}

/// The picture is 2 × `HALF` pixels a side, and shows x and y from −`HALF` to `HALF`, so a unit is a pixel.
const HALF: u32 = 160;

fn seen_squarely(mesh: &Mesh) -> Scene {
    let camera = format!("CAMERA; LOC 0 0 {HALF}; UP 0 1 0; FOV 90; ORTHO on");
    scene_with(&format!("{camera}; OBJECT; FILE m.obj"), &[("m.obj", &mesh.obj())])
}

/// Squares of this side, cut in two and wound either way. Corners are moved by whole and half pixels, so
/// that many edges pass exactly through samples.
fn shaken_grid(dice: &mut Dice, side: f64, cells: usize) -> Mesh {
    let point = |number: usize| {
        let place =
            DVec2::new((number % (cells + 1)) as f64, (number / (cells + 1)) as f64) - cells as f64 / 2.0;
        ((place + dice.vector(-0.12, 0.12).truncate()) * side * 2.0).round().extend(0.0) / 2.0
    };
    let points = (0..(cells + 1) * (cells + 1)).map(point).collect();
    let halves = |cell: usize| {
        let (a, c) = (cell + cell / cells, cell + cell / cells + cells + 1);
        if cell.is_multiple_of(3) {
            [[a, a + 1, c], [a + 1, c, c + 1]]
        } else {
            [[a, c + 1, a + 1], [a, c + 1, c]]
        }
    };
    Mesh { points, triangles: (0..cells * cells).flat_map(halves).collect() }
}

#[test]
fn triangles_that_share_edges_cover_each_pixel_exactly_once() {
    let (mut dice, settings) = (Dice::new(1), raster(2 * HALF, 2 * HALF));
    // Tiny, small, large, and so large that they are clipped.
    for (side, cells) in [(2.0, 12), (3.0, 12), (9.0, 8), (30.0, 6), (90.0, 4), (9000.0, 2)] {
        let grid = shaken_grid(&mut dice, side, cells);
        // Triangles of one group never touch along an edge, so the groups' masks add up to the true count.
        let mut counts = vec![0.0; (4 * HALF * HALF) as usize];
        let group = |number: usize| number % 2 + 2 * (number / 2 % 2) + 4 * (number / 2 / cells % 2);
        for chosen in 0..8 {
            let triangles = grid.triangles.iter().enumerate().filter(|(number, _)| group(*number) == chosen);
            let part = Mesh { triangles: triangles.map(|(_, triangle)| *triangle).collect(), ..grid.clone() };
            counts
                .iter_mut()
                .zip(values(&seen_squarely(&part), &settings, Pass::Mask))
                .for_each(|(sum, one)| *sum += one);
        }
        let inner = side * (cells as f64 / 2.0 - 0.25);
        for ((x, y), count) in places(2 * HALF, 2 * HALF).zip(counts) {
            let is_inside = [x, y].iter().all(|&at| (f64::from(at) + 0.5 - f64::from(HALF)).abs() < inner);
            assert!(count == 1.0 || (count == 0.0 && !is_inside), "{count} at {x}, {y} with side {side}");
        }
    }
}

#[test]
fn samples_on_top_and_left_edges_are_covered_and_the_others_not() {
    for side in [2.0, 11.0, 100.0] {
        let corners = [(0.0, 0.0), (side, 0.0), (side, -side), (0.0, -side)];
        let points = corners.map(|(x, y)| DVec3::new(x + 0.5, y - 0.5, 0.0)).to_vec();
        let square = seen_squarely(&Mesh { points, triangles: vec![[0, 1, 2], [0, 3, 2]] });
        let mask = values(&square, &raster(2 * HALF, 2 * HALF), Pass::Mask);
        for ((x, y), covered) in places(2 * HALF, 2 * HALF).zip(mask) {
            let expected = [x, y].iter().all(|at| (HALF..HALF + side as u32).contains(at));
            assert_eq!(covered == 1.0, expected, "{x}, {y} with side {side}");
        }
    }
}

#[test]
fn there_is_no_hole_from_inside_a_closed_mesh() {
    let mut dice = Dice::new(2);
    for mesh in [Mesh::cube(), Mesh::ball(2), Mesh::ball(5)] {
        let scene = scene_with("OBJECT; FILE m.obj", &[("m.obj", &mesh.obj())]);
        for round in 0..12 {
            let eye = dice.direction() * [0.0, 0.5, 0.9][round % 3];
            let settings = raster(301, 131).eye(eye.into()).target((eye + dice.direction()).into());
            let mask = values(&scene, &settings.fov(dice.between(20.0, 170.0)), Pass::Mask);
            assert!(mask.iter().all(|&covered| covered == 1.0), "from {eye}");
        }
    }
}

#[test]
fn depths_agree_with_the_ray_tracer() {
    for seed in 0..16 {
        let scene = Sketch::random(seed, [6, 40][seed as usize % 2]).scene();
        let settings = sized(290, 140).ortho(seed % 4 == 3).cull(seed % 3 == 2);
        // Every fifth camera stands among the bodies, so that some pass through the eye.
        let settings = if seed % 5 == 4 { settings.eye([0.9, 0.8, 0.4]).fov(100.0) } else { settings };
        let [drawn, traced] = [Engine::Raster, Engine::Whitted]
            .map(|engine| values(&scene, &settings.clone().engine(engine), Pass::Depth));
        let agreeing = drawn.iter().zip(&traced).filter(|&(a, b)| (a - b).abs() <= 1e-3 * b).count();
        assert!(agreeing * 1000 >= drawn.len() * 995, "{agreeing} of {} with seed {seed}", drawn.len());
    }
}

#[test]
fn lights_shadows_and_passes_agree_with_the_ray_tracer() {
    for (seed, pass) in
        (0..).zip([Pass::Colour, Pass::Colour, Pass::Colour, Pass::Normal, Pass::Albedo, Pass::Mask])
    {
        let (scene, settings) = (Sketch::random(seed, 16).opaque().scene(), sized(200, 120).pass(pass));
        let [drawn, traced] = [Engine::Raster, Engine::Whitted]
            .map(|engine| pixels(&draw(&scene, &settings.clone().engine(engine))));
        assert!(count_differing(&drawn, &traced, 2) * 200 < drawn.len(), "{pass:?} with seed {seed}");
    }
}

#[test]
fn the_cube_has_the_ray_tracers_colours_and_looks_the_same_culled_or_not() {
    let cube = Scene::open("demo:cube").unwrap();
    for frame in [0, 77, 400] {
        let settings = sized(400, 300).frame(frame);
        let [culled, whole] = [true, false].map(|cull| pixels(&draw(&cube, &settings.clone().cull(cull))));
        let traced = pixels(&draw(&cube, &settings.engine(Engine::Whitted)));
        let mut bytes = vec![0; culled.len() * 4];
        rushlight::Renderer::new().render_into(&cube, &sized(400, 300).frame(frame), &mut bytes).unwrap();
        assert!(bytes == culled.concat(), "frame {frame}");
        assert_eq!(culled[0], [0x07, 0x0B, 0x12, 255]);
        assert!(count_differing(&culled, &whole, 0) <= 4, "frame {frame}");
        assert!(count_differing(&culled, &traced, 1) <= 12, "frame {frame}");
    }
}

#[test]
fn spin_turns_an_object_by_its_rate_times_the_time() {
    let cube = Mesh::cube().obj();
    let scene = |keys: &str| {
        scene_with(&format!("FPS 10; LIGHT; LOC 3 -9 5; OBJECT; FILE m.obj; {keys}"), &[("m.obj", &cube)])
    };
    let spun = draw(&scene("ROTATE 10 0 0; SPIN 4 0 -20"), &raster(64, 64).frame(25));
    assert_eq!(pixels(&spun), pixels(&draw(&scene("ROTATE 20 0 -50"), &raster(64, 64))));
}

#[test]
fn anti_aliased_coverage_adds_up_to_the_area() {
    let points = vec![DVec3::new(-70.3, -40.1, 0.0), DVec3::new(130.9, 7.7, 0.0), DVec3::new(3.2, 90.6, 0.0)];
    let area = (points[1] - points[0]).cross(points[2] - points[0]).length() / 2.0;
    let triangle = seen_squarely(&Mesh { points, triangles: vec![[0, 1, 2]] });
    for samples in [4, 9, 16] {
        let settings = raster(2 * HALF, 2 * HALF).samples(samples).transparent(true);
        let alphas: Vec<f32> =
            values(&triangle, &settings, Pass::Albedo).into_iter().skip(3).step_by(4).collect();
        assert_near(alphas.iter().sum::<f32>().into(), area, 3.0);
        assert!(alphas.iter().filter(|&&alpha| alpha > 0.0 && alpha < 1.0).count() > 300);
    }
}

#[test]
fn anti_aliasing_comes_near_the_ray_tracers_on_outlines_and_shadows() {
    let scene = Sketch::random(3, 12).opaque().scene();
    let traced = pixels(&draw(&scene, &sized(160, 100).samples(64)));
    let [rough, smooth] = [1, 16].map(|samples| {
        count_differing(&pixels(&draw(&scene, &raster(160, 100).samples(samples))), &traced, 20)
    });
    assert!(smooth * 8 < rough, "{smooth} and {rough}");
}

#[test]
fn flat_shading_uses_the_faces_normals_and_smooth_the_vertices() {
    let scene =
        scene_with("CAMERA; LOC 0.3 -6 0.2; OBJECT; FILE m.obj", &[("m.obj", &Mesh::ball(0).smooth_obj())]);
    let distinct = |shading| {
        let normals = pixels(&draw(&scene, &raster(64, 64).shading(shading).pass(Pass::Normal)));
        normals.into_iter().collect::<std::collections::HashSet<_>>().len()
    };
    assert_eq!(distinct(Shading::Flat), 5);
    assert!(distinct(Shading::Smooth) > 500);
}

#[test]
fn a_wireframe_is_about_a_pixel_wide_in_both_engines() {
    let corners = [(-99.5, -99.5), (99.5, -99.5), (0.5, 99.5), (0.5, -99.5)];
    let points = corners.map(|(x, y)| DVec3::new(x, y, 0.0)).to_vec();
    let mesh = Mesh { points, triangles: vec![[0, 3, 2], [3, 1, 2]] };
    let text = format!("AMBIENT FFFFFF; CAMERA; LOC 0 0 {HALF}; UP 0 1 0; FOV 90; OBJECT; FILE m.obj");
    let scene = scene_with(&text, &[("m.obj", &mesh.obj())]);
    for engine in [Engine::Raster, Engine::Whitted] {
        let picture = draw(&scene, &sized(2 * HALF, 2 * HALF).engine(engine).wireframe(true));
        let reds = [HALF - 2, HALF, HALF + 2].map(|x| pixel(&picture, x, HALF)[0]);
        assert!(reds[0] == 255 && reds[1] < 20 && reds[2] == 255, "{reds:?} in {engine:?}");
    }
}

#[test]
fn awkward_triangles_draw_as_traced_or_not_at_all() {
    let mut dice = Dice::new(5);
    let mut triangles = vec![
        [DVec3::ZERO; 3],
        [DVec3::NEG_X, DVec3::ZERO, DVec3::X],
        [DVec3::new(-1.0, -11.0, 0.0), DVec3::new(1.0, -11.0, 0.0), DVec3::new(0.0, -12.0, 1.0)],
        [DVec3::new(0.0, -10.0, 0.0), DVec3::X, DVec3::Z],
        [DVec3::new(-1e11, 0.0, -1e11), DVec3::new(1e11, 0.0, -1e11), DVec3::new(0.0, 0.0, 1e11)],
        [DVec3::new(-1e4, -1e4, -1.0), DVec3::new(1e4, -1e4, -1.0), DVec3::new(0.0, 1e4, -1.0)],
        [DVec3::ZERO, DVec3::X * 1e-11, DVec3::Z * 1e-11],
    ];
    for size in [30.0, 1e3, 1e5] {
        triangles.extend((0..10).map(|_| {
            let (middle, a, b) = (dice.vector(-2.0, 2.0), dice.direction() * size, dice.direction() * size);
            [middle + a, middle + b, middle - a - b]
        }));
    }
    for corners in triangles {
        let obj = corners.map(|corner| format!("v {}\n", words(corner))).concat() + "f 1 2 3";
        let scene = scene_with("OBJECT; FILE m.obj", &[("m.obj", &obj)]);
        let [drawn, traced] = [Engine::Raster, Engine::Whitted]
            .map(|engine| pixels(&draw(&scene, &sized(100, 70).engine(engine).pass(Pass::Mask))));
        let is_blank = drawn.iter().all(|pixel| pixel[0] == 0);
        let is_extreme = corners[0].abs().max_element() > 1e6 || corners[0].y == -10.0;
        assert!(count_differing(&drawn, &traced, 0) <= 35 || (is_blank && is_extreme), "{corners:?}");
    }
}

#[test]
fn an_aperture_that_cannot_blur_is_a_warning() {
    let picture = draw(&Sketch::random(1, 4).scene(), &raster(16, 16).samples(4).aperture(0.2));
    assert_mentions(&picture.report().warnings[0], &["aperture", "rasterizer"]);
}

#[test]
fn creases_within_one_smooth_mesh_are_anti_aliased() {
    let roof = "v -3 0 -3\nv -0.4 -2 -3\nv 3 0 -3\nv -3 0 3\nv 0.4 -2 3\nv 3 0 3\nf 1 2 5 4\nf 2 3 6 5";
    let scene = crate::support::scene_with("LIGHT; LOC 9 -6 0; OBJECT; FILE roof.obj", &[("roof.obj", roof)]);
    let [found, expected] = [Engine::Raster, Engine::Whitted]
        .map(|engine| pixels(&draw(&scene, &sized(48, 48).samples(64).shadows(false).engine(engine))));
    assert_eq!(count_differing(&found, &expected, 12), 0);
}
