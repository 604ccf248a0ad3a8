//! What the table of options drives: setting by name, the warnings of unused options, and a region's hash.

use std::time::Duration;

use rushlight::OptionValue::{Bool, Float, Integer, List, Text};
use rushlight::{
    Axes, ColourMap, Device, Engine, Environment, ErrorKind, Lens, OptionValue, Pass, Picture, PointShape,
    PointSize, Quality, Scene, Settings, Shading, SimdLevel, ToneMap,
};

use crate::support::{assert_mentions, draw, scene, sized};

fn text(text: &str) -> OptionValue {
    Text(text.into())
}

/// Each option's name, its value as a flag has it, and the same through the builder. A switch has no value.
fn every_option() -> Vec<(&'static str, &'static str, Settings)> {
    let new = Settings::default;
    let pose = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 5.0]];
    vec![
        ("size", "9x7", new().size(9, 7)),
        ("samples", "3", new().samples(3)),
        ("seed", "18446744073709551615", new().seed(u64::MAX)),
        ("pass", "Albedo", new().pass(Pass::Albedo)),
        ("background", "#102030", new().background([16, 32, 48])),
        ("background", "transparent", new().transparent(true)),
        ("shadows", "off", new().shadows(false)),
        ("region", "0,0,4,4", new().region(0, 0, 4, 4)),
        ("engine", "raster", new().engine(Engine::Raster)),
        ("device", "auto", new().device(Device::Auto)),
        ("threads", "2", new().threads(2)),
        ("simd", "baseline", new().simd(SimdLevel::Baseline)),
        ("rays", "12", new().rays(12)),
        ("eye", "-1,-9,2", new().eye([-1.0, -9.0, 2.0])),
        ("target", "0, 0, 0.5", new().target([0.0, 0.0, 0.5])),
        ("up", "-x", new().up([-1.0, 0.0, 0.0])),
        ("fov", "33", new().fov(33.0)),
        ("zoom", "2", new().zoom(2.0)),
        ("aperture", "0.1", new().aperture(0.1)),
        ("intrinsics", "9,9,4,3", new().intrinsics([9.0, 9.0, 4.0, 3.0])),
        ("pose", "1,0,0,0,0,1,0,0,0,0,1,5", new().pose(pose)),
        ("ortho", "", new().ortho(true)),
        ("camera", "0", new().camera(0)),
        ("azimuth", "-20", new().azimuth(-20.0)),
        ("elevation", "-5", new().elevation(-5.0)),
        ("lens", "fisheye", new().lens(Lens::Fisheye)),
        ("distortion", "-0.1,0,0,0", new().distortion(&[-0.1, 0.0, 0.0, 0.0])),
        ("near", "0.5", new().near(0.5)),
        ("far", "50", new().far(50.0)),
        ("reflections", "off", new().reflections(false)),
        ("axes", "camera", new().axes(Axes::Camera)),
        ("alpha_cutoff", "0.25", new().alpha_cutoff(0.25)),
        ("depth_unit", "0.001", new().depth_unit(0.001)),
        ("z_channel", "", new().z_channel(true)),
        ("shading", "flat", new().shading(Shading::Flat)),
        ("cull", "on", new().cull(true)),
        ("wireframe", "", new().wireframe(true)),
        ("environment", "studio", new().environment(Environment::studio())),
        ("exposure", "-1", new().exposure(-1.0)),
        ("environment_rotation", "-90", new().environment_rotation(-90.0)),
        ("tone", "AgX", new().tone(ToneMap::Agx)),
        ("variant", "Red", new().variant("Red")),
        ("colour", "FF8000", new().colour([255, 128, 0])),
        ("occlusion", "", new().occlusion(true)),
        ("ground", "", new().ground(true)),
        ("ground_strength", "0.5", new().ground_strength(0.5)),
        ("ground_reflection", "0.5", new().ground_reflection(0.5)),
        ("glass_alpha", "", new().glass_alpha(true)),
        ("still_lights", "", new().still_lights(true)),
        ("quality", "Draft", new().quality(Quality::Draft)),
        ("clamp", "4", new().clamp(4.0)),
        ("regularise", "", new().regularise(true)),
        ("environment", "Studio-Soft", new().environment(Environment::soft_studio())),
        ("environment", "studio-dark", new().environment(Environment::dark_studio())),
        ("point_size", "2.5", new().point_size(PointSize::Pixels(2.5))),
        ("point_size", "0.05 U", new().point_size(PointSize::Units(0.05))),
        ("point_shape", "disk", new().point_shape(PointShape::Disc)),
        ("eye_dome", "", new().eye_dome(true)),
        ("colour_by", "height", new().colour_by("height")),
        ("colour_map", "blue-red", new().colour_map(ColourMap::BlueRed)),
        ("colour_range", "-1,2", new().colour_range([-1.0, 2.0])),
        ("colour_bar", "", new().colour_bar(true)),
        ("edges", "", new().edges(true)),
        ("edge_colour", "102030", new().edge_colour([16, 32, 48])),
        ("edge_width", "2", new().edge_width(2.0)),
        ("edge_angle", "45", new().edge_angle(45.0)),
        ("bounces", "2", new().bounces(2)),
        ("time", "0.25", new().time(Duration::from_millis(250))),
        ("noise", "0.5", new().noise(0.5)),
        ("denoise", "", new().denoise(true)),
        ("frame", "2", new().frame(2)),
        ("fps", "12", new().fps(12.0)),
        ("clip", "Lean", new().clip("Lean")),
        ("turntable", "8", new().turntable(8)),
    ]
}

