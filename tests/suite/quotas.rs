//! Work that would take hours ends when it is told to. A test that returns at all has shown that.

use std::time::Duration;

use rushlight::{Engine, Error, ErrorKind, Quota, Renderer, Scene, Settings};
use serde_json::json;

use crate::support::gltf::{Gltf, matte};
use crate::support::pixels::pixels;
use crate::support::{assert_mentions, draw, scene, sized};

const MIRROR_ROOM: &str =
    "MAXDEPTH 1000;SUPER 65536;LIGHT;MATERIAL;NAME m;REFLECT 1;PRIMITIVE;RADIUS 50;MATERIAL m";

fn brief() -> Quota {
    Quota::default().timeout(Duration::from_millis(100))
}

/// Squares behind one another, each of which lets nearly all light through.
fn veils(count: usize, spacing: f32) -> Scene {
    let mut gltf = Gltf::new();
    let places = gltf.floats(&Vec::from_iter((0..count).map(|veil| [0.0, 0.0, veil as f32 * spacing])));
    let mut material = matte(0.5);
    material["alphaMode"] = json!("BLEND");
    material["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 1, 0.0001]);
    let instances = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    gltf.add_square(material, json!({ "extensions": instances }));
    gltf.scene()
}

#[track_caller]
fn assert_timed_out<T>(outcome: Result<T, Error>, name: &str) {
    let error = outcome.err().unwrap();
    assert_eq!((error.kind(), error.diagnostics()[0].file()), (ErrorKind::TimedOut, Some(name)));
    assert_mentions(error, &["timeout of 0.1 s"]);
}

#[test]
fn a_timeout_ends_every_engine_and_the_renderer_goes_on() {
    let (mut renderer, cube) = (Renderer::new(), Scene::open("demo:cube").unwrap());
    let stage = "STAGE;".to_string() + &"LIGHT;RADIUS 5000;SIZE 50;OCCLUDER;LOC 9 9;RADIUS 3;".repeat(1000);
    let slow = [
        (scene(MIRROR_ROOM), Engine::Whitted),
        (scene(MIRROR_ROOM), Engine::Path),
        (veils(20_000, 0.0), Engine::Raster),
        (veils(20_000, 0.0), Engine::Whitted),
        (veils(20_000, 1e-4), Engine::Raster),
        (veils(20_000, 1e-4), Engine::Path),
        (scene(&stage), Engine::Whitted),
    ];
    for (scene, engine) in slow {
        let settings = sized(256, 256).engine(engine).samples(65_536).shadows(true).quota(brief());
        let error = renderer.render(&scene, &settings).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimedOut, "{engine}");
        let settings = sized(32, 32).engine(engine).samples(1);
        assert_eq!(pixels(&renderer.render(&cube, &settings).unwrap()), pixels(&draw(&cube, &settings)));
    }
    assert_timed_out(renderer.render(&scene(MIRROR_ROOM), &sized(64, 64).quota(brief())), "scene");
}

#[test]
fn a_timeout_ends_reading_even_inside_another_library() {
    // Cutting a face that crosses itself everywhere takes cubic time.
    let mut dice = fastrand::Rng::with_seed(1);
    let corners: String = (0..6000).map(|_| format!("v {} {} 0\n", dice.f32(), dice.f32())).collect();
    let face: String = (1..=6000).map(|corner| format!(" {corner}")).collect();
    let files = vec![("knot.obj".to_string(), corners + &format!("f{face}\n").repeat(2000))];
    assert_timed_out(Scene::from_files_limited("knot.obj", files, brief()), "knot.obj");
}

#[test]
fn calls_share_a_quota_that_has_been_started() {
    let (quota, cube) = (brief().from_now(), Scene::open("demo:cube").unwrap());
    std::thread::sleep(Duration::from_millis(101));
    assert_timed_out(Scene::open_limited("demo:cube", None, quota), "demo:cube");
    let late = rushlight::render(&cube, &sized(8, 8).quota(quota));
    assert_eq!(late.unwrap_err().kind(), ErrorKind::TimedOut);
}

#[test]
fn the_path_tracer_ends_on_time_even_before_its_first_sample() {
    let (scene, settings) = (veils(50_000, 1e-5), sized(512, 512).engine(Engine::Path));
    let mut renderer = Renderer::new();
    let by_time = renderer.render(&scene, &settings.clone().time(Duration::from_millis(10))).unwrap();
    renderer.progress().stop();
    for picture in [by_time, renderer.render(&scene, &settings).unwrap()] {
        assert_mentions(&picture.report().warnings[0], &["before every pixel had a sample"]);
    }
}

#[test]
fn a_quota_is_read_as_people_write_it() {
    let read = |name, text: &str| Settings::from_options([(name, rushlight::OptionValue::Text(text.into()))]);
    let of_bytes = |bytes| Settings::default().quota(Quota::default().max_memory(bytes));
    for (text, bytes) in
        [("500MiB", 500 << 20), ("500 mib", 500 << 20), ("1.5GB", 1_500_000_000), ("4096", 4096)]
    {
        assert_eq!(read("max_memory", text).unwrap(), of_bytes(bytes));
    }
    assert_eq!(read("timeout", "0.1").unwrap(), Settings::default().quota(brief()));
    for (name, text) in [("max_memory", "lots"), ("max_memory", "-1"), ("max_memory", "0"), ("timeout", "0")]
    {
        assert_mentions(read(name, text).unwrap_err(), &[name, "expected"]);
    }
}
