//! A GPU's pictures against the processor's.
//!
//! With no adapter these tests are left out, unless `RUSHLIGHT_REQUIRE_GPU` is set.

use std::io::Write;
use std::sync::{LazyLock, Mutex, PoisonError};

use rushlight::stage::Light;
use rushlight::{Device, Engine, ErrorKind, Pass, Renderer, Scene, Settings, Shading};

use crate::support::folder::{Folder, text};
use crate::support::pixels::{assert_identical, count_differing, pixels};
use crate::support::sketch::Sketch;
use crate::support::{assert_mentions, draw, scene, scene_with, sized};

/// All share one, since compiling the shaders takes a software adapter seconds.
static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(Mutex::default);

static HAS_ADAPTER: LazyLock<bool> = LazyLock::new(|| {
    let has_one = !rushlight::adapters().is_empty();
    assert!(has_one || std::env::var_os("RUSHLIGHT_REQUIRE_GPU").is_none(), "there is no GPU adapter");
    if !has_one {
        // The test harness hides what `eprintln!` writes.
        let notice = b"There is no GPU adapter, so the tests that draw on one were left out.\n";
        std::io::stderr().write_all(notice).unwrap();
    }
    has_one
});

#[track_caller]
fn assert_agrees(scene: &Scene, settings: &Settings) {
    if !*HAS_ADAPTER {
        return;
    }
    let on_gpu = settings.clone().device(Device::Gpu);
    let found = RENDERER.lock().unwrap_or_else(PoisonError::into_inner).render(scene, &on_gpu).unwrap();
    let expected = draw(scene, settings);
    assert!(found.report().adapter.is_some());
    assert_eq!(found.report().warnings, expected.report().warnings);
    let (differing, all) = (count_differing(&pixels(&found), &pixels(&expected), 3), pixels(&found).len());
    assert!(differing * 100 <= all, "{differing} of {all} pixels differ in {scene:?} with {settings:?}");
}

fn demo(name: &str) -> Scene {
    Scene::open(format!("demo:{name}")).unwrap()
}

#[test]
fn the_demos_with_classic_materials_agree() {
    for name in ["gallery", "chess", "colonnade", "cube"] {
        assert_agrees(&demo(name), &sized(112, 63).samples(2).engine(Engine::Whitted));
    }
}

#[test]
fn the_2d_demos_agree() {
    for name in ["lanterns", "rays"] {
        for rays in [0, 90] {
            assert_agrees(&demo(name), &sized(400, 225).rays(rays));
        }
    }
}

/// `RUSHLIGHT_SCENES` lists folders of others' scenes, as `PATH` does programs'.
#[test]
#[ignore = "needs scenes that are not part of the project"]
fn the_scenes_of_rt_agree() {
    let folders = std::env::var_os("RUSHLIGHT_SCENES").expect("RUSHLIGHT_SCENES is not set");
    let files = std::env::split_paths(&folders).flat_map(|folder| folder.read_dir().unwrap());
    let paths =
        files.map(|file| file.unwrap().path()).filter(|path| path.is_file() && path.extension().is_none());
    let scenes: Vec<Scene> = paths.map(|path| Scene::open(path).unwrap()).collect();
    assert!(scenes.len() >= 10);
    scenes.iter().for_each(|scene| assert_agrees(scene, &sized(128, 72).samples(1)));
}

#[test]
fn every_shape_agrees_in_a_list_and_in_a_tree() {
    for (seed, count) in [(1, 8), (2, 8), (3, 23), (4, 40)] {
        assert_agrees(&Sketch::random(seed, count).scene(), &sized(75, 43));
    }
}

#[test]
fn every_setting_agrees() {
    let mut sketch = Sketch::random(6, 8);
    sketch.lights[0].size = 0.6;
    let (scene, small) = (sketch.scene(), || sized(61, 35));
    let passes = [Pass::Depth, Pass::Normal, Pass::Mask, Pass::Albedo].map(|pass| small().pass(pass));
    let others = [
        small().samples(3).aperture(0.3).seed(5),
        small().transparent(true).cull(true).shadows(false),
        small().ortho(true).shading(Shading::Flat).background([9, 80, 20]),
        small().wireframe(true),
        small().region(33, 9, 20, 25),
    ];
    passes.iter().chain(&others).for_each(|settings| assert_agrees(&scene, settings));
}

#[test]
fn suns_spots_textures_and_stars_agree() {
    let texel = |at: usize| format!("{} {} 255\n", 60 + at % 4 * 45, 60 + at / 4 * 45);
    let picture = "P3 4 4 255\n".to_owned() + &(0..16).map(texel).collect::<String>();
    let square = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";
    let text = "CAMERA; LOC 1 -12 4; STARFIELD; MATERIAL; NAME DEFAULT; TEXTURE p.ppm; NORMALMAP p.ppm;
        LIGHT; TYPE sun; DIR 1 2 -2; LIGHT; TYPE spot; LOC 0 -4 6; DIR 0 4 -6; ANGLE 25;
        OBJECT; FILE square.obj; LOC -4 0 0; PRIMITIVE; TYPE sphere; LOC -2 0 0; PRIMITIVE; TYPE box;
        PRIMITIVE; TYPE cylinder; LIMIT 1; LOC 2 0 0; PRIMITIVE; TYPE cone; LIMIT 1; LOC 4 0 0;
        PRIMITIVE; TYPE disk; RADIUS 4; NORMAL 0 0 1; LOC 0 0 -1";
    assert_agrees(&scene_with(text, &[("p.ppm", &picture), ("square.obj", square)]), &sized(128, 72));
}