fn value_of(flag_value: &str) -> OptionValue {
    if flag_value.is_empty() { Bool(true) } else { text(flag_value) }
}

#[test]
fn names_and_flags_mean_what_the_builder_means() {
    for (name, value, expected) in every_option() {
        assert_eq!(Settings::from_options([(name, value_of(value))]).unwrap(), expected, "{name}");
        #[cfg(feature = "commands")]
        {
            let flag = format!("--{}", name.replace('_', "-"));
            let flags = [flag.as_str(), value].into_iter().filter(|word| !word.is_empty());
            assert_eq!(Settings::from_flags(flags).unwrap(), expected, "{flag}");
        }
    }
}

#[cfg(feature = "commands")]
#[test]
fn a_switch_that_a_quality_turns_on_can_be_turned_off() {
    let flags = Settings::from_flags([
        "--denoise",
        "--no-denoise",
        "--no-occlusion",
        "--no-regularise",
        "--regularize",
    ])
    .unwrap();
    assert_eq!(flags, Settings::default().denoise(false).occlusion(false).regularise(true));
}

#[test]
fn typed_values_need_no_text() {
    let options = [
        ("size", List(vec![Integer(9), Integer(7)])),
        ("eye", List(vec![Integer(1), Float(0.1), Float(-2.0)])),
        ("colour", List(vec![Integer(1), Integer(2), Integer(255)])),
        ("ortho", Bool(false)),
        ("clip", Integer(2)),
        ("environment", OptionValue::Environment(Environment::none())),
    ];
    let expected = Settings::default().size(9, 7).eye([1.0, 0.1, -2.0]).colour([1, 2, 255]).ortho(false);
    assert_eq!(Settings::from_options(options).unwrap(), expected.clip("2").environment(Environment::none()));
}

#[test]
fn a_wrong_value_is_refused_by_its_name() {
    for (options, cause) in [
        (vec![("sampels", Integer(1))], "sampels: there is no such option"),
        (vec![("samples", Integer(1 << 32))], "samples: expected a whole number"),
        (vec![("samples", Float(1.5))], "samples: expected a whole number"),
        (vec![("size", text("0x4"))], "no pixels"),
        (vec![("colour", List(vec![Integer(256); 3]))], "colour: expected red"),
        (vec![("time", Float(-1.0))], "time: expected a number of seconds"),
        (vec![("engine", text("fast"))], "raster, whitted, path"),
        (vec![("fov", Integer(40)), ("intrinsics", text("9,9,4,3"))], "intrinsics cannot be used with fov"),
    ] {
        let error = Settings::from_options(options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Settings);
        assert_mentions(error, &[cause]);
    }
}

