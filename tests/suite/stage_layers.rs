//! Layers, masks, the looks of sprites and the kinds of light on a 2D stage, and saving one.

use rushlight::stage::{Image, Light, Occluder, Sightlines, Sprite, Stage};
use rushlight::{Pass, Scene, Settings};

use crate::support::folder::Folder;
use crate::support::pixels::{assert_identical, count_differing, pixel, pixels};
use crate::support::{assert_mentions, draw, scene_with, try_scene};

/// Red, green, blue and white, in two rows.
const SHEET: (&str, &str) = ("s.ppm", "P3 2 2 255 200 0 0 0 200 0 0 0 200 255 255 255 ");
const STEADY: &str = "LIGHT\nFALLOFF 1 0 0\n";

fn seen(blocks: &str, settings: &Settings, places: &[(u32, u32)]) -> Vec<[u8; 3]> {
    let picture = draw(&scene_with(&format!("RENDER 100 100\nSTAGE\n{blocks}"), &[SHEET]), settings);
    places.iter().map(|&(x, y)| pixel(&picture, x, y)).map(|[rgb @ .., _]| rgb).collect()
}

fn at_centre(blocks: &str) -> [u8; 3] {
    seen(blocks, &Settings::default(), &[(50, 50)])[0]
}

fn reds(blocks: &str, places: &[(u32, u32)]) -> Vec<u8> {
    seen(blocks, &Settings::default(), places).iter().map(|[red, ..]| *red).collect()
}

fn texel(left: u32, top: u32) -> String {
    format!("SPRITE\nFILE s.ppm\nRECT {left} {top} 1 1\nSIZE 20 20\n")
}

#[test]
fn frames_follow_each_other_along_the_rows_at_their_rate() {
    let blocks = format!("{}FRAMES 3\nRATE 5\nUNLIT", texel(1, 0));
    let shown = [0, 1, 2, 4, 6]
        .map(|frame| seen(&blocks, &Settings::default().fps(10.0).frame(frame), &[(41, 41)])[0]);
    assert_eq!(shown, [[0, 200, 0], [0, 200, 0], [0, 0, 200], [255; 3], [0, 200, 0]]);
    assert_mentions(
        try_scene(&format!("STAGE\n{}FRAMES 4", texel(1, 0)), &[SHEET]).unwrap_err(),
        &["within the picture", "2x2"],
    );
}

#[test]
fn sprites_are_tinted_faded_added_and_glow() {
    let (red, green, white) = (texel(0, 0), texel(1, 0), texel(1, 1));
    assert_eq!(at_centre(&format!("AMBIENT FFFFFF\n{white}TINT 255 128 0")), [255, 128, 0]);
    assert_eq!(at_centre(&format!("AMBIENT FFFFFF\n{red}{green}OPACITY 0.25")), [150, 50, 0]);
    assert_eq!(at_centre(&format!("AMBIENT 0.5 0.5 0.5\n{red}{green}BLEND add\nUNLIT")), [100, 200, 0]);
    assert_eq!(at_centre(&format!("{green}EMISSIONMAP s.ppm")), [0, 200, 0]);
    // A highlight has the light's colour, and shows only where the light is mirrored.
    let glossy = seen(
        &format!("{red}GLOSS 0.5\n{STEADY}LOC 50.5 50.5 4"),
        &Settings::default(),
        &[(50, 50), (58, 58)],
    );
    assert_eq!((glossy[0], glossy[1][1]), ([255, 127, 127], 0));
}

#[test]
fn layers_order_sprites_and_occluders_and_pick_what_a_light_reaches() {
    let (red, blue) = (texel(0, 0), "OCCLUDER\nLOC 50 50\nRADIUS 5\nCOLOUR 0000FF\n");
    assert_eq!(at_centre(&format!("AMBIENT FFFFFF\n{red}{blue}")), [0, 0, 255]);
    assert_eq!(at_centre(&format!("AMBIENT FFFFFF\n{red}LAYER 1\n{blue}{}", texel(1, 0))), [200, 0, 0]);
    let lit =
        |layers| reds(&format!("{red}LAYER 5\n{STEADY}LOC 50 50 1e6\nLAYERS {layers}"), &[(50, 50), (5, 5)]);
    assert_eq!([lit("5"), lit("0 7"), lit("0 5")], [[200, 0], [0, 255], [200, 255]]);
}

#[test]
fn a_hero_carries_a_torch_and_sees_out_of_himself() {
    let hero = format!("{}SHADOW outline\nLAYER 2\n", texel(1, 1));
    let floor = |torch| reds(&format!("{hero}{STEADY}{torch}"), &[(80, 50)])[0] > 0;
    assert_eq!(["", "IGNORE 2", "IGNORE 1", "SHADOW off"].map(floor), [false, true, false, true]);
    let sight = |eyes| {
        seen(&format!("{hero}VIEWER\n{eyes}"), &Settings::default().pass(Pass::Visibility), &[(80, 50)])[0][0]
    };
    assert_eq!(["", "IGNORE 2"].map(sight), [0, 255]);
    let sightlines =
        Sightlines::new(scene_with(&format!("RENDER 100 100\nSTAGE\n{hero}"), &[SHEET]).stage().unwrap())
            .unwrap();
    assert!(
        !sightlines.can_see([50.0; 2], [80.0; 2])
            && sightlines.ignoring(1 << 2).can_see([50.0; 2], [80.0; 2])
    );
}

