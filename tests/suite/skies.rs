//! The environments that are built in, and lights that stay still on a turntable.

use rushlight::{Engine, Environment, Settings};

use crate::support::gltf::ENGINES;
use crate::support::pixels::{centre, count_differing, pixel, pixels};
use crate::support::{assert_mentions, assert_near, draw, scene, sized, try_scene};

const MATT: &str = "MATERIAL; NAME DEFAULT; DIFFUSE C0C0C0; ROUGHNESS 1; SPECULAR 000000;";

#[test]
fn the_sun_casts_its_shadow_away_from_its_azimuth_in_every_engine() {
    // The front is −y, so a sun at 90 degrees stands toward +x.
    let text = format!("ENVIRONMENT Sky:45,90; {MATT} PRIMITIVE; TYPE plane; PRIMITIVE; LOC 0 0 3");
    let above = sized(32, 32).eye([0.0, -0.01, 8.0]).fov(90.0).ortho(true).samples(16);
    for engine in ENGINES {
        let picture = draw(&scene(&text), &above.clone().engine(engine));
        let (shade, sunlit) = (pixel(&picture, 9, 16), pixel(&picture, 22, 16));
        assert!(shade[0] + 60 < sunlit[0] && shade[2] > shade[0], "{shade:?} and {sunlit:?} in {engine}");
    }
}

#[test]
fn the_sky_is_blue_overhead_and_warm_toward_a_low_sun() {
    let look = |elevation, target| {
        let settings =
            sized(1, 1).eye([0.0; 3]).target(target).environment(Environment::sky(elevation, 180.0).unwrap());
        centre(&draw(&scene("PRIMITIVE; LOC 0 -9 0"), &settings))
    };
    let ([red, green, blue, _], [dusk_red, _, dusk_blue, _]) =
        (look(60.0, [1.0, -1.0, 1.0]), look(2.0, [0.2, 1.0, 0.05]));
    assert!(red < green && green < blue && dusk_red > dusk_blue);
}

#[test]
fn every_environment_exposes_a_grey_ball_well() {
    let ball = scene(&format!("CAMERA; LOC 0 -9 5; {MATT} PRIMITIVE"));
    for name in ["studio", "studio-soft", "studio-dark", "sky", "sky:90,0", "sky: 5 , -20"] {
        let settings = sized(1, 1).environment(Environment::named(name).unwrap().unwrap());
        assert_near(centre(&draw(&ball, &settings))[1].into(), 175.0, 40.0);
    }
}

#[test]
fn a_wrong_sky_is_named() {
    for (name, cause) in
        [("sky:40", "such as sky:40,-35"), ("sky:-5,0", "from 0 to 90"), ("sky:9,inf", "azimuth")]
    {
        assert_mentions(Environment::named(name).unwrap().unwrap_err(), &[cause]);
        assert_mentions(try_scene(&format!("ENVIRONMENT {name}; PRIMITIVE"), &[]).unwrap_err(), &[cause]);
    }
    assert!(Environment::named("sky.hdr").is_none());
}

#[test]
fn a_ball_under_still_lights_looks_the_same_all_the_way_round() {
    let ball = scene(&format!(
        "ENVIRONMENT sky; CAMERA; LOC 0 -9 3; LIGHT; LOC 4 -2 3; INTENSITY 0.2; {MATT} PRIMITIVE"
    ));
    let frame = |settings: Settings, frame| pixels(&draw(&ball, &settings.frame(frame)));
    let turning = sized(32, 32).engine(Engine::Whitted).turntable(8).shadows(false);
    let first = frame(turning.clone(), 0);
    assert_eq!(count_differing(&frame(turning.clone().still_lights(true), 3), &first, 1), 0);
    assert!(count_differing(&frame(turning, 3), &first, 9) > 100);
    assert_mentions(&draw(&ball, &sized(4, 4).still_lights(true)).report().warnings[0], &["turntable"]);
}