#[test]
fn parts_merge_only_if_they_differ_in_no_option_that_changes_pixels() {
    let ball = scene("RENDER 8 4; LIGHT; PRIMITIVE");
    let left = draw(&ball, &Settings::default().region(0, 0, 4, 4));
    // The ball has no camera, clip or variant to choose, and `auto` may start a GPU.
    for (name, _, settings) in every_option()
        .into_iter()
        .filter(|option| !["camera", "clip", "variant", "device"].contains(&option.0))
    {
        let merged = Picture::merge([&left, &draw(&ball, &settings.region(4, 0, 4, 4))]);
        match merged {
            Ok(_) => assert!(
                ["region", "threads", "simd", "depth_unit", "z_channel"].contains(&name),
                "{name} is not in the hash"
            ),
            Err(error) => {
                assert!(
                    !["region", "threads", "simd", "depth_unit", "z_channel"].contains(&name),
                    "{name} is in the hash"
                );
                assert_mentions(error, &["different renders"]);
            }
        }
    }
    let spelt_out = sized(8, 4).samples(1).engine(Engine::Whitted).frame(0).region(4, 0, 4, 4);
    Picture::merge([&left, &draw(&ball, &spelt_out)]).unwrap();
}

#[test]
fn parts_lit_by_panoramas_merge_only_if_their_texels_are_equal() {
    let part = |x, sky: &str| {
        let environment = Environment::from_file("sky.ppm", sky.as_bytes()).unwrap();
        draw(&scene("PRIMITIVE"), &sized(8, 4).environment(environment).region(x, 0, 4, 4))
    };
    let left = part(0, "P3 1 1 255 9 9 9 ");
    Picture::merge([&left, &part(4, "P3 1 1 255 9 9 9 ")]).unwrap();
    assert_mentions(Picture::merge([&left, &part(4, "P3 1 1 255 9 9 8 ")]).unwrap_err(), &["different"]);
}

#[test]
fn parts_saved_by_the_first_release_still_merge() {
    for format in ["png", "exr"] {
        let open = |name| Picture::open(format!("tests/files/parts/{name}.{format}")).unwrap();
        let whole = Picture::merge(&["left", "right"].map(open)).unwrap();
        assert_eq!(whole.to_rgba8(), Picture::open("tests/files/parts/whole.png").unwrap().to_rgba8());
    }
}

#[test]
fn an_option_that_does_not_apply_is_a_warning() {
    let (stage, ball) = (Scene::open("demo:rays").unwrap(), scene("LIGHT; PRIMITIVE"));
    let warnings = |scene: &Scene, settings: Settings| {
        let picture = draw(scene, &settings.size(16, 9).threads(1));
        picture.report().warnings.iter().map(|warning| warning.message().to_owned()).collect::<Vec<_>>()
    };
    let new = Settings::default;
    assert_eq!(
        warnings(&stage, new().denoise(true).fov(30.0).ortho(true)),
        ["a 2D stage has no use for fov, ortho, denoise"]
    );
    assert_mentions(&warnings(&stage, new().azimuth(9.0))[0], &["seen from above"]);
    assert_eq!(warnings(&stage, new().ortho(false).seed(1).rays(9)), [""; 0]);
    assert_mentions(&warnings(&ball, new().rays(9))[0], &["only a 2D stage"]);
    assert_mentions(&warnings(&ball, new().bounces(2))[0], &["path engine"]);
    assert_eq!(warnings(&ball, new().rays(0).bounces(2).engine(Engine::Path)), [""; 0]);
}