const STAGE: &str = "RENDER 200 150; STAGE; AMBIENT 202830;
    OCCLUDER; TYPE circle; LOC 60 50; RADIUS 14; COLOUR C08050; HEIGHT 20;
    OCCLUDER; POINTS 120 30 160 40 140 50 150 80; TINT 40C080;
    OCCLUDER; TYPE line; POINTS 40 110 90 100 130 125; COLOUR FFFFFF;
    LIGHT; LOC 100 70 50; RADIUS 400; SIZE 6; INTENSITY 2;
    LIGHT; LOC 20 20; DIR 1 1; COLOUR FF8040; LIGHT; LOC 180 140 10; COLOUR 4080FF";

#[test]
fn soft_shadows_heights_tints_and_cones_agree() {
    let whole = || sized(200, 150);
    let passes = [Pass::Colour, Pass::Normal, Pass::Mask, Pass::Albedo].map(|pass| whole().pass(pass));
    let others = [
        whole().samples(4),
        whole().shadows(false),
        whole().transparent(true),
        sized(77, 131),
        whole().region(70, 66, 100, 60),
    ];
    passes.iter().chain(&others).for_each(|settings| assert_agrees(&scene(STAGE), settings));
}

#[test]
fn what_stays_on_the_device_follows_changes_to_the_stage() {
    let mut scene = demo("lanterns");
    for step in 0..4 {
        let stage = scene.stage_mut().unwrap();
        match step {
            1 => stage.lights.push(Light::at([300.0, 300.0])),
            2 => stage.sprites.iter_mut().skip(1).for_each(|sprite| sprite.position[0] += 90.0),
            3 => stage.occluders.clear(),
            _ => {}
        }
        assert_agrees(&scene, &sized(240, 135));
    }
}

#[test]
fn what_a_gpu_cannot_draw_is_refused_with_the_reason() {
    for (name, engine, reason) in [
        ("gallery", Engine::Raster, "raster engine"),
        ("gallery", Engine::Path, "path engine"),
        ("still-life", Engine::Whitted, "physical materials"),
        ("starfield", Engine::Whitted, "starfield"),
    ] {
        let error =
            rushlight::render(&demo(name), &sized(8, 8).engine(engine).device(Device::Gpu)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device);
        assert_mentions(error, &["cannot draw", reason]);
    }
}

#[test]
fn auto_takes_hardware_or_else_the_processor() {
    let (scene, settings) = (scene(STAGE), sized(40, 30));
    let picture = draw(&scene, &settings.clone().device(Device::Auto));
    let hardware = rushlight::adapters().into_iter().find(|adapter| !adapter.is_software);
    assert_eq!(picture.report().adapter, hardware.as_ref().map(|adapter| adapter.name.clone()));
    if hardware.is_none() {
        assert_identical(&picture, &draw(&scene, &settings), "auto");
    }
}

fn under_soft_lights(count: usize) -> Scene {
    scene(&format!(
        "MATERIAL\n NAME DEFAULT\n REFLECT 0.3\nCAMERA\n LOC 0 -6 4\n DIR 0 0 0\nPRIMITIVE\n TYPE sphere\nPRIMITIVE\n TYPE plane\n LOC 0 0 -1\n NORMAL 0 0 1\n\
         FOR n 1 {count}\nLIGHT\n LOC (4 * sin(n)) (4 * cos(n)) 5\n SIZE 0.5\n INTENSITY (2 / {count})\nEND"
    ))
}

#[test]
fn five_hundred_soft_lights_are_spread_over_batches() {
    assert_agrees(&under_soft_lights(500), &sized(8, 6).samples(1));
}

#[test]
fn a_cancelled_render_leaves_the_device_fit_for_the_next() {
    if !*HAS_ADAPTER {
        return;
    }
    let (scene, settings) = (under_soft_lights(500), sized(2000, 2000).device(Device::Gpu));
    {
        let mut renderer = RENDERER.lock().unwrap_or_else(PoisonError::into_inner);
        let progress = renderer.progress();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(300));
            progress.cancel();
        });
        assert_eq!(renderer.render(&scene, &settings).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    assert_agrees(&under_soft_lights(2), &sized(8, 6));
}

#[test]
fn the_environment_chooses_the_backend_and_the_adapter() {
    let Some(best) = rushlight::adapters().into_iter().next() else { return };
    let run = |arguments, variable, value: &str| {
        let output = Folder::new().command(arguments).env(variable, value).output().unwrap();
        text(&[output.stdout, output.stderr].concat())
    };
    for (variable, fitting, other) in
        [("WGPU_BACKEND", best.api, "gl"), ("WGPU_ADAPTER_NAME", best.name.to_uppercase(), "no such card")]
    {
        assert!(run("devices", variable, &fitting).contains(&best.name));
        assert!(!run("devices", variable, other).contains(&best.name));
        let refusal = run("render demo:rays --device gpu", variable, other);
        assert!(refusal.contains(&format!("{variable}={other}")), "{refusal}");
    }
}
