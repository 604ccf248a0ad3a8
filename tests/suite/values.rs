//! Colouring by a value.

use rushlight::{ColourMap, Mesh, Pass, PointSize, Scene, Settings};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{count_differing, pixel, pixels};
use crate::support::workshop::moved;
use crate::support::{assert_mentions, draw, open_first, sized};

/// Matplotlib's viridis at 0, ½ and 1.
const VIRIDIS: [[u8; 4]; 3] = [[68, 1, 84, 255], [33, 145, 140, 255], [253, 231, 37, 255]];
const SQUARE: [[f64; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];

/// The square's sides pass just outside the centres of the outer pixels.
fn front() -> Settings {
    sized(101, 101)
        .eye([0.0, 0.0, 1.0])
        .target([0.0; 3])
        .intrinsics([50.1, 50.1, 50.0, 50.0])
        .pass(Pass::Albedo)
        .samples(1)
}

#[track_caller]
fn assert_colours(scene: &Scene, settings: &Settings, places: [(u32, u32); 3], expected: [[u8; 4]; 3]) {
    let picture = draw(scene, settings);
    let found = places.map(|(x, y)| pixel(&picture, x, y));
    assert_eq!(count_differing(&found, &expected, 3), 0, "{found:?}");
}

#[test]
fn a_face_goes_through_the_whole_map_and_not_from_one_end_to_the_other() {
    let square = Scene::from_meshes(&[Mesh::new(SQUARE, [[0, 1, 2], [0, 2, 3]])]).unwrap();
    for engine in ENGINES {
        assert_colours(
            &square,
            &front().engine(engine).colour_by("Height"),
            [(9, 100), (9, 50), (9, 0)],
            VIRIDIS,
        );
    }
    assert_colours(
        &square,
        &front().colour_by("x").colour_range([0.4, -0.4]),
        [(90, 9), (50, 9), (10, 9)],
        VIRIDIS,
    );
    let greys = [0, 128, 255].map(|grey| [grey, grey, grey, 255]);
    assert_colours(
        &square,
        &front().colour_by("x").colour_map(ColourMap::Grey),
        [(0, 9), (50, 9), (100, 9)],
        greys,
    );
}

#[test]
fn any_property_of_a_ply_file_serves_for_points_and_for_meshes() {
    let vertices =
        "element vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty ushort scalar_Heat";
    for (faces, face) in [("", ""), ("element face 1\nproperty list uchar int vertex_indices\n", "3 2 0 1")] {
        let text = format!(
            "ply\nformat ascii 1.0\n{vertices}\n{faces}end_header\n-1 -1 0 10\n1 -1 0 30\n0 1 0 20\n{face}"
        );
        let scene = open_first(&[("m.ply", text.as_bytes())]).unwrap();
        assert_eq!(scene.info().values, [("scalar_Heat".into(), [10.0, 30.0])]);
        assert_colours(
            &scene,
            &front().colour_by("heat").point_size(PointSize::Pixels(4.0)),
            [(0, 100), (50, 1), (100, 100)],
            VIRIDIS,
        );
        assert_mentions(
            rushlight::render(&scene, &front().colour_by("cold")).unwrap_err(),
            &["cold", "height", "scalar_Heat"],
        );
    }
}

#[test]
fn a_programs_values_follow_the_vertices_that_it_gave_and_height_follows_the_pose() {
    let mut scene = Scene::new();
    let node = scene.add(&Scene::from_meshes(&[Mesh::new(SQUARE, [[3, 2, 0], [0, 2, 1]])]).unwrap()).unwrap();
    assert_mentions(scene.set_values(node, "stress", &[1.0]).unwrap_err(), &["4 vertices"]);
    scene.set_values(node, "stress", &[5.0, 9.0, 9.0, 5.0]).unwrap();
    assert_colours(&scene, &front().colour_by("stress"), [(0, 30), (50, 30), (100, 30)], VIRIDIS);
    scene.set_pose(node, moved(0.0, 0.0, -0.001)).unwrap();
    let [least, ..] = VIRIDIS;
    assert_colours(
        &scene,
        &front().colour_by("z").colour_range([-0.001, 0.0]),
        [(9, 9), (50, 50), (90, 90)],
        [least; 3],
    );
}

#[test]
fn the_colour_bar_runs_through_the_map_in_the_lit_picture_alone() {
    let cube = Scene::open("demo:cube").unwrap();
    let settings = sized(400, 300).colour_by("height");
    let changed = |pass| {
        let [plain, with_bar] = [false, true]
            .map(|has_bar| pixels(&draw(&cube, &settings.clone().pass(pass).colour_bar(has_bar))));
        plain
            .into_iter()
            .zip(with_bar)
            .enumerate()
            .filter(|(_, (a, b))| a != b)
            .map(|(at, (_, b))| (at, b))
            .collect::<Vec<_>>()
    };
    let bar = changed(Pass::Colour);
    let columns = VIRIDIS.map(|colour| {
        bar.iter().find(|(_, pixel)| count_differing(&[*pixel], &[colour], 1) == 0).unwrap().0 % 400
    });
    assert!(
        columns[0].abs_diff(80) < 3 && columns[1].abs_diff(200) < 3 && columns[2].abs_diff(320) < 3,
        "{columns:?}"
    );
    assert!(bar.iter().all(|(at, _)| at / 400 > 240) && changed(Pass::Albedo).is_empty());
    assert_eq!(draw(&cube, &settings.size(3, 2).colour_bar(true)).width(), 3);
    assert_mentions(&draw(&cube, &sized(8, 8).colour_bar(true)).report().warnings[0], &["without a value"]);
}
