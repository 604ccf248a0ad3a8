//! The 2D blocks of the scene language.

use rushlight::stage::{Light, Occluder, Sprite};

use crate::support::{assert_mentions, scene, scene_with, try_scene};

const PICTURES: [(&str, &str); 3] = [
    ("a.ppm", "P6 2 1 255 abcdef"),
    ("large.ppm", "P6 4 2 255 abcdefabcdefabcdefabcdef"),
    ("tall.ppm", "P6 1 2 255 abcdef"),
];

#[test]
fn every_key_reaches_the_stage() {
    let scene = scene_with(
        "RENDER 64 48;LIGHT;LOC 1 2 3;COLOUR FF0000;INTENSITY 4;RADIUS 5;FALLOFF 0 0 0;SIZE 6;DIR 0 2;\
         STAGE;COLOUR 00FF00;AMBIENT FFFFFF 0.5;RAYS 7;\
         SPRITE;FILE a.ppm;NORMALMAP large.ppm;GREEN down;LOC 8 9;SIZE 10 11;REPEAT;ROTATE 12;FLIP y;FILTER nearest;\
         UNLIT on;SHADOW outline;HEIGHT 13;SPRITE;FILE a.ppm;REPEAT off;\
         OCCLUDER;TYPE line;LOC 1 1;POINTS 0 0 5 5;COLOUR 0000FF;HEIGHT 2;TINT FF00FF 0.25;OCCLUDER;RADIUS 3",
        &PICTURES,
    );
    let (stage, info) = (scene.stage().unwrap(), scene.info());
    assert_eq!(
        (stage.size, stage.floor, stage.ambient, stage.rays),
        ((64, 48), [0.0, 1.0, 0.0], [0.5; 3], 7)
    );
    assert_eq!((info.lights, info.sprites, info.occluders), (1, 2, 2));

    let mut light = Light::at([1.0, 2.0]);
    (light.height, light.colour, light.intensity, light.radius) = (3.0, [1.0, 0.0, 0.0], 4.0, 5.0);
    (light.falloff, light.size, light.direction, light.angle) = ([0.0; 3], 6.0, [0.0, 2.0], 30.0);
    assert_eq!(stage.lights, [light]);

    let mut line = Occluder::line([[0.0; 2], [5.0; 2]]);
    (line.position, line.colour, line.height, line.tint) =
        ([1.0; 2], Some([0.0, 0.0, 1.0]), 2.0, [0.25, 0.0, 0.25]);
    assert_eq!(stage.occluders, [line, Occluder::circle([0.0; 2], 3.0)]);

    let full = &stage.sprites[0];
    assert_eq!(
        (full.position, full.size, full.rotation, full.height),
        ([8.0, 9.0], [10.0, 11.0], 12.0, 13.0)
    );
    assert_eq!((full.flip, full.normal_map.as_ref().unwrap().width()), ([false, true], 4));
    assert!(full.green_down && full.repeat && full.nearest && full.unlit && full.casts_shadow);
    // Only clones of one image are equal.
    assert_eq!(stage.sprites[1], Sprite::new(full.image.clone(), [32.0, 24.0]));
}

#[test]
fn a_starfield_keeps_the_stages_size() {
    assert_eq!(scene("STAGE;STARFIELD").size(), (1600, 900));
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, line, cause) in [
        ("STAGE;SPRITE;FILE gone.png", 3, "cannot find `gone.png`"),
        ("STAGE;SPRITE", 2, "needs a FILE"),
        ("STAGE;SPRITE;FILE a.ppm;SIZE 0 4", 4, "more than 0"),
        ("STAGE;OCCLUDER;TYPE polygon;POINTS 0 0 1 1", 4, "three points"),
        ("STAGE;OCCLUDER;POINTS 0 0 1 1 2 2 3", 3, "odd count"),
        ("STAGE;OCCLUDER;TYPE circle", 2, "needs a RADIUS"),
        ("STAGE;LIGHT;LOC 2e7 0", 3, "10000000"),
        ("STAGE;LIGHT;FALLOFF 1 -1 0", 3, "0 or more"),
        ("STAGE;LIGHT;DIR 0 0", 3, "some length"),
        ("STAGE;PRIMITIVE;TYPE sphere", 2, "for 3D scenes"),
        ("OCCLUDER;RADIUS 1", 1, "add a STAGE"),
    ] {
        let error = try_scene(text, &PICTURES).unwrap_err();
        assert_eq!(
            error.diagnostics().iter().map(|one| one.line()).collect::<Vec<_>>(),
            [Some(line)],
            "{text}"
        );
        assert_mentions(error, &[cause]);
    }
}

#[test]
fn a_normal_map_of_other_proportions_is_stretched_with_a_warning() {
    let scene = try_scene("STAGE;SPRITE;FILE a.ppm;NORMALMAP tall.ppm", &PICTURES).unwrap();
    assert_eq!(scene.warnings()[0].line(), Some(4));
    assert_mentions(&scene.warnings()[0], &["1x2", "2x1", "stretched"]);
}
