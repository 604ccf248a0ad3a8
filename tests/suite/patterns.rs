//! Patterns, against their definitions.

use rushlight::{Pass, PatternKind};

use crate::support::pixels::{count_differing, pixel, pixels};
use crate::support::{albedo_at, draw, scene, sized};

fn floor(keys: &str) -> rushlight::Scene {
    scene(&format!("MATERIAL; NAME m; DIFFUSE white; {keys}; PRIMITIVE; TYPE plane; MATERIAL m"))
}

#[test]
fn cells_lie_where_the_keys_put_them() {
    let places = [[0.5, 0.5], [1.5, 0.5], [1.5, 1.5], [-0.5, 0.5]];
    for (keys, expected) in [
        ("PATTERN checker", [255, 0, 255, 0]),
        ("PATTERN checker; PATTERN_SIZE 2", [255, 255, 255, 0]),
        ("PATTERN checker; PATTERN_LOC 1 0 0", [0, 255, 0, 255]),
        ("PATTERN stripes", [255, 0, 0, 0]),
        ("PATTERN stripes; PATTERN_ROTATE 0 0 90", [255, 255, 0, 255]),
        ("PATTERN gradient; PATTERN_ROTATE 0 90 0; PATTERN_SIZE 1.25", [153, 0, 0, 255]),
    ] {
        let floor = floor(keys);
        for (place, expected) in places.into_iter().zip(expected) {
            assert!(albedo_at(&floor, place)[0].abs_diff(expected) <= 1, "{keys} at {place:?}");
        }
    }
}

#[test]
fn every_pattern_fades_to_its_mean_at_the_horizon() {
    let view = sized(200, 100).samples(1).pass(Pass::Albedo);
    for (name, _) in PatternKind::ALL.iter().filter(|(_, kind)| *kind != PatternKind::Gradient) {
        let floor = floor(&format!("PATTERN {name}"));
        let above = view.clone().eye([0.0, 0.0, 12.0]).target([0.0; 3]).up([0.0, 1.0, 0.0]);
        let near = Vec::from_iter(pixels(&draw(&floor, &above)).iter().map(|pixel| usize::from(pixel[0])));
        assert!(near.iter().max().unwrap() - near.iter().min().unwrap() > 100, "{name} shows");
        let mean = near.iter().sum::<usize>() / near.len();
        let level = draw(&floor, &view.clone().eye([0.0, 0.0, 1.0]).target([3.0, 9.0, 1.0]));
        for x in 0..200 {
            let far = pixel(&level, x, 50)[0];
            assert!(mean.abs_diff(far.into()) < 12, "{name} is {far} at the horizon, and {mean} near by");
        }
    }
}

#[test]
fn bumps_and_roughness_leave_the_colour() {
    let view = sized(32, 32).eye([0.0, -3.0, 2.0]).target([0.0; 3]);
    let lit = |keys: &str| floor(&format!("ROUGHNESS 0.1; {keys}; LIGHT; LOC 0 3 2; INTENSITY 0.2"));
    for keys in ["PATTERN noise; BUMP 0.3", "PATTERN noise; PATTERN_ROUGHNESS 1"] {
        let differing = |pass| {
            let [plain, patterned] =
                ["", keys].map(|keys| pixels(&draw(&lit(keys), &view.clone().pass(pass))));
            count_differing(&plain, &patterned, 2)
        };
        assert_eq!(differing(Pass::Albedo), 0, "{keys}");
        assert!(differing(Pass::Colour) > 50, "{keys}");
    }
}