#[test]
fn a_suns_shadows_are_parallel_and_as_long_as_its_elevation_says() {
    let blocks = "OCCLUDER\nPOINTS 10 10 20 10 20 90 10 90\nHEIGHT 20\nLIGHT\nSUN 30\nDIR 1 0";
    // The shadow is 20 / tan 30° long.
    let found = reds(blocks, &[(5, 50), (15, 50), (21, 10), (54, 89), (55, 50), (54, 9), (54, 90)]);
    assert_eq!(found, [127, 127, 0, 0, 127, 127, 127]);
}

#[test]
fn a_texture_turns_with_its_light_and_ends_at_its_radius() {
    let corners = |direction| {
        let blocks = format!("{STEADY}LOC 50 50 1e5\nRADIUS 40\nTEXTURE s.ppm\nDIR {direction}");
        seen(&blocks, &Settings::default(), &[(20, 20), (80, 20), (95, 50)])
    };
    assert_eq!(corners("1 0"), [[200, 0, 0], [0, 200, 0], [0; 3]]);
    assert_eq!(corners("0 1"), [[0, 0, 200], [200, 0, 0], [0; 3]]);
}

#[test]
fn the_light_pass_times_the_albedo_is_the_picture() {
    let scene = scene_with(
        &format!(
            "RENDER 100 100\nSTAGE\nAMBIENT 202020\n{}SHADOW outline\nLIGHT\nLOC 9 9\nSIZE 4",
            texel(0, 0)
        ),
        &[SHEET],
    );
    let [colour, albedo, light] = [Pass::Colour, Pass::Albedo, Pass::Light]
        .map(|pass| pixels(&draw(&scene, &Settings::default().pass(pass))));
    let product = |(albedo, light): (&[u8; 4], &[u8; 4])| {
        [0, 1, 2, 3].map(|at| (u16::from(albedo[at]) * u16::from(light[at]) / 255) as u8)
    };
    assert_eq!(count_differing(&Vec::from_iter(albedo.iter().zip(&light).map(product)), &colour, 1), 0);
}

#[test]
fn the_islands_of_one_sprite_shade_each_other() {
    let walls =
        Image::from_rgba(5, 1, &[255, 0, 255, 0, 0].map(|alpha| [255, 255, 255, alpha]).concat()).unwrap();
    let (mut sprite, mut stage) = (Sprite::new(walls, [70.0, 20.0]), Stage::new(120, 40));
    (sprite.size, sprite.casts_shadow) = ([100.0, 40.0], true);
    (stage.sprites, stage.lights) = (vec![sprite], vec![Light::at([5.0, 20.0])]);
    let picture = draw(&stage.into(), &Settings::default());
    assert_eq!([38, 50, 70].map(|x| pixel(&picture, x, 20)[0] > 0), [true, false, false]);
}

#[test]
fn many_edged_outlines_shade_as_their_edges_do() {
    let corner =
        |step: usize| (glam::DVec2::from_angle(step as f64 * 0.449) * [9.0, 5.0][step % 2]).to_array();
    let corners = Vec::from_iter((0..14).map(corner));
    for size in [0.0, 5.0] {
        let [whole, by_edges] = [true, false].map(|is_whole| {
            let mut stage = Stage::new(300, 200);
            for at in 0..12 {
                let mut star = if is_whole {
                    Occluder::polygon(&corners[..])
                } else {
                    Occluder::line([&corners[..], &corners[..1]].concat())
                };
                star.position = [30.0 + f64::from(at % 4) * 70.0, 30.0 + f64::from(at / 4) * 65.0];
                stage.occluders.push(star);
            }
            let mut light = Light::at([133.3, 120.7]);
            (light.size, light.falloff, light.height) = (size, [0.0; 3], 300.0);
            stage.lights.push(light);
            [Pass::Colour, Pass::Mask]
                .map(|pass| pixels(&draw(&stage.clone().into(), &Settings::default().pass(pass))))
        });
        let is_wrong =
            |at: &usize| whole[1][*at][0] == 0 && whole[0][*at][0].abs_diff(by_edges[0][*at][0]) > 6;
        assert!((0..300 * 200).filter(is_wrong).count() <= 3, "{size}");
    }
}

#[test]
fn a_saved_stage_opens_as_the_same_picture() {
    let folder = Folder::new();
    folder.write("s.ppm", SHEET.1);
    for name in ["demo:dungeon", "demo:lanterns", "demo:rays"] {
        let mut stage = Scene::open(name).unwrap().stage().unwrap().clone();
        stage.sprites.push(Sprite::new(Image::open(folder.path("s.ppm")).unwrap(), [500.0; 2]));
        stage.lights.push(Light::sun([1.0, 2.0], 20.0));
        (stage.camera.rotation, stage.lights[0].colour) = (10.0, [2.0, 1.0, 0.123]);
        stage.save(folder.path("my #1.rt")).unwrap();
        let (opened, settings) = (
            Scene::open(folder.path("my #1.rt")).unwrap(),
            Settings::default().size(320, 180).samples(1).frame(9),
        );
        assert!(opened.warnings().is_empty() && opened.stage().unwrap().viewer == stage.viewer);
        assert_identical(&draw(&opened, &settings), &draw(&stage.into(), &settings), name);
        assert_mentions(std::fs::read_to_string(folder.path("my #1.rt")).unwrap(), &["FILE s.ppm"]);
    }
}
