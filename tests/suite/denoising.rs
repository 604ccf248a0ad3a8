//! The denoiser. How well it does beside a peer is the business of `bench/run denoise`.

use rushlight::{Engine, Pass, Picture, Scene, Settings};

use crate::support::pixels::{assert_identical, count_differing, pixels};
use crate::support::{assert_near, draw, scene, scene_with, sized};

fn denoised(width: u32, height: u32, samples: u32) -> Settings {
    sized(width, height).engine(Engine::Path).samples(samples).denoise(true)
}

fn sum(picture: &Picture) -> f64 {
    picture.to_linear().into_iter().map(f64::from).sum()
}

#[test]
fn samples_that_are_huge_zero_or_all_alike_give_no_nan() {
    let wall = "ENVIRONMENT none; PRIMITIVE; TYPE box; SIZE 40 1 40; MATERIAL; NAME DEFAULT; ROUGHNESS 0.5;";
    let lamp =
        "MATERIAL; NAME lamp; ROUGHNESS 1; EMIT FFFFFF 1e9; PRIMITIVE; LOC 0 -1 0; RADIUS 0.3; MATERIAL lamp";
    for (samples, exposure) in [(1, 0.0), (3, 40.0), (16, -40.0)] {
        let settings = denoised(21, 19, samples).exposure(exposure);
        let bright = draw(&scene(&format!("{wall} {lamp}")), &settings).to_linear();
        assert!(bright.iter().all(|&light| light.is_finite() && light >= 0.0) && bright[0] > 0.0);
        assert_eq!(sum(&draw(&scene(wall), &settings)), 0.0);
    }
    let (glowing, settings) = (scene(&format!("{wall} EMIT 806040")), denoised(21, 19, 4));
    assert_eq!(pixels(&draw(&glowing, &settings)), pixels(&draw(&glowing, &settings.denoise(false))));
}

#[test]
fn it_keeps_the_mean_brightness() {
    let (cornell, settings) = (Scene::open("demo:cornell").unwrap(), denoised(96, 96, 8).zoom(1.6));
    let [with, without] =
        [true, false].map(|denoise| sum(&draw(&cornell, &settings.clone().denoise(denoise))));
    assert_near(with / without, 1.0, 0.015);
}

#[test]
fn it_keeps_a_texture_of_single_pixels_under_noisy_light() {
    let texels: String =
        (0..32 * 32).map(|at: usize| ["60 60 60 ", "230 230 230 "][at * at / 7 % 2]).collect();
    let text = "ENVIRONMENT studio; MATERIAL; NAME DEFAULT; ROUGHNESS 1; SPECULAR 000000; TEXTURE t.ppm; \
        PRIMITIVE; TYPE box; SIZE 5.2 1 5.2";
    let scene = scene_with(text, &[("t.ppm", &format!("P3 32 32 255 {texels}"))]);
    let reference = pixels(&draw(&scene, &denoised(40, 40, 256).denoise(false).seed(1)));
    let wrong = |denoise| {
        count_differing(&pixels(&draw(&scene, &denoised(40, 40, 16).denoise(denoise))), &reference, 8)
    };
    assert!(wrong(true) < 80 && wrong(true) * 3 < wrong(false), "{} and {}", wrong(true), wrong(false));
}

#[test]
fn a_veil_and_a_solid_thing_get_their_exact_alphas() {
    let ball = scene("MATERIAL; NAME DEFAULT; ROUGHNESS 1; PRIMITIVE; RADIUS 2");
    let settings = denoised(48, 48, 4).transparent(true);
    let alphas = |picture: Picture| pixels(&picture).into_iter().map(|pixel| pixel[3]).collect::<Vec<_>>();
    let mask = |zoom| pixels(&draw(&ball, &settings.clone().pass(Pass::Mask).zoom(zoom)));
    for ((alpha, inner), outer) in alphas(draw(&ball, &settings)).into_iter().zip(mask(0.85)).zip(mask(1.15))
    {
        assert!((inner[0] == 0 || alpha == 255) && (outer[0] > 0 || alpha == 0));
    }

    let mut material = rushlight::Material::default();
    (material.opacity, material.one_sided) = (0.5, true);
    let mut veil = scene("CAMERA; FOV 5");
    veil.add(rushlight::Object::from(rushlight::Shape::Sphere { radius: 2.0 }).material(&material)).unwrap();
    for (cull, expected) in [(true, 0.5), (false, 0.75)] {
        for alpha in alphas(draw(&veil, &settings.clone().samples(5).cull(cull))) {
            assert_near(f64::from(alpha) / 255.0, expected, 0.01);
        }
    }
}

#[test]
fn it_fades_out_as_samples_grow() {
    let ball = scene("MATERIAL; NAME DEFAULT; ROUGHNESS 0.5; PRIMITIVE; RADIUS 2");
    let [with, without] =
        [true, false].map(|denoise| draw(&ball, &denoised(3, 3, 65_536).denoise(denoise)).to_linear());
    assert!(with.iter().zip(without).all(|(with, without)| (with / without - 1.0).abs() < 1e-3));
}

#[test]
fn blocks_and_regions_leave_no_seam() {
    // The whole is two blocks, and each part is one.
    let (cornell, settings) = (Scene::open("demo:cornell").unwrap(), denoised(700, 20, 1).zoom(40.0));
    let parts = [(0, 200), (200, 300), (500, 200)]
        .map(|(x, width)| draw(&cornell, &settings.clone().region(x, 0, width, 20)));
    assert_identical(&Picture::merge(&parts).unwrap(), &draw(&cornell, &settings), "a wide picture");
}

#[test]
fn a_scene_file_can_ask_for_it() {
    let [asking, silent] = ["DENOISE on;", ""]
        .map(|key| scene(&format!("{key} AMBIENT FFFFFF; PRIMITIVE; PRIMITIVE; TYPE plane")));
    let plain = sized(20, 20).engine(Engine::Path).samples(2).eye([0.0, -9.0, 3.0]);
    assert_identical(&draw(&asking, &plain), &draw(&silent, &plain.clone().denoise(true)), "on");
    assert_identical(&draw(&asking, &plain.clone().denoise(false)), &draw(&silent, &plain), "off");
}
