//! Sprites on a 2D stage.

use glam::DVec3;
use rushlight::stage::{Image, Light, Sprite, Stage};
use rushlight::{Pass, Renderer, Scene, Settings};

use crate::support::pixels::{assert_identical, pixel, pixels, places};
use crate::support::{assert_near, draw, sized};

fn plain(rgba: [u8; 4]) -> Image {
    Image::from_rgba(1, 1, &rgba).unwrap()
}

fn sprite(image: Image, position: [f64; 2], side: f64) -> Sprite {
    let mut sprite = Sprite::new(image, position);
    sprite.size = [side; 2];
    sprite
}

fn bright(sprites: impl Into<Vec<Sprite>>) -> Scene {
    let mut stage = Stage::new(100, 100);
    (stage.ambient, stage.sprites) = ([1.0; 3], sprites.into());
    stage.into()
}

fn settings() -> Settings {
    sized(100, 100)
}

#[test]
fn normals_follow_rotation_flips_and_the_green_convention() {
    let DVec3 { x, y, z } = (DVec3::new(204.0, 166.0, 230.0) / 127.5 - 1.0).normalize();
    for (rotation, flip, green_down, expected) in [
        (0.0, [false, false], false, [x, -y]),
        (0.0, [false, false], true, [x, y]),
        (0.0, [true, false], false, [-x, -y]),
        (0.0, [false, true], false, [x, y]),
        (90.0, [false, false], false, [y, x]),
        (90.0, [true, false], false, [y, -x]),
    ] {
        let mut tilted = sprite(plain([255; 4]), [50.0; 2], 100.0);
        (tilted.rotation, tilted.flip, tilted.green_down) = (rotation, flip, green_down);
        tilted.normal_map = Some(plain([204, 166, 230, 255]));
        let normal = DVec3::new(expected[0], expected[1], z);
        let mut scene = bright([tilted]);
        let found = draw(&scene, &sized(1, 1).pass(Pass::Normal)).to_linear();
        assert!(glam::Vec3::from_slice(&found).as_dvec3().distance(normal) < 2e-3, "{found:?} for {normal}");

        let (stage, mut light) = (scene.stage_mut().unwrap(), Light::at([80.0, 10.0]));
        light.falloff = [0.0; 3];
        (stage.ambient, stage.lights) = ([0.0; 3], vec![light]);
        let expected = normal.dot(DVec3::new(30.0, -40.0, 60.0).normalize()) * 255.0;
        assert_near(f64::from(pixel(&draw(&scene, &sized(1, 1)), 0, 0)[0]) + 0.5, expected, 1.0);
    }
}

#[test]
fn pixel_art_stays_crisp_and_repeats() {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [9, 99, 199, 255]];
    let mut art = sprite(Image::from_rgba(2, 2, texels.as_flattened()).unwrap(), [50.0; 2], 100.0);
    art.nearest = true;
    for (repeat, size, texel) in [(false, 100, 50), (true, 100, 1), (true, 300, 3)] {
        art.repeat = repeat;
        for ((x, y), found) in
            places(size, size).zip(pixels(&draw(&bright([art.clone()]), &sized(size, size))))
        {
            assert_eq!(found, texels[(x / texel % 2 + y / texel % 2 * 2) as usize], "{x}, {y}");
        }
    }
}

#[test]
fn touching_sprites_leave_no_seam_at_any_scale() {
    let tile = |number: u32| {
        let mut tile = sprite(
            plain([0, 80, 0, 255]),
            [number % 8, number / 8].map(|at| f64::from(at) * 12.5 + 6.25),
            12.5,
        );
        tile.rotation = f64::from(number) * 90.0;
        tile
    };
    let scene = bright((0..64).map(tile).collect::<Vec<_>>());
    for size in [100, 73, 260] {
        assert!(
            pixels(&draw(&scene, &sized(size, size))).iter().all(|&found| found == [0, 80, 0, 255]),
            "{size}"
        );
    }
}

#[test]
fn export_keeps_alpha_with_no_dark_fringe() {
    let fading = Image::from_rgba(2, 1, &[240, 120, 0, 255, 0, 0, 0, 0]).unwrap();
    let picture = pixels(&draw(&bright([sprite(fading, [50.0; 2], 80.0)]), &settings().transparent(true)));
    assert_eq!((picture[0], picture[5015]), ([0; 4], [240, 120, 0, 255]));
    let partly: Vec<_> = picture.iter().filter(|found| (64..255).contains(&found[3])).collect();
    assert!(partly.len() > 1000 && partly.iter().all(|found| found[0].abs_diff(240) <= 4));
}

#[test]
fn later_sprites_lie_on_top_and_unlit_ones_ignore_the_light() {
    let mut glow = sprite(plain([0, 0, 200, 255]), [50.0; 2], 60.0);
    glow.unlit = true;
    let mut scene = bright([
        sprite(plain([200, 0, 0, 255]), [50.0; 2], 80.0),
        glow,
        sprite(plain([0, 200, 0, 102]), [50.0; 2], 20.0),
    ]);
    scene.stage_mut().unwrap().ambient = [0.5; 3];
    let picture = draw(&scene, &settings().background([1, 2, 3]));
    let expected = [[1, 2, 3, 255], [100, 0, 0, 255], [0, 0, 200, 255], [0, 40, 120, 255]];
    assert_eq!([5, 15, 30, 50].map(|x| pixel(&picture, x, 50)), expected);
}

#[test]
fn a_renderer_follows_changes_to_sprites() {
    let mut scene = bright([
        sprite(plain([200, 0, 0, 255]), [20.0; 2], 20.0),
        sprite(plain([0, 90, 0, 255]), [80.0; 2], 20.0),
    ]);
    let mut renderer = Renderer::new();
    let changes: [fn(&mut Stage); 5] = [
        |stage| (stage.ambient, stage.lights) = ([0.1; 3], vec![Light::at([5.0, 50.0])]),
        |stage| stage.sprites[0].position = [80.0, 20.0],
        |stage| stage.sprites[1].casts_shadow = true,
        |stage| stage.sprites[0].casts_shadow = true,
        |stage| drop(stage.sprites.remove(0)),
    ];
    for change in changes {
        change(scene.stage_mut().unwrap());
        assert_identical(
            &renderer.render(&scene, &settings()).unwrap(),
            &draw(&scene, &settings()),
            "changed",
        );
    }
}
