//! Fog, against its integrals.

use rushlight::{Engine, ToneMap};

use crate::support::pixels::pixel;
use crate::support::{GAIN, assert_near, draw, scene, sized};

#[test]
fn a_glowing_wall_fades_by_the_fog_along_the_ray() {
    // From the height 1, the ray rises by 6 over its length of 10.
    let wall = "ENVIRONMENT none; CAMERA; LOC 0 0 1; DIR 0 8 7; FOV 0.1; \
        MATERIAL; NAME m; DIFFUSE black; EMIT white; ROUGHNESS 1; SPECULAR black; \
        PRIMITIVE; TYPE plane; LOC 0 8 0; NORMAL 0 -1 0; MATERIAL m; FOG; COLOUR black; DISTANCE 8; SCATTER 0";
    let thinning =
        |base: f64| (0..1000).map(|at| ((base - 1.003 - 0.006 * f64::from(at)) / 3.0).exp() / 1000.0).sum();
    for (keys, mean_density) in [("", 1.0), ("HEIGHT 3", thinning(0.0)), ("HEIGHT 3; BASE 2", thinning(2.0))]
    {
        for engine in [Engine::Raster, Engine::Whitted, Engine::Path] {
            let picture =
                draw(&scene(&format!("{wall}; {keys}")), &sized(1, 1).engine(engine).tone(ToneMap::Linear));
            assert_near(picture.to_linear()[0].into(), f64::exp(-mean_density * 10.0 / 8.0), 0.01);
        }
    }
}

#[test]
fn a_spot_light_shows_its_beam_in_the_path_tracer() {
    let beam = scene(
        "ENVIRONMENT none; BACKGROUND black; FOG; COLOUR black; DISTANCE 30; \
         LIGHT; TYPE spot; LOC 0 0 5; ANGLE 10; INTENSITY 3; PRIMITIVE; LOC 0 0 -50",
    );
    let picture = draw(&beam, &sized(33, 33).engine(Engine::Path).samples(64));
    // The beam fades from 7.5° to 10°. It is 5 from the light and 10 from the eye, and a quarter of it comes our way.
    let (width, density) = (2.0 * 5.0 * 8.75_f64.to_radians().tan(), 1.0 / 30.0);
    let expected = GAIN * 3.0 * width * density * f64::exp(-10.0 * density) / 4.0;
    assert_near(pixel(&picture, 16, 16)[0].into(), expected * 255.0, 1.5);
    assert_eq!(pixel(&picture, 2, 16)[0], 0);
}
