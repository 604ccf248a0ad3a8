//! Tile maps, their walls and the camera, against a slow oracle in 3D and against sprites.

use glam::DVec2;
use rushlight::stage::{Image, Light, Obstacle, Sightlines, Sprite, Stage, TileMap, Tileset, Viewer};
use rushlight::{Pass, Picture, Renderer, Scene, Settings};

use crate::support::pixels::{assert_identical, count_differing, pixel, pixels, places};
use crate::support::{assert_mentions, draw};

const SIDE: f64 = 16.0;
const COLUMNS: usize = 20;
const LIGHT_HEIGHT: f64 = 50.0;

/// Tile 1 is floor, and the others are walls of these heights.
fn stage_of(heights: &[f64], cells: &[u32]) -> Stage {
    let sheet = Image::from_rgba(64, 16, &[255; 64 * 16 * 4]).unwrap();
    let mut tileset = Tileset::from_sheet(&sheet, None, [16, 16]).unwrap();
    (2..).zip(heights).for_each(|(number, &height)| tileset.set_wall(number, height).unwrap());
    let mut stage = Stage::new(320, (cells.len() / COLUMNS * 16) as u32);
    stage.maps.push(TileMap::new(tileset, [16, 16], COLUMNS, cells).unwrap());
    stage
}

fn steady(position: [f64; 2], size: f64) -> Light {
    let mut light = Light::at(position);
    (light.falloff, light.size, light.height) = ([1.0, 0.0, 0.0], size, LIGHT_HEIGHT);
    light
}

fn pass(stage: &Stage, pass: Pass) -> Picture {
    draw(&stage.clone().into(), &Settings::default().pass(pass))
}

/// Follows the ray from the light to the top at this point through a box for each cell.
fn oracle(height_of: &[f64], light: DVec2, point: DVec2) -> f64 {
    let own = height_of[(point.y / SIDE) as usize * COLUMNS + (point.x / SIDE) as usize];
    let (top, way) = (if own.is_finite() { own } else { 0.0 }, point - light);
    let (mut first_entry, mut inside) = (1.0_f64, 0.0);
    for (cell, &height) in height_of.iter().enumerate().filter(|(_, height)| **height > 0.0) {
        let low = DVec2::new((cell % COLUMNS) as f64, (cell / COLUMNS) as f64) * SIDE - light;
        let (near, far) = (low / way, (low + SIDE) / way);
        let (entry, exit) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
        if entry >= exit {
            continue;
        } else if own.is_finite() && LIGHT_HEIGHT + (top - LIGHT_HEIGHT) * exit < height - 1e-9 {
            return 0.0;
        } else if height.is_infinite() {
            (first_entry, inside) = (first_entry.min(entry), inside + exit - entry);
        }
    }
    // An endless wall has no top. It is lit until the ray has left it.
    let has_left = inside < 1.0 - first_entry - 1e-9;
    if has_left { 0.0 } else { (LIGHT_HEIGHT - top).max(0.0) / way.extend(LIGHT_HEIGHT - top).length() }
}

#[test]
fn light_agrees_with_a_3d_oracle_on_random_maps() {
    for seed in 0..12 {
        let (mut dice, heights) =
            (fastrand::Rng::with_seed(seed), [0.0, 12.0, 30.0, [f64::INFINITY, 80.0][seed as usize % 2]]);
        let mut cells: Vec<u32> =
            (0..COLUMNS * 18).map(|_| if dice.u8(..10) < 7 { 1 } else { dice.u32(2..5) }).collect();
        let light = DVec2::new(dice.f64() * 320.0, dice.f64() * 288.0);
        cells[(light.y / SIDE) as usize * COLUMNS + (light.x / SIDE) as usize] = 1 + seed as u32 % 3;
        let mut stage = stage_of(&heights[1..], &cells);
        stage.lights.push(steady(light.into(), 0.0));
        let height_of: Vec<_> = cells.iter().map(|&cell| heights[cell as usize - 1]).collect();
        let (found, sightlines) = (pixels(&pass(&stage, Pass::Light)), Sightlines::new(&stage).unwrap());
        let wrong = places(320, 288).zip(found).step_by(5).filter(|&((x, y), [red, ..])| {
            let point = DVec2::new(x.into(), y.into()) + 0.5;
            let expected = oracle(&height_of, light, point);
            (f64::from(red) - expected * 255.0).abs() > 1.1
                || (sightlines.light_at(point.into())[0] - expected).abs() > 1e-9
        });
        let wrong: Vec<_> = wrong.collect();
        assert!(wrong.len() <= 1, "seed {seed}: {} pixels, such as {:?}", wrong.len(), wrong[0]);
    }
}

