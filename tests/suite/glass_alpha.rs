//! Glass over a transparent background.

use rushlight::{Engine, Settings, ToneMap};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{centre, count_differing, over_white, pixels};
use crate::support::{assert_mentions, draw, scene, sized};

fn cut_out(engine: Engine) -> Settings {
    sized(25, 25).engine(engine).samples(64).transparent(true).glass_alpha(true)
}

fn ball(keys: &str) -> rushlight::Scene {
    let colour = if keys.contains("DIFFUSE") { "" } else { "DIFFUSE FFFFFF;" };
    scene(&format!(
        "MAXDEPTH 8; AMBIENT 101010; MATERIAL; NAME DEFAULT; {colour} {keys}; PRIMITIVE; RADIUS 2"
    ))
}

#[test]
fn glass_is_as_opaque_as_the_light_that_it_keeps_back() {
    for engine in ENGINES {
        let alpha = |keys: &str| centre(&draw(&ball(keys), &cut_out(engine)))[3];
        assert!(alpha("ROUGHNESS 0; REFRACT 1") < 50, "{engine}");
        assert!(alpha("REFRACT 1") < 3, "{engine}");
        assert!((110..190).contains(&alpha("ROUGHNESS 0; REFRACT 1; DIFFUSE B8B8B8")), "{engine}");
        assert_eq!(["ROUGHNESS 0; METALLIC 1", "REFLECT 1", "ROUGHNESS 1"].map(alpha), [255; 3], "{engine}");
        assert_eq!(
            centre(&draw(&ball("ROUGHNESS 0; REFRACT 1"), &cut_out(engine).glass_alpha(false)))[3],
            255
        );
    }
}

#[test]
fn coloured_glass_is_right_over_white_and_is_denoised() {
    let (glass, settings) =
        (ball("ROUGHNESS 0.2; REFRACT 1; DIFFUSE FF9060"), cut_out(Engine::Path).denoise(true));
    let opaque = settings.clone().transparent(false).glass_alpha(false).background([255; 3]);
    let cut = draw(&glass, &settings);
    assert_eq!(count_differing(&over_white(&cut), &pixels(&draw(&glass, &opaque)), 2), 0);
    assert!((150..250).contains(&centre(&cut)[3]) && pixels(&cut)[0][3] == 0);
}

#[test]
fn the_ray_tracer_is_right_over_white_too_and_no_tone_map_bleaches_glass() {
    let (glass, settings) = (ball("ROUGHNESS 0; REFRACT 1; DIFFUSE C0C0C0"), cut_out(Engine::Whitted));
    for tone in [ToneMap::Neutral, ToneMap::Aces, ToneMap::Agx] {
        let settings = settings.clone().tone(tone);
        let opaque =
            draw(&glass, &settings.clone().transparent(false).glass_alpha(false).background([255; 3]));
        assert_eq!(
            count_differing(&over_white(&draw(&glass, &settings)), &pixels(&opaque), 2),
            0,
            "{tone:?}"
        );
        assert!(centre(&opaque)[1] < 225, "{tone:?}");
    }
}

#[test]
fn it_needs_a_transparent_background() {
    let picture = draw(&ball("REFRACT 1"), &sized(4, 4).glass_alpha(true));
    assert_mentions(&picture.report().warnings[0], &["only if the background is transparent"]);
}