/// A diamond of walls that touch only at their corners, across two chunks.
fn diamond() -> Stage {
    let is_wall = |cell: usize| (cell % COLUMNS).abs_diff(13) + (cell / COLUMNS).abs_diff(6) == 5;
    stage_of(&[f64::INFINITY], &Vec::from_iter((0..COLUMNS * 13).map(|cell| 1 + u32::from(is_wall(cell)))))
}

#[test]
fn nothing_leaks_into_a_closed_room() {
    let (mut stage, mut dice) = (diamond(), fastrand::Rng::with_seed(1));
    for round in 0..24 {
        // Some lights are in line with the corners.
        let place = [dice.f64() * 100.0, dice.f64() * 200.0]
            .map(|at| if round < 9 { (at / 16.0).round() * 16.0 + 0.5 } else { at });
        stage.lights = vec![steady(place, [0.0, 3.0, 14.0][round % 3])];
        stage.lights[0].intensity = 50.0;
        let picture = pass(&stage, Pass::Light);
        let is_inside = |(x, y): &(u32, u32)| (x / 16).abs_diff(13) + (y / 16).abs_diff(6) < 5;
        assert!(
            places(320, 208).zip(pixels(&picture)).all(|(at, [red, ..])| red == 0 || !is_inside(&at)),
            "{place:?}"
        );
        assert!(pixel(&picture, 130, 104)[0] > 0);
    }
}

#[test]
fn a_changed_cell_opens_the_wall_for_light_and_sight() {
    let (mut scene, mut renderer) = (Scene::from(diamond()), Renderer::new());
    scene.stage_mut().unwrap().lights.push(steady([40.0, 104.0], 0.0));
    let hit = Sightlines::new(scene.stage().unwrap()).unwrap().first_hit([40.0, 104.0], [1.0, 0.0]).unwrap();
    assert_eq!((hit.point, hit.obstacle), ([128.0, 104.0], Obstacle::Map(0)));
    for (cell, is_lit) in [(2, false), (1, true), (2, false)] {
        scene.stage_mut().unwrap().maps[0].set(8, 6, cell).unwrap();
        assert_eq!(pixel(&renderer.render(&scene, &Settings::default()).unwrap(), 200, 104)[0] > 0, is_lit);
    }
    assert_mentions(
        scene.stage_mut().unwrap().maps[0].set(1, 2, 9).unwrap_err(),
        &["column 1 of row 2", "9 is out of range"],
    );
}

#[test]
fn light_fades_into_a_wall_over_its_depth() {
    let mut stage = stage_of(
        &[f64::INFINITY],
        &Vec::from_iter((0..COLUMNS * 4).map(|cell| 1 + u32::from(cell % COLUMNS >= 5))),
    );
    stage.lights.push(steady([60.0, 32.5], 0.0));
    let whole = pass(&stage, Pass::Light);
    stage.maps[0].depth = 41.0;
    let faded = pass(&stage, Pass::Light);
    let share = |x| f64::from(pixel(&faded, x, 32)[0]) / f64::from(pixel(&whole, x, 32)[0]);
    assert!(share(79) == 1.0 && (share(100) - 0.5).abs() < 0.01 && share(121) == 0.0);
}

#[test]
fn a_viewer_sees_the_floor_and_the_first_wall_within_its_range() {
    let mut stage = diamond();
    let mut viewer = Viewer::at([40.0, 104.0]);
    viewer.range = 130.0;
    stage.viewer = Some(viewer);
    let seen = pass(&stage, Pass::Visibility);
    let row = [(10, 104), (127, 104), (143, 104), (145, 104), (120, 5), (126, 2)]
        .map(|(x, y)| pixel(&seen, x, y)[0]);
    assert_eq!(row, [255, 255, 255, 0, 255, 0]);
}

fn noise(seed: u64, is_normal: bool) -> Image {
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut texel = |_| {
        if is_normal {
            [dice.u8(80..176), dice.u8(80..176), 240, 255]
        } else {
            [dice.u8(..), dice.u8(..), dice.u8(..), 255]
        }
    };
    Image::from_rgba(32, 32, &Vec::from_iter((0..32 * 32).flat_map(&mut texel))).unwrap()
}

/// A map with every flip, and the same as sprites.
fn patchwork() -> [Stage; 2] {
    let (image, normals, mut dice) = (noise(1, false), noise(2, true), fastrand::Rng::with_seed(3));
    let cells = Vec::from_iter((0..COLUMNS * 12).map(|_| dice.u32(1..5) | dice.u32(..8) << 29));
    let mut of_map = Stage::new(150, 100);
    (of_map.ambient, of_map.lights) = ([0.2; 3], vec![steady([140.0, 90.0], 0.0)]);
    let mut of_sprites = of_map.clone();
    for (at, &cell) in cells.iter().enumerate() {
        let (number, centre) =
            ((cell & 7) - 1, [at % COLUMNS, at / COLUMNS].map(|at| at as f64 * SIDE + 8.0));
        let mut sprite =
            Sprite::from_sheet(image.clone(), [number % 2 * 16, number / 2 * 16, 16, 16], centre);
        let [x, y] = [Tileset::FLIP_X, Tileset::FLIP_Y].map(|bit| cell & bit != 0);
        // Swapping x and y is a mirror about the diagonal, which is a flip in x and a quarter turn back.
        (sprite.flip, sprite.rotation) =
            if cell & Tileset::FLIP_DIAGONAL != 0 { ([!y, x], -90.0) } else { ([x, y], 0.0) };
        (sprite.normal_map, sprite.nearest) = (Some(normals.clone()), true);
        of_sprites.sprites.push(sprite);
    }
    let tileset = Tileset::from_sheet(&image, Some(&normals), [16, 16]).unwrap();
    of_map.maps.push(TileMap::new(tileset, [16, 16], COLUMNS, cells).unwrap());
    [of_map, of_sprites]
}

#[test]
fn a_map_looks_as_its_tiles_do_as_sprites_through_any_camera() {
    for (offset, zoom, rotation, most) in [
        ([0.0, 0.0], 1.0, 0.0, 0),
        ([-13.3, 120.8], 3.0, 0.0, 0),
        ([70.0, 40.0], 2.0, 90.0, 0),
        ([70.0, 40.0], 1.7, 33.0, 150),
    ] {
        let [map, sprites] = patchwork().map(|mut stage| {
            (stage.camera.offset, stage.camera.zoom, stage.camera.rotation) = (offset, zoom, rotation);
            pixels(&pass(&stage, Pass::Colour))
        });
        let differing = count_differing(&map, &sprites, 2);
        assert!(differing <= most, "{differing} at {zoom} and {rotation}");
    }
}

#[test]
fn scrolling_only_shifts_the_pixels_and_a_kept_renderer_forgets_nothing() {
    let ([mut stage, _], mut renderer) = (patchwork(), Renderer::new());
    stage.camera.zoom = 2.0;
    let first = pass(&stage, Pass::Albedo);
    for (x, shift) in [(0.1, 0), (0.4, 1), (0.4, 1), (0.4, 1), (7.3, 15), (0.0, 0), (0.0, 0)] {
        stage.camera.offset = [x, 0.0];
        let moved = pixels(&pass(&stage, Pass::Albedo));
        assert!(
            (0..100).all(|row| moved[row * 150..][..100] == pixels(&first)[row * 150 + shift..][..100]),
            "{x}"
        );
        let kept = renderer.render(&stage.clone().into(), &Settings::default()).unwrap();
        assert_identical(&kept, &pass(&stage, Pass::Colour), "a kept renderer");
    }
    stage.camera.rotation = 90.0;
    assert_eq!(stage.point_at([75.0 + 20.0, 50.0]), [75.0, 60.0]);
}
